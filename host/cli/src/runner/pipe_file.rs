//! `com_pipefile`: a named pipe whose lines are console commands.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use bstr::BString;
use fragbox_server::{Level, Source};
use rustix::fs::{CWD, FileType, Mode, mknodat};

use super::{Attachment, Control, Match, Turn};
use crate::console::type_lines;

/// Keeps the pipe where the cvars say.
#[derive(Default)]
pub struct PipeFile {
    /// `com_pipefile` and `fs_game`, as last seen.
    settings: [BString; 2],
    pipe: Option<Pipe>,
}

struct Pipe {
    path: PathBuf,
    /// One that the operator made, perhaps for other users, is left in place.
    is_ours: bool,
    /// The reader stops once this has gone.
    wanted: Option<Arc<()>>,
}

impl Pipe {
    fn open(path: PathBuf, control: Control) -> io::Result<Self> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        let is_ours = !path.exists();
        if is_ours {
            mknodat(CWD, &path, FileType::Fifo, Mode::RUSR | Mode::WUSR, 0)?;
        } else if !path.metadata()?.file_type().is_fifo() {
            return Err(io::Error::other("something that is no named pipe is in its place"));
        }
        // With a writer of its own, it does not end each time that another closes it.
        let reader = BufReader::new(File::options().read(true).write(true).open(&path)?);
        let wanted = Arc::new(());
        let still_wanted = Arc::downgrade(&wanted);
        let read = move || type_lines(reader, &control, || still_wanted.strong_count() > 0);
        thread::Builder::new().name("pipe file".to_owned()).spawn(read)?;
        Ok(Self { path, is_ours, wanted: Some(wanted) })
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.wanted = None;
        let waking = File::options().write(true).custom_flags(libc::O_NONBLOCK).open(&self.path);
        _ = waking.and_then(|mut pipe| pipe.write(b"\n"));
        if self.is_ours {
            _ = fs::remove_file(&self.path);
        }
    }
}

impl Attachment for PipeFile {
    fn turned(&mut self, running: &mut Match, _: Turn) {
        let name = running.server.cvar("com_pipefile");
        if name.is_empty() && self.settings[0].is_empty() {
            return;
        }
        let settings = [name, running.server.cvar("fs_game")];
        if settings == self.settings {
            return;
        }
        self.settings = settings.map(BString::from);
        self.pipe = None;
        if !name.is_empty() {
            let open = || anyhow::Ok(Pipe::open(running.server.home_file(name)?, running.control())?);
            match open() {
                Ok(pipe) => self.pipe = Some(pipe),
                Err(cause) => {
                    let warning = format!("warning: com_pipefile {} is not used: {cause}", self.settings[0]);
                    running.server.report(Level::Warning, Source::Files, warning);
                }
            }
        }
    }
}
