//! What a module learned from outside the match during one call, kept so that the call can run again.

use std::collections::VecDeque;
use std::sync::Arc;

use bstr::BString;
use fragbox_abi::CalendarTime;

#[derive(Clone, Debug, PartialEq, Eq)]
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
    Store(StoreQuestion),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoreQuestion {
    Get(String),
    /// Whether a write to this key is taken.
    Set(String),
    List {
        prefix: String,
        after: String,
    },
}

#[derive(Clone, Debug)]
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

/// Readings, each with how often it came in a row, since a module may spin on a clock.
pub type Readings<T> = VecDeque<(T, u32)>;

/// The answers that one step got.
#[derive(Clone, Debug, Default)]
pub struct Tape {
    pub clock: Readings<i32>,
    pub calendar: Readings<(i32, CalendarTime)>,
    pub files: VecDeque<(FileQuestion, FileAnswer)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Off,
    Recording,
    Playing,
}

/// A tape that is being recorded or played. The default keeps none, for a host that never runs a call again.
///
/// When a played tape has no answer, as it may not for another module than the one recorded, the question goes to the
/// real thing.
#[derive(Default)]
pub struct TapeCursor {
    mode: Mode,
    /// Most calls ask nothing, and so allocate nothing.
    tape: Option<Box<Tape>>,
    /// Playing uses a tape up, and an undo needs all of it again.
    whole: Option<Box<Tape>>,
    bytes: usize,
    /// How many of those were there when the present module was called.
    bytes_of_others: usize,
}

impl TapeCursor {
    #[inline]
    pub fn recording() -> Self {
        Self { mode: Mode::Recording, ..Self::default() }
    }

    pub fn playing(tape: Option<Box<Tape>>) -> Self {
        Self { mode: Mode::Playing, whole: tape.clone(), tape, ..Self::default() }
    }

    /// Roughly how much memory the files' answers take.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// For when the step goes on to another module. Gives what [`TapeCursor::resume_call`] needs.
    #[inline]
    pub fn begin_call(&mut self) -> usize {
        let bytes_of_outer = self.bytes_of_call();
        self.bytes_of_others = self.bytes;
        bytes_of_outer
    }

    /// For when it comes back to a module whose trap had called that one.
    pub fn resume_call(&mut self, bytes_of_outer: usize) {
        self.bytes_of_others = self.bytes - bytes_of_outer;
    }

    /// The part of [`TapeCursor::bytes`] that the present module has asked for.
    pub(crate) fn bytes_of_call(&self) -> usize {
        self.bytes - self.bytes_of_others
    }

    #[inline]
    pub fn into_tape(self) -> Option<Box<Tape>> {
        if self.mode == Mode::Playing { self.whole } else { self.tape }
    }

    pub(crate) fn clock(&mut self, read: impl FnOnce() -> i32) -> i32 {
        self.reading(|tape| &mut tape.clock, read)
    }

    pub(crate) fn calendar(&mut self, read: impl FnOnce() -> (i32, CalendarTime)) -> (i32, CalendarTime) {
        self.reading(|tape| &mut tape.calendar, read)
    }

    fn reading<T: Copy + PartialEq>(
        &mut self,
        track: fn(&mut Tape) -> &mut Readings<T>,
        read: impl FnOnce() -> T,
    ) -> T {
        if self.mode == Mode::Off {
            return read();
        }
        let readings = track(self.tape.get_or_insert_default());
        if self.mode == Mode::Playing {
            let Some((value, repeats)) = readings.pop_front() else { return read() };
            if repeats > 1 {
                readings.push_front((value, repeats - 1));
            }
            return value;
        }
        let value = read();
        match readings.back_mut() {
            Some((last, repeats)) if *last == value && *repeats < u32::MAX => *repeats += 1,
            _ => readings.push_back((value, 1)),
        }
        value
    }

    pub(crate) fn file(&mut self, question: FileQuestion, ask: impl FnOnce(&FileQuestion) -> FileAnswer) -> FileAnswer {
        const ENTRY_BYTES: usize = 1024;
        if self.mode == Mode::Off {
            return ask(&question);
        }
        let files = &mut self.tape.get_or_insert_default().files;
        let answer = if self.mode == Mode::Playing {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tape_gives_its_readings_again_each_time_that_it_is_played() {
        let mut cursor = TapeCursor::recording();
        for time in [5, 5, 6] {
            cursor.clock(|| time);
        }
        for _ in 0..2 {
            cursor = TapeCursor::playing(cursor.into_tape());
            assert_eq!([(); 4].map(|()| cursor.clock(|| 99)), [5, 5, 6, 99]);
        }
    }
}
