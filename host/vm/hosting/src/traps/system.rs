//! Printing, failing, the clocks, and the present command's words.

use bstr::ByteSlice;
use fragbox_abi::param::{Out, OutArray, Text};
use fragbox_abi::{CalendarTime, Vec3};
use fragbox_module::{Fault, FaultKind};

use super::{Guest, Trap, clipped};
use crate::Host;

pub trait SystemTraps: Host {
    fn print(&mut self, guest: Guest, text: Text) -> Trap {
        self.scope().context.log(clipped(guest.memory().text(text)?));
        Ok(())
    }

    fn error(&mut self, guest: Guest, text: Text) -> Trap {
        Err(Fault::new(FaultKind::Error, clipped(guest.memory().text(text)?).trim_ascii_end().to_str_lossy()))
    }

    fn milliseconds(&mut self, _: Guest) -> Trap<i32> {
        let scope = self.scope();
        Ok(scope.tape.clock(|| scope.clock.milliseconds().wrapping_sub(scope.clock_origin)))
    }

    fn real_time(&mut self, guest: Guest, out: Out<CalendarTime>) -> Trap<i32> {
        let scope = self.scope();
        let (seconds, calendar) = scope.tape.calendar(|| scope.clock.calendar());
        if out.0 != 0 {
            guest.memory().write(out, &calendar)?;
        }
        Ok(seconds)
    }

    /// Server and client must round alike, or prediction would miss. Ties go to the even number, as on x86.
    fn snap_vector(&mut self, guest: Guest, vector: Out<Vec3>) -> Trap {
        let mut memory = guest.memory();
        let value: Vec3 = memory.read_at(vector.0)?;
        memory.write(vector, &value.map(f32::round_ties_even))
    }

    fn argc(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.scope().words.len() as i32)
    }

    fn argv(&mut self, guest: Guest, index: i32, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, self.scope().words.get(index as usize).map_or(&[], |word| word))
    }

    fn args(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap {
        guest.memory().write_text(out, size, &bstr::join(" ", self.scope().words.iter().skip(1)))
    }
}

impl<T: Host> SystemTraps for T {}
