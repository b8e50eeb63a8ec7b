//! Configstring updates as reliable commands: one `cs`, or `bcs0`, any `bcs1` and `bcs2` for a long text.

use bstr::{BString, ByteSlice};
use fragbox_abi::MAX_CONFIGSTRINGS;

use crate::{MAX_BIG_STRING, Malformed, Words};

/// The index of the serverinfo.
pub const SERVERINFO: usize = 0;
/// The index of the systeminfo.
pub const SYSTEMINFO: usize = 1;
/// A stock client drops when the [`total_size`] of its configstrings goes over this.
pub const MAX_TOTAL: usize = 16000;

const PART: usize = 999;

/// The room that configstrings take in a stock client.
pub fn total_size(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> usize {
    1 + texts.into_iter().map(|text| text.as_ref().len()).filter(|&len| len > 0).map(|len| len + 1).sum::<usize>()
}

/// The commands that tell a client of a new value. A `"` cannot travel in them, and goes as `'`.
pub fn update_commands(index: usize, text: &[u8]) -> impl ExactSizeIterator<Item = BString> {
    let count = text.len().div_ceil(PART).max(1);
    (0..count).map(move |part| {
        let verb = match part {
            _ if count == 1 => "cs",
            0 => "bcs0",
            _ if part + 1 < count => "bcs1",
            _ => "bcs2",
        };
        let piece = &text[part * PART..text.len().min((part + 1) * PART)];
        [format!("{verb} {index} \"").as_bytes(), &piece.replace("\"", "'"), b"\"\n"].concat().into()
    })
}

/// What a server command means for the configstrings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Update {
    /// It is some other command.
    Unrelated,
    /// It is a part, and more will come.
    Partial,
    /// This index has a new text.
    Complete(usize, BString),
}

/// Puts updates together again, at a client.
#[derive(Clone, Debug, Default)]
pub struct Assembler {
    text: BString,
}

impl Assembler {
    /// Takes the next server command.
    pub fn feed(&mut self, command: &Words) -> Result<Update, Malformed> {
        let (first, last) = match command.word(0).as_bytes() {
            b"cs" => (true, true),
            b"bcs0" => (true, false),
            b"bcs1" => (false, false),
            b"bcs2" => (false, true),
            _ => return Ok(Update::Unrelated),
        };
        let index = checked_index(command.number(1) as u32 as usize)?;
        if first {
            self.text.clear();
        }
        self.text.extend_from_slice(&command.join(2));
        Malformed::unless_within("a configstring's length", self.text.len(), MAX_BIG_STRING)?;
        Ok(if last { Update::Complete(index, std::mem::take(&mut self.text)) } else { Update::Partial })
    }
}

pub(crate) fn checked_index(index: usize) -> Result<usize, Malformed> {
    Malformed::unless_within("a configstring's index", index, MAX_CONFIGSTRINGS - 1)
}
