//! The texts of the latest reliable commands in one direction.

use bstr::{BStr, BString, ByteSlice};

use crate::COMMAND_WINDOW;

/// The latest 64 commands, numbered from 1.
///
/// A text is needed even after it has been acknowledged, as the key for scrambling and for usercmds.
#[derive(Clone, Debug)]
pub struct CommandRing {
    texts: Box<[BString; COMMAND_WINDOW]>,
    newest: i32,
}

impl Default for CommandRing {
    fn default() -> Self {
        Self { texts: Box::new(std::array::from_fn(|_| BString::default())), newest: 0 }
    }
}

impl CommandRing {
    /// The number of the newest command; 0 before the first.
    pub fn newest(&self) -> i32 {
        self.newest
    }

    /// Adds the next command, in place of the one 64 before it.
    pub fn push(&mut self, text: &[u8]) {
        self.newest = self.newest.wrapping_add(1);
        text.clone_into(&mut self.texts[self.newest as usize % COMMAND_WINDOW]);
    }

    /// Takes the commands up to this number as received, as a gamestate asks.
    pub fn skip_to(&mut self, number: i32) {
        self.newest = number;
    }

    /// The text in this number's place; empty if there has been none. Only the number's lowest six bits count.
    pub fn get(&self, number: i32) -> &BStr {
        self.texts[number as usize % COMMAND_WINDOW].as_bstr()
    }

    /// The commands after this one that are still held, oldest first.
    pub fn after(&self, number: i32) -> impl Iterator<Item = (i32, &BStr)> {
        let count = self.newest.wrapping_sub(number).clamp(0, COMMAND_WINDOW as i32);
        (0..count).rev().map(|age| self.newest.wrapping_sub(age)).map(|number| (number, self.get(number)))
    }
}
