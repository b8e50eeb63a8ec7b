//! Follows a player through the air, to see where a jump, a fall or a launch ends.

use baseq3_rules::movement::MIN_WALK_NORMAL;
use glam::{Vec2, Vec3};

use super::layout::Effect;
use super::probe::{LAVA_OR_SLIME, Probe, RUN_SPEED, clip};

const STEP_SECONDS: f32 = 0.1;
/// Landing faster than this costs health.
const HARMFUL_FALL: f32 = 620.0;
const MAX_STEPS: u32 = 45;
/// Steering begins near the top of a flight, once the player rises more slowly than this.
const STEER_BELOW: f32 = 150.0;

/// The start of a flight.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flight {
    pub from: Vec3,
    pub velocity: Vec3,
    /// The direction in which the player steers, or zero.
    pub steer: Vec2,
    /// The jump pad that the player starts in, which sets the velocity until it is left.
    pub pad: Option<u8>,
}

/// What a flight ended on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ground {
    Floor,
    Water,
    Trigger(u8),
}

/// The end of a flight that the player survives.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Landing {
    pub at: Vec3,
    pub on: Ground,
    pub seconds: f32,
    /// Whether it costs health.
    pub hard: bool,
}

impl Probe<'_> {
    /// `None` if the flight ends in something that hurts, or does not end.
    pub fn fly(&self, flight: Flight) -> Option<Landing> {
        let Flight { from: mut at, mut velocity, steer, mut pad } = flight;
        let mut seconds = 0.0;
        for _ in 0..MAX_STEPS {
            pad = pad.filter(|&pad| self.is_in(pad, at));
            let step = if pad.is_some() { STEP_SECONDS / 2.0 } else { STEP_SECONDS };
            if pad.is_some() {
                velocity = flight.velocity;
            } else if velocity.z < STEER_BELOW && velocity.truncate().dot(steer) < RUN_SPEED {
                velocity += steer.extend(0.0) * (RUN_SPEED * 0.8 * step);
            }
            let fall = Vec3::NEG_Z * self.layout.gravity * step;
            let trace = self.sweep(at, at + (velocity + fall / 2.0) * step);
            velocity += fall * trace.fraction;
            seconds += step * trace.fraction;
            let hard = velocity.z < -HARMFUL_FALL;
            let end = |at, on, hard| Some(Landing { at, on, seconds, hard });
            if let Some((touched, trigger)) = self.trigger_between(at, trace.end_pos, pad) {
                if self.hurts(trigger) {
                    return None;
                }
                // A fast fall passes through a thin pad, and meets the floor, before the pad can act.
                let is_pad = matches!(self.layout.effect(trigger), Effect::Launch(_));
                return end(touched, Ground::Trigger(trigger), is_pad && hard);
            }
            at = trace.end_pos;
            if trace.all_solid != 0 || trace.contents.intersects(LAVA_OR_SLIME) {
                return None;
            }
            if velocity.z < 0.0 && self.is_wet(at) {
                return end(at, Ground::Water, false);
            }
            if trace.fraction < 1.0 {
                if trace.plane.normal.z >= MIN_WALK_NORMAL && pad.is_none() {
                    return end(at, Ground::Floor, hard);
                }
                velocity = clip(velocity, trace.plane.normal);
                if pad.is_some() {
                    at = self.slide(&trace, velocity * step * (1.0 - trace.fraction));
                }
            }
        }
        None
    }
}

/// How long until a player who rises at `upward` comes down to `rise` above where he is now.
/// `None` if he never gets so high.
pub(crate) fn time_to_land(upward: f32, rise: f32, gravity: f32) -> Option<f32> {
    let square = upward * upward - 2.0 * gravity * rise;
    (square >= 0.0).then(|| (upward + square.sqrt()) / gravity).filter(|seconds| *seconds > 0.0)
}
