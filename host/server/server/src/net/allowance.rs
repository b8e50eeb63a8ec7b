//! How often a connected client may make the host or the game work.

use std::time::Duration;

use super::limiter::Rate;

#[derive(Clone, Copy)]
pub enum Work {
    /// The game logs each, and sends it to every player.
    Userinfo,
    /// A command for the game from a client that has not entered it. A cgame sends a few as it starts, so
    /// `sv_floodProtect` spares these.
    EarlyCommand,
    /// Any other. This is what holds when `sv_floodProtect` is 0, as mods with a protection of their own set it.
    Command,
    /// A gamestate. Each also lets the client enter the game afresh.
    Gamestate,
    /// `download` and `cp`, which open a file and search the pk3s.
    Request,
    /// A client makes at most one each millisecond.
    Usercmd,
}

impl Work {
    const COUNT: usize = Self::Usercmd as usize + 1;

    fn rate(self) -> Rate {
        let ms = Duration::from_millis;
        match self {
            Self::Userinfo => Rate(8, ms(1000)),
            Self::EarlyCommand => Rate(32, ms(1000)),
            Self::Command => Rate(256, ms(50)),
            Self::Gamestate => Rate(8, ms(2000)),
            Self::Request => Rate(64, ms(50)),
            Self::Usercmd => Rate(4096, Duration::from_micros(500)),
        }
    }
}

/// One client's allowance for each kind of work.
#[derive(Default)]
pub struct Allowances([Duration; Work::COUNT]);

impl Allowances {
    /// False if it is spent for now.
    pub fn take(&mut self, work: Work, now: Duration) -> bool {
        work.rate().take(&mut self.0[work as usize], now)
    }

    /// For when the server itself is the cause of the work.
    pub fn renew(&mut self, work: Work) {
        self.0[work as usize] = Duration::ZERO;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_followed_by_a_steady_rate_and_spends_nothing_else() {
        let mut allowances = Allowances::default();
        let mut count = |work, second| (0..100).filter(|_| allowances.take(work, Duration::from_secs(second))).count();
        assert_eq!([0, 1, 4, 1000].map(|second| count(Work::Userinfo, second)), [8, 1, 3, 8]);
        assert_eq!(count(Work::Command, 1000), 100);
    }
}
