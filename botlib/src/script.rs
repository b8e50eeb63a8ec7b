//! Reading the bots' files, which are C's tokens after C's preprocessor.

use std::sync::Arc;

use bstr::{BStr, BString, ByteSlice};
use fragbox_script::{Kind, Preprocessed, Token, number};

use crate::host::Host;

/// Every name, an included one too, is relative to this.
const FOLDER: &[u8] = b"botfiles/";
const MAX_PATH_BYTES: usize = 63;

/// Why a file is of no use.
#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("expected {expected}, but found {found}")]
    Unexpected { expected: String, found: String },
    #[error("there is no field {0}")]
    UnknownField(BString),
    #[error("there is no projectile {0:?}")]
    UnknownProjectile(BString),
    #[error("there is no chat {0:?}")]
    UnknownChat(BString),
    #[error("{0}")]
    Invalid(&'static str),
}

pub type Parsed<T> = Result<T, Mistake>;

/// Where files come from.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub host: &'a dyn Host,
    /// The macros that every file starts with.
    pub defines: &'a [BString],
}

/// A file that has been through the preprocessor.
pub struct Script {
    name: BString,
    text: Preprocessed,
}

impl Files<'_> {
    /// A mistake that the preprocessor finds is logged, and looks like the end of the file.
    pub fn open(self, name: &[u8]) -> Option<Script> {
        let mut read = |name: &[u8]| {
            let mut path = [FOLDER, name].concat();
            path.truncate(MAX_PATH_BYTES);
            self.host.read_file(&path).map(Arc::from)
        };
        let Some((text, complaint)) = Preprocessed::load(name, self.defines, &mut read) else {
            self.host.warn(format_args!("there is no botfiles/{}", name.escape_bytes()));
            return None;
        };
        if let Some(complaint) = complaint {
            self.host.warn(complaint.trim_end());
        }
        Some(Script { name: name.into(), text })
    }

    pub fn parse<T>(self, name: &[u8], parse: impl FnOnce(&mut Tokens) -> Parsed<T>) -> Option<T> {
        self.open(name)?.parse(self.host, parse)
    }
}

impl Script {
    /// A mistake is logged with the file and the line of the token that was last taken or refused.
    pub fn parse<T>(&self, host: &dyn Host, parse: impl FnOnce(&mut Tokens) -> Parsed<T>) -> Option<T> {
        let mut tokens = Tokens { rest: &self.text.tokens };
        match parse(&mut tokens) {
            Ok(parsed) => Some(parsed),
            Err(mistake) => {
                let last = (self.text.tokens.len() - tokens.rest.len()).checked_sub(1);
                let (file, line) = last.and_then(|last| self.text.place(last)).unwrap_or((&self.name, 1));
                host.warn(format_args!("file {}, line {line}: {mistake}", file.escape_bytes()));
                None
            }
        }
    }
}

/// A number as it was written.
#[derive(Clone, Copy)]
pub struct Number {
    pub value: f64,
    pub is_float: bool,
}

/// A cursor in a script.
pub struct Tokens<'a> {
    rest: &'a [Token],
}

impl<'a> Tokens<'a> {
    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes the next token if `read` makes something of it.
    fn take<T>(&mut self, read: impl FnOnce(&'a Token) -> Option<T>) -> Option<T> {
        let (next, rest) = self.rest.split_first()?;
        let value = read(next)?;
        self.rest = rest;
        Some(value)
    }

    /// The mistake of the next token's not being what was expected.
    pub fn unexpected(&mut self, expected: &str) -> Mistake {
        let found = self.take(|token| Some(format!("{:?}", token.text)));
        Mistake::Unexpected { expected: expected.to_owned(), found: found.unwrap_or_else(|| "the end".to_owned()) }
    }

    /// Takes a keyword or a mark, if it is next.
    pub fn accept(&mut self, word: &str) -> bool {
        let is_word = |token: &Token| matches!(token.kind, Kind::Name | Kind::Punctuation(_)) && token.text == word;
        self.take(|token| is_word(token).then_some(())).is_some()
    }

    pub fn expect(&mut self, word: &str) -> Parsed<()> {
        if self.accept(word) { Ok(()) } else { Err(self.unexpected(word)) }
    }

    pub fn accept_string(&mut self) -> Option<&'a BStr> {
        self.take(|token| (token.kind == Kind::String).then(|| token.text.as_bstr()))
    }

    pub fn string(&mut self) -> Parsed<&'a BStr> {
        self.accept_string().ok_or_else(|| self.unexpected("a string"))
    }

    pub fn accept_name(&mut self) -> Option<&'a BStr> {
        self.take(|token| (token.kind == Kind::Name).then(|| token.text.as_bstr()))
    }

    pub fn name(&mut self) -> Parsed<&'a BStr> {
        self.accept_name().ok_or_else(|| self.unexpected("a name"))
    }

    pub fn accept_number(&mut self) -> Option<Number> {
        self.take(|token| match token.kind {
            Kind::Number { subtype, value } => Some(Number { value, is_float: subtype & number::FLOAT != 0 }),
            _ => None,
        })
    }

    pub fn float(&mut self) -> Parsed<f32> {
        self.accept_number().map(|number| number.value as f32).ok_or_else(|| self.unexpected("a number"))
    }

    /// One of over 31 bits, as a set of flags may be, wraps.
    pub fn accept_integer(&mut self) -> Option<i32> {
        self.take(|token| match token.kind {
            Kind::Number { subtype, value } if subtype & number::FLOAT == 0 => Some(value as i64 as i32),
            _ => None,
        })
    }

    pub fn integer(&mut self) -> Parsed<i32> {
        self.accept_integer().ok_or_else(|| self.unexpected("an integer"))
    }

    /// Passes over the rest of a block whose `{` has been taken.
    pub fn skip_block(&mut self) -> Parsed<()> {
        let mut depth = 1;
        while depth > 0 {
            let change = self.take(|token| Some(i32::from(token.is("{")) - i32::from(token.is("}"))));
            depth += change.ok_or_else(|| self.unexpected("}"))?;
        }
        Ok(())
    }

    /// Reads `{ ITEM ... }`.
    pub fn block<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("{")?;
        let mut items = Vec::new();
        while !self.accept("}") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads items up to the end of the file.
    pub fn all<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_at_end() {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads `ITEM , ITEM ... END`.
    pub fn list<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while !self.accept(end) {
            self.expect(",")?;
            items.push(item(self)?);
        }
        Ok(items)
    }
}
