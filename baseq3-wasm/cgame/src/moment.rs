//! When something last happened.

use serde::{Deserialize, Serialize};

/// A level time, or by default never. One that lies ahead, as after time has gone back, counts as never too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Moment(Option<i32>);

impl Moment {
    /// At this level time.
    pub const fn at(time: i32) -> Self {
        Self(Some(time))
    }

    /// The milliseconds that have passed.
    pub fn age(self, now: i32) -> Option<i32> {
        now.checked_sub(self.0?).filter(|&age| age >= 0)
    }

    /// Whether less than `duration` has passed.
    pub fn within(self, now: i32, duration: i32) -> bool {
        self.progress(now, duration).is_some()
    }

    /// How much of `duration` has passed, from 0 to 1; `None` once all of it has.
    pub fn progress(self, now: i32, duration: i32) -> Option<f32> {
        self.age(now).filter(|&age| age < duration).map(|age| age as f32 / duration as f32)
    }

    /// From 1 down to 0 over `duration`.
    pub fn decay(self, now: i32, duration: i32) -> f32 {
        self.progress(now, duration).map_or(0.0, |progress| 1.0 - progress)
    }

    /// Up to 1 over `rise`, then back to 0 over `fall`.
    pub fn pulse(self, now: i32, rise: i32, fall: i32) -> f32 {
        self.progress(now, rise).unwrap_or_else(|| self.decay(now.saturating_sub(rise), fall))
    }

    /// The opacity of a notice that stays for `duration`, and fades at the end.
    pub fn fade(self, now: i32, duration: i32) -> Option<f32> {
        self.progress(now, duration).map(|progress| ((1.0 - progress) * duration as f32 / 200.0).min(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pulse_rises_and_falls() {
        let pulse = |now| Moment::at(1000).pulse(now, 100, 400);
        assert_eq!([999, 1000, 1050, 1100, 1400, 1500].map(pulse), [0.0, 0.0, 0.5, 1.0, 0.25, 0.0]);
    }

    #[test]
    fn absurd_times_are_never() {
        assert_eq!(Moment::at(i32::MIN).age(i32::MAX), None);
        assert_eq!(Moment::at(i32::MAX).pulse(i32::MIN, 100, 400), 0.0);
    }
}
