//! One compiler for all the matches.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use fragbox_assets::Shelf;
use fragbox_module::{Compiler, ModuleHash, Program, Source};

use crate::board::lock;

/// Each may take gigabytes and all idle cores. With two, one match's slow module does not hold up the others'.
const MOST_AT_ONCE: usize = 2;

/// Compiles a module once, however many matches ask for it, and keeps it for as long as one of them does.
pub struct SharedCompiler {
    compiler: Arc<dyn Compiler>,
    programs: Shelf<ModuleHash, dyn Program>,
    busy: Mutex<usize>,
    freed: Condvar,
}

struct Place<'a>(&'a SharedCompiler);

impl Drop for Place<'_> {
    fn drop(&mut self) {
        *lock(&self.0.busy) -= 1;
        self.0.freed.notify_one();
    }
}

impl SharedCompiler {
    pub fn new(compiler: Arc<dyn Compiler>) -> Self {
        Self { compiler, programs: Shelf::default(), busy: Mutex::new(0), freed: Condvar::new() }
    }

    fn wait_for_place(&self) -> Place<'_> {
        let busy = self.freed.wait_while(lock(&self.busy), |busy| *busy >= MOST_AT_ONCE);
        *busy.unwrap_or_else(PoisonError::into_inner) += 1;
        Place(self)
    }
}

impl Compiler for SharedCompiler {
    fn compile(&self, source: Source) -> Result<Arc<dyn Program>, String> {
        self.programs.get_or_make(source.hash(), || {
            let _place = self.wait_for_place();
            self.compiler.compile(source)
        })
    }
}
