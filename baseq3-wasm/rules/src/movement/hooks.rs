//! Where a mod changes movement in ways that the [`Physics`] cannot.

use std::fmt;

use fragbox_abi::{Contents, EntityNum, PlayerState, Trace, UserCmd, Vec3};

use super::step::Stepper;
use super::{Collision, Outcome, Settings, WaterLevel};
use crate::math::Axes;
use crate::prelude::*;
use crate::{MoveType, Physics};

/// As many as there can be mods in a module.
const MAX_HOOKS: usize = 8;

/// A change to movement: a hook for each part of a [`Step`], in the order in which they come. Each does nothing by
/// default, and is called only for a living player who is not flying through walls.
///
/// Write it once, in a crate that the game and the cgame share, and have the `movement` hook of each
/// [add](Hooks::add) it. The cgame runs each command many times, so a hook must remember nothing outside the player
/// state. A [`ModStat`](crate::ModStat) is a place in there.
#[allow(unused_variables)]
pub trait MoveHooks: Sync {
    /// The ground and the water have been found, and nothing has moved yet.
    fn before_step(&self, step: &mut Step) {}

    /// The player is about to jump, and their upward speed to be replaced with `speed`.
    fn jump(&self, step: &mut Step, speed: &mut f32) {}

    /// Friction is about to take `loss` off the player's speed. In the air that is 0.
    fn friction(&self, step: &mut Step, loss: &mut f32) {}

    /// The movement keys are about to add to the velocity.
    fn accelerate(&self, step: &mut Step, push: &mut Push) {}

    /// They have, and the player is about to move with that velocity.
    fn steer(&self, step: &mut Step, push: &Push) {}

    /// The player has moved and fired.
    fn after_step(&self, step: &mut Step) {}
}

/// The [`MoveHooks`] that a move runs, in the order in which they were added.
#[derive(Clone, Copy, Default)]
pub struct Hooks([Option<&'static dyn MoveHooks>; MAX_HOOKS]);

impl Hooks {
    /// Adds one, as in `settings.hooks.add(&AirControl)`.
    ///
    /// # Panics
    ///
    /// If there are eight already.
    pub fn add(&mut self, hooks: &'static dyn MoveHooks) {
        *self.0.iter_mut().find(|slot| slot.is_none()).expect("a move has room for eight MoveHooks") = Some(hooks);
    }

    /// Whether none has been added.
    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    fn iter(&self) -> impl Iterator<Item = &'static dyn MoveHooks> {
        self.0.iter().map_while(|&slot| slot)
    }
}

impl fmt::Debug for Hooks {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Hooks({})", self.iter().count())
    }
}

impl PartialEq for Hooks {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(std::ptr::from_ref).eq(other.iter().map(std::ptr::from_ref))
    }
}

/// What a player moves on or through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Medium {
    /// Ground that the feet grip.
    Ground,
    /// Ice, or any ground while sliding from a blow.
    Slick,
    /// A jump or a fall.
    Air,
    /// Swimming.
    Water,
    /// The powerup.
    Flight,
}

/// What the movement keys ask for. Speed is added along `direction` until it reaches `speed` in that direction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// Of length 1, or zero if no key is held.
    pub direction: Vec3,
    /// In units a second.
    pub speed: f32,
    /// The share of `speed` that is gained in a second. It starts as the [`Physics`] have it for the medium.
    pub acceleration: f32,
    /// Where the player is.
    pub medium: Medium,
}

/// One step of a move, of at most 66 ms, as [`MoveHooks`] see it.
pub struct Step<'a> {
    /// The player, to change.
    pub player: &'a mut PlayerState,
    /// The keys that are held.
    pub command: &'a UserCmd,
    /// The numbers in force.
    pub physics: &'a Physics,
    /// Its length.
    pub millis: i32,
    /// The same in seconds.
    pub seconds: f32,
    /// Where the player looks.
    pub view: Axes,
    /// The normal of the ground that the player stands on.
    pub ground: Option<Vec3>,
    /// How deep the player is in a liquid.
    pub water_level: WaterLevel,
    outcome: &'a Outcome,
    mask: Contents,
    number: EntityNum,
    world: &'a mut dyn Collision,
}

impl Step<'_> {
    /// Sweeps the player's box from where it is to `end`.
    pub fn trace(&mut self, end: Vec3) -> Trace {
        self.world.trace(self.player.origin, self.outcome.mins, self.outcome.maxs, end, self.number, self.mask)
    }

    /// Lifts the player off the ground, so that upward speed given in [`MoveHooks::before_step`] is not walked off.
    pub fn leave_ground(&mut self) {
        self.ground = None;
        self.player.set_ground(None);
    }
}

impl<W: Collision> Stepper<'_, W> {
    #[inline]
    pub(super) fn call_hooks(&mut self, hook: impl FnMut(&dyn MoveHooks, &mut Step)) {
        if !self.settings.hooks.is_empty() && self.player.move_type() == MoveType::Normal {
            self.call_each(hook);
        }
    }

    fn call_each(&mut self, mut hook: impl FnMut(&dyn MoveHooks, &mut Step)) {
        let Settings { hooks, physics, mask, .. } = self.settings;
        let footing = self.footing().map(|ground| ground.normal);
        let mut step = Step {
            player: self.player,
            command: self.command,
            physics,
            millis: self.millis,
            seconds: self.seconds,
            view: self.view,
            ground: footing,
            water_level: self.outcome.water_level,
            outcome: self.outcome,
            mask: *mask,
            number: self.number,
            world: self.world,
        };
        hooks.iter().for_each(|hooks| hook(hooks, &mut step));
        if footing.is_some() && step.ground.is_none() {
            self.ground = None;
        }
    }
}
