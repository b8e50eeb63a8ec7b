//! Announcing runs of kills and of deaths, in the words of `sprees.dat`.

use fragbox_guest::{client, cvar};

use crate::prelude::*;
use crate::{lists, text};

/// Kills this close together are one multikill.
const CHAIN_GAP: i32 = 3000;
/// Of each kind. Each may have a sound, and a level has room for 256 of those.
const MAX_RECORDS: usize = 32;
const MAX_MESSAGE: usize = 200;
const USUAL_STEP: i32 = 5;

/// One section of the file.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    /// A spree's level, or a multikill's kills.
    rank: i32,
    message: String,
    sound: String,
    is_centred: bool,
}

impl Record {
    fn announce(&self, game: &Game, player: ClientNum, count: i32, may_centre: bool) {
        // The count goes in first, so that a name which holds `[k]` stays as it is.
        let line = self.message.replacen("[k]", &count.to_string(), 1).replacen("[n]", game.name(player), 1);
        if self.is_centred && may_centre {
            game.centre_print_all(&line);
        } else {
            client::broadcast(&format!("chat \"{line}\""));
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Records {
    kills: Vec<Record>,
    deaths: Vec<Record>,
    chains: Vec<Record>,
}

impl Records {
    fn read(path: &str) -> Self {
        let mut records = Self::default();
        let mut open: Option<&mut Record> = None;
        for (line, words) in lists::lines_in(path) {
            let key = words[0].to_ascii_lowercase();
            let value = text::plain(&words.get(2..).unwrap_or_default().join(" "));
            let has_value = words.get(1).is_some_and(|sign| sign == "=");
            match (key.as_str(), &mut open) {
                ("[kspree]", _) => open = add_to(&mut records.kills),
                ("[dspree]", _) => open = add_to(&mut records.deaths),
                ("[mkill]", _) => open = add_to(&mut records.chains),
                ("level" | "kills", Some(record)) if has_value => record.rank = text::integer(&value),
                ("message", Some(record)) if has_value => record.message = format!("{value:.MAX_MESSAGE$}"),
                ("sound", Some(record)) if has_value => record.sound = value,
                ("printpos", Some(record)) if has_value => record.is_centred = text::integer(&value) == 1,
                _ => log!("^3warning: {path}: line {line} is no section, and no `key = value` of one of the first 32"),
            }
        }
        records
    }
}

fn add_to(records: &mut Vec<Record>) -> Option<&mut Record> {
    if records.len() == MAX_RECORDS {
        return None;
    }
    records.push(Record::default());
    records.last_mut()
}

/// The record for a run of `count`. Once the records are used up, the last one is repeated.
fn spree_of(records: &[Record], count: i32, step: i32) -> Option<&Record> {
    let level = count / step;
    let repeated = records.last().filter(|_| level as usize >= records.len());
    records.iter().find(|record| record.rank == level).or(repeated).filter(|_| count % step == 0)
}

fn multikill_of(records: &[Record], kills: i32) -> Option<&Record> {
    let repeated = records.last().filter(|last| kills > last.rank);
    records.iter().find(|record| record.rank == kills).or(repeated).filter(|_| kills > 1)
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Streak {
    kills: i32,
    deaths: i32,
    chain: i32,
    killed_at: Option<i32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sprees {
    records: Records,
    streaks: PerClient<Streak>,
}

impl Sprees {
    fn count_kill(&mut self, game: &mut Game, killer: ClientNum, step: i32) {
        let streak = &mut self.streaks[killer];
        let chain = if game.within(CHAIN_GAP, streak.killed_at) { streak.chain + 1 } else { 1 };
        *streak = Streak { kills: streak.kills + 1, deaths: 0, chain, killed_at: Some(game.time) };
        let multikill = multikill_of(&self.records.chains, chain).filter(|_| game.policies.multikills.get());
        for (record, count) in [(multikill, chain), (spree_of(&self.records.kills, streak.kills, step), streak.kills)] {
            let Some(record) = record else { continue };
            record.announce(game, killer, count, false);
            if !record.sound.is_empty() {
                game.sound_at(game.origin(killer.entity()), &record.sound);
            }
        }
    }

    fn count_death(&mut self, game: &mut Game, victim: ClientNum, step: i32) {
        let deaths = self.streaks[victim].deaths + 1;
        self.streaks[victim] = Streak { deaths, ..Streak::default() };
        let Some(record) = spree_of(&self.records.deaths, deaths, step) else { return };
        record.announce(game, victim, deaths, true);
        if !record.sound.is_empty() {
            game.sound_all(&record.sound);
        }
    }
}

impl Mod for Sprees {
    fn name() -> String {
        "(sprees)".to_owned()
    }

    fn started(&mut self, game: &mut Game) {
        self.records = Records::read(game.policies.sprees_file.get());
        let Records { kills, deaths, chains } = &self.records;
        for record in kills.iter().chain(deaths).chain(chains).filter(|record| !record.sound.is_empty()) {
            game.sound_index(&record.sound);
        }
        // Clients would otherwise leave out the excellent medal, with nothing in its place.
        if chains.is_empty() && game.policies.multikills.get() {
            log!("^3warning: g_altExcellent is turned off, since g_sprees has no [mkill]");
            cvar::set("g_altExcellent", 0);
        }
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {
        if !game.is_openarena() {
            return;
        }
        let step = Some(game.policies.spree_step.get()).filter(|&step| step > 1).unwrap_or(USUAL_STEP);
        self.count_death(game, victim, step);
        if let Some(killer) = hit.attacker.filter(|&killer| killer != victim && !game.are_allies(killer, victim)) {
            self.count_kill(game, killer, step);
        }
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        self.streaks.reset(client);
    }
}
