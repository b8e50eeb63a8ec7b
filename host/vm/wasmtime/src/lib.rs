//! Runs modules with wasmtime, behind the traits of `fragbox-module`.
//!
//! A file becomes a [`Program`] in two halves. The first is slow and reads the whole of a stranger's file: it
//! translates a QVM, checks the wasm, rewrites it, compiles it and digests its line tables. That happens in a
//! [`Worker`] process, and its result is cached. The second only loads that result.
//!
//! This crate's tests are in `tests/`, so that few binaries link wasmtime.
#![warn(missing_docs)]

mod artifact;
mod backtrace;
mod bindings;
mod budget;
mod cache;
mod check;
mod error;
mod exits;
mod inspect;
mod instance;
pub mod limits;
mod operators;
mod outline;
mod queue;
mod qvm;
mod rewrite;
mod sampler;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;

pub use error::{Defect, RuntimeError};
use fragbox_module::{CompileError, Compiler, ModuleInfo, Program, Source};
pub use fragbox_qvm::Side;
pub use inspect::{FileKind, Inspection, inspect};
pub use limits::MAX_FILE_BYTES;
pub use qvm::translate;
use wasmtime::{Config, Engine, Linker, OptLevel, Strategy, WasmBacktraceDetails, WasmFeatures};
pub use worker::Worker;

use crate::artifact::Artifact;
use crate::budget::Ticks;
use crate::cache::Cache;
use crate::error::failure;
use crate::instance::{Context, WasmProgram};
use crate::outline::Outline;

/// Compiles modules. One serves any number of matches and threads, and is cheap to clone.
///
/// A thread that calls a module needs 2 MiB of stack, which is Rust's default.
#[derive(Clone)]
pub struct Runtime {
    linker: Arc<Linker<Context>>,
    ticks: Ticks,
    cache: Option<Cache>,
    worker: Option<Worker>,
    /// The import module that its programs' host serves.
    abi: &'static str,
    tier: Tier,
}

/// Which of wasmtime's compilers is used.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tier {
    Optimising,
    Baseline,
}

impl Runtime {
    /// Compiled code is kept in `cache_folder`, where no module may be able to write. Without a `worker`, modules are
    /// compiled in this process, with no bound on the time or memory that that takes.
    pub fn new(cache_folder: Option<PathBuf>, worker: Option<Worker>) -> Result<Self, RuntimeError> {
        Self::of_tier(Tier::Optimising, cache_folder, worker)
    }

    /// For a module that its author is editing. It compiles many times faster and makes slower code, under the same
    /// checks and budgets. Nothing is cached, compiling has no bounds, and a straight run of `memory.fill` or
    /// `memory.copy` is not interrupted, so it is not for a stranger's module.
    pub fn baseline() -> Result<Self, RuntimeError> {
        Self::of_tier(Tier::Baseline, None, None)
    }

    fn of_tier(tier: Tier, cache_folder: Option<PathBuf>, worker: Option<Worker>) -> Result<Self, RuntimeError> {
        let engine = engine(tier).map_err(RuntimeError::Engine)?;
        Ok(Self {
            linker: Arc::new(bindings::linker(&engine).map_err(RuntimeError::Engine)?),
            ticks: Ticks::start(&engine).map_err(RuntimeError::Thread)?,
            cache: cache_folder.map(|folder| Cache::new(folder, &engine)),
            worker,
            abi: fragbox_abi::game::IMPORT_MODULE,
            tier,
        })
    }

    /// The same runtime, taking cgames in place of games.
    pub fn for_cgames(&self) -> Self {
        Self { abi: fragbox_abi::cgame::IMPORT_MODULE, ..self.clone() }
    }

    fn build(&self, source: &Source) -> Result<Vec<u8>, CompileError> {
        match &self.worker {
            Some(worker) => worker.build(source, self.abi),
            None => Ok(artifact::build(self.linker.engine(), &qvm::as_wasm(source, self.abi)?)?),
        }
    }

    /// `source` is read only if the cache has nothing under `hash`.
    #[allow(unsafe_code)]
    fn load(&self, hash: &[u8; 32], source: &Source) -> Result<Artifact, CompileError> {
        if self.tier == Tier::Baseline {
            return Ok(Artifact::build_in_place(self.linker.engine(), &qvm::as_wasm(source, self.abi)?)?);
        }
        let cached = || {
            let (file, length) = self.cache.as_ref()?.open(hash)?;
            // SAFETY: the cache vouches that `artifact::build` made it, and never writes to an entry.
            unsafe { Artifact::map(self.linker.engine(), file, length) }
        };
        if let Some(artifact) = cached() {
            return Ok(artifact);
        }
        let built = self.build(source)?;
        // Without the entry the next start compiles again, and nothing worse.
        if let Some(cache) = &self.cache
            && cache.write(hash, &built).is_ok()
            && let Some(artifact) = cached()
        {
            return Ok(artifact);
        }
        // SAFETY: `artifact::build` has just made it.
        unsafe { Artifact::load(self.linker.engine(), &built) }
    }

    fn load_wasm(&self, source: &Source) -> Result<(ModuleInfo, Artifact), CompileError> {
        let Outline { info, abi, .. } = Outline::of(source, source.hash());
        check::side(abi.as_deref(), self.abi)?;
        self.load(&info.hash.0, source).map(|artifact| (info, artifact))
    }

    fn load_qvm(&self, source: &Source) -> Result<(ModuleInfo, Artifact), CompileError> {
        let hash = source.hash();
        let side = qvm::side_of(self.abi);
        let artifact = self.load(&qvm::cache_key(hash, side), source)?;
        let imports = artifact.module.imports().map(|import| import.name().to_owned()).collect();
        Ok((ModuleInfo { hash, manifest: None, imports, is_qvm: true }, artifact))
    }
}

impl Compiler for Runtime {
    /// Blocks for as long as it takes, so call it off the match's thread.
    fn compile(&self, source: Source) -> Result<Arc<dyn Program>, CompileError> {
        check::file(&source)?;
        let load = if FileKind::of(&source) == FileKind::Qvm { Self::load_qvm } else { Self::load_wasm };
        let (info, Artifact { module, lines }) = load(self, &source)?;
        let prepared = bindings::link(&self.linker, &module).map_err(failure)?;
        Ok(Arc::new(WasmProgram { info, source, prepared, lines: Arc::new(lines), ticks: self.ticks.clone() }))
    }
}

/// Relaxed SIMD and threads would break replay; the rest that is left out would break checkpoints.
///
/// NaNs are not made canonical: on one architecture the same code gives the same bits, and that is all that replay
/// promises.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .difference(WasmFeatures::GC_TYPES)
    .union(WasmFeatures::TAIL_CALL)
    .union(WasmFeatures::EXTENDED_CONST);

fn engine(tier: Tier) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    config
        .wasm_features(WasmFeatures::all(), false)
        .wasm_features(FEATURES, true)
        .epoch_interruption(true)
        .max_wasm_stack(limits::STACK_BYTES)
        // wasmtime would parse a stranger's DWARF on the match's thread, once for each frame.
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .wasm_backtrace_max_frames(std::num::NonZero::new(backtrace::MAX_DEPTH))
        .native_unwind_info(false);
    if tier == Tier::Baseline {
        // Cranelift still compiles the trampolines. wasmtime's manual says that Winch lacks epochs, but it checks them in
        // loops and on entering a function, and the tests hold it to that.
        config.strategy(Strategy::Winch).cranelift_opt_level(OptLevel::None).wasm_tail_call(false);
    } else {
        // Filling a table at the start spares each call through it a test, and a QVM's artifact a word an instruction.
        config.table_lazy_init(false);
    }
    Engine::new(&config)
}

/// An error with its causes, fit for a log.
fn one_line(error: impl std::fmt::Display) -> String {
    printable(&format!("{error:#}"), 400)
}

/// A stranger's text, cut to `limit` characters, with none that could end a line or steer a terminal.
fn printable(text: &str, limit: usize) -> String {
    text.chars().take(limit).map(|char| if char.is_control() { ' ' } else { char }).collect()
}
