//! A mod's Cargo project, and building its modules.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use serde::Deserialize;

use crate::built::{Built, finish_module};
use crate::recipe::Recipe;
use crate::toolchain::{self, TARGET, Toolchain};

const NO_CARGO: &str = "can't run cargo. Install Rust from https://rustup.rs";
/// The advice in getrandom's own error leads to a module that only a browser can run.
const NO_ENTROPY: &str = ". It depends on getrandom, which no module can use, with `wasm_js` or without. Turn off the \
    default features of the crate that wants it, and take a seed from `game.rng`: see docs/crates.md";

/// A cargo profile that is the release one with no optimisation, in a folder of its own.
const UNOPTIMISED: [&str; 3] =
    ["--profile=quick", "--config=profile.quick.inherits='release'", "--config=profile.quick.opt-level=0"];

/// The Cargo project that the current folder is in.
pub struct Project {
    workspace: Workspace,
    /// Where cargo runs: the mod's own package, if there is one.
    folder: PathBuf,
    toolchain: Toolchain,
}

#[derive(Deserialize)]
struct Workspace {
    workspace_root: PathBuf,
    target_directory: PathBuf,
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    manifest_path: PathBuf,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` for an ordinary one.
    kind: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
}

impl Package {
    fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn is_plugin(&self) -> bool {
        self.dependencies.iter().any(|it| it.name == "fragbox-plugin" && it.kind.is_none())
    }

    fn has_target(&self, wanted: &str) -> bool {
        self.targets.iter().flat_map(|target| &target.kind).any(|kind| kind == wanted)
    }
}

/// What cargo says of each crate that it has built.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    filenames: Vec<PathBuf>,
}

/// What is to be quick. Either way the crates that a mod depends on are optimised, and are built only once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speed {
    /// The build: the mod's own crates are compiled incrementally, and are not optimised. Nor is any other crate of
    /// a plugin, which does too little for that to matter.
    Build,
    /// The module.
    Module,
}

impl Project {
    /// It fails, with advice, outside a project or without a compiler for wasm.
    pub fn find() -> Result<Self> {
        let here = env::current_dir().context("the current folder")?;
        ensure!(
            here.ancestors().any(|folder| folder.join("Cargo.toml").is_file()),
            "there is no Cargo.toml here, so this is no mod's folder. `fragbox new NAME` makes one"
        );
        let mut cargo = toolchain::cargo();
        let output = cargo.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit()).output();
        let output = output.context(NO_CARGO)?;
        ensure!(output.status.success(), "cargo cannot read the project");
        let workspace: Workspace = serde_json::from_slice(&output.stdout).context("cargo's metadata")?;
        // The outermost, so that the cgame's folder stands for the whole mod.
        let around = workspace.packages.iter().map(Package::folder).filter(|folder| here.starts_with(folder)).min();
        let folder = around.unwrap_or(&here).to_owned();
        let toolchain = Toolchain::find(&folder)?;
        if toolchain::registries().is_empty() {
            // The compiler's flags name these folders, and must be the same for the first build as for the next.
            let fetched = toolchain::cargo().args(["fetch", "--target", TARGET]).status()?;
            ensure!(fetched.success(), "cargo cannot fetch the crates that the mod needs");
        }
        Ok(Self { workspace, folder, toolchain })
    }

    /// The mod's name, which is its package's.
    pub fn name(&self) -> Result<&str> {
        let package = self.workspace.packages.iter().find(|package| package.folder() == self.folder);
        Ok(&package.context("this is a workspace: go into the folder of one mod")?.name)
    }

    /// The mod's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The files that ship beside the modules. It need not exist.
    pub fn assets(&self) -> PathBuf {
        self.folder.join("assets")
    }

    /// Where cargo builds.
    pub fn target(&self) -> &Path {
        &self.workspace.target_directory
    }

    fn own_packages(&self) -> impl Iterator<Item = &Package> {
        self.workspace.packages.iter().filter(|package| package.folder().starts_with(&self.folder))
    }

    fn package(&self, name: &str) -> Option<&Package> {
        self.own_packages().find(|package| package.name == name)
    }

    /// The packages in the mod's folder that are modules, with its own first.
    pub fn module_names(&self) -> Result<Vec<String>> {
        let mut modules: Vec<_> = self.own_packages().filter(|package| package.has_target("cdylib")).collect();
        ensure!(!modules.is_empty(), "no package here is a module: Cargo.toml needs crate-type = [\"cdylib\"]");
        modules.sort_by_key(|package| package.folder());
        Ok(modules.into_iter().map(|package| package.name.clone()).collect())
    }

    /// Builds every module for shipping.
    pub fn build_all(&self, arguments: &[String]) -> Result<Vec<Built>> {
        self.module_names()?.iter().map(|name| self.build(name, Speed::Module, arguments)).collect()
    }

    /// Runs cargo with the release profile, unless `arguments` name another. Its messages go to standard error.
    ///
    /// Modules are built one at a time, since one that another depends on would otherwise lose its `vmMain`.
    pub fn build(&self, name: &str, speed: Speed, arguments: &[String]) -> Result<Built> {
        let mut cargo = self.toolchain.cargo_build(&self.workspace.workspace_root);
        cargo.current_dir(&self.folder).args(["--message-format=json-render-diagnostics", "--lib", "--package", name]);
        if speed == Speed::Build && self.package(name).is_some_and(Package::is_plugin) {
            cargo.args(UNOPTIMISED);
        } else if !arguments.iter().any(|argument| argument.starts_with("--profile") || argument == "--release") {
            cargo.arg("--release");
        }
        let mut note = None;
        if speed == Speed::Build {
            for Package { name, .. } in self.own_packages() {
                let settings = ["opt-level=0", "incremental=true"];
                cargo.args(settings.map(|setting| format!("--config=profile.release.package.{name}.{setting}")));
            }
            note = Some(Recipe::ask(&mut cargo)?);
        }
        let output = cargo.args(arguments).stdin(Stdio::null()).stderr(Stdio::inherit()).output().context(NO_CARGO)?;
        if !output.status.success() {
            bail!("{name} does not compile{}", if self.needs_getrandom(name) { NO_ENTROPY } else { "" });
        }
        let manifest = self.package(name).map(|it| &it.manifest_path);
        let file = (output.stdout.split(|&byte| byte == b'\n'))
            .filter_map(|line| serde_json::from_slice::<Artifact>(line).ok())
            .filter(|artifact| Some(&artifact.manifest_path) == manifest)
            .flat_map(|artifact| artifact.filenames)
            .find(|file| file.extension().is_some_and(|end| end == "wasm"))
            .with_context(|| format!("{name} has made no module"))?;
        Ok(Built {
            name: name.to_owned(),
            role: finish_module(name, &file, &file)?,
            inputs: toolchain::inputs_of(&file, &self.folder)?,
            file,
            recipe: note.and_then(Recipe::read),
        })
    }

    fn needs_getrandom(&self, name: &str) -> bool {
        let mut cargo = toolchain::cargo();
        cargo.current_dir(&self.folder).args(["tree", "--offline", "--target", TARGET, "--package", name]);
        let tree = cargo.args(["--edges=normal,no-proc-macro", "--prefix=none"]).output();
        tree.is_ok_and(|tree| tree.stdout.lines().any(|line| line.starts_with(b"getrandom ")))
    }

    /// Builds a module again. If only its own crate's sources have changed, that takes rustc alone.
    pub fn rebuild(&self, last: &Built, changed: &BTreeSet<PathBuf>, speed: Speed) -> Result<Built> {
        let package = self.package(&last.name).filter(|package| !package.has_target("custom-build"));
        let is_own = |file: &PathBuf| {
            last.inputs.contains(file) && package.is_some_and(|package| file.starts_with(package.folder().join("src")))
        };
        let recipe = match &last.recipe {
            Some(recipe) if changed.iter().all(is_own) => recipe,
            _ => return self.build(&last.name, speed, &[]),
        };
        let folder = recipe.run()?.with_context(|| format!("{} does not compile", last.name))?;
        let linked = folder.join(last.file.file_name().unwrap_or_default());
        let inputs = &last.inputs | &toolchain::inputs_of(&linked, recipe.folder())?;
        Ok(Built { role: finish_module(&last.name, &linked, &last.file)?, inputs, ..last.clone() })
    }
}
