//! The maps on offer, and who is for which.

use std::fmt;

use fragbox_plugin::prelude::*;

use crate::pool;

#[derive(Serialize, Deserialize)]
pub struct Vote {
    maps: Vec<String>,
    /// Each voter with a place in `maps`, oldest first.
    ballots: Vec<(Player, usize)>,
}

impl Vote {
    pub fn new(maps: Vec<String>) -> Self {
        Self { maps, ballots: Vec::new() }
    }

    /// Takes the place of the voter's earlier ballot. `choice` is a number or a name.
    pub fn cast(&mut self, voter: Player, choice: &str) -> Result<&str, Mistake> {
        let place = match choice.parse::<usize>() {
            Ok(number) => number.checked_sub(1).filter(|&place| place < self.maps.len()),
            Err(_) => pool::find(&self.maps, choice).ok().and_then(|map| self.maps.iter().position(|it| it == map)),
        };
        let place = place.ok_or_else(|| format!("choose one of {self}"))?;
        self.withdraw(voter);
        self.ballots.push((voter, place));
        Ok(&self.maps[place])
    }

    pub fn withdraw(&mut self, voter: Player) {
        self.ballots.retain(|&(other, _)| other != voter);
    }

    pub fn ballots(&self) -> usize {
        self.ballots.len()
    }

    /// Of maps that are level, the one with the oldest ballot.
    pub fn leader(&self) -> Option<&str> {
        let places = self.ballots.iter().map(|&(_, place)| place);
        places.rev().max_by_key(|&place| self.count(place)).map(|place| self.maps[place].as_str())
    }

    fn count(&self, place: usize) -> usize {
        self.ballots.iter().filter(|&&(_, chosen)| chosen == place).count()
    }
}

impl fmt::Display for Vote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, map) in self.maps.iter().enumerate() {
            write!(f, "^3{} ^7{map} ", place + 1)?;
            if let count @ 1.. = self.count(place) {
                write!(f, "({count}) ")?;
            }
        }
        Ok(())
    }
}
