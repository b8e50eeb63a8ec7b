//! What each player did, written as JSON when the match is over.

use std::collections::BTreeMap;

use baseq3::guest::{clock, cvar};
use baseq3::prelude::*;
use baseq3::text;
use baseq3::weapons::Tally;

/// Raised when a field of the file changes its meaning.
const VERSION: u32 = 1;
/// How many of those who leave in mid-match are remembered.
const MOST_DEPARTED: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    name: String,
    team: Team,
    is_bot: bool,
    /// Whether they left before the end.
    left: bool,
    score: i32,
    frags: u32,
    deaths: u32,
    /// To enemies, in health and armor.
    damage_dealt: i32,
    /// From anything.
    damage_taken: i32,
    weapons: BTreeMap<Weapon, Tally>,
    items: BTreeMap<String, u32>,
    awards: BTreeMap<Award, u32>,
    flags_captured: u32,
    flags_returned: u32,
}

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    map: &'a str,
    game_type: GameType,
    /// In seconds since 1970.
    ended_at: i32,
    /// Pauses do not count.
    seconds: i32,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    teams: BTreeMap<Team, i32>,
    /// The best first, then those who left.
    players: Vec<&'a Record>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Statistics {
    /// Of those who have played, though they may be watching by now.
    records: PerClient<Option<Record>>,
    departed: Vec<Record>,
    length: i32,
}

impl Statistics {
    fn of(&mut self, client: ClientNum) -> &mut Record {
        self.records[client].get_or_insert_default()
    }

    /// Copies what the game counts by itself, since it forgets that when a player leaves.
    fn refresh(&mut self, game: &Game) {
        for client in game.clients.playing() {
            let tallies = Weapon::all(game.dialect).map(|weapon| (weapon, game.clients[client].accuracy.with(weapon)));
            let record = self.of(client);
            record.name = text::uncoloured(game.name(client));
            record.team = game.team(client);
            record.is_bot = game.clients[client].is_bot;
            record.score = game.score(client);
            record.weapons = tallies.filter(|(_, tally)| tally.shots > 0).collect();
        }
    }

    fn count_damage(&mut self, game: &Game, victim: ClientNum, hit: &Hit, points: i32) {
        self.of(victim).damage_taken += points;
        if let Some(attacker) = enemy_behind(game, hit) {
            self.of(attacker).damage_dealt += points;
        }
    }

    fn report<'a>(&'a self, game: &Game, map: &'a str) -> Report<'a> {
        let mut players: Vec<&Record> = self.records.iter().filter_map(|(_, record)| record.as_ref()).collect();
        players.sort_by_key(|record| std::cmp::Reverse(record.score));
        players.extend(&self.departed);
        let sides = if game.game_type.has_teams() { &Team::SIDES[..] } else { &[] };
        Report {
            version: VERSION,
            map,
            game_type: game.game_type,
            ended_at: clock::now().0,
            seconds: self.length / 1000,
            teams: sides.iter().map(|&team| (team, game.standings.of(team))).collect(),
            players,
        }
    }
}

/// A missile can outlast its owner's playing.
fn enemy_behind(game: &Game, hit: &Hit) -> Option<ClientNum> {
    hit.attacker.filter(|&attacker| game.clients[attacker].is_playing() && game.is_enemy(hit.target, attacker))
}

impl Mod for Statistics {
    fn started(&mut self, game: &mut Game) {
        game.repeat_timer("refresh", None, 1000);
    }

    fn timer(&mut self, game: &mut Game, _: &str, _: Option<ClientNum>) {
        self.refresh(game);
    }

    fn entered(&mut self, game: &mut Game, _: ClientNum) {
        self.refresh(game);
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        if let Some(record) = self.records.reset(client)
            && self.departed.len() < MOST_DEPARTED
        {
            self.departed.push(Record { left: true, ..record });
        }
    }

    /// This mod comes after the one that changes `points`, and so sees what the armor really takes.
    fn absorb(&mut self, game: &Game, victim: ClientNum, hit: &Hit, points: i32) -> i32 {
        if game.is_alive(victim) {
            self.count_damage(game, victim, hit, points);
        }
        points
    }

    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
        if let Some(victim) = hit.target.client() {
            self.count_damage(game, victim, hit, hit.damage);
        }
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {
        self.of(victim).deaths += 1;
        if let Some(killer) = enemy_behind(game, hit) {
            self.of(killer).frags += 1;
        }
        self.refresh(game);
    }

    fn after_pickup(&mut self, _: &mut Game, client: ClientNum, item: Item) {
        *self.of(client).items.entry(item.classname().to_owned()).or_default() += 1;
    }

    fn after_award(&mut self, _: &mut Game, client: ClientNum, award: Award) {
        *self.of(client).awards.entry(award).or_default() += 1;
    }

    fn after_flag(&mut self, _: &mut Game, play: &FlagPlay) {
        match (play.player, play.action) {
            (Some(player), FlagAction::Capture) => self.of(player).flags_captured += 1,
            (Some(player), FlagAction::Return) => self.of(player).flags_returned += 1,
            _ => {}
        }
    }

    fn match_ended(&mut self, game: &mut Game) {
        self.length = game.time - game.start_time;
    }

    fn intermission_started(&mut self, game: &mut Game) {
        self.refresh(game);
        let map = cvar::text("mapname");
        let report = self.report(game, &map);
        let path = format!("stats/{}-{map}.json", report.ended_at);
        if serde_json::to_vec_pretty(&report).is_ok_and(|json| files::write(&path, &json)) {
            game.log(format_args!("Statistics: {path}"));
        } else {
            log!("WARNING: {path} could not be written");
        }
    }
}
