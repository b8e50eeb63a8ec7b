//! The strings that every client holds a copy of.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::BStr;
use fragbox_abi::MAX_CONFIGSTRINGS;
use fragbox_protocol::configstring::total_size;
use fragbox_protocol::{BitWriter, MAX_MESSAGE};

pub const SERVERINFO: u16 = 0;
pub const SYSTEMINFO: u16 = 1;
/// The engine announces a delayed `map_restart` here.
pub const WARMUP: u16 = 5;

#[derive(Clone, Default)]
pub struct Configstrings(pub(crate) Arc<BTreeMap<u16, Arc<[u8]>>>);

impl Configstrings {
    pub fn index(raw: i32) -> Option<u16> {
        u16::try_from(raw).ok().filter(|&index| usize::from(index) < MAX_CONFIGSTRINGS)
    }

    /// Whether a gamestate could still be sent with this text at `index`. Rare bytes grow on the wire, so staying under
    /// the clients' total is not enough.
    pub fn would_fit_a_message(&self, index: u16, text: &[u8]) -> bool {
        /// Less the rest of a gamestate, and some growth of the engine's own strings.
        const ROOM: usize = MAX_MESSAGE - 300;
        /// Those strings may use most of what is kept for them.
        const GROWTH: usize = 250;
        const LONGEST_CODE_BITS: usize = 11;
        /// An operation, the index and a NUL.
        const FRAMING_BYTES: usize = 4;
        let others = self.0.iter().filter(|(other, _)| **other != index).map(|(_, text)| &**text);
        let texts = others.chain([text]);
        let at_worst = |text: &[u8]| (text.len() + FRAMING_BYTES) * LONGEST_CODE_BITS;
        let exactly = |text: &[u8]| {
            let mut bits = BitWriter::default();
            bits.bytes(text);
            bits.bit_len() + at_worst(&[])
        };
        let room = 8 * if index == SYSTEMINFO { ROOM + GROWTH } else { ROOM };
        texts.clone().map(at_worst).sum::<usize>() <= room || texts.map(exactly).sum::<usize>() <= room
    }

    pub fn get(&self, index: u16) -> &BStr {
        BStr::new(self.0.get(&index).map_or(&[][..], |text| text))
    }

    pub fn set(&mut self, index: u16, text: &[u8]) {
        let strings = Arc::make_mut(&mut self.0);
        match text {
            [] => strings.remove(&index),
            _ => strings.insert(index, text.into()),
        };
    }

    /// Every one, from index 0.
    pub fn all(&self) -> impl Iterator<Item = &BStr> {
        (0..MAX_CONFIGSTRINGS as u16).map(|index| self.get(index))
    }

    /// The room that a client needs for all of them but `index`.
    pub fn bytes_without(&self, index: u16) -> usize {
        total_size(self.0.iter().filter(|&(&other, _)| other != index).map(|(_, text)| text))
    }
}
