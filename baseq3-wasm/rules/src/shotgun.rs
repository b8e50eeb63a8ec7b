//! The shotgun's pattern, which clients draw for themselves from the event's seed.

use glam::Vec3;

use crate::math::{normalize, perpendicular};

/// Pellets in a shot.
pub const PELLETS: usize = 11;
const SPREAD: f32 = 700.0;
const RANGE: f32 = 8192.0 * 16.0;

/// Where each pellet would end if it hit nothing. `aim` and `seed` are the event's `origin2` and parameter.
#[doc(alias = "ShotgunPattern")]
pub fn pellet_ends(muzzle: Vec3, aim: Vec3, seed: i32) -> [Vec3; PELLETS] {
    let forward = normalize(aim);
    let right = perpendicular(forward);
    let up = forward.cross(right);
    let mut state = seed;
    let mut stray = || {
        state = state.wrapping_mul(69069).wrapping_add(1);
        2.0 * ((state & 0xffff) as f32 / 65536.0 - 0.5) * SPREAD * 16.0
    };
    std::array::from_fn(|_| muzzle + forward * RANGE + right * stray() + up * stray())
}
