//! Jump pads, whose launch clients predict.

use fragbox_abi::{EntityState, PlayerState, Vec3};

use crate::math::{angles_of, normalize_and_length, wrap_angle};
use crate::prelude::*;
use crate::{Event, MoveType, Powerup};

/// The velocity whose arc from `from` peaks at `apex`; `None` unless the apex is higher and gravity pulls down.
#[doc(alias = "AimAtTarget")]
pub fn launch_velocity(from: Vec3, apex: Vec3, gravity: f32) -> Option<Vec3> {
    let offset = apex - from;
    let time = (f64::from(offset.z) / (0.5 * f64::from(gravity))).sqrt() as f32;
    let (heading, distance) = normalize_and_length(offset.with_z(0.0));
    Some((heading * (distance / time)).with_z(time * gravity)).filter(|velocity| velocity.is_finite())
}

/// Launches a player who touches `pad`, whose `origin2` is the velocity. Only the first touch makes a sound.
#[doc(alias = "BG_TouchJumpPad")]
pub fn touch(player: &mut PlayerState, pad: &EntityState) {
    if player.move_type() != MoveType::Normal || player.has_powerup(Powerup::Flight) {
        return;
    }
    if player.jump_pad_entity != pad.number {
        let steep = wrap_angle(angles_of(pad.origin2).x).abs() >= 45.0;
        player.add_predictable_event(Event::JumpPad, steep.into());
    }
    player.jump_pad_entity = pad.number;
    player.jump_pad_frame = player.pmove_frame_count;
    player.velocity = pad.origin2;
}

/// Call after touching triggers: if the last move touched no pad, the next touch is a first one.
pub fn forget_if_left(player: &mut PlayerState) {
    if player.jump_pad_frame != player.pmove_frame_count {
        player.jump_pad_frame = 0;
        player.jump_pad_entity = 0;
    }
}
