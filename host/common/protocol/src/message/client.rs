//! A client's message, in both directions.

use bstr::BString;
use fragbox_abi::UserCmd;

use crate::usercmd::{self, Key};
use crate::{BitReader, BitWriter, MAX_STRING, MAX_USERCMDS, Malformed, Overflow};

mod op {
    pub const MOVE: u8 = 2;
    pub const MOVE_NO_DELTA: u8 = 3;
    pub const COMMAND: u8 = 4;
    pub const END: u8 = 5;
    pub const SPEEX: u8 = 6;
    pub const OPUS: u8 = 7;
}

/// The numbers that lead a client's message.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClientHeader {
    /// `sv_serverid` as the client last saw it; 0 before any gamestate.
    pub server_id: i32,
    /// The last message that it received.
    pub message_ack: i32,
    /// The last server command that it received.
    pub command_ack: i32,
}

/// One operation of a client's message.
#[doc(alias = "clc_ops_e")]
#[derive(Clone, Debug, PartialEq)]
pub enum ClientOp<'a> {
    /// A reliable command, and its number.
    Command(i32, BString),
    /// Input. It is the message's last operation.
    Move {
        /// Whether the next snapshot may be coded against the one acknowledged.
        delta: bool,
        /// From 1 to 32, oldest first.
        usercmds: &'a [UserCmd],
    },
}

/// Builds one message from a client, in a buffer that the caller keeps for the next.
#[derive(Debug)]
pub struct ClientWriter<'a> {
    bits: &'a mut BitWriter,
}

impl<'a> ClientWriter<'a> {
    /// Starts a message.
    pub fn new(buffer: &'a mut BitWriter, header: ClientHeader) -> Self {
        buffer.clear();
        for number in [header.server_id, header.message_ack, header.command_ack] {
            buffer.long(number);
        }
        Self { bits: buffer }
    }

    /// The length that the message would have if it were finished now, or one more.
    pub fn byte_len(&self) -> usize {
        self.bits.byte_len() + 1
    }

    /// Adds a reliable command.
    pub fn command(&mut self, number: i32, text: &[u8]) {
        self.bits.byte(op::COMMAND);
        self.bits.long(number);
        self.bits.string(text, MAX_STRING);
    }

    /// Adds the last 32 of these usercmds, if there are any. Nothing may follow them.
    pub fn usercmds(&mut self, delta: bool, key: Key, usercmds: &[UserCmd]) {
        let usercmds = &usercmds[usercmds.len().saturating_sub(MAX_USERCMDS)..];
        if usercmds.is_empty() {
            return;
        }
        self.bits.bytes(&[if delta { op::MOVE } else { op::MOVE_NO_DELTA }, usercmds.len() as u8]);
        let mut from = &UserCmd::default();
        for to in usercmds {
            usercmd::write(self.bits, key, from, to);
            from = to;
        }
    }

    /// Ends the message, and gives its payload.
    pub fn finish(self) -> Result<&'a [u8], Overflow> {
        super::finish(self.bits, op::END)
    }
}

/// Reads one message from a client. Only commands and voice allocate.
#[derive(Clone, Debug)]
pub struct ClientReader<'a> {
    bits: BitReader<'a>,
    header: ClientHeader,
    usercmds: [UserCmd; MAX_USERCMDS],
    ended: bool,
}

impl<'a> ClientReader<'a> {
    /// Starts on an unscrambled payload.
    #[inline]
    pub fn new(payload: &'a [u8]) -> Result<Self, Malformed> {
        let mut bits = BitReader::new(payload);
        let header = ClientHeader { server_id: bits.long()?, message_ack: bits.long()?, command_ack: bits.long()? };
        Ok(Self { bits, header, usercmds: Default::default(), ended: false })
    }

    /// The numbers that lead it.
    pub fn header(&self) -> ClientHeader {
        self.header
    }

    /// The next operation, skipping voice. `None` ends the message.
    pub fn next_op(&mut self, key: Key) -> Result<Option<ClientOp<'_>>, Malformed> {
        while !self.ended {
            match self.bits.byte()? {
                op::COMMAND => return Ok(Some(ClientOp::Command(self.bits.long()?, self.bits.string(MAX_STRING)?))),
                op::SPEEX | op::OPUS => self.skip_voice()?,
                kind @ (op::MOVE | op::MOVE_NO_DELTA) => {
                    self.ended = true;
                    return Ok(Some(ClientOp::Move { delta: kind == op::MOVE, usercmds: self.usercmds(key)? }));
                }
                op::END => self.ended = true,
                other => return Err(Malformed::Operation(other)),
            }
        }
        Ok(None)
    }

    fn usercmds(&mut self, key: Key) -> Result<&[UserCmd], Malformed> {
        let count = self.bits.byte()?;
        let usercmds = self.usercmds.get_mut(..count.into()).filter(|usercmds| !usercmds.is_empty());
        let usercmds = usercmds.ok_or(Malformed::OutOfRange { what: "the count of usercmds", value: count.into() })?;
        let mut previous = UserCmd::default();
        for slot in &mut *usercmds {
            previous = usercmd::read(&mut self.bits, key, &previous)?;
            *slot = previous;
        }
        Ok(usercmds)
    }

    fn skip_voice(&mut self) -> Result<(), Malformed> {
        // Generation, sequence, count of frames, recipients and flags.
        self.bits.bytes(1 + 4 + 1 + 8 + 1)?;
        let length = self.bits.short()?;
        self.bits.bytes(length.into()).map(drop)
    }
}
