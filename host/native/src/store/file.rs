//! A store's file, and all of the SQL.

use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use fragbox_server::store::Changes;
use fragbox_storage::{FileSystem, Storage, is_absent};
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, TransactionBehavior, params};

use super::TableId;
use super::unwritten::Unwritten;

/// "frag", as SQLite's `application_id`.
const APPLICATION: i64 = 0x6672_6167;
const VERSION: i64 = 1;
/// How long another program may hold a lock before that counts as a failure.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("another program has it locked")]
    Locked,
    #[error("it is damaged or no SQLite file, and is left as it is; restore a backup, or move it away")]
    Damaged,
    #[error("it is another program's database, and is left as it is; move it away")]
    Foreign,
    #[error("it is version {0}, and this fragbox reads only version {VERSION}; it is left as it is")]
    Version(i64),
    #[error("the disk is full")]
    Full,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for FileError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error().map(|error| (error.code, error.extended_code.get())) {
            Some((ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked, _)) => Self::Locked,
            Some((ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase, _)) => Self::Damaged,
            Some((ErrorCode::DiskFull, _) | (_, rusqlite::ffi::SQLITE_IOERR_SHMSIZE)) => Self::Full,
            _ => Self::Sqlite(error),
        }
    }
}

impl FileError {
    /// Whether the file may be sound, on a disk that takes no writes.
    pub fn is_the_disks(&self) -> bool {
        matches!(self, Self::Full | Self::Io(_) | Self::Sqlite(_))
    }
}

type Result<T> = std::result::Result<T, FileError>;

/// How far a file has come.
#[derive(Clone, Copy, PartialEq)]
struct Mark {
    /// SQLite raises it when a backup is restored into the file.
    schema: i64,
    last_change: i64,
}

/// What other programs have done to a file.
pub enum News {
    /// These rows are now so.
    Rows(Vec<(TableId, String, Option<Arc<str>>)>),
    /// Anything may have changed.
    Unknown,
}

pub struct StoreFile {
    connection: Connection,
    inode: u64,
    /// `None` until the tables in memory have caught up with this connection.
    seen: Option<Mark>,
}

fn number(connection: &Connection, query: &str) -> Result<i64> {
    Ok(connection.query_row(query, [], |row| row.get(0))?)
}

/// The operator's SQL may have put any bytes there.
fn text(row: &Row, column: usize) -> rusqlite::Result<Option<Arc<str>>> {
    Ok(row.get_ref(column)?.as_bytes_or_null()?.map(|bytes| String::from_utf8_lossy(bytes).into()))
}

fn word(row: &Row, column: usize) -> rusqlite::Result<String> {
    Ok(text(row, column)?.as_deref().unwrap_or_default().to_owned())
}

/// False for an empty database. Any other that is not ours is an error.
fn has_schema(connection: &Connection) -> Result<bool> {
    let query = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
    match connection.query_row(query, [], |row| <(i64, i64, i64)>::try_from(row))? {
        (APPLICATION, VERSION, _) => Ok(true),
        (APPLICATION, version, _) => Err(FileError::Version(version)),
        (0, 0, 0) => Ok(false),
        _ => Err(FileError::Foreign),
    }
}

fn mark(connection: &Connection) -> Result<Mark> {
    Ok(Mark {
        schema: number(connection, "PRAGMA schema_version")?,
        last_change: number(connection, "SELECT ifnull(max(id), 0) FROM changes")?,
    })
}

fn rows(connection: &Connection, table: &TableId) -> Result<Changes> {
    let mut query = connection.prepare("SELECT key, value FROM store WHERE scope = ? AND module = ?")?;
    let rows = query.query_map([&table.scope, &table.module], |row| Ok((word(row, 0)?, text(row, 1)?)))?;
    Ok(rows.collect::<rusqlite::Result<_>>()?)
}

/// With a write-ahead log, the operator's queries hold up no write, and no lock holds up a read.
fn use_log(connection: &Connection) -> Result<()> {
    // SQLite does not wait for this lock, which two servers that start together both want.
    let start = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL").map_err(FileError::from) {
            Err(FileError::Locked) if start.elapsed() < LOCK_PATIENCE => thread::sleep(Duration::from_millis(20)),
            outcome => return outcome,
        }
    }
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

impl StoreFile {
    /// Makes the file if there is none. One that is not a sound store of this version is not written to.
    pub fn open(path: &Path) -> Result<Self> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // SQLite gives its other files the permissions of this one. Closing a file that is in use would end its locks.
        match File::options().write(true).create_new(true).mode(0o600).open(path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error.into()),
            _ => {}
        }
        rustix::fs::access(path, rustix::fs::Access::WRITE_OK).map_err(io::Error::from)?;
        let inode = path.metadata()?.ino();
        let mut connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(LOCK_PATIENCE)?;
        let is_made = has_schema(&connection)?;
        if connection.query_row("PRAGMA quick_check(1)", [], |row| word(row, 0))? != "ok" {
            return Err(FileError::Damaged);
        }
        use_log(&connection)?;
        if !is_made {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if !has_schema(&transaction)? {
                transaction.execute_batch(include_str!("schema.sql"))?;
                transaction.pragma_update(None, "application_id", APPLICATION)?;
                transaction.pragma_update(None, "user_version", VERSION)?;
            }
            transaction.commit()?;
        }
        Ok(Self { connection, inode, seen: None })
    }

    /// For a disk that takes no writes, where SQLite cannot make the files that it keeps beside the database.
    pub fn read_in_place(path: &Path, table: &TableId) -> Result<Changes> {
        let length = |path: &Path| match path.metadata() {
            Err(error) if is_absent(&error) => Ok(0),
            known => known.map(|known| known.len()),
        };
        if length(path)? == 0 {
            return Ok(Changes::new());
        }
        let mut uri = String::from("file:");
        for byte in path.as_os_str().as_encoded_bytes() {
            _ = write!(uri, "%{byte:02x}");
        }
        // That would pass over a log, which a server that was killed has left.
        if length(&beside(path, "-wal"))? == 0 {
            uri += "?immutable=1";
        }
        let connection =
            Connection::open_with_flags(uri, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)?;
        if has_schema(&connection)? { rows(&connection, table) } else { Ok(Changes::new()) }
    }

    /// False once the file has been removed, or another has been put in its place.
    pub fn is_at(&self, path: &Path) -> bool {
        path.metadata().is_ok_and(|known| known.ino() == self.inode)
    }

    /// For a file that is no longer at its path. Its log still is, and must not be taken for the next file's.
    pub fn abandon(self) {
        _ = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(()));
    }

    pub fn read(&self, table: &TableId) -> Result<Changes> {
        rows(&self.connection, table)
    }

    /// All of them or none.
    pub fn write(&mut self, writes: &Unwritten) -> Result<()> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // A newer fragbox may have taken the file over.
        has_schema(&transaction)?;
        let is_up_to_date = self.seen == Some(mark(&transaction)?);
        let mut set = transaction.prepare("INSERT OR REPLACE INTO store VALUES (?, ?, ?, ?)")?;
        let mut remove = transaction.prepare("DELETE FROM store WHERE scope = ? AND module = ? AND key = ?")?;
        for (table, key, value) in writes.iter() {
            let TableId { scope, module } = table;
            match value {
                // Whoever is first makes the host's key, since secrets may have been hashed with it.
                Some(value) if table.is_hosts() => transaction
                    .execute("INSERT OR IGNORE INTO store VALUES (?, ?, ?, ?)", params![scope, module, key, value])?,
                Some(value) => set.execute(params![scope, module, key, value])?,
                None => remove.execute(params![scope, module, key])?,
            };
        }
        drop((set, remove));
        let reached = mark(&transaction)?;
        transaction.commit()?;
        // The host's key may not have been taken, and is then to be read again.
        if writes.iter().any(|(table, ..)| table.is_hosts()) {
            self.lose_track();
        } else if is_up_to_date {
            self.seen = Some(reached);
        }
        Ok(())
    }

    /// What has happened since this was last asked.
    pub fn news(&mut self) -> Result<News> {
        let transaction = self.connection.transaction()?;
        let now = mark(&transaction)?;
        let is_kept = |change| Ok::<_, FileError>(number(&transaction, "SELECT min(id) FROM changes")? <= change);
        let news = match self.seen {
            Some(seen) if seen == now => News::Rows(Vec::new()),
            Some(Mark { schema, last_change })
                if schema == now.schema && last_change < now.last_change && is_kept(last_change + 1)? =>
            {
                let mut query = transaction.prepare(
                    "SELECT scope, module, key, value FROM (SELECT DISTINCT scope, module, key FROM changes WHERE id > ?)
                    LEFT JOIN store USING (scope, module, key)",
                )?;
                let rows = query.query_map([last_change], |row| {
                    Ok((TableId { scope: word(row, 0)?, module: word(row, 1)? }, word(row, 2)?, text(row, 3)?))
                })?;
                News::Rows(rows.collect::<rusqlite::Result<_>>()?)
            }
            _ => News::Unknown,
        };
        self.seen = Some(now);
        Ok(news)
    }

    /// For when news could not be taken in.
    pub fn lose_track(&mut self) {
        self.seen = None;
    }
}

/// Keeps writes that a store would not take as a script for `sqlite3`, and gives the script's path.
pub fn write_aside(store: &Path, writes: &Unwritten) -> io::Result<PathBuf> {
    let quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    let mut script = String::from("BEGIN;\n");
    for (table, key, value) in writes.iter() {
        let row = [table.scope.as_str(), table.module.as_str(), key].map(quoted).join(", ");
        let if_there = if table.is_hosts() { "IGNORE" } else { "REPLACE" };
        _ = match value {
            Some(value) => writeln!(script, "INSERT OR {if_there} INTO store VALUES ({row}, {});", quoted(value)),
            None => writeln!(script, "DELETE FROM store WHERE (scope, module, key) = ({row});"),
        };
    }
    let path = beside(store, &format!("-unwritten-{}-{}.sql", jiff::Timestamp::now().as_second(), std::process::id()));
    FileSystem.replace(&path, (script + "COMMIT;\n").as_bytes())?;
    Ok(path)
}
