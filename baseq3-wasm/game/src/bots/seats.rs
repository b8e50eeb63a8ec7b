//! Bots coming and going: `addbot`, `bot_minplayers`, and the opponents of a single-player arena.

use baseq3_bots::Skill;
use fragbox_guest::{bot, client, cvar};

use super::roster::{self, Roster};
use crate::client::Presence;
use crate::prelude::*;
use crate::text;

/// The players of the last level are back by this time, so that they can be counted.
const FIRST_COUNT: i32 = 600;
const COUNT_INTERVAL: i32 = 250;
const DEFAULT_SKILL: f32 = 4.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Seats {
    /// The bots that have connected, and when each enters the game.
    waiting: Vec<(ClientNum, i32)>,
    /// The names of the arena's opponents, until they have been added.
    opponents: Vec<String>,
    count_at: i32,
}

impl Seats {
    pub fn vacate(&mut self, bot: ClientNum) {
        self.waiting.retain(|&(waiting, _)| waiting != bot);
    }
}

/// What `addbot` is told.
#[derive(Default)]
struct Request<'a> {
    /// Any bot will do if this is `None`.
    name: Option<&'a str>,
    skill: Skill,
    team: &'a str,
    delay: i32,
    alias: &'a str,
}

pub(super) fn open(game: &mut Game) {
    game.bots.seats.count_at = game.time + FIRST_COUNT;
    if game.game_type == GameType::SinglePlayer
        && let Some(arena) = roster::arena(game, &cvar::text("mapname"))
    {
        let [frags, minutes] = ["fraglimit", "timelimit"].map(|key| text::integer(arena.value(key)));
        game.settings.frag_limit.set(if frags == 0 && minutes == 0 { 10 } else { frags });
        game.settings.time_limit.set(minutes);
        game.bots.seats.opponents = arena.value("bots").split_whitespace().map(str::to_owned).collect();
    }
}

/// Lets in the bots whose delay is over, and now and then counts the players.
pub(super) fn update(game: &mut Game) {
    let now = game.time;
    let due: Vec<_> = game.bots.seats.waiting.extract_if(.., |&mut (_, time)| time <= now).collect();
    for (bot, _) in due {
        if game.clients[bot].presence == Presence::Connecting {
            game.begin(bot);
        }
    }
    if now >= game.bots.seats.count_at {
        game.bots.seats.count_at = now + COUNT_INTERVAL;
        game.bots.settings.update();
        if game.bots.settings.enabled.get() && !game.phase.is_over() {
            add_opponents(game);
            keep_minimum(game);
        }
    }
}

pub(crate) fn add_on_command(game: &mut Game, words: &Words) {
    game.bots.settings.update();
    if !game.bots.settings.enabled.get() {
        return log!("Bots are off: bot_enable is 0.");
    }
    if words.word(1).is_empty() {
        return log!("Usage: Addbot <botname> [skill 1-5] [team] [msec delay] [altname]");
    }
    let request = Request {
        name: Some(words.word(1)).filter(|name| !name.eq_ignore_ascii_case("random")),
        skill: words.get(2).map_or(DEFAULT_SKILL, |skill| text::number(skill)).into(),
        team: words.word(3),
        delay: text::integer(words.word(4)),
        alias: words.word(5),
    };
    add(game, &request);
}

fn add(game: &mut Game, request: &Request) {
    match try_add(game, request) {
        Ok(()) => {}
        Err(AddError::Undefined(name)) => log!("^1Error: Bot '{name}' not defined"),
        Err(AddError::ServerIsFull) => {
            log!("^1Unable to add bot. All player slots are in use; raise sv_maxclients for more.")
        }
        Err(AddError::Refused(reason)) => log!("^1{reason}"),
    }
}

enum AddError {
    /// No bot of this name is listed.
    Undefined(String),
    ServerIsFull,
    /// The game or a mod would not admit it, for this reason.
    Refused(String),
}

fn try_add(game: &mut Game, request: &Request) -> Result<(), AddError> {
    let roster = Roster::load(game);
    let entry = match request.name {
        Some(name) => roster.find(name).ok_or_else(|| AddError::Undefined(text::plain(name)))?,
        None => least_used(game, &roster),
    };
    let bot = bot::allocate(&mut game.tables).ok_or(AddError::ServerIsFull)?;
    client::set_userinfo(bot, &userinfo(&entry, request));
    if let Err(reason) = game.connect(bot, true, true) {
        bot::free(&mut game.tables, bot);
        return Err(AddError::Refused(reason));
    }
    if request.delay > 0 {
        game.bots.seats.waiting.push((bot, game.time.saturating_add(request.delay)));
    } else {
        game.begin(bot);
    }
    Ok(())
}

/// One of the bots of which the fewest are on the server.
fn least_used(game: &mut Game, roster: &Roster) -> Info {
    let uses =
        |entry: &Info| game.clients.present().filter(|&other| game.name(other) == roster::player_name(entry)).count();
    let fewest = roster.entries.iter().map(uses).min();
    let choices: Vec<_> = roster.entries.iter().filter(|entry| Some(uses(entry)) == fewest).collect();
    game.rng.pick(&choices).map(|&entry| entry.clone()).unwrap_or_default()
}

fn userinfo(entry: &Info, request: &Request) -> Info {
    let model = roster::model(entry);
    let skill = format!("{:.2}", request.skill.level());
    let head = entry.get("headmodel").unwrap_or(model);
    let handicap = request.skill.handicap().to_string();
    let keys = [
        ("name", if request.alias.is_empty() { roster::player_name(entry) } else { request.alias }),
        ("rate", "25000"),
        ("snaps", "20"),
        ("skill", &skill),
        ("handicap", &handicap),
        ("model", model),
        ("team_model", model),
        ("headmodel", head),
        ("team_headmodel", head),
        ("sex", entry.get("gender").unwrap_or("male")),
        ("color1", entry.get("color1").unwrap_or("4")),
        ("color2", entry.get("color2").unwrap_or("5")),
        ("team", request.team),
    ];
    let short = |value: &str| text::plain(value).chars().take(63).collect::<String>();
    keys.into_iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| (key, short(value))).collect()
}

/// An arena's opponents enter one by one. After a restart they are there already.
fn add_opponents(game: &mut Game) {
    let opponents = std::mem::take(&mut game.bots.seats.opponents);
    if game.bots.minds.is_empty() {
        let skill = game.bots.settings.skill.get().into();
        for (name, delay) in opponents.iter().zip((1400..).step_by(1500)) {
            add(game, &Request { name: Some(name), skill, delay, ..Request::default() });
        }
    }
}

fn keep_minimum(game: &mut Game) {
    let wanted = game.bots.settings.min_players.get();
    if wanted <= 0 || game.game_type == GameType::SinglePlayer {
        return;
    }
    // A slot on each side is left for a person.
    let slots = cvar::integer("sv_maxclients");
    match game.game_type {
        GameType::Tournament => keep_on(game, None, wanted.min(slots - 1), slots),
        teams if teams.has_teams() => {
            for team in Team::SIDES {
                keep_on(game, Some(team), wanted.min(slots / 2 - 1), slots);
            }
        }
        _ => keep_on(game, Some(Team::Free), wanted.min(slots - 1), slots),
    }
}

/// Adds or removes one bot, if a team has not as many as are wanted. `None` counts everybody.
fn keep_on(game: &mut Game, team: Option<Team>, wanted: i32, slots: i32) {
    let bots_left_out = |client: ClientNum| game.clients[client].is_bot && game.is_spectator(client);
    let counts = |client: ClientNum| team.is_none_or(|team| game.team(client) == team) || bots_left_out(client);
    let members: Vec<_> = game.clients.present().filter(|&client| counts(client)).collect();
    if (members.len() as i32) < wanted && (game.clients.present().len() as i32) < slots {
        let skill = game.bots.settings.skill.get().into();
        let team = team.map_or("", Team::name);
        add(game, &Request { skill, team, ..Request::default() });
    } else if members.len() as i32 > wanted {
        let bots = members.into_iter().filter(|&client| game.clients[client].is_bot);
        if let Some(spare) = bots.max_by_key(|&bot| game.is_spectator(bot)) {
            client::drop(spare, "was kicked");
        }
    }
}
