//! What a module learned from outside the match during one call, kept so that the call can run again.

use std::collections::VecDeque;
use std::sync::Arc;

use bstr::BString;
use fragbox_abi::CalendarTime;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileQuestion {
    Exists(BString),
    Read(BString),
    Write {
        path: BString,
        append: bool,
    },
    List {
        folder: BString,
        suffix: BString,
    },
    /// Whether all that was written to this handle is kept.
    Finish(i32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FileAnswer {
    No,
    Yes,
    Contents { data: Arc<[u8]>, packed: bool },
    Names(Vec<BString>),
}

impl From<bool> for FileAnswer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl FileAnswer {
    fn bytes(&self) -> usize {
        match self {
            Self::No | Self::Yes => 0,
            Self::Contents { data, .. } => data.len(),
            Self::Names(names) => names.iter().map(|name| name.len() + size_of::<BString>()).sum(),
        }
    }
}

/// Readings with their repeats counted, since a module may spin on a clock.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Readings<T>(VecDeque<(T, u32)>);

impl<T> Default for Readings<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy + PartialEq> Readings<T> {
    fn next(&mut self, playing: bool, read: impl FnOnce() -> T) -> T {
        if playing && let Some((value, repeats)) = self.0.pop_front() {
            if repeats > 1 {
                self.0.push_front((value, repeats - 1));
            }
            return value;
        }
        let value = read();
        match self.0.back_mut() {
            _ if playing => {}
            Some((last, repeats)) if *last == value && *repeats < u32::MAX => *repeats += 1,
            _ => self.0.push_back((value, 1)),
        }
        value
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tape {
    clock: Readings<i32>,
    calendar: Readings<(i32, CalendarTime)>,
    files: VecDeque<(FileQuestion, FileAnswer)>,
}

/// A tape being recorded or played. When a played tape has no answer, as it may not for another module
/// than the one recorded, the question goes to the real thing.
pub struct Reel {
    /// Most calls ask nothing, and so allocate nothing.
    tape: Option<Box<Tape>>,
    /// Playing uses a tape up, and an undo needs all of it again.
    whole: Option<Box<Tape>>,
    playing: bool,
    bytes: usize,
}

impl Reel {
    pub fn recording() -> Self {
        Self { tape: None, whole: None, playing: false, bytes: 0 }
    }

    pub fn playing(tape: Option<Box<Tape>>) -> Self {
        Self { whole: tape.clone(), tape, playing: true, bytes: 0 }
    }

    /// Roughly how much memory the files' answers take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn into_tape(self) -> Option<Box<Tape>> {
        if self.playing { self.whole } else { self.tape }
    }

    pub fn clock(&mut self, read: impl FnOnce() -> i32) -> i32 {
        self.tape.get_or_insert_default().clock.next(self.playing, read)
    }

    pub fn calendar(&mut self, read: impl FnOnce() -> (i32, CalendarTime)) -> (i32, CalendarTime) {
        self.tape.get_or_insert_default().calendar.next(self.playing, read)
    }

    pub fn file(&mut self, question: FileQuestion, ask: impl FnOnce(&FileQuestion) -> FileAnswer) -> FileAnswer {
        const ENTRY_BYTES: usize = 1024;
        let files = &mut self.tape.get_or_insert_default().files;
        let answer = if self.playing {
            let recorded = files.iter().position(|(asked, _)| *asked == question).and_then(|at| files.remove(at));
            recorded.map_or_else(|| ask(&question), |(_, answer)| answer)
        } else {
            let answer = ask(&question);
            files.push_back((question, answer.clone()));
            answer
        };
        self.bytes += ENTRY_BYTES + answer.bytes();
        answer
    }
}
