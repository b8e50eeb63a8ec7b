//! Reading and compiling a module off the host's thread.

use std::sync::Arc;

use fragbox_assets::SearchPath;

use super::{Choice, Finder, Found, LoadError, Module};

/// Work that may take seconds. Whoever runs the host runs it on another thread, and hands the result back.
pub struct CompileJob<T>(Box<dyn FnOnce() -> T + Send>);

impl<T> CompileJob<T> {
    pub fn new(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(Box::new(work))
    }

    pub fn run(self) -> T {
        self.0()
    }
}

/// What a job has to work with.
pub struct Workshop {
    pub finder: Finder,
    pub content: Arc<SearchPath>,
    /// The modules that the host holds already.
    pub loaded: Vec<Module>,
}

impl Workshop {
    pub fn find(&self, choice: &Choice) -> Result<Found, LoadError> {
        self.finder.find(&self.content, choice)
    }

    pub fn load(&self, found: Found) -> Result<Module, LoadError> {
        self.finder.load(found, &self.loaded)
    }
}
