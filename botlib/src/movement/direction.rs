//! Moving in a direction if that is safe. Games dodge and strafe with this, and try another way when it is refused.

use fragbox_abi::Vec3;

use super::Pilot;
use crate::actions::{Actions, FULL_SPEED};
use crate::areas::Presence;
use crate::geometry::{Heading, up};
use crate::prediction::{Events, Move};

flag_word! {
    #[doc(alias = "MOVE_WALK")]
    MoveKind {
        CROUCH = 0x2;
        JUMP = 0x4;
    }
}

impl Pilot<'_> {
    /// False, with no action set, if the move would hurt or get nowhere.
    #[doc(alias = "BotMoveInDirection")]
    pub fn move_in_direction(mut self, direction: Vec3, speed: f32, kind: MoveKind) -> bool {
        let level = direction.with_z(0.0).normalize_or_zero();
        if self.is_swimming() {
            self.go(direction.normalize_or_zero(), speed);
        } else if !self.is_on_ground() {
            if self.state.is_in_barrier_jump && self.state.body.velocity.z < 50.0 {
                self.go(level, speed);
            }
        } else if !self.try_barrier(level, speed) {
            self.state.is_in_barrier_jump = false;
            let jumps = kind.contains(MoveKind::JUMP) || self.gap_ahead(self.origin(), level).is_some();
            let crouches = kind.contains(MoveKind::CROUCH);
            let presence =
                if crouches && !kind.contains(MoveKind::JUMP) { Presence::CROUCHING } else { Presence::STANDING };
            if !self.is_safe(level, speed, presence, jumps) {
                return false;
            }
            if jumps {
                self.input.jump(Actions::JUMP);
            }
            if crouches {
                self.input.actions |= Actions::CROUCH;
            }
            self.go(level, speed);
        }
        true
    }

    fn is_safe(&self, direction: Vec3, speed: f32, presence: Presence, jumps: bool) -> bool {
        let body = self.state.body;
        let walk = Move {
            pass: body.entity,
            presence,
            velocity: body.velocity,
            command: direction * speed,
            command_steps: 2,
            steps: 2,
            stop_at: Events::HARMFUL | Events::WATER,
            ..Move::standing_at(body.origin + up(0.5))
        };
        let jump = Move {
            command: walk.command + up(FULL_SPEED),
            command_steps: 1,
            steps: 30,
            stop_at: walk.stop_at | Events::ON_GROUND,
            ..walk
        };
        let Some(result) = self.world.predict(if jumps { &jump } else { &walk }) else { return false };
        let never_lands = jumps && result.steps >= jump.steps;
        let onwards = [result.velocity.with_z(0.0).normalize_or_zero(), direction];
        let lands_by_gap = result.event == Events::ON_GROUND
            && onwards.into_iter().any(|way| self.gap_ahead(result.end, way).is_some());
        let gets_on = Heading::level(body.origin, result.end).distance >= speed * body.think_time * 0.5;
        gets_on && !never_lands && !lands_by_gap && !result.event.intersects(Events::HARMFUL)
    }
}
