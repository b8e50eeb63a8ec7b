//! Compiles this workspace's modules to wasm, from a build script.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// Where `./x` installs a compiler, under the user's cache folder.
const CACHED_RUSTC: &str = "fragbox/guest-rust-1.96.0/bin/rustc";
/// Settings of the outer build that are not meant for guests.
const HOST_SETTINGS: [&str; 4] = ["RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS", "CARGO_INCREMENTAL", "CARGO_BUILD_TARGET"];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// A package, and the variable that is given the path of its module. That has a line table in the place of its DWARF;
/// the file as the compiler left it is in the same variable with `_WITH_DWARF` appended.
type Module = (&'static str, &'static str);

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
    let folder = match &prebuilt {
        Some(folder) => std::path::absolute(folder)?,
        None => compile(&out, modules)?,
    };
    for (package, variable) in modules {
        let built = folder.join(package.replace('-', "_")).with_extension("wasm");
        let wasm = fs::read(&built).map_err(|error| format!("{}: {error}", built.display()))?;
        let module = out.join(format!("{package}.wasm"));
        fs::write(&module, fragbox_lines::slim(&wasm)?)?;
        println!("cargo::rustc-env={variable}={}", module.display());
        println!("cargo::rustc-env={variable}_WITH_DWARF={}", built.display());
        match prebuilt {
            Some(_) => watch(&built),
            None => inputs_in(&fs::read_to_string(built.with_extension("d"))?).iter().for_each(|input| watch(input)),
        }
    }
    Ok(())
}

fn watch(input: &Path) {
    println!("cargo::rerun-if-changed={}", input.display());
}

/// Gives the folder that the modules are in.
fn compile(out: &Path, modules: &[Module]) -> Result<PathBuf> {
    let package = env::current_dir()?;
    let root = package.ancestors().find(|folder| folder.join("sdk/guest").exists()).ok_or("the SDK is missing")?;
    // One folder for every profile, and for clippy, so that the guests are built once.
    let target = out.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).unwrap_or(out).join("embedded");
    watch(&root.join("Cargo.toml"));
    watch(&root.join("Cargo.lock"));
    build(root, &target, modules)?;
    Ok(target.join(TARGET).join("guest"))
}

fn build(root: &Path, target: &Path, modules: &[Module]) -> Result<()> {
    let mut cargo = Command::new(env::var_os("CARGO").ok_or("CARGO is not set")?);
    cargo.current_dir(root).args(["build", "--profile", "guest", "--target", TARGET]);
    cargo.args(modules.iter().flat_map(|(package, _)| ["--package", package]));
    for name in HOST_SETTINGS {
        cargo.env_remove(name);
    }
    cargo.env("RUSTC", guest_compiler()?).env("CARGO_ENCODED_RUSTFLAGS", remappings(root));
    cargo.env("CARGO_TARGET_DIR", target).env("CARGO_BUILD_BUILD_DIR", target);
    if cargo.status()?.success() { Ok(()) } else { Err("the modules did not compile to wasm".into()) }
}

fn guest_compiler() -> Result<OsString> {
    println!("cargo::rerun-if-env-changed=FRAGBOX_GUEST_RUSTC");
    if let Some(chosen) = env::var_os("FRAGBOX_GUEST_RUSTC") {
        let refusal = format!("FRAGBOX_GUEST_RUSTC names {}, which cannot compile for {TARGET}", chosen.display());
        return if has_target(&chosen) { Ok(chosen) } else { Err(refusal.into()) };
    }
    let cached = folder("XDG_CACHE_HOME", ".cache").map(|cache| cache.join(CACHED_RUSTC).into());
    let advice = format!(
        "no Rust compiler here has the {TARGET} target. Run `rustup target add {TARGET}`, or `./x build` in a checkout, \
         or set FRAGBOX_GUEST_RUSTC to a rustc that has it"
    );
    Ok(env::var_os("RUSTC").into_iter().chain(cached).find(has_target).ok_or(advice)?)
}

fn has_target(rustc: &OsString) -> bool {
    let output = Command::new(rustc).args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim_end()).is_dir())
}

/// The folder that a variable names, or else its usual place in the home folder.
fn folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(usual)))
}

/// Flags that keep this machine's paths out of the modules, so that a backtrace names files as the repository does.
fn remappings(root: &Path) -> String {
    let registries = folder("CARGO_HOME", ".cargo").and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    let mut prefixes: Vec<_> = registries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    prefixes.sort();
    prefixes.insert(0, root.to_owned());
    let flags: Vec<_> = prefixes.iter().map(|prefix| format!("--remap-path-prefix={}=", prefix.display())).collect();
    flags.join("\x1f")
}

/// The sources that a Makefile rule from cargo lists, and the manifest of each.
fn inputs_in(rule: &str) -> BTreeSet<PathBuf> {
    let sources = rule.split_once(": ").map_or("", |(_, sources)| sources).replace("\\ ", "\0");
    let sources = sources.split_whitespace().map(|source| PathBuf::from(source.replace('\0', " ")));
    let manifest = |source: &Path| source.ancestors().map(|folder| folder.join("Cargo.toml")).find(|it| it.exists());
    sources.flat_map(|source| [manifest(&source), Some(source)]).flatten().collect()
}
