//! What a client says of itself, and what the others are told of it.

use fragbox_guest::{client, configstring};

use super::Presence;
use crate::prelude::*;
use crate::text;

/// Each value in a player's configstring is cut to this, so that nobody can fill the gamestate.
const MAX_VALUE: usize = 63;

sparse! {
    /// The part of a userinfo that the game acts on.
    pub struct Profile {
        /// With its colour codes. It holds nothing that could end a key, a command or a line.
        pub name: String,
        /// From 1 to 100: the maximum health, and the percentage of damage dealt.
        pub handicap: i32,
        /// OpenArena's identity for the client; empty if it has none.
        pub guid: String,
        /// Whether it runs in the server's own process.
        pub is_local: bool,
        pub(crate) predicts_pickups: bool,
        pub(crate) wants_overlay: bool,
    }
}

impl Profile {
    fn read(userinfo: &Info) -> Self {
        let number = |key| userinfo.get(key).map(text::integer);
        Self {
            name: text::player_name(userinfo.value("name")),
            handicap: number("handicap").filter(|handicap| (1..=100).contains(handicap)).unwrap_or(100),
            guid: userinfo.value("cl_guid").chars().filter(char::is_ascii_alphanumeric).take(32).collect(),
            is_local: userinfo.value("ip") == "localhost",
            predicts_pickups: number("cg_predictItems").is_some_and(|wanted| wanted != 0),
            wants_overlay: number("teamoverlay") != Some(0),
        }
    }
}

impl Game {
    /// Reads a client's userinfo, and tells everybody of it and of the client's session.
    pub(crate) fn read_userinfo(&mut self, client: ClientNum) {
        if !self.clients[client].is_present() {
            return;
        }
        let userinfo = client::userinfo(client);
        let old = std::mem::replace(&mut self.clients[client].profile, Profile::read(&userinfo));
        let record = &self.clients[client];
        if record.presence == Presence::InGame && old.name != record.profile.name {
            self.print_all(&format!("{}^7 renamed to {}", old.name, record.profile.name));
        }
        if old.handicap != record.profile.handicap {
            *self.tables[client].stat_mut(self.dialect, Stat::MaxHealth) = record.profile.handicap;
        }

        let published = self.public_info(client, &userinfo).to_string().split_off(1);
        configstring::set(cs::PLAYERS + client.index(), &published);
        let identity = if self.is_openarena() { format!("\\id\\{}", record.profile.guid) } else { String::new() };
        self.log(format_args!("ClientUserinfoChanged: {client} {published}{identity}"));
    }

    /// The keys are in the order that log parsers expect.
    fn public_info(&self, client: ClientNum, userinfo: &Info) -> Info {
        let record = &self.clients[client];
        let given = |key: &str| text::plain(userinfo.value(key)).chars().take(MAX_VALUE).collect::<String>();
        let look = |key: &str| {
            let for_teams = if self.game_type.has_teams() { given(&format!("team_{key}")) } else { String::new() };
            if for_teams.is_empty() { given(key) } else { for_teams }
        };
        let mut info = Info::default();
        info.set("n", &record.profile.name);
        info.set("t", record.session.team.raw());
        info.set("model", look("model"));
        info.set("hmodel", look("headmodel"));
        if !record.is_bot {
            info.set("g_redteam", given("g_redteam"));
            info.set("g_blueteam", given("g_blueteam"));
        }
        // In instagib a trail shows its shooter's side.
        let colour = |key: &str| match record.session.team {
            Team::Red if self.is_instagib() => "4".to_owned(),
            Team::Blue if self.is_instagib() => "1".to_owned(),
            _ => given(key),
        };
        info.set("c1", colour("color1"));
        info.set("c2", colour("color2"));
        info.set("hc", record.profile.handicap);
        info.set("w", record.session.wins);
        info.set("l", record.session.losses);
        if record.is_bot {
            let width = if self.is_openarena() { 5 } else { 4 };
            info.set("skill", format_args!("{:width$.2}", text::number(userinfo.value("skill"))));
        }
        info.set("tt", text::integer(userinfo.value("teamtask")));
        info.set("tl", i32::from(record.session.is_leader));
        info
    }
}
