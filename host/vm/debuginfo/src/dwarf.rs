//! Making the table from DWARF.

use std::collections::HashMap;

use addr2line::Context;
use addr2line::gimli::{Dwarf, EndianSlice, LittleEndian};

use crate::table::{Frame, LineTable, MAX_INLINING, Reference};
use crate::{MAX_NAME, custom_sections, demangle, is_standard_library};

pub(crate) fn digest(wasm: &[u8]) -> Option<LineTable> {
    let sections: HashMap<_, _> = custom_sections(wasm).map(|section| (section.name(), section.data())).collect();
    let section = |name| EndianSlice::new(sections.get(name).copied().unwrap_or_default(), LittleEndian);
    let context = Context::from_dwarf(Dwarf::load(|id| Ok::<_, ()>(section(id.name()))).ok()?).ok()?;

    // The linker leaves the rows of code that it has removed at 0, or far past the end.
    let ranges = context.find_location_range(1, wasm.len() as u64).ok()?;
    let bounds = ranges.flat_map(|(start, size, _)| [start, start.saturating_add(size)]);
    let mut offsets: Vec<u32> = bounds.filter_map(|offset| offset.try_into().ok()).collect();
    offsets.sort_unstable();
    offsets.dedup();

    let mut builder = Builder::default();
    for offset in offsets {
        let frame = builder.frame_at(&context, offset).unwrap_or(0);
        if builder.table.rows.last().is_none_or(|&(_, last)| last != frame) {
            builder.table.rows.push((offset, frame));
        }
    }
    Some(builder.table).filter(|table| !table.rows.is_empty())
}

#[derive(Default)]
struct Builder {
    table: LineTable,
    frames: HashMap<Frame, Reference>,
    names: HashMap<String, Reference>,
}

impl Builder {
    fn frame_at(&mut self, context: &Context<EndianSlice<'_, LittleEndian>>, offset: u32) -> Option<Reference> {
        let mut found = context.find_frames(offset.into()).skip_all_loads().ok()?;
        let mut chain: Vec<_> = std::iter::from_fn(|| found.next().ok()?).collect();
        let outermost = chain.pop()?;
        // Most inlined frames are iterators and the like, which no backtrace shows.
        chain.retain(|inlined| !inlined.location.as_ref().and_then(|it| it.file).is_some_and(is_standard_library));
        chain.push(outermost);
        Some(chain.iter().rev().take(MAX_INLINING).fold(0, |caller, inlined| {
            let function = inlined.function.as_ref().and_then(|function| function.raw_name().ok());
            let location = inlined.location.as_ref();
            let frame = Frame {
                function: self.name(function.as_deref(), function_name),
                file: self.name(location.and_then(|it| it.file), |file| file.chars().take(MAX_NAME).collect()),
                line: location.and_then(|it| it.line).unwrap_or(0),
                caller,
            };
            *self.frames.entry(frame).or_insert_with(|| {
                self.table.frames.push(frame);
                self.table.frames.len() as Reference
            })
        }))
    }

    fn name(&mut self, raw: Option<&str>, tidy: impl Fn(&str) -> String) -> Reference {
        let Some(name) = raw.map(tidy) else { return 0 };
        *self.names.entry(name).or_insert_with_key(|name| {
            self.table.names.push(name.as_str().into());
            self.table.names.len() as Reference
        })
    }
}

/// Without its type arguments, which would be most of the table, and say less than the file and line do.
fn function_name(raw: &str) -> String {
    match raw.split_once('<') {
        Some((name, _)) if !name.is_empty() => demangle(name),
        _ => demangle(raw),
    }
}
