//! Ratings and records that last. Each frag is a small match by Elo's rule, so any game type counts, and so does half a match.

mod record;

use std::collections::BTreeMap;

use fragbox_plugin::prelude::*;
use fragbox_plugin::stats::{RATING_OF, first_rating};
use record::{LAST_PLACE, Record};

/// The most that a frag moves two ratings. Between equals it is half of this.
const STAKE: f64 = 8.0;
/// Who leads by this much is expected to win ten frags in eleven.
const TENFOLD_LEAD: f64 = 400.0;
/// The most play that a crash loses.
const SAVE_DELAY: Duration = Duration::from_secs(60);
/// Past this many records that the store has refused, those of players who have gone are given up.
const MAX_UNSAVED: usize = 4096;
const TOP_PLACES: usize = 10;

#[derive(Default, Serialize, Deserialize)]
pub struct Stats {
    /// By players' ids.
    unsaved: BTreeMap<String, Change>,
    /// Frags since each player's last death, by their ids.
    streaks: BTreeMap<String, u32>,
    has_match_ended: bool,
}

/// A record as it was read from the store, and as it is now.
#[derive(Serialize, Deserialize)]
struct Change {
    before: Record,
    after: Record,
}

impl Plugin for Stats {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.command("rank [PLAYER]", "Shows a player's rating, place and records.", Self::rank);
        registry.command("top", "Lists the best players.", Self::top);
        registry.answer(&RATING_OF, |stats, _, _, player| stats.record_of(player).rating.round() as i32);
    }

    fn level_started(&mut self, _: &mut Server, _restart: bool) {
        self.has_match_ended = false;
        self.streaks.clear();
    }

    fn killed(&mut self, server: &mut Server, kill: &Kill) {
        if !self.counts(server) {
            return;
        }
        let victim = kill.victim;
        self.streaks.remove(&victim.id());
        let loser = self.change(server, victim);
        loser.deaths += 1;
        let losers_rating = loser.rating;

        let is_enemy = |killer: &Player| *killer != victim && !(server.has_teams() && killer.team() == victim.team());
        let Some(killer) = kill.killer.filter(is_enemy) else { return };
        let streak = *self.streaks.entry(killer.id()).and_modify(|streak| *streak += 1).or_insert(1);
        let winner = self.change(server, killer);
        let gain = STAKE / (1.0 + 10f64.powf((winner.rating - losers_rating) / TENFOLD_LEAD));
        winner.rating += gain;
        winner.kills += 1;
        winner.best_streak = winner.best_streak.max(streak);
        self.change(server, victim).rating -= gain;
    }

    fn flag(&mut self, server: &mut Server, player: Player, _flag: Team, deed: FlagDeed) {
        if deed == FlagDeed::Captured && self.counts(server) {
            self.change(server, player).captures += 1;
        }
    }

    fn match_ended(&mut self, server: &mut Server, _reason: &str) {
        let standings = server.standings();
        if self.counts(server) && standings.len() > 1 {
            let winners = server.winners();
            for player in standings {
                let record = self.change(server, player);
                record.matches += 1;
                record.wins += u32::from(winners.contains(&player));
                record.best_score = record.best_score.max(player.score());
            }
        }
        self.has_match_ended = true;
        self.save(server);
    }

    fn level_ending(&mut self, server: &mut Server, _restart: bool) {
        self.save(server);
    }

    fn left(&mut self, server: &mut Server, player: Player) {
        self.streaks.remove(&player.id());
        self.save(server);
    }

    fn timer(&mut self, server: &mut Server, _name: &str, _player: Option<Player>) {
        self.save(server);
    }

    fn stopping(&mut self, server: &mut Server) {
        self.save(server);
    }
}

impl Stats {
    fn counts(&self, server: &Server) -> bool {
        !self.has_match_ended && !server.is_warm_up()
    }

    fn record_of(&self, player: Player) -> Record {
        let id = player.id();
        self.unsaved.get(&id).map_or_else(|| stored_or_new(&id, player), |change| change.after.clone())
    }

    /// Lends a player's record, and sees to it that it will be saved.
    fn change(&mut self, server: &mut Server, player: Player) -> &mut Record {
        if self.unsaved.is_empty() {
            server.after(SAVE_DELAY, "save");
        }
        let change = self.unsaved.entry(player.id()).or_insert_with_key(|id| {
            let before = stored_or_new(id, player);
            Change { after: Record { name: player.name(), ..before.clone() }, before }
        });
        &mut change.after
    }

    fn save(&mut self, server: &mut Server) {
        self.unsaved.retain(|id, change| Record::save_change(id, &change.before, &change.after).is_err());
        let refused = self.unsaved.len();
        if refused == 0 {
            return server.cancel("save", None);
        }
        log!(
            "stats: the store is full, and records wait in memory: {refused}; plugin limit stats store MIB makes room"
        );
        server.after(SAVE_DELAY, "save");
        if refused > MAX_UNSAVED {
            let present: Vec<_> = server.players().into_iter().map(Player::id).collect();
            self.unsaved.retain(|id, _| present.contains(id));
            log!("stats: the latest play of {} players is lost", refused - self.unsaved.len());
        }
    }

    fn rank(&mut self, server: &mut Server, call: &Call) -> Outcome {
        let player = match call.text("PLAYER") {
            "" => call.player.ok_or("say whose")?,
            name => server.find_player(name)?,
        };
        self.save(server);
        let id = player.id();
        let Record { rating, kills, deaths, captures, matches, wins, best_score, best_streak, .. } =
            self.record_of(player);
        let place = match record::ranking().position(|ranked| ranked == id) {
            Some(ahead) => format!("in place {}", ahead + 1),
            None if player.is_bot() || kills + deaths + matches == 0 => "unranked".to_owned(),
            None => format!("outside the first {LAST_PLACE}"),
        };
        call.reply(format_args!(
            "{player} is {place}, rated ^3{rating:.0}^7.\n\
             Frags {kills}, deaths {deaths}, captures {captures}, wins {wins} of {matches}.\n\
             Best score {best_score}, best streak {best_streak}."
        ));
        Ok(())
    }

    fn top(&mut self, server: &mut Server, call: &Call) -> Outcome {
        self.save(server);
        let best = record::ranking().filter_map(|id| Record::load(&id)).take(TOP_PLACES);
        let line = |(place, Record { name, rating, kills, deaths, .. })| {
            format!("{place:2}. ^3{rating:4.0} ^7{name}^7, frags {kills}, deaths {deaths}")
        };
        let lines: Vec<_> = (1..).zip(best).map(line).collect();
        if lines.is_empty() {
            return Err("nobody is ranked yet".into());
        }
        call.reply(lines.join("\n"));
        Ok(())
    }
}

fn stored_or_new(id: &str, player: Player) -> Record {
    let new = || Record { is_bot: player.is_bot(), rating: first_rating(player).into(), ..Record::default() };
    Record::load(id).unwrap_or_else(new)
}

fragbox_plugin::export!(Stats, name = "stats");
