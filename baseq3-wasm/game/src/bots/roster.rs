//! The content's lists of bots and of arenas. They are read when needed, and never kept.

use crate::lists;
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
        let mut entries = lists::read(game.bots.settings.bots_file.get(), "scripts/bots.txt", ".bot");
        let nameless = entries.extract_if(.., |entry| entry.value("name").is_empty()).count();
        if nameless > 0 {
            log!("^3warning: {nameless} of the listed bots have no name, and are left out");
        }
        if entries.is_empty() {
            Self { entries: BUILT_IN_NAMES.map(named).into(), is_built_in: true }
        } else {
            Self { entries, is_built_in: false }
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

pub(crate) fn print(game: &Game) {
    log!("^1name             model            aifile              funname");
    for entry in Roster::load(game).entries {
        let [name, script, fun_name] = ["name", "aifile", "funname"].map(|key| entry.value(key));
        log!("{name:16} {:16} {script:20} {fun_name:20}", model(&entry));
    }
}

/// What the list of single-player arenas says of a map.
pub(super) fn arena(game: &Game, map: &str) -> Option<Info> {
    let arenas = lists::read(game.bots.settings.arenas_file.get(), "scripts/arenas.txt", ".arena");
    arenas.into_iter().find(|arena| arena.value("map").eq_ignore_ascii_case(map))
}
