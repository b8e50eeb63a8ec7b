//! What the host does about a module's fault, from undoing one call up to stopping the game.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::ClientNum;
use fragbox_console::Author;

use crate::game::step::{Input, Step};
use crate::game::{Incident, Reproduction};
use crate::{Event, Server};

/// A frame that faults within this many milliseconds of level time after another has faulted again.
const FRAME_MEMORY_MS: i32 = 1000;
const MAX_RESTARTS: usize = 3;
const RESTART_MEMORY: Duration = Duration::from_secs(60);
/// A client is dropped when its input faults this often within [`STRIKE_MEMORY`].
const MAX_STRIKES: usize = 3;
const STRIKE_MEMORY: Duration = Duration::from_secs(60);
/// How many commands that the module has queued may fault in that time. A rotation may have several bad entries in a row.
const MAX_OWN_FAULTS: usize = 8;

#[derive(Default)]
pub(crate) struct Ladder {
    pub faults: u64,
    pub last_report: Option<Arc<str>>,
    last_frame_fault: Option<i32>,
    frame_faulted_again: bool,
    restarts: VecDeque<Duration>,
    strikes: Vec<(ClientNum, Duration)>,
    /// When commands that the module itself had queued have faulted.
    own_faults: Vec<Duration>,
}

impl Ladder {
    /// For when the code or the level has changed.
    pub fn forget_frames(&mut self) {
        (self.last_frame_fault, self.frame_faulted_again) = (None, false);
    }

    pub fn forget_client(&mut self, client: ClientNum) {
        self.strikes.retain(|(struck, _)| *struck != client);
    }

    /// For when a command that the module had queued has faulted.
    pub fn note_own_fault(&mut self, now: Duration) {
        self.own_faults.retain(|when| *when + STRIKE_MEMORY > now);
        self.own_faults.push(now);
        self.frame_faulted_again |= self.own_faults.len() >= MAX_OWN_FAULTS;
    }

    /// For when the operator has brought other code.
    pub fn forgive(&mut self) {
        *self = Self { faults: self.faults, last_report: self.last_report.take(), ..Self::default() };
    }
}

impl Server {
    /// Logs a fault with its backtrace, and asks for the file that reproduces it to be kept.
    pub(crate) fn report_fault(&mut self, incident: Incident, consequence: &str) {
        self.ladder.faults += 1;
        let report = self.ladder.last_report.insert(incident.report().into()).clone();
        self.say(report);
        if !self.game.is_lost() {
            self.say(format_args!("fault: the call is undone; {consequence}"));
        }
        let quota = (self.game.state.cvars.integer("sv_faultQuota").max(0) as u64) << 20;
        let (Some(folder), 1..) = (self.host_folder(), quota) else { return };
        match incident.reproduction {
            Reproduction::Journal(journal) => {
                self.events.push_back(Event::Fault { journal, folder: folder.join("faults"), quota })
            }
            Reproduction::NoRoom => self.say("fault: no file is kept for it, since there is no memory to spare"),
            Reproduction::Impossible => {}
        }
    }

    /// The ladder's first step. The others wait for the end of the frame.
    pub(crate) fn handle_fault(&mut self, incident: Incident) {
        let sender = if let Step::Input(input) = &incident.step { input.sender() } else { None };
        if matches!(incident.step, Step::Input(Input::Frame(_) | Input::BotFrame)) {
            let time = self.level_time();
            let last = self.ladder.last_frame_fault.replace(time);
            self.ladder.frame_faulted_again |= last.is_some_and(|last| time.wrapping_sub(last) <= FRAME_MEMORY_MS);
        }
        self.report_fault(incident, "going on without that input");
        let Some(client) = sender else { return };
        let strikes = &mut self.ladder.strikes;
        strikes.retain(|(_, when)| *when + STRIKE_MEMORY > self.now);
        strikes.push((client, self.now));
        if strikes.iter().filter(|(struck, _)| *struck == client).count() < MAX_STRIKES {
            return;
        }
        // When most players' input faults, the module is at fault and they are not.
        let accused = |(client, _): &(ClientNum, _)| strikes.iter().any(|(struck, _)| struck == client);
        let people = || self.game.state.slots.taken().filter(|(_, slot)| !slot.is_bot);
        let accused = people().filter(accused).count();
        if self.ladder.frame_faulted_again
            || self.modules.is_on_probation(self.now)
            || (accused > 2 && accused * 2 > people().count())
        {
            self.ladder.frame_faulted_again = true;
        } else {
            self.say(format_args!("fault: the input of client {client} keeps faulting, so it is dropped"));
            self.drop_client(client, b"was dropped because its input keeps faulting the game");
        }
    }

    /// Whether the game is past mending by undoing calls, so that input should wait for the frame's end.
    pub(crate) fn is_failing(&self) -> bool {
        self.ladder.frame_faulted_again
    }

    /// Takes the ladder's further steps, if undoing was not enough.
    pub(crate) fn climb_ladder(&mut self) {
        if !self.ladder.frame_faulted_again && !self.game.is_lost() {
            return;
        }
        self.ladder.forget_frames();
        self.ladder.strikes.clear();
        self.ladder.own_faults.clear();
        // What it has queued would set the same faults off again, or start a game that is stopped.
        self.buffer.discard(|from| from.starter == Author::Module);
        if self.go_back_after_faults() {
            return;
        }
        while let Some(module) = self.module().cloned() {
            self.ladder.restarts.retain(|when| *when + RESTART_MEMORY > self.now);
            if self.ladder.restarts.len() >= MAX_RESTARTS {
                return self.stop_game();
            }
            self.ladder.restarts.push_back(self.now);
            self.say("fault: it keeps faulting; restarting the map with everyone connected");
            match self.restart_map(module) {
                Ok(()) => return,
                Err(cause) => self.say(cause),
            }
        }
    }

    fn stop_game(&mut self) {
        self.say("fault: three restarts in a minute; the game is stopped. Mend it with: swap FILE");
        self.round.iter_mut().for_each(|round| round.stopped = true);
        self.send_command(None, b"print \"The game has stopped on an error, and waits for the operator.\n\"");
    }
}
