//! What the unit tests share.

use std::sync::Arc;

use fragbox_assets::{Roots, SearchPath};
use fragbox_console::{Author, Authored, Cvars};
use fragbox_hosting::CountingClock;
use fragbox_machine::Machine;

use crate::settings::engine_cvars;

/// With a home that is on no disk.
pub fn roots() -> Roots {
    Roots {
        home: "/nowhere/home".into(),
        base: "/nowhere/base".into(),
        games: vec!["baseq3".into()],
        ..Roots::default()
    }
}

/// One with the engine's cvars, and no map.
pub fn machine() -> Machine {
    Machine::new(engine_cvars(), Arc::new(SearchPath::scan(roots())), Box::new(CountingClock::default()))
}

pub fn set(cvars: &mut Cvars, name: &str, value: &str, author: Author) {
    cvars.set(name.as_bytes(), Authored::new(value, author)).unwrap();
}
