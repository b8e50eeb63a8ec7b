//! Handing out entity slots, and finding entities in them.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use fragbox_guest::{MAX_CLIENTS, MAX_ENTITIES};
use serde::{Deserializer, Serializer};

use super::Entity;
use super::monster::Monsters;
use crate::prelude::*;

/// Names one entity for good: once that is gone, [`Entities::resolve`] gives `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handle(EntityNum, u32);

/// The game's half of every entity. Index it with an [`EntityNum`]; an empty slot is [`Kind::Free`].
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Entities {
    slots: Slots,
    /// The slots that have been given up, oldest first, each with the time from which it is best used again.
    released: VecDeque<(EntityNum, i32)>,
    pub(super) monsters: Monsters,
    /// How many entities are in the middle of setting their targets off.
    #[serde(skip)]
    pub(super) chain_length: u32,
    /// How many the first of those has set off so far, directly or not.
    #[serde(skip)]
    pub(super) chain_size: u32,
}

/// Every slot, of which the first `opened` have ever been used. Only those are saved.
struct Slots {
    all: Vec<Entity>,
    opened: usize,
}

impl Slots {
    fn starting_with(mut all: Vec<Entity>) -> Self {
        let opened = all.len().clamp(MAX_CLIENTS, EntityNum::WORLD.index());
        all.resize_with(MAX_ENTITIES, Entity::default);
        Self { all, opened }
    }
}

impl Default for Slots {
    fn default() -> Self {
        Self::starting_with(Vec::new())
    }
}

impl Serialize for Slots {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.all[..self.opened].serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Slots {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::starting_with)
    }
}

impl Entities {
    pub(super) fn allocate(&mut self, now: i32) -> Option<EntityNum> {
        let fresh = EntityNum::new(self.slots.opened as i32).filter(|&fresh| fresh < EntityNum::WORLD);
        if let Some((number, _)) = self.released.pop_front_if(|&mut (_, ready_at)| ready_at <= now || fresh.is_none()) {
            return Some(number);
        }
        if fresh.is_some() {
            self.slots.opened += 1;
        }
        fresh
    }

    pub(super) fn release(&mut self, number: EntityNum, ready_at: i32) {
        self.released.push_back((number, ready_at));
    }

    /// One more than the highest slot that has ever been used.
    pub(super) fn opened(&self) -> usize {
        self.slots.opened
    }

    /// A handle to the entity that is in a slot now.
    pub fn handle(&self, number: EntityNum) -> Handle {
        Handle(number, self[number].generation)
    }

    /// The slot of an entity, unless it is gone.
    pub fn resolve(&self, Handle(number, generation): Handle) -> Option<EntityNum> {
        (self[number].generation == generation).then_some(number)
    }

    /// Every entity, in the order of their slots.
    pub fn iter(&self) -> impl Iterator<Item = (EntityNum, &Entity)> {
        let slots = EntityNum::all().zip(&self.slots.all[..self.slots.opened]);
        slots.filter(|(_, entity)| !matches!(entity.kind, Kind::Free))
    }

    /// The entities that pass a test, as a list that leaves the game free to be changed.
    pub fn matching(&self, test: impl Fn(&Entity) -> bool) -> Vec<EntityNum> {
        self.iter().filter(|(_, entity)| test(entity)).map(|(number, _)| number).collect()
    }

    /// The entities that this one sets off or aims at.
    pub fn targets_of(&self, number: EntityNum) -> Vec<EntityNum> {
        let target = &self[number].target;
        self.matching(|entity| !target.is_empty() && entity.name.eq_ignore_ascii_case(target))
    }

    /// The entities of this one's group, the leader first; itself alone if it has none.
    pub fn group_of(&self, number: EntityNum) -> Vec<EntityNum> {
        let group = &self[number].group;
        if group.is_empty() { vec![number] } else { self.matching(|entity| entity.group == *group) }
    }
}

impl Index<EntityNum> for Entities {
    type Output = Entity;

    fn index(&self, number: EntityNum) -> &Entity {
        &self.slots.all[number.index()]
    }
}

impl IndexMut<EntityNum> for Entities {
    fn index_mut(&mut self, number: EntityNum) -> &mut Entity {
        &mut self.slots.all[number.index()]
    }
}
