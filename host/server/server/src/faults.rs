//! The *ladder*: what the host does about a module that faults, each rung harsher than the last.
//!
//! The machine has undone the call already. If a client's input keeps faulting, that client is dropped. If the game
//! itself does, the match goes back to the module before a swap, or else restarts the map, and at last stops.
//! A companion that keeps faulting is unloaded. This file only counts and decides.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::ClientNum;
use fragbox_console::ModuleName;

/// A frame that faults within this many milliseconds of level time after another has faulted again.
const FRAME_MEMORY_MS: i32 = 1000;
/// How long every other fault, and each restart, is remembered.
const MEMORY: Duration = Duration::from_secs(60);
const MAX_RESTARTS: usize = 3;
/// A client is dropped, or a companion unloaded, at this many faults.
const MAX_STRIKES: usize = 3;
/// How many commands that the game has queued may fault. A rotation may have several bad entries in a row.
const MAX_OWN_FAULTS: usize = 8;

/// Who was involved in something lately, and when.
struct Recent<T>(Vec<(T, Duration)>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: PartialEq> Recent<T> {
    fn count(&self, who: &T, now: Duration) -> usize {
        self.0.iter().filter(|(other, when)| other == who && *when + MEMORY > now).count()
    }

    /// Gives the new count.
    fn add(&mut self, who: T, now: Duration) -> usize {
        self.0.retain(|(_, when)| *when + MEMORY > now);
        let count = self.count(&who, now) + 1;
        self.0.push((who, now));
        count
    }

    fn forget(&mut self, who: &T) {
        self.0.retain(|(other, _)| other != who);
    }
}

#[derive(Default)]
pub struct Ladder {
    fault_count: u64,
    last_report: Option<Arc<str>>,
    game: GameRecord,
    companions: Recent<ModuleName>,
}

#[derive(Default)]
struct GameRecord {
    /// Its level time.
    last_frame_fault: Option<i32>,
    is_failing: bool,
    restarts: Recent<()>,
    strikes: Recent<ClientNum>,
    /// Of commands that the game itself had queued.
    own_faults: Recent<()>,
}

impl Ladder {
    pub fn fault_count(&self) -> u64 {
        self.fault_count
    }

    pub fn last_report(&self) -> Option<Arc<str>> {
        self.last_report.clone()
    }

    /// Whether the game is past mending by undoing calls, so that input should wait for the frame's end.
    pub fn is_failing(&self) -> bool {
        self.game.is_failing
    }

    /// For every fault of any module.
    pub fn note_report(&mut self, report: &str) {
        self.fault_count += 1;
        self.last_report = Some(report.into());
    }

    pub fn note_frame_fault(&mut self, level_time: i32) {
        let last = self.game.last_frame_fault.replace(level_time);
        self.game.is_failing |= last.is_some_and(|last| level_time.wrapping_sub(last) <= FRAME_MEMORY_MS);
    }

    /// For when a command that the game had queued has faulted.
    pub fn note_own_fault(&mut self, now: Duration) {
        self.game.is_failing |= self.game.own_faults.add((), now) >= MAX_OWN_FAULTS;
    }

    /// For a fault on a client's input. True if the client is to be dropped for it. `people` are all who are playing.
    pub fn blames_client(&mut self, client: ClientNum, people: &[ClientNum], is_game_new: bool, now: Duration) -> bool {
        let record = &mut self.game;
        if record.strikes.add(client, now) < MAX_STRIKES {
            return false;
        }
        // When most players' input faults, the game is at fault and they are not.
        let accused = people.iter().filter(|person| record.strikes.count(person, now) > 0).count();
        record.is_failing |= is_game_new || (accused > 2 && accused * 2 > people.len());
        !record.is_failing
    }

    /// For a fault of a companion. True if it is to be unloaded.
    pub fn gives_up_companion(&mut self, name: ModuleName, now: Duration) -> bool {
        self.companions.add(name, now) >= MAX_STRIKES
    }

    /// Counts a restart of the map. False if there have been too many.
    pub fn may_restart(&mut self, now: Duration) -> bool {
        let may = self.game.restarts.count(&(), now) < MAX_RESTARTS;
        if may {
            self.game.restarts.add((), now);
        }
        may
    }

    /// For when the next rung is about to be climbed.
    pub fn forget_faults(&mut self) {
        self.game = GameRecord { restarts: std::mem::take(&mut self.game.restarts), ..GameRecord::default() };
    }

    /// For when the code or the level has changed.
    pub fn forget_frames(&mut self) {
        self.game.last_frame_fault = None;
        self.game.is_failing = false;
    }

    pub fn forget_client(&mut self, client: ClientNum) {
        self.game.strikes.forget(&client);
    }

    pub fn forget_companion(&mut self, name: ModuleName) {
        self.companions.forget(&name);
    }

    /// For when the operator has brought another game.
    pub fn forgive(&mut self) {
        self.game = GameRecord::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    #[test]
    fn one_clients_faults_are_its_own_and_most_clients_are_the_games() {
        let people: Vec<_> = ClientNum::all().take(4).collect();
        let mut ladder = Ladder::default();
        let mut blames = |client: usize, now| ladder.blames_client(people[client], &people, false, at(now));
        assert_eq!([0, 70, 71, 72].map(|now| blames(0, now)), [false, false, false, true]);
        assert_eq!([1, 2, 2, 2].map(|client| blames(client, 73)), [false; 4]);
        assert!(ladder.is_failing());
    }

    #[test]
    fn only_frames_that_fault_close_together_fail_the_game() {
        let mut ladder = Ladder::default();
        let mut fails = |time| {
            ladder.note_frame_fault(time);
            ladder.is_failing()
        };
        assert_eq!([0, 1050, 2000].map(&mut fails), [false, false, true]);
    }

    #[test]
    fn a_map_is_restarted_three_times_in_a_minute() {
        let mut ladder = Ladder::default();
        assert_eq!([0, 1, 2, 3, 60].map(|now| ladder.may_restart(at(now))), [true, true, true, false, true]);
    }
}
