//! Waiting for players, and the countdown to a match.

use fragbox_guest::{configstring, console};

use super::Phase;
use crate::prelude::*;

impl Game {
    pub(crate) fn start_warmup_if_wanted(&mut self) {
        configstring::set(cs::WARMUP, "");
        if self.settings.restarted.get() {
            self.settings.restarted.set(0);
        } else if self.rules.warmup && self.game_type != GameType::SinglePlayer {
            self.wait_for_players();
        }
    }

    pub(super) fn enter_warmup(&mut self) {
        self.phase = Phase::Waiting;
        configstring::set(cs::WARMUP, "-1");
    }

    fn wait_for_players(&mut self) {
        if self.phase != Phase::Waiting {
            self.enter_warmup();
            self.log("Warmup:");
        }
    }

    pub(super) fn has_enough_players(&self) -> bool {
        let players = self.clients.playing();
        if self.game_type.has_teams() {
            Team::SIDES.iter().all(|&side| players.clone().any(|player| self.team(player) == side))
        } else {
            players.len() >= 2
        }
    }

    fn may_start_match(&self) -> bool {
        self.mods_agree(|running| running.may_start_match(self))
    }

    pub(super) fn run_warmup(&mut self) {
        // After a restart the players are back only some frames in, which must not look like their having left.
        let may_warm_up = self.phase.is_warmup() || self.game_type == GameType::Tournament;
        if !may_warm_up || self.clients.playing().len() == 0 {
            return;
        }
        match self.phase {
            _ if !self.has_enough_players() => self.wait_for_players(),
            Phase::Waiting | Phase::Countdown { .. } if !self.may_start_match() => self.wait_for_players(),
            Phase::Waiting => {
                let until = self.time.saturating_add(self.rules.warmup_countdown.max(0));
                self.phase = Phase::Countdown { until };
                configstring::set(cs::WARMUP, &self.to_server_time(until).to_string());
            }
            Phase::Countdown { until } if self.time > until => {
                self.phase = Phase::Restarting;
                self.settings.restarted.set(1);
                console::run("map_restart 0");
            }
            _ => {}
        }
    }
}
