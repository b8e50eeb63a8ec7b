//! The order in which entities were last linked.

use fragbox_abi::{EntityNum, MAX_ENTITIES};

use super::boxed;
use super::set::EntitySet;

/// Few enough that a set of turns is 64 words, so that sorting is setting bits and reading them back.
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
            self.latest_taker(turn).into_iter().for_each(|entity| self.take_turn(entity));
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

    #[inline]
    pub fn try_newest_first<E>(
        &self,
        entities: &EntitySet,
        mut visit: impl FnMut(EntityNum) -> Result<(), E>,
    ) -> Result<(), E> {
        if entities.is_empty() {
            return Ok(());
        }
        // A bit for each age.
        let (mut words, mut used) = ([0_u64; 64], 0_u64);
        entities.iter().for_each(|entity| {
            let age = self.age(entity);
            words[age / 64] |= 1 << (age % 64);
            used |= 1 << (age / 64);
        });
        while used != 0 {
            let word = used.trailing_zeros() as usize % 64;
            let age = word * 64 + words[word].trailing_zeros() as usize;
            words[word] &= words[word].wrapping_sub(1);
            used &= used - u64::from(words[word] == 0);
            visit(self.taker[!age % TURNS])?;
        }
        Ok(())
    }
}
