//! Generated maps, as the engine's own loader and traces see them.

mod arena;
mod builder;

use fragbox_abi::{Contents, Trace};
use fragbox_world::{Map, Sweep};
use glam::Vec3;

fn move_player(map: &Map, start: Vec3, end: Vec3) -> Trace {
    let (mins, maxs) = (Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
    map.trace(&Sweep { mins, maxs, ..Sweep::ray(start, end, Contents::SOLID) })
}
