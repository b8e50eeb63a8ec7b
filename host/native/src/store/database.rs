//! One file's tables in memory, and the thread that keeps the two alike.
//!
//! Locks are taken in the order `file`, `tables`, a table's `rows`, `queue`. A match takes the first only to open a table that
//! is not in memory, and nothing else is held while the disk is waited for.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use fragbox_server::TableName;
use fragbox_server::store::{Changes, Rows, Table};

use super::file::{FileError, News, StoreFile, write_aside};
use super::unwritten::Unwritten;
use super::{TableId, lock};
use crate::log::{self, Level, Source};

/// How often other programs' changes are looked for, and a failed write is tried again.
const PERIOD: Duration = Duration::from_secs(1);
/// After a transaction, so that a module that writes in every step costs few syncs.
const REST: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Queue {
    unwritten: Unwritten,
    is_closing: bool,
}

/// From the matches to the writer.
#[derive(Default)]
struct Outbox {
    queue: Mutex<Queue>,
    bell: Condvar,
}

struct KeptTable {
    id: TableId,
    rows: Mutex<Rows>,
    outbox: Arc<Outbox>,
}

impl Table for KeptTable {
    fn rows(&self) -> MutexGuard<'_, Rows> {
        lock(&self.rows)
    }

    fn commit(&self, changes: Changes) {
        let mut rows = self.rows();
        let mut queue = lock(&self.outbox.queue);
        let was_empty = queue.unwritten.is_empty();
        for (key, value) in changes {
            queue.unwritten.add(&self.id, key.clone(), value.clone(), rows.get(&key).is_some());
            rows.set(key, value);
        }
        if was_empty {
            self.outbox.bell.notify_one();
        }
    }
}

impl KeptTable {
    /// Takes rows as the file has them, but for those that this process is about to write.
    fn take_in(&self, changes: Changes) {
        let mut rows = self.rows();
        let queue = lock(&self.outbox.queue);
        for (key, value) in changes {
            if !queue.unwritten.has(&self.id, &key) {
                rows.set(key, value);
            }
        }
    }

    /// The same for all of its rows. They are put together aside, since a match may be waiting to read one.
    fn replace_with(&self, stored: Changes) {
        let mut fresh = Rows::default();
        fresh.apply(stored);
        let mut rows = self.rows();
        for (_, key, value) in lock(&self.outbox.queue).unwritten.iter().filter(|(table, ..)| **table == self.id) {
            fresh.set(key.to_owned(), value.map(Arc::from));
        }
        std::mem::swap(&mut *rows, &mut fresh);
    }
}

pub struct Database {
    pub path: PathBuf,
    /// `None` until it has been opened.
    file: Mutex<Option<StoreFile>>,
    tables: Mutex<HashMap<TableId, Arc<KeptTable>>>,
    outbox: Arc<Outbox>,
    writer: Mutex<Option<JoinHandle<()>>>,
}

impl Database {
    pub fn new(path: PathBuf) -> Arc<Self> {
        let (file, tables, outbox, writer) = Default::default();
        Arc::new(Self { path, file, tables, outbox, writer })
    }

    pub fn open(self: &Arc<Self>, id: TableId) -> Result<Arc<dyn Table>, FileError> {
        if let Some(table) = self.table(&id) {
            return Ok(table);
        }
        let mut file = lock(&self.file);
        // Another match may have been quicker.
        if let Some(table) = self.table(&id) {
            return Ok(table);
        }
        let stored = match self.connect(&mut file).and_then(|file| read_or_begin(file, &id)) {
            // The writer says so, and tries again.
            Err(cause) if cause.is_the_disks() => match &*file {
                Some(file) => file.read(&id)?,
                None => StoreFile::read_in_place(&self.path, &id)?,
            },
            outcome => outcome?,
        };
        let mut writer = lock(&self.writer);
        if writer.is_none() {
            let database = self.clone();
            *writer = Some(thread::Builder::new().name("store".to_owned()).spawn(move || database.keep())?);
        }
        let table = Arc::new(KeptTable { id: id.clone(), rows: Mutex::default(), outbox: self.outbox.clone() });
        table.replace_with(stored);
        lock(&self.tables).insert(id, table.clone());
        Ok(table)
    }

    /// Waits for one more try at what is unwritten.
    pub fn close(&self) {
        lock(&self.outbox.queue).is_closing = true;
        self.outbox.bell.notify_one();
        let writer = lock(&self.writer).take();
        if let Some(writer) = writer {
            _ = writer.join();
        }
    }

    fn table(&self, id: &TableId) -> Option<Arc<KeptTable>> {
        lock(&self.tables).get(id).cloned()
    }

    fn connect<'a>(&self, file: &'a mut Option<StoreFile>) -> Result<&'a mut StoreFile, FileError> {
        if let Some(moved) = file.take_if(|file| !file.is_at(&self.path)) {
            moved.abandon();
        }
        match file {
            Some(file) => Ok(file),
            None => Ok(file.insert(StoreFile::open(&self.path)?)),
        }
    }

    /// The writer's thread.
    fn keep(&self) {
        let Outbox { queue, bell } = &*self.outbox;
        let report = |level, news: &str| {
            log::line(level, Source::Files, format_args!("the store {}: {news}", self.path.display()));
        };
        let mut trouble = None;
        let outcome = loop {
            let is_last = lock(queue).is_closing;
            let has_writes = !lock(queue).unwritten.is_empty();
            let outcome = self.synchronise().map_err(|cause| cause.to_string());
            if is_last {
                break outcome;
            }
            match (&outcome, &trouble) {
                (Err(cause), known) if known.as_ref() != Some(cause) => {
                    report(Level::Error, &format!("{cause}; writes are kept in memory, and tried again"));
                }
                (Ok(()), Some(_)) => report(Level::Info, "all is written again"),
                _ => {}
            }
            trouble = outcome.err();
            let is_calm = |queue: &mut Queue| !queue.is_closing && (trouble.is_some() || queue.unwritten.is_empty());
            if has_writes {
                thread::sleep(REST);
            }
            drop(bell.wait_timeout_while(lock(queue), PERIOD, is_calm));
        };
        // Closing folds the log into the file.
        *lock(&self.file) = None;
        let unwritten = std::mem::take(&mut lock(queue).unwritten);
        if let (Err(cause), false) = (outcome, unwritten.is_empty()) {
            let fate = match write_aside(&self.path, &unwritten) {
                Ok(script) => format!("its last writes are in {}, a script for sqlite3", script.display()),
                Err(_) => format!("its last {} writes are lost", unwritten.iter().count()),
            };
            report(Level::Error, &format!("{cause}; {fate}"));
        }
    }

    fn synchronise(&self) -> Result<(), FileError> {
        let mut file = lock(&self.file);
        let file = self.connect(&mut file)?;
        // All that is waiting goes in one transaction, so the file always holds whole steps, up to some moment.
        let writes = std::mem::take(&mut lock(&self.outbox.queue).unwritten);
        let written = if writes.is_empty() { Ok(()) } else { file.write(&writes) };
        if written.is_err() {
            lock(&self.outbox.queue).unwritten.put_back(writes);
        }
        let followed = self.follow(file);
        if followed.is_err() {
            file.lose_track();
        }
        written.and(followed)
    }

    /// Brings in what other programs have written.
    fn follow(&self, file: &mut StoreFile) -> Result<(), FileError> {
        match file.news()? {
            News::Rows(rows) => {
                let mut by_table: HashMap<TableId, Changes> = HashMap::new();
                for (id, key, value) in rows {
                    by_table.entry(id).or_default().insert(key, value);
                }
                for (id, changes) in by_table {
                    if let Some(table) = self.table(&id) {
                        table.take_in(changes);
                    }
                }
            }
            News::Unknown => {
                let tables: Vec<_> = lock(&self.tables).values().cloned().collect();
                for table in tables {
                    table.replace_with(file.read(&table.id)?);
                }
            }
        }
        Ok(())
    }
}

/// The host's key is made in the file and then read back, so that processes that start together get the same one.
fn read_or_begin(file: &mut StoreFile, id: &TableId) -> Result<Changes, FileError> {
    let stored = file.read(id)?;
    if !id.is_hosts() || stored.contains_key(TableName::KEY_ROW) {
        return Ok(stored);
    }
    let mut key = [0; 32];
    getrandom::fill(&mut key).map_err(std::io::Error::from)?;
    let digits: String = key.iter().map(|byte| format!("{byte:02x}")).collect();
    let mut write = Unwritten::default();
    write.add(id, TableName::KEY_ROW.to_owned(), Some(format!("\"{digits}\"").into()), false);
    file.write(&write)?;
    file.read(id)
}
