//! Where a match gets its modules' stores.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use fragbox_machine::store::{Rows, Table};

/// Which table is wanted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TableName {
    /// Where the host keeps its own files. `None` if the match has no home.
    pub folder: Option<PathBuf>,
    /// A module's name, or [`TableName::HOST`].
    pub owner: String,
    /// Whether it is the one that the matches of this match's owner have in common.
    pub is_shared: bool,
}

impl TableName {
    /// For the key with which secrets are hashed. No module can have this name.
    pub const HOST: &str = "(host)";
    /// That key's row, which holds a random string. A store that several processes share should make it as it opens the table.
    pub const KEY_ROW: &str = "key of proofs";
}

/// Why a store is not open. It is one line, which names the file.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct StoreError(pub Box<dyn std::error::Error + Send + Sync>);

/// The tables of one match.
pub trait Stores: Send + Sync {
    /// Reads a table into memory, unless it is there: the same name gives the same table, with every write so far.
    ///
    /// While people may be playing, this is called only in a [`CompileJob`](crate::CompileJob), or as a map loads.
    fn open(&self, name: &TableName) -> Result<Arc<dyn Table>, StoreError>;
}

/// Tables that last as long as this does.
#[derive(Default)]
pub struct StoresInMemory(Mutex<HashMap<TableName, Arc<Mutex<Rows>>>>);

impl Stores for StoresInMemory {
    fn open(&self, name: &TableName) -> Result<Arc<dyn Table>, StoreError> {
        let mut tables = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(tables.entry(TableName { folder: None, ..name.clone() }).or_default().clone())
    }
}
