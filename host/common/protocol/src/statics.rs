//! Static entities, which travel outside the channel so that they hold no snapshot up.
//!
//! A client that has [`USERINFO_KEY`] is sent an [`Offer`] as a reliable command whenever the list changes. It asks for
//! each page out of band, and asks again for those that do not come. Other clients are sent nothing.

use bstr::ByteSlice;
use fragbox_abi::StaticEntity;

use crate::{Words, oob};

/// The userinfo key by which a client says that it takes static entities, with the value [`VERSION`].
pub const USERINFO_KEY: &str = "fragbox";
/// The version of this exchange.
pub const VERSION: i32 = 1;
/// The entities in one datagram.
pub const PAGE: usize = 32;

const REPLY: &str = "staticsResponse";

/// How many static entities there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// Names the list, and is a secret of this client's, so that nobody else can have pages sent to it.
    pub token: i32,
    /// The list only grows while the token stays.
    pub count: u32,
}

impl Offer {
    /// The server command.
    pub fn command(self) -> String {
        format!("statics {} {}", self.token, self.count)
    }

    /// `None` for any other command.
    pub fn parse(command: &Words) -> Option<Self> {
        (command.word(0) == "statics")
            .then(|| Self { token: command.number(1), count: command.number(2).max(0) as u32 })
    }
}

/// The entities from `first` on, as many as fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// The offer's.
    pub token: i32,
    /// Counting from 0.
    pub first: u32,
}

impl Page {
    /// The datagram that asks for it.
    pub fn request(self) -> Vec<u8> {
        oob::datagram(format!("getstatics {} {}", self.token, self.first))
    }

    /// Reads the first line of a request or a reply.
    pub fn parse(words: &Words) -> Self {
        Self { token: words.number(1), first: words.number(2).max(0) as u32 }
    }

    /// The body of the datagram that carries it, cut from the whole list.
    pub fn reply(self, all: &[StaticEntity]) -> Vec<u8> {
        let rest = all.get(self.first as usize..).unwrap_or_default();
        let head = format!("{REPLY} {} {}\n", self.token, self.first);
        [head.as_bytes(), bytemuck::cast_slice(&rest[..rest.len().min(PAGE)])].concat()
    }

    /// `None` for any other datagram.
    pub fn parse_reply(datagram: &[u8]) -> Option<(Self, Vec<StaticEntity>)> {
        let words = oob::words(datagram).filter(|words| words.word(0) == REPLY)?;
        Some((Self::parse(&words), decode(oob::after_first_line(datagram)?.as_bytes()).take(PAGE).collect()))
    }
}

/// The whole entities in some bytes.
pub fn decode(bytes: &[u8]) -> impl Iterator<Item = StaticEntity> {
    bytes.chunks_exact(size_of::<StaticEntity>()).map(bytemuck::pod_read_unaligned)
}
