//! From a trap's number to a host's method, and the traps that every host has.
//!
//! Each trait here is implemented for every [`Host`](crate::Host), and has a method for each trap by its Rust name. A
//! host brings them into scope with `use fragbox_hosting::traps::prelude::*`, and writes only the rest.

mod cvars;
mod files;
mod scripts;
mod system;

use fragbox_abi::param::TrapInfo;
use fragbox_module::{Caller, Fault, FaultKind};
use fragbox_sandbox::legacy;

use crate::{Context, Purpose};

pub mod prelude {
    pub use super::cvars::CvarTraps;
    pub use super::files::FileTraps;
    pub use super::scripts::ScriptTraps;
    pub use super::system::SystemTraps;
    pub use crate::handover::HandoverTraps;
}

/// What a trap gives. An error is a fault of the module.
pub type Trap<T = ()> = Result<T, Fault>;
/// The instance that has called a trap.
pub type Guest<'a> = &'a mut dyn Caller;

const MAX_PRINT_BYTES: usize = 4095;

/// The body of [`Traps::trap`](fragbox_module::Traps::trap), from one of `fragbox_abi`'s lists. Each trap is the method
/// of `$host` that has its Rust name, and takes the caller and then the trap's parameters.
#[macro_export]
macro_rules! dispatch_traps {
    (@word $outcome:expr) => { $outcome.map(|()| 0) };
    (@word $outcome:expr, $result:ty) => { $outcome };
    ($host:ident, $number:ident, $words:ident, $guest:ident; $($(#[doc = $doc:literal])* $trap:literal $import:ident
        fn $name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        match ($number, $words) {
            $(($trap, &[$($param),*]) => {
                let outcome = $host.$name($guest, $(<$kind as ::fragbox_abi::param::Param>::from_word($param)),*);
                $crate::dispatch_traps!(@word outcome $(, $result)?)
                    .map_err(|fault| $crate::traps::name_trap(fault, stringify!($import)))
            })*
            _ => Err(Fault::bad_argument(format!("there is no trap {} of {} arguments", $number, $words.len()))),
        }
    };
}

/// Says which trap had the bad argument. A fault from an inner call has its backtrace already.
#[cold]
pub fn name_trap(mut fault: Fault, trap: &str) -> Fault {
    if fault.kind == FaultKind::BadArgument && !fault.message.starts_with("trap_") {
        fault.message = format!("{trap}: {}", fault.message);
    }
    fault
}

/// As much of a text as is printed.
fn clipped(text: &[u8]) -> &[u8] {
    &text[..text.len().min(MAX_PRINT_BYTES)]
}

impl Context<'_> {
    /// For a QVM's trap that has failed: answers 0 if the original engine would have let the bad argument pass.
    #[cold]
    pub fn forgive(&mut self, traps: &[TrapInfo], number: u32, words: &[i32], guest: Guest, fault: Fault) -> Trap<i32> {
        let Some(trap) = legacy::excuse(traps, number, words, guest.memory(), &fault) else { return Err(fault) };
        if self.purpose != Purpose::Rerun {
            self.usage.forgive(trap, &fault, self.output);
        }
        Ok(0)
    }
}
