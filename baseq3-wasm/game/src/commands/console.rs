//! The commands of the server's console and of rcon.

use fragbox_guest::{client, state};

use super::chat::MAX_MESSAGE;
use super::registry::Stock;
use super::{Handled, Refusal, bans};
use crate::prelude::*;
use crate::{bots, text};

type Handler = fn(&mut Game, &Words) -> Handled;

const fn command(usage: &'static str, help: &'static str, handler: Handler) -> Stock<Handler> {
    Stock::new(usage, help, handler)
}

#[rustfmt::skip]
#[allow(clippy::unit_arg, reason = "a handler that cannot fail is then one line")]
pub(super) const COMMANDS: &[Stock<Handler>] = &[
    command("addbot NAME [SKILL] [TEAM] [DELAY] [ALIAS]", "Adds a bot, of a skill from 1 to 5.", |game, words| Ok(bots::add_on_command(game, words))),
    command("botlist", "Lists the bots that can be added.", |game, _| Ok(bots::print_roster(game))),
    command("forceteam PLAYER red|blue|free|spectator", "Moves a player.", Game::force_team),
    command("addip MASK", "Adds addresses to g_banIPs.", |_, words| bans::add(words)),
    command("removeip MASK", "Takes addresses out of g_banIPs.", |_, words| bans::remove(words)),
    command("listip", "Prints g_banIPs.", |_, _| Ok(bans::list())),
    command("entitylist", "Lists the entities.", |game, _| Ok(game.list_entities())),
    command("game_memory", "Prints the size of the game's state.", |game, _| Ok(game.print_size())),
    command("abort_podium", "Cuts the winner's celebration short.", |game, _| Ok(game.abort_podium())),
    command("say TEXT...", "Talks to everybody.", |game, words| Ok(game.print_all(&format!("server: {}", words.rest(1))))),
    command("cp TEXT...", "Shows text in the centre of every screen.", |game, words| Ok(game.centre_print_all(&words.rest(1)))).in_baseoa(),
    command("chat TEXT...", "Sends a line of chat with no name.", |game, words| Ok(game.chat_as_nobody(&words.rest(1)))).in_baseoa(),
    command("say_team r|b|f|s TEXT...", "Talks to one team.", |game, words| game.talk_to_team(words)).in_baseoa(),
    command("eject PLAYER|-1 [REASON...]", "Drops a player, or with -1 everybody.", |game, words| game.eject(words.word(1), &words.rest(2))).in_baseoa(),
    command("clientkick_game SLOT", "Drops a player.", |game, words| game.eject(words.word(1), "")).in_baseoa(),
    command("shuffle", "Evens the teams out, and restarts.", |game, _| game.shuffle_on_command()).in_baseoa(),
    command("endgamenow", "Ends the match as it stands.", |game, _| Ok(game.end_match("Ended by the operator."))).in_baseoa(),
];

impl Game {
    /// Returns whether the command is one of the game's.
    #[doc(alias = "ConsoleCommand")]
    pub(crate) fn console_command(&mut self, words: &Words) -> bool {
        if self.mods_take(|running, game| running.console_command(game, words)) || self.run_mods_command(None, words) {
            return true;
        }
        match Stock::find(COMMANDS, words.word(0), self.dialect) {
            Some(handler) => handler(self, words).unwrap_or_else(|reason| log!("{reason}")),
            None if self.is_openarena() => return false,
            None => self.print_all(&format!("server: {}", words.rest(0))),
        }
        true
    }

    fn print_size(&self) {
        log!("Game memory status: the state takes {} bytes", state::save(self).len());
    }

    fn chat_as_nobody(&self, message: &str) {
        let message = format!("{:.MAX_MESSAGE$}", text::plain(message));
        client::broadcast(&format!("chat \"{message}\""));
        self.log(format_args!("chat: {message}"));
    }

    fn talk_to_team(&self, words: &Words) -> Handled {
        let letter = words.word(1).get(..1).unwrap_or_default().to_ascii_uppercase();
        let team =
            Team::ALL.iter().find(|team| words.len() > 2 && !letter.is_empty() && team.name().starts_with(&letter));
        let &team = team.ok_or(Refusal::Usage("Usage: say_team r|b|f|s <text>"))?;
        let message = format!("{:.MAX_MESSAGE$}", text::plain(&words.rest(2)));
        for member in self.clients.on_team(team) {
            self.send(member, &format!("tchat \"(console): ^5{message}\""));
        }
        self.log(format_args!("sayteam: [{letter}] console: ^5{message}"));
        Ok(())
    }

    fn eject(&self, who: &str, reason: &str) -> Handled {
        let clients = match who {
            "-1" => self.clients.present(),
            _ => [self.find_client(who).map_err(Refusal::NoSuchPlayer)?].into_iter().collect(),
        };
        let reason = if reason.is_empty() { "was kicked".to_owned() } else { text::plain(reason) };
        clients.for_each(|client| client::drop(client, &reason));
        Ok(())
    }

    fn shuffle_on_command(&mut self) -> Handled {
        if !self.game_type.has_teams() {
            return Err(Refusal::NotATeamGame);
        }
        self.shuffle_teams();
        Ok(())
    }

    fn force_team(&mut self, words: &Words) -> Handled {
        let [_, name, wish, ..] = &words[..] else { return Err(Refusal::Usage("Usage: forceteam <player> <team>")) };
        let client = self.find_client(name).map_err(Refusal::NoSuchPlayer)?;
        let (team, view) = self.place_for(client, wish);
        self.set_team(client, team, view);
        Ok(())
    }

    pub(crate) fn list_entities(&self) {
        for (number, entity) in self.entities.iter() {
            let kind = format!("{:?}", self.tables[number].state.kind());
            log!("{:3}: {kind:<16}{}", number.raw(), text::plain(&entity.classname));
        }
    }
}
