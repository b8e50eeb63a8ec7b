//! A script's text as tokens.

use std::sync::Arc;

use bstr::{BString, ByteSlice};
use bytemuck::Zeroable;
use fragbox_abi::cgame::ScriptToken;

use super::mistake::Mistake;

/// What a module's buffer holds, less a string's quotes and the NUL.
pub const MAX_TOKEN_BYTES: usize = 1021;

/// Modules know each by its place here, from 1. None comes after one that it starts with.
const PUNCTUATION: [&str; 52] = [
    ">>=", "<<=", "...", "##", "&&", "||", ">=", "<=", "==", "!=", "*=", "/=", "%=", "+=", "-=", "++", "--", "&=",
    "|=", "^=", ">>", "<<", "->", "::", ".*", "*", "/", "%", "+", "-", "=", "&", "|", "^", "~", "!", ">", "<", ".",
    ",", ";", ":", "?", "(", ")", "{", "}", "[", "]", "\\", "#", "$",
];

/// The bits of a number's subtype.
pub mod number {
    pub const DECIMAL: i32 = 0x8;
    pub const HEXADECIMAL: i32 = 0x100;
    pub const OCTAL: i32 = 0x200;
    pub const BINARY: i32 = 0x400;
    pub const FLOAT: i32 = 0x800;
    pub const INTEGER: i32 = 0x1000;
    pub const LONG: i32 = 0x2000;
    pub const UNSIGNED: i32 = 0x4000;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    String,
    /// In single quotes.
    Literal,
    Number {
        subtype: i32,
        value: f64,
    },
    Name,
    Punctuation(u8),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    /// Without quotes, and with escapes resolved.
    pub text: BString,
    pub line: i32,
}

impl Token {
    pub fn is(&self, punctuation: &str) -> bool {
        matches!(self.kind, Kind::Punctuation(_)) && self.text == punctuation
    }

    /// Roughly its size in memory. Journals count on the number, so it is the same on every machine.
    pub fn cost(&self) -> usize {
        48 + self.text.len()
    }

    pub fn for_module(&self) -> ScriptToken {
        let length = self.text.len() as i32;
        let (kind, subtype, value) = match self.kind {
            Kind::String => (1, length + 2, 0.0),
            Kind::Literal => (2, length + 2, 0.0),
            Kind::Number { subtype, value } => (3, subtype, value),
            Kind::Name => (4, length, 0.0),
            Kind::Punctuation(number) => (5, number.into(), 0.0),
        };
        let mut token =
            ScriptToken { kind, subtype, integer: value as i64 as i32, value: value as f32, ..ScriptToken::zeroed() };
        let quote: &[u8] = if self.kind == Kind::Literal { b"'" } else { b"" };
        let text = quote.iter().chain(self.text.iter().take(MAX_TOKEN_BYTES)).chain(quote);
        for (place, &byte) in token.text.iter_mut().zip(text) {
            *place = byte;
        }
        token
    }
}

pub struct Lexer {
    text: Arc<[u8]>,
    at: usize,
    pub line: i32,
}

impl Lexer {
    pub fn new(text: Arc<[u8]>) -> Self {
        Self { at: if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }, text, line: 1 }
    }

    pub fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn advance(&mut self, bytes: usize) {
        self.line += self.rest()[..bytes].iter().filter(|&&byte| byte == b'\n').count() as i32;
        self.at += bytes;
    }

    fn run_of(&self, from: usize, belongs: impl Fn(&u8) -> bool) -> usize {
        from + self.rest()[from..].iter().take_while(|byte| belongs(byte)).count()
    }

    /// Skips spaces and comments. False at the end of the text or, `within_line`, of the line.
    fn find_token(&mut self, within_line: bool) -> bool {
        loop {
            let rest = self.rest();
            let gap = match rest {
                [] | [0, ..] => return false,
                [b'\n', ..] if within_line => return false,
                [b'\\', b'\n', ..] if within_line => 2,
                [b'\\', b'\r', b'\n', ..] if within_line => 3,
                [b'/', b'/', ..] => rest.find_byte(b'\n').unwrap_or(rest.len()),
                [b'/', b'*', inside @ ..] => inside.find("*/").map_or(rest.len(), |end| end + 4),
                [..=b' ' | 128.., ..] => 1,
                _ => return true,
            };
            self.advance(gap);
        }
    }

    /// With `within_line`, `None` at the end of a line that no backslash continues.
    pub fn next(&mut self, within_line: bool) -> Result<Option<Token>, Mistake> {
        if !self.find_token(within_line) {
            return Ok(None);
        }
        let (kind, text) = match *self.rest() {
            [b'"', ..] => (Kind::String, self.quoted(b'"')?),
            [b'\'', ..] => (Kind::Literal, self.quoted(b'\'')?),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                (Kind::Name, self.take(self.run_of(0, |&byte| byte.is_ascii_alphanumeric() || byte == b'_')))
            }
            _ => {
                let found = PUNCTUATION.iter().position(|it| self.rest().starts_with(it.as_bytes()));
                let index = found.ok_or(Mistake::StrayByte(self.rest()[0]))?;
                (Kind::Punctuation(index as u8 + 1), self.take(PUNCTUATION[index].len()))
            }
        };
        if text.len() > MAX_TOKEN_BYTES {
            return Err(Mistake::LongToken);
        }
        Ok(Some(Token { kind, text, line: self.line }))
    }

    fn take(&mut self, bytes: usize) -> BString {
        let text = self.rest()[..bytes].into();
        self.at += bytes;
        text
    }

    /// The digits from a place on, their value, and where they end.
    fn digits(&self, from: usize, radix: u32) -> (u32, usize) {
        let digits = self.rest()[from..].iter().map_while(|&byte| char::from(byte).to_digit(radix));
        digits.fold((0, from), |(value, end), digit| (value.wrapping_mul(radix).wrapping_add(digit), end + 1))
    }

    fn quoted(&mut self, quote: u8) -> Result<BString, Mistake> {
        let mut text = BString::default();
        self.at += 1;
        loop {
            let (byte, length) = match *self.rest() {
                [] | [0 | b'\n', ..] => return Err(Mistake::OpenQuote),
                [end, ..] if end == quote => break,
                [b'\\', b'x', ..] => self.digits(2, 16),
                // Unlike C's, these are decimal.
                [b'\\', b'0'..=b'9', ..] => self.digits(1, 10),
                [b'\\', letter, ..] => match b"\\'\"?abtnvfr".find_byte(letter) {
                    Some(index) => (b"\\'\"?\x07\x08\t\n\x0b\x0c\r"[index].into(), 2),
                    None => return Err(Mistake::BadEscape(letter)),
                },
                [byte, ..] => (byte.into(), 1),
            };
            text.push(byte.min(255) as u8);
            self.at += length;
        }
        self.at += 1;
        Ok(text)
    }

    fn number(&mut self) -> (Kind, BString) {
        let plain = &self.rest()[..self.run_of(0, |&byte| byte.is_ascii_digit() || byte == b'.')];
        let whole = |(value, end): (u32, usize), base| (f64::from(value), end, base | number::INTEGER);
        let (value, end, mut subtype) = match self.rest() {
            [b'0', b'x' | b'X', ..] => whole(self.digits(2, 16), number::HEXADECIMAL),
            [b'0', b'b' | b'B', ..] => whole(self.digits(2, 2), number::BINARY),
            [first, ..] => {
                let is_octal = *first == b'0' && plain.find_byteset(b"89").is_none();
                let base = if is_octal { number::OCTAL } else { number::DECIMAL };
                match plain.find_byte(b'.') {
                    // A version such as 1.2.3 is one token, with the value of its start.
                    Some(dot) => {
                        let value = plain[..self.digits(dot + 1, 10).1].to_str_lossy().parse().unwrap_or(0.0);
                        (value, plain.len(), base | number::FLOAT)
                    }
                    None => whole(self.digits(0, if is_octal { 8 } else { 10 }), base),
                }
            }
            [] => (0.0, 0, 0),
        };
        let text = self.take(end);
        loop {
            subtype |= match self.rest().first() {
                Some(b'l' | b'L') if subtype & number::LONG == 0 => number::LONG,
                Some(b'u' | b'U') if subtype & (number::UNSIGNED | number::FLOAT) == 0 => number::UNSIGNED,
                _ => return (Kind::Number { subtype, value }, text),
            };
            self.at += 1;
        }
    }
}
