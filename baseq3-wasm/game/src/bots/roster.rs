//! The content's lists of bots and of arenas. They are read when needed, and never kept.

use crate::prelude::*;

/// For a server with no list of its own. Both stock clients have this model.
const BUILT_IN_NAMES: [&str; 16] = [
    "Flint", "Ember", "Rook", "Vesper", "Cinder", "Moss", "Quill", "Talon", "Juniper", "Onyx", "Pike", "Sable",
    "Thorn", "Umber", "Wren", "Zinc",
];
const DEFAULT_MODEL: &str = "sarge";

/// The bots that can be added.
pub(super) struct Roster {
    pub entries: Vec<Info>,
    is_built_in: bool,
}

impl Roster {
    pub fn load(game: &Game) -> Self {
        let mut entries = read_list(game.bots.settings.bots_file.get(), "scripts/bots.txt", ".bot");
        entries.retain(|entry| !entry.value("name").is_empty());
        match entries.is_empty() {
            true => Self { entries: BUILT_IN_NAMES.map(named).into(), is_built_in: true },
            false => Self { entries, is_built_in: false },
        }
    }

    /// With no list from the content, any name will do.
    pub fn find(&self, name: &str) -> Option<Info> {
        let listed = self.entries.iter().find(|entry| entry.value("name").eq_ignore_ascii_case(name));
        listed.cloned().or_else(|| self.is_built_in.then(|| named(name)))
    }
}

fn named(name: &str) -> Info {
    [("name", name)].into_iter().collect()
}

pub(super) fn model(entry: &Info) -> &str {
    entry.get("model").unwrap_or(DEFAULT_MODEL)
}

/// The name that a bot plays under.
pub(super) fn player_name(entry: &Info) -> &str {
    entry.get("funname").unwrap_or(entry.value("name"))
}

pub(super) fn print(game: &Game) {
    log!("^1name             model            aifile              funname");
    for entry in Roster::load(game).entries {
        let [name, script, fun_name] = ["name", "aifile", "funname"].map(|key| entry.value(key));
        log!("{name:16} {:16} {script:20} {fun_name:20}", model(&entry));
    }
}

/// What the list of single-player arenas says of a map.
pub(super) fn arena(game: &Game, map: &str) -> Option<Info> {
    let arenas = read_list(game.bots.settings.arenas_file.get(), "scripts/arenas.txt", ".arena");
    arenas.into_iter().find(|arena| arena.value("map").eq_ignore_ascii_case(map))
}

/// The entries of one main file, then of each file in `scripts` with this suffix.
fn read_list(chosen: &str, usual: &str, suffix: &str) -> Vec<Info> {
    let main = if chosen.is_empty() { usual } else { chosen }.to_owned();
    let others = files::list("scripts", suffix).into_iter().map(|name| format!("scripts/{name}"));
    [main].into_iter().chain(others).filter_map(|path| files::read_text(&path)).flat_map(|text| parse(&text)).collect()
}

/// Reads blocks in braces, which hold keys, each with its value on the same line.
fn parse(text: &str) -> Vec<Info> {
    let (mut entries, mut open) = (Vec::new(), None);
    for line in without_block_comments(text).lines() {
        let mut words = words(line).peekable();
        while let Some(word) = words.next() {
            match (word, &mut open) {
                ("{", _) => open = Some(Info::default()),
                ("}", _) => entries.extend(open.take()),
                (key, Some(entry)) => {
                    words.next_if(|&value| value != "}").inspect(|value| entry.set(key, value));
                }
                (_, None) => {}
            }
        }
    }
    entries
}

fn without_block_comments(text: &str) -> String {
    let mut parts = text.split("/*");
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.split_once("*/").map_or(part, |(_, after)| after))).collect::<Vec<_>>().join(" ")
}

/// The words of a line, up to any comment. Quotes keep one together.
fn words(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        line = Some(line.trim_start()).filter(|rest| !rest.is_empty() && !rest.starts_with("//"))?;
        let word;
        (word, line) = match line.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => line.split_once(char::is_whitespace).unwrap_or((line, "")),
        };
        Some(word)
    })
}
