//! `logfile`: a copy of a match's console in `qconsole.log`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use fragbox_native::log::{Level, Printed, Source};
use fragbox_native::terminal::printable;
use fragbox_protocol::text::number;
use fragbox_server::Server;

use super::{Attachment, Control};

const NAME: &[u8] = b"qconsole.log";
/// From this value of `logfile` on, an earlier run's text is kept.
const APPENDING: i32 = 3;
/// At this size it becomes `qconsole.log.1`, so that a module's chatter cannot fill the disk.
const MAX_BYTES: u64 = 128 << 20;

pub struct LogFile {
    control: Control,
    file: Option<(PathBuf, File)>,
    /// It is tried again at every line, without another warning.
    has_failed: bool,
}

fn open(path: &Path, keeps_text: bool) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    // It may show passwords. If it is a named pipe, the match must not wait for a reader.
    let mut file = File::options().append(true).create(true).mode(0o640).custom_flags(libc::O_NONBLOCK).open(path)?;
    if !keeps_text && file.metadata()?.is_file() {
        file.set_len(0)?;
    }
    writeln!(file, "logfile opened on {}\n", jiff::Zoned::now().strftime("%a %b %e %H:%M:%S %Y"))?;
    Ok(file)
}

impl LogFile {
    pub fn new(control: Control) -> Self {
        Self { control, file: None, has_failed: false }
    }

    fn write(&mut self, path: &Path, mut keeps_text: bool, cap: u64, text: &[u8]) -> io::Result<()> {
        // logrotate has renamed it, and may have made the next one.
        if self.file.take_if(|(opened, file)| opened == path && !is_at(file, path)).is_some() {
            keeps_text = true;
        }
        let (_, file) = match &mut self.file {
            Some(open) if open.0 == path => open,
            other => other.insert((path.to_owned(), open(path, keeps_text)?)),
        };
        file.write_all(&printable(text))?;
        if file.metadata()?.len() > cap {
            // A link into another volume stays one.
            let file = path.canonicalize()?;
            fs::rename(&file, file.with_added_extension("1"))?;
            self.file = None;
        }
        Ok(())
    }
}

fn is_at(file: &File, path: &Path) -> bool {
    let identity = |metadata: fs::Metadata| (metadata.dev(), metadata.ino());
    file.metadata().map(identity).ok() == path.metadata().map(identity).ok()
}

impl Attachment for LogFile {
    fn output(&mut self, server: &Server, printed: &Printed) {
        let mode = number(server.cvar("logfile"));
        if mode <= 0 {
            return;
        }
        let Ok(path) = server.home_file(NAME) else { return };
        let cap = match number(server.cvar("sv_logQuota")) {
            quota @ 1.. => MAX_BYTES.min(((quota as u64) << 20) / 2),
            _ => MAX_BYTES,
        };
        let outcome = self.write(&path, mode >= APPENDING, cap, &printed.text);
        if let Err(error) = outcome
            && !self.has_failed
        {
            self.has_failed = true;
            let warning = format!("warning: can't write {}: {error}; the match goes on without it", path.display());
            self.control.report(Level::Warning, Source::Files, warning);
        }
    }
}
