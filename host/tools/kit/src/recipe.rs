//! The command with which cargo has compiled a module, to be run again without cargo.
//!
//! Cargo takes as long to find that nothing else has changed as rustc takes over a small edit.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

/// Names the file for the recipe, in a process that cargo has started in the place of rustc.
const NOTE_VARIABLE: &str = "FRAGBOX_NOTE_RUSTC";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Recipe {
    rustc: OsString,
    arguments: Vec<OsString>,
    variables: Vec<(OsString, OsString)>,
    folder: PathBuf,
}

/// Call this first in `main`. In a process that cargo has started in the place of rustc, it does not return.
pub fn stand_in_for_rustc() {
    let (Some(note), Some(rustc)) = (env::var_os(NOTE_VARIABLE), env::args_os().nth(1)) else { return };
    let mut arguments: Vec<_> = env::args_os().skip(2).collect();
    if env::var_os("CARGO_PRIMARY_PACKAGE").is_some() && arguments.iter().any(|it| it == "cdylib") {
        arguments = arguments.into_iter().map(with_diagnostics_only).collect();
        // Without a recipe, the next build is cargo's again.
        _ = Recipe::of(&rustc, &arguments).and_then(|recipe| fs::write(note, serde_json::to_vec(&recipe)?));
    }
    eprintln!("can't run {}: {}", rustc.display(), Command::new(&rustc).args(arguments).exec());
    process::exit(1);
}

/// rustc drops its incremental cache when it is asked for other reports than last time, which would make the first save
/// take three times as long. Cargo needs these two only of a crate that others wait for.
fn with_diagnostics_only(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(json) if json.starts_with("--json=") => {
            json.replace(",artifacts", "").replace(",future-incompat", "").into()
        }
        _ => argument,
    }
}

impl Recipe {
    /// Less what serves only cargo: messages in JSON, and its pool of jobs.
    fn of(rustc: &OsString, arguments: &[OsString]) -> io::Result<Self> {
        let is_json = |it: &OsString| it == "--error-format=json" || it.as_encoded_bytes().starts_with(b"--json=");
        Ok(Self {
            rustc: rustc.clone(),
            arguments: arguments.iter().filter(|it| !is_json(it)).cloned().collect(),
            variables: env::vars_os().filter(|(name, _)| name != "CARGO_MAKEFLAGS").collect(),
            folder: env::current_dir()?,
        })
    }

    /// Has a build leave its recipe in a private file, unless it finds nothing to compile.
    pub fn ask(cargo: &mut Command) -> io::Result<NamedTempFile> {
        let note = NamedTempFile::new()?;
        cargo.env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?).env(NOTE_VARIABLE, note.path());
        Ok(note)
    }

    pub fn read(note: NamedTempFile) -> Option<Self> {
        serde_json::from_slice(&fs::read(note).ok()?).ok()
    }

    /// Compiles. Gives the folder that the module is left in, or `None` if rustc has shown errors.
    pub fn run(&self) -> Result<Option<&Path>> {
        let mut rustc = Command::new(&self.rustc);
        rustc.args(&self.arguments).envs(self.variables.iter().cloned()).current_dir(&self.folder);
        if !rustc.stdin(Stdio::null()).status().context("can't run rustc")?.success() {
            return Ok(None);
        }
        let folder = self.arguments.iter().skip_while(|it| *it != "--out-dir").nth(1).context("no --out-dir")?;
        Ok(Some(Path::new(folder)))
    }

    /// Where rustc runs.
    pub fn folder(&self) -> &Path {
        &self.folder
    }
}
