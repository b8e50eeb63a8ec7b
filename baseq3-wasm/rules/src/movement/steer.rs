//! How input and friction change the velocity.

use fragbox_abi::{SurfaceFlags, Vec3};

use super::step::Stepper;
use super::{Collision, Medium, Push};
use crate::math::normalize_and_length;
use crate::prelude::*;
use crate::{Dialect, DmFlags, MoveFlags, MoveType, Powerup};

/// The velocity that the player asks for.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    direction: Vec3,
    speed: f32,
}

impl Wish {
    pub fn at_most(self, speed: f32) -> Self {
        Self { speed: self.speed.min(speed), ..self }
    }
}

impl<W: Collision> Stepper<'_, W> {
    pub(super) fn wish(&self, velocity: Vec3) -> Wish {
        let (direction, speed) = normalize_and_length(velocity);
        match self.settings.dialect {
            Dialect::Baseq3 => Wish { direction, speed },
            // OpenArena works the length out another way, which can differ in the last bit.
            Dialect::Baseoa => Wish { direction, speed: velocity.length() },
        }
    }

    /// The velocity that the movement keys ask for along two axes, plus `lift` upwards.
    pub(super) fn wish_along(&self, forward: Vec3, right: Vec3, lift: f32) -> Wish {
        let level = forward * f32::from(self.command.forward) + right * f32::from(self.command.right);
        let wish = self.wish(level.with_z(level.z + lift));
        Wish { speed: wish.speed * self.input_scale(), ..wish }
    }

    /// The velocity that a swimming or flying player asks for; `idle` if no key is held.
    pub(super) fn wish_freely(&self, idle: Vec3) -> Wish {
        let scale = self.input_scale();
        if scale == 0.0 {
            return self.wish(idle);
        }
        let level = self.view.forward * scale * f32::from(self.command.forward)
            + self.view.right * scale * f32::from(self.command.right);
        self.wish(level.with_z(level.z + scale * f32::from(self.command.up)))
    }

    /// The factor that turns input, which runs to 127 on each axis, into speed. Moving diagonally is no faster.
    #[doc(alias = "PM_CmdScale")]
    fn input_scale(&self) -> f32 {
        let input = Vec3::from([self.command.forward, self.command.right, self.command.up].map(f32::from));
        let strongest = input.abs().max_element();
        if strongest == 0.0 {
            return 0.0;
        }
        (f64::from(self.player.speed as f32 * strongest) / (127.0 * f64::from(input.length()))) as f32
    }

    /// Adds speed in the wished direction, until the speed *in that direction* reaches the wished speed.
    ///
    /// The total speed is never limited. A player who wishes nearly sideways to their velocity has little speed in that
    /// direction, and so keeps gaining. That is strafe-jumping.
    #[doc(alias = "PM_Accelerate")]
    pub(super) fn accelerate(&mut self, wish: Wish, medium: Medium) {
        let physics = &self.settings.physics;
        let acceleration = match medium {
            Medium::Ground => physics.ground_acceleration,
            Medium::Slick => physics.slick_acceleration,
            Medium::Air => physics.air_acceleration,
            Medium::Water => physics.water_acceleration,
            Medium::Flight => physics.flight_acceleration,
        };
        let mut push = Push { direction: wish.direction, speed: wish.speed, acceleration, medium };
        self.call_hooks(|hooks, step| hooks.accelerate(step, &mut push));
        let velocity = self.player.velocity;
        let (direction, missing_speed) = if self.has_baseoa_rule(DmFlags::NO_STRAFE_JUMPING) {
            let difference = self.wish(push.direction * push.speed - velocity);
            (difference.direction, difference.speed)
        } else {
            (push.direction, push.speed - velocity.dot(push.direction))
        };
        if missing_speed > 0.0 {
            self.player.velocity += direction * (push.acceleration * self.seconds * push.speed).min(missing_speed);
        }
        self.call_hooks(|hooks, step| hooks.steer(step, &push));
    }

    /// Whether the feet can push against the ground.
    pub(super) fn has_grip(&self) -> bool {
        !self.has(MoveFlags::TIME_KNOCKBACK)
            && self.footing().is_some_and(|ground| !ground.surface.contains(SurfaceFlags::SLICK))
    }

    /// Slows the player on the ground, in a liquid and in flight. Falling through the air has no friction.
    #[doc(alias = "PM_Friction")]
    pub(super) fn apply_friction(&mut self) {
        let velocity = self.player.velocity;
        let speed = if self.footing().is_some() { velocity.with_z(0.0) } else { velocity }.length();
        if speed < 1.0 {
            self.player.velocity = Vec3::new(0.0, 0.0, velocity.z);
            return;
        }
        let physics = &self.settings.physics;
        let mut loss = 0.0;
        if self.has_grip() && !self.is_swimming() {
            loss += speed.max(physics.stop_speed) * physics.ground_friction * self.seconds;
        }
        loss += speed * physics.water_friction * f32::from(self.outcome.water_level as u8) * self.seconds;
        if self.player.has_powerup(Powerup::Flight) {
            loss += speed * physics.flight_friction * self.seconds;
        }
        if self.player.move_type() == MoveType::Spectator {
            loss += speed * physics.spectator_friction * self.seconds;
        }
        self.call_hooks(|hooks, step| hooks.friction(step, &mut loss));
        self.slow_down(speed, loss);
    }

    pub(super) fn slow_down(&mut self, speed: f32, loss: f32) {
        self.player.velocity *= (speed - loss).max(0.0) / speed;
    }

    /// The speed that gravity adds in this step.
    pub(super) fn fall(&self) -> f32 {
        self.player.gravity as f32 * self.seconds
    }
}
