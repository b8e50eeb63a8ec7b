//! The things in the world.
//!
//! An entity has two halves under one [`EntityNum`]: `game.tables[number]`, which the host and the clients see, and
//! `game.entities[number]`, which only the game does. A number is good for the present call. To remember an entity for
//! longer keep a [`Handle`], since its slot may pass to another.

mod behaviour;
mod blueprint;
mod custom;
mod effects;
mod events;
mod falling;
mod monster;
mod prize;
mod slots;
mod spares;
mod spawn;
mod spawn_args;

pub use blueprint::Blueprint;
pub use custom::Custom;
use fragbox_guest::SharedEntity;
pub use monster::{Breed, Errand};
pub use slots::{Entities, Handle};
pub(crate) use spares::Spares;
pub(crate) use spawn::Spawned;
pub use spawn_args::SpawnArgs;

use crate::client::SpawnPoint;
use crate::combat::Corpse;
use crate::items::LooseItem;
use crate::map::MapEntity;
use crate::modes::{Figure, Location};
use crate::prelude::*;
use crate::team_arena::ArenaEntity;
use crate::things::Cause;
use crate::weapons::{Hook, Missile};

/// What an entity is, with what that kind of entity remembers.
#[derive(Debug, Default, Serialize, Deserialize)]
pub enum Kind {
    /// An empty slot.
    #[default]
    Free,
    /// A client that has entered the game.
    Player,
    /// Carries an event to the clients, and goes when that has expired.
    Event,
    /// Does nothing: a place for others to aim at, or an ornament.
    Marker,
    /// Where players appear.
    SpawnPoint(SpawnPoint),
    /// The name of a part of the map.
    Location(Location),
    /// Something to pick up.
    Item(LooseItem),
    /// A rocket or its like, in flight.
    Missile(Missile),
    /// The end of a grapple.
    Hook(Hook),
    /// What is left of a player who has respawned.
    Corpse(Corpse),
    /// A winner on the podium.
    Figure(Figure),
    /// A mover, trigger or target.
    Map(MapEntity),
    /// A mine, an obelisk or their like.
    TeamArena(ArenaEntity),
    /// One of a mod's own.
    Custom(Box<Custom>),
}

/// The game's own half of an entity.
#[doc(alias = "gentity_t")]
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entity {
    /// What it is.
    pub kind: Kind,
    /// Its class, if it came from the map or from a [`Blueprint`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub classname: String,
    /// What others call it: the map's `targetname`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The name of those that it sets off or aims at.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// The name of the entities with which it moves or takes turns: the map's `team`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    /// A shader, and the one that replaces it when the entity sets its targets off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader_remap: Option<Box<(String, String)>>,
    /// When it next thinks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub think_at: Option<i32>,
    /// Whether shots and blasts act on it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub takes_damage: bool,
    /// What a missile came of, or the latest hit on anything else.
    #[serde(skip_serializing_if = "crate::sparse::is_default")]
    pub(crate) cause: Cause,
    #[serde(skip_serializing_if = "Option::is_none")]
    event_at: Option<i32>,
    generation: u32,
}

impl Entity {
    /// Whether it falls, and is pushed by movers: an item or a corpse.
    pub fn is_loose(&self) -> bool {
        matches!(self.kind, Kind::Item(_) | Kind::Corpse(_))
    }
}

impl Game {
    /// A new entity at `origin`, not yet linked. `None` if the world is full.
    #[doc(alias = "G_Spawn")]
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `spawn` with a `Blueprint`"]
    pub fn spawn_entity(&mut self, kind: Kind, origin: Vec3) -> Option<EntityNum> {
        let number = self.entities.allocate(self.time)?;
        self.occupy(number, kind);
        self.set_origin(number, origin);
        Some(number)
    }

    /// Makes an empty slot an entity.
    pub(crate) fn occupy(&mut self, number: EntityNum, kind: Kind) {
        self.entities[number].kind = kind;
        let entity = &mut self.tables[number];
        entity.state.number = number.raw();
        entity.shared.owner = EntityNum::NONE.raw();
    }

    /// Removes an entity, so that handles to it lead nowhere. It does nothing to a player.
    #[doc(alias = "G_FreeEntity")]
    pub fn free_entity(&mut self, number: EntityNum) {
        if number.client().is_none() && !matches!(self.entities[number].kind, Kind::Free) {
            self.vacate(number);
            // A client would take a new entity in the same slot for the old one, unless it has had time to see the gap.
            let settled = self.time - self.start_time > 2000;
            self.entities.release(number, if settled { self.time + 1000 } else { self.time });
        }
    }

    pub(crate) fn vacate(&mut self, number: EntityNum) {
        if self.tables.is_linked(number) {
            self.tables.unlink(number);
        }
        self.tables[number] = SharedEntity::default();
        let generation = self.entities[number].generation.wrapping_add(1);
        self.entities[number] = Entity { generation, ..Entity::default() };
    }

    /// Where an entity is.
    pub fn origin(&self, number: EntityNum) -> Vec3 {
        self.tables[number].shared.current_origin
    }

    /// The middle of a linked entity's bounds.
    pub fn centre(&self, number: EntityNum) -> Vec3 {
        let shared = &self.tables[number].shared;
        shared.abs_min.midpoint(shared.abs_max)
    }

    /// Puts an entity at rest at `origin`. Link it afterwards.
    #[doc(alias = "G_SetOrigin")]
    pub fn set_origin(&mut self, number: EntityNum, origin: Vec3) {
        let entity = &mut self.tables[number];
        entity.state.pos.rest_at(origin);
        entity.shared.current_origin = origin;
    }

    /// What stops a player, a monster or a loose entity.
    pub fn clip_mask(&self, number: EntityNum) -> Contents {
        match number.client() {
            Some(client) if self.is_alive(client) && self.clients[client].is_bot => mask::PLAYER | Contents::BOT_CLIP,
            Some(client) if self.is_alive(client) => mask::PLAYER,
            Some(_) => mask::DEAD,
            None => self.monster_clip_mask(number),
        }
    }

    /// Whether a point is where the map wants no items or bodies, as at the bottom of a pit.
    pub fn is_no_drop(&self, point: Vec3) -> bool {
        self.tables.point_contents(point, EntityNum::NONE).contains(Contents::NO_DROP)
    }
}

/// The entity at which a trace stopped.
pub fn struck(trace: &fragbox_guest::Trace) -> EntityNum {
    EntityNum::new(trace.entity).unwrap_or(EntityNum::NONE)
}
