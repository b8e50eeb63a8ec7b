//! The datagrams that wait to be sent.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::ops::Range;

use fragbox_protocol::oob;

/// They lie end to end in one buffer, which is reused.
#[derive(Default)]
pub struct Outbox {
    bytes: Vec<u8>,
    datagrams: VecDeque<(SocketAddr, Range<usize>)>,
}

impl Outbox {
    /// Queues what `write` appends, if it says that it did, and gives its length.
    pub fn push_with(&mut self, to: SocketAddr, write: impl FnOnce(&mut Vec<u8>) -> bool) -> Option<usize> {
        if self.datagrams.is_empty() {
            self.bytes.clear();
        }
        let start = self.bytes.len();
        if !write(&mut self.bytes) {
            return None;
        }
        self.datagrams.push_back((to, start..self.bytes.len()));
        Some(self.bytes.len() - start)
    }

    /// Queues a datagram that belongs to no connection.
    #[doc(alias = "NET_OutOfBandPrint")]
    pub fn reply(&mut self, to: SocketAddr, text: &[u8]) {
        self.push_with(to, |bytes| {
            bytes.extend(oob::datagram(text));
            true
        });
    }

    /// Shows a text to a client or an rcon tool. An empty one is still an answer.
    pub fn print(&mut self, to: SocketAddr, text: &[u8]) {
        for piece in text.chunks(oob::MAX_PRINT).chain(text.is_empty().then_some(text)) {
            self.reply(to, &[b"print\n", piece].concat());
        }
    }

    pub fn pop(&mut self) -> Option<(SocketAddr, &[u8])> {
        self.datagrams.pop_front().map(|(to, range)| (to, &self.bytes[range]))
    }
}
