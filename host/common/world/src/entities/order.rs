//! The order in which entities were last linked.

use fragbox_abi::{EntityNum, MAX_ENTITIES};

use super::boxed;
use super::set::EntitySet;

/// Each link takes the next turn, and when these run out the entities are numbered afresh. There are few enough that an
/// age and an entity's number fit in one word.
const TURNS: usize = 64 * 64;

#[derive(Clone, Debug)]
pub(super) struct LinkOrder {
    /// Each entity's latest turn. No two have the same.
    turn_of: Box<[u16; MAX_ENTITIES]>,
    /// Who took each turn.
    taker: Box<[EntityNum; TURNS]>,
    next: usize,
}

impl LinkOrder {
    pub fn new() -> Self {
        let mut order = Self { turn_of: boxed(0), taker: boxed(EntityNum::NONE), next: 0 };
        EntityNum::all().for_each(|entity| order.take_turn(entity));
        order
    }

    /// Makes an entity the newest.
    #[inline]
    pub fn renew(&mut self, entity: EntityNum) {
        if self.next == TURNS {
            self.close_gaps();
        }
        self.take_turn(entity);
    }

    #[inline]
    fn take_turn(&mut self, entity: EntityNum) {
        self.turn_of[entity.index()] = self.next as u16;
        self.taker[self.next % TURNS] = entity;
        self.next += 1;
    }

    #[cold]
    fn close_gaps(&mut self) {
        self.next = 0;
        for turn in 0..TURNS {
            if let Some(entity) = self.latest_taker(turn) {
                self.take_turn(entity);
            }
        }
    }

    fn latest_taker(&self, turn: usize) -> Option<EntityNum> {
        Some(self.taker[turn]).filter(|entity| usize::from(self.turn_of[entity.index()]) == turn)
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = EntityNum> {
        (0..self.next).filter_map(|turn| self.latest_taker(turn))
    }

    pub fn oldest_first_of(&self, entities: &EntitySet) -> Vec<EntityNum> {
        let mut entities: Vec<_> = entities.iter().collect();
        entities.sort_unstable_by_key(|entity| self.turn_of[entity.index()]);
        entities
    }

    /// Greater for an entity that was linked longer ago.
    #[inline]
    pub fn age(&self, entity: EntityNum) -> usize {
        !usize::from(self.turn_of[entity.index()]) % TURNS
    }
}

/// As many as a vector register holds.
const FEW: usize = 8;
const NOTHING: i32 = i32::MAX;

/// Lists entities, newest link first. A few are sorted as they come, with no branch that depends on their order.
pub(super) struct Sorter<'a> {
    order: &'a LinkOrder,
    /// Each is an age above an entity's number.
    newest: [i32; FEW],
    count: usize,
    list: &'a mut [i32; MAX_ENTITIES],
}

impl<'a> Sorter<'a> {
    #[inline(always)]
    pub fn new(order: &'a LinkOrder, list: &'a mut [i32; MAX_ENTITIES]) -> Self {
        Self { order, newest: [NOTHING; FEW], count: 0, list }
    }

    #[inline(always)]
    pub fn add_if(&mut self, entity: EntityNum, is_wanted: bool) {
        let key = (self.order.age(entity) * MAX_ENTITIES + entity.index()) as i32;
        let key = std::hint::select_unpredictable(is_wanted, key, NOTHING);
        let old = self.newest;
        // The one that drops out, if any, goes at the end of the list.
        self.list[self.count % MAX_ENTITIES] = key.max(old[FEW - 1]);
        self.newest = std::array::from_fn(|place| key.min(old[place]).max(if place == 0 { 0 } else { old[place - 1] }));
        self.count += usize::from(is_wanted);
    }

    #[inline(always)]
    pub fn finish(self) -> &'a [i32] {
        let number = |key: i32| key & (MAX_ENTITIES as i32 - 1);
        self.list[..FEW].copy_from_slice(&self.newest.map(number));
        if let Some(older @ [_, ..]) = self.list.get_mut(FEW..self.count) {
            older.sort_unstable();
            older.iter_mut().for_each(|key| *key = number(*key));
        }
        &self.list[..self.count]
    }
}
