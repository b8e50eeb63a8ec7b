//! Fetching the pk3s that a server uses and the player lacks.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use fragbox_protocol::{Download, text};
use tempfile::NamedTempFile;

use super::Source;
use crate::Client;
use crate::content::Reference;

/// The bits of `sv_allowDownload` that say whether UDP downloads are offered, and their value if so.
const UDP_BITS: (i32, i32) = (0b101, 0b001);

struct Transfer {
    wanted: Reference,
    /// It takes its real name only once its checksum is known to be right.
    file: NamedTempFile,
    size: u64,
    received: u64,
    last_block: Duration,
}

#[derive(Default)]
pub(super) struct Downloads {
    present: Option<Transfer>,
    queue: Vec<Reference>,
    /// Those that have been asked for on this connection. None is asked for twice.
    tried: Vec<Reference>,
    bytes: u64,
}

impl Downloads {
    pub fn status(&self) -> Option<String> {
        let Transfer { wanted, size, received, .. } = self.present.as_ref()?;
        Some(format!("Downloading {}: {} of {} KiB", wanted.remote_name(), received >> 10, size >> 10))
    }

    pub fn check(&self, now: Duration, patience: Duration) -> Result<(), String> {
        match self.present.as_ref().filter(|transfer| now > transfer.last_block + patience) {
            Some(transfer) => Err(format!("the download of {} has stalled", transfer.wanted.remote_name())),
            None => Ok(()),
        }
    }
}

impl Transfer {
    fn start(wanted: Reference, home: &Path, now: Duration) -> Result<Self, String> {
        let target = wanted.local_path(home);
        let folder = target.parent().unwrap_or(home);
        let file = std::fs::create_dir_all(folder).and_then(|()| NamedTempFile::new_in(folder));
        let file = file.map_err(|error| format!("can't download into {}: {error}", folder.display()))?;
        Ok(Self { wanted, file, size: 0, received: 0, last_block: now })
    }

    fn finish(self, home: &Path) -> Result<(), String> {
        self.wanted.open(self.file.path()).ok_or("it is not the pk3 that the server named")?;
        self.file.persist(self.wanted.local_path(home)).map(drop).map_err(|error| error.to_string())
    }
}

impl Client {
    /// Whether there is any to wait for. A fresh gamestate follows the last.
    pub(super) fn start_downloads(&mut self, missing: &[Reference]) -> Result<bool, String> {
        let is_wanted = self.host.cvars.integer("cl_allowDownload") != 0 && !self.library.home().as_os_str().is_empty();
        let Some(live) = self.live() else { return Ok(false) };
        let offered = live.connection.level().map_or(0, |level| text::number(level.serverinfo("sv_allowDownload")));
        let downloads = &mut live.downloads;
        downloads.present = None;
        downloads.queue = missing.iter().filter(|it| !downloads.tried.contains(it)).cloned().collect();
        if !is_wanted || offered & UDP_BITS.0 != UDP_BITS.1 || downloads.queue.is_empty() {
            return Ok(false);
        }
        self.next_download().map(|()| true)
    }

    fn next_download(&mut self) -> Result<(), String> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let Some(wanted) = live.downloads.queue.pop() else {
            live.connection.finish_downloads();
            return Ok(());
        };
        self.host.output.line(format_args!("Downloading {}", wanted.remote_name()));
        live.connection.download(&wanted.remote_name());
        live.downloads.present = Some(Transfer::start(wanted, self.library.home(), self.now)?);
        Ok(())
    }

    pub(super) fn take_download_step(&mut self, step: &Download) -> Result<(), String> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let Some(mut transfer) = live.downloads.present.take() else { return Ok(()) };
        let (wanted, limit) =
            (transfer.wanted.clone(), (self.host.cvars.integer("cl_downloadLimit").max(0) as u64) << 20);
        let failed = |why: &dyn std::fmt::Display| format!("can't download {}: {why}", wanted.remote_name());
        match step {
            Download::Refused(why) => self.host.output.line(failed(why)),
            Download::Block { data, .. } if data.is_empty() => {
                transfer.finish(self.library.home()).map_err(|why| failed(&why))?
            }
            Download::Block { file_size, data, .. } => {
                transfer.size = file_size.map_or(transfer.size, u64::from);
                live.downloads.bytes += file_size.map_or(0, u64::from);
                transfer.received += data.len() as u64;
                if live.downloads.bytes > limit {
                    return Err(failed(&"it is more than cl_downloadLimit allows"));
                } else if transfer.received > transfer.size {
                    return Err(failed(&"it is longer than the server said"));
                }
                transfer.file.write_all(data).map_err(|why| failed(&why))?;
                transfer.last_block = self.now;
                live.downloads.present = Some(transfer);
                return Ok(());
            }
        }
        live.downloads.tried.push(wanted);
        self.next_download()
    }
}
