//! The host's side of `game_v1`. Each trap that `fragbox_abi` declares is a method of [`Call`], by its Rust name.
//!
//! Those for printing, cvars, files, scripts and saved state come from `fragbox_hosting`. The rest are here.

mod clients;
mod console;
mod log;
mod plugins;
mod queries;
mod requests;
mod services;
mod store;
mod world;

use std::sync::Arc;

pub use console::ENGINE_COMMANDS;
use fragbox_abi::bots::BotTrap;
use fragbox_abi::game::types::*;
use fragbox_abi::game::{FIRST_PLUGIN_TRAP, TRAPS};
use fragbox_abi::{SvFlags, plugin};
use fragbox_hosting::dispatch_traps;
use fragbox_hosting::traps::prelude::*;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_module::{Caller, Fault, Profile, Traps};

use crate::call::Call;

#[cold]
fn not_for(role: &str, number: u32) -> Fault {
    let name = TRAPS.iter().find(|trap| trap.number == number).map_or("a bot trap", |trap| trap.name);
    Fault::bad_argument(format!("{name}: {role} may not call it"))
}

macro_rules! dispatch {
    ($($traps:tt)*) => {
        impl Traps for Call<'_> {
            fn trap(&mut self, number: u32, words: &[i32], guest: &mut dyn Caller) -> Trap<i32> {
                self.deepest_stack = self.deepest_stack.min(&raw const number as usize);
                if self.is_game() && number >= FIRST_PLUGIN_TRAP {
                    return Err(not_for("a game", number));
                } else if !self.is_game() && !plugin::has_trap(number) {
                    return Err(not_for("a plugin", number));
                }
                match BotTrap::new(number) {
                    // The script reader takes the definition too, and gives the answer.
                    Some(trap @ BotTrap::Define) => _ = self.bot_trap(guest, trap, words)?,
                    Some(trap) => return self.bot_trap(guest, trap, words),
                    None => {}
                }
                match dispatch_traps!(self, number, words, guest; $($traps)*) {
                    Err(fault) if self.module.program.info().is_qvm => {
                        self.context().forgive(TRAPS, number, words, guest, fault)
                    }
                    outcome => outcome,
                }
            }

            fn profile(&self) -> Option<&Arc<Profile>> {
                self.outside.profile.as_ref()
            }
        }
    };
}

fragbox_abi::game_traps!(dispatch);

impl Call<'_> {
    fn get_value(&mut self, guest: Guest, out: OutArray<u8>, size: i32, name: Text) -> Trap<i32> {
        let mut memory = guest.memory();
        if !memory.text(name)?.eq_ignore_ascii_case(b"SVF_SELF_PORTAL2_Q3E") {
            return Ok(0);
        }
        memory.write_text(out, size, SvFlags::SECOND_EYE.bits().to_string().as_bytes())?;
        Ok(1)
    }
}

/// They draw in a listen server's window, which this server does not have.
impl Call<'_> {
    fn debug_polygon_create(&mut self, _: Guest, _colour: i32, _count: i32, _points: i32) -> Trap<i32> {
        Ok(0)
    }

    fn debug_polygon_delete(&mut self, _: Guest, _id: i32) -> Trap {
        Ok(())
    }
}
