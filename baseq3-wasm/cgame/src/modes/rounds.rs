//! The rounds of elimination, CTF elimination and last man standing.

use crate::prelude::*;

/// Each is in seconds, rounded up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RoundClock {
    StartsIn(i64),
    EndsIn(i64),
    Overtime,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rounds {
    /// When this round began, or the next will. Unknown until the game has said.
    pub start: Option<i32>,
    /// Red's and blue's, while they are newer than those in the configstrings.
    pub scores: Option<[i32; 2]>,
    /// In one-way play.
    pub attackers: Option<Team>,
}

impl Rounds {
    pub fn update(&mut self, scores: [i32; 2], start: i32) {
        self.scores = Some(scores);
        self.start = Some(start);
    }

    pub fn set_attackers(&mut self, team: i32) {
        self.attackers = Team::from_raw(team).filter(|team| Team::SIDES.contains(team));
    }

    pub fn has_started(&self, now: i32) -> bool {
        self.start.is_some_and(|start| start <= now)
    }

    /// `length` is in seconds. A round without one has no clock once it has started.
    pub fn clock(&self, now: i32, length: i32) -> Option<RoundClock> {
        let seconds = |millis: i64| (millis + 999) / 1000;
        let to_start = i64::from(self.start?) - i64::from(now);
        let to_end = to_start + i64::from(length) * 1000;
        if to_start > 0 {
            Some(RoundClock::StartsIn(seconds(to_start)))
        } else if length <= 0 {
            None
        } else if to_end > 0 {
            Some(RoundClock::EndsIn(seconds(to_end)))
        } else {
            Some(RoundClock::Overtime)
        }
    }
}

impl Cgame {
    pub(crate) fn round_clock(&self) -> Option<RoundClock> {
        let level = &self.level;
        if !level.game_type.has_rounds() || level.warmup != 0 || level.decided {
            return None;
        }
        self.modes.rounds.clock(self.time, level.switches.round_time)
    }

    /// OpenArena's game gives a round's point before it changes the configstrings.
    pub(crate) fn take_scores_of_rounds(&mut self) {
        if let Some(scores) = self.modes.rounds.scores
            && matches!(self.level.game_type, GameType::Elimination | GameType::CtfElimination)
        {
            self.level.scores = scores;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RoundClock::*;
    use super::*;

    fn starting_at(start: i32) -> Rounds {
        Rounds { start: Some(start), ..Rounds::default() }
    }

    #[test]
    fn the_clock_counts_to_the_start_and_then_to_the_end() {
        let clocks = [5000, 5001, 6999, 7000, 126_999, 127_000].map(|now| starting_at(7000).clock(now, 120));
        assert_eq!(clocks, [StartsIn(2), StartsIn(2), StartsIn(1), EndsIn(120), EndsIn(1), Overtime].map(Some));
        assert_eq!([6000, 7000].map(|now| starting_at(7000).clock(now, 0)), [Some(StartsIn(1)), None]);
        assert_eq!(Rounds::default().clock(0, 120), None);
    }

    #[test]
    fn absurd_numbers_do_not_overflow() {
        assert_eq!(starting_at(i32::MAX).clock(i32::MIN, i32::MAX), Some(StartsIn(4_294_968)));
        assert_eq!(starting_at(i32::MIN).clock(i32::MAX, 1), Some(Overtime));
        assert_eq!(starting_at(0).clock(0, i32::MAX), Some(EndsIn(i32::MAX.into())));
    }

    #[test]
    fn only_the_teams_rounds_replace_the_scores() {
        let modes = [GameType::Elimination, GameType::CtfElimination, GameType::LastManStanding, GameType::Domination];
        let shown = modes.map(|game_type| {
            let mut cgame = Cgame::default();
            cgame.level.game_type = game_type;
            cgame.modes.rounds.update([2, 1], 0);
            cgame.take_scores_of_rounds();
            cgame.level.scores
        });
        assert_eq!(shown, [[2, 1], [2, 1], [0, 0], [0, 0]]);
    }
}
