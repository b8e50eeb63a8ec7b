//! The commands that mods register.

use fragbox_guest::command::{self, Arguments, Command, CommandFlags, Mistake};

use crate::prelude::*;

/// What a command's handler gives. A mistake is printed.
pub type Outcome = Result<(), Mistake>;

/// The commands of the mod `M`; see [`Mod::commands`].
pub type Commands<M> = command::Commands<fn(&mut M, &mut Cgame, &Arguments) -> Outcome>;

fn commands_of<M: Mod>(running: &M) -> Commands<M> {
    let mut commands = Commands::default();
    Mod::commands(running, &mut commands);
    commands
}

pub(crate) fn describe<M: Mod>(running: &M, all: &mut Vec<Command>) {
    all.extend(commands_of(running).iter().map(|(command, _)| command.clone()));
}

/// Returns whether the mod has such a command.
pub(crate) fn run<M: Mod>(running: &mut M, cgame: &mut Cgame, words: &Words) -> bool {
    let commands = commands_of(running);
    let Some((command, handler)) = commands.find(words.word(0), CommandFlags::empty()) else { return false };
    if let Err(mistake) = command.arguments(words).and_then(|arguments| handler(running, cgame, &arguments)) {
        log!("{mistake}");
    }
    true
}
