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

/// A package, and the variable that is given the path of its module.
type Module = (&'static str, &'static str);

/// The whole of a build script.
pub fn provide(modules: &[Module]) -> ExitCode {
    let Err(error) = try_provide(modules) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn try_provide(modules: &[Module]) -> Result<()> {
    println!("cargo::rerun-if-env-changed=FRAGBOX_PREBUILT_MODULES");
    match env::var_os("FRAGBOX_PREBUILT_MODULES") {
        Some(folder) => take_prebuilt(Path::new(&folder), modules),
        None => compile(modules),
    }
}

/// For packagers who build the modules elsewhere. The files have the names that cargo gives them.
fn take_prebuilt(folder: &Path, modules: &[Module]) -> Result<()> {
    for (package, variable) in modules {
        let module = folder.join(package.replace('-', "_")).with_extension("wasm");
        let module = module.canonicalize().map_err(|error| format!("{}: {error}", module.display()))?;
        println!("cargo::rustc-env={variable}={}", module.display());
    }
    Ok(())
}

fn compile(modules: &[Module]) -> Result<()> {
    let package = env::current_dir()?;
    let root = package.ancestors().find(|folder| folder.join("sdk/guest").exists()).ok_or("the SDK is missing")?;
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    // One folder for every profile, and for clippy, so that the guests are built once.
    let target = out.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists()).unwrap_or(&out).join("embedded");
    build(root, &target, modules)?;

    let mut inputs = BTreeSet::from([root.join("Cargo.toml"), root.join("Cargo.lock")]);
    for (package, variable) in modules {
        let built = target.join(TARGET).join("guest").join(package.replace('-', "_"));
        let module = out.join(format!("{package}.wasm"));
        fs::copy(built.with_extension("wasm"), &module)?;
        println!("cargo::rustc-env={variable}={}", module.display());
        inputs.extend(inputs_in(&fs::read_to_string(built.with_extension("d"))?));
    }
    inputs.iter().for_each(|input| println!("cargo::rerun-if-changed={}", input.display()));
    Ok(())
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
fn inputs_in(rule: &str) -> Vec<PathBuf> {
    let sources = rule.split_once(": ").map_or("", |(_, sources)| sources).replace("\\ ", "\0");
    let sources = sources.split_whitespace().map(|source| PathBuf::from(source.replace('\0', " ")));
    let manifest = |source: &Path| source.ancestors().map(|folder| folder.join("Cargo.toml")).find(|it| it.exists());
    sources.flat_map(|source| [manifest(&source), Some(source)]).flatten().collect()
}
