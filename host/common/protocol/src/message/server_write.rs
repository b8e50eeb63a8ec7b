//! Writing a server's message.

use fragbox_abi::{ClientNum, EntityState, PlayerState};

use super::{SnapshotHeader, server_op as op};
use crate::entity::{self, Baselines};
use crate::{BitWriter, MAX_AREA_MASK, MAX_BIG_STRING, MAX_MESSAGE, MAX_STRING, Overflow, player};

/// Builds one message from a server, in a buffer that the caller keeps for the next.
#[derive(Debug)]
pub struct ServerWriter<'a> {
    bits: &'a mut BitWriter,
}

/// A place between two operations, to [go back](ServerWriter::rewind) to.
#[derive(Clone, Copy, Debug)]
pub struct Mark(usize);

impl<'a> ServerWriter<'a> {
    /// Starts a message that acknowledges the client's commands up to this number.
    pub fn new(buffer: &'a mut BitWriter, command_ack: i32) -> Self {
        buffer.clear();
        buffer.long(command_ack);
        Self { bits: buffer }
    }

    /// The length that the message would have if it were finished now, or one more.
    pub fn byte_len(&self) -> usize {
        self.bits.byte_len() + 1
    }

    /// Whether it would be short enough to send.
    pub fn fits(&self) -> bool {
        self.byte_len() <= MAX_MESSAGE
    }

    /// The present place.
    pub fn mark(&self) -> Mark {
        Mark(self.bits.bit_len())
    }

    /// Takes back what was written after a mark.
    pub fn rewind(&mut self, mark: Mark) {
        self.bits.truncate(mark.0);
    }

    /// Adds a reliable command.
    pub fn command(&mut self, number: i32, text: &[u8]) {
        self.bits.byte(op::COMMAND);
        self.bits.long(number);
        self.bits.string(text, MAX_STRING);
    }

    /// Adds a gamestate. The client takes the commands up to `newest_command` as received.
    ///
    /// `configstrings` are all of them from index 0; empty ones cost nothing.
    pub fn gamestate(
        &mut self,
        newest_command: i32,
        configstrings: impl IntoIterator<Item = impl AsRef<[u8]>>,
        baselines: &Baselines,
        client: ClientNum,
        checksum_feed: i32,
    ) {
        self.bits.byte(op::GAMESTATE);
        self.bits.long(newest_command);
        for (index, text) in configstrings.into_iter().enumerate().filter(|(_, text)| !text.as_ref().is_empty()) {
            self.bits.byte(op::CONFIGSTRING);
            self.bits.short(index as u16);
            self.bits.string(text.as_ref(), MAX_BIG_STRING);
        }
        for baseline in baselines.iter() {
            self.bits.byte(op::BASELINE);
            entity::write_arrival(self.bits, &EntityState::default(), baseline);
        }
        self.bits.byte(op::END);
        self.bits.long(client.raw());
        self.bits.long(checksum_feed);
    }

    /// Adds a snapshot. A set bit of `area_mask` hides that area. `reference` is `None` in a full snapshot.
    ///
    /// `entities` writes the records in rising order of number: with [`entity::write_list`], or by splicing.
    pub fn snapshot(
        &mut self,
        header: SnapshotHeader,
        area_mask: &[u8],
        reference: Option<&PlayerState>,
        player: &PlayerState,
        entities: impl FnOnce(&mut BitWriter),
    ) {
        let area_mask = &area_mask[..area_mask.len().min(MAX_AREA_MASK)];
        self.bits.byte(op::SNAPSHOT);
        self.bits.long(header.server_time);
        self.bits.bytes(&[header.distance, header.flags.bits(), area_mask.len() as u8]);
        self.bits.bytes(area_mask);
        match reference {
            Some(reference) => player::write(self.bits, reference, player),
            None => player::write(self.bits, &PlayerState::default(), player),
        }
        entities(self.bits);
        entity::write_end(self.bits);
    }

    /// Adds a block of a file, counting from 0. An empty one ends the file.
    pub fn download_block(&mut self, block: u32, file_size: i32, data: &[u8]) {
        self.bits.byte(op::DOWNLOAD);
        self.bits.short(block as u16);
        if block == 0 {
            self.bits.long(file_size);
        }
        self.bits.short(data.len() as u16);
        self.bits.bytes(data);
    }

    /// Adds the refusal of a download, which the client shows as it leaves.
    pub fn download_refusal(&mut self, reason: &[u8]) {
        self.bits.byte(op::DOWNLOAD);
        self.bits.short(0);
        self.bits.long(-1);
        self.bits.string(reason, MAX_STRING);
    }

    /// Ends the message, and gives its payload.
    pub fn finish(self) -> Result<&'a [u8], Overflow> {
        super::finish(self.bits, op::END)
    }
}
