//! Finding the ground, leaving it and landing on it.

use fragbox_abi::{SurfaceFlags, Trace, Vec3};

use super::step::{JUMP_INPUT, Stepper};
use super::{Collision, MIN_WALK_NORMAL, WaterLevel};
use crate::prelude::*;
use crate::{Animation, Event, MoveFlags};

/// How far below the feet something still counts as ground.
const PROBE: f32 = 0.25;
/// Walking off a lower drop, as down stairs, does not start the jump animation.
const SMALL_DROP: f32 = 64.0;

/// The surface under the player.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub normal: Vec3,
    pub surface: SurfaceFlags,
}

impl<W: Collision> Stepper<'_, W> {
    /// The ground, if it is level enough to stand on.
    pub(super) fn footing(&self) -> Option<Ground> {
        self.ground.filter(|ground| ground.normal.z >= MIN_WALK_NORMAL)
    }

    /// Looks for ground just under the feet, and lands the player on it if they were in the air.
    #[doc(alias = "PM_GroundTrace")]
    pub(super) fn find_ground(&mut self) {
        let trace = self.trace_down(self.player.origin, PROBE);
        self.ground =
            self.touches_ground(&trace).then_some(Ground { normal: trace.plane.normal, surface: trace.surface_flags });
        let Some(ground) = self.footing() else {
            return self.player.set_ground(None);
        };
        if self.has(MoveFlags::TIME_WATER_JUMP) {
            self.player.set_move_flag(MoveFlags::TIME_WATER_JUMP | MoveFlags::TIME_LAND, false);
            self.player.pm_time = 0;
        }
        if self.player.ground().is_none() {
            self.land(ground);
        }
        self.player.ground_entity = trace.entity;
        self.note_touch(&trace);
    }

    pub(super) fn trace_down(&mut self, from: Vec3, depth: f32) -> Trace {
        self.trace(from, from.with_z(from.z - depth))
    }

    /// Whether a short trace downwards shows the player to be on the ground, and not flying up off it.
    fn touches_ground(&mut self, probe: &Trace) -> bool {
        if probe.all_solid != 0 && self.is_stuck_in_solid() {
            return false;
        }
        if probe.fraction == 1.0 {
            if self.player.ground().is_some() && self.trace_down(self.player.origin, SMALL_DROP).fraction == 1.0 {
                self.pose_for_jump();
            }
            return false;
        }
        let thrown_off = self.player.velocity.z > 0.0 && self.player.velocity.dot(probe.plane.normal) > 10.0;
        if thrown_off {
            self.pose_for_jump();
        }
        !thrown_off
    }

    /// Whether the box is in a solid even when moved by a unit in every direction.
    #[doc(alias = "PM_CorrectAllSolid")]
    fn is_stuck_in_solid(&mut self) -> bool {
        (0..27).all(|cell: i16| {
            let spot =
                self.player.origin + Vec3::from([cell / 9, cell / 3 % 3, cell % 3].map(|place| f32::from(place - 1)));
            self.trace(spot, spot).all_solid != 0
        })
    }

    /// Jumps, if the player asks to and may.
    #[doc(alias = "PM_CheckJump")]
    pub(super) fn try_jump(&mut self) -> bool {
        if self.has(MoveFlags::RESPAWNED) || self.command.up < JUMP_INPUT {
            return false;
        }
        if self.has(MoveFlags::JUMP_HELD) {
            // Each jump needs a fresh press. The input is cleared because `input_scale` shares the speed out among all
            // three axes, so a held jump key would slow the run.
            self.command.up = 0;
            return false;
        }
        let mut speed = self.settings.physics.jump_speed;
        self.call_hooks(|hooks, step| hooks.jump(step, &mut speed));
        self.ground = None;
        self.player.set_ground(None);
        self.player.set_move_flag(MoveFlags::JUMP_HELD, true);
        self.player.velocity.z = speed;
        self.raise(Event::Jump);
        self.pose_for_jump();
        true
    }

    #[doc(alias = "PM_CrashLand")]
    fn land(&mut self, ground: Ground) {
        self.force_legs(if self.has(MoveFlags::BACKWARDS_JUMP) {
            Animation::LegsLandBack
        } else {
            Animation::LegsLand
        });
        self.player.legs_timer = 130;
        if self.start_velocity.z < -200.0 {
            self.player.start_move_timer(MoveFlags::TIME_LAND, 250);
        }
        let Some(severity) = self.landing_severity() else { return };
        self.player.bob_cycle = 0;
        match severity {
            _ if ground.surface.contains(SurfaceFlags::NO_DAMAGE) => {}
            _ if severity > 60.0 => self.raise(Event::FallFar),
            // A medium fall is a cry of pain, which the dead do not make.
            _ if severity > 40.0 && self.player.health() <= 0 => {}
            _ if severity > 40.0 => self.raise(Event::FallMedium),
            _ if severity > 7.0 => self.raise(Event::FallShort),
            _ => self.footstep(),
        }
    }

    /// How hard the landing is. `None` if it is too soft to notice.
    ///
    /// The impact lies somewhere within this step, so the speed at that moment is solved for from the height fallen.
    /// That keeps falling damage independent of the frame rate.
    fn landing_severity(&self) -> Option<f32> {
        let speed = self.start_velocity.z;
        let pull = -(self.player.gravity as f32);
        let fallen = self.start_origin.z - self.player.origin.z;
        let discriminant = speed * speed - 2.0 * pull * fallen;
        let time = ((f64::from(-speed) - f64::from(discriminant).sqrt()) / f64::from(pull)) as f32;
        let impact = speed + time * pull;
        let cushion = match self.outcome.water_level {
            WaterLevel::Dry => 1.0,
            WaterLevel::Feet => 0.5,
            WaterLevel::Waist => 0.25,
            WaterLevel::Submerged => return None,
        };
        let stance = if self.has(MoveFlags::DUCKED) { 2.0 } else { 1.0 };
        let severity = (f64::from(impact * impact) * 0.0001) as f32 * stance * cushion;
        // With no gravity `severity` is NaN. Both tests are then false, so the landing is a footstep, as clients
        // predict.
        let unnoticed = discriminant < 0.0 || severity < 1.0;
        (!unnoticed).then_some(severity)
    }
}
