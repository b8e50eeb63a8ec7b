//! The writes that have yet to reach a file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::TableId;

struct Write {
    /// `None` removes the row.
    value: Option<Arc<str>>,
    /// Whether there was a row before the first write that this one stands for.
    had_row: bool,
}

/// Only a key's last write is kept, and none for a row that came and went. So however long a file takes no writes, these hold
/// no more than their tables do now and did then.
#[derive(Default)]
pub struct Unwritten(HashMap<TableId, BTreeMap<String, Write>>);

impl Unwritten {
    pub fn is_empty(&self) -> bool {
        self.0.values().all(BTreeMap::is_empty)
    }

    pub fn has(&self, table: &TableId, key: &str) -> bool {
        self.0.get(table).is_some_and(|writes| writes.contains_key(key))
    }

    pub fn add(&mut self, table: &TableId, key: String, value: Option<Arc<str>>, had_row: bool) {
        let writes = self.0.entry(table.clone()).or_default();
        let had_row = writes.remove(&key).map_or(had_row, |earlier| earlier.had_row);
        if had_row || value.is_some() {
            writes.insert(key, Write { value, had_row });
        }
    }

    /// For writes that were taken from here and have failed. Those that have come since stay on top.
    pub fn put_back(&mut self, earlier: Self) {
        for (table, writes) in std::mem::replace(self, earlier).0 {
            for (key, Write { value, had_row }) in writes {
                self.add(&table, key, value, had_row);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&TableId, &str, Option<&str>)> {
        self.0.iter().flat_map(|(table, writes)| {
            writes.iter().map(move |(key, write)| (table, key.as_str(), write.value.as_deref()))
        })
    }
}
