//! A module's store: a table of text by key, which outlasts the match.
//!
//! A table is in memory, so that the match never waits for a disk. A step's writes wait in its [`Store`] until the step has
//! succeeded, and then reach the [`Table`] together.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const MAX_KEY_BYTES: usize = 256;
pub const MAX_VALUE_BYTES: usize = 64 << 10;
/// What a row costs beyond its text.
const ROW_BYTES: u64 = 64;

/// By key, the new value; `None` removes the row.
pub type Changes = BTreeMap<String, Option<Arc<str>>>;

/// A table's rows, and what they take of a quota.
#[derive(Default)]
pub struct Rows {
    values: BTreeMap<String, Arc<str>>,
    bytes: u64,
}

fn cost(key: &str, value: Option<&Arc<str>>) -> u64 {
    value.map_or(0, |value| ROW_BYTES + (key.len() + value.len()) as u64)
}

impl Rows {
    pub fn get(&self, key: &str) -> Option<Arc<str>> {
        self.values.get(key).cloned()
    }

    pub fn set(&mut self, key: String, value: Option<Arc<str>>) {
        self.bytes = self.bytes + cost(&key, value.as_ref()) - cost(&key, self.values.get(&key));
        match value {
            Some(value) => self.values.insert(key, value),
            None => self.values.remove(&key),
        };
    }

    pub fn apply(&mut self, changes: Changes) {
        for (key, value) in changes {
            self.set(key, value);
        }
    }
}

/// Where one module's rows are kept. Several matches may share one, and none of this may wait for a disk.
pub trait Table: Send + Sync {
    fn rows(&self) -> MutexGuard<'_, Rows>;

    /// Applies one step's changes to the rows. If they are kept on a disk, a crash leaves all of them or none.
    fn commit(&self, changes: Changes);
}

/// One that is only in memory.
impl Table for Mutex<Rows> {
    fn rows(&self) -> MutexGuard<'_, Rows> {
        self.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn commit(&self, changes: Changes) {
        self.rows().apply(changes);
    }
}

/// A table as one module sees it, with what the present step has written.
#[derive(Default)]
pub(crate) struct Store {
    pub table: Option<Arc<dyn Table>>,
    pending: Changes,
    /// What those add to the table's bytes.
    growth: i64,
}

impl Store {
    pub fn bytes(&self) -> u64 {
        self.table.as_ref().map_or(0, |table| table.rows().bytes).saturating_add_signed(self.growth)
    }

    pub fn get(&self, key: &str) -> Option<Arc<str>> {
        match self.pending.get(key) {
            Some(written) => written.clone(),
            None => self.table.as_ref()?.rows().get(key),
        }
    }

    /// False if the table would grow past its quota, or there is none.
    pub fn set(&mut self, key: &str, value: Option<Arc<str>>, quota: u64) -> bool {
        let growth = cost(key, value.as_ref()) as i64 - cost(key, self.get(key).as_ref()) as i64;
        if self.table.is_none() || (growth > 0 && self.bytes().saturating_add_signed(growth) > quota) {
            return false;
        }
        self.growth += growth;
        self.pending.insert(key.to_owned(), value);
        true
    }

    /// The first row whose key is past a bound.
    pub fn next(&self, from: Bound<&str>) -> Option<(String, Arc<str>)> {
        let rows = self.table.as_ref()?.rows();
        let range = (from, Bound::Unbounded);
        let kept = rows.values.range::<str, _>(range).find(|(key, _)| !self.pending.contains_key(*key));
        let written = self.pending.range::<str, _>(range).find_map(|(key, value)| Some((key, value.as_ref()?)));
        kept.into_iter().chain(written).min().map(|(key, value)| (key.clone(), value.clone()))
    }

    /// Ends a step: its writes reach the table, or else are forgotten.
    #[inline]
    pub fn settle(&mut self, are_kept: bool) {
        if self.pending.is_empty() {
            return;
        }
        self.growth = 0;
        let changes = std::mem::take(&mut self.pending);
        if let (Some(table), true) = (&self.table, are_kept) {
            table.commit(changes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(store: &Store) -> String {
        let rows = std::iter::successors(store.next(Bound::Unbounded), |(key, _)| store.next(Bound::Excluded(key)));
        rows.map(|(key, _)| key).collect()
    }

    #[test]
    fn a_step_sees_its_own_writes_and_only_one_that_succeeds_leaves_them() {
        let mut store = Store { table: Some(Arc::new(Mutex::default())), ..Store::default() };
        let set =
            |store: &mut Store, key, value: Option<&str>| store.set(key, value.map(Into::into), 3 * (ROW_BYTES + 2));
        assert!(set(&mut store, "a", Some("1")) && set(&mut store, "c", Some("3")));
        store.settle(true);
        assert!(set(&mut store, "b", Some("2")) && !set(&mut store, "d", Some("4")));
        assert!(set(&mut store, "a", None) && set(&mut store, "d", Some("4")));
        assert_eq!(keys(&store), "bcd");
        store.settle(false);
        assert_eq!((keys(&store), store.bytes()), ("ac".to_owned(), 2 * (ROW_BYTES + 2)));
    }
}
