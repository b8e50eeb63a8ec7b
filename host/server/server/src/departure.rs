//! Taking back the rotation that a game has rewritten, when that game goes.
//!
//! A game's text in `nextmap` or in one of the rotation's entries would otherwise be run by the next game.

use bstr::ByteSlice;
use fragbox_console::{Author, Authored, Cvar, CvarHandle, Cvars};
use fragbox_protocol::Words;

use crate::settings::NEXT_MAP;

/// Where games look for the start of a rotation, when `nextmap` holds none.
const FIRST_ENTRY: &[u8] = b"d1";

/// The rotation's cvars that hold a game's commands.
#[derive(Default)]
pub struct Planted(Vec<Entry>);

struct Entry {
    handle: CvarHandle,
    planted: Authored,
    rightful: Authored,
}

/// Whether text is a rotation's entry, which names the next one.
fn is_entry(value: &Authored) -> bool {
    value.text.to_ascii_lowercase().contains_str("set nextmap")
}

impl Planted {
    /// `at_arrival` is the cvars from before the game, and `operators_next` what `nextmap` would hold without it.
    pub fn find(cvars: &Cvars, at_arrival: &Cvars, operators_next: &[u8]) -> Self {
        // A cfg in a pk3 has a module's rights too, but what it set before the module came is not the module's.
        let at_arrival = |cvar: &Cvar| at_arrival.get(&cvar.name).map(|old| &old.value);
        let is_its_own = |cvar: &Cvar| cvar.value.author == Author::GAME && at_arrival(cvar) != Some(&cvar.value);
        let calls_anothers_entry = |text: &[u8]| {
            let words = Words::new(text);
            let is_call = words.len() == 2 && words.word(0).eq_ignore_ascii_case(b"vstr");
            let called = cvars.get(words.word(1));
            is_call
                && text.find_byteset(b";\r\n").is_none()
                && called.is_some_and(|it| is_entry(&it.value) && !is_its_own(it))
        };
        let rightful_text = |cvar: &Cvar| {
            if cvar.name == NEXT_MAP.name() {
                let operators = Authored::new(operators_next, Author::Operator);
                return (!calls_anothers_entry(cvar.text())).then_some(operators);
            }
            let operators_first = cvar.default.author.is_operator().then_some(&cvar.default);
            match at_arrival(cvar).into_iter().chain(operators_first).find(|earlier| is_entry(earlier)) {
                Some(entry) => Some(entry.clone()),
                None if cvar.name.eq_ignore_ascii_case(FIRST_ENTRY) => Some(Authored::new("", Author::Operator)),
                None => None,
            }
        };
        let entry = |handle: CvarHandle| {
            Some(Entry { handle, planted: cvars[handle].value.clone(), rightful: rightful_text(&cvars[handle])? })
        };
        Self(cvars.handles().filter(|&handle| is_its_own(&cvars[handle])).filter_map(entry).collect())
    }

    /// Puts the earlier text back, wherever the planted text still is.
    pub fn take_back(self, cvars: &mut Cvars) {
        for Entry { handle, planted, rightful } in self.0 {
            let Cvar { name, value, flags, .. } = cvars[handle].clone();
            if value == planted {
                _ = cvars.force(&name, rightful, flags);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::engine_cvars;
    use crate::testing::set;

    #[test]
    fn the_operators_entries_come_back_and_the_games_other_cvars_stay() {
        let mut cvars = engine_cvars();
        set(&mut cvars, "m1", "map a; set nextmap vstr m1", Author::Operator);
        let at_arrival = cvars.clone();
        for name in ["m1", "nextmap", "g_own"] {
            set(&mut cvars, name, "kickall", Author::GAME);
        }
        Planted::find(&cvars, &at_arrival, b"vstr m1").take_back(&mut cvars);
        assert_eq!(
            ["m1", "nextmap", "g_own"].map(|it| cvars.text(it)),
            ["map a; set nextmap vstr m1", "vstr m1", "kickall"]
        );
    }
}
