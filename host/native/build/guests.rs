//! Compiles this workspace's modules to wasm, from a build script.

#[path = "../../tools/kit/src/toolchain.rs"]
mod toolchain;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use toolchain::{TARGET, Toolchain, inputs_of};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A package, and the variable that is given the path of its module. That has a line table in the place of its DWARF;
/// the file as the compiler left it is in the same variable with `_WITH_DWARF` appended. Its hash is beside it.
type Module = (&'static str, &'static str);

/// The cargo profile that a module is built with.
#[derive(Clone, Copy, PartialEq)]
enum Profile {
    Guest,
    Plugin,
}

impl Profile {
    fn of(package: &str) -> Self {
        if package.starts_with("plugin-") { Self::Plugin } else { Self::Guest }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Guest => "guest",
            Self::Plugin => "plugin",
        }
    }
}

/// For packagers, who may build the modules elsewhere.
#[allow(dead_code, reason = "the tests' build script always compiles its own")]
pub fn prebuilt() -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed=FRAGBOX_PREBUILT_MODULES");
    env::var_os("FRAGBOX_PREBUILT_MODULES").map(Into::into)
}

/// The whole of a build script. `prebuilt` is a folder that has the modules already, under the names that cargo gives.
pub fn provide(modules: &[Module], prebuilt: Option<PathBuf>) -> ExitCode {
    let Err(error) = try_provide(modules, prebuilt) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn try_provide(modules: &[Module], prebuilt: Option<PathBuf>) -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let products = match &prebuilt {
        Some(folder) => std::path::absolute(folder)?,
        None => compile(&out, modules)?,
    };
    for (package, variable) in modules {
        let (name, profile) = (package.replace('-', "_"), Profile::of(package));
        let folder = if prebuilt.is_some() { products.clone() } else { products.join(profile.name()) };
        let built = folder.join(&name).with_extension("wasm");
        let wasm = fs::read(&built).map_err(|error| format!("{}: {error}", built.display()))?;
        let module = out.join(format!("{package}.wasm"));
        let slim = match profile {
            Profile::Guest => fragbox_debuginfo::slim(&wasm)?,
            Profile::Plugin => fragbox_debuginfo::with_own_names(&wasm, &name)?,
        };
        fs::write(module.with_added_extension("hash"), blake3::hash(&slim).as_bytes())?;
        fs::write(&module, slim)?;
        println!("cargo::rustc-env={variable}={}", module.display());
        println!("cargo::rustc-env={variable}_WITH_DWARF={}", built.display());
        match prebuilt {
            Some(_) => watch(&built),
            None => {
                for input in inputs_of(&built, &folder)? {
                    watch(&input);
                }
            }
        }
    }
    Ok(())
}

fn watch(input: &Path) {
    println!("cargo::rerun-if-changed={}", input.display());
}

/// Gives the folder that has a folder of modules for each profile.
fn compile(out: &Path, modules: &[Module]) -> Result<PathBuf> {
    let package = env::current_dir()?;
    let root = package.ancestors().find(|folder| folder.join("sdk/guest").exists()).ok_or("the SDK is missing")?;
    // One folder for every profile, and for clippy, so that the guests are built once.
    let target = out.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).unwrap_or(out).join("embedded");
    watch(&root.join("Cargo.toml"));
    watch(&root.join("Cargo.lock"));
    for profile in [Profile::Guest, Profile::Plugin] {
        let packages = modules.iter().map(|(package, _)| *package).filter(|package| Profile::of(package) == profile);
        build(root, &target, profile, &packages.collect::<Vec<_>>())?;
    }
    Ok(target.join(TARGET))
}

fn build(root: &Path, target: &Path, profile: Profile, packages: &[&str]) -> Result<()> {
    if packages.is_empty() {
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=FRAGBOX_GUEST_RUSTC");
    let toolchain =
        Toolchain::find(root).map_err(|advice| format!("{advice}. In a checkout, `./x build` sees to it"))?;
    let mut cargo = toolchain.cargo_build(root);
    cargo.args(["--profile", profile.name()]).args(packages.iter().flat_map(|package| ["--package", package]));
    if profile == Profile::Plugin {
        let settings = root.join("plugins/profile.toml");
        watch(&settings);
        cargo.arg("--config").arg(settings);
        // The linker leaves five bytes for every address, for the sake of DWARF, which these do not have.
        add_rustflag(&mut cargo, "-Clink-arg=--compress-relocations");
    }
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    if cargo.status()?.success() { Ok(()) } else { Err("the modules did not compile to wasm".into()) }
}

fn add_rustflag(cargo: &mut Command, flag: &str) {
    const FLAGS: &str = "CARGO_ENCODED_RUSTFLAGS";
    let others = cargo.get_envs().find(|(name, _)| *name == FLAGS).and_then(|(_, flags)| flags);
    let mut flags = others.unwrap_or_default().to_owned();
    flags.push(format!("\x1f{flag}"));
    cargo.env(FLAGS, flags);
}
