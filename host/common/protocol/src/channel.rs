//! The channel: numbered messages over datagrams, cut into fragments, and scrambled in the old framing.

use std::collections::VecDeque;

use thiserror::Error;

use crate::{BitReader, MAX_MESSAGE, Malformed, text};

/// The size of every fragment of a message but the last. A shorter fragment marks the end, so a message whose size is a
/// multiple of this ends with an empty one.
pub const FRAGMENT_SIZE: usize = 1300;
const FRAGMENT_BIT: u32 = 1 << 31;

/// How datagrams are laid out. The protocol's number does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// Quake III 1.32 and OpenArena: scrambled, with no checksum.
    Old,
    /// ioquake3: a checksum in the header, and no scrambling.
    New,
}

/// Why a datagram was not taken. None of these ends a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Discarded {
    /// It ends inside its header or its fragment.
    #[error("the datagram is too short")]
    Short,
    /// It was not made with this connection's challenge.
    #[error("the checksum is wrong")]
    Checksum,
    /// It is a duplicate, or was overtaken.
    #[error("the datagram is out of order")]
    Stale,
    /// It is not the next piece of its message.
    #[error("the fragment is out of order")]
    FragmentOrder,
    /// Its message would be over the limit.
    #[error("the message is too long")]
    TooLong,
}

/// A whole message, unscrambled.
#[derive(Debug, PartialEq, Eq)]
pub struct Received<'a> {
    /// Its number.
    pub sequence: i32,
    /// Its bit stream.
    pub payload: &'a [u8],
}

/// The qport of a client's datagram: a number that the client chose. A NAT router may change a client's UDP port in
/// mid-game, so the server knows a client by its IP address and qport.
pub fn qport_of(datagram: &[u8]) -> Option<u16> {
    datagram.get(4..)?.first_chunk().copied().map(u16::from_le_bytes)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sender {
    Server,
    Client,
}

#[derive(Clone, Debug, Default)]
struct Message {
    sequence: i32,
    payload: Vec<u8>,
}

/// One end of a connection. It never resends: gaps are normal, and the layer above repeats what matters.
#[doc(alias = "netchan_t")]
#[derive(Clone, Debug)]
pub struct Channel {
    /// The qport to send, at a client's end.
    qport: Option<u16>,
    framing: Framing,
    challenge: i32,
    last_sent: i32,
    waiting: VecDeque<Message>,
    /// How much of the first waiting message has gone out.
    offset: usize,
    spare: Vec<u8>,
    last_received: i32,
    fragments: Message,
    received: Vec<u8>,
}

impl Channel {
    /// The server's end.
    pub fn server(framing: Framing, challenge: i32) -> Self {
        Self {
            qport: None,
            framing,
            challenge,
            last_sent: 0,
            waiting: VecDeque::new(),
            offset: 0,
            spare: Vec::new(),
            last_received: 0,
            fragments: Message::default(),
            received: Vec::new(),
        }
    }

    /// A client's end.
    pub fn client(framing: Framing, challenge: i32, qport: u16) -> Self {
        Self { qport: Some(qport), ..Self::server(framing, challenge) }
    }

    /// The number that the next message sent will have.
    pub fn next_sequence(&self) -> i32 {
        self.last_sent.wrapping_add(1) & i32::MAX
    }

    /// The number of the last whole message received; 0 before the first.
    pub fn last_received(&self) -> i32 {
        self.last_received
    }

    /// Whether [`poll_datagram`](Self::poll_datagram) has something to give.
    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Queues a message, and gives its number. `key` is the text of the command that the message acknowledges.
    #[doc(alias = "Netchan_Transmit")]
    pub fn send(&mut self, payload: &[u8], key: &[u8]) -> i32 {
        let sequence = self.next_sequence();
        self.last_sent = sequence;
        let mut message = Message { sequence, payload: std::mem::take(&mut self.spare) };
        payload.clone_into(&mut message.payload);
        if self.framing == Framing::Old {
            let sender = if self.qport.is_some() { Sender::Client } else { Sender::Server };
            scramble(&mut message.payload, sender, self.challenge, sequence, |_| key);
        }
        self.waiting.push_back(message);
        sequence
    }

    /// Appends the next datagram to `out`. False if none is waiting.
    #[doc(alias = "Netchan_TransmitNextFragment")]
    pub fn poll_datagram(&mut self, out: &mut Vec<u8>) -> bool {
        let Some(Message { sequence, payload }) = self.waiting.front() else { return false };
        let fragmented = payload.len() >= FRAGMENT_SIZE;
        let piece = &payload[self.offset..payload.len().min(self.offset + FRAGMENT_SIZE)];
        out.extend((*sequence as u32 | if fragmented { FRAGMENT_BIT } else { 0 }).to_le_bytes());
        if let Some(qport) = self.qport {
            out.extend(qport.to_le_bytes());
        }
        if self.framing == Framing::New {
            out.extend(self.checksum(*sequence));
        }
        if fragmented {
            out.extend((self.offset as u16).to_le_bytes());
            out.extend((piece.len() as u16).to_le_bytes());
        }
        out.extend_from_slice(piece);
        if piece.len() == FRAGMENT_SIZE {
            self.offset += FRAGMENT_SIZE;
        } else if let Some(sent) = self.waiting.pop_front() {
            self.offset = 0;
            self.spare = sent.payload;
        }
        true
    }

    /// Takes a datagram, and gives the message that it completes, if any.
    ///
    /// `key` looks up a command that this end has sent, by a number of which only the lowest 8 bits are sure.
    #[doc(alias = "Netchan_Process")]
    pub fn receive<'key>(
        &mut self,
        mut datagram: &[u8],
        key: impl FnOnce(i32) -> &'key [u8],
    ) -> Result<Option<Received<'_>>, Discarded> {
        let first = u32::from_le_bytes(take(&mut datagram)?);
        let sequence = (first & !FRAGMENT_BIT) as i32;
        let sender = if self.qport.is_some() { Sender::Server } else { Sender::Client };
        if sender == Sender::Client {
            take::<2>(&mut datagram)?;
        }
        if self.framing == Framing::New && take(&mut datagram)? != self.checksum(sequence) {
            return Err(Discarded::Checksum);
        }
        if sequence <= self.last_received {
            return Err(Discarded::Stale);
        }
        if first & FRAGMENT_BIT == 0 {
            if datagram.len() > MAX_MESSAGE {
                return Err(Discarded::TooLong);
            }
            datagram.clone_into(&mut self.received);
        } else if self.add_fragment(sequence, datagram)? == FRAGMENT_SIZE {
            return Ok(None);
        } else {
            std::mem::swap(&mut self.received, &mut self.fragments.payload);
        }
        self.last_received = sequence;
        if self.framing == Framing::Old {
            scramble(&mut self.received, sender, self.challenge, sequence, key);
        }
        Ok(Some(Received { sequence, payload: &self.received }))
    }

    /// Adds a fragment to the message being put together, and gives the fragment's length.
    fn add_fragment(&mut self, sequence: i32, mut rest: &[u8]) -> Result<usize, Discarded> {
        let offset = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let length = usize::from(u16::from_le_bytes(take(&mut rest)?));
        let piece = rest.get(..length).ok_or(Discarded::Short)?;
        let held = &mut self.fragments;
        if held.sequence != sequence {
            held.sequence = sequence;
            held.payload.clear();
        }
        if offset != held.payload.len() {
            return Err(Discarded::FragmentOrder);
        }
        if offset + length > MAX_MESSAGE {
            return Err(Discarded::TooLong);
        }
        held.payload.extend_from_slice(piece);
        Ok(length)
    }

    /// Shows that the sender knows the challenge, which someone who only forges the address does not.
    #[doc(alias = "NETCHAN_GENCHECKSUM")]
    fn checksum(&self, sequence: i32) -> [u8; 4] {
        (self.challenge ^ self.challenge.wrapping_mul(sequence)).to_le_bytes()
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], Discarded> {
    let (&first, rest) = bytes.split_first_chunk().ok_or(Discarded::Short)?;
    *bytes = rest;
    Ok(first)
}

/// XORs a message with a key stream made from the challenge and the text of the last acknowledged command. It hinders
/// tampering, and is no encryption.
///
/// The same call unscrambles, since the numbers that choose the key lie in the first bytes, which are left alone.
fn scramble<'key>(
    payload: &mut [u8],
    sender: Sender,
    challenge: i32,
    sequence: i32,
    key_text: impl FnOnce(i32) -> &'key [u8],
) {
    let Ok((first, salt, acknowledged)) = scrambling_inputs(payload, sender, sequence) else { return };
    let text = key_text(acknowledged.into()).split(|&byte| byte == 0).next().filter(|text| !text.is_empty());
    let text = text.unwrap_or(&[0]);
    let mut key = (challenge ^ salt) as u8;
    // Each byte at an odd position in the message is shifted by one. `first` is always even.
    let mut shift = 0;
    for piece in payload.get_mut(first..).unwrap_or_default().chunks_mut(text.len()) {
        for (byte, &character) in piece.iter_mut().zip(text) {
            key ^= text::clean(character) << shift;
            *byte ^= key;
            shift ^= 1;
        }
    }
}

/// The first position to scramble, what the seed takes besides the challenge, and the command acknowledged.
fn scrambling_inputs(payload: &[u8], sender: Sender, sequence: i32) -> Result<(usize, i32, u8), Malformed> {
    let mut bits = BitReader::new(payload);
    Ok(match sender {
        Sender::Server => (4, sequence, bits.byte()?),
        Sender::Client => (12, bits.long()? ^ bits.long()?, bits.byte()?),
    })
}
