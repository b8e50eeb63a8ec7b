//! Sets of entities.

use fragbox_abi::{EntityNum, MAX_ENTITIES};

pub(super) const WORDS: usize = MAX_ENTITIES / 64;

/// A set of entities, one bit each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EntitySet {
    pub(super) words: [u64; WORDS],
    /// A bit for each word that is not zero.
    pub(super) used: u64,
}

impl EntitySet {
    /// Whether it holds an entity.
    #[inline]
    pub fn contains(&self, entity: EntityNum) -> bool {
        let (word, bit) = locate(entity);
        self.words[word] & bit != 0
    }

    /// Adds an entity.
    #[inline]
    pub fn insert(&mut self, entity: EntityNum) {
        let (word, bit) = locate(entity);
        self.words[word] |= bit;
        self.used |= 1 << word;
    }

    /// Takes an entity out.
    #[inline]
    pub fn remove(&mut self, entity: EntityNum) {
        let (word, bit) = locate(entity);
        self.words[word] &= !bit;
        self.used &= !(u64::from(self.words[word] == 0) << word);
    }

    /// Whether it holds none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.used == 0
    }

    /// How many it holds.
    #[inline]
    pub fn len(&self) -> usize {
        ones(self.used).map(|word| self.words[word % WORDS].count_ones() as usize).sum()
    }

    /// A set made from some others, 64 entities at a time. `combine` must give nothing for nothing.
    #[inline]
    pub fn combined<const N: usize>(sets: [&Self; N], combine: impl Fn([u64; N]) -> u64) -> Self {
        let mut set = Self::default();
        for word in ones(sets.iter().fold(0, |used, set| used | set.used)).map(|word| word % WORDS) {
            set.words[word] = combine(sets.map(|set| set.words[word]));
            set.used |= u64::from(set.words[word] != 0) << word;
        }
        set
    }

    /// Those of its entities that pass a test. It takes no branch on the answer.
    #[inline]
    pub fn filtered(&self, test: impl Fn(EntityNum) -> bool) -> Self {
        let mut set = Self::default();
        for word in ones(self.used).map(|word| word % WORDS) {
            let passed = ones(self.words[word]).map(|bit| u64::from(test(entity_at(word * 64 + bit))) << bit);
            set.words[word] = passed.fold(0, |all, bit| all | bit);
            set.used |= u64::from(set.words[word] != 0) << word;
        }
        set
    }

    /// Its entities, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = EntityNum> + '_ {
        ones(self.used).flat_map(|word| ones(self.words[word % WORDS]).map(move |bit| entity_at(word * 64 + bit)))
    }
}

impl FromIterator<EntityNum> for EntitySet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = EntityNum>>(entities: I) -> Self {
        let mut set = Self::default();
        entities.into_iter().for_each(|entity| set.insert(entity));
        set
    }
}

/// An entity's word, and its bit in that word.
#[inline]
pub(super) fn locate(entity: EntityNum) -> (usize, u64) {
    (entity.index() / 64, 1 << (entity.index() % 64))
}

#[inline]
pub(super) fn entity_at(index: usize) -> EntityNum {
    EntityNum::new((index % MAX_ENTITIES) as i32).unwrap_or(EntityNum::NONE)
}

/// The places of the bits that are set, lowest first.
#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(place)
    })
}
