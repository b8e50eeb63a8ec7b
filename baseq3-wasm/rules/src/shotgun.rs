//! The shotgun's pattern, which clients draw for themselves from the event's seed.

use glam::Vec3;

use crate::math::{normalize, perpendicular};
use crate::{Weapon, WeaponStats};

const STOCK: WeaponStats = WeaponStats::stock(Weapon::Shotgun);
/// Pellets in a shot of Quake III's.
pub const PELLETS: usize = STOCK.pellets as usize;

/// Where each pellet would end if it hit nothing. `aim` and `seed` are the event's `origin2` and parameter.
#[doc(alias = "ShotgunPattern")]
pub fn pattern(muzzle: Vec3, aim: Vec3, seed: i32, gun: WeaponStats) -> impl Iterator<Item = Vec3> {
    let forward = normalize(aim);
    let right = perpendicular(forward);
    let up = forward.cross(right);
    let mut state = seed;
    let mut stray = move || {
        state = state.wrapping_mul(69069).wrapping_add(1);
        2.0 * ((state & 0xffff) as f32 / 65536.0 - 0.5) * gun.spread * (gun.range / 8192.0)
    };
    (0..gun.pellets).map(move |_| muzzle + forward * gun.range + right * stray() + up * stray())
}

/// The [`pattern`] of Quake III's shotgun, which is what a stock client draws.
pub fn pellet_ends(muzzle: Vec3, aim: Vec3, seed: i32) -> [Vec3; PELLETS] {
    let mut ends = pattern(muzzle, aim, seed, STOCK);
    std::array::from_fn(|_| ends.next().unwrap_or(muzzle))
}
