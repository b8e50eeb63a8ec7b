//! The host's side of `cgame_v1`. Each trap that `fragbox_abi` declares is a method of [`Host`], by its Rust name.
//!
//! Those for the log, cvars, files, scripts and swaps are [`fragbox_hosting::traps`], as on a server.
#![allow(clippy::too_many_arguments, reason = "the traps are Quake III's")]

mod collision;
mod console;
mod feed;
mod scene;
mod sound;
mod unserved;

use fragbox_abi::cgame::TRAPS;
use fragbox_abi::cgame::types::*;
use fragbox_hosting::dispatch_traps;
use fragbox_hosting::traps::prelude::*;
use fragbox_hosting::traps::{Guest, Trap};
use fragbox_module::{Caller, Fault, Traps};

use crate::host::Host;

macro_rules! dispatch {
    ($($traps:tt)*) => {
        impl Traps for Host {
            fn trap(&mut self, number: u32, words: &[i32], guest: &mut dyn Caller) -> Trap<i32> {
                dispatch_traps!(self, number, words, guest; $($traps)*)
                    .or_else(|fault| self.forgive(guest, number, words, fault))
            }
        }
    };
}

fragbox_abi::cgame_traps!(dispatch);

impl Host {
    #[cold]
    fn forgive(&mut self, guest: Guest, number: u32, words: &[i32], fault: Fault) -> Trap<i32> {
        if !self.resources.is_qvm {
            return Err(fault);
        }
        self.context().forgive(TRAPS, number, words, guest, fault)
    }

    /// Old cgames load players' models late if this is small. It measured the engine's hunk, which this client lacks.
    fn memory_remaining(&mut self, _: Guest) -> Trap<i32> {
        Ok(1 << 30)
    }
}
