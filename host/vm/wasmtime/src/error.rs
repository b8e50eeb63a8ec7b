//! Why a file does not load, and why a runtime does not start.

use fragbox_module::CompileError;

use crate::rewrite::GLOBAL_PREFIX;
use crate::{FileKind, one_line};

/// What is wrong with a module's file. Each is shown as one line, and a stranger's text in it has been made printable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's text says what it is")]
pub enum Defect {
    #[error("the file is empty")]
    Empty,
    #[error("it is not a wasm module or a QVM")]
    UnknownKind,
    #[error("it is {0}, not a wasm module")]
    WrongKind(FileKind),
    #[error("it imports from {imported}, and here a module must import from {wanted}")]
    WrongSide { imported: String, wanted: &'static str },
    #[error("it is damaged, or uses a wasm feature that fragbox leaves off: {0}")]
    Invalid(String),
    #[error("it has {count} {what}, and the limit is {limit}")]
    OverLimit { count: usize, what: &'static str, limit: usize },
    #[error("it has a start function, but only vmMain may run")]
    StartFunction,
    #[error("it uses {0}, whose effect a checkpoint cannot hold")]
    ForbiddenOperator(&'static str),
    #[error("it has a mutable global that holds a reference, which a checkpoint cannot hold")]
    MutableReference,
    #[error("its import {name} must take {params} and return {result}")]
    WrongImportType { name: &'static str, params: String, result: &'static str },
    #[error("it imports what fragbox lacks: {}", abridged(.0))]
    UnknownImports(Vec<String>),
    #[error("it exports a name that starts with {GLOBAL_PREFIX}, which is the host's")]
    ReservedExport,
    #[error("it exports no memory under the name \"memory\"")]
    NoMemory,
    #[error("it exports no vmMain")]
    NoVmMain,
    #[error("its vmMain must take {words} i32 and return an i32")]
    WrongVmMainType { words: usize },
    #[error("{0}")]
    MalformedQvm(String),
    #[error(
        "it is a QVM whose traps fit neither a game nor a cgame, like those of a ui.qvm or of another game, such as Tremulous"
    )]
    QvmOfNeitherSide,
    #[error("it cannot be compiled: {0}")]
    Uncompilable(String),
    #[error("the baseline compiler cannot compile it: {0}")]
    UncompilableByBaseline(String),
}

fn abridged(names: &[String]) -> String {
    const SHOWN: usize = 5;
    if names.len() > SHOWN {
        format!("{} and {} more", names[..SHOWN].join(", "), names.len() - SHOWN)
    } else {
        names.join(", ")
    }
}

impl From<wasmparser::BinaryReaderError> for Defect {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self::Invalid(one_line(error))
    }
}

impl From<fragbox_qvm::Malformed> for Defect {
    fn from(error: fragbox_qvm::Malformed) -> Self {
        Self::MalformedQvm(error.to_string())
    }
}

impl From<Defect> for CompileError {
    fn from(defect: Defect) -> Self {
        Self::Refused(defect.to_string())
    }
}

/// For an error of wasmtime's or the system's that says nothing of the module.
pub(crate) fn failure(error: impl std::fmt::Display) -> CompileError {
    CompileError::Failed(one_line(error))
}

/// Why there is no [`Runtime`](crate::Runtime).
#[derive(Debug, thiserror::Error)]
pub enum RuntimeError {
    /// wasmtime does not take its settings, as on a processor that it does not support.
    #[error("{}", one_line(.0))]
    Engine(wasmtime::Error),
    /// The thread that counts time for the budgets did not start.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
}
