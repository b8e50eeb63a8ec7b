//! The commands of a client.

use fragbox_guest::client;

use super::registry::Stock;
use super::{Handled, Refusal};
use crate::client::{Presence, View};
use crate::modes::spaced;
use crate::prelude::*;
use crate::{options, text};

const TEAM_CHANGE_INTERVAL: i32 = 5000;
const MAPS_ON_A_PAGE: usize = 10;

pub(super) fn team_title(team: Team) -> &'static str {
    ["Free", "Red", "Blue", "Spectator"][team.index()]
}

type Handler = fn(&mut Game, ClientNum, &Words) -> Handled;

const fn command(usage: &'static str, help: &'static str, handler: Handler) -> Stock<Handler> {
    Stock::new(usage, help, handler)
}

/// Those that work in the intermission too.
#[rustfmt::skip]
#[allow(clippy::unit_arg, reason = "a handler that cannot fail is then one line")]
pub(super) const ANY_TIME: &[Stock<Handler>] = &[
    command("help [COMMAND]", "Lists the commands, or describes one.", |game, client, words| game.show_help(client, words.word(1))),
    command("say TEXT...", "Talks to everybody.", |game, client, words| Ok(game.chat(client, Audience::Everybody, &words.rest(1)))),
    command("say_team TEXT...", "Talks to your team.", |game, client, words| Ok(game.chat(client, Audience::Team, &words.rest(1)))),
    command("tell PLAYER TEXT...", "Talks to one player.", Game::tell),
    command("score", "Asks for the scoreboard.", |game, client, _| Ok(game.send_scores(client))),
    command("vsay PHRASE", "Plays a recorded phrase to everybody.", Game::voice_command).in_baseoa(),
    command("vsay_local PHRASE", "As vsay.", Game::voice_command).in_baseoa(),
    command("vosay_local PHRASE", "As vosay.", Game::voice_command).in_baseoa(),
    command("vsay_team PHRASE", "Plays a recorded phrase to your team.", Game::voice_command).in_baseoa(),
    command("vtell PLAYER PHRASE", "Plays a recorded phrase to one player.", Game::voice_command).in_baseoa(),
    command("vosay PHRASE", "As vsay, with no text.", Game::voice_command).in_baseoa(),
    command("vosay_team PHRASE", "As vsay_team, with no text.", Game::voice_command).in_baseoa(),
    command("votell PLAYER PHRASE", "As vtell, with no text.", Game::voice_command).in_baseoa(),
    command("vtaunt", "Taunts your killer, or everybody.", Game::voice_command).in_baseoa(),
    command("acc", "Asks for your accuracy with each weapon.", |game, client, _| Ok(game.send_accuracy(client))).in_baseoa(),
    command("getmappage PAGE", "Asks for ten maps, for the menu of votes.", |game, client, words| Ok(game.send_map_page(client, text::integer(words.word(1))))).in_baseoa(),
];

#[rustfmt::skip]
#[allow(clippy::unit_arg, reason = "a handler that cannot fail is then one line")]
pub(super) const IN_PLAY: &[Stock<Handler>] = &[
    command("team [red|blue|free|spectator]", "Joins a side, or says which you are on.", Game::team_command),
    command("teamtask NUMBER", "Tells your team what you mean to do.", |game, client, words| Ok(game.set_team_task(client, text::integer(words.word(1))))),
    command("gc PLAYER ORDER", "Gives a player one of the orders 0 to 6.", Game::give_order),
    command("kill", "Ends your life.", |game, client, _| game.commit_suicide(client)),
    command("follow [PLAYER]", "Watches through a player's eyes, or stops.", Game::follow_command),
    command("follownext", "Watches the next player.", |game, client, _| Ok(game.follow_in_turn(client, 1))),
    command("followprev", "Watches the player before.", |game, client, _| Ok(game.follow_in_turn(client, -1))),
    command("freespectator", "Stops following.", |game, client, _| Ok(game.stop_following(client))).in_baseoa(),
    command("where", "Prints where you are.", |game, client, _| Ok(game.print_position(client))),
    command("stats", "Prints your accuracy.", |game, client, _| Ok(game.print_accuracy(client))),
    command("callvote SUBJECT [VALUE...]", "Calls a vote.", Game::call_vote),
    command("vote yes|no", "Votes.", |game, client, words| game.cast_vote(client, Team::Free, words.word(1))),
    command("callteamvote leader [PLAYER]", "Calls a vote for your team's leader.", Game::call_team_vote),
    command("teamvote yes|no", "Votes in your team's vote.", |game, client, words| game.cast_team_vote(client, words.word(1))),
    command("give WHAT...", "A cheat: gives an item, or all, health, weapons, ammo or armor.", Game::cheat),
    command("god", "A cheat: nothing hurts you.", Game::cheat),
    command("notarget", "A cheat: bots leave you alone.", Game::cheat),
    command("noclip", "A cheat: you fly through walls.", Game::cheat),
    command("setviewpos X Y Z YAW", "A cheat: puts you anywhere.", Game::cheat),
    command("levelshot", "A cheat: takes the map's picture for the menu.", Game::cheat),
];

impl Game {
    #[doc(alias = "ClientCommand")]
    pub(crate) fn client_command(&mut self, client: ClientNum, words: &Words) {
        if self.clients[client].presence != Presence::InGame
            || self.mods_take(|running, game| running.client_command(game, client, words))
            || self.run_mods_command(Some(client), words)
        {
            return;
        }
        if let Err(reason) = self.run_client_command(client, words) {
            self.print(client, &reason.to_string());
        }
    }

    fn run_client_command(&mut self, client: ClientNum, words: &Words) -> Handled {
        let name = words.word(0);
        if let Some(handler) = Stock::find(ANY_TIME, name, self.dialect) {
            return handler(self, client, words);
        }
        // In the intermission any other command is taken for chat, as on a stock server.
        if self.phase.is_intermission() {
            self.chat(client, Audience::Everybody, &words.rest(0));
            return Ok(());
        }
        let handler =
            Stock::find(IN_PLAY, name, self.dialect).ok_or_else(|| Refusal::UnknownCommand(name.to_owned()))?;
        handler(self, client, words)
    }

    fn print_position(&self, client: ClientNum) {
        let origin = self.tables[client].origin.as_ivec3();
        self.print(client, &format!("({} {} {})", origin.x, origin.y, origin.z));
    }

    fn print_accuracy(&self, client: ClientNum) {
        self.print(client, &format!("Accuracy: {}%", self.clients[client].accuracy.percent()));
    }

    fn follow_command(&mut self, client: ClientNum, words: &Words) -> Handled {
        match words.get(1) {
            Some(name) => self.follow(client, self.find_client(name).map_err(Refusal::NoSuchPlayer)?),
            None => self.stop_following(client),
        }
        Ok(())
    }

    #[doc(alias = "Cmd_Kill_f")]
    fn commit_suicide(&mut self, client: ClientNum) -> Handled {
        if self.is_paused() {
            return Err(Refusal::Paused);
        }
        let hit = self.blame_push(Hit::fatal(client.entity(), MeansOfDeath::Suicide));
        self.kill(client, Hit { attacker: hit.attacker.or(Some(client)), ..hit });
        Ok(())
    }

    #[doc(alias = "Cmd_Team_f")]
    fn team_command(&mut self, client: ClientNum, words: &Words) -> Handled {
        if words.len() != 2 {
            return Err(Refusal::StaysOnTeam(self.team(client)));
        }
        if self.within(TEAM_CHANGE_INTERVAL, self.clients[client].changed_team_at) {
            return Err(Refusal::SwitchedTooSoon);
        }
        let (team, view) = self.place_for(client, words.word(1));
        if self.would_unbalance(client, team) {
            self.centre_print(client, &format!("{} team has too many players.\n", team_title(team)));
        } else if self.change_team(client, team, view) {
            self.clients[client].changed_team_at = Some(self.time);
        }
        Ok(())
    }

    /// A change of the player's own choosing, which in a duel is giving up. Returns whether the mods allowed it.
    fn change_team(&mut self, client: ClientNum, team: Team, view: View) -> bool {
        if !self.mods_allow(|running, game| running.before_team_change(game, client, team)) {
            return false;
        }
        if self.game_type == GameType::Tournament && self.team(client) == Team::Free && team != Team::Free {
            self.clients[client].session.losses += 1;
        }
        self.set_team(client, team, view);
        true
    }

    fn set_team_task(&mut self, client: ClientNum, task: i32) {
        let mut userinfo = client::userinfo(client);
        userinfo.set("teamtask", task);
        client::set_userinfo(client, &userinfo);
        self.read_userinfo(client);
    }

    fn become_spectator(&mut self, client: ClientNum) -> bool {
        self.is_spectator(client) || self.change_team(client, Team::Spectator, View::Free)
    }

    #[doc(alias = "Cmd_Follow_f")]
    fn follow(&mut self, client: ClientNum, player: ClientNum) {
        if player != client && self.clients[player].is_playing() && self.become_spectator(client) {
            self.clients[client].session.view = View::Player(player);
        }
    }

    fn follow_in_turn(&mut self, client: ClientNum, step: i32) {
        if self.become_spectator(client) {
            self.follow_next(client, step);
        }
    }

    /// Shots and hits with each weapon from the machinegun on.
    fn send_accuracy(&self, client: ClientNum) {
        let accuracy = &self.clients[self.followed_by(client).unwrap_or(client)].accuracy;
        let weapons = Weapon::all(self.dialect).filter(|&weapon| weapon >= Weapon::Machinegun);
        let tallies = weapons.map(|weapon| accuracy.with(weapon));
        self.send(client, &format!("accs{}", spaced(tallies.flat_map(|tally| [tally.shots, tally.hits]))));
    }

    /// One page of the maps, for the menu in which OpenArena's players call votes. Past the last comes the first.
    fn send_map_page(&self, client: ClientNum, page: i32) {
        let maps = options::votable_maps(self);
        let page = usize::try_from(page).ok().filter(|&page| page < maps.len().div_ceil(MAPS_ON_A_PAGE)).unwrap_or(0);
        let names = maps
            .iter()
            .map(String::as_str)
            .skip(page * MAPS_ON_A_PAGE)
            .chain(std::iter::repeat("---"))
            .take(MAPS_ON_A_PAGE);
        self.send(client, &format!("mappage {page} {}", names.collect::<Vec<_>>().join(" ")));
    }
}
