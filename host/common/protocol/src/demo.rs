//! Writing demos in the stock format: a server's messages, each after its number and length.
//!
//! Static entities follow the end mark, where a stock client does not look.

use fragbox_abi::{ClientNum, StaticEntity};

use crate::entity::{self, Baselines};
use crate::{BitWriter, Overflow, ServerWriter, Snapshot, SnapshotHeader};

/// Stands in the place of a message's number and length.
pub const END: [u8; 8] = [0xFF; 8];
/// Comes after [`END`], and ahead of the level's checksum feed and its static entities.
pub const STATICS_HEADING: &[u8] = b"fragbox statics 1\n";

/// Gives the bytes of a demo, piece by piece. It codes each snapshot afresh, so it can start at any moment.
#[derive(Debug, Default)]
pub struct Writer {
    buffer: BitWriter,
    message: i32,
    newest_command: i32,
    /// Tells the last level from the others.
    checksum_feed: i32,
    previous: Option<Snapshot>,
}

impl Writer {
    /// Begins a level. `configstrings` are all of them from index 0.
    pub fn gamestate(
        &mut self,
        configstrings: impl IntoIterator<Item = impl AsRef<[u8]>>,
        client: ClientNum,
        checksum_feed: i32,
    ) -> Result<Vec<u8>, Overflow> {
        self.previous = None;
        self.checksum_feed = checksum_feed;
        self.message += 1;
        let mut writer = ServerWriter::new(&mut self.buffer, 0);
        writer.gamestate(self.newest_command, configstrings, &Baselines::default(), client, checksum_feed);
        Ok(framed(self.message, writer.finish()?))
    }

    /// Adds some commands and a snapshot, `gap` messages after the last. An overflow changes nothing.
    pub fn snapshot(
        &mut self,
        commands: impl IntoIterator<Item = impl AsRef<[u8]>>,
        snapshot: Snapshot,
        gap: u8,
    ) -> Result<Vec<u8>, Overflow> {
        let mut writer = ServerWriter::new(&mut self.buffer, 0);
        let mut newest_command = self.newest_command;
        for text in commands {
            newest_command += 1;
            writer.command(newest_command, text.as_ref());
        }
        let reference = self.previous.as_ref();
        let header = SnapshotHeader { distance: reference.map_or(0, |_| gap), ..snapshot.header };
        writer.snapshot(header, &snapshot.area_mask, reference.map(|it| &it.player), &snapshot.player, |bits| {
            let before = reference.map_or(&[][..], |it| &it.entities);
            entity::write_list(bits, before, &snapshot.entities, &Baselines::default());
        });
        let payload = writer.finish()?;
        self.message += i32::from(header.distance.max(1));
        self.newest_command = newest_command;
        self.previous = Some(snapshot);
        Ok(framed(self.message, payload))
    }

    /// The last bytes of the file.
    pub fn finish(self, statics: &[StaticEntity]) -> Vec<u8> {
        let trailer = [STATICS_HEADING, &self.checksum_feed.to_le_bytes(), bytemuck::cast_slice(statics)].concat();
        [&END[..], if statics.is_empty() { &[] } else { &trailer }].concat()
    }
}

fn framed(message: i32, payload: &[u8]) -> Vec<u8> {
    [&message.to_le_bytes(), &(payload.len() as i32).to_le_bytes(), payload].concat()
}
