//! Air control, double jumps and ramp jumps.

use baseq3_rules::math;
use baseq3_rules::movement::{Medium, MoveHooks, Push, Step};

use crate::DOUBLE_JUMP_TIME;

/// A jump this soon after the last, as off a stair or a low ledge, is higher.
const DOUBLE_JUMP_WINDOW: i16 = 400;
const DOUBLE_JUMP_BONUS: f32 = 100.0;
/// The acceleration against the direction of flight.
const AIR_BRAKING: f32 = 2.5;
/// A strafe key alone gives little speed very quickly, which bends the flight sharply as the view turns.
const STRAFE_SPEED: f32 = 30.0;
const STRAFE_ACCELERATION: f32 = 70.0;
/// How hard the forward key alone pulls the flight towards the view, in units a second squared.
const AIR_CONTROL: f32 = 4800.0;

pub struct Moves;

impl MoveHooks for Moves {
    fn before_step(&self, step: &mut Step) {
        DOUBLE_JUMP_TIME.set(step.player, DOUBLE_JUMP_TIME.get(step.player).saturating_sub(step.millis as i16).max(0));
    }

    fn jump(&self, step: &mut Step, speed: &mut f32) {
        // Running up a ramp, the player is already rising, and keeps that.
        *speed += step.player.velocity.z.max(0.0);
        if DOUBLE_JUMP_TIME.get(step.player) > 0 {
            *speed += DOUBLE_JUMP_BONUS;
        }
        DOUBLE_JUMP_TIME.set(step.player, DOUBLE_JUMP_WINDOW);
    }

    fn accelerate(&self, step: &mut Step, push: &mut Push) {
        if push.medium != Medium::Air {
            return;
        }
        if step.command.forward == 0 && step.command.right != 0 {
            push.speed = push.speed.min(STRAFE_SPEED);
            push.acceleration = STRAFE_ACCELERATION;
        } else if step.player.velocity.dot(push.direction) < 0.0 {
            push.acceleration = AIR_BRAKING;
        }
    }

    /// Turns the flight with no change of speed. The pull fades as the view leaves the direction of flight.
    fn steer(&self, step: &mut Step, push: &Push) {
        if push.medium != Medium::Air || step.command.forward == 0 || step.command.right != 0 {
            return;
        }
        let level = step.player.velocity.with_z(0.0);
        let (heading, speed) = math::normalize_and_length(level);
        let alignment = heading.dot(push.direction);
        if alignment > 0.0 {
            let pull = push.direction * (AIR_CONTROL * alignment * alignment * step.seconds);
            step.player.velocity = (math::normalize(level + pull) * speed).with_z(step.player.velocity.z);
        }
    }
}
