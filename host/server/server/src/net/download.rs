//! Sending a client a pk3 that it lacks.

use std::io;
use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_abi::ClientNum;
use fragbox_assets::{Pak, PakBytes};
use fragbox_protocol::{DOWNLOAD_BLOCK, ServerWriter};

use super::connection::Stage;
use super::paks::public_name;
use super::{Network, remote};
use crate::Server;

/// Each block is acknowledged by a command, of which a client keeps 64.
const WINDOW: u32 = 48;
const RESEND_AFTER: Duration = Duration::from_secs(1);
const ALLOWED: i32 = 1;
const NO_HTTP: i32 = 2;
const NO_UDP: i32 = 4;
const STAY_CONNECTED: i32 = 8;

pub enum Download {
    Sending(Transfer),
    /// The refusal is repeated until the client leaves.
    Refused(BString),
}

pub struct Transfer {
    file: PakBytes,
    size: i32,
    acknowledged: u32,
    next: u32,
    last_progress: Duration,
}

/// What all downloads together may still send.
#[derive(Default)]
pub struct Pace {
    blocks: f64,
    updated: Duration,
}

impl Transfer {
    /// An empty block ends the file.
    fn block_count(&self) -> u32 {
        (self.size as u32).div_ceil(DOWNLOAD_BLOCK as u32) + 1
    }

    fn read(&self, block: u32) -> io::Result<Vec<u8>> {
        let start = (block as usize * DOWNLOAD_BLOCK).min(self.size as usize);
        let mut data = vec![0; DOWNLOAD_BLOCK.min(self.size as usize - start)];
        self.file.fill(&mut data, start as u64).map(|()| data)
    }
}

/// id's own data is not the server's to give away.
fn is_retail(pak: &Pak) -> bool {
    let number = pak.name().to_ascii_lowercase().strip_prefix("pak").and_then(|number| number.parse::<u32>().ok());
    number.is_some_and(|number| {
        [("baseq3", 8), ("missionpack", 3)]
            .iter()
            .any(|(game, last)| pak.game().eq_ignore_ascii_case(game) && number <= *last)
    })
}

impl Server {
    /// The pk3s that anyone may be given over HTTP.
    pub fn offered_over_http(&self) -> Vec<Pak> {
        let is_allowed = self.game.state.cvars.integer("sv_allowDownload") & (ALLOWED | NO_HTTP) == ALLOWED;
        let referenced = self.round.iter().flat_map(|round| round.paks.referenced.iter());
        referenced.filter(|pak| is_allowed && !is_retail(pak)).cloned().collect()
    }

    /// Whether a client may be fetching a pk3 over HTTP while it keeps its slot.
    pub(super) fn allows_unseen_downloads(&self) -> bool {
        self.game.state.cvars.integer("sv_allowDownload") & (NO_HTTP | STAY_CONNECTED) == STAY_CONNECTED
    }

    fn open_download(&self, offered: &[Pak], name: &[u8]) -> Result<Transfer, &'static str> {
        let mode = self.game.state.cvars.integer("sv_allowDownload");
        let pak = offered.iter().find(|pak| name.eq_ignore_ascii_case(format!("{}.pk3", public_name(pak)).as_bytes()));
        let pak = pak.ok_or("it is not one of the pk3s that this map needs")?;
        if is_retail(pak) {
            return Err("it is part of the retail game");
        } else if mode & ALLOWED == 0 || mode & NO_UDP != 0 {
            return Err("this server does not allow downloads");
        }
        let file = pak.bytes().map_err(|_| "the server cannot read it")?;
        let size = pak.size().try_into().map_err(|_| "it is too large")?;
        Ok(Transfer { file, size, acknowledged: 0, next: 0, last_progress: self.now })
    }

    pub(super) fn start_download(&mut self, client: ClientNum, name: &[u8]) {
        let name = crate::text::quotable(name, 128);
        let Some(connection) = self.net.connection(client) else { return };
        let download = match self.open_download(&connection.offered, &name) {
            Ok(transfer) => Download::Sending(transfer),
            Err(why) => Download::Refused(format!("Could not download {}: {why}.", name.as_bstr()).into()),
        };
        if let Some(connection) = self.net.connection_mut(client).filter(|it| it.stage != Stage::Active) {
            connection.download = Some(download);
        }
    }

    pub(super) fn acknowledge_block(&mut self, client: ClientNum, block: i32) {
        let Some(connection) = self.net.connection_mut(client) else { return };
        let Some(Download::Sending(transfer)) = &mut connection.download else { return };
        if block as u32 != transfer.acknowledged {
            return self.drop_client(client, b"broken download");
        }
        (transfer.acknowledged, transfer.last_progress) = (transfer.acknowledged + 1, self.now);
        transfer.next = transfer.next.max(transfer.acknowledged);
        connection.patience.note_progress(self.now);
        if transfer.acknowledged == transfer.block_count() {
            connection.download = None;
        }
        self.net.send_blocks(client, self.game.settings.download_rate, self.now);
    }
}

impl Network {
    /// Sends as many blocks as the window and `rate` allow, each a message of its own.
    pub(super) fn send_blocks(&mut self, client: ClientNum, rate: Option<u64>, now: Duration) {
        let pace = &mut self.download_pace;
        pace.blocks = rate.map_or(f64::MAX, |rate| {
            let a_second = rate as f64 / DOWNLOAD_BLOCK as f64;
            (pace.blocks + a_second * now.saturating_sub(pace.updated).as_secs_f64()).min((a_second / 4.0).max(1.0))
        });
        pace.updated = now;
        let Some(connection) = remote(&mut self.peers[client.index()]) else { return };
        while let Some(Download::Sending(transfer)) = &mut connection.download {
            if now > transfer.last_progress + RESEND_AFTER {
                (transfer.next, transfer.last_progress) = (transfer.acknowledged, now);
            }
            if pace.blocks < 1.0 || transfer.next >= transfer.block_count().min(transfer.acknowledged + WINDOW) {
                return;
            }
            let Ok(data) = transfer.read(transfer.next) else {
                connection.download = Some(Download::Refused("The server could not read the file.".into()));
                return;
            };
            let mut message = ServerWriter::new(&mut self.message, connection.last_command.0);
            message.download_block(transfer.next, transfer.size, &data);
            (transfer.next, transfer.last_progress, pace.blocks) = (transfer.next + 1, now, pace.blocks - 1.0);
            if let Ok(payload) = message.finish() {
                connection.send(payload, None, now);
                connection.flush(&mut self.outbox, None, now);
            }
        }
    }
}
