//! The entities that mods spawn: how they move, and when their hooks are called.

use baseq3_rules::MoveFlags;
use fragbox_guest::{SurfaceFlags, state};
use serde::de::DeserializeOwned;

use super::monster::Monster;
use super::prize::Prize;
use crate::hooks::ModId;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Motion {
    #[default]
    Still,
    Flying,
    Thrown {
        elasticity: f32,
    },
}

/// An entity that a mod has made from a [`Blueprint`].
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Custom {
    /// What it has left, if it takes damage.
    pub health: i32,
    /// When it is removed.
    pub expires_at: Option<i32>,
    pub(super) maker: ModId,
    pub(super) motion: Motion,
    pub(super) owner: Option<Handle>,
    #[serde(with = "serde_bytes")]
    pub(super) data: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) monster: Option<Box<Monster>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prize: Option<Prize>,
}

impl Game {
    /// An entity's class, as the map or a [`Blueprint`] gave it; empty for players, missiles and their like.
    pub fn class(&self, entity: EntityNum) -> &str {
        &self.entities[entity].classname
    }

    /// The entities of a class, such as `info_player_deathmatch`, `weapon_railgun` or one of a mod's.
    pub fn entities_of(&self, class: &str) -> Vec<EntityNum> {
        self.entities.matching(|entity| entity.classname == class)
    }

    /// What an entity has for being a mod's, if it is one.
    pub fn custom(&self, entity: EntityNum) -> Option<&Custom> {
        match &self.entities[entity].kind {
            Kind::Custom(custom) => Some(custom),
            _ => None,
        }
    }

    /// The same, to change it.
    pub fn custom_mut(&mut self, entity: EntityNum) -> Option<&mut Custom> {
        match &mut self.entities[entity].kind {
            Kind::Custom(custom) => Some(custom),
            _ => None,
        }
    }

    /// The value that a mod's entity [carries](Blueprint::data); `None` if it has none that reads as a `T`.
    pub fn data<T: DeserializeOwned>(&self, entity: EntityNum) -> Option<T> {
        state::restore(&self.custom(entity)?.data).ok()
    }

    /// Replaces the value that a mod's entity carries.
    pub fn set_data<T: Serialize>(&mut self, entity: EntityNum, value: &T) {
        if let Some(custom) = self.custom_mut(entity) {
            custom.data = state::save(value);
        }
    }

    /// The player behind a missile or a mod's entity, unless they have left or only watch.
    pub fn owner(&self, entity: EntityNum) -> Option<ClientNum> {
        self.player_behind(match &self.entities[entity].kind {
            Kind::Custom(custom) => custom.owner?,
            Kind::Missile(missile) => missile.owner,
            _ => return None,
        })
    }

    pub(crate) fn player_behind(&self, owner: Handle) -> Option<ClientNum> {
        self.entities.resolve(owner)?.client().filter(|&owner| self.clients[owner].is_playing())
    }

    /// Has a mod's entity [think](Mod::entity_think) in `millis`, and at the soonest in the next frame. For a missile
    /// this sets the fuse.
    pub fn think_in(&mut self, entity: EntityNum, millis: i32) {
        self.entities[entity].think_at = Some(self.time.saturating_add(millis.max(1)));
    }

    /// How fast a player or an entity moves, in units a second.
    pub fn velocity(&self, entity: EntityNum) -> Vec3 {
        let flight = &self.tables[entity].state.pos;
        match entity.client() {
            Some(client) => self.tables[client].velocity,
            None if self.is_monster(entity) => flight.delta,
            None => flight.velocity_at(self.time),
        }
    }

    /// Sends a missile or a mod's entity on from where it is. One that was thrown falls, and any other flies straight.
    /// A monster is flung, as by a blast.
    pub fn set_velocity(&mut self, entity: EntityNum, velocity: Vec3) {
        if let Some(body) = self.monster_body(entity) {
            body.velocity = if velocity.is_finite() { velocity } else { Vec3::ZERO };
            return body.start_move_timer(MoveFlags::TIME_KNOCKBACK, 100);
        }
        let falls = match &self.entities[entity].kind {
            Kind::Custom(custom) => matches!(custom.motion, Motion::Thrown { .. }),
            Kind::Missile(missile) => missile.ballistics.is_thrown,
            _ => return,
        };
        let kind = if falls { TrajectoryKind::Gravity } else { TrajectoryKind::Linear };
        self.tables[entity].state.pos = kind.starting(self.time, self.origin(entity), math::snap(velocity));
    }

    /// Puts an entity that is not a player at rest somewhere else, at once. A monster goes beside the place if that is
    /// taken, and stays where it is if there is no room there either.
    pub fn move_entity(&mut self, entity: EntityNum, origin: Vec3) {
        if self.is_monster(entity) {
            self.move_monster_to(entity, origin);
            return;
        }
        self.set_origin(entity, origin);
        self.tables[entity].state.flags ^= EntityFlags::TELEPORT_BIT.bits();
        self.tables.link(entity);
    }

    /// Calls a hook of the mod that an entity belongs to, unless the entity has gone by the time that the mod is free.
    pub(super) fn tell_maker(
        &mut self,
        entity: EntityNum,
        mut hook: impl FnMut(&mut dyn Mod, &mut Game, EntityNum) + 'static,
    ) {
        let (Some(custom), handle) = (self.custom(entity), self.entities.handle(entity)) else { return };
        self.tell_mod(custom.maker, move |running, game| {
            if game.entities.resolve(handle).is_some() && game.custom(entity).is_some() {
                hook(running, game, entity);
            }
        });
    }

    pub(super) fn run_custom(&mut self, number: EntityNum) {
        let Some(&Custom { motion, expires_at, .. }) = self.custom(number) else { return };
        if expires_at.is_some_and(|time| time <= self.time) {
            return self.free_entity(number);
        }
        if self.is_monster(number) {
            return self.run_monster(number);
        }
        self.respawn_prize_if_due(number);
        let entity = &self.tables[number];
        if entity.state.pos.kind() == TrajectoryKind::Stationary {
            return;
        }
        let stopped_by = match entity.shared.contents {
            // What is there to be touched must not bounce off those who come for it.
            contents if contents.contains(Contents::TRIGGER) => mask::DEAD,
            contents if contents.contains(Contents::BODY) => mask::PLAYER,
            _ => mask::SHOT,
        };
        let Some(trace) = self.fly_until(number, stopped_by) else { return };
        let stops = match motion {
            Motion::Thrown { elasticity } => self.bounce(number, &trace, elasticity),
            _ if trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) => return self.free_entity(number),
            _ => true,
        };
        if stops {
            self.set_origin(number, trace.end_pos);
            self.tables.link(number);
        }
        self.tell_maker(number, move |running, game, entity| running.entity_collided(game, entity, &trace));
    }

    pub(crate) fn damage_custom(&mut self, hit: Hit) {
        if self.is_monster(hit.target) && !self.wound_monster(&hit) {
            return;
        }
        let Some(custom) = self.custom_mut(hit.target).filter(|custom| custom.health > 0) else { return };
        let remaining = custom.health - hit.damage;
        let hit = Hit { damage: hit.damage.min(custom.health), ..hit };
        custom.health -= hit.damage;
        let is_fatal = custom.health == 0;
        self.tell_maker(hit.target, move |running, game, entity| {
            running.entity_damaged(game, entity, &hit);
            if is_fatal && game.custom(entity).is_some_and(|custom| custom.health <= 0) {
                if game.is_monster(entity) { game.kill_monster(entity, remaining) } else { game.free_entity(entity) }
            }
        });
    }

    pub(crate) fn remove_entities_of(&mut self, maker: ModId) {
        let is_theirs = |kind: &Kind| matches!(kind, Kind::Custom(custom) if custom.maker == maker);
        for number in self.entities.matching(|entity| is_theirs(&entity.kind)) {
            self.free_entity(number);
        }
        self.spares.release_those_of(maker);
        self.forget_monsters_of(maker);
        self.remove_things_of(maker);
    }
}
