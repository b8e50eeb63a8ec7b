//! The host's side of `game_v1`. Each trap that `fragbox_abi` declares is a method of [`Call`], by its
//! Rust name.

mod clients;
mod console;
mod cvars;
mod files;
mod queries;
mod scripts;
mod world;

use fragbox_abi::game::TRAPS;
use fragbox_abi::game::types::*;
use fragbox_module::{Caller, Fault, Traps};
use fragbox_sandbox::{dispatch_traps, legacy, traps};

use super::Purpose;
use super::call::Call;
use crate::sandbox::budgets::Resource;

type Trap<T = ()> = Result<T, Fault>;
type Guest<'a> = &'a mut dyn Caller;

macro_rules! dispatch {
    ($($traps:tt)*) => {
        impl Traps for Call<'_> {
            fn trap(&mut self, number: u32, words: &[i32], guest: &mut dyn Caller) -> Trap<i32> {
                self.deepest_stack = self.deepest_stack.min(&raw const number as usize);
                dispatch_traps!(self, number, words, guest; $($traps)*)
                    .or_else(|fault| self.forgive(guest, number, words, fault))
            }

            fn profile(&self) -> Option<&std::sync::Arc<fragbox_module::Profile>> {
                self.outside.profiling.as_ref().map(|profiling| &profiling.profile)
            }
        }
    };
}

fragbox_abi::game_traps!(dispatch);

impl Call<'_> {
    #[cold]
    fn forgive(&mut self, guest: Guest, number: u32, words: &[i32], fault: Fault) -> Trap<i32> {
        let excuse = || legacy::excuse(TRAPS, number, words, guest.memory(), &fault);
        let Some(trap) = self.module.program.info().is_qvm.then(excuse).flatten() else { return Err(fault) };
        if self.purpose != Purpose::Rerun {
            self.outside.usage.forgive(trap, &fault, &mut self.outside.output);
        }
        Ok(0)
    }

    fn milliseconds(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.reel.clock(|| self.outside.clock.milliseconds().wrapping_sub(self.outside.clock_origin)))
    }

    fn real_time(&mut self, guest: Guest, out: Out<CalendarTime>) -> Trap<i32> {
        traps::real_time(guest.memory(), out, self.reel.calendar(|| self.outside.clock.calendar()))
    }

    fn snap_vector(&mut self, guest: Guest, vector: Out<Vec3>) -> Trap {
        traps::snap_vector(guest.memory(), vector)
    }

    fn debug_polygon_create(&mut self, _: Guest, _colour: i32, _count: i32, _points: i32) -> Trap<i32> {
        Ok(0)
    }

    fn debug_polygon_delete(&mut self, _: Guest, _id: i32) -> Trap {
        Ok(())
    }

    fn save_state(&mut self, guest: Guest, data: InArray<u8>, length: i32) -> Trap {
        let memory = guest.memory();
        let data = memory.array(data, length)?;
        let (total, limit) = (self.saved.len() + data.len(), self.settings.limits.memory_limit);
        if !self.is_saving {
            return Err(Fault::bad_argument("the host has not asked for the state"));
        } else if total > limit {
            return Err(Fault::new(
                fragbox_module::FaultKind::OutOfMemory,
                "its saved state is larger than sv_memoryLimit",
            ));
        }
        self.measure(Resource::Memory, total as u64, Some(limit as u64));
        self.saved.extend_from_slice(data);
        Ok(())
    }

    fn load_state(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let saved = if self.is_restoring { self.saved.as_slice() } else { &[] };
        guest.memory().write_array(out, size, saved)?;
        Ok(saved.len().try_into().unwrap_or(i32::MAX))
    }
}
