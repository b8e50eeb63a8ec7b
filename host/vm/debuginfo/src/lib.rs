//! A module's DWARF, digested into a table that says which source each instruction came from.
//!
//! DWARF is most of a Rust module's file, and a stranger's can take any time to read. The table is a small part of its
//! size, and any bytes are quick and safe to read as one.
#![warn(missing_docs)]

mod dwarf;
mod table;

use std::io::Write;

pub use table::{LineTable, Place};
use wasm_encoder::{CustomSection, Module, NameMap, NameSection, RawSection};
use wasmparser::{CustomSectionReader, KnownCustom, Name, NameSectionReader, Parser, Payload};

/// The custom section in which a module can carry its table, in the place of DWARF.
pub const SECTION: &str = "fragbox.lines";
/// A larger table is ignored.
const MAX_BYTES: usize = 8 << 20;
/// In characters, of a function or a file.
pub const MAX_NAME: usize = 200;

fn custom_sections(wasm: &[u8]) -> impl Iterator<Item = CustomSectionReader<'_>> {
    Parser::new(0).parse_all(wasm).map_while(Result::ok).filter_map(|payload| match payload {
        Payload::CustomSection(section) => Some(section),
        _ => None,
    })
}

/// The bytes of a module's table: the one that it carries, or else one made from its DWARF.
pub fn digest(wasm: &[u8]) -> Option<Vec<u8>> {
    let carried = custom_sections(wasm).find(|section| section.name() == SECTION).map(|it| it.data().to_vec());
    carried.or_else(|| Some(dwarf::digest(wasm)?.encode())).filter(|bytes| bytes.len() <= MAX_BYTES)
}

/// The same module, with a table in the place of its DWARF.
pub fn slim(wasm: &[u8]) -> wasmparser::Result<Vec<u8>> {
    with_table(wasm, &digest(wasm).unwrap_or_default())
}

/// As [`slim`], with what [`digest`] has given already.
pub fn with_table(wasm: &[u8], table: &[u8]) -> wasmparser::Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::CustomSection(section) if section.name().starts_with(".debug_") || section.name() == SECTION => {}
            other => _ = other.as_section().map(|(id, range)| module.section(&RawSection { id, data: &wasm[range] })),
        }
    }
    if !table.is_empty() {
        module.section(&CustomSection { name: SECTION.into(), data: table.into() });
    }
    Ok(module.finish())
}

/// The same module, in which only the functions of one crate keep their names. The others' are a third of a small
/// module's bytes. Those that panic keep theirs too, since a backtrace is cut at them.
pub fn with_own_names(wasm: &[u8], own_crate: &str) -> wasmparser::Result<Vec<u8>> {
    let is_kept = |symbol: &str| symbol.contains(own_crate) || symbol.contains("panicking");
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(wasm) {
        let payload = payload?;
        if let Payload::CustomSection(section) = &payload
            && let KnownCustom::Name(names) = section.as_known()
        {
            module.section(&function_names(names, is_kept)?);
        } else if let Some((id, range)) = payload.as_section() {
            module.section(&RawSection { id, data: &wasm[range] });
        }
    }
    Ok(module.finish())
}

fn function_names(names: NameSectionReader<'_>, is_kept: impl Fn(&str) -> bool) -> wasmparser::Result<NameSection> {
    let mut kept = NameMap::new();
    for subsection in names {
        let Name::Function(functions) = subsection? else { continue };
        for function in functions {
            let function = function?;
            if is_kept(function.name) {
                kept.append(function.index, function.name);
            }
        }
    }
    let mut section = NameSection::new();
    section.functions(&kept);
    Ok(section)
}

/// Whether a source file is part of Rust's standard library, wherever that was built or installed.
pub fn is_standard_library(file: &str) -> bool {
    let marks = ["/rustc/", "/rust/deps/", "/rustlib/src/", "library/std/", "library/core/", "library/alloc/"];
    marks.iter().any(|mark| file.contains(mark))
}

/// A Rust symbol as a path without its hash, cut to [`MAX_NAME`]. Any other name is only cut.
pub fn demangle(symbol: &str) -> String {
    // A long symbol is slow to demangle, and a short one can stand for a huge name.
    let symbol = &symbol[..symbol.floor_char_boundary(10 * MAX_NAME)];
    let mut name = std::io::Cursor::new([0; MAX_NAME]);
    _ = write!(name, "{:#}", rustc_demangle::demangle(symbol));
    String::from_utf8_lossy(&name.get_ref()[..name.position() as usize]).into_owned()
}
