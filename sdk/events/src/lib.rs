//! Kills, pickups, flags, teams and the match's end, read from the log lines that nearly every Quake III game writes.
//!
//! Only numbers and the game's own words are read, never a name, so no player can pass for an event.
#![warn(missing_docs)]

use std::fmt;

use fragbox_abi::{ClientNum, MAX_CLIENTS};
use serde::{Deserialize, Serialize};

/// The configstring of client 0.
pub const PLAYERS_CONFIGSTRING: usize = 544;
/// A digit for each flag: the red one's and the blue one's, or else the white one's alone.
const FLAG_STATUS_CONFIGSTRING: usize = 23;
const FLAG_AT_BASE: u8 = b'0';

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Team {
    /// Every player's, in a game with no teams. The white flag's too.
    Free,
    Red,
    Blue,
    Spectator,
}

impl Team {
    /// From a client's configstring, or what the log repeats of it.
    pub fn of(configstring: &str) -> Option<Self> {
        let mut parts = configstring.trim_start_matches('\\').split('\\');
        let (_, number) = std::iter::from_fn(|| parts.next().zip(parts.next())).find(|(key, _)| *key == "t")?;
        [Self::Free, Self::Red, Self::Blue, Self::Spectator].get(number.parse::<usize>().ok()?).copied()
    }

    /// Red for blue and blue for red.
    pub fn other(self) -> Option<Self> {
        match self {
            Self::Red => Some(Self::Blue),
            Self::Blue => Some(Self::Red),
            _ => None,
        }
    }
}

/// As the `team` command takes it.
impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["free", "red", "blue", "spectator"][*self as usize])
    }
}

/// What a player has done with a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum FlagDeed {
    Taken,
    Returned,
    Captured,
}

/// Something that has happened.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Event<'a> {
    /// The killer is `None` for the world, and the victim in a suicide. The means is as `MOD_RAILGUN`.
    Kill {
        killer: Option<ClientNum>,
        victim: ClientNum,
        means: &'a str,
    },
    /// The item is a class, as `weapon_railgun`. Flags are not among them.
    Pickup {
        client: ClientNum,
        item: &'a str,
    },
    Flag {
        client: ClientNum,
        flag: Team,
        deed: FlagDeed,
    },
    /// `from` is `None` for a newcomer.
    TeamChange {
        client: ClientNum,
        from: Option<Team>,
        to: Team,
    },
    /// The reason is as `Fraglimit hit.`
    MatchEnd {
        reason: &'a str,
    },
}

/// Gives a configstring, as it was when the line was logged.
pub type Configstrings<'a> = &'a dyn Fn(usize) -> String;

/// Reads one game's log.
#[derive(Clone, Debug)]
pub struct LogReader {
    teams: [Option<Team>; MAX_CLIENTS],
}

/// A line without its time. Mods write that in several ways.
pub fn unstamped(line: &str) -> &str {
    line.trim_start_matches(|letter: char| letter.is_ascii_digit() || " :.".contains(letter))
}

fn client(word: &str) -> Option<ClientNum> {
    ClientNum::new(word.parse().ok()?)
}

fn team_of(client: ClientNum, configstrings: Configstrings) -> Option<Team> {
    Team::of(&configstrings(PLAYERS_CONFIGSTRING + client.index()))
}

impl LogReader {
    /// For a game that may be in mid-match.
    pub fn new(configstrings: Configstrings) -> Self {
        let mut teams = ClientNum::all().map(|client| team_of(client, configstrings));
        Self { teams: std::array::from_fn(|_| teams.next().flatten()) }
    }

    /// `None` for most lines.
    pub fn read<'a>(&mut self, line: &'a str, configstrings: Configstrings) -> Option<Event<'a>> {
        let (kind, rest) = unstamped(line).split_once(": ")?;
        let (first, after) = rest.split_once(' ').unwrap_or((rest, ""));
        match kind {
            "Kill" => {
                let victim = client(after.split(' ').next()?)?;
                Some(Event::Kill { killer: client(first), victim, means: after.rsplit_once(" by ")?.1 })
            }
            // Some mods add the amount after the class.
            "Item" => pickup(client(first)?, after.split(' ').next()?, configstrings),
            "ClientUserinfoChanged" => {
                let (client, to) = (client(first)?, Team::of(after)?);
                let from = self.teams[client.index()].replace(to);
                (from != Some(to)).then_some(Event::TeamChange { client, from, to })
            }
            "ClientDisconnect" => {
                self.teams[client(first)?.index()] = None;
                None
            }
            "Exit" => Some(Event::MatchEnd { reason: rest }),
            _ => None,
        }
    }
}

/// A take, a return and a capture are logged alike, ahead of their effects, and only if they have any.
fn pickup<'a>(client: ClientNum, item: &'a str, configstrings: Configstrings) -> Option<Event<'a>> {
    let touched = match item {
        "team_CTF_redflag" => Team::Red,
        "team_CTF_blueflag" => Team::Blue,
        "team_CTF_neutralflag" => return Some(Event::Flag { client, flag: Team::Free, deed: FlagDeed::Taken }),
        _ => return Some(Event::Pickup { client, item }),
    };
    let (flag, deed) = match *configstrings(FLAG_STATUS_CONFIGSTRING).as_bytes() {
        [_] => (Team::Free, FlagDeed::Captured),
        _ if team_of(client, configstrings)? != touched => (touched, FlagDeed::Taken),
        [FLAG_AT_BASE, _] if touched == Team::Red => (Team::Blue, FlagDeed::Captured),
        [_, FLAG_AT_BASE] if touched == Team::Blue => (Team::Red, FlagDeed::Captured),
        _ => (touched, FlagDeed::Returned),
    };
    Some(Event::Flag { client, flag, deed })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ANN: ClientNum = ClientNum::new(2).unwrap();

    /// Ann is red.
    fn read<'a>(line: &'a str, flags: &str) -> Option<Event<'a>> {
        let configstrings = |index| match index {
            FLAG_STATUS_CONFIGSTRING => flags.to_owned(),
            546 => r"n\t\t\1".to_owned(),
            _ => String::new(),
        };
        LogReader::new(&configstrings).read(line, &configstrings)
    }

    #[test]
    fn a_kill_goes_by_its_numbers_whatever_the_stamp_and_the_names() {
        for stamp in ["", "  0:07 ", "1000:07", "12.5 "] {
            let line = format!("{stamp}Kill: 1022 2 16: a by MOD_X killed b by MOD_Y by MOD_LAVA");
            assert_eq!(read(&line, ""), Some(Event::Kill { killer: None, victim: ANN, means: "MOD_LAVA" }));
        }
        for line in
            ["  0:07 say: Kill: 1 2 3: a killed b by MOD_X", "tell: Exit: now", "Kill: 1 99 3: x by y", "Kill: ", ""]
        {
            assert_eq!(read(line, ""), None, "{line}");
        }
    }

    #[test]
    fn a_flags_place_tells_a_return_from_a_capture() {
        for (colour, flags, flag, deed) in [
            ("blue", "00", Team::Blue, FlagDeed::Taken),
            ("red", "21", Team::Red, FlagDeed::Returned),
            ("red", "01", Team::Blue, FlagDeed::Captured),
            ("neutral", "0", Team::Free, FlagDeed::Taken),
            ("blue", "2", Team::Free, FlagDeed::Captured),
        ] {
            assert_eq!(
                read(&format!("Item: 2 team_CTF_{colour}flag"), flags),
                Some(Event::Flag { client: ANN, flag, deed })
            );
        }
    }

    #[test]
    fn only_another_team_is_a_change() {
        assert_eq!(read(r"ClientUserinfoChanged: 2 n\New\t\1", ""), None);
        let change = Event::TeamChange { client: ANN, from: Some(Team::Red), to: Team::Spectator };
        assert_eq!(read(r"ClientUserinfoChanged: 2 n\t\t\3", ""), Some(change));
    }
}
