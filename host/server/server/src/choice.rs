//! Which module a match runs, and why: the one that the operator chose last.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fragbox_assets::SearchPath;
use fragbox_module::{Compiler, ModuleHash, Source};

use crate::content::{self, BuiltIn, GameChoice, ModuleFile};
use crate::game::Module;

/// A file that is looked at again as each map loads.
#[derive(Clone)]
pub(crate) struct Followed {
    pub choice: GameChoice,
    /// What it held at the operator's last choice. Anything else in it is a later choice.
    pub seen: Option<ModuleHash>,
}

/// How a module came to be chosen.
#[derive(Clone)]
pub(crate) enum Reason {
    /// It is what [`crate::Config::game`] stands for.
    Configured,
    /// `swap` named this file.
    Swapped(Followed),
    /// It has no file but the one that the host keeps for it.
    Uploaded(Source),
    /// It is in memory only.
    Given,
}

#[derive(Clone)]
pub(crate) struct Chosen {
    pub module: Module,
    pub reason: Reason,
}

impl Chosen {
    pub fn hash(&self) -> ModuleHash {
        self.module.program.info().hash
    }
}

/// What a choice stands for at present.
pub(crate) enum Found {
    Ready(Module),
    File(ModuleFile),
}

impl Found {
    pub fn hash(&self) -> ModuleHash {
        match self {
            Self::Ready(module) => module.program.info().hash,
            Self::File(file) => file.source.hash(),
        }
    }
}

/// The file that a plain name, such as `vampire`, stands for in a folder of modules.
pub fn module_in(folder: &Path, name: &Path) -> Option<PathBuf> {
    let file = folder.join(name.file_name().filter(|last| *last == name)?).with_added_extension("wasm");
    file.is_file().then_some(file)
}

/// Turns choices into modules.
#[derive(Clone)]
pub(crate) struct Finder {
    pub built_ins: Vec<BuiltIn>,
    pub folder: Option<PathBuf>,
    pub compiler: Option<Arc<dyn Compiler>>,
}

impl Finder {
    pub fn find(&self, content: &SearchPath, choice: &GameChoice) -> Result<Found, String> {
        let file = match choice {
            GameChoice::Search => content::searched_module(content, &self.built_ins)?,
            GameChoice::Named(name) => content::named_module(content, &self.built_ins, name).or_else(|cause| {
                let file = self.folder.as_ref().and_then(|folder| module_in(folder, name)).ok_or(cause)?;
                content::named_module(content, &[], &file)
            })?,
            GameChoice::Program(program) => {
                return Ok(Found::Ready(Module { program: program.clone(), origin: "the given program".into() }));
            }
        };
        Ok(Found::File(file))
    }

    /// A file that turns out to be one of the `loaded` modules needs no compiling.
    pub fn load(&self, found: Found, loaded: &[Module]) -> Result<Module, String> {
        let ModuleFile { source, origin } = match found {
            Found::Ready(module) => return Ok(module),
            Found::File(file) => file,
        };
        if let Some(same) = loaded.iter().find(|module| module.program.info().hash == source.hash()) {
            return Ok(Module { program: same.program.clone(), origin });
        }
        let compiler = self.compiler.as_ref().ok_or_else(|| format!("{origin}: this server has no compiler"))?;
        let program = compiler.compile(source).map_err(|cause| format!("{origin}: {cause}"))?;
        Ok(Module { program, origin })
    }

    /// Takes what a file holds now as seen.
    pub fn catch_up(&self, content: &SearchPath, file: &mut Followed) {
        file.seen = self.find(content, &file.choice).ok().map(|found| found.hash());
    }

    pub fn is_built_in(&self, hash: ModuleHash) -> bool {
        self.built_ins.iter().any(|built_in| built_in.hash == hash)
    }
}
