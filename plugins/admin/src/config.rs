//! The levels with their flags, and the operator's own commands.

use std::collections::BTreeMap;

use fragbox_plugin::prelude::*;

use crate::accounts::Account;
use crate::rows::{self, StoreIsFull};

/// OpenArena's.
const USUAL_LEVELS: [(&str, &str); 6] = [
    ("^4Unknown Player", "ahC"),
    ("^5Server Regular", "iahC"),
    ("^6Team Manager", "iahCpPwr"),
    ("^2Junior Admin", "iahCpPwrkmfKncN?"),
    ("^3Senior Admin", "iahCpPwrkmfKncN?MVdBbeDS51"),
    ("^1Server Operator", "*"),
];

/// The flag of an admin on whom no player may act.
pub const IMMUNE: char = '!';
/// The flag of one who is listed as level 0.
pub const INCOGNITO: char = '@';

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Config {
    pub levels: BTreeMap<i32, Level>,
    pub commands: Vec<CustomCommand>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    pub flags: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CustomCommand {
    pub name: String,
    /// A line for the console, which runs with this plugin's rights.
    pub line: String,
    pub help: String,
    /// Just these may give it.
    pub levels: Vec<i32>,
}

impl Default for Config {
    fn default() -> Self {
        let levels = USUAL_LEVELS.map(|(name, flags)| Level { name: name.to_owned(), flags: flags.to_owned() });
        Self { levels: (0..).zip(levels).collect(), commands: Vec::new() }
    }
}

impl Config {
    pub fn load() -> Self {
        rows::get("config").unwrap_or_default()
    }

    pub fn save(&self) -> Result<(), StoreIsFull> {
        rows::set("config", self)
    }

    pub fn grants(&self, account: &Account, flag: char) -> bool {
        let level = self.levels.get(&account.level).filter(|_| flag != IMMUNE);
        verdict(&account.flags, flag).or_else(|| verdict(&level?.flags, flag)).unwrap_or(false)
    }

    /// Such as `level 3 (Junior Admin)`.
    pub fn title(&self, level: i32) -> String {
        match self.levels.get(&level) {
            Some(Level { name, .. }) => format!("level {level} ({name}^7)"),
            None => format!("level {level}"),
        }
    }
}

/// What a list of flags says of one. A `-` denies those after it, up to a `+`. A `*` stands for all but those after it.
fn verdict(flags: &str, flag: char) -> Option<bool> {
    let mut grants = true;
    for (at, letter) in flags.char_indices() {
        match letter {
            '+' => grants = true,
            '-' => grants = false,
            '*' if flags[at..].contains(flag) => return Some(false),
            '*' if ![IMMUNE, INCOGNITO].contains(&flag) => return Some(grants),
            _ if letter == flag => return Some(grants),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_admins_own_flags_count_ahead_of_the_levels() {
        let granted = |level, flags: &str| {
            let account = Account { level, flags: flags.to_owned(), ..Account::default() };
            "kbs!@".chars().filter(|&flag| Config::default().grants(&account, flag)).collect::<String>()
        };
        assert_eq!([granted(0, ""), granted(3, ""), granted(5, ""), granted(9, "")], ["", "k", "kbs", ""]);
        assert_eq!([granted(3, "-k+b"), granted(1, "!*s"), granted(5, "-*")], ["b", "kb!", ""]);
    }
}
