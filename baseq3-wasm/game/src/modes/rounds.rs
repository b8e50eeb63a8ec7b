//! Matches that are played in rounds, for the mods that ask for them and for the modes in `elimination`.

use baseq3_rules::Animation;

use super::Phase;
use super::podium::GESTURE_TIME;
use crate::prelude::*;
use crate::team_arena::ArenaEntity;

/// How rounds are played; see [`Rules::rounds`]. Times are in milliseconds.
///
/// A round starts when there are two players, or one on each side. Its winner gets a point, so `fraglimit` counts
/// rounds. Before and after a round, players cannot hurt each other. Teams spawn at their bases, if the map has any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rounds {
    /// From everybody's spawning to the fight.
    pub countdown: i32,
    /// From a round's end to the next one's start.
    pub pause: i32,
    /// When the side with the most players left, and then the most health, wins; without elimination, nobody does.
    pub time_limit: Option<i32>,
    /// Whether the dead and latecomers sit out, and the last side standing wins. If not, call [`Game::end_round`].
    pub elimination: bool,
}

impl Default for Rounds {
    /// Elimination with no time limit, and three seconds before and after.
    fn default() -> Self {
        Self { countdown: 3000, pause: 3000, time_limit: None, elimination: true }
    }
}

/// Who has won a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winner {
    /// It is a draw.
    Nobody,
    /// Red or blue.
    Team(Team),
    /// A player, in a game without teams.
    Player(ClientNum),
}

/// How far a round has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundStage {
    /// There are too few players, or no rounds are played.
    #[default]
    Waiting,
    /// The players have spawned, and cannot hurt each other yet.
    Countdown {
        /// When they can.
        until: i32,
    },
    /// It counts.
    Live {
        /// From when.
        since: i32,
    },
    /// It is decided.
    Over {
        /// When the next starts.
        until: i32,
    },
}

/// The present round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    /// The first is 1.
    pub number: u32,
    /// How far it has come.
    pub stage: RoundStage,
}

impl Round {
    /// Whether it is being fought.
    pub fn is_live(&self) -> bool {
        matches!(self.stage, RoundStage::Live { .. })
    }

    pub(crate) fn is_truce(&self) -> bool {
        matches!(self.stage, RoundStage::Countdown { .. } | RoundStage::Over { .. })
    }
}

impl Game {
    pub(crate) fn round_keeps_out(&self) -> bool {
        self.rules.rounds.is_some_and(|rounds| rounds.elimination)
            && matches!(self.round.stage, RoundStage::Live { .. } | RoundStage::Over { .. })
    }

    pub(crate) fn run_round(&mut self) {
        if self.phase.is_over() {
            return;
        }
        let (Some(rounds), Phase::Playing) = (self.rules.rounds, self.phase) else {
            return self.wait_for_round();
        };
        match self.round.stage {
            RoundStage::Live { .. } if self.game_type.has_rounds() => {
                self.judge_elimination_round(self.is_round_late())
            }
            RoundStage::Live { .. } => {
                let is_late = self.is_round_late();
                let survivor = if rounds.elimination { self.last_standing() } else { None };
                match survivor {
                    Some(winner) => self.end_round(winner),
                    None if is_late && rounds.elimination => self.end_round(self.strongest()),
                    None if is_late || !self.has_enough_players() => self.end_round(Winner::Nobody),
                    None => {}
                }
            }
            RoundStage::Over { until } if self.time < until => {}
            _ if !self.has_enough_players() => self.wait_for_round(),
            RoundStage::Waiting | RoundStage::Over { .. } => self.start_round(rounds),
            RoundStage::Countdown { until } if self.time >= until => self.go_live(),
            // In these modes the cgame counts down by itself.
            RoundStage::Countdown { .. } if self.game_type.has_rounds() => {}
            RoundStage::Countdown { until } => {
                let seconds = |time: i32| (until - time + 999) / 1000;
                if seconds(self.time) != seconds(self.previous_time) {
                    self.centre_print_all(&format!("Round {}\n{}", self.round.number, seconds(self.time)));
                }
            }
        }
    }

    pub(super) fn is_round_late(&self) -> bool {
        let limit = self.rules.rounds.and_then(|rounds| rounds.time_limit);
        matches!((self.round.stage, limit), (RoundStage::Live { since }, Some(limit)) if self.time - since >= limit)
    }

    fn wait_for_round(&mut self) {
        let before = std::mem::take(&mut self.round.stage);
        if self.game_type.has_rounds() && before != RoundStage::Waiting {
            self.switch_weapons();
            if let RoundStage::Countdown { .. } = before {
                self.print_all("Not enough players to start the round");
                self.round.number = self.round.number.saturating_sub(1);
            }
        }
    }

    fn start_round(&mut self, rounds: Rounds) {
        // OpenArena gives a first round the time of a pause as well, in which more players can come in.
        let is_first = self.game_type.has_rounds() && self.round.stage == RoundStage::Waiting;
        let countdown = rounds.countdown.saturating_add(if is_first { rounds.pause } else { 0 });
        let stage = RoundStage::Countdown { until: self.time.saturating_add(countdown) };
        self.round = Round { number: self.round.number + 1, stage };
        if self.game_type.has_rounds() {
            self.reset_flags();
        } else {
            self.log(format_args!("RoundStart: {}", self.round.number));
        }
        // Everybody is unlinked first, or those who have yet to respawn would make spawn points look taken.
        for client in self.clients.playing() {
            self.tables.unlink(client.entity());
        }
        for client in self.clients.playing() {
            self.respawn(client);
        }
        self.clear_field();
        if !self.game_type.has_rounds() {
            self.centre_print_all(&format!("Round {}", self.round.number));
        }
        self.tell_mods(|running, game| running.round_started(game));
    }

    /// Removes what the last round has left, and brings its items back. Powerups keep their own time.
    fn clear_field(&mut self) {
        for number in self.entities.matching(|_| true) {
            match self.entities[number].kind {
                Kind::Missile(_) | Kind::TeamArena(ArenaEntity::Mine(_)) => self.free_entity(number),
                Kind::Corpse(_) => self.discard(number),
                Kind::Item(item) if item.dropped => self.discard(number),
                Kind::Item(item) if item.placed.powerup().is_none() && self.entities[number].think_at.is_some() => {
                    self.respawn_item(number);
                }
                _ => {}
            }
        }
    }

    fn go_live(&mut self) {
        for client in self.clients.playing() {
            if !self.is_alive(client) && !self.is_out(client) {
                self.respawn(client);
            }
        }
        self.round.stage = RoundStage::Live { since: self.time };
        if self.game_type.has_rounds() {
            self.open_elimination_round();
        } else {
            self.centre_print_all("FIGHT!");
            self.sound_all("sound/feedback/fight.wav");
        }
        self.tell_mods(|running, game| running.round_went_live(game));
    }

    /// The side that a player is on: its team, or in a game without teams itself.
    pub fn side_of(&self, client: ClientNum) -> Winner {
        if self.game_type.has_teams() { Winner::Team(self.team(client)) } else { Winner::Player(client) }
    }

    /// The only side that has living players, or [`Winner::Nobody`] if none has; `None` while two have.
    pub fn last_standing(&self) -> Option<Winner> {
        let mut sides = self.living().map(|client| self.side_of(client));
        let first = sides.next().unwrap_or(Winner::Nobody);
        sides.all(|side| side == first).then_some(first)
    }

    fn strongest(&self) -> Winner {
        let strength = |side: Winner| {
            let members = self.living().filter(|&client| self.side_of(client) == side);
            members
                .fold((0, 0), |(count, health), client| (count + 1, health + i64::from(self.tables[client].health())))
        };
        let sides = self.living().map(|client| self.side_of(client));
        let best = sides.clone().max_by_key(|&side| strength(side));
        let is_alone = |&best: &Winner| sides.clone().all(|side| side == best || strength(side) < strength(best));
        best.filter(is_alone).unwrap_or(Winner::Nobody)
    }

    /// Ends the round, if it is live, and gives its winner a point.
    pub fn end_round(&mut self, winner: Winner) {
        let Some(rounds) = self.rules.rounds else { return };
        if !self.round.is_live() {
            return;
        }
        self.round.stage = RoundStage::Over { until: self.time.saturating_add(rounds.pause) };
        if self.game_type.has_rounds() {
            self.close_elimination_round(winner);
        } else {
            self.reward_round(winner);
        }
        self.tell_mods(move |running, game| running.round_ended(game, winner));
    }

    fn reward_round(&mut self, winner: Winner) {
        let name = match winner {
            Winner::Nobody => "Nobody".to_owned(),
            Winner::Team(Team::Red) => "^1Red".to_owned(),
            Winner::Team(_) => "^4Blue".to_owned(),
            Winner::Player(client) => self.name(client).to_owned(),
        };
        self.log(format_args!("RoundEnd: {}: {}", self.round.number, crate::text::uncoloured(&name)));
        self.centre_print_all(&format!("{name}^7 wins the round"));
        match winner {
            Winner::Nobody => {}
            Winner::Team(team) => self.add_team_score(team, Vec3::ZERO, 1),
            Winner::Player(client) => self.add_score(client, self.origin(client.entity()), 1),
        }
    }

    /// Has the living of a side gesture.
    pub(super) fn celebrate(&mut self, side: Winner) {
        for client in self.living() {
            if self.side_of(client) == side {
                let player = &mut self.tables[client];
                player.restart_torso(Animation::TorsoGesture);
                player.torso_timer = GESTURE_TIME;
                self.add_event(client.entity(), Event::Taunt, 0);
            }
        }
    }
}
