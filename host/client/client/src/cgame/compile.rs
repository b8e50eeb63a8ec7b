//! Compiling a cgame, off the client's thread.

use std::path::PathBuf;

use fragbox_hosting::{Choice, Found, LoadError, Module, Workshop};

/// Work that may take seconds.
pub type CompileJob = fragbox_hosting::CompileJob<Compiled>;

/// The result of a [`CompileJob`].
pub struct Compiled {
    pub(super) job_number: u64,
    /// What the player asked for, if it is a swap.
    pub(super) swap: Option<PathBuf>,
    pub(super) module: Option<Module>,
    /// Why each file that was tried and passed over cannot run.
    errors: Vec<LoadError>,
}

impl Compiled {
    /// Compiles what was `found` for a choice, or else its stand-in.
    pub(super) fn new(
        workshop: &Workshop,
        choice: &Choice,
        found: Found,
        job_number: u64,
        swap: Option<PathBuf>,
    ) -> Self {
        let mut errors = Vec::new();
        let outcome = workshop.load(found).map(Some).or_else(|error| {
            errors.push(error);
            workshop.finder.stand_in(&workshop.content, choice)?.map(|found| workshop.load(found)).transpose()
        });
        let module = outcome.unwrap_or_else(|error| {
            errors.push(error);
            None
        });
        Self { job_number, swap, module, errors }
    }

    /// The errors in one line. Empty if there are none.
    pub(super) fn complaint(&self) -> String {
        let describe = |error: &LoadError| match error {
            LoadError::Refused { origin, cause } => format!("the cgame {origin} is refused: {cause}"),
            other => other.to_string(),
        };
        self.errors.iter().map(describe).collect::<Vec<_>>().join("; ")
    }
}
