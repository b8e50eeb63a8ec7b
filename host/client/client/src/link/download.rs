//! Fetching the pk3s that a server uses and the player lacks.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use fragbox_protocol::{Download, text};
use fragbox_storage::{Storage, Unnamed};

use super::Source;
use crate::content::Reference;
use crate::error::{DownloadError, Failure};
use crate::{Client, settings};

/// Bits of `sv_allowDownload`. With the second, a server offers its files only by HTTP.
const DOWNLOADS_ON: i32 = 1;
const NO_UDP: i32 = 4;

struct Transfer {
    wanted: Reference,
    /// It takes its real name only once its checksum is known to be right.
    file: Box<dyn Unnamed>,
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

    pub fn check(&self, now: Duration, patience: Duration) -> Result<(), Failure> {
        match &self.present {
            Some(transfer) if now > transfer.last_block + patience => {
                Err(Failure::DownloadStalled(transfer.wanted.remote_name()))
            }
            _ => Ok(()),
        }
    }
}

impl Transfer {
    fn start(wanted: Reference, storage: &dyn Storage, home: &Path, now: Duration) -> Result<Self, Failure> {
        let target = wanted.local_path(home);
        let folder = target.parent().unwrap_or(home);
        let file = storage.create_unnamed(folder).map_err(|error| Failure::DownloadFolder(folder.to_owned(), error))?;
        Ok(Self { wanted, file, size: 0, received: 0, last_block: now })
    }

    fn finish(mut self, home: &Path) -> Result<(), DownloadError> {
        self.file.flush()?;
        if self.wanted.open(self.file.path()).is_none() {
            return Err(DownloadError::WrongChecksum);
        }
        Ok(self.file.finish(&self.wanted.local_path(home))?)
    }
}

impl Client {
    /// Whether there is any to wait for. A fresh gamestate follows the last.
    #[doc(alias = "CL_InitDownloads")]
    pub(super) fn start_downloads(&mut self, missing: &[Reference]) -> Result<bool, Failure> {
        let is_wanted = settings::ALLOW_DOWNLOAD.get(&self.host.cvars) && !self.scanner.home().as_os_str().is_empty();
        let Some(live) = self.live() else { return Ok(false) };
        let offered = live.connection.level().map_or(0, |level| text::number(level.serverinfo("sv_allowDownload")));
        let downloads = &mut live.downloads;
        downloads.present = None;
        downloads.queue = missing.iter().filter(|it| !downloads.tried.contains(it)).cloned().collect();
        if !is_wanted || offered & (DOWNLOADS_ON | NO_UDP) != DOWNLOADS_ON || downloads.queue.is_empty() {
            return Ok(false);
        }
        self.next_download().map(|()| true)
    }

    #[doc(alias = "CL_NextDownload")]
    fn next_download(&mut self) -> Result<(), Failure> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let Some(wanted) = live.downloads.queue.pop() else {
            live.connection.finish_downloads();
            return Ok(());
        };
        self.host.output.info(crate::Source::Network, format_args!("Downloading {}", wanted.remote_name()));
        live.connection.download(&wanted.remote_name());
        live.downloads.present = Some(Transfer::start(wanted, &*self.storage, self.scanner.home(), self.now)?);
        Ok(())
    }

    #[doc(alias = "CL_ParseDownload")]
    pub(super) fn take_download_step(&mut self, step: &Download) -> Result<(), Failure> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let Some(mut transfer) = live.downloads.present.take() else { return Ok(()) };
        let wanted = transfer.wanted.clone();
        let limit = settings::DOWNLOAD_LIMIT_MIB.get(&self.host.cvars) << 20;
        let failed = |why: DownloadError| Failure::Download(wanted.remote_name(), why);
        match step {
            Download::Refused(why) => self
                .host
                .output
                .error(crate::Source::Network, format_args!("can't download {}: {why}", wanted.remote_name())),
            // An empty block is how the protocol ends a file.
            Download::Block { data, .. } if data.is_empty() => transfer.finish(self.scanner.home()).map_err(failed)?,
            Download::Block { file_size, data, .. } => {
                transfer.size = file_size.map_or(transfer.size, u64::from);
                live.downloads.bytes += file_size.map_or(0, u64::from);
                transfer.received += data.len() as u64;
                if live.downloads.bytes > limit {
                    return Err(failed(DownloadError::OverLimit));
                } else if transfer.received > transfer.size {
                    return Err(failed(DownloadError::TooLong));
                }
                transfer.file.write_all(data).map_err(|why| failed(why.into()))?;
                transfer.last_block = self.now;
                live.downloads.present = Some(transfer);
                return Ok(());
            }
        }
        live.downloads.tried.push(wanted);
        self.next_download()
    }
}
