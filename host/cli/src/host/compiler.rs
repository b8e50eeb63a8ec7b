//! One compiler for all the matches.

use std::sync::Arc;

use fragbox_assets::Shelf;
use fragbox_module::{Compiler, ModuleHash, Program, Source};

/// Compiles a module once, however many matches ask for it, and keeps it for as long as one of them does.
pub struct SharedCompiler {
    compiler: Arc<dyn Compiler>,
    programs: Shelf<ModuleHash, dyn Program>,
}

impl SharedCompiler {
    pub fn new(compiler: Arc<dyn Compiler>) -> Self {
        Self { compiler, programs: Shelf::default() }
    }
}

impl Compiler for SharedCompiler {
    fn compile(&self, source: Source) -> Result<Arc<dyn Program>, String> {
        self.programs.get_or_make(source.hash(), || self.compiler.compile(source))
    }
}
