//! From a trap's number to a host's method, and the traps that need no host.

use bstr::ByteSlice;
use fragbox_abi::param::{Out, Text};
use fragbox_abi::{CalendarTime, Vec3};
use fragbox_module::{Fault, FaultKind, Memory};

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
pub fn clipped(text: &[u8]) -> &[u8] {
    &text[..text.len().min(MAX_PRINT_BYTES)]
}

/// `trap_Error`.
pub fn error(memory: Memory, text: Text) -> Result<(), Fault> {
    Err(Fault::new(FaultKind::Error, clipped(memory.text(text)?).trim_ascii_end().to_str_lossy()))
}

/// `trap_RealTime`.
pub fn real_time(
    mut memory: Memory,
    out: Out<CalendarTime>,
    (seconds, calendar): (i32, CalendarTime),
) -> Result<i32, Fault> {
    if out.0 != 0 {
        memory.write(out, &calendar)?;
    }
    Ok(seconds)
}

/// `trap_SnapVector`.
pub fn snap_vector(mut memory: Memory, vector: Out<Vec3>) -> Result<(), Fault> {
    let value: Vec3 = memory.read_at(vector.0)?;
    memory.write(vector, &value.map(f32::round_ties_even))
}
