//! Reads OpenArena's `admin.dat`: a `[section]` opens a record, and lines of `key = value` fill it.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use fragbox_plugin::guest::command::Usage;
use fragbox_plugin::parse_guid;

use crate::accounts::Account;
use crate::config::{CustomCommand, Level};
use crate::identity::Identity;
use crate::sanctions::{Kind, Sanction};

const SECTIONS: [(&str, &[&str]); 5] = [
    ("level", &["level", "name", "flags"]),
    ("admin", &["name", "guid", "level", "flags"]),
    ("ban", &["name", "guid", "ip", "reason", "made", "expires", "banner"]),
    ("warning", &["name", "guid", "ip", "warning", "made", "expires", "warner"]),
    ("command", &["command", "exec", "desc", "levels"]),
];
/// These two are UTF-8, as text has them that is read a byte to a letter.
const BYTE_ORDER_MARK: &str = "\u{ef}\u{bb}\u{bf}";
const NO_BREAK_SPACE: &str = "\u{c2}\u{a0}";
const MAX_VALUE_LETTERS: usize = 200;

#[derive(Debug, Default)]
pub struct Contents {
    pub levels: BTreeMap<i32, Level>,
    /// By their GUIDs.
    pub admins: BTreeMap<String, Account>,
    pub sanctions: Vec<(Kind, Sanction)>,
    /// Each with the number of its line.
    pub commands: Vec<(usize, CustomCommand)>,
    pub problems: Vec<Problem>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub line: usize,
    pub cause: String,
}

struct Record {
    section: &'static str,
    keys: &'static [&'static str],
    line: usize,
    /// Each with the number of its line.
    values: BTreeMap<String, (usize, String)>,
}

/// All that can be understood is taken, and the rest is among the problems.
pub fn read(text: &str) -> Contents {
    let mut contents = Contents::default();
    if text.contains('\0') {
        contents.complain(1, "it is not plain text; if it is UTF-16, save it as UTF-8");
        return contents;
    }
    for record in contents.split(text) {
        if let Err(Problem { line, cause }) = contents.take(&record) {
            contents.complain(line, format!("{cause}, so this [{}] is left out", record.section));
        }
    }
    contents
}

impl Contents {
    pub fn is_empty(&self) -> bool {
        self.levels.is_empty() && self.admins.is_empty() && self.sanctions.is_empty() && self.commands.is_empty()
    }

    pub fn complain(&mut self, line: usize, cause: impl Into<String>) {
        self.problems.push(Problem { line, cause: cause.into() });
    }

    fn split(&mut self, text: &str) -> Vec<Record> {
        let mut records: Vec<Record> = Vec::new();
        // After a bad heading, so that its lines do not spoil the record before it.
        let mut is_skipping = false;
        for (number, line) in self.lines(text) {
            if line.starts_with('[') {
                let name = line.trim_matches(['[', ']', ' ']);
                let found = SECTIONS.iter().find(|(section, _)| section.eq_ignore_ascii_case(name));
                is_skipping = found.is_none();
                match found {
                    Some(&(section, keys)) => {
                        records.push(Record { section, keys, line: number, values: BTreeMap::new() })
                    }
                    None => self.complain(number, format!("there is no section {line}, so it is left out")),
                }
                continue;
            } else if is_skipping {
                continue;
            }
            let (Some(record), Some((key, value))) = (records.last_mut(), line.split_once('=')) else {
                self.complain(number, "it is neither a [section] nor a KEY = VALUE under one");
                continue;
            };
            let key = key.trim().to_ascii_lowercase();
            let is_repeated = record.values.contains_key(&key);
            if !record.keys.contains(&key.as_str()) {
                self.complain(number, format!("a [{}] has no key {key:?}", record.section));
            } else if is_repeated {
                self.complain(
                    number,
                    format!("a second {key} needs a new [section], so it is left out up to the next"),
                );
                is_skipping = true;
            } else if value.chars().count() > MAX_VALUE_LETTERS {
                self.complain(number, format!("the {key} is over {MAX_VALUE_LETTERS} letters"));
            } else {
                record.values.insert(key, (number, value.trim_ascii().to_owned()));
            }
        }
        records
    }

    /// Those that hold anything, by their numbers, without comments and with single spaces.
    fn lines(&mut self, text: &str) -> Vec<(usize, String)> {
        let mut lines = Vec::new();
        let mut comment_start = None;
        for (number, mut line) in (1..).zip(text.replace("\r\n", "\n").replace(NO_BREAK_SPACE, " ").split(['\n', '\r']))
        {
            line = line.trim_start_matches(BYTE_ORDER_MARK).trim_ascii_start();
            // Elsewhere a /* may be part of a player's name, which must not hide the bans after it.
            if line.starts_with("/*") {
                comment_start.get_or_insert(number);
            }
            if comment_start.is_some() {
                let Some((_, rest)) = line.split_once("*/") else { continue };
                comment_start = None;
                line = rest;
            }
            let words = words(line);
            if !words.is_empty() {
                lines.push((number, words.join(" ")));
            }
        }
        if let Some(number) = comment_start {
            self.complain(number, "the /* has no */, so nothing after it is read");
        }
        lines
    }

    fn take(&mut self, record: &Record) -> Result<(), Problem> {
        let (name, flags) = (record.text("name").to_owned(), record.text("flags").to_owned());
        match record.section {
            "level" => _ = self.levels.insert(record.number("level")?, Level { name, flags }),
            // The game comes with such a record, as an example.
            "admin" if record.values.contains_key("guid") && record.text("guid").is_empty() => {}
            "admin" => {
                let guid = parse_guid(record.text("guid")).ok_or_else(|| record.problem("guid", "32 hex digits"))?;
                let level = record.number("level")?;
                self.admins.entry(guid).or_insert(Account { name, level, flags, ..Account::default() });
            }
            "ban" => self.take_sanction(record, Kind::Ban, "reason", "banner")?,
            "warning" => self.take_sanction(record, Kind::Warning, "warning", "warner")?,
            _ => self.commands.push((record.line, record.command()?)),
        }
        Ok(())
    }

    fn take_sanction(&mut self, record: &Record, kind: Kind, reason: &str, admin: &str) -> Result<(), Problem> {
        let expires = Some(record.number("expires")?).filter(|&expires| expires > 0);
        let (guid, ip) = (record.text("guid"), record.text("ip"));
        let address = ip.parse::<IpAddr>().or_else(|_| ip.parse().map(|with_port: SocketAddr| with_port.ip())).ok();
        let identity = Identity { guid: parse_guid(guid), address };
        // The game writes these for a player who has no such thing.
        if identity.guid.is_none() && !guid.trim_matches('X').is_empty() {
            self.problems.push(record.problem("guid", "32 hex digits"));
        }
        if address.is_none() && !["", "localhost", "bot"].contains(&ip) {
            self.problems.push(record.problem("ip", "one whole address; banaddr takes a range"));
        }
        if !identity.is_empty() {
            let [name, reason, admin] = ["name", reason, admin].map(|key| record.text(key).to_owned());
            self.sanctions.push((kind, Sanction { number: 0, name, identity, reason, admin, expires }));
        } else if kind == Kind::Ban {
            return Err(Problem { line: record.line, cause: "it has neither a guid nor an ip".to_owned() });
        }
        Ok(())
    }
}

impl Record {
    fn text(&self, key: &str) -> &str {
        self.values.get(key).map_or("", |(_, value)| value)
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<T, Problem> {
        self.text(key).parse().map_err(|_| self.problem(key, "a whole number"))
    }

    fn problem(&self, key: &str, expected: &str) -> Problem {
        match self.values.get(key) {
            Some((line, value)) => Problem { line: *line, cause: format!("the {key} {value:?} is not {expected}") },
            None => Problem { line: self.line, cause: format!("it has no {key}") },
        }
    }

    fn command(&self) -> Result<CustomCommand, Problem> {
        let name = self.text("command").trim_start_matches('!').to_ascii_lowercase();
        if name.contains(' ') || Usage::new(&name).is_err() {
            return Err(self.problem("command", "one word of letters, digits, - and _"));
        } else if self.text("exec").is_empty() {
            return Err(self.problem("exec", "a command"));
        }
        let levels = self.text("levels").split([' ', ',']).filter(|word| !word.is_empty()).map(str::parse);
        let levels = levels.collect::<Result<_, _>>().map_err(|_| self.problem("levels", "a list of numbers"))?;
        let help = self.text("desc").chars().filter(|letter| (' '..='~').contains(letter) && *letter != '"').collect();
        Ok(CustomCommand { name, line: self.text("exec").to_owned(), help, levels })
    }
}

/// A word in quotes may hold spaces, and a comment starts only where a word would.
fn words(mut line: &str) -> Vec<&str> {
    let is_space = |letter: char| letter <= ' ';
    let mut words = Vec::new();
    loop {
        line = line.trim_start_matches(is_space);
        if line.is_empty() || line.starts_with("//") {
            return words;
        } else if let Some((_, rest)) = line.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            line = rest;
            continue;
        }
        let (word, rest) = match line.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => line.split_once(is_space).unwrap_or((line, "")),
        };
        words.push(word);
        line = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "[level]\nlevel = 3\nname = Big Boss\nflags = *\n\n\
        [ban]\nname = /*Eve\nguid = \nip = 192.0.2.7\nreason = see http://example.org\nexpires = 0\n\n\
        [admin]\nname = Ann\nguid = 0123456789ABCDEF0123456789ABCDEF\nlevel = 3\n";

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = read(CLEAN);
        let ban = &clean.sanctions[0].1;
        assert_eq!((ban.name.as_str(), ban.reason.as_str(), ban.expires), ("/*Eve", "see http://example.org", None));
        assert_eq!((clean.levels[&3].name.as_str(), clean.admins.len(), clean.problems.len()), ("Big Boss", 1, 0));
        for variant in [
            format!("{BYTE_ORDER_MARK}{}\x1a", CLEAN.replace('\n', "\r\n")),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace(" = ", "="),
            CLEAN.replace(" =", &format!("{NO_BREAK_SPACE}=")),
            CLEAN.replace(" = ", "\t=\t").replace('\n', " \n  "),
            CLEAN.replace("[level]\nlevel", "[LEVEL] // ours\nLevel").replace("ABCDEF", "abcdef"),
            CLEAN.replace("Big Boss", "\"Big Boss\" /* him */").replace("192.0.2.7", "192.0.2.7:27960"),
            format!("/* [admin]\nname = Gone */\n{}", CLEAN.trim_end()),
        ] {
            assert_eq!(format!("{:?}", read(&variant)), format!("{clean:?}"), "{variant:?}");
        }
    }

    #[test]
    fn the_last_byte_of_a_letter_is_not_taken_for_a_space() {
        let name = fragbox_plugin::guest::text::decode("voilà".as_bytes());
        assert_eq!(read(&CLEAN.replace("Big Boss", &name)).levels[&3].name, name);
    }

    #[test]
    fn a_bad_line_is_named_and_spoils_no_other_record() {
        for (old, new, line, cause) in [
            (
                "expires = 0",
                "expires = soon",
                11,
                "the expires \"soon\" is not a whole number, so this [ban] is left out",
            ),
            ("192.0.2.7", "192.0.2.", 9, "banaddr takes a range"),
            ("[ban]", "[bna]", 6, "there is no section [bna]"),
            ("[ban]", "", 7, "a second name needs a new [section]"),
            ("reason =", "reason", 10, "neither a [section] nor"),
            ("reason", "raeson", 10, "no key \"raeson\""),
        ] {
            let contents = read(&CLEAN.replace(old, new));
            let first = &contents.problems[0];
            assert!(first.line == line && first.cause.contains(cause), "{first:?}");
            assert_eq!((contents.levels[&3].name.as_str(), contents.admins.len()), ("Big Boss", 1));
        }
        assert!(read("[\0l\0").problems[0].cause.contains("UTF-16"));
    }
}
