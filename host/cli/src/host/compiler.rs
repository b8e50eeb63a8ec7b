//! One compiler for all the matches.

use std::sync::Arc;

use fragbox_assets::Cache;
use fragbox_module::{CompileError, Compiler, ModuleHash, Program, Source};

/// Compiles a module once, however many matches ask for it, and keeps it for as long as one of them does.
pub struct SharedCompiler {
    compiler: Arc<dyn Compiler>,
    programs: Cache<ModuleHash, dyn Program>,
}

impl SharedCompiler {
    pub fn new(compiler: Arc<dyn Compiler>) -> Self {
        Self { compiler, programs: Cache::default() }
    }
}

impl Compiler for SharedCompiler {
    fn compile(&self, source: Source) -> Result<Arc<dyn Program>, CompileError> {
        self.programs.get_or_make(source.hash(), || self.compiler.compile(source))
    }
}
