//! Info strings: `\key\value\key\value`. Keys match without regard to case.

use std::fmt::Display;

use bstr::{BStr, BString, ByteSlice};
use thiserror::Error;

use crate::{MAX_BIG_STRING, MAX_STRING};

/// The keys and values of an info string, in order. A last key without a value is left out.
pub fn pairs(info: &[u8]) -> impl Iterator<Item = (&BStr, &BStr)> {
    let mut parts = info.strip_prefix(b"\\").unwrap_or(info).split(|&byte| byte == b'\\').map(BStr::new);
    std::iter::from_fn(move || Some((parts.next()?, parts.next()?)))
}

/// The value of the first such key in an info string.
#[doc(alias = "Info_ValueForKey")]
pub fn get(info: &[u8], key: impl AsRef<[u8]>) -> Option<&BStr> {
    pairs(info).find(|(name, _)| name.eq_ignore_ascii_case(key.as_ref())).map(|(_, value)| value)
}

/// Why a key could not be set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum InfoError {
    /// A byte that would end the key or value, or the command that carries it.
    #[error("an info string cannot hold {0:?} in a key or value")]
    Forbidden(char),
    /// There is no room.
    #[error("an info string is limited to {0} bytes")]
    TooLong(usize),
}

/// An info string that is always well formed and within its limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Info {
    text: BString,
    big: bool,
}

impl Default for Info {
    fn default() -> Self {
        Self::new()
    }
}

impl Info {
    /// An empty one of the usual kind: up to 1023 bytes, and with no empty values.
    pub fn new() -> Self {
        Self { text: BString::default(), big: false }
    }

    /// An empty one of systeminfo's kind: up to 8191 bytes, and keeping empty values.
    pub fn big() -> Self {
        Self { big: true, ..Self::new() }
    }

    /// Takes the pairs of a text that came from outside, into one of the usual kind.
    ///
    /// It leaves out what could not have been set, and of a repeated key keeps the first, which is the one that
    /// a look-up finds. So no reader can be shown a different value from another.
    pub fn parse(text: &[u8]) -> Self {
        let mut info = Self::new();
        for (key, value) in pairs(text) {
            if info.get(key).is_none() {
                _ = info.set(key, value);
            }
        }
        info
    }

    /// A key's value.
    pub fn get(&self, key: impl AsRef<[u8]>) -> Option<&BStr> {
        get(&self.text, key)
    }

    /// A key's value as a [number](crate::text::number).
    pub fn number(&self, key: impl AsRef<[u8]>) -> Option<i32> {
        self.get(key).map(|value| crate::text::number(value))
    }

    /// Sets a key, replacing any value that it had. A refusal changes nothing.
    #[doc(alias = "Info_SetValueForKey")]
    pub fn set(&mut self, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) -> Result<(), InfoError> {
        let (key, value) = (key.as_ref(), value.as_ref());
        if let Some(&byte) = key.iter().chain(value).find(|byte| b"\\;\"\0".contains(byte)) {
            return Err(InfoError::Forbidden(byte.into()));
        }
        if value.is_empty() && !self.big {
            self.remove(key);
            return Ok(());
        }
        let limit = if self.big { MAX_BIG_STRING } else { MAX_STRING };
        let added = key.len() + value.len() + 2;
        let freed = self.get(key).map_or(0, |old| key.len() + old.len() + 2);
        if self.text.len() - freed + added > limit {
            return Err(InfoError::TooLong(limit));
        }
        self.remove(key);
        self.text.extend([b"\\", key, b"\\", value].into_iter().flatten());
        Ok(())
    }

    /// Sets a key to a number, or to anything else that can be displayed.
    pub fn set_display(&mut self, key: impl AsRef<[u8]>, value: impl Display) -> Result<(), InfoError> {
        self.set(key, value.to_string())
    }

    /// Removes a key.
    #[doc(alias = "Info_RemoveKey")]
    pub fn remove(&mut self, key: impl AsRef<[u8]>) {
        let mut start = 0;
        let found = self.iter().find_map(|(name, value)| {
            let span = start..start + name.len() + value.len() + 2;
            start = span.end;
            name.eq_ignore_ascii_case(key.as_ref()).then_some(span)
        });
        self.text.drain(found.unwrap_or_default());
    }

    /// The keys and values.
    pub fn iter(&self) -> impl Iterator<Item = (&BStr, &BStr)> {
        pairs(&self.text)
    }

    /// The whole text.
    pub fn as_bstr(&self) -> &BStr {
        self.text.as_bstr()
    }
}

impl AsRef<[u8]> for Info {
    fn as_ref(&self) -> &[u8] {
        &self.text
    }
}

impl From<Info> for BString {
    fn from(info: Info) -> Self {
        info.text
    }
}
