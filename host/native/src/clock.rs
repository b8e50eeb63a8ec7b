//! The machine's clocks.

use std::time::Instant;

use fragbox_abi::CalendarTime;
use fragbox_hosting::Clock;

pub struct SystemClock {
    started: Instant,
}

impl Default for SystemClock {
    fn default() -> Self {
        Self { started: Instant::now() }
    }
}

impl Clock for SystemClock {
    fn milliseconds(&mut self) -> i32 {
        self.started.elapsed().as_millis() as i32
    }

    fn calendar(&mut self) -> (i32, CalendarTime) {
        let now = jiff::Zoned::now();
        let calendar = CalendarTime {
            second: now.second().into(),
            minute: now.minute().into(),
            hour: now.hour().into(),
            day: now.day().into(),
            month: i32::from(now.month()) - 1,
            year: i32::from(now.year()) - 1900,
            weekday: now.weekday().to_sunday_zero_offset().into(),
            day_of_year: i32::from(now.day_of_year()) - 1,
            daylight_saving: now.time_zone().to_offset_info(now.timestamp()).dst().is_dst().into(),
        };
        (now.timestamp().as_second() as i32, calendar)
    }
}
