//! Where a module's time goes.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Past this many bytes of distinct stacks, new ones are counted under [`OVERFLOW`].
const MAX_BYTES: usize = 16 << 20;
const OVERFLOW: &str = "(other stacks)";

/// CPU time by call stack. A back end fills the one that [`Traps::profile`](crate::Traps::profile) gives it.
#[derive(Default)]
pub struct Profile(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// Each key is its frames, outermost first, with `;` between them.
    stacks: BTreeMap<String, Duration>,
    bytes: usize,
    /// What the module has used since the last sample.
    unsampled: Duration,
    samples: u64,
    traps: BTreeMap<&'static str, TrapCost>,
    has_begun: bool,
}

/// What one trap has cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrapCost {
    /// By the samples.
    pub time: Duration,
    /// Exact.
    pub calls: u64,
}

/// A profile's totals, with the most costly first.
pub struct Summary {
    /// All the time that has been sampled.
    pub time: Duration,
    pub samples: u64,
    /// The time in each function's own code.
    pub functions: Vec<(String, Duration)>,
    pub traps: Vec<(&'static str, TrapCost)>,
}

impl Profile {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// True the first time only, so that one caller starts the timer.
    pub fn begin(&self) -> bool {
        !std::mem::replace(&mut self.contents().has_begun, true)
    }

    /// Adds time that the next sample will stand for.
    pub fn add_time(&self, time: Duration) {
        self.contents().unsampled += time;
    }

    pub fn count_call(&self, trap: &'static str) {
        self.contents().traps.entry(trap).or_default().calls += 1;
    }

    /// Gives the time since the last sample to these functions, outermost first, and to the trap that they are in.
    pub fn sample(&self, functions: impl Iterator<Item = String>, trap: Option<&'static str>) {
        let frames: Vec<_> = functions.map(|name| name.replace(';', ",")).chain(trap.map(str::to_owned)).collect();
        let mut stack = frames.join(";");
        let contents = &mut *self.contents();
        let time = std::mem::take(&mut contents.unsampled);
        if !contents.stacks.contains_key(&stack) {
            contents.bytes = contents.bytes.saturating_add(stack.len());
            if contents.bytes > MAX_BYTES {
                OVERFLOW.clone_into(&mut stack);
            }
        }
        *contents.stacks.entry(stack).or_default() += time;
        contents.samples += 1;
        if let Some(trap) = trap {
            contents.traps.entry(trap).or_default().time += time;
        }
    }

    /// In the folded format of flame graphs: a line for each stack, which ends in its microseconds.
    pub fn folded(&self) -> String {
        self.contents().stacks.iter().map(|(stack, time)| format!("{stack} {}\n", time.as_micros())).collect()
    }

    pub fn summary(&self) -> Summary {
        let contents = self.contents();
        let mut own = BTreeMap::<&str, Duration>::new();
        for (stack, &time) in &contents.stacks {
            let innermost = stack.rsplit(';').next().unwrap_or(stack);
            if !contents.traps.contains_key(innermost) {
                *own.entry(innermost).or_default() += time;
            }
        }
        let mut functions: Vec<_> = own.into_iter().map(|(name, time)| (name.to_owned(), time)).collect();
        functions.sort_by_key(|&(_, time)| Reverse(time));
        let mut traps: Vec<_> = contents.traps.iter().map(|(&name, &cost)| (name, cost)).collect();
        traps.sort_by_key(|(_, cost)| Reverse((cost.time, cost.calls)));
        Summary { time: contents.stacks.values().sum(), samples: contents.samples, functions, traps }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(profile: &Profile, microseconds: u64, functions: &[&str], trap: Option<&'static str>) {
        profile.add_time(Duration::from_micros(microseconds));
        profile.sample(functions.iter().map(|&name| name.to_owned()), trap);
    }

    #[test]
    fn time_goes_to_the_next_sample() {
        let profile = Profile::default();
        profile.add_time(Duration::from_micros(5));
        sample(&profile, 10, &["main", "<[u8; 4]>::sort"], None);
        sample(&profile, 30, &["main"], Some("trap_Trace"));
        sample(&profile, 1, &["main"], Some("trap_Trace"));
        assert_eq!(profile.folded(), "main;<[u8, 4]>::sort 15\nmain;trap_Trace 31\n");
        let summary = profile.summary();
        assert_eq!(summary.functions, [("<[u8, 4]>::sort".to_owned(), Duration::from_micros(15))]);
        assert_eq!((summary.time.as_micros(), summary.traps[0].1.time.as_micros()), (46, 31));
    }

    #[test]
    fn endless_new_stacks_are_counted_together() {
        let profile = Profile::default();
        for number in 0..20 {
            sample(&profile, 1, &[&format!("{number:02}").repeat(MAX_BYTES / 32)], None);
        }
        assert!(profile.folded().starts_with("(other stacks) 4\n"));
    }
}
