//! What the tests and the examples share.
#![allow(dead_code, reason = "each of them uses a part")]

use fragbox_abi::cgame::{RefDef, RefEntity};
use fragbox_assets::{Bsp, GamePath, SearchPath, next_entity_token};
use fragbox_render::Renderer;
use glam::{EulerRot, Mat3, Vec3};

/// Adds the generated art, and a map as `maps/arena.bsp`.
pub fn with_art(files: SearchPath, map: Vec<u8>) -> SearchPath {
    fragbox_artgen::add_to(files).with_file(GamePath::new("maps/arena.bsp").unwrap(), map)
}

/// Forward, left and up, from angles in degrees.
pub fn axes(pitch: f32, yaw: f32) -> [Vec3; 3] {
    let axes = Mat3::from_euler(EulerRot::ZYX, yaw.to_radians(), pitch.to_radians(), 0.0);
    [axes.x_axis, axes.y_axis, axes.z_axis]
}

/// A view that fills the screen and is 90 degrees wide, from x, y, z, pitch and yaw.
pub fn view(renderer: &Renderer, [x, y, z, pitch, yaw]: [f32; 5]) -> RefDef {
    let [width, height] = renderer.size().map(|side| side as i32);
    let fov_y = 2.0 * (height as f32 / width as f32).atan().to_degrees();
    RefDef {
        width,
        height,
        fov_x: 90.0,
        fov_y,
        origin: Vec3::new(x, y, z),
        axis: axes(pitch, yaw),
        ..RefDef::default()
    }
}

pub fn model(model: i32, origin: Vec3) -> RefEntity {
    RefEntity { model, origin, axis: Vec3::AXES, ..RefEntity::default() }
}

/// Where the eye is at a map's first spawn point.
pub fn spawn_point(files: &SearchPath, path: &str) -> Option<[f32; 5]> {
    let map = Bsp::parse(&files.find(&path.parse().ok()?)?.read(Bsp::MAX_FILE_SIZE).ok()?).ok()?;
    let next = |offset| next_entity_token(&map.entities, offset);
    let tokens = std::iter::successors(next(0), |&(_, offset)| next(offset));
    let tokens: Vec<_> = tokens.map(|(token, _)| String::from_utf8_lossy(token).into_owned()).collect();
    let is_spawn = |token: &String| token == "info_player_deathmatch" || token == "info_player_start";
    let entity = tokens.split(|token| token == "}").find(|entity| entity.iter().any(is_spawn))?;
    let value = |key| entity.windows(2).find(|pair| pair[0] == key).map_or("0", |pair| &pair[1]);
    let mut numbers =
        [value("origin"), value("angle")].into_iter().flat_map(str::split_whitespace).flat_map(str::parse);
    Some([numbers.next()?, numbers.next()?, numbers.next()? + 26.0, 0.0, numbers.next()?])
}
