//! The words of a command.

use std::ops::Deref;

use crate::{sys, text};

/// A client's or the console's command, already split. Word 0 is its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(Vec<String>);

impl Words {
    pub(crate) fn fetch() -> Self {
        // SAFETY: it takes no pointer.
        let count = unsafe { sys::argc() };
        // SAFETY: the buffer and its size belong together.
        let word = |index| text::receive::<{ text::LINE }>(|out, size| unsafe { sys::argv(index, out, size) });
        (0..count).map(word).collect()
    }

    /// One word; empty if there are fewer.
    pub fn word(&self, index: usize) -> &str {
        self.0.get(index).map_or("", String::as_str)
    }

    /// The words from `index` on, with a space between them.
    pub fn rest(&self, index: usize) -> String {
        self.0.get(index..).unwrap_or_default().join(" ")
    }
}

impl Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<S: Into<String>> FromIterator<S> for Words {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        Self(words.into_iter().map(Into::into).collect())
    }
}
