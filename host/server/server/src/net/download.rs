//! Sending a client a pk3 that it lacks.

use std::io;
use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_assets::{Pak, PakBytes};
use fragbox_console::Cvars;
use fragbox_hosting::text::quotable;
use fragbox_protocol::{DOWNLOAD_BLOCK, ServerWriter};

use super::paks::public_name;
use super::{Network, remote};
use crate::settings::ALLOW_DOWNLOAD;

/// Each block is acknowledged by a command, of which a client keeps 64.
const WINDOW: u32 = 48;
const RESEND_AFTER: Duration = Duration::from_secs(1);

/// The bits of `sv_allowDownload`.
#[derive(Clone, Copy)]
pub struct DownloadPolicy(i32);

impl DownloadPolicy {
    const ALLOWED: i32 = 1;
    const NO_HTTP: i32 = 2;
    const NO_UDP: i32 = 4;
    const STAY_CONNECTED: i32 = 8;

    pub fn read(cvars: &Cvars) -> Self {
        Self(ALLOW_DOWNLOAD.get(cvars))
    }

    fn has(self, bit: i32) -> bool {
        self.0 & bit != 0
    }

    pub fn offers_over_http(self, pak: &Pak) -> bool {
        self.has(Self::ALLOWED) && !self.has(Self::NO_HTTP) && !is_retail(pak.game(), pak.name())
    }

    /// Whether a client may be fetching a pk3 over HTTP while it keeps its slot.
    pub fn allows_unseen_downloads(self) -> bool {
        self.has(Self::STAY_CONNECTED) && !self.has(Self::NO_HTTP)
    }
}

/// id's own data is not the server's to give away.
fn is_retail(game: &str, name: &str) -> bool {
    let number = name.to_ascii_lowercase().strip_prefix("pak").and_then(|number| number.parse::<u32>().ok());
    matches!((game.to_ascii_lowercase().as_str(), number), ("baseq3", Some(0..=8)) | ("missionpack", Some(0..=3)))
}

#[derive(Debug, thiserror::Error)]
enum DownloadError {
    #[error("it is not one of the pk3s that this map needs")]
    NotOffered,
    #[error("it is part of the retail game")]
    Retail,
    #[error("this server does not allow downloads")]
    NotAllowed,
    #[error("the server cannot read it")]
    Unreadable(#[from] io::Error),
    #[error("it is too large")]
    TooLarge,
}

pub enum Download {
    Sending(Transfer),
    /// The refusal is repeated until the client leaves.
    Refused(BString),
}

impl Download {
    /// Answers a `download` command.
    #[doc(alias = "SV_BeginDownload_f")]
    pub fn begin(name: &[u8], offered: &[Pak], policy: DownloadPolicy, now: Duration) -> Self {
        let name = quotable(name, 128);
        match Transfer::open(&name, offered, policy, now) {
            Ok(transfer) => Self::Sending(transfer),
            Err(why) => Self::Refused(format!("Could not download {}: {why}.", name.as_bstr()).into()),
        }
    }
}

pub struct Transfer {
    file: PakBytes,
    size: i32,
    pub window: Window,
}

impl Transfer {
    fn open(name: &[u8], offered: &[Pak], policy: DownloadPolicy, now: Duration) -> Result<Self, DownloadError> {
        let pak = offered.iter().find(|pak| name.eq_ignore_ascii_case(format!("{}.pk3", public_name(pak)).as_bytes()));
        let pak = pak.ok_or(DownloadError::NotOffered)?;
        if is_retail(pak.game(), pak.name()) {
            return Err(DownloadError::Retail);
        } else if !policy.has(DownloadPolicy::ALLOWED) || policy.has(DownloadPolicy::NO_UDP) {
            return Err(DownloadError::NotAllowed);
        }
        let size: i32 = pak.size().try_into().map_err(|_| DownloadError::TooLarge)?;
        Ok(Self { file: pak.bytes()?, size, window: Window::new(size as u32, now) })
    }

    fn read(&self, block: u32) -> io::Result<Vec<u8>> {
        let start = (block as usize * DOWNLOAD_BLOCK).min(self.size as usize);
        let mut data = vec![0; DOWNLOAD_BLOCK.min(self.size as usize - start)];
        self.file.fill(&mut data, start as u64).map(|()| data)
    }
}

/// Which blocks of a file are under way.
pub struct Window {
    block_count: u32,
    acknowledged: u32,
    next: u32,
    last_progress: Duration,
}

/// What a client's `nextdl` means.
#[derive(Debug, PartialEq, Eq)]
pub enum Progress {
    Further,
    Finished,
    /// Commands arrive in order, so no honest client does this.
    OutOfOrder,
}

impl Window {
    fn new(bytes: u32, now: Duration) -> Self {
        // An empty block ends the file.
        Self { block_count: bytes.div_ceil(DOWNLOAD_BLOCK as u32) + 1, acknowledged: 0, next: 0, last_progress: now }
    }

    #[doc(alias = "SV_NextDownload_f")]
    pub fn acknowledge(&mut self, block: i32, now: Duration) -> Progress {
        if block as u32 != self.acknowledged {
            return Progress::OutOfOrder;
        }
        self.acknowledged += 1;
        self.next = self.next.max(self.acknowledged);
        self.last_progress = now;
        if self.acknowledged == self.block_count { Progress::Finished } else { Progress::Further }
    }

    /// The block to send now. A client takes blocks only in order, so after a loss all that followed it go again.
    fn take_next(&mut self, now: Duration) -> Option<u32> {
        if now > self.last_progress + RESEND_AFTER {
            self.next = self.acknowledged;
        }
        let block = self.next;
        if block >= self.block_count.min(self.acknowledged + WINDOW) {
            return None;
        }
        self.next += 1;
        self.last_progress = now;
        Some(block)
    }
}

/// What all downloads together may still send.
#[derive(Default)]
pub struct Pace {
    blocks: f64,
    updated: Duration,
}

impl Pace {
    /// `rate` is in bytes a second. At most a quarter of a second's worth mounts up.
    fn renew(&mut self, rate: Option<u64>, now: Duration) {
        self.blocks = rate.map_or(f64::MAX, |rate| {
            let a_second = rate as f64 / DOWNLOAD_BLOCK as f64;
            (self.blocks + a_second * now.saturating_sub(self.updated).as_secs_f64()).min((a_second / 4.0).max(1.0))
        });
        self.updated = now;
    }
}

impl Network {
    /// Sends as many blocks as the window and `rate` allow, each a message of its own.
    #[doc(alias = "SV_WriteDownloadToClient")]
    pub(super) fn send_blocks(&mut self, client: ClientNum, rate: Option<u64>, now: Duration) {
        self.download_pace.renew(rate, now);
        let Some(connection) = remote(&mut self.peers[client.index()]) else { return };
        while self.download_pace.blocks >= 1.0
            && let Some(Download::Sending(transfer)) = &mut connection.download
            && let Some(block) = transfer.window.take_next(now)
        {
            let Ok(data) = transfer.read(block) else {
                connection.download = Some(Download::Refused("The server could not read the file.".into()));
                return;
            };
            self.download_pace.blocks -= 1.0;
            let mut message = ServerWriter::new(&mut self.message, connection.last_command.0);
            message.download_block(block, transfer.size, &data);
            if let Ok(payload) = message.finish() {
                connection.send(payload, None, now);
                connection.flush(&mut self.outbox, None, now);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_moves_on_with_each_acknowledgement_and_starts_again_after_a_silence() {
        let at = Duration::from_millis;
        let mut window = Window::new(100 * DOWNLOAD_BLOCK as u32, at(0));
        let due = |window: &mut Window, now| std::iter::from_fn(|| window.take_next(at(now))).collect::<Vec<_>>();
        assert_eq!(due(&mut window, 0), Vec::from_iter(0..WINDOW));
        assert_eq!([0, 2].map(|block| window.acknowledge(block, at(50))), [Progress::Further, Progress::OutOfOrder]);
        assert_eq!(due(&mut window, 50), [WINDOW]);
        assert_eq!(due(&mut window, 1100), Vec::from_iter(1..=WINDOW));
        assert_eq!((1..=100).map(|block| window.acknowledge(block, at(1200))).last(), Some(Progress::Finished));
    }

    #[test]
    fn only_ids_own_pk3s_are_withheld() {
        let names = [("BaseQ3", "PAK8"), ("missionpack", "pak3"), ("baseq3", "pak9"), ("baseoa", "pak0")];
        assert_eq!(names.map(|(game, name)| is_retail(game, name)), [true, true, false, false]);
    }
}
