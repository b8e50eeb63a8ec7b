//! Admin levels, kicks, bans, mutes and an audit trail, on any game. It takes over OpenArena's `admin.dat`.
//!
//! A GUID only says whose [account](accounts) a player claims. The level counts once they have given its secret, and until they
//! disconnect. All that must last is in the store and is read from there, so that matches can share it.

mod accounts;
mod audit;
mod commands;
mod config;
mod dat;
mod guesses;
mod identity;
mod import;
mod rows;
mod sanctions;
mod span;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use accounts::Account;
use config::Config;
use fragbox_plugin::admin::LEVEL_OF;
use fragbox_plugin::prelude::*;
use guesses::Guesses;
use identity::Identity;
use sanctions::{Kind, Sanctions};

/// How many of those who have left can still be found by name.
const NAME_LOG_LENGTH: usize = 128;
/// The flag of those who may join a team that is locked.
const JOINS_ANY_TEAM: char = '5';

#[derive(Default, Serialize, Deserialize)]
pub struct Admin {
    config: Config,
    visits: BTreeMap<Player, Visit>,
    /// The latest first.
    departed: VecDeque<Visit>,
    guesses: Guesses,
    locked_teams: BTreeSet<Team>,
}

/// One person's stay. It goes by what they connected with, since a client can change its GUID at any time.
#[derive(Clone, Serialize, Deserialize)]
struct Visit {
    /// Names the account that they claim.
    id: String,
    identity: Identity,
    name: String,
    is_logged_in: bool,
    /// Whether a mute was on them when that was last looked up.
    may_be_muted: bool,
}

impl Plugin for Admin {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&import::FILE);
        commands::register(registry, &self.config);
        registry.answer(&LEVEL_OF, |admin, _, _, player| admin.level_of(player));
    }

    fn level_of(&self, player: Player) -> i32 {
        self.account_of(player).map_or(0, |account| account.level)
    }

    fn started(&mut self, server: &mut Server) {
        for player in server.people() {
            self.arrived(server, player);
        }
        for kind in [Kind::Ban, Kind::Mute, Kind::Warning] {
            Sanctions::new(server, kind).sweep();
        }
        self.config = Config::load();
        for line in self.read_file(server) {
            log!("admin: {line}");
        }
    }

    fn arrived(&mut self, server: &mut Server, player: Player) {
        let identity = Identity::of(player);
        let may_be_muted = !Sanctions::new(server, Kind::Mute).on(&identity).is_empty();
        let visit = Visit { id: player.id(), identity, name: player.name(), is_logged_in: false, may_be_muted };
        self.visits.insert(player, visit);
    }

    fn connecting(&mut self, server: &mut Server, player: Player) -> Result<(), String> {
        self.ban_notice(server, player).map_or(Ok(()), |notice| Err(format!("You are {notice}")))
    }

    fn entered(&mut self, server: &mut Server, player: Player) {
        match self.visits.get(&player).and_then(|visit| Account::load(&visit.id)) {
            Some(Account { level: 1.., proof: Some(_), .. }) => {
                server.print(player, "To act as an admin, type ^3/!login SECRET^7 at your console.");
            }
            Some(Account { level: 1.., .. }) => {
                server.print(player, "Your admin level counts once the operator has given you a secret.");
            }
            _ => {}
        }
    }

    fn left(&mut self, _: &mut Server, player: Player) {
        if let Some(visit) = self.visits.remove(&player) {
            self.departed.retain(|earlier| earlier.identity != visit.identity);
            self.departed.push_front(Visit { name: player.name(), is_logged_in: false, ..visit });
            self.departed.truncate(NAME_LOG_LENGTH);
        }
    }

    fn level_started(&mut self, _: &mut Server, restart: bool) {
        if !restart {
            self.locked_teams.clear();
        }
    }

    fn client_command(&mut self, server: &mut Server, player: Player, words: &mut Words) -> Verdict {
        let verb = words.word(0).to_ascii_lowercase();
        if is_speech(&verb) && self.is_muted(server, player) {
            server.print(player, "You are muted.");
            return Verdict::Deny;
        }
        // Only the plugins' commands are let through, and those never reach the game.
        let is_registered = |name: &str| server.commands().iter().any(|(_, command)| command.name() == name);
        Verdict::allow_if(verb.strip_prefix('!').is_none_or(|name| !game_has_admins(server) || is_registered(name)))
    }

    fn chat(&mut self, server: &mut Server, chat: &mut Chat) -> Verdict {
        if chat.text.trim_start().starts_with('!') && game_has_admins(server) {
            // It looks the same, and is no command to the game. Plugins go by what was typed.
            chat.text.insert_str(0, "^2");
        }
        Verdict::Allow
    }

    /// A new name is announced, so it would be a way to talk.
    fn userinfo(&mut self, server: &mut Server, player: Player, userinfo: &mut Info) -> Verdict {
        if self.is_muted(server, player) {
            userinfo.set("name", player.userinfo().value("name"));
        }
        Verdict::Allow
    }

    fn before_team_change(&mut self, server: &mut Server, player: Player, wanted: &str) -> Verdict {
        let is_locked = match team_named(wanted) {
            Some(Team::Spectator) => false,
            Some(team @ (Team::Red | Team::Blue)) if server.has_teams() => self.locked_teams.contains(&team),
            // The game would choose.
            _ => !self.locked_teams.is_empty(),
        };
        if is_locked && !self.has_flag(player, JOINS_ANY_TEAM) {
            server.print(player, "That team is locked.");
            return Verdict::Deny;
        }
        Verdict::Allow
    }
}

impl Admin {
    /// `None` for a bot, whose slot may still have the visit of somebody who was turned away.
    fn visit(&self, player: Player) -> Option<&Visit> {
        self.visits.get(&player).filter(|_| player.is_connected() && !player.is_bot())
    }

    /// `None` unless they have proved that it is theirs.
    fn account_of(&self, player: Player) -> Option<Account> {
        let visit = self.visit(player).filter(|visit| visit.is_logged_in)?;
        Account::load(&visit.id).filter(Account::is_admin)
    }

    fn has_flag(&self, player: Player, flag: char) -> bool {
        self.config.grants(&self.account_of(player).unwrap_or_default(), flag)
    }

    fn is_muted(&mut self, server: &Server, player: Player) -> bool {
        let Some(visit) = self.visits.get_mut(&player).filter(|it| it.may_be_muted && !player.is_bot()) else {
            return false;
        };
        visit.may_be_muted = !Sanctions::new(server, Kind::Mute).on(&visit.identity).is_empty();
        visit.may_be_muted
    }

    /// Why a player is not to be here, if so. An admin who has logged in is spared a ban on the address alone.
    fn ban_notice(&self, server: &Server, player: Player) -> Option<String> {
        let mut identity =
            self.visits.get(&player).map_or_else(|| Identity::of(player), |visit| visit.identity.clone());
        if self.account_of(player).is_some() {
            identity.address = None;
        }
        let bans = Sanctions::new(server, Kind::Ban).on(&identity);
        let longest = bans.into_iter().max_by_key(|ban| ban.expires.unwrap_or(i64::MAX))?;
        Some(format!("banned {}", longest.terms(server.unix_time())))
    }

    fn drop_the_banned(&self, server: &mut Server) {
        for player in server.people() {
            if let Some(notice) = self.ban_notice(server, player) {
                server.kick(player, format_args!("was {notice}"));
            }
        }
    }
}

/// Whether a client command shows others what a player says. Mods add their own, such as `say_teamnl` and `vtell`.
fn is_speech(verb: &str) -> bool {
    let others = ["callteamvote", "callvote", "gc", "m", "me", "msg", "vtaunt"];
    verb.contains("say") || verb.contains("tell") || others.contains(&verb)
}

/// OpenArena's own game obeys `!` commands too, from anybody who has an admin's GUID.
fn game_has_admins(server: &Server) -> bool {
    !server.cvar("g_admin").is_empty()
}

fn team_named(word: &str) -> Option<Team> {
    match word.to_ascii_lowercase().as_str() {
        "r" | "red" => Some(Team::Red),
        "b" | "blue" => Some(Team::Blue),
        "f" | "free" => Some(Team::Free),
        "s" | "spectator" | "score" | "scoreboard" | "follow1" | "follow2" => Some(Team::Spectator),
        _ => None,
    }
}

fragbox_plugin::export!(
    Admin,
    name = "admin",
    rights = [
        "connections",
        "kick",
        "commands",
        "userinfo",
        "act",
        "command:forceteam",
        "command:map_now",
        "command:map_restart",
        "command:map_skip",
        "file:admin.dat",
    ]
);
