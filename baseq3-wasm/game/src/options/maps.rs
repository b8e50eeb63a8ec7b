//! The maps that may be voted for, and the pools from which the next one is drawn.

use fragbox_guest::cvar;

use crate::lists;
use crate::prelude::*;

/// Whether a name is one word to the console.
fn is_map_name(name: &str) -> bool {
    (1..64).contains(&name.len())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || "_-.!#+[]()".contains(char))
}

fn is_installed(name: &str) -> bool {
    is_map_name(name) && files::exists(&format!("maps/{name}.bsp"))
}

pub(crate) fn is_votable(game: &Game, name: &str) -> bool {
    let listed = lists::words_in(game.policies.vote_maps_file.get());
    listed.is_none_or(|maps| maps.iter().any(|map| map.eq_ignore_ascii_case(name))) && is_installed(name)
}

/// Those of the operator's list in its order, or else all by name.
pub(crate) fn votable_maps(game: &Game) -> Vec<String> {
    if let Some(listed) = lists::words_in(game.policies.vote_maps_file.get()) {
        return listed.into_iter().filter(|map| is_map_name(map)).collect();
    }
    let files = files::list("maps", ".bsp");
    let names = files.iter().filter_map(|file| Some(file.rsplit_once('.')?.0)).filter(|map| is_map_name(map));
    let mut maps: Vec<String> = names.map(str::to_owned).collect();
    maps.sort_unstable();
    maps
}

impl Game {
    /// Under `g_autonextmap`, points `nextmap` at another map of this game type's pool.
    pub(crate) fn draw_next_map(&mut self) {
        if !self.policies.draws_next_map.get() {
            return;
        }
        let pools = Info::parse(self.policies.map_pools.get());
        let file = pools.value(&self.game_type.raw().to_string());
        let pool = lists::words_in(file).or_else(|| lists::words_in(&format!("{file}.org")));
        let Some(mut pool) = pool else {
            return log!("^3warning: g_mappools has no file for this game type (\"{file}\"), so nextmap decides");
        };
        let present = cvar::text("mapname");
        pool.retain(|map| !map.eq_ignore_ascii_case(&present));
        // Each name is looked for only once it is drawn, since a pool may be long.
        while !pool.is_empty() {
            let map = pool.swap_remove(self.rng.below(pool.len()));
            if is_installed(&map) {
                return cvar::set("nextmap", format_args!("map {map}"));
            }
        }
        log!("^3warning: {file} names no other map that is installed, so nextmap decides");
    }
}
