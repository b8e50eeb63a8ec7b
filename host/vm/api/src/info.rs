//! What can be known of a module without running it.

use std::fmt;

/// The BLAKE3 hash of a module's file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModuleHash(pub [u8; 32]);

impl ModuleHash {
    pub fn of(file: &[u8]) -> Self {
        Self(blake3::hash(file).into())
    }
}

impl fmt::Display for ModuleHash {
    /// The first 16 hex digits, which are enough to tell builds apart.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0[..8].iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// What a module says of itself. Nothing in it is trusted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Manifest {
    pub name: String,
    pub version: String,
    /// What it does, in a line.
    pub about: String,
    pub is_plugin: bool,
    /// What it would like the operator to grant.
    pub rights: Vec<String>,
}

/// A description of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ModuleInfo {
    pub hash: ModuleHash,
    pub manifest: Option<Manifest>,
    /// The names of the traps that it imports.
    pub imports: Vec<String>,
    /// Whether it is a QVM or the translation of one, and so is forgiven what the original engine forgives.
    pub is_qvm: bool,
}

impl ModuleInfo {
    /// Whether it can hand a running match over, and take one over.
    pub fn swaps_live(&self) -> bool {
        self.imports_trap("trap_SaveState") && self.imports_trap("trap_LoadState")
    }

    pub fn is_plugin(&self) -> bool {
        self.manifest.as_ref().is_some_and(|manifest| manifest.is_plugin)
    }

    /// Whether it keeps anything in a store.
    pub fn wants_store(&self) -> bool {
        self.imports.iter().any(|name| name.starts_with("trap_Store"))
    }

    /// Whether its bots need id's library.
    pub fn wants_bot_library(&self) -> bool {
        self.imports.iter().any(|name| fragbox_abi::game::is_bot_library(name))
    }

    pub fn imports_trap(&self, trap: &str) -> bool {
        self.imports.iter().any(|name| name == trap)
    }
}
