//! Draws a map from one place to a PNG file, and times further frames of it.
//!
//! With no place given, it looks from the first spawn point. The map `arena` needs no game data.

#[path = "../tests/support/mod.rs"]
mod support;

use std::error::Error;
use std::time::Instant;

use fragbox_abi::cgame::RefDef;
use fragbox_assets::{Roots, SearchPath};
use fragbox_render::{Renderer, Settings};

const USAGE: &str = "usage: view BASE_PATH GAME MAP OUT.png [X Y Z PITCH YAW [FRAMES]]";

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let ([base, game, map, out], numbers) = words.split_first_chunk().ok_or(USAGE)?;
    let numbers: Vec<f32> = numbers.iter().map(|word| word.parse()).collect::<Result<_, _>>()?;
    let files = SearchPath::scan(Roots { base: base.into(), games: vec![game.clone()], ..Roots::default() });
    let mut renderer = Renderer::offscreen([640, 480], Settings::default())?;
    let files = support::with_art(files, fragbox_mapgen::arena());
    let path = format!("maps/{map}.bsp");
    renderer.reset(files.clone());
    renderer.load_world(path.as_bytes())?;
    let place = numbers.first_chunk().copied().or_else(|| support::spawn_point(&files, &path));
    let view = support::view(&renderer, place.ok_or("the map has no spawn point")?);
    renderer.render_scene(&view);
    renderer.capture()?.save(out)?;
    for warning in renderer.take_warnings().iter() {
        eprintln!("warning: {warning}");
    }
    if let Some(&frames) = numbers.get(5) {
        let start = Instant::now();
        for time in (0..frames as i32).map(|frame| 10 * frame) {
            renderer.begin_frame(time);
            renderer.render_scene(&RefDef { time, ..view });
            renderer.present()?;
        }
        println!("{:.2?} a frame on {}: {:?}", start.elapsed().div_f32(frames), renderer.name(), renderer.workload());
    }
    Ok(())
}
