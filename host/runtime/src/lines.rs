//! A module's DWARF, digested once into a table that is small, and quick and safe to search during a match.

use std::collections::HashMap;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};
use fragbox_module::StackFrame;
use serde::{Deserialize, Serialize};
use wasmparser::{Parser, Payload};

use crate::backtrace::{MAX_FRAMES, MAX_NAME, function_name};
use crate::printable;

/// Past this many rows, frames or bytes of names, the rest of a module goes without lines.
const MAX_ENTRIES: usize = 4 << 20;
/// As the index of a frame or a name.
const NONE: u32 = u32::MAX;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LineTable {
    /// By rising offset in the module: the innermost frame of the code from there on.
    rows: Vec<(u32, u32)>,
    frames: Vec<Frame>,
    names: Vec<Box<str>>,
}

/// A place in the source.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Frame {
    function: u32,
    file: u32,
    line: u32,
    /// The place into which this one was inlined.
    caller: u32,
}

impl LineTable {
    /// The code at an offset as frames, innermost first. All but the last were inlined.
    pub fn frames_at(&self, offset: usize) -> Vec<StackFrame> {
        let rows = &self.rows[..self.rows.partition_point(|&(start, _)| start as usize <= offset)];
        let frame = |index: u32| self.frames.get(index as usize);
        let name = |index: u32| self.names.get(index as usize).map(|name| name.to_string());
        std::iter::successors(rows.last().and_then(|&(_, index)| frame(index)), |inner| frame(inner.caller))
            .map(|frame| StackFrame {
                function: name(frame.function).unwrap_or_default(),
                place: name(frame.file).map(|file| (file, frame.line)),
            })
            .collect()
    }

    /// `code_start` is where the code section will be in the module that is compiled.
    pub fn digest(source: &[u8], code_start: usize) -> Option<Self> {
        let mut sections = HashMap::new();
        for payload in Parser::new(0).parse_all(source) {
            if let Payload::CustomSection(section) = payload.ok()? {
                sections.insert(section.name(), section.data());
            }
        }
        let section = |name| EndianSlice::new(sections.get(name).copied().unwrap_or_default(), LittleEndian);
        let context = Context::from_dwarf(Dwarf::load(|id| Ok::<_, ()>(section(id.name()))).ok()?).ok()?;

        // The linker leaves the rows of code that it has removed at 0, or far past the end.
        let ranges = context.find_location_range(1, source.len() as u64).ok()?.take(MAX_ENTRIES);
        let mut addresses: Vec<_> = ranges.flat_map(|(start, size, _)| [start, start.saturating_add(size)]).collect();
        addresses.sort_unstable();
        addresses.dedup();

        let mut builder = Builder::default();
        for address in addresses {
            if builder.table.frames.len().max(builder.name_bytes) > MAX_ENTRIES {
                break;
            }
            let frame = builder.frame_at(&context, address).unwrap_or(NONE);
            if builder.table.rows.last().is_none_or(|&(_, last)| last != frame) {
                builder.table.rows.push((u32::try_from(address).ok()?.checked_add(code_start as u32)?, frame));
            }
        }
        builder.table.rows.push((builder.table.rows.last()?.0 + 1, NONE));
        Some(builder.table)
    }
}

#[derive(Default)]
struct Builder {
    table: LineTable,
    frames: HashMap<Frame, u32>,
    names: HashMap<String, u32>,
    name_bytes: usize,
}

impl Builder {
    fn frame_at(&mut self, context: &Context<EndianSlice<'_, LittleEndian>>, address: u64) -> Option<u32> {
        let mut found = context.find_frames(address).skip_all_loads().ok()?;
        let chain: Vec<_> = std::iter::from_fn(|| found.next().ok()?).collect();
        Some(chain.iter().rev().take(2 * MAX_FRAMES).fold(NONE, |caller, inlined| {
            let function = inlined.function.as_ref().and_then(|function| function.raw_name().ok());
            let location = inlined.location.as_ref();
            let frame = Frame {
                function: self.name(function.as_deref(), function_name),
                file: self.name(location.and_then(|it| it.file), |file| printable(file, MAX_NAME)),
                line: location.and_then(|it| it.line).unwrap_or(0),
                caller,
            };
            *self.frames.entry(frame).or_insert_with(|| {
                self.table.frames.push(frame);
                self.table.frames.len() as u32 - 1
            })
        }))
    }

    fn name(&mut self, raw: Option<&str>, tidy: impl Fn(&str) -> String) -> u32 {
        let Some(raw) = raw else { return NONE };
        if let Some(&index) = self.names.get(raw) {
            return index;
        }
        let (index, name) = (self.table.names.len() as u32, tidy(raw));
        self.name_bytes += name.len();
        self.table.names.push(name.into());
        self.names.insert(raw.to_owned(), index);
        index
    }
}
