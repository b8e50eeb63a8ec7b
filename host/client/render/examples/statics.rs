//! Times frames of one large room with more and more static entities in it, and more and more of them in view.

#[path = "../tests/support/mod.rs"]
mod support;

use std::error::Error;
use std::time::Duration;

use fragbox_assets::SearchPath;
use fragbox_mapgen::MapBuilder;
use fragbox_render::{Renderer, Settings};
use glam::Vec3;
use rustix::time::{ClockId, clock_gettime};

const FRAMES: usize = 9;

/// Over all threads, so that a software driver's work counts and a busy machine's does not.
fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap_or_default()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut map = MapBuilder::new();
    map.room([-16384, -16384, 0], [16384, 16384, 16384]);
    let mut renderer = Renderer::offscreen([640, 480], Settings::default())?;
    renderer.reset(support::with_art(SearchPath::default(), map.build()));
    renderer.load_world(b"maps/arena.bsp")?;
    let cube = renderer.register_model(b"models/gibs/skull.md3");
    println!("entities  in view  draws  listing    frame");
    for (side, height) in [(32, 200.0), (317, 200.0), (1000, 200.0), (317, 600.0), (317, 1850.0), (317, 7000.0)] {
        renderer.clear_static_entities();
        for at in 0..side * side {
            let origin = Vec3::new((at % side - side / 2) as f32, (at / side - side / 2) as f32, 0.25) * 32.0;
            renderer.add_static_entity(&support::model(cube, origin));
        }
        let view = support::view(&renderer, [0.0, 0.0, height, 90.0, 0.0]);
        let (mut listing, mut frame) = (Duration::MAX, Duration::MAX);
        for _ in 0..FRAMES {
            let start = cpu_time();
            renderer.begin_frame(0);
            renderer.render_scene(&view);
            listing = listing.min(cpu_time() - start);
            renderer.capture()?;
            frame = frame.min(cpu_time() - start);
        }
        let workload = renderer.workload();
        println!("{:8} {:8} {:6} {listing:8.1?} {frame:8.1?}", side * side, workload.triangles / 12, workload.draws);
    }
    Ok(())
}
