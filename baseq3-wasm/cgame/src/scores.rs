//! The `scores` and `tinfo` commands.

use fragbox_guest::MAX_CLIENTS;

use crate::level::integer;
use crate::prelude::*;

/// A row of the scoreboard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// Whose it is.
    pub client: ClientNum,
    /// Their score.
    pub points: i32,
    /// -1 while connecting.
    pub ping: i32,
    /// Since they entered the match.
    pub minutes: i32,
    /// A [`Powerup::bit`] for each that they have.
    pub powerups: i32,
    /// In per cent.
    pub accuracy: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Teammate {
    pub client: ClientNum,
    pub location: i32,
    pub health: i32,
    pub armor: i32,
    pub weapon: Weapon,
    pub powerups: i32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scores {
    /// In order of rank.
    pub rows: Vec<Score>,
    /// The number that baseoa adds to each row: the lives left in last man standing, else whether they are out.
    survival: Vec<(ClientNum, i32)>,
    pub teammates: Vec<Teammate>,
    pub requested: Moment,
}

impl Cgame {
    /// The scoreboard as the game last sent it, in order of rank. It is kept fresh while the player holds it open.
    pub fn scores(&self) -> &[Score] {
        &self.scores.rows
    }

    /// How many lives a player has left in this round, by the scoreboard; `None` in a mode without rounds.
    pub fn lives_of(&self, client: ClientNum) -> Option<i32> {
        let &(_, number) = self.scores.survival.iter().find(|(whose, _)| *whose == client)?;
        match self.level.game_type {
            GameType::LastManStanding => Some(number.max(0)),
            game_type => game_type.has_rounds().then_some(i32::from(number == 0)),
        }
    }

    pub(crate) fn read_scores(&mut self, words: &Words) {
        self.scores.rows = parse_scores(words, self.level.dialect);
        if self.level.dialect == Dialect::Baseoa {
            let (header, size) = layout(Dialect::Baseoa);
            self.scores.survival = entries(words, header, size, |client, row| (client, row[size - 1]));
            let [red, blue, round_start] = [2, 3, 4].map(|index| integer(words.word(index)));
            self.modes.rounds.update([red, blue], round_start);
        }
    }
}

/// The whole entries of a command whose first number counts them, and whose entries each start with a client.
fn entries<T>(words: &Words, header: usize, size: usize, entry: impl Fn(ClientNum, &[i32]) -> T) -> Vec<T> {
    let count = (integer(words.word(1)).max(0) as usize).min(MAX_CLIENTS);
    let numbers: Vec<i32> = words.iter().skip(1 + header).map(|word| integer(word)).collect();
    numbers.chunks_exact(size).take(count).filter_map(|row| Some(entry(ClientNum::new(row[0])?, row))).collect()
}

/// How many numbers come before the rows of `scores`, and how many are in each.
fn layout(dialect: Dialect) -> (usize, usize) {
    match dialect {
        Dialect::Baseq3 => (3, 14),
        Dialect::Baseoa => (4, 15),
    }
}

fn parse_scores(words: &Words, dialect: Dialect) -> Vec<Score> {
    let (header, size) = layout(dialect);
    entries(words, header, size, |client, row| Score {
        client,
        points: row[1],
        ping: row[2],
        minutes: row[3],
        powerups: row[5],
        accuracy: row[6],
    })
}

pub(crate) fn parse_teammates(words: &Words) -> Vec<Teammate> {
    entries(words, 1, 6, |client, row| Teammate {
        client,
        location: row[1],
        health: row[2],
        armor: row[3],
        weapon: Weapon::from_raw(row[4]).unwrap_or_default(),
        powerups: row[5],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "5 12 48 3 0 2 31 0 0 0 0 0 0 0";
    const SECOND: &str = "0 -1 -1 0 0 0 0 0 0 0 0 0 0 0";

    fn parse(text: &str, dialect: Dialect) -> Vec<[i32; 6]> {
        let rows = parse_scores(&text.split(' ').collect(), dialect).into_iter();
        rows.map(|row| [row.client.raw(), row.points, row.ping, row.minutes, row.powerups, row.accuracy]).collect()
    }

    #[test]
    fn both_dialects_give_the_same_rows() {
        let rows = [[5, 12, 48, 3, 2, 31], [0, -1, -1, 0, 0, 0]];
        assert_eq!(parse(&format!("scores 2 7 9 {FIRST} {SECOND}"), Dialect::Baseq3), rows);
        assert_eq!(parse(&format!("scores 2 7 9 0 {FIRST} 0 {SECOND} 0"), Dialect::Baseoa), rows);
    }

    #[test]
    fn baseoa_adds_the_rounds_start_and_who_is_still_in_it() {
        let lives = [GameType::Elimination, GameType::LastManStanding, GameType::Domination].map(|game_type| {
            let mut cgame = Cgame::default();
            cgame.level.dialect = Dialect::Baseoa;
            cgame.level.game_type = game_type;
            cgame.read_scores(&format!("scores 2 7 9 24750 {FIRST} 3 {SECOND} 0").split(' ').collect());
            assert_eq!((cgame.modes.rounds.scores, cgame.modes.rounds.start), (Some([7, 9]), Some(24_750)));
            [5, 0, 1].map(|client| cgame.lives_of(ClientNum::new(client).unwrap()))
        });
        assert_eq!(lives, [[Some(0), Some(1), None], [Some(3), Some(0), None], [None; 3]]);
    }

    #[test]
    fn false_counts_clients_and_half_rows_are_left_out() {
        assert_eq!(
            parse(&format!("scores 99999999999 0 0 6{FIRST} {SECOND} 1 2"), Dialect::Baseq3),
            [[0, -1, -1, 0, 0, 0]]
        );
        assert!(parse(&format!("scores -1 0 0 {FIRST}"), Dialect::Baseq3).is_empty());
        assert!(parse("scores", Dialect::Baseoa).is_empty());
    }

    #[test]
    fn a_teammate_with_an_unknown_weapon_has_none() {
        let mates = parse_teammates(&"tinfo 1 4 2 85 50 77 128".split(' ').collect());
        let client = ClientNum::new(4).unwrap();
        assert_eq!(
            mates,
            [Teammate { client, location: 2, health: 85, armor: 50, weapon: Weapon::None, powerups: 128 }]
        );
    }
}
