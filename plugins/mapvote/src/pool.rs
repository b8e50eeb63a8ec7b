//! The maps that a vote may offer.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use fragbox_plugin::guest::files;
use fragbox_plugin::prelude::*;

/// Names with spaces between them. With none, every map that suits the game type.
pub const MAPS: Setting<&str> = Setting::new("mapvote_maps", "");

/// All but the one that is being played.
pub fn maps(server: &Server) -> Vec<String> {
    let listed = MAPS.get().to_lowercase();
    let mut maps = server.maps();
    if !listed.trim().is_empty() {
        maps.retain(|map| listed.split([' ', ',']).any(|name| name == map));
    } else if let Some(kind) = kind_needed(server.game_type()) {
        let suitable = maps_of_kind(kind);
        maps.retain(|map| suitable.contains(map));
    }
    let present = server.map().to_lowercase();
    maps.retain(|map| *map != present);
    maps
}

/// By its name, or by a part of just one.
pub fn find<'a>(maps: &'a [String], text: &str) -> Result<&'a String, Mistake> {
    let text = text.to_lowercase();
    let found: Vec<_> = maps.iter().filter(|map| map.contains(&text)).collect();
    match found[..] {
        [] => Err(format!("{text} is not on offer; !maps lists those that are").into()),
        [only] => Ok(only),
        _ => found
            .into_iter()
            .find(|map| **map == text)
            .ok_or(format!("{text} could be several; see !maps {text}").into()),
    }
}

/// The most nominated maps, and then others by chance.
pub fn draw<'a>(
    server: &Server,
    nominations: impl Iterator<Item = &'a String> + Clone,
    recent: &[String],
    count: usize,
) -> Vec<String> {
    let seed = server.unix_time();
    let mut maps = maps(server);
    maps.sort_by_cached_key(|map| {
        let backers = nominations.clone().filter(|nominated| *nominated == map).count();
        let lot = BuildHasherDefault::<DefaultHasher>::new().hash_one((seed, map));
        (std::cmp::Reverse(backers), recent.contains(map), lot)
    });
    maps.truncate(count);
    maps
}

/// What arena scripts call the game types that need flags or the like on their maps.
fn kind_needed(game_type: i32) -> Option<&'static str> {
    match game_type {
        4 | 9 => Some("ctf"),
        5 => Some("oneflag"),
        6 => Some("overload"),
        7 => Some("harvester"),
        11 => Some("dd"),
        12 => Some("dom"),
        _ => None,
    }
}

/// An arena script has a block for each map, such as `{ map "q3ctf1" type "ctf team" }`.
fn maps_of_kind(kind: &str) -> BTreeSet<String> {
    let names = files::list("scripts", ".arena").into_iter().chain(["arenas.txt".to_owned()]);
    let scripts: String = names.filter_map(|name| files::read_text(&format!("scripts/{name}"))).collect();
    let scripts = scripts.to_lowercase();
    let suits = |block: &&str| value(block, "type").is_some_and(|kinds| kinds.split(' ').any(|it| it == kind));
    scripts.split('}').filter(suits).filter_map(|block| value(block, "map")).map(str::to_owned).collect()
}

/// A key is never in quotes, and its value may be.
fn value<'a>(block: &'a str, key: &str) -> Option<&'a str> {
    let mut pieces = block.split('"');
    loop {
        let (mut words, quoted) = (pieces.next()?.split_whitespace(), pieces.next());
        if words.any(|word| word == key) {
            return words.next().or(quoted);
        }
    }
}
