//! Giving the terminal back as it was.
//!
//! The editor makes the terminal raw each time that it starts on a line, on a thread of its own. After `quit` it does so
//! just as the program is ending. So the modes are put back only once it has either done that or been told not to.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::system::SavedModes;
use crate::board::lock;

/// The editor can be held up for ever, by a terminal that takes no more output.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
struct State {
    is_closed: bool,
    /// The editor has been let in, and may not have changed the modes yet.
    is_starting_line: bool,
}

/// What the editor has to pass before each line.
#[derive(Default)]
pub struct Gate {
    state: Mutex<State>,
    changed: Condvar,
}

impl Gate {
    /// Whether the editor may start on another line. If so, it must call [`Gate::modes_are_set`].
    pub fn enter(&self) -> bool {
        let mut state = lock(&self.state);
        state.is_starting_line = !state.is_closed;
        state.is_starting_line
    }

    pub fn modes_are_set(&self) {
        lock(&self.state).is_starting_line = false;
        self.changed.notify_all();
    }

    fn close(&self) {
        let mut state = lock(&self.state);
        state.is_closed = true;
        let waited = self.changed.wait_timeout_while(state, PATIENCE, |state| state.is_starting_line);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

/// Dropping it ends the editing, and puts the terminal's modes back.
pub struct Keyboard {
    gate: Arc<Gate>,
    _modes: SavedModes,
}

impl Keyboard {
    pub fn new(gate: Arc<Gate>, modes: SavedModes) -> Self {
        Self { gate, _modes: modes }
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.gate.close();
    }
}
