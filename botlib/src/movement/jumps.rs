//! The links that are jumped.

use fragbox_abi::Vec3;

use super::{BodyFlags, OutcomeFlags, Pilot};
use crate::actions::{Actions, FULL_SPEED};
use crate::areas::Link;
use crate::geometry::{Heading, LIQUIDS, angles_of, up, views_agree};
use crate::prediction::{Events, Move};

const LONGEST_RUN_UP: u8 = 80;

impl Pilot<'_> {
    pub(super) fn jump_barrier(&mut self, link: &Link) {
        let heading = Heading::level(self.origin(), link.start);
        self.check_blocked(heading.direction);
        self.outcome.direction = heading.direction;
        if heading.distance < 9.0 {
            self.input.jump(Actions::JUMP);
        } else {
            self.go(heading.direction, (6.0 * heading.distance).min(360.0));
        }
    }

    pub(super) fn clear_barrier(&mut self, link: &Link) {
        if self.state.body.velocity.z < 250.0 {
            self.go_checked(Heading::level(self.origin(), link.end).direction, FULL_SPEED);
        }
    }

    /// Where to start running from: straight back from the take-off, as far as the area goes.
    fn run_up_point(&self, link: &Link) -> Vec3 {
        let back = Heading::level(link.end, link.start).direction;
        let start = link.start + up(1.0);
        let retreat = self.world.predict(&Move {
            command: back * FULL_SPEED,
            command_steps: 1,
            steps: 2,
            stop_at: Events::HARMFUL | Events::WATER | Events::GAP,
            ..Move::standing_at(start)
        });
        if retreat.is_some_and(|retreat| retreat.event.intersects(Events::HARMFUL)) {
            return link.start;
        }
        let distances = (10..=LONGEST_RUN_UP).step_by(10).map(f32::from);
        let inside = distances.take_while(|&distance| self.world.areas.at(start + back * distance) == link.from);
        link.start + back * inside.last().unwrap_or(0.0)
    }

    pub(super) fn jump_gap(&mut self, link: &Link) {
        let to_start = Heading::level(self.origin(), link.start);
        let to_run_up = Heading::level(self.origin(), self.run_up_point(link));
        let is_between = to_start.direction.dot(to_run_up.direction) < -0.8;
        if !is_between && to_run_up.distance >= 5.0 {
            return self.go(to_run_up.direction, 5.0 * to_run_up.distance);
        }
        match to_start.distance {
            ..24.0 => self.input.jump(Actions::JUMP),
            ..32.0 => self.input.jump(Actions::DELAYED_JUMP),
            _ => {}
        }
        self.state.has_jumped = true;
        self.go(Heading::level(self.origin(), link.end).direction, FULL_SPEED);
    }

    pub(super) fn finish_jump(&mut self, link: &Link) {
        let heading = Heading::level(self.origin(), link.end);
        let has_passed_end = heading.direction.dot(Heading::level(link.start, link.end).direction) < -0.5;
        if self.state.has_jumped && !(has_passed_end && heading.distance < 24.0) {
            self.go(heading.direction, FULL_SPEED);
        }
    }

    /// The game lifts a swimmer out when it faces the bank, so the bot looks about until it does.
    pub(super) fn jump_out_of_water(&mut self, link: &Link) {
        let heading = Heading::direct(self.origin(), link.end + up(15.0 + self.random.between(-40.0, 40.0)));
        self.input.actions |= Actions::FORWARD;
        if Heading::level(self.origin(), link.end).distance < 40.0 {
            self.input.actions |= Actions::UP;
        }
        self.outcome.look(heading.direction, OutcomeFlags::LOOK);
        self.outcome.direction = heading.direction.with_z(0.0).normalize_or_zero();
    }

    pub(super) fn finish_water_jump(&mut self, link: &Link) {
        let is_over_liquid = self.world.host.point_contents(self.origin() - up(32.0)).intersects(LIQUIDS);
        if is_over_liquid && !self.state.body.flags.contains(BodyFlags::IN_WATER_JUMP) {
            let scatter = Vec3::from_array(std::array::from_fn(|_| self.random.between(-10.0, 10.0)));
            let direction = Heading::direct(self.origin(), link.end + up(70.0) + scatter).direction;
            self.go(direction, FULL_SPEED);
            self.outcome.look(direction, OutcomeFlags::LOOK);
        }
    }

    /// `weapon` is the variable that has its number.
    pub(super) fn jump_with_weapon(&mut self, link: &Link, weapon: &str) {
        let to_start = Heading::level(self.origin(), link.start);
        let at_feet = |direction| angles_of(direction).with_x(90.0);
        if to_start.distance < 5.0 && views_agree(at_feet(to_start.direction), self.state.body.view_angles, 5.0) {
            self.input.jump(Actions::JUMP);
            self.input.actions |= Actions::ATTACK;
            self.state.has_jumped = true;
            self.go(Heading::level(self.origin(), link.end).direction, FULL_SPEED);
        } else {
            self.go(to_start.direction, 5.0 * to_start.distance);
        }
        self.outcome.ideal_view = at_feet(self.outcome.direction);
        self.outcome.weapon = self.variables.number(weapon) as i32;
        self.outcome.flags |= OutcomeFlags::VIEW_IS_SET | OutcomeFlags::USE_WEAPON;
        self.input.view_angles = self.outcome.ideal_view;
        self.input.weapon = self.outcome.weapon;
    }
}
