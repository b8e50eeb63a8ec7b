//! Quake III's bytes as Rust's strings, and back, with nothing lost.

use std::mem::MaybeUninit;

/// The size of the host's longest ordinary string: a userinfo, a word, a token, a server command.
pub(crate) const LINE: usize = 1024;
/// The size of its longest string of all: a configstring or the systeminfo.
pub(crate) const BIG: usize = 16384;

/// Each byte as the `char` of the same number.
pub fn decode(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The reverse of [`decode`]. A `char` that no byte stands for becomes `?`.
pub fn encode(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len() + 1);
    bytes.extend(text.chars().map(|char| u8::try_from(char).unwrap_or(b'?')));
    bytes
}

/// A text as a person should read it. Its `char`s may be the source's own, or stand for the bytes of a name or a cvar.
/// Where those bytes are UTF-8, they become the letters that they spell.
pub fn readable(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    for char in text.chars() {
        match u8::try_from(char) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend(char.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    let mut readable = String::with_capacity(text.len());
    for chunk in bytes.utf8_chunks() {
        readable.push_str(chunk.valid());
        readable.push_str(&decode(chunk.invalid()));
    }
    readable
}

/// As [`decode`], up to the first NUL.
pub(crate) fn decode_terminated(bytes: &[u8]) -> String {
    bytes.iter().copied().take_while(|&byte| byte != 0).map(char::from).collect()
}

/// A text as a trap takes it.
pub(crate) struct CText(Vec<u8>);

impl CText {
    pub fn new(text: &str) -> Self {
        let mut bytes = encode(text);
        bytes.push(0);
        Self(bytes)
    }

    /// For the console, which is in UTF-8.
    pub fn readable(text: &str) -> Self {
        let mut bytes = readable(text).into_bytes();
        bytes.push(0);
        Self(bytes)
    }

    pub fn as_ptr(&self) -> *const u8 {
        self.0.as_ptr()
    }
}

/// The text that `trap` leaves in the buffer and size that it is given; empty if it leaves none.
pub(crate) fn receive<const SIZE: usize>(trap: impl FnOnce(*mut u8, i32)) -> String {
    let mut buffer = [MaybeUninit::<u8>::uninit(); SIZE];
    buffer[0].write(0);
    trap(buffer.as_mut_ptr().cast(), SIZE as i32);
    // SAFETY: a trap writes a whole text with its NUL, or nothing, and no byte past the NUL is read.
    buffer.iter().map(|byte| unsafe { byte.assume_init() }).take_while(|&byte| byte != 0).map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_round_trips() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(encode(&decode(&bytes)), bytes);
        assert_eq!(encode("é→"), b"\xe9?");
    }

    #[test]
    fn the_sources_letters_and_a_cvars_are_both_readable() {
        let text = format!("naïve ★ é★ {} {}", decode("Zoë".as_bytes()), decode(b"Zo\xeb"));
        assert_eq!(readable(&text), "naïve ★ é★ Zoë Zoë");
    }
}
