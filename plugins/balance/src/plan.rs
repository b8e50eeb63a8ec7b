//! Which few moves make two teams even.

use fragbox_plugin::prelude::*;

/// A trade is not worth the bother unless it closes the gap between the teams' total ratings by this much.
const LEAST_GAIN: i32 = 50;

#[derive(Clone, Copy)]
pub struct Member {
    pub player: Player,
    pub team: Team,
    pub rating: i32,
    pub is_bot: bool,
    pub may_move: bool,
}

pub struct Teams(pub Vec<Member>);

impl Teams {
    pub fn of(&self, team: Team) -> impl Iterator<Item = &Member> {
        self.0.iter().filter(move |member| member.team == team)
    }

    /// Moves players from the larger team until it has at most one more. Bots go first, and then whoever evens the ratings best.
    pub fn even_sizes(&mut self) {
        loop {
            let lead = self.of(Team::Red).count() as i32 - self.of(Team::Blue).count() as i32;
            let larger = if lead > 0 { Team::Red } else { Team::Blue };
            let mover = self.movable(larger).min_by_key(|&at| (!self.0[at].is_bot, self.gap_after(&[at])));
            match mover {
                Some(at) if lead.abs() > 1 => self.switch(&[at]),
                _ => return,
            }
        }
    }

    /// Trades a player for another, the best trade first, for as long as one is worth it.
    pub fn even_ratings(&mut self) {
        loop {
            let trades = self.movable(Team::Red).flat_map(|red| self.movable(Team::Blue).map(move |blue| [red, blue]));
            match trades.min_by_key(|trade| self.gap_after(trade)) {
                Some(trade) if self.gap_after(&trade) + LEAST_GAIN <= self.gap_after(&[]) => self.switch(&trade),
                _ => return,
            }
        }
    }

    fn movable(&self, team: Team) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&at| self.0[at].team == team && self.0[at].may_move)
    }

    /// How far apart the total ratings would be if these members changed sides.
    fn gap_after(&self, movers: &[usize]) -> i32 {
        let for_red = |member: &Member| if member.team == Team::Red { member.rating } else { -member.rating };
        let moved: i32 = movers.iter().map(|&at| for_red(&self.0[at])).sum();
        (self.0.iter().map(for_red).sum::<i32>() - 2 * moved).abs()
    }

    fn switch(&mut self, movers: &[usize]) {
        for &at in movers {
            self.0[at].team = if self.0[at].team == Team::Red { Team::Blue } else { Team::Red };
        }
    }
}
