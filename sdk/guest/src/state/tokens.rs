//! MessagePack, a token at a time. Nothing here is generic, so a module holds it once.

use serde::de::{Error as _, Unexpected};

use super::Error;

/// A whole scalar, or the start of a collection with the number of its entries.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Signed(i64),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    Array(usize),
    Map(usize),
}

impl Token<'_> {
    #[cold]
    pub fn misfit(self, expected: &str) -> Error {
        let found = match self {
            Self::Nil => Unexpected::Other("nothing"),
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Signed(value) => Unexpected::Signed(value),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::Array(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        };
        Error::invalid_type(found, &expected)
    }
}

/// What is left to read.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a>(&'a [u8]);

impl<'a> Tokens<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    /// A big-endian number of `1 << scale` bytes.
    fn number(&mut self, scale: u8) -> Option<u64> {
        Some(self.bytes(1 << scale)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    fn length(&mut self, scale: u8) -> Option<usize> {
        self.number(scale)?.try_into().ok()
    }

    fn text(&mut self, length: usize) -> Option<Token<'a>> {
        str::from_utf8(self.bytes(length)?).ok().map(Token::Text)
    }

    fn try_next(&mut self) -> Option<Token<'a>> {
        let marker = *self.0.split_off_first()?;
        Some(match marker {
            0x00..=0x7f => Token::Unsigned(marker.into()),
            0x80..=0x8f => Token::Map((marker & 0x0f).into()),
            0x90..=0x9f => Token::Array((marker & 0x0f).into()),
            0xa0..=0xbf => self.text((marker & 0x1f).into())?,
            0xc0 => Token::Nil,
            0xc2 | 0xc3 => Token::Bool(marker == 0xc3),
            0xc4..=0xc6 => Token::Bytes(self.length(marker - 0xc4).and_then(|length| self.bytes(length))?),
            0xca => Token::F32(f32::from_bits(self.number(2)? as u32)),
            0xcb => Token::F64(f64::from_bits(self.number(3)?)),
            0xcc..=0xcf => Token::Unsigned(self.number(marker - 0xcc)?),
            0xd0..=0xd3 => {
                let unused_bits = 64 - (8 << (marker - 0xd0));
                Token::Signed((self.number(marker - 0xd0)? << unused_bits) as i64 >> unused_bits)
            }
            0xd9..=0xdb => self.length(marker - 0xd9).and_then(|length| self.text(length))?,
            0xdc | 0xdd => Token::Array(self.length(marker - 0xdb)?),
            0xde | 0xdf => Token::Map(self.length(marker - 0xdd)?),
            0xe0..=0xff => Token::Signed((marker as i8).into()),
            // Extensions, which serde never writes.
            _ => return None,
        })
    }

    #[inline(never)]
    pub fn next(&mut self) -> Result<Token<'a>, Error> {
        self.try_next().ok_or_else(|| Error::new("the state is damaged"))
    }

    /// Takes the next token if it is nil.
    pub fn take_nil(&mut self) -> bool {
        let Some(rest) = self.0.strip_prefix(&[0xc0]) else { return false };
        self.0 = rest;
        true
    }

    /// Passes over one whole value.
    #[inline(never)]
    pub fn skip(&mut self) -> Result<(), Error> {
        let mut left = 1_usize;
        while left > 0 {
            let inner = match self.next()? {
                Token::Array(count) => count,
                Token::Map(count) => count.saturating_mul(2),
                _ => 0,
            };
            left = (left - 1).saturating_add(inner);
        }
        Ok(())
    }

    #[inline(never)]
    pub fn name(&mut self) -> Result<&'a str, Error> {
        match self.next()? {
            Token::Text(name) => Ok(name),
            other => Err(other.misfit("a name")),
        }
    }

    #[inline(never)]
    pub fn array(&mut self) -> Result<usize, Error> {
        match self.next()? {
            Token::Array(count) => Ok(count),
            other => Err(other.misfit("a sequence")),
        }
    }

    /// A struct with no fields is saved as an empty array, and may have gained some since.
    #[inline(never)]
    pub fn map(&mut self) -> Result<usize, Error> {
        match self.next()? {
            Token::Map(count) | Token::Array(count @ 0) => Ok(count),
            other => Err(other.misfit("a struct or a map")),
        }
    }

    /// An enum's variant, and whether a value follows it.
    #[inline(never)]
    pub fn variant(&mut self) -> Result<(&'a str, bool), Error> {
        match self.next()? {
            Token::Text(name) => Ok((name, false)),
            Token::Map(1) => Ok((self.name()?, true)),
            other => Err(other.misfit("an enum's variant")),
        }
    }

    pub fn wide_integer(&mut self) -> Result<[u8; 16], Error> {
        match self.next()? {
            Token::Bytes(bytes) if let Ok(bytes) = bytes.try_into() => Ok(bytes),
            other => Err(other.misfit("a 128-bit integer")),
        }
    }
}
