//! The commands of the server's console and of rcon.

use fragbox_guest::{client, state};

use super::chat::MAX_MESSAGE;
use super::{Outcome, Refusal, bans};
use crate::prelude::*;
use crate::{bots, text};

impl Game {
    /// Returns whether the command is one of the game's.
    #[doc(alias = "ConsoleCommand")]
    pub(crate) fn console_command(&mut self, words: &Words) -> bool {
        if self.mods_take(|running, game| running.console_command(game, words)) || bots::console_command(self, words) {
            return true;
        }
        self.run_console_command(words).unwrap_or_else(|reason| {
            log!("{reason}");
            true
        })
    }

    fn run_console_command(&mut self, words: &Words) -> Result<bool, Refusal> {
        let is_openarena = self.is_openarena();
        match words.word(0).to_ascii_lowercase().as_str() {
            "entitylist" => self.list_entities(),
            "forceteam" => self.force_team(words)?,
            "game_memory" => log!("Game memory status: the state takes {} bytes", state::save(self).len()),
            "abort_podium" => self.abort_podium(),
            "addip" => bans::add(words)?,
            "removeip" => bans::remove(words)?,
            "listip" => bans::list(),
            "say" => self.print_all(&format!("server: {}", words.rest(1))),
            "cp" if is_openarena => self.centre_print_all(&words.rest(1)),
            "chat" if is_openarena => {
                let message = format!("{:.MAX_MESSAGE$}", text::plain(&words.rest(1)));
                client::broadcast(&format!("chat \"{message}\""));
                self.log(format_args!("chat: {message}"));
            }
            "shuffle" if is_openarena && self.game_type.has_teams() => self.shuffle_teams(),
            "endgamenow" if is_openarena => self.end_match("Ended by the operator."),
            _ if is_openarena => return Ok(false),
            _ => self.print_all(&format!("server: {}", words.rest(0))),
        }
        Ok(true)
    }

    fn force_team(&mut self, words: &Words) -> Outcome {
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
