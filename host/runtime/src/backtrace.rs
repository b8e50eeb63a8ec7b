//! A guest's stack, as its author would want to read it.

use fragbox_module::StackFrame;
use wasmtime::{FrameInfo, WasmBacktrace};

use crate::lines::LineTable;
use crate::printable;

pub(crate) const MAX_FRAMES: usize = 24;
/// In characters, of a function or a file.
pub(crate) const MAX_NAME: usize = 200;

pub(crate) fn function_name(symbol: &str) -> String {
    // A short symbol can stand for a huge name, and a long one is slow to demangle. The alternate form has no hash.
    let mut name = [0; 4 * MAX_NAME];
    let mut room = &mut name[..];
    _ = std::io::Write::write_fmt(&mut room, format_args!("{:#}", rustc_demangle::demangle(&printable(symbol, 2000))));
    let length = 4 * MAX_NAME - room.len();
    printable(&String::from_utf8_lossy(&name[..length]), MAX_NAME)
}

/// Innermost first, from where the module's own code panicked, and without the standard library's frames.
pub(crate) fn describe(backtrace: &WasmBacktrace, lines: &LineTable) -> Vec<StackFrame> {
    let mut frames: Vec<_> = backtrace.frames().iter().flat_map(|frame| with_inlined(frame, lines)).collect();
    if let Some(panic) = frames.iter().rposition(|frame| frame.function.contains("::panicking::")) {
        frames.drain(..=panic);
    }
    if !frames.iter().all(is_standard_library) {
        frames.retain(|frame| !is_standard_library(frame));
    }
    frames.truncate(MAX_FRAMES);
    frames
}

fn with_inlined(frame: &FrameInfo, lines: &LineTable) -> Vec<StackFrame> {
    let mut frames = frame.module_offset().map(|offset| lines.frames_at(offset)).unwrap_or_default();
    let mut outermost = frames.pop().unwrap_or(StackFrame { function: String::new(), place: None });
    // The name section has the whole path, where line tables may have only its last part.
    if let Some(symbol) = frame.func_name() {
        outermost.function = function_name(symbol);
    } else if outermost.function.is_empty() {
        outermost.function = format!("function {}", frame.func_index());
    }
    frames.push(outermost);
    frames
}

fn is_standard_library(frame: &StackFrame) -> bool {
    let marks = ["/rustc/", "/rust/deps/", "/rustlib/src/", "library/std/", "library/core/", "library/alloc/"];
    frame.place.as_ref().is_some_and(|(file, _)| marks.iter().any(|mark| file.contains(mark)))
}
