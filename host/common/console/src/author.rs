//! Who wrote or started some console text.

use std::fmt;
use std::str::FromStr;

const MAX_NAME_BYTES: usize = 31;

/// What a host calls one of its modules. The name stays when the module's code is swapped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ModuleName {
    length: u8,
    bytes: [u8; MAX_NAME_BYTES],
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("a module's name is 1 to {MAX_NAME_BYTES} small letters, digits, - and _")]
pub struct BadModuleName;

impl ModuleName {
    pub const GAME: Self = Self::spelled("game");
    pub const CGAME: Self = Self::spelled("cgame");
    pub const BOT_LIBRARY: Self = Self::spelled("botlib");
    /// Stands for two or more modules that have had a hand in one text. No module can have this name, or its rights.
    pub const SEVERAL: Self = Self::spelled("(several)");

    const fn spelled(name: &str) -> Self {
        let mut bytes = [0; MAX_NAME_BYTES];
        bytes.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self { length: name.len() as u8, bytes }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).expect("a name is ASCII")
    }
}

impl FromStr for ModuleName {
    type Err = BadModuleName;

    fn from_str(name: &str) -> Result<Self, BadModuleName> {
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        if (1..=MAX_NAME_BYTES).contains(&name.len()) && name.bytes().all(is_plain) {
            Ok(Self::spelled(name))
        } else {
            Err(BadModuleName)
        }
    }
}

impl fmt::Display for ModuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for ModuleName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// Who wrote or started some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Author {
    /// Whoever runs the program: a server's operator, or a client's player.
    Operator,
    Module(ModuleName),
}

impl Author {
    pub const GAME: Self = Self::Module(ModuleName::GAME);
    pub const CGAME: Self = Self::Module(ModuleName::CGAME);

    pub fn is_operator(self) -> bool {
        matches!(self, Self::Operator)
    }

    pub fn is_module(self) -> bool {
        !self.is_operator()
    }

    /// Whose rights text has when both have had a hand in it: never more than either's.
    pub fn lesser(self, other: Self) -> Self {
        match (self, other) {
            (Self::Operator, author) | (author, Self::Operator) => author,
            _ if self == other => self,
            _ => Self::Module(ModuleName::SEVERAL),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_module_gains_anothers_rights() {
        let other = Author::Module("greeter".parse().unwrap());
        assert_eq!(Author::Operator.lesser(other), other);
        assert_eq!(other.lesser(other), other);
        assert_eq!(other.lesser(Author::GAME), Author::Module(ModuleName::SEVERAL));
    }

    #[test]
    fn only_plain_words_are_names() {
        assert_eq!("game".parse(), Ok(ModuleName::GAME));
        for name in ["", "Game", "a b", "a;b", "(several)", &"x".repeat(32)] {
            assert_eq!(name.parse::<ModuleName>(), Err(BadModuleName), "{name}");
        }
    }
}
