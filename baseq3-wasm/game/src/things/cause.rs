//! Which new weapon and means of death a hit comes of.
//!
//! A [`Hit`] holds only their stand-ins. So whatever fires or hurts by a new thing does that within a scope that names
//! it, and a missile takes the scope's cause along to its end.

use baseq3_rules::things::{ThingNum, ThingSet};

use super::{NewThing, Role};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Cause {
    pub weapon: Option<ThingNum>,
    pub means: Option<ThingNum>,
}

impl Cause {
    pub fn things(self) -> ThingSet {
        self.weapon.into_iter().chain(self.means).collect()
    }
}

impl Game {
    /// Does something whose hits, blasts, deaths and missiles are all by a means of the mod's own.
    ///
    /// ```ignore
    /// game.by_means(&FROST, |game| game.damage(hit));
    /// ```
    pub fn by_means<R>(&mut self, means: &NewMeans, act: impl FnOnce(&mut Game) -> R) -> R {
        let means = means.register(self);
        self.with_cause(Cause { means, ..self.cause() }, act)
    }

    /// Whether the latest hit on an entity, or the one that is about to land, is by this means.
    pub fn was_hit_by(&self, target: EntityNum, means: &NewMeans) -> bool {
        self.resources
            .things
            .number_of(means.class)
            .is_some_and(|means| self.entities[target].cause.means == Some(means))
    }

    pub(crate) fn cause(&self) -> Cause {
        self.resources.things.cause
    }

    pub(crate) fn with_cause<R>(&mut self, cause: Cause, act: impl FnOnce(&mut Game) -> R) -> R {
        let outer = std::mem::replace(&mut self.resources.things.cause, cause);
        let result = act(self);
        self.resources.things.cause = outer;
        result
    }

    /// Does something with the weapon that a player has in a slot.
    pub(crate) fn with_weapon<R>(&mut self, client: ClientNum, slot: Weapon, act: impl FnOnce(&mut Game) -> R) -> R {
        let outer = self.cause();
        let weapon = self.new_weapon_in(client, slot);
        let cause = match weapon.and_then(|weapon| self.resources.things.role(weapon)) {
            Some(&Role::Weapon { means, .. }) => Cause { weapon, means: outer.means.or(means) },
            _ => outer,
        };
        self.with_cause(cause, act)
    }

    /// Lands a hit, with the present cause noted on its target. What hooks do about it does not come of that cause.
    pub(crate) fn land(&mut self, mut hit: Hit, effect: impl FnOnce(&mut Game, Hit)) {
        let cause = self.cause();
        if let Some(&Role::Means(stand_in)) = cause.means.and_then(|means| self.resources.things.role(means)) {
            hit.means = stand_in;
        }
        if self.entities[hit.target].takes_damage {
            self.entities[hit.target].cause = cause;
        }
        self.with_cause(Cause::default(), |game| effect(game, hit));
    }

    /// What the log calls the means of a hit that has just landed.
    pub(crate) fn log_name_of(&self, hit: &Hit) -> String {
        let own = self.entities[hit.target].cause.means.map(|means| self.resources.things.class(means));
        own.filter(|class| !class.is_empty()).unwrap_or(hit.means.log_name()).to_owned()
    }
}
