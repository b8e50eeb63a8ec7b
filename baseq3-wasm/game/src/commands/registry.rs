//! The commands that mods register, and the help for those and for the game's own.

use std::ops::Deref;

use fragbox_guest::command::{self, Arguments, Command, CommandFlags, Mistake};
use fragbox_guest::configstring;

use super::{Refusal, console, player};
use crate::messages::MAX_COMMAND;
use crate::prelude::*;
use crate::text;

/// What a command's handler gives. A mistake is shown to whoever gave the command.
pub type Outcome = Result<(), Mistake>;

/// The commands of the mod `M`; see [`Mod::commands`].
pub type Commands<M> = command::Commands<fn(&mut M, &mut Game, &Call) -> Outcome>;

/// One use of a command. It has the methods of its [`Arguments`] too.
pub struct Call {
    /// Who gave it; `None` for the operator.
    pub client: Option<ClientNum>,
    arguments: Arguments,
}

impl Call {
    /// Who gave it, for a command that makes no sense from the operator.
    pub fn player(&self) -> Result<ClientNum, Mistake> {
        self.client.ok_or_else(|| "That command is for players.".into())
    }

    /// The client that a parameter names, by number or by name.
    #[track_caller]
    pub fn target(&self, game: &Game, parameter: &str) -> Result<ClientNum, Mistake> {
        Ok(game.find_client(self.text(parameter))?)
    }

    /// Answers at the console of whoever gave it.
    pub fn reply(&self, game: &Game, text: &str) {
        game.reply(self.client, text);
    }
}

impl Deref for Call {
    type Target = Arguments;

    fn deref(&self) -> &Arguments {
        &self.arguments
    }
}

/// A mod's commands, without knowing its type.
pub trait Commanded {
    fn described_commands(&self) -> Vec<Command>;
    /// `None` if it has no such command for this client, or for the operator.
    fn run_command(&mut self, game: &mut Game, client: Option<ClientNum>, words: &Words) -> Option<Outcome>;
}

fn commands_of<M: Mod>(running: &M) -> Commands<M> {
    let mut commands = Commands::default();
    Mod::commands(running, &mut commands);
    commands
}

impl<M: Mod> Commanded for M {
    fn described_commands(&self) -> Vec<Command> {
        commands_of(self).iter().map(|(command, _)| command.clone()).collect()
    }

    fn run_command(&mut self, game: &mut Game, client: Option<ClientNum>, words: &Words) -> Option<Outcome> {
        let commands = commands_of(self);
        let giver = if client.is_some() { CommandFlags::PLAYERS } else { CommandFlags::OPERATOR };
        let (command, handler) = commands.find(words.word(0), giver)?;
        Some(command.arguments(words).and_then(|arguments| handler(self, game, &Call { client, arguments })))
    }
}

/// One of the game's own commands. It reads its words by itself, as leniently as a stock server does.
pub(super) struct Stock<H> {
    usage: &'static str,
    help: &'static str,
    only_in_baseoa: bool,
    pub handler: H,
}

impl<H: Copy> Stock<H> {
    pub const fn new(usage: &'static str, help: &'static str, handler: H) -> Self {
        Self { usage, help, only_in_baseoa: false, handler }
    }

    pub const fn in_baseoa(self) -> Self {
        Self { only_in_baseoa: true, ..self }
    }

    fn exists_in(&self, dialect: Dialect) -> bool {
        !self.only_in_baseoa || dialect == Dialect::Baseoa
    }

    pub fn find(table: &[Self], name: &str, dialect: Dialect) -> Option<H> {
        let is_named = |command: &Self| command.usage.split(' ').next().is_some_and(|it| it.eq_ignore_ascii_case(name));
        table.iter().find(|command| command.exists_in(dialect) && is_named(command)).map(|command| command.handler)
    }

    fn described(table: &[Self], dialect: Dialect) -> impl Iterator<Item = Command> {
        table.iter().filter(move |command| command.exists_in(dialect)).map(|it| Command::new(it.usage, it.help))
    }
}

fn is_for_players(command: &Command) -> bool {
    command.flags().contains(CommandFlags::PLAYERS)
}

fn help_line(command: &Command) -> String {
    format!("{}: {}", command.usage(), command.help())
}

impl Game {
    fn mods_commands(&self) -> Vec<Command> {
        self.hooks.free().flat_map(|(_, running)| running.described_commands()).collect()
    }

    fn stock_player_commands(&self) -> impl Iterator<Item = Command> + use<> {
        let dialect = self.dialect;
        [player::ANY_TIME, player::IN_PLAY].into_iter().flat_map(move |table| Stock::described(table, dialect))
    }

    /// Tells the server's console of every command, and the cgame of those that it does not know already.
    pub(crate) fn announce_commands(&self) {
        for mut command in Stock::described(console::COMMANDS, self.dialect) {
            command.operator_only().announce();
        }
        for mut command in self.stock_player_commands() {
            command.players_only().announce();
        }
        let own = self.mods_commands();
        for command in &own {
            command.announce();
        }
        let names: Vec<&str> = own.iter().filter(|command| is_for_players(command)).map(Command::name).collect();
        configstring::set(cs::COMMANDS, &names.join(" "));
    }

    /// Returns whether a mod has registered the command, and so has dealt with it.
    pub(super) fn run_mods_command(&mut self, client: Option<ClientNum>, words: &Words) -> bool {
        let outcome = self.ask_whole_mods(|running, game| running.run_command(game, client, words));
        if let Some(Err(mistake)) = &outcome {
            self.reply(client, &mistake.to_string());
        }
        outcome.is_some()
    }

    /// Prints any number of lines to a client, or to the server's console.
    fn reply(&self, client: Option<ClientNum>, text: &str) {
        let Some(client) = client else {
            return text::uncoloured(text).lines().for_each(|line| log!("{line}"));
        };
        // A client has room for only so many commands on their way, so each takes as many lines as it can.
        let mut lines = text.lines().peekable();
        while let Some(mut page) = lines.next().map(str::to_owned) {
            while let Some(line) = lines.next_if(|line| page.len() + line.len() < MAX_COMMAND - 32) {
                page = format!("{page}\n{line}");
            }
            self.print(client, &page);
        }
    }

    /// Describes one command, or else the mods' commands and the names of the rest.
    pub(super) fn show_help(&self, client: ClientNum, name: &str) -> Result<(), Refusal> {
        let own = self.mods_commands().into_iter().filter(is_for_players);
        let lines = if name.is_empty() {
            let names: Vec<String> = self.stock_player_commands().map(|command| command.name().to_owned()).collect();
            own.map(|command| help_line(&command))
                .chain([format!("Type help and one of: {}", names.join(" "))])
                .collect()
        } else {
            let found = own.chain(self.stock_player_commands()).find(|it| it.name().eq_ignore_ascii_case(name));
            vec![help_line(&found.ok_or_else(|| Refusal::UnknownCommand(name.to_owned()))?)]
        };
        self.reply(Some(client), &lines.join("\n"));
        Ok(())
    }
}
