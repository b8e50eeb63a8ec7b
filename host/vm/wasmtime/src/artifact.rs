//! A compiled module as bytes: wasmtime's own format, first so that a file can be mapped; how its code was moved; its
//! line table; then where its code starts and the lengths of those two tables, as four bytes each.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use fragbox_module::{CompileError, Source};
use wasmtime::{Engine, Module};

use crate::backtrace::{Digest, Lines};
use crate::error::{Defect, failure};
use crate::exits::Moves;
use crate::{Tier, check, one_line, rewrite};

/// Raise this when a file would be checked, rewritten or stored differently. It is part of every cache key.
pub(crate) const FORMAT: u32 = 4;
const FOOTER_BYTES: usize = 12;

pub(crate) struct Artifact {
    pub module: Module,
    pub lines: Lines,
}

pub(crate) fn build(engine: &Engine, source: &[u8]) -> Result<Vec<u8>, Defect> {
    check::module(source)?;
    let rewritten = rewrite::for_tier(Tier::Optimising, source)?;
    let (code, lines) = std::thread::scope(|scope| {
        let lines = scope.spawn(|| fragbox_debuginfo::digest(source));
        // Bad debugging information costs a module only its line numbers.
        (engine.precompile_module(&rewritten.wasm), lines.join().ok().flatten().unwrap_or_default())
    });
    let code = code.map_err(|error| Defect::Uncompilable(one_line(error)))?;
    let moves = rewritten.moves.as_bytes();
    let footer = [rewritten.code_start, moves.len(), lines.len()].map(|number| number as u32);
    Ok([&code, moves, &lines, bytemuck::bytes_of(&footer)].concat())
}

struct Footer {
    code_start: usize,
    /// Where the two tables lie in the artifact.
    tables: Range<usize>,
    moves_length: usize,
}

impl Footer {
    fn read(footer: &[u8; FOOTER_BYTES], artifact_length: usize) -> Option<Self> {
        let [code_start, moves_length, lines_length] =
            bytemuck::pod_read_unaligned::<[u32; 3]>(footer).map(|number| number as usize);
        let end = artifact_length.checked_sub(FOOTER_BYTES)?;
        Some(Self { code_start, tables: end.checked_sub(moves_length + lines_length)?..end, moves_length })
    }

    fn digest(&self, tables: &[u8]) -> Digest {
        let (moves, line_table) = tables.split_at(self.moves_length);
        Digest { moves: Moves::from_bytes(moves), line_table: line_table.to_vec() }
    }
}

impl Artifact {
    /// Compiles in this process, straight into memory.
    pub fn build_in_place(engine: &Engine, source: &Source) -> Result<Self, Defect> {
        check::all_but_typing(source)?;
        let rewritten = rewrite::for_tier(Tier::Baseline, source)?;
        let module = Module::from_binary(engine, &rewritten.wasm)
            .map_err(|error| Defect::UncompilableByBaseline(one_line(error)))?;
        // The DWARF is not read until it is needed, and then on the match's thread. So it must be the user's own.
        let source = source.clone();
        let digest = move || Some(Digest { moves: rewritten.moves, line_table: fragbox_debuginfo::digest(&source)? });
        Ok(Self { module, lines: Lines::new(rewritten.code_start, digest) })
    }

    /// # Safety
    ///
    /// `bytes` will run as machine code, so they must be just what [`build`] gave.
    #[allow(unsafe_code)]
    pub unsafe fn load(engine: &Engine, bytes: &[u8]) -> Result<Self, CompileError> {
        let footer = bytes.last_chunk().and_then(|footer| Footer::read(footer, bytes.len()));
        let footer = footer.ok_or_else(|| failure("the compiled code is cut short"))?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize(engine, &bytes[..footer.tables.start]) }.map_err(failure)?;
        let digest = footer.digest(&bytes[footer.tables.clone()]);
        Ok(Self { module, lines: Lines::new(footer.code_start, || Some(digest)) })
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
        let footer @ Footer { code_start, .. } = Footer::read(&footer, length)?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize_open_file(engine, file.try_clone().ok()?) }.ok()?;
        let read_tables = move || {
            let mut tables = vec![0; footer.tables.len()];
            file.read_exact_at(&mut tables, footer.tables.start as u64).ok()?;
            Some(footer.digest(&tables))
        };
        Some(Self { module, lines: Lines::new(code_start, read_tables) })
    }
}
