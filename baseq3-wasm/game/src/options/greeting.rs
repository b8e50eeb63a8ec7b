//! What OpenArena's client is told as it enters, and the cvars that say who is there.

use fragbox_guest::{configstring, cvar};

use super::CustomVote;
use crate::prelude::*;
use crate::settings::declare;
use crate::{lists, text};

const PEOPLE: &str = "g_humanplayers";
const TEAM_LISTS: [(Team, &str); 2] = [(Team::Red, "g_redTeamClientNumbers"), (Team::Blue, "g_blueTeamClientNumbers")];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Greeting;

impl Mod for Greeting {
    fn name() -> String {
        "(greeting)".to_owned()
    }

    fn started(&mut self, game: &mut Game) {
        if !game.is_openarena() {
            return;
        }
        for name in TEAM_LISTS.map(|(_, name)| name).into_iter().chain([PEOPLE]) {
            declare(name, "0", CvarFlags::ROM);
        }
        publish_rosters(game, None);
        let music = game.policies.music.get();
        if !music.is_empty() && !music.eq_ignore_ascii_case("none") {
            configstring::set(cs::MUSIC, &text::plain(music));
        }
    }

    fn entered(&mut self, game: &mut Game, client: ClientNum) {
        if !game.is_openarena() {
            return;
        }
        publish_rosters(game, Some(client));
        if game.clients[client].is_bot {
            return;
        }
        let greeting = lists::text_in(game.policies.greeting_file.get()).unwrap_or_default();
        if !greeting.trim().is_empty() {
            game.centre_print(client, &greeting);
        }
        let votes = CustomVote::menu(game);
        if !votes.is_empty() {
            game.send(client, &format!("customvotes {votes}"));
        }
    }

    fn left(&mut self, game: &mut Game, _: ClientNum) {
        if game.is_openarena() {
            publish_rosters(game, None);
        }
    }
}

/// A client sends its voice only to the slots that the command `team` names.
fn publish_rosters(game: &Game, newcomer: Option<ClientNum>) {
    cvar::set(PEOPLE, game.clients.in_game().filter(|&client| !game.clients[client].is_bot).count());
    if !game.game_type.has_teams() {
        return;
    }
    for (team, name) in TEAM_LISTS {
        let slots: Vec<String> = game.clients.on_team(team).map(|member| member.to_string()).collect();
        let list = slots.join(",");
        let has_changed = cvar::text(name) != list;
        cvar::set(name, &list);
        for member in game.clients.on_team(team).filter(|&member| has_changed || Some(member) == newcomer) {
            game.send(member, &format!("team \"{list}\""));
        }
    }
}
