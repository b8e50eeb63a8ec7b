//! The modules' stores, in SQLite.
//!
//! A table is read whole when it is first opened, and a match then touches only memory. One thread for each file writes what
//! the matches have changed, and brings in what other processes have.

mod database;
mod file;
mod unwritten;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use database::Database;
use fragbox_server::store::Table;
use fragbox_server::{StoreError, Stores, StoresInMemory, TableName};

/// Within the host's folder.
pub const STORE_FILE: &str = "store.sqlite";
/// The scope of the tables that matches share. No match can have this name.
const SHARED: &str = "*";

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Which of a file's rows make one table.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct TableId {
    /// A match's name, or [`SHARED`].
    scope: String,
    module: String,
}

impl TableId {
    fn is_hosts(&self) -> bool {
        self.module == TableName::HOST
    }
}

type Databases = Arc<Mutex<HashMap<PathBuf, Arc<Database>>>>;

/// The store files that a process has open. Dropping it writes what is left, so keep it until the matches have ended.
#[derive(Default)]
pub struct StoreFiles(Databases);

impl StoreFiles {
    /// The tables of the match of this name, in `file`, or else in [`STORE_FILE`] in the match's host folder.
    pub fn of_match(&self, name: &str, file: Option<PathBuf>) -> Arc<dyn Stores> {
        let homeless = StoresInMemory::default();
        Arc::new(MatchStores { databases: self.0.clone(), name: name.to_owned(), file, homeless })
    }
}

impl Drop for StoreFiles {
    fn drop(&mut self) {
        for database in lock(&self.0).values() {
            database.close();
        }
    }
}

struct MatchStores {
    databases: Databases,
    name: String,
    file: Option<PathBuf>,
    homeless: StoresInMemory,
}

impl Stores for MatchStores {
    fn open(&self, name: &TableName) -> Result<Arc<dyn Table>, StoreError> {
        let Some(path) = self.file.clone().or_else(|| Some(name.folder.as_ref()?.join(STORE_FILE))) else {
            return self.homeless.open(name);
        };
        let database = lock(&self.databases).entry(path).or_insert_with_key(|path| Database::new(path.clone())).clone();
        let scope = if name.is_shared { SHARED } else { &self.name };
        let id = TableId { scope: scope.to_owned(), module: name.owner.clone() };
        database.open(id).map_err(|cause| StoreError(format!("{}: {cause}", database.path.display()).into()))
    }
}
