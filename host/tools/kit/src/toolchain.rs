//! Running cargo for wasm. The build scripts that embed modules include this file too, so it uses only `std`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, fs, io};

/// What modules are compiled for.
pub const TARGET: &str = "wasm32-unknown-unknown";
/// Where `./x` installs a compiler, under the user's cache folder.
const CACHED_RUSTC: &str = "fragbox/guest-rust-1.96.0/bin/rustc";
/// Settings for native builds that are not meant for modules.
const HOST_SETTINGS: [&str; 4] = ["RUSTC_WORKSPACE_WRAPPER", "RUSTFLAGS", "CARGO_INCREMENTAL", "CARGO_BUILD_TARGET"];

/// A Rust compiler that has the standard library for [`TARGET`].
pub struct Toolchain {
    rustc: OsString,
    libraries: PathBuf,
}

/// Why there is no [`Toolchain`]. Its text says what to do.
#[derive(Debug)]
pub enum NoToolchain {
    /// The compiler that `FRAGBOX_GUEST_RUSTC` names lacks the target.
    ChosenIsUnfit(OsString),
    /// So do all those that were tried.
    NoneFound,
}

impl fmt::Display for NoToolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ChosenIsUnfit(rustc) => {
                write!(f, "FRAGBOX_GUEST_RUSTC names {}, which cannot compile for {TARGET}", rustc.display())
            }
            Self::NoneFound => write!(
                f,
                "no Rust compiler here has the {TARGET} target. Run `rustup target add {TARGET}`, or set \
                 FRAGBOX_GUEST_RUSTC to a rustc that has it"
            ),
        }
    }
}

impl std::error::Error for NoToolchain {}

impl Toolchain {
    /// `FRAGBOX_GUEST_RUSTC`, or else the compiler that is active in `place`, or else the one that `./x` has installed.
    pub fn find(place: &Path) -> Result<Self, NoToolchain> {
        if let Some(chosen) = env::var_os("FRAGBOX_GUEST_RUSTC") {
            return Self::of(chosen.clone(), place).ok_or(NoToolchain::ChosenIsUnfit(chosen));
        }
        let cached = folder("XDG_CACHE_HOME", ".cache").map(|cache| cache.join(CACHED_RUSTC).into());
        let mut candidates = [env::var_os("RUSTC").unwrap_or("rustc".into())].into_iter().chain(cached);
        candidates.find_map(|rustc| Self::of(rustc, place)).ok_or(NoToolchain::NoneFound)
    }

    fn of(rustc: OsString, place: &Path) -> Option<Self> {
        let question = ["--print", "target-libdir", "--target", TARGET];
        let answer = Command::new(&rustc).current_dir(place).args(question).output().ok()?.stdout;
        let libraries = PathBuf::from(String::from_utf8(answer).ok()?.trim_end());
        // Going through rustup would add a tenth to the time of each of a plugin's saves.
        let direct = libraries.ancestors().nth(4).map(|sysroot| sysroot.join("bin/rustc"));
        let rustc = match direct {
            Some(direct) if direct.is_file() && is_rustup(rustc.as_ref()) => direct.into(),
            _ => rustc,
        };
        libraries.is_dir().then_some(Self { rustc, libraries })
    }

    /// `cargo build` for the workspace at `root`.
    pub fn cargo_build(&self, root: &Path) -> Command {
        let mut cargo = cargo();
        cargo.current_dir(root).args(["build", "--target", TARGET]);
        for name in HOST_SETTINGS {
            cargo.env_remove(name);
        }
        cargo.env("RUSTC", &self.rustc).env("CARGO_ENCODED_RUSTFLAGS", self.remappings(root));
        cargo
    }

    /// Flags that keep this machine's paths out of a module, so that it is the same wherever it is built.
    fn remappings(&self, root: &Path) -> String {
        let standard = self.libraries.ancestors().nth(2).map(|rustlib| rustlib.join("src/rust"));
        let prefixes = [root.to_owned()].into_iter().chain(registries()).chain(standard.filter(|it| it.is_dir()));
        prefixes.map(|prefix| format!("--remap-path-prefix={}=", prefix.display())).collect::<Vec<_>>().join("\x1f")
    }
}

/// Whether a program, by its path or its name, is a link to the `rustup` beside it.
fn is_rustup(program: &Path) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    let Some(file) = env::split_paths(&folders).map(|folder| folder.join(program)).find(|it| it.is_file()) else {
        return false;
    };
    let identity = |file: &Path| file.metadata().ok().map(|known| (known.dev(), known.ino()));
    identity(&file) == identity(&file.with_file_name("rustup"))
}

/// The cargo that has started this process, or else the user's.
pub fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// The folders in which cargo has unpacked crates.
pub fn registries() -> BTreeSet<PathBuf> {
    let listing = folder("CARGO_HOME", ".cargo").and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    listing.into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

/// The folder that a variable names, or else its usual place in the home folder.
fn folder(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = env::var_os(variable).filter(|path| !path.is_empty());
    named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(usual)))
}

/// The sources that a module has been built from by a command in `place`, and the manifest of each.
pub fn inputs_of(module: &Path, place: &Path) -> io::Result<BTreeSet<PathBuf>> {
    let rules = fs::read_to_string(module.with_extension("d"))?.replace("\\ ", "\0");
    let sources = rules.lines().next().and_then(|rule| rule.split_once(": ")).map_or("", |(_, sources)| sources);
    let sources = sources.split(' ').filter_map(|source| place.join(source.replace('\0', " ")).canonicalize().ok());
    let manifest = |source: &Path| source.ancestors().map(|folder| folder.join("Cargo.toml")).find(|it| it.exists());
    Ok(sources
        .filter(|source| source != place)
        .flat_map(|source| [manifest(&source), Some(source)])
        .flatten()
        .collect())
}
