//! Real time. The rules should go by level time, which the handlers are given.

use fragbox_abi::CalendarTime;

use crate::sys;

/// Milliseconds since the server started. It advances during a call.
pub fn milliseconds() -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { sys::milliseconds() }
}

/// Unix time in seconds, and the same moment in the server's own zone.
pub fn now() -> (i32, CalendarTime) {
    let mut calendar = CalendarTime::default();
    // SAFETY: the pointer is to a live value.
    (unsafe { sys::real_time(&mut calendar) }, calendar)
}
