//! Commands that a module registers. One line says how each is used, and help, checks and completion all come from it.
//!
//! | In `ban PLAYER [TIME] [REASON...]` | Means |
//! |---|---|
//! | the first word | its name: small letters, digits, `-` and `_` |
//! | `[TIME]` | it may be left out, and so may all that follow |
//! | `REASON...` | the rest of the line |
//! | `red\|blue` | one of these words |
//! | `PLAYER`, `MAP` | the console completes a player's name, or a map's |
//! | `SECRET` | the last, if a plugin's command has it: the host puts a proof in its place before any module or journal sees it |

use core::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// Of a command's name.
pub const MAX_NAME_BYTES: usize = 31;
/// Of its usage, and of its help.
pub const MAX_TEXT_BYTES: usize = 200;
/// What goes ahead of a plugin's command in chat.
pub const MARK: u8 = b'!';
/// A secret of fewer bytes is weak, and its proof starts with [`WEAK_PROOF`].
pub const SHORTEST_STRONG_SECRET: usize = 8;
/// See [`SHORTEST_STRONG_SECRET`].
pub const WEAK_PROOF: &str = "weak-";

flag_word! {
    /// Who may give a command.
    CommandFlags {
        /// The operator: at the console, in a cfg, by rcon or over HTTP.
        OPERATOR = 1;
        /// A player.
        PLAYERS = 2;
        /// A player may also give a plugin's command without its `!`. That hides the game's command of the same name, so
        /// it needs the right `commands`.
        BARE = 4;
    }
}

/// How a command is used, such as `ban PLAYER [TIME] [REASON...]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage<'a>(&'a str);

/// What is wrong with a [`Usage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadUsage {
    /// Its first word.
    Name,
    /// It is too long, or not plain text.
    Text,
    /// A parameter is out of place.
    Order,
}

/// One word of a [`Usage`], after the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter<'a> {
    /// Without brackets and dots.
    pub name: &'a str,
    /// Whether it may be left out.
    pub is_optional: bool,
    /// Whether it takes the rest of the line.
    pub is_rest: bool,
}

impl<'a> Usage<'a> {
    /// Checks a line.
    pub fn new(line: &'a str) -> Result<Self, BadUsage> {
        let usage = Self(line);
        let is_plain = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        let is_misplaced = |(one, next): (Parameter, Parameter)| {
            one.is_rest || one.is_secret() || (one.is_optional && !next.is_optional)
        };
        if !is_printable(line) {
            Err(BadUsage::Text)
        } else if !(1..=MAX_NAME_BYTES).contains(&usage.name().len()) || !usage.name().bytes().all(is_plain) {
            Err(BadUsage::Name)
        } else if usage.parameters().zip(usage.parameters().skip(1)).any(is_misplaced) {
            Err(BadUsage::Order)
        } else {
            Ok(usage)
        }
    }

    /// The command's name.
    pub fn name(self) -> &'a str {
        self.0.split(' ').next().unwrap_or_default()
    }

    /// In their order.
    pub fn parameters(self) -> impl Iterator<Item = Parameter<'a>> {
        self.0.split_ascii_whitespace().skip(1).map(|word| Parameter {
            name: word.trim_matches(['[', ']', '.']),
            is_optional: word.starts_with('['),
            is_rest: word.contains("..."),
        })
    }
}

impl<'a> Parameter<'a> {
    /// The words that it may be, if it lists them.
    pub fn choices(self) -> Option<impl Iterator<Item = &'a str>> {
        self.name.contains('|').then(|| self.name.split('|'))
    }

    /// Whether the host hides it.
    pub fn is_secret(self) -> bool {
        self.name == "SECRET"
    }
}

/// Whether text may be a command's usage or help.
pub fn is_printable(text: &str) -> bool {
    text.len() <= MAX_TEXT_BYTES && text.bytes().all(|byte| (b' '..=b'~').contains(&byte) && byte != b'"')
}

impl fmt::Display for Usage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl fmt::Display for BadUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name => write!(f, "a command's name is 1 to {MAX_NAME_BYTES} small letters, digits, - and _"),
            Self::Text => write!(f, "a command's usage and help are up to {MAX_TEXT_BYTES} ASCII letters, with no \""),
            Self::Order => f.write_str("optional parameters come after the others, and REST... or SECRET comes last"),
        }
    }
}

impl core::error::Error for BadUsage {}

/// Whom a line of chat is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// Everybody: `say`.
    All,
    /// The speaker's team: `say_team`.
    Team,
    /// One player: `tell`.
    Private,
}

impl Channel {
    /// `None` unless a client's command of that name is chat. Stock clients send these whatever the game.
    pub fn of(verb: &[u8]) -> Option<Self> {
        let verbs = [("say", Self::All), ("say_team", Self::Team), ("tell", Self::Private)];
        verbs.into_iter().find(|(name, _)| verb.eq_ignore_ascii_case(name.as_bytes())).map(|(_, channel)| channel)
    }

    /// Which word of the command the text starts at.
    pub fn first_word(self) -> usize {
        if self == Self::Private { 2 } else { 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usage_is_read_and_checked() {
        let usage = Usage::new("ban PLAYER [red|blue] [REASON...]").unwrap();
        let read = |at| usage.parameters().nth(at).map(|it| (it.name, it.is_optional, it.is_rest));
        assert_eq!(
            (usage.name(), read(0), read(2)),
            ("ban", Some(("PLAYER", false, false)), Some(("REASON", true, true)))
        );
        for (line, why) in [
            ("", BadUsage::Name),
            ("Ban", BadUsage::Name),
            ("a;quit", BadUsage::Name),
            ("a\nb", BadUsage::Text),
            ("a [B] C", BadUsage::Order),
            ("a B... C", BadUsage::Order),
            ("a SECRET C", BadUsage::Order),
        ] {
            assert_eq!(Usage::new(line), Err(why), "{line}");
        }
    }
}
