//! Commands that are registered, and so have checked arguments, help and completion.
//!
//! One line says how a command is used: see [`Usage`]. A game's or a plugin's framework keeps the [`Commands`], with
//! whatever kind of handler it calls.
//!
//! ```ignore
//! commands.add("ban PLAYER [TIME] [REASON...]", "Keeps a player out.", Self::ban);
//!
//! let minutes: Option<u32> = arguments.optional("TIME")?;
//! let reason = arguments.text("REASON");
//! ```

use std::fmt;
use std::str::FromStr;

pub use fragbox_abi::command::{Channel, CommandFlags, Parameter, Usage, WEAK_PROOF};

use crate::text::CText;
use crate::{Words, payload, sys};

/// Why a command does nothing, in words for whoever gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake(String);

impl From<String> for Mistake {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Mistake {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Mistake {}

/// What there is to say of a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    usage: String,
    help: String,
    flags: CommandFlags,
    level: i32,
}

impl Command {
    /// One that the operator and every player may give.
    ///
    /// # Panics
    ///
    /// If `usage` is no [`Usage`].
    #[track_caller]
    pub fn new(usage: &str, help: &str) -> Self {
        if let Err(why) = Usage::new(usage) {
            panic!("{usage:?}: {why}");
        }
        Self {
            usage: usage.to_owned(),
            help: help.to_owned(),
            flags: CommandFlags::OPERATOR | CommandFlags::PLAYERS,
            level: 0,
        }
    }

    /// Keeps it from players.
    pub fn operator_only(&mut self) -> &mut Self {
        self.flags -= CommandFlags::PLAYERS;
        self
    }

    /// Keeps it from the server's console.
    pub fn players_only(&mut self) -> &mut Self {
        self.flags -= CommandFlags::OPERATOR;
        self
    }

    /// Lets a plugin's command be given without its `!`, outside chat. Unless it starts with the plugin's name, that needs the
    /// right `commands`.
    pub fn bare(&mut self) -> &mut Self {
        self.flags |= CommandFlags::BARE;
        self
    }

    /// Keeps a plugin's command from players below an admin level.
    pub fn from_level(&mut self, level: i32) -> &mut Self {
        self.level = level;
        self
    }

    /// How it is used.
    pub fn usage(&self) -> Usage<'_> {
        Usage::new(&self.usage).expect("it was checked as it was made")
    }

    /// Its first word.
    pub fn name(&self) -> &str {
        self.usage.split(' ').next().unwrap_or_default()
    }

    /// What it does, in a line.
    pub fn help(&self) -> &str {
        &self.help
    }

    /// Who may give it.
    pub fn flags(&self) -> CommandFlags {
        self.flags
    }

    /// The lowest admin level that may give it.
    pub fn level(&self) -> i32 {
        self.level
    }

    /// Tells the server's console of it. Not for a cgame. False if the host refuses.
    pub fn announce(&self) -> bool {
        let (usage, help) = (CText::new(&self.usage), CText::new(&self.help));
        // SAFETY: two texts.
        unsafe { sys::register_command(usage.as_ptr(), help.as_ptr(), self.flags.bits() as i32, self.level) != 0 }
    }

    /// Checks what has been typed, whose first word is the name.
    pub fn arguments(&self, words: &Words) -> Result<Arguments, Mistake> {
        let parameters: Vec<_> = self.usage().parameters().collect();
        let given = words.get(1..).unwrap_or_default();
        let least = parameters.iter().filter(|parameter| !parameter.is_optional).count();
        let takes_rest = parameters.last().is_some_and(|last| last.is_rest);
        let fits = |(parameter, word): (&Parameter, &String)| {
            parameter.choices().is_none_or(|mut choices| choices.any(|choice| choice.eq_ignore_ascii_case(word)))
        };
        if given.len() < least
            || (given.len() > parameters.len() && !takes_rest)
            || !parameters.iter().zip(given).all(fits)
        {
            return Err(format!("usage: {}", self.usage).into());
        }
        let value = |(at, parameter): (usize, &Parameter)| match parameter.choices() {
            _ if parameter.is_rest => words.rest(at + 1),
            Some(mut choices) => {
                choices.find(|it| it.eq_ignore_ascii_case(words.word(at + 1))).unwrap_or_default().into()
            }
            None => words.word(at + 1).to_owned(),
        };
        let values = parameters.iter().enumerate().map(value);
        Ok(Arguments(parameters.iter().map(|parameter| parameter.name.to_owned()).zip(values).collect()))
    }
}

/// A module's commands, each with its handler.
#[derive(Clone, Debug)]
pub struct Commands<H>(Vec<(Command, H)>);

impl<H> Default for Commands<H> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<H> Commands<H> {
    /// Adds a command, and lends it for the rest of its description.
    #[track_caller]
    pub fn add(&mut self, usage: &str, help: &str, handler: H) -> &mut Command {
        let at = self.0.len();
        self.0.push((Command::new(usage, help), handler));
        &mut self.0[at].0
    }

    /// In the order of their adding.
    pub fn iter(&self) -> impl Iterator<Item = (&Command, &H)> {
        self.0.iter().map(|(command, handler)| (command, handler))
    }

    /// The first of a name that is open to a `giver`: [`CommandFlags::OPERATOR`] or [`CommandFlags::PLAYERS`].
    pub fn find(&self, name: &str, giver: CommandFlags) -> Option<(&Command, &H)> {
        self.iter().find(|(command, _)| command.name().eq_ignore_ascii_case(name) && command.flags.contains(giver))
    }
}

/// Every command that the server knows from a module, with that module's name. The game's is `game`.
pub fn registered() -> Vec<(String, Command)> {
    // SAFETY: it takes no pointer.
    unsafe { sys::list_commands() };
    let read = |line: &str| {
        let [owner, flags, level, usage, help] = line.split('\t').collect::<Vec<_>>().try_into().ok()?;
        let (flags, level) = (CommandFlags::from_bits_retain(flags.parse().ok()?), level.parse().ok()?);
        Some((owner.to_owned(), Command { flags, level, ..Command::new(usage, help) }))
    };
    payload::text().lines().filter_map(read).collect()
}

/// What was given for each parameter of a command, by the name that its usage has for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arguments(Vec<(String, String)>);

impl Arguments {
    /// Empty if it was left out. One of several choices is as the usage spells it.
    ///
    /// # Panics
    ///
    /// If the usage has no such parameter.
    #[track_caller]
    pub fn text(&self, parameter: &str) -> &str {
        match self.0.iter().find(|(name, _)| name == parameter) {
            Some((_, value)) => value,
            None => panic!("the command's usage has no {parameter}"),
        }
    }

    /// Reads one as a number, or as any type that can be parsed.
    #[track_caller]
    pub fn get<T: FromStr<Err: fmt::Display>>(&self, parameter: &str) -> Result<T, Mistake> {
        self.text(parameter).parse().map_err(|why| format!("{parameter}: {why}").into())
    }

    /// The same for one that may have been left out.
    #[track_caller]
    pub fn optional<T: FromStr<Err: fmt::Display>>(&self, parameter: &str) -> Result<Option<T>, Mistake> {
        if self.text(parameter).is_empty() { Ok(None) } else { self.get(parameter).map(Some) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(usage: &str, line: &str) -> Result<Arguments, Mistake> {
        Command::new(usage, "").arguments(&line.split(' ').collect())
    }

    #[test]
    fn arguments_are_found_by_name() {
        let arguments = given("put SLOT red|blue [TIME] [REASON...]", "put 3 RED 10 too good").unwrap();
        assert_eq!((arguments.get("SLOT"), arguments.optional("TIME")), (Ok(3), Ok(Some(10))));
        assert_eq!(["red|blue", "REASON"].map(|name| arguments.text(name)), ["red", "too good"]);
        assert_eq!(given("wait [TIME]", "wait").unwrap().optional::<u8>("TIME"), Ok(None));
        assert!(arguments.get::<u8>("REASON").unwrap_err().to_string().starts_with("REASON: invalid digit"));
    }

    #[test]
    fn what_does_not_fit_is_shown_the_usage() {
        for line in ["put", "put 3", "put 3 green", "put 3 red more"] {
            assert_eq!(given("put SLOT red|blue", line), Err("usage: put SLOT red|blue".into()), "{line}");
        }
    }
}
