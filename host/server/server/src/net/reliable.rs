//! The commands that a client must receive, in order.
//!
//! A stock client keeps 64. It acknowledges one on arrival, but runs it only when its cgame reaches the
//! snapshot that came with it, and drops out if 64 newer ones have arrived by then. So commands wait here
//! until it can take them, however many a map change makes at once.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use bstr::{BStr, BString};
use fragbox_machine::configstrings::Configstrings;
use fragbox_protocol::configstring::update_commands;
use fragbox_protocol::{COMMAND_WINDOW, CommandRing, Words};

/// Past this many waiting commands, further ones are discarded. Configstrings are never lost.
pub const MAX_BACKLOG: usize = 1024;
/// How many may be sent but not yet run. The rest of the window is kept for saying goodbye.
const MAX_UNRUN: i32 = COMMAND_WINDOW as i32 - 4;
const MAX_NEW_IN_A_MESSAGE: usize = 20;
/// Every message repeats the unacknowledged ones, and must leave room for a snapshot.
const MAX_UNACKNOWLEDGED_BYTES: usize = 4096;
/// A client has run a command this long after it acknowledged it.
const RUN_DELAY: Duration = Duration::from_millis(250);

enum Waiting {
    Command(BString),
    /// Whatever its value is when its turn comes.
    Configstring(u16),
}

impl Waiting {
    fn outlives_level(&self) -> bool {
        const OF_ONE_LEVEL: [&str; 6] = ["cs", "bcs0", "bcs1", "bcs2", "map_restart", "statics"];
        let Self::Command(text) = self else { return false };
        let words = Words::new(text);
        !OF_ONE_LEVEL.iter().any(|verb| words.word(0) == *verb)
    }
}

#[derive(Default)]
pub struct Reliable {
    ring: CommandRing,
    acknowledged: i32,
    run: i32,
    acknowledgements: VecDeque<(i32, Duration)>,
    awaits_snapshot: bool,
    backlog: VecDeque<Waiting>,
    waiting_configstrings: BTreeSet<u16>,
}

impl Reliable {
    pub fn newest(&self) -> i32 {
        self.ring.newest()
    }

    pub fn text(&self, number: i32) -> &BStr {
        self.ring.get(number)
    }

    pub fn unacknowledged(&self) -> impl Iterator<Item = (i32, &BStr)> {
        self.ring.after(self.acknowledged)
    }

    /// False if no honest client could acknowledge this number.
    pub fn acknowledge(&mut self, number: i32, now: Duration) -> bool {
        let is_possible = (self.newest() - COMMAND_WINDOW as i32 + 1..=self.newest()).contains(&number) && number >= 0;
        if is_possible && number > self.acknowledged {
            self.acknowledged = number;
            self.acknowledgements.push_back((number, now));
        }
        is_possible
    }

    /// How many commands are waiting, configstrings aside.
    pub fn backlog(&self) -> usize {
        self.backlog.len() - self.waiting_configstrings.len()
    }

    /// False if the command had to be discarded.
    #[doc(alias = "SV_AddServerCommand")]
    pub fn push(&mut self, text: &[u8]) -> bool {
        let has_room = self.backlog() < MAX_BACKLOG;
        if has_room {
            self.backlog.push_back(Waiting::Command(text.into()));
        }
        has_room
    }

    /// For the engine's own commands, which are few.
    pub fn push_vital(&mut self, text: &[u8]) {
        if !self.push(text) && !self.backlog.iter().any(|it| matches!(it, Waiting::Command(known) if known == text)) {
            self.backlog.push_back(Waiting::Command(text.into()));
        }
    }

    pub fn push_configstring(&mut self, index: u16) {
        if self.waiting_configstrings.insert(index) {
            self.backlog.push_back(Waiting::Configstring(index));
        }
    }

    /// Goes ahead of the backlog, which is dropped.
    pub fn say_goodbye(&mut self, commands: &[&[u8]]) {
        self.clear_backlog();
        for command in commands {
            self.ring.push(command);
        }
    }

    fn clear_backlog(&mut self) {
        self.backlog.clear();
        self.waiting_configstrings.clear();
    }

    /// Forgets what only made sense on the old map. Other commands follow the new gamestate.
    pub fn leave_level(&mut self) {
        let backlog = std::mem::take(&mut self.backlog);
        self.waiting_configstrings.clear();
        // An update that the client has not run will be run on top of the new gamestate, so it is put right first.
        let updates = self.ring.after(self.run).map(|(_, text)| Words::new(text));
        let stale: Vec<_> = updates.filter(|words| words.word(0) == "cs" || words.word(0) == "bcs2").collect();
        for index in stale.iter().filter_map(|words| Configstrings::index(words.number(1))) {
            self.push_configstring(index);
        }
        self.backlog.extend(backlog.into_iter().filter(Waiting::outlives_level));
    }

    /// A client runs nothing while it loads, nor until a snapshot reaches it. The first are large, and often lost.
    pub fn enter_world(&mut self) {
        self.awaits_snapshot = true;
    }

    /// Notes that the client has acknowledged a snapshot. At the first, its clock for running commands starts again.
    pub fn note_snapshot_seen(&mut self, now: Duration) {
        if std::mem::take(&mut self.awaits_snapshot) {
            for (_, when) in &mut self.acknowledgements {
                *when = now;
            }
        }
    }

    /// Moves commands from the backlog into the next message, as far as the client can take them.
    /// Only for a client in the world, since no other runs what it acknowledges.
    pub fn promote(&mut self, configstrings: &Configstrings, now: Duration) {
        let has_run = |(_, when): &mut (i32, Duration)| !self.awaits_snapshot && *when + RUN_DELAY <= now;
        while let Some((number, _)) = self.acknowledgements.pop_front_if(has_run) {
            self.run = number;
        }
        if self.backlog.is_empty() {
            return;
        }
        let mut bytes: usize = self.unacknowledged().map(|(_, text)| text.len()).sum();
        let mut room = ((MAX_UNRUN - (self.newest() - self.run)).max(0) as usize).min(MAX_NEW_IN_A_MESSAGE);
        while room > 0 && bytes < MAX_UNACKNOWLEDGED_BYTES {
            match self.backlog.pop_front() {
                None => return,
                Some(Waiting::Command(text)) => {
                    self.ring.push(&text);
                    room -= 1;
                    bytes += text.len();
                }
                Some(Waiting::Configstring(index)) => {
                    let text = configstrings.get(index);
                    let parts = update_commands(index.into(), text);
                    // The parts of one update go together, so that a change of map cannot fall between them.
                    if parts.len() > room
                        || (parts.len() > 1 && bytes > 0 && bytes + text.len() > 2 * MAX_UNACKNOWLEDGED_BYTES)
                    {
                        return self.backlog.push_front(Waiting::Configstring(index));
                    }
                    room -= parts.len();
                    bytes += text.len();
                    for part in parts {
                        self.ring.push(&part);
                    }
                    self.waiting_configstrings.remove(&index);
                }
            }
        }
    }
}
