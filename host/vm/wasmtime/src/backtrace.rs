//! A guest's stack, as its author would want to read it.

mod fold;

use std::sync::{LazyLock, OnceLock};

use fragbox_debuginfo::{LineTable, MAX_NAME, demangle};
use fragbox_module::StackFrame;
use wasmtime::{FrameInfo, WasmBacktrace};

use crate::exits::Moves;
use crate::printable;

const MAX_FRAMES: usize = 24;
/// How many of a stack's innermost functions are looked at.
pub(crate) const MAX_DEPTH: usize = 128;

/// What leads from a place in the compiled code to one in the source.
#[derive(Default)]
pub(crate) struct Digest {
    pub moves: Moves,
    pub line_table: Vec<u8>,
}

/// A module's line table, which is decoded at its first fault.
pub(crate) struct Lines {
    digest: LazyLock<Digest, Box<dyn FnOnce() -> Digest + Send>>,
    table: OnceLock<LineTable>,
    code_start: usize,
}

impl Lines {
    /// `digest` is not called until the table is needed.
    pub fn new(code_start: usize, digest: impl FnOnce() -> Option<Digest> + Send + 'static) -> Self {
        Self { digest: LazyLock::new(Box::new(|| digest().unwrap_or_default())), table: OnceLock::new(), code_start }
    }

    pub fn encoded(&self) -> &[u8] {
        &self.digest.line_table
    }

    /// Innermost first, from where the module's own code panicked, without the standard library's frames and with the
    /// SDK's folded.
    pub fn describe(&self, backtrace: &WasmBacktrace) -> Vec<StackFrame> {
        let mut frames: Vec<_> = backtrace.frames().iter().flat_map(|frame| self.with_inlined(frame)).collect();
        if let Some(panic) = frames.iter().rposition(|frame| frame.function.contains("::panicking::")) {
            frames.drain(..=panic);
        }
        if !frames.iter().all(is_standard_library) {
            frames.retain(|frame| !is_standard_library(frame));
        }
        let mut frames = fold::fold(frames);
        frames.truncate(MAX_FRAMES);
        frames
    }

    /// Outermost first, for a profile. A function that is only being entered has used none of the time.
    pub fn functions(&self, backtrace: &WasmBacktrace) -> impl Iterator<Item = String> {
        let frames = match backtrace.frames() {
            [entered, callers @ ..] if !callers.is_empty() && entered.func_offset().is_none_or(|it| it == 0) => callers,
            all => all,
        };
        frames.iter().rev().flat_map(|frame| self.with_inlined(frame).into_iter().rev()).map(|frame| frame.function)
    }

    fn with_inlined(&self, frame: &FrameInfo) -> Vec<StackFrame> {
        let table = self.table.get_or_init(|| LineTable::decode(self.encoded()).unwrap_or_default());
        let offset = frame.module_offset().and_then(|offset| offset.checked_sub(self.code_start));
        let origin = offset.map(|offset| self.digest.moves.origin(offset));
        let mut frames: Vec<_> = (origin.into_iter().flat_map(|origin| table.places_at(origin)))
            .map(|place| StackFrame {
                function: printable(place.function.unwrap_or_default(), MAX_NAME),
                place: place.file.map(|file| (printable(file, MAX_NAME), place.line)),
            })
            .collect();
        let mut outermost = frames.pop().unwrap_or(StackFrame { function: String::new(), place: None });
        // The name section has the whole path, where line tables may have only its last part.
        if let Some(symbol) = frame.func_name() {
            outermost.function = printable(&demangle(symbol), MAX_NAME);
        } else if outermost.function.is_empty() {
            outermost.function = format!("function {}", frame.func_index());
        }
        frames.push(outermost);
        frames
    }
}

fn is_standard_library(frame: &StackFrame) -> bool {
    frame.place.as_ref().is_some_and(|(file, _)| fragbox_debuginfo::is_standard_library(file))
}
