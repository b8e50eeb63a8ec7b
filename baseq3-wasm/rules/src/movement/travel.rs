//! The ways of getting about: on foot, through the air, in water, by flight and by grapple.

use fragbox_abi::{Contents, Vec3};

use super::ground::Ground;
use super::slide::{Gravity, clip};
use super::step::Stepper;
use super::{Collision, Medium, VIEW_HEIGHT, WaterLevel};
use crate::math::normalize;
use crate::prelude::*;
use crate::{MoveFlags, Powerup, mask};

const SINKING: Vec3 = Vec3::new(0.0, 0.0, -60.0);

impl<W: Collision> Stepper<'_, W> {
    pub(super) fn travel(&mut self) {
        if self.is_invulnerable() {
            self.ignore_direction();
            self.player.velocity = Vec3::ZERO;
        } else if self.player.has_powerup(Powerup::Flight) {
            self.fly();
        } else if self.has(MoveFlags::GRAPPLE_PULL) {
            self.pull_by_grapple();
        } else if self.has(MoveFlags::TIME_WATER_JUMP) {
            self.leap_from_water();
        } else if self.is_swimming() {
            self.swim();
        } else {
            match self.footing() {
                // The jump comes before friction, so a player who jumps as soon as they land loses no speed.
                Some(ground) if !self.try_jump() => self.walk(ground),
                _ => {
                    self.apply_friction();
                    self.steer_in_air();
                }
            }
        }
    }

    #[doc(alias = "PM_WalkMove")]
    fn walk(&mut self, ground: Ground) {
        self.apply_friction();
        self.turn_legs();
        let along_ground = |axis: Vec3| normalize(clip(axis.with_z(0.0), ground.normal));
        let mut wish = self.wish_along(along_ground(self.view.forward), along_ground(self.view.right), 0.0);
        let top_speed = self.player.speed as f32;
        if self.has(MoveFlags::DUCKED) {
            wish = wish.at_most(top_speed * self.settings.physics.crouch_speed);
        }
        if self.outcome.water_level == WaterLevel::Feet {
            wish = wish.at_most(top_speed * self.settings.physics.wade_speed);
        }
        if self.has_grip() {
            self.accelerate(wish, Medium::Ground);
        } else {
            self.accelerate(wish, Medium::Slick);
            self.player.velocity.z -= self.fall();
        }
        self.follow_slope(ground);
        if self.player.velocity.x != 0.0 || self.player.velocity.y != 0.0 {
            self.slide_and_climb(Gravity::Off);
        }
    }

    /// Turns the velocity along the ground, with no loss of speed.
    fn follow_slope(&mut self, ground: Ground) {
        let velocity = self.player.velocity;
        self.player.velocity = normalize(clip(velocity, ground.normal)) * velocity.length();
    }

    #[doc(alias = "PM_AirMove")]
    fn steer_in_air(&mut self) {
        self.turn_legs();
        let wish =
            self.wish_along(normalize(self.view.forward.with_z(0.0)), normalize(self.view.right.with_z(0.0)), 0.0);
        self.accelerate(wish, Medium::Air);
        if let Some(steep) = self.ground {
            self.player.velocity = clip(self.player.velocity, steep.normal);
        }
        self.slide_and_climb(Gravity::On);
    }

    #[doc(alias = "PM_WaterMove")]
    fn swim(&mut self) {
        if self.can_jump_out_of_water() {
            self.player.velocity = (self.view.forward * 200.0).with_z(350.0);
            self.player.start_move_timer(MoveFlags::TIME_WATER_JUMP, 2000);
            return self.leap_from_water();
        }
        self.apply_friction();
        let wish = self.wish_freely(SINKING).at_most(self.player.speed as f32 * self.settings.physics.swim_speed);
        self.accelerate(wish, Medium::Water);
        if let Some(bed) = self.ground.filter(|bed| self.player.velocity.dot(bed.normal) < 0.0) {
            self.follow_slope(bed);
        }
        self.slide(Gravity::Off);
    }

    /// Whether the player floats in front of a ledge that is low enough to jump onto.
    #[doc(alias = "PM_CheckWaterJump")]
    fn can_jump_out_of_water(&mut self) -> bool {
        if self.player.pm_time != 0 || self.outcome.water_level != WaterLevel::Waist {
            return false;
        }
        let ledge = self.player.origin + normalize(self.view.forward.with_z(0.0)) * 30.0 + Vec3::Z * 4.0;
        self.contents_at(ledge).contains(Contents::SOLID)
            && !self.contents_at(ledge + Vec3::Z * 16.0).intersects(mask::PLAYER)
    }

    /// The jump out of water onto a ledge. The player cannot steer until its top.
    #[doc(alias = "PM_WaterJumpMove")]
    fn leap_from_water(&mut self) {
        self.slide_and_climb(Gravity::On);
        self.player.velocity.z -= self.fall();
        if self.player.velocity.z < 0.0 {
            self.player.set_move_flag(MoveFlags::TIMERS, false);
            self.player.pm_time = 0;
        }
    }

    #[doc(alias = "PM_FlyMove")]
    pub(super) fn fly(&mut self) {
        self.apply_friction();
        self.accelerate(self.wish_freely(Vec3::ZERO), Medium::Flight);
        self.slide_and_climb(Gravity::Off);
    }

    #[doc(alias = "PM_GrappleMove")]
    fn pull_by_grapple(&mut self) {
        let rope = self.player.grapple_point - self.view.forward * 16.0 - self.player.origin;
        let length = rope.length();
        let speed = self.settings.physics.grapple_speed;
        // It slows down over the last 100 units.
        self.player.velocity = normalize(rope) * if length <= 100.0 { speed / 80.0 * length } else { speed };
        // Ground friction still applies. After that the ground is forgotten, so that it does not deflect the pull.
        self.apply_friction();
        self.ground = None;
        self.steer_in_air();
    }

    #[doc(alias = "PM_NoclipMove")]
    pub(super) fn drift_through_walls(&mut self) {
        self.player.view_height = VIEW_HEIGHT;
        let speed = self.player.velocity.length();
        if speed < 1.0 {
            self.player.velocity = Vec3::ZERO;
        } else {
            let physics = &self.settings.physics;
            self.slow_down(speed, speed.max(physics.stop_speed) * (physics.ground_friction * 1.5) * self.seconds);
        }
        let wish = self.wish_along(self.view.forward, self.view.right, self.command.up.into());
        self.accelerate(wish, Medium::Ground);
        self.player.origin += self.player.velocity * self.seconds;
    }

    #[doc(alias = "PM_DeadMove")]
    pub(super) fn brake_corpse(&mut self) {
        if self.footing().is_some() {
            let velocity = self.player.velocity;
            self.player.velocity = normalize(velocity) * (velocity.length() - 20.0).max(0.0);
        }
    }
}
