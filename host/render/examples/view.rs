//! Draws a map from one place to a PNG file, and times further frames of it.
//!
//!     cargo run --release -p fragbox-render --example view -- BASE_PATH GAME MAP OUT.png [X Y Z PITCH YAW [FRAMES]]
//!
//! With no place given, it looks from the first spawn point.

use std::time::Instant;

use fragbox_abi::cgame::RefDef;
use fragbox_assets::{Roots, SearchPath};
use fragbox_render::{Renderer, Settings};
use glam::{EulerRot, Mat3, Vec3};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [640, 480];

fn main() -> Result<()> {
    let words: Vec<_> = std::env::args().skip(1).collect();
    let [base, game, map, out, place @ ..] = words.as_slice() else {
        return Err("usage: view BASE_PATH GAME MAP OUT.png [X Y Z PITCH YAW [FRAMES]]".into());
    };
    let mut renderer = Renderer::offscreen(SIZE, Settings::default())?;
    renderer.reset(SearchPath::scan(Roots { home: "".into(), base: base.into(), games: vec![game.clone()] }));
    renderer.load_world(format!("maps/{map}.bsp").as_bytes())?;
    let place = if place.is_empty() { spawn_point(&mut renderer)? } else { numbers(&place.join(" "))? };
    let &[x, y, z, pitch, yaw, ref frames @ ..] = place.as_slice() else {
        return Err("a place is five numbers".into());
    };
    let axis = Mat3::from_euler(EulerRot::ZYX, yaw.to_radians(), pitch.to_radians(), 0.0);
    let view = RefDef {
        width: SIZE[0] as i32,
        height: SIZE[1] as i32,
        fov_x: 90.0,
        fov_y: 73.74,
        origin: Vec3::new(x, y, z),
        axis: [axis.x_axis, axis.y_axis, axis.z_axis],
        ..RefDef::default()
    };
    renderer.render_scene(&view);
    renderer.capture()?.save(out)?;
    renderer.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    if let &[frames] = frames {
        let start = Instant::now();
        for time in (0..frames as i32).map(|frame| 10 * frame) {
            renderer.begin_frame(time);
            renderer.render_scene(&RefDef { time, ..view });
            renderer.present()?;
        }
        println!("{:.2?} a frame on {}", start.elapsed().div_f32(frames), renderer.name());
    }
    Ok(())
}

fn numbers(text: &str) -> Result<Vec<f32>> {
    text.split_whitespace().map(|word| word.parse().map_err(|_| format!("{word} is no number").into())).collect()
}

fn spawn_point(renderer: &mut Renderer) -> Result<Vec<f32>> {
    let tokens =
        std::iter::from_fn(|| renderer.next_entity_token().map(|token| String::from_utf8_lossy(token).into_owned()));
    let tokens: Vec<_> = tokens.collect();
    let is_spawn = |entity: &&[String]| {
        entity.iter().any(|token| token == "info_player_deathmatch" || token == "info_player_start")
    };
    let entity = tokens.split(|token| token == "}").find(is_spawn).ok_or("the map has no spawn point")?;
    let value = |key| entity.windows(2).find(|pair| pair[0] == key).map_or("0", |pair| &pair[1]);
    let mut place = numbers(&format!("{} 0 {}", value("origin"), value("angle")))?;
    place[2] += 26.0;
    Ok(place)
}
