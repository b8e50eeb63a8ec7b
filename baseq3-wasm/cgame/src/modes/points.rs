//! The points that teams hold in domination and double domination.

use baseq3_rules::{PointMarker, touches_item};

use crate::level::integer;
use crate::prelude::*;

const MOST_POINTS: i32 = 6;
/// The width of each name's field in `dompointnames`.
const NAME_FIELD: usize = 20;
/// Milliseconds for which a team must hold both points of double domination.
const HOLD_TIME: i32 = 10_000;
/// The game's word that a point is taken comes within this many milliseconds of the touch.
const ANSWER_TIME: i32 = 1000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Points {
    /// When a team last came to hold both A and B.
    pub both_taken: Moment,
    names: Vec<String>,
    owners: Vec<Team>,
    touched: Moment,
}

fn point_count(number: i32) -> usize {
    number.clamp(0, MOST_POINTS) as usize
}

impl Points {
    pub fn set_names(&mut self, count: i32, text: &str) {
        let name = |index| text.chars().skip(index * NAME_FIELD).take(NAME_FIELD).collect::<String>();
        self.names = (0..point_count(count)).map(|index| name(index).trim().to_owned()).collect();
    }

    pub fn set_owners(&mut self, words: &Words) {
        let owner = |index| Team::from_raw(integer(words.word(2 + index))).filter(|team| Team::SIDES.contains(team));
        self.owners =
            (0..point_count(integer(words.word(1)))).map(|index| owner(index).unwrap_or(Team::Free)).collect();
    }

    /// Domination's points, with their owners. A cgame that started late, as in a demo, has missed their names.
    pub fn list(&self) -> impl Iterator<Item = (String, Team)> {
        self.owners.iter().enumerate().map(|(index, &owner)| {
            let name = self.names.get(index).filter(|name| !name.is_empty() && self.names.len() == self.owners.len());
            (name.cloned().unwrap_or_else(|| format!("Point {index}")), owner)
        })
    }
}

impl Cgame {
    /// Who holds A and B; `None` while the point is away after a score.
    pub(crate) fn letter_owners(&self) -> [Option<Team>; 2] {
        [0, 1].map(|point| match self.level.flag_status.as_bytes().get(point) {
            Some(b'0') => Some(Team::Free),
            Some(b'1') => Some(Team::Red),
            Some(b'2') => Some(Team::Blue),
            _ => None,
        })
    }

    /// The team that holds both A and B, and the seconds until it scores, rounded up.
    pub(crate) fn dominating(&self) -> Option<(Team, i32)> {
        let [a, b] = self.letter_owners();
        let team =
            a.filter(|team| self.level.game_type == GameType::DoubleDomination && a == b && *team != Team::Free)?;
        let held = self.modes.points.both_taken.age(self.time).filter(|&held| held < HOLD_TIME)?;
        Some((team, (HOLD_TIME - held + 999) / 1000))
    }

    /// Who holds the point that is taken by touching this item. At A and B those are the two flags, which are hidden.
    fn holder_of(&self, state: &EntityState) -> Option<Team> {
        match (self.level.game_type, PointMarker::from_raw(state.model_index), Item::from_raw(state.model_index)) {
            (GameType::Domination, Some(marker), _) => Some(marker.holder()),
            (GameType::DoubleDomination, _, Some(Item::RedFlag)) => self.letter_owners()[0],
            (GameType::DoubleDomination, _, Some(Item::BlueFlag)) => self.letter_owners()[1],
            _ => None,
        }
    }

    /// Sounds the taking of a point. The game raises no event for it, so none may be predicted.
    pub(crate) fn touch_point(&mut self, state: &EntityState) {
        if self.holder_of(state).is_some_and(|holder| holder != self.player.team())
            && touches_item(self.player.origin, state.pos.position_at(self.time))
            && !self.modes.points.touched.within(self.time, ANSWER_TIME)
        {
            self.modes.points.touched = self.now();
            self.media.sounds.hit.play_local(Channel::LocalSound);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(count: i32, names: &str, status: &str) -> Vec<String> {
        let mut points = Points::default();
        points.set_names(count, names);
        points.set_owners(&status.split(' ').collect());
        points.list().map(|(name, owner)| format!("{name}: {owner:?}")).collect()
    }

    #[test]
    fn points_have_the_names_in_their_fields() {
        let names = format!("{:20}{:20}{:20}{:40}", "Red armor", "Bridge", "Pit", "");
        assert_eq!(listed(3, &names, "domStatus 3 2 3 1"), ["Red armor: Blue", "Bridge: Free", "Pit: Red"]);
        assert_eq!(listed(6, &format!("{names}Roof"), "domStatus 6 3 3 3 3 3 1")[5], "Roof: Red");
    }

    #[test]
    fn points_whose_names_were_missed_are_numbered() {
        assert_eq!(listed(0, "", "domStatus 2 1 2"), ["Point 0: Red", "Point 1: Blue"]);
        assert_eq!(listed(3, "Pit", "domStatus 1 1"), ["Point 0: Red"]);
    }

    #[test]
    fn false_counts_and_owners_are_harmless() {
        assert_eq!(listed(i32::MAX, &"é".repeat(999), "domStatus 99999999999 -7 x 99").len(), 6);
        assert_eq!(listed(i32::MIN, "", "domStatus 1 99"), ["Point 0: Free"]);
        assert!(listed(1, "Pit", "domStatus -1").is_empty());
    }

    #[test]
    fn a_team_that_holds_both_points_scores_in_ten_seconds() {
        let dominating = |status: &str, taken, time| {
            let mut cgame = Cgame { time, ..Cgame::default() };
            cgame.level.game_type = GameType::DoubleDomination;
            cgame.level.flag_status = status.to_owned();
            cgame.modes.points.both_taken = Moment::at(taken);
            cgame.dominating()
        };
        assert_eq!(dominating("22", 4000, 4000), Some((Team::Blue, 10)));
        assert_eq!(dominating("11", 4000, 13_999), Some((Team::Red, 1)));
        for status in ["12", "00", "33", "1", "", "é"] {
            assert_eq!(dominating(status, 4000, 5000), None);
        }
        assert_eq!(dominating("11", i32::MIN, i32::MAX), None);
    }
}
