//! A compiled module as bytes: its line table, then wasmtime's own format.

use bincode::config::standard;
use wasmtime::{Engine, Module};

use crate::lines::LineTable;
use crate::{check, one_line, rewrite};

/// Raise this when a file would be checked, rewritten or stored differently. It is part of every cache key.
pub(crate) const FORMAT: u32 = 1;

pub(crate) struct Artifact {
    pub module: Module,
    pub lines: LineTable,
}

pub(crate) fn build(engine: &Engine, source: &[u8]) -> Result<Vec<u8>, String> {
    check::module(source)?;
    let rewritten = rewrite::export_globals(source).map_err(one_line)?;
    let (code, lines) = std::thread::scope(|scope| {
        let lines = scope.spawn(|| LineTable::digest(source, rewritten.code_start));
        // Bad debugging information costs a module only its line numbers.
        (engine.precompile_module(&rewritten.wasm), lines.join().ok().flatten().unwrap_or_default())
    });
    let mut bytes = bincode::serde::encode_to_vec(lines, standard()).map_err(one_line)?;
    bytes.extend(code.map_err(|error| format!("it cannot be compiled: {}", one_line(error)))?);
    Ok(bytes)
}

impl Artifact {
    /// # Safety
    ///
    /// `bytes` will run as machine code, so they must be just what [`build`] gave.
    #[allow(unsafe_code)]
    pub unsafe fn load(engine: &Engine, bytes: &[u8]) -> Result<Self, String> {
        let (lines, length) = bincode::serde::decode_from_slice(bytes, standard()).map_err(one_line)?;
        // SAFETY: the caller's promise.
        let module = unsafe { Module::deserialize(engine, &bytes[length..]) }.map_err(one_line)?;
        Ok(Self { module, lines })
    }
}
