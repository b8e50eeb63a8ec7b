//! The host's side of `cgame_v1`. Each trap that `fragbox_abi` declares is a method of [`Host`], by its Rust name.
#![allow(clippy::too_many_arguments, reason = "the traps are Quake III's")]

mod collision;
mod console;
mod feed;
mod files;
mod scene;
mod scripts;
mod sound;
mod unserved;

use fragbox_abi::cgame::TRAPS;
use fragbox_abi::cgame::types::*;
use fragbox_module::{Caller, Fault, FaultKind, Traps};
use fragbox_sandbox::{dispatch_traps, legacy, traps};

use crate::host::Host;

type Trap<T = ()> = Result<T, Fault>;
type Guest<'a> = &'a mut dyn Caller;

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
        match self.held.is_qvm.then(|| legacy::excuse(TRAPS, number, words, guest.memory(), &fault)).flatten() {
            Some(trap) => self.usage.forgive(trap, &fault, &mut self.output),
            None => return Err(fault),
        }
        Ok(0)
    }

    fn milliseconds(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.clock.milliseconds())
    }

    fn real_time(&mut self, guest: Guest, out: Out<CalendarTime>) -> Trap<i32> {
        traps::real_time(guest.memory(), out, self.clock.calendar())
    }

    fn snap_vector(&mut self, guest: Guest, vector: Out<Vec3>) -> Trap {
        traps::snap_vector(guest.memory(), vector)
    }

    fn memory_remaining(&mut self, _: Guest) -> Trap<i32> {
        Ok(1 << 30)
    }

    fn save_state(&mut self, guest: Guest, data: InArray<u8>, length: i32) -> Trap {
        let memory = guest.memory();
        let data = memory.array(data, length)?;
        if self.call.saved.len() + data.len() > self.limits.memory_limit {
            return Err(Fault::new(FaultKind::OutOfMemory, "its saved state is larger than sv_memoryLimit"));
        }
        self.call.saved.extend_from_slice(data);
        Ok(())
    }

    fn load_state(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        guest.memory().write_array(out, size, &self.call.saved)?;
        Ok(self.call.saved.len().try_into().unwrap_or(i32::MAX))
    }
}
