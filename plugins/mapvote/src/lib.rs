//! A vote for the next map, nominations, and rock the vote.
//!
//! A game leaves its intermission within seconds, and no plugin can hold it there. So the vote opens as the match nears a limit,
//! and is never closed: after each ballot the server is told which map leads, and plays that whenever the game moves on.

mod pool;
mod vote;

use std::collections::{BTreeMap, BTreeSet};

use fragbox_plugin::prelude::*;
use fragbox_plugin::text::quoted;
use vote::Vote;

const CHOICES: Setting<i32> = Setting::new("mapvote_choices", 5).within(2, 9);
/// How long ahead of the time limit the vote opens, and how long one that has been rocked lasts.
const SECONDS: Setting<i32> = Setting::new("mapvote_seconds", 45).within(10, 600);
const ROCK_PERCENT: Setting<i32> = Setting::new("mapvote_rtv_percent", 60).within(1, 100);

const WATCH_TIMER: &str = "watch the limits";
const WATCH_INTERVAL: Duration = Duration::from_secs(5);
const ROCK_TIMER: &str = "end a rocked vote";
/// The maps that were played last are offered only if there are too few others.
const RECENT_MAPS: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct MapVote {
    vote: Option<Vote>,
    nominations: BTreeMap<Player, String>,
    rockers: BTreeSet<Player>,
    /// Whether the vote is to end the match.
    is_rocked: bool,
    has_match_ended: bool,
    recent_maps: Vec<String>,
}

impl Plugin for MapVote {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&pool::MAPS);
        registry.setting(&CHOICES);
        registry.setting(&SECONDS);
        registry.setting(&ROCK_PERCENT);
        registry.command("maps [TEXT]", "Lists the maps that can be nominated.", Self::list_maps);
        registry.command("nominate MAP", "Puts a map into the next vote.", Self::nominate).players_only();
        registry.command("rtv", "Rocks the vote: asks to change the map now.", Self::rock).players_only();
        registry.command("vote [MAP]", "Votes by number or name, or shows the vote.", Self::cast).players_only();
    }

    fn started(&mut self, server: &mut Server) {
        server.after(WATCH_INTERVAL, WATCH_TIMER);
    }

    fn level_ending(&mut self, server: &mut Server, restart: bool) {
        if !restart {
            self.recent_maps.insert(0, server.map().to_lowercase());
            self.recent_maps.truncate(RECENT_MAPS);
        }
    }

    fn level_started(&mut self, server: &mut Server, restart: bool) {
        let had_match_ended = std::mem::take(&mut self.has_match_ended);
        if !restart {
            *self = Self { recent_maps: std::mem::take(&mut self.recent_maps), ..Self::default() };
            server.cancel(ROCK_TIMER, None);
        } else if had_match_ended {
            // After a duel the game restarts the map, and never asks for the next.
            self.play_winner(server);
        }
    }

    fn match_ended(&mut self, server: &mut Server, _reason: &str) {
        self.has_match_ended = true;
        if !server.people().is_empty() {
            self.open(server);
        }
    }

    fn left(&mut self, _: &mut Server, player: Player) {
        self.nominations.remove(&player);
        self.rockers.remove(&player);
        if let Some(vote) = &mut self.vote {
            vote.withdraw(player);
        }
    }

    fn timer(&mut self, server: &mut Server, name: &str, _player: Option<Player>) {
        if name == ROCK_TIMER {
            return self.play_winner(server);
        }
        if self.vote.is_none() && is_near_a_limit(server) && !server.people().is_empty() {
            self.open(server);
        }
        server.after(WATCH_INTERVAL, WATCH_TIMER);
    }
}

impl MapVote {
    /// Shows the vote, which is opened if need be. There is none on a server with one map.
    fn open(&mut self, server: &mut Server) {
        if self.vote.is_none() {
            let maps = pool::draw(server, self.nominations.values(), &self.recent_maps, CHOICES.get() as usize);
            if maps.is_empty() {
                return;
            }
            self.vote = Some(Vote::new(maps));
        }
        if let Some(vote) = &self.vote {
            server.announce(format_args!("^3Next map?^7 Say ^3!vote NUMBER^7.\n{vote}"));
        }
    }

    fn play_winner(&mut self, server: &mut Server) {
        match self.vote.take().as_ref().and_then(Vote::leader) {
            Some(map) => {
                server.announce(format_args!("^3{map}^7 has won the vote."));
                server.run(format_args!("map_next {}; map_skip", quoted(map)));
            }
            None if self.is_rocked => server.announce("Nobody has voted, so the map stays."),
            None => {}
        }
        self.is_rocked = false;
        self.rockers.clear();
        server.cancel(ROCK_TIMER, None);
    }

    fn cast(&mut self, server: &mut Server, call: &Call) -> Outcome {
        let vote = self.vote.as_mut().ok_or("no vote is open; !rtv asks for one")?;
        if call.text("MAP").is_empty() {
            call.reply(vote);
            return Ok(());
        }
        let old_leader = vote.leader().map(str::to_owned);
        call.reply(format_args!("You vote for {}.", vote.cast(call.giver()?, call.text("MAP"))?));
        if let Some(leader) = vote.leader().filter(|&leader| Some(leader) != old_leader.as_deref()) {
            server.run(format_args!("map_next {}", quoted(leader)));
            server.print(To::Everyone, format_args!("^3{leader}^7 leads the vote."));
        }
        if self.is_rocked && vote.ballots() >= server.people().len() {
            self.play_winner(server);
        }
        Ok(())
    }

    fn rock(&mut self, server: &mut Server, call: &Call) -> Outcome {
        let player = call.giver()?;
        if self.is_rocked {
            return Err("the vote has been rocked already; !vote shows it".into());
        } else if pool::maps(server).is_empty() {
            return Err("there is no other map".into());
        }
        let is_new = self.rockers.insert(player);
        let needed = (server.people().len() * ROCK_PERCENT.get() as usize).div_ceil(100);
        let count = format!("{} of the {needed} needed", self.rockers.len());
        if self.rockers.len() >= needed {
            self.is_rocked = true;
            server.announce(format_args!("The vote is rocked, and ends in {} seconds.", SECONDS.get()));
            server.after(vote_time(), ROCK_TIMER);
            self.open(server);
        } else if is_new {
            server.announce(format_args!("{player} wants another map: {count}. Say ^3!rtv^7 to agree."));
        } else {
            call.reply(format_args!("You have asked already: {count}."));
        }
        Ok(())
    }

    fn nominate(&mut self, server: &mut Server, call: &Call) -> Outcome {
        let player = call.giver()?;
        if self.vote.is_some() {
            return Err("the vote is open already; !vote shows it".into());
        }
        let map = pool::find(&pool::maps(server), call.text("MAP"))?.clone();
        let news = format!("{player} nominates ^3{map}^7.");
        // Only a player's first is announced, so that this is no way to flood the chat.
        match self.nominations.insert(player, map) {
            None => server.announce(news),
            Some(_) => call.reply(news),
        }
        Ok(())
    }

    fn list_maps(&mut self, server: &mut Server, call: &Call) -> Outcome {
        const MOST: usize = 200;
        let mut maps = pool::maps(server);
        maps.retain(|map| map.contains(&call.text("TEXT").to_lowercase()));
        let rows: Vec<_> = maps[..maps.len().min(MOST)].chunks(5).map(|row| row.join("  ")).collect();
        call.reply(format_args!(
            "{}\nMaps: {}. !maps TEXT lists those with TEXT in the name.",
            rows.join("\n"),
            maps.len()
        ));
        Ok(())
    }
}

fn vote_time() -> Duration {
    Duration::from_secs(SECONDS.get() as u64)
}

/// Whether the match has little time left, or its leader four fifths of the score that ends it.
fn is_near_a_limit(server: &Server) -> bool {
    let limit = |name| server.cvar(name).parse::<f64>().unwrap_or(0.0);
    let seconds = limit("timelimit") * 60.0;
    let score = limit(if server.game_type() >= 4 && server.has_teams() { "capturelimit" } else { "fraglimit" });
    let is_late = seconds > 0.0 && (server.time_played() + vote_time()).as_secs_f64() >= seconds;
    let is_nearly_won = score > 0.0 && f64::from(server.leading_score()) >= (score * 0.8).floor().max(1.0);
    !server.is_warm_up() && (is_late || is_nearly_won)
}

fragbox_plugin::export!(MapVote, name = "mapvote", rights = ["command:map_next", "command:map_skip"]);
