//! A compiled module as bytes: wasmtime's own format, first so that a file can be mapped; its line table; then where
//! its code starts and the length of that table, as four bytes each.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use fragbox_module::Source;
use wasmtime::{Engine, Module};

use crate::backtrace::Lines;
use crate::{check, one_line, rewrite};

/// Raise this when a file would be checked, rewritten or stored differently. It is part of every cache key.
pub(crate) const FORMAT: u32 = 3;
const FOOTER_BYTES: usize = 8;

pub(crate) struct Artifact {
    pub module: Module,
    pub lines: Lines,
}

pub(crate) fn build(engine: &Engine, source: &[u8]) -> Result<Vec<u8>, String> {
    check::module(source)?;
    let rewritten = rewrite::export_globals(source).map_err(one_line)?;
    let (code, lines) = std::thread::scope(|scope| {
        let lines = scope.spawn(|| fragbox_lines::digest(source));
        // Bad debugging information costs a module only its line numbers.
        (engine.precompile_module(&rewritten.wasm), lines.join().ok().flatten().unwrap_or_default())
    });
    let code = code.map_err(|error| format!("it cannot be compiled: {}", one_line(error)))?;
    let footer = [rewritten.code_start, lines.len()].map(|number| (number as u32).to_le_bytes());
    Ok([&code, &lines, footer.as_flattened()].concat())
}

/// From the footer of an artifact of some length: where its code starts, and where its line table lies.
fn read_footer([a, b, c, d, table_length @ ..]: [u8; FOOTER_BYTES], length: usize) -> Option<(usize, Range<usize>)> {
    let end = length.checked_sub(FOOTER_BYTES)?;
    Some((u32::from_le_bytes([a, b, c, d]) as usize, end.checked_sub(u32::from_le_bytes(table_length) as usize)?..end))
}

impl Artifact {
    /// Compiles in this process, straight into memory.
    pub fn build_in_place(engine: &Engine, source: &Source) -> Result<Self, String> {
        check::all_but_typing(source)?;
        let rewritten = rewrite::export_globals(source).map_err(one_line)?;
        let module = Module::from_binary(engine, &rewritten.wasm)
            .map_err(|error| format!("the baseline compiler cannot compile it: {}", one_line(error)))?;
        // The DWARF is not read until it is needed, and then on the match's thread. So it must be the user's own.
        let source = source.clone();
        Ok(Self { module, lines: Lines::new(rewritten.code_start, move || fragbox_lines::digest(&source)) })
    }

    /// # Safety
    ///
    /// `bytes` will run as machine code, so they must be just what [`build`] gave.
    #[allow(unsafe_code)]
    pub unsafe fn load(engine: &Engine, bytes: &[u8]) -> Result<Self, String> {
        let footer = bytes.last_chunk().and_then(|&footer| read_footer(footer, bytes.len()));
        let (code_start, table) = footer.ok_or("the compiled code is cut short")?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize(engine, &bytes[..table.start]) }.map_err(one_line)?;
        let table = bytes[table].to_vec();
        Ok(Self { module, lines: Lines::new(code_start, || Some(table)) })
    }

    /// Maps the artifact that fills a file's first `length` bytes. Only the code that runs is then in memory, and once
    /// for all processes.
    ///
    /// # Safety
    ///
    /// As for [`Artifact::load`], and the file must never be written again.
    #[allow(unsafe_code)]
    pub unsafe fn map(engine: &Engine, file: File, length: usize) -> Option<Self> {
        let mut footer = [0; FOOTER_BYTES];
        file.read_exact_at(&mut footer, length.checked_sub(FOOTER_BYTES)? as u64).ok()?;
        let (code_start, place) = read_footer(footer, length)?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize_open_file(engine, file.try_clone().ok()?) }.ok()?;
        let read_table = move || {
            let mut table = vec![0; place.len()];
            file.read_exact_at(&mut table, place.start as u64).ok().map(|()| table)
        };
        Some(Self { module, lines: Lines::new(code_start, read_table) })
    }
}
