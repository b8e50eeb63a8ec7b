//! The commands from which OpenArena's cgame draws the round's clock.

use crate::modes::RoundStage;
use crate::prelude::*;

/// While players are lacking, the start is put off when it is this near, or the cgame would count "three, two, one".
const LAST_SECONDS: i32 = 3500;
/// It is put off by at least this much.
const SHORTEST_DELAY: i32 = 5000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RoundClock {
    /// The start that clients are shown while players are lacking.
    put_off_until: i32,
    /// What they were last told, and in which stage.
    told: Vec<String>,
    told_in: RoundStage,
}

impl Game {
    /// When the present round went live, or the next will, on the server's clock. 0 in a mode without rounds.
    pub(crate) fn round_start_time(&self) -> i32 {
        let start = match self.round.stage {
            _ if !self.game_type.has_rounds() => self.points_return_time(),
            RoundStage::Waiting => Some(self.elimination.clock.put_off_until),
            RoundStage::Countdown { until } => Some(until),
            RoundStage::Live { since } => Some(since),
            RoundStage::Over { until } => self.rules.rounds.map(|rounds| until.saturating_add(rounds.countdown)),
        };
        start.map_or(0, |start| self.to_server_time(start))
    }

    pub(crate) fn elimination_command(&self) -> String {
        format!("elimination {} {} {}", self.standings.red, self.standings.blue, self.round_start_time())
    }

    fn round_commands(&self) -> Vec<String> {
        let attackers = self.attacking_team().map(|team| format!("attackingteam {}", team.raw()));
        std::iter::once(self.elimination_command()).chain(attackers).collect()
    }

    /// Tells everybody of the round, if there is anything new.
    pub(crate) fn publish_round(&mut self) {
        if !self.game_type.has_rounds() || self.phase.is_intermission() {
            return;
        }
        if self.round.stage == RoundStage::Waiting && self.elimination.clock.put_off_until - self.time <= LAST_SECONDS {
            let warmup = self.rules.rounds.map_or(0, |rounds| rounds.pause.saturating_add(rounds.countdown));
            self.elimination.clock.put_off_until = self.time.saturating_add(warmup.max(SHORTEST_DELAY));
        }
        let commands = self.round_commands();
        let clock = &mut self.elimination.clock;
        if clock.told != commands || clock.told_in != self.round.stage {
            commands.iter().for_each(|command| fragbox_guest::client::broadcast(command));
            clock.told = commands;
            clock.told_in = self.round.stage;
        }
    }

    /// Tells a newcomer what the others were last told.
    pub(crate) fn tell_of_round(&self, client: ClientNum) {
        for command in &self.elimination.clock.told {
            self.send(client, command);
        }
    }
}
