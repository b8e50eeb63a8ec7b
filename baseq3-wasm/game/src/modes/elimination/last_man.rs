//! Last man standing: lives, points for staying in, and an overtime that wears everybody down.

use crate::modes::RoundStage;
use crate::prelude::*;

/// What each second of overtime takes.
const OVERTIME_DAMAGE: i32 = 5;

/// The value of `g_lms_mode`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scoring {
    Winner,
    Survivors,
    EliminationsWithOvertime,
    Eliminations,
}

impl Game {
    fn scoring(&self) -> Scoring {
        match self.elimination.settings.scoring.get() {
            1 => Scoring::Survivors,
            2 => Scoring::EliminationsWithOvertime,
            3 => Scoring::Eliminations,
            _ => Scoring::Winner,
        }
    }

    fn is_last_man_round(&self) -> bool {
        self.game_type == GameType::LastManStanding && self.round.is_live()
    }

    /// Those who are still in the round. The dead are, until they sit out.
    fn contenders(&self) -> ClientSet {
        self.clients.playing().filter(|&client| self.is_on_field(client)).collect()
    }

    pub(super) fn open_last_man_round(&mut self) {
        for client in self.contenders() {
            self.elimination.lives[client] = self.elimination.settings.lives.get().max(1);
        }
        self.log(format_args!("LMS: {0} -1 0: Round {0} has started!", self.round.number));
    }

    pub(crate) fn lose_life(&mut self, client: ClientNum) {
        if self.is_last_man_round() {
            self.elimination.lives[client] -= 1;
        }
    }

    /// Whether last man standing lets in a player whom the rounds would keep out.
    pub(crate) fn last_man_lets_in(&self, client: ClientNum) -> bool {
        self.game_type == GameType::LastManStanding
            && !self.is_out(client)
            && (!self.round.is_live() || (self.clients[client].has_spawned && self.elimination.lives[client] > 0))
    }

    /// A player's lives as the scoreboard shows them, with the present one.
    pub(crate) fn lives_shown(&self, client: ClientNum) -> i32 {
        match self.round.stage {
            _ if !self.is_on_field(client) => 0,
            RoundStage::Live { .. } => self.elimination.lives[client].max(0) + i32::from(!self.is_alive(client)),
            _ => self.elimination.settings.lives.get().max(1),
        }
    }

    /// A player has had to sit out, for having died or come late.
    pub(crate) fn log_elimination(&self, client: ClientNum) {
        if self.is_last_man_round() {
            let name = self.name(client);
            self.log(format_args!("LMS: {} {client} 1: Player \"{name}^7\" eliminated!", self.round.number));
        }
    }

    /// A player who was in the round has lost their last life.
    pub(crate) fn score_elimination(&mut self) {
        let scores = matches!(self.scoring(), Scoring::Eliminations | Scoring::EliminationsWithOvertime);
        if scores && self.is_last_man_round() {
            self.add_point_to_each(self.contenders());
        }
    }

    pub(super) fn score_last_man_round(&mut self, winner: Winner) {
        match (self.scoring(), winner) {
            (Scoring::Winner, Winner::Player(client)) => self.add_point_to_each(std::iter::once(client).collect()),
            (Scoring::Survivors, _) => self.add_point_to_each(self.contenders()),
            _ => {}
        }
    }

    pub(super) fn judge_last_man_round(&mut self, is_late: bool) {
        let mut contenders = self.contenders();
        let (news, winner) = match (contenders.next(), contenders.next()) {
            (None, _) => ("All death... how sad", Winner::Nobody),
            (Some(last), None) => ("We have a winner!", Winner::Player(last)),
            _ if !is_late => return,
            _ if self.is_in_overtime() => return self.drain_in_overtime(),
            _ => ("Time up - Overtime disabled", Winner::Nobody),
        };
        self.print_all(news);
        self.end_round(winner);
    }

    /// Whether a round of last man standing goes on past its time.
    pub(crate) fn is_in_overtime(&self) -> bool {
        let has_overtime = matches!(self.scoring(), Scoring::Winner | Scoring::EliminationsWithOvertime);
        has_overtime && self.is_last_man_round() && self.is_round_late()
    }

    fn drain_in_overtime(&mut self) {
        if self.time / 1000 == self.previous_time / 1000 {
            return;
        }
        for client in self.living() {
            if self.living().len() > 1 {
                let hit = Hit::new(client.entity(), OVERTIME_DAMAGE, MeansOfDeath::Unknown);
                self.damage(Hit { flags: DamageFlags::IGNORES_ARMOR, ..hit });
            }
        }
    }
}
