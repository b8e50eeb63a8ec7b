//! Waiting for players, and the countdown to a match.

use fragbox_guest::{configstring, console};

use super::Phase;
use crate::prelude::*;

impl Game {
    pub(crate) fn start_warmup_if_wanted(&mut self) {
        configstring::set(cs::WARMUP, "");
        if self.settings.restarted.get() {
            self.settings.restarted.set(0);
        } else if self.settings.do_warmup.get() && self.game_type != GameType::SinglePlayer {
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

    pub(super) fn run_warmup(&mut self) {
        // After a restart the players are back only some frames in, which must not look like their having left.
        let may_warm_up = self.phase.is_warmup() || self.game_type == GameType::Tournament;
        if !may_warm_up || self.clients.playing().len() == 0 {
            return;
        }
        match self.phase {
            _ if !self.has_enough_players() => self.wait_for_players(),
            Phase::Waiting => {
                let until = self.after((self.settings.warmup.get().max(1) - 1) as f32);
                self.phase = Phase::Countdown { until };
                configstring::set(cs::WARMUP, &until.to_string());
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
