//! The grappling hook: either a weapon, which pulls while attack is held, or off-hand, with a command for on and off.

use fragbox_abi::Contents;

use super::{BodyFlags, OutcomeFlags, Pilot};
use crate::actions::{Actions, FULL_SPEED};
use crate::areas::{AreaNum, Link};
use crate::geometry::{Bounds, Heading, views_agree};
use crate::travel::Travel;

/// How long a hook may be lost, or pull to no effect.
const PATIENCE_SECONDS: f32 = 0.4;

/// A hook that has been fired.
#[derive(Clone, Copy)]
pub struct Hook {
    /// How far the link's end was at the last think.
    distance: f32,
    /// When the hook was last flying, or pulling the bot along.
    worked_at: f32,
}

impl Pilot<'_> {
    fn is_off_hand(&self) -> bool {
        self.variables.is_on("offhandgrapple")
    }

    /// `command` is the variable that has it.
    fn command_hook(&self, command: &str) {
        if self.is_off_hand() {
            self.world.host.client_command(self.state.body.client, self.variables.text(command));
        }
    }

    fn release_hook(&mut self) {
        if self.state.hook.take().is_some() {
            self.command_hook("cmd_grappleoff");
        }
    }

    pub(super) fn release_stray_hook(&mut self) {
        if self.state.link.is_none_or(|link| self.world.areas[link].travel() != Travel::Grapple) {
            self.release_hook();
        }
    }

    pub(super) fn grapple(&mut self, link: &Link) {
        let weapon = self.variables.number("weapindex_grapple") as i32;
        if !self.is_off_hand() {
            self.outcome.weapon = weapon;
            self.outcome.flags |= OutcomeFlags::USE_WEAPON;
        }
        match self.state.hook {
            Some(hook) => self.hang_on(link, hook, weapon),
            // Having let go in the air, it falls until it can choose another link.
            None if self.state.deadline < self.world.now => {}
            None => self.aim_hook(link),
        }
        if self.state.hook.is_some() && !self.is_off_hand() {
            self.input.actions |= Actions::ATTACK;
        }
    }

    fn aim_hook(&mut self, link: &Link) {
        let body = self.state.body;
        let eye = body.origin + body.view_offset;
        let heading = if self.is_swimming() { Heading::direct } else { Heading::level }(body.origin, link.start);
        self.outcome.look(link.end - eye, OutcomeFlags::LOOK);
        if heading.distance >= 5.0 || !views_agree(self.outcome.ideal_view, body.view_angles, 2.0) {
            self.go_checked(
                heading.direction,
                if heading.distance < 70.0 { 4.0 * heading.distance } else { FULL_SPEED },
            );
            if ![AreaNum::NONE, link.from].contains(&self.world.areas.at(body.origin)) {
                self.give_up_link();
            }
            return;
        }
        let shot = self.world.host.trace(&Bounds::POINT.sweep(eye, link.end, Contents::SOLID), body.entity);
        if shot.end_pos.distance(link.end) > 16.0 {
            self.outcome.failed = 1;
        } else {
            self.command_hook("cmd_grappleon");
            self.state.hook = Some(Hook { distance: f32::MAX, worked_at: self.world.now });
        }
    }

    fn hang_on(&mut self, link: &Link, hook: Hook, weapon: i32) {
        let missile = self.variables.number("entitytypemissile") as i32;
        let is_pulling = self.state.body.flags.contains(BodyFlags::PULLED_BY_GRAPPLE);
        let mut entities = self.world.level.entities.valid();
        let is_flying = !is_pulling && entities.any(|entity| entity.kind == missile && entity.details.weapon == weapon);
        let distance = Heading::level(self.origin(), link.end).distance;
        let gain = hook.distance - distance;
        let worked_at = if is_flying || is_pulling && gain >= 2.0 { self.world.now } else { hook.worked_at };
        let has_arrived = (is_pulling || is_flying) && distance < 48.0 && gain < 1.0;
        self.state.hook = Some(Hook { distance, worked_at });
        if has_arrived || worked_at < self.world.now - PATIENCE_SECONDS {
            self.release_hook();
            self.give_up_link();
        }
    }
}
