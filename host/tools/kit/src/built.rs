//! The modules that a build has made.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fragbox_abi::{MANIFEST_SECTION, cgame, game};
use wasmparser::{Parser, Payload};

use crate::files::replace_file;
use crate::printing::{Printing, connect_printing};
use crate::recipe::Recipe;

/// Who runs a module, and as what.
#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// The server, as its game.
    Game,
    /// `fragbox-client`.
    Cgame,
    /// The server, beside its game, under the name in its manifest.
    Plugin(String),
}

impl Role {
    /// By the half of the ABI that it imports from, and by its manifest. `None` if it imports no trap.
    fn of(wasm: &[u8]) -> Option<Self> {
        let mut role = None;
        for payload in Parser::new(0).parse_all(wasm).map_while(Result::ok) {
            match payload {
                Payload::ImportSection(imports) => {
                    role = imports.into_imports().map_while(Result::ok).find_map(|import| match import.module {
                        game::IMPORT_MODULE => Some(Self::Game),
                        cgame::IMPORT_MODULE => Some(Self::Cgame),
                        _ => None,
                    });
                }
                Payload::CustomSection(section) if section.name() == MANIFEST_SECTION => {
                    let manifest = String::from_utf8_lossy(section.data());
                    let value = |key: &str| manifest.lines().find_map(|line| line.strip_prefix(key));
                    if value("kind = ") == Some("plugin") {
                        return value("name = ").map(|name| Self::Plugin(name.to_ascii_lowercase()));
                    }
                }
                _ => {}
            }
        }
        role
    }

    /// Where the module is looked for in the search path.
    pub fn path(&self) -> String {
        match self {
            Self::Game => "vm/qagame.wasm".to_owned(),
            Self::Cgame => "vm/cgame.wasm".to_owned(),
            Self::Plugin(name) => format!("plugins/{name}.wasm"),
        }
    }
}

/// A module, as the compiler has left it.
#[derive(Clone)]
pub struct Built {
    /// The package's name.
    pub name: String,
    /// Its file, which the next build replaces.
    pub file: PathBuf,
    /// What it is.
    pub role: Role,
    /// The sources and manifests that it was built from.
    pub inputs: BTreeSet<PathBuf>,
    pub(crate) recipe: Option<Recipe>,
}

impl Built {
    /// The module for shipping, with a small line table in the place of its DWARF.
    pub fn slim(&self) -> Result<Vec<u8>> {
        let wasm = fs::read(&self.file).with_context(|| self.file.display().to_string())?;
        Ok(fragbox_debuginfo::slim(&wasm)?)
    }
}

/// Fails if two of a mod's modules would take the same place.
pub fn check_roles(modules: &[Built]) -> Result<()> {
    for (index, module) in modules.iter().enumerate() {
        if let Some(other) = modules[..index].iter().find(|other| other.role == module.role) {
            bail!("{} and {} would both be {}", other.name, module.name, module.role.path());
        }
    }
    Ok(())
}

/// Does what is left once the linker has written `linked`, and leaves the module as `finished`, which may be the same.
pub(crate) fn finish_module(package: &str, linked: &Path, finished: &Path) -> Result<Role> {
    let describe = || linked.display().to_string();
    let mut wasm = fs::read(linked).with_context(describe)?;
    let role = Role::of(&wasm);
    let role =
        role.with_context(|| format!("{package} imports no trap, so it is no module. Does it end with export!?"))?;
    let printing = connect_printing(&mut wasm).with_context(describe)?;
    if printing == Printing::Lost {
        eprintln!("warning: with this SDK, println! and dbg! print nothing. Run `fragbox sdk`, or use log!");
    }
    if printing == Printing::Connected || linked != finished {
        replace_file(finished, &wasm)?;
    }
    Ok(role)
}
