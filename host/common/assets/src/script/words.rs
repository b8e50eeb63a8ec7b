//! Splits a script into words.

use std::array;

use bstr::ByteSlice;
use glam::Vec3;

use crate::next_entity_token;

/// A place in a script.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub text: &'a [u8],
    pub offset: usize,
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let word = next_entity_token(self.text, self.offset);
        self.offset = word.map_or(self.text.len(), |(_, offset)| offset);
        word.map(|(word, _)| word)
    }
}

impl<'a> Words<'a> {
    /// The next word, if it is on this line and is no brace.
    pub fn argument(&mut self) -> Option<&'a [u8]> {
        let mut ahead = *self;
        let word = ahead.next().filter(|&word| word != b"{" && word != b"}")?;
        if self.text[self.offset..ahead.offset].contains(&b'\n') {
            return None;
        }
        *self = ahead;
        Some(word)
    }

    pub fn skip_arguments(&mut self) {
        while self.argument().is_some() {}
    }

    /// An argument in lower case; empty if there is none.
    pub fn keyword(&mut self) -> Vec<u8> {
        self.argument().unwrap_or_default().to_ascii_lowercase()
    }

    pub fn path(&mut self) -> Option<String> {
        self.argument().map(|word| word.to_str_lossy().into_owned())
    }

    /// An argument as a number, which may stand inside or after a parenthesis.
    pub fn optional_number(&mut self) -> Option<f32> {
        loop {
            let word = self.argument()?.trim_with(|letter| letter == '(' || letter == ')');
            if !word.is_empty() {
                return Some(number(word));
            }
        }
    }

    pub fn number(&mut self) -> f32 {
        self.optional_number().unwrap_or(0.0)
    }

    pub fn numbers<const N: usize>(&mut self) -> [f32; N] {
        array::from_fn(|_| self.number())
    }

    pub fn vector(&mut self) -> Vec3 {
        self.numbers().into()
    }

    /// Moves past the brace that closes one just read. False if there is none.
    pub fn close_brace(&mut self) -> bool {
        let mut depth = 1_usize;
        self.any(|word| {
            depth = depth + usize::from(word == b"{") - usize::from(word == b"}");
            depth == 0
        })
    }
}

/// The finite number with which a word starts, or 0.
pub(super) fn number(word: &[u8]) -> f32 {
    let prefixes = (1..=word.len().min(32)).rev().map(|length| &word[..length]);
    prefixes.filter_map(|prefix| prefix.to_str().ok()?.parse().ok()).find(|n: &f32| n.is_finite()).unwrap_or(0.0)
}
