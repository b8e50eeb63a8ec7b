//! The host's side of `game_v1`. Each trap that `fragbox_abi` declares is a method of [`Call`], by its Rust name.
//!
//! Those for printing, cvars, files, scripts and saved state come from `fragbox_hosting`. The rest are here.

mod clients;
mod console;
mod queries;
mod world;

use std::sync::Arc;

pub use console::ENGINE_COMMANDS;
use fragbox_abi::SvFlags;
use fragbox_abi::bots::BotTrap;
use fragbox_abi::game::TRAPS;
use fragbox_abi::game::types::*;
use fragbox_hosting::dispatch_traps;
use fragbox_hosting::traps::prelude::*;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_module::{Caller, Fault, Profile, Traps};

use crate::call::Call;

/// How the names of the traps begin that a companion may call. The others act on clients and entities, or read the
/// game's tables from the caller's memory.
const OPEN_TO_COMPANIONS: [&str; 13] = [
    "trap_Arg",
    "trap_BotLibDefine",
    "trap_Cvar_",
    "trap_Error",
    "trap_FS_",
    "trap_GetConfigstring",
    "trap_GetServerinfo",
    "trap_Milliseconds",
    "trap_PC_",
    "trap_Print",
    "trap_RealTime",
    "trap_SendConsoleCommand",
    "trap_SnapVector",
];

fn check_open_to_companions(number: u32) -> Trap {
    match TRAPS.iter().find(|trap| trap.number == number) {
        Some(trap) if !OPEN_TO_COMPANIONS.iter().any(|start| trap.name.starts_with(start)) => {
            Err(Fault::bad_argument(format!("{}: only the game may call it", trap.name)))
        }
        _ => Ok(()),
    }
}

macro_rules! dispatch {
    ($($traps:tt)*) => {
        impl Traps for Call<'_> {
            fn trap(&mut self, number: u32, words: &[i32], guest: &mut dyn Caller) -> Trap<i32> {
                self.deepest_stack = self.deepest_stack.min(&raw const number as usize);
                if !self.is_game {
                    check_open_to_companions(number)?;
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
