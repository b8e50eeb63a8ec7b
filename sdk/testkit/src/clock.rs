//! The clocks that a test's modules read.

use std::cell::Cell;
use std::rc::Rc;

use fragbox_guest::CalendarTime;
use fragbox_server::{Clock, CountingClock};

/// Its Unix time is the test's to move. The date stays the same.
pub(crate) struct TestClock {
    pub counting: CountingClock,
    pub unix_time: Rc<Cell<i32>>,
}

impl Clock for TestClock {
    fn milliseconds(&mut self) -> i32 {
        self.counting.milliseconds()
    }

    fn calendar(&mut self) -> (i32, CalendarTime) {
        (self.unix_time.get(), self.counting.calendar().1)
    }
}
