//! How input and friction change the velocity.

use fragbox_abi::{SurfaceFlags, Vec3};

use super::Collision;
use super::step::Step;
use crate::math::normalize_and_length;
use crate::prelude::*;
use crate::{Dialect, DmFlags, MoveFlags, MoveType, Powerup};

pub(super) const GROUND_FRICTION: f32 = 6.0;
const FLIGHT_FRICTION: f32 = 3.0;
const SPECTATOR_FRICTION: f32 = 5.0;
/// Below this speed the ground brakes no less than at it, so that a player comes to a stop.
pub(super) const STOP_SPEED: f32 = 100.0;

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

impl<W: Collision> Step<'_, W> {
    pub(super) fn wish(&self, velocity: Vec3) -> Wish {
        let (direction, speed) = normalize_and_length(velocity);
        match self.settings.dialect {
            Dialect::Baseq3 => Wish { direction, speed },
            // The same but for the last bit.
            Dialect::Baseoa => Wish { direction, speed: velocity.length() },
        }
    }

    /// The wish to move along two axes, and by `lift` upwards.
    pub(super) fn wish_along(&self, forward: Vec3, right: Vec3, lift: f32) -> Wish {
        let level = forward * f32::from(self.command.forward) + right * f32::from(self.command.right);
        let wish = self.wish(level.with_z(level.z + lift));
        Wish { speed: wish.speed * self.input_scale(), ..wish }
    }

    /// The wish of one who swims or flies; `idle` if there is no input.
    pub(super) fn wish_freely(&self, idle: Vec3) -> Wish {
        let scale = self.input_scale();
        if scale == 0.0 {
            return self.wish(idle);
        }
        let level = self.view.forward * scale * f32::from(self.command.forward)
            + self.view.right * scale * f32::from(self.command.right);
        self.wish(level.with_z(level.z + scale * f32::from(self.command.up)))
    }

    /// Speed for each unit of input, such that a diagonal is no faster.
    fn input_scale(&self) -> f32 {
        let input = Vec3::from([self.command.forward, self.command.right, self.command.up].map(f32::from));
        let strongest = input.abs().max_element();
        if strongest == 0.0 {
            return 0.0;
        }
        (f64::from(self.player.speed as f32 * strongest) / (127.0 * f64::from(input.length()))) as f32
    }

    /// Only the speed along the wish is limited, which is why turning in the air gains speed.
    pub(super) fn accelerate(&mut self, wish: Wish, rate: f32) {
        let velocity = self.player.velocity;
        let (direction, lacking) = if self.has_baseoa_rule(DmFlags::NO_STRAFE_JUMPING) {
            let difference = self.wish(wish.direction * wish.speed - velocity);
            (difference.direction, difference.speed)
        } else {
            (wish.direction, wish.speed - velocity.dot(wish.direction))
        };
        if lacking > 0.0 {
            self.player.velocity += direction * (rate * self.seconds * wish.speed).min(lacking);
        }
    }

    /// Whether the feet can push against the ground.
    pub(super) fn has_grip(&self) -> bool {
        !self.has(MoveFlags::TIME_KNOCKBACK)
            && self.footing().is_some_and(|ground| !ground.surface.contains(SurfaceFlags::SLICK))
    }

    pub(super) fn apply_friction(&mut self) {
        let velocity = self.player.velocity;
        let speed = if self.footing().is_some() { velocity.with_z(0.0) } else { velocity }.length();
        if speed < 1.0 {
            self.player.velocity = Vec3::new(0.0, 0.0, velocity.z);
            return;
        }
        let frictions = [
            (self.has_grip() && !self.is_swimming(), speed.max(STOP_SPEED) * GROUND_FRICTION),
            (true, speed * f32::from(self.outcome.water_level as u8)),
            (self.player.has_powerup(Powerup::Flight), speed * FLIGHT_FRICTION),
            (self.player.move_type() == MoveType::Spectator, speed * SPECTATOR_FRICTION),
        ];
        let loss = frictions.iter().filter(|(applies, _)| *applies).map(|(_, rate)| rate * self.seconds).sum();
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
