//! The operator's settings, log and players are out of reach of modules and pk3s, by every route.

mod clients;
mod log;
mod packed;
mod settings;
mod texts;

use std::fs;
use std::time::Duration;

use fragbox_server::Choice;
use fragbox_tests::{ARENA, Sim, assert_logged, tail};

use crate::rogue::puppet::*;

const SECOND: Duration = Duration::from_secs(1);
const ARCHIVE: i32 = 1;
const SERVERINFO: i32 = 4;
const SYSTEMINFO: i32 = 8;

/// A server that finds these files under its home, and the map `first`. `baseq3/game.wasm` is its module.
fn starting_with(files: &[(&str, &[u8])], commands: &str) -> Sim {
    Sim::prepared(commands, |home, config| {
        for (name, bytes) in [("baseq3/maps/first.bsp", &ARENA[..])].iter().chain(files) {
            fs::create_dir_all(home.join(name).parent().unwrap()).unwrap();
            fs::write(home.join(name), bytes).unwrap();
        }
        if home.join("baseq3/game.wasm").exists() {
            config.game = Choice::Named("game.wasm".into());
        }
    })
}

/// A match on a module. Its time budget is ample for a busy machine.
fn playing(module: &[u8], commands: &str) -> Sim {
    starting_with(&[("baseq3/game.wasm", module)], &format!("set sv_callBudget 60000; {commands}; map first"))
}

/// Has a [`Puppet`] do its deed, and gives what is logged in the next seconds.
fn go(sim: &mut Sim) -> String {
    let start = sim.log.len();
    sim.console("go");
    sim.run(2 * SECOND);
    sim.log[start..].to_owned()
}

fn text(text: &str) -> String {
    format!("`{}`", text.escape_default())
}

/// Fills the second half of the buffer with a text of this length, and gives its address.
fn long_text(byte: u8, length: u32) -> String {
    let at = BUFFER + 0x8000;
    format!(
        "(memory.fill (i32.const {at}) (i32.const {byte}) (i32.const {length}))
        (i32.store8 (i32.const {}) (i32.const 0)) (i32.const {at})",
        at + length
    )
}

/// Puts `prefix`, of four bytes, and three letters that differ for each `$i` into the buffer, and gives its address.
fn numbered(prefix: &str) -> String {
    let letter = |place: u32| {
        format!(
            "(i32.store8 (i32.const {}) (i32.add (i32.const 97) (i32.and (i32.shr_u (local.get $i) (i32.const {})) (i32.const 15))))",
            BUFFER + 4 + place,
            4 * place
        )
    };
    let letters: String = (0..3).map(letter).collect();
    format!("(i64.store (i32.const {BUFFER}) (i64.load32_u `{prefix}`)) {letters} (i32.const {BUFFER})")
}

/// The name and the default are addresses.
fn register(name: &str, default: &str, flags: i32) -> String {
    format!("(call $trap_Cvar_Register (i32.const 0) {name} {default} (i32.const {flags}))")
}

fn set(name: &str, value: &str) -> String {
    format!("(call $trap_Cvar_Set `{name}` {value})")
}
