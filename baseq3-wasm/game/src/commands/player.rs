//! The commands of a client.

use fragbox_guest::client;

use super::{Outcome, Refusal};
use crate::client::{Presence, View};
use crate::modes::spaced;
use crate::prelude::*;
use crate::text;

const TEAM_CHANGE_INTERVAL: i32 = 5000;
const MAPS_ON_A_PAGE: usize = 10;

pub(super) fn team_title(team: Team) -> &'static str {
    ["Free", "Red", "Blue", "Spectator"][team.index()]
}

impl Game {
    #[doc(alias = "ClientCommand")]
    pub(crate) fn client_command(&mut self, client: ClientNum, words: &Words) {
        if self.clients[client].presence != Presence::InGame
            || self.mods_take(|running, game| running.client_command(game, client, words))
        {
            return;
        }
        if let Err(reason) = self.run_client_command(client, words) {
            self.print(client, &reason.to_string());
        }
    }

    fn run_client_command(&mut self, client: ClientNum, words: &Words) -> Outcome {
        let name = words.word(0).to_ascii_lowercase();
        let is_openarena = self.is_openarena();
        match name.as_str() {
            "say" => self.chat(client, Audience::Everybody, &words.rest(1)),
            "say_team" => self.chat(client, Audience::Team, &words.rest(1)),
            "tell" => self.tell(client, words)?,
            "vsay" | "vsay_team" | "vtell" | "vosay" | "vosay_team" | "votell" | "vtaunt" if is_openarena => {
                self.voice_command(client, &name, words)?;
            }
            "score" => self.send_scores(client),
            "acc" if is_openarena => self.send_accuracy(client),
            "getmappage" if is_openarena => self.send_map_page(client, text::integer(words.word(1))),
            // In the intermission any other command is taken for chat, as on a stock server.
            _ if self.phase.is_intermission() => self.chat(client, Audience::Everybody, &words.rest(0)),
            "give" | "god" | "notarget" | "noclip" | "setviewpos" | "levelshot" => self.cheat(client, &name, words)?,
            "kill" if self.is_paused() => return Err(Refusal::Paused),
            "kill" => self.commit_suicide(client),
            "team" => self.team_command(client, words)?,
            "teamtask" => self.set_team_task(client, text::integer(words.word(1))),
            "follow" if words.len() > 1 => {
                self.follow(client, self.find_client(words.word(1)).map_err(Refusal::NoSuchPlayer)?)
            }
            "follow" => self.stop_following(client),
            "freespectator" if is_openarena => self.stop_following(client),
            "follownext" => self.follow_in_turn(client, 1),
            "followprev" => self.follow_in_turn(client, -1),
            "where" => {
                let origin = self.tables[client].origin.as_ivec3();
                self.print(client, &format!("({} {} {})", origin.x, origin.y, origin.z));
            }
            "callvote" => self.call_vote(client, words)?,
            "vote" => self.cast_vote(client, Team::Free, words.word(1))?,
            "callteamvote" => self.call_team_vote(client, words)?,
            "teamvote" => self.cast_team_vote(client, words.word(1))?,
            "gc" => self.give_order(client, words)?,
            "stats" => self.print(client, &format!("Accuracy: {}%", self.clients[client].accuracy.percent())),
            _ => return Err(Refusal::UnknownCommand(words.word(0).to_owned())),
        }
        Ok(())
    }

    #[doc(alias = "Cmd_Kill_f")]
    fn commit_suicide(&mut self, client: ClientNum) {
        let hit = self.blame_push(Hit::fatal(client.entity(), MeansOfDeath::Suicide));
        self.kill(client, Hit { attacker: hit.attacker.or(Some(client)), ..hit });
    }

    #[doc(alias = "Cmd_Team_f")]
    fn team_command(&mut self, client: ClientNum, words: &Words) -> Outcome {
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
        let files = files::list("maps", ".bsp");
        let mut maps: Vec<&str> = files.iter().filter_map(|file| Some(file.rsplit_once('.')?.0)).collect();
        maps.retain(|map| super::proposal::is_map_name(map));
        maps.sort_unstable();
        let page = usize::try_from(page).ok().filter(|&page| page < maps.len().div_ceil(MAPS_ON_A_PAGE)).unwrap_or(0);
        let names = maps.into_iter().skip(page * MAPS_ON_A_PAGE).chain(std::iter::repeat("---")).take(MAPS_ON_A_PAGE);
        self.send(client, &format!("mappage {page} {}", names.collect::<Vec<_>>().join(" ")));
    }
}
