//! A compiled module as bytes: where its code starts and the length of its line table, as four bytes each; that
//! table; then wasmtime's own format.

use std::sync::Arc;

use wasmtime::{Engine, Module};

use crate::backtrace::Lines;
use crate::{check, one_line, rewrite};

/// Raise this when a file would be checked, rewritten or stored differently. It is part of every cache key.
pub(crate) const FORMAT: u32 = 2;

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
    let header = [rewritten.code_start, lines.len()].map(|number| (number as u32).to_le_bytes());
    Ok([header.as_flattened(), &lines, &code].concat())
}

fn split(bytes: &[u8]) -> Option<(Lines, &[u8])> {
    let (code_start, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (table, code) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    Some((Lines::new(table, u32::from_le_bytes(*code_start) as usize), code))
}

impl Artifact {
    /// Compiles in this process, straight into memory.
    pub fn build_in_place(engine: &Engine, source: &Arc<[u8]>) -> Result<Self, String> {
        check::module(source)?;
        let rewritten = rewrite::export_globals(source).map_err(one_line)?;
        let module = Module::from_binary(engine, &rewritten.wasm)
            .map_err(|error| format!("the baseline compiler cannot compile it: {}", one_line(error)))?;
        Ok(Self { module, lines: Lines::deferred(Arc::clone(source), rewritten.code_start) })
    }

    /// # Safety
    ///
    /// `bytes` will run as machine code, so they must be just what [`build`] gave.
    #[allow(unsafe_code)]
    pub unsafe fn load(engine: &Engine, bytes: &[u8]) -> Result<Self, String> {
        let (lines, code) = split(bytes).ok_or("the compiled code is cut short")?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize(engine, code) }.map_err(one_line)?;
        Ok(Self { module, lines })
    }
}
