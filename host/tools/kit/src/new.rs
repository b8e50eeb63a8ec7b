//! A new mod's folder, or a new plugin's.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use fragbox_abi::plugin::TAKEN_NAMES;
use heck::ToUpperCamelCase;

use crate::files::{Files, write_folder};
use crate::sdk::{SDK_FOLDER, with_checksums};

/// Clients download `NAME/NAME.pk3`, and a stock one has 63 bytes for that and a checksum.
const MAX_NAME: usize = 24;
const GAME_FOLDERS: [&str; 4] = ["baseq3", "baseoa", "missionpack", "demoq3"];
const RUST_WORDS: &str = "abstract alloc as async await become box break const continue core crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv proc_macro pub ref return \
    self static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

/// Each file's path and text.
type Part = &'static [(&'static str, &'static str)];

const GAME: Part = &[
    (".gitignore", "/target\n/*.pk3\n/vm\n"),
    ("Cargo.toml", include_str!("../template/game.toml")),
    ("README.md", include_str!("../template/README.md")),
    ("assets/description.txt", "{name}\n"),
    ("src/lib.rs", include_str!("../template/game.rs")),
    ("src/tests.rs", include_str!("../template/tests.rs")),
];
const CGAME: Part = &[
    ("cgame/Cargo.toml", include_str!("../template/cgame.toml")),
    ("cgame/src/lib.rs", include_str!("../template/cgame.rs")),
    ("cgame/src/tests.rs", include_str!("../template/cgame_tests.rs")),
    ("shared/Cargo.toml", include_str!("../template/shared.toml")),
    ("shared/src/lib.rs", include_str!("../template/shared.rs")),
];
const PLUGIN: Part = &[
    (".gitignore", "/target\n/*.pk3\n/plugins/*.wasm\n"),
    ("Cargo.toml", include_str!("../template/plugin.toml")),
    ("README.md", include_str!("../template/plugin_README.md")),
    ("src/lib.rs", include_str!("../template/plugin.rs")),
    ("src/tests.rs", include_str!("../template/plugin_tests.rs")),
];
/// Starts each line of a template that only a mod with a cgame has.
const CGAME_ONLY: &str = "{cgame}";

/// What a new folder starts as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Template {
    /// A mod of baseq3's game.
    Game,
    /// That, with a cgame and a crate that they share.
    GameAndCgame,
    /// A plugin that greets players.
    Plugin,
}

impl Template {
    fn parts(self) -> &'static [Part] {
        match self {
            Self::Game => &[GAME],
            Self::GameAndCgame => &[GAME, CGAME],
            Self::Plugin => &[PLUGIN],
        }
    }

    fn fill(self, text: &str, name: &str) -> String {
        let is_kept = |line: &&str| self == Self::GameAndCgame || !line.starts_with(CGAME_ONLY);
        // The suffix keeps a mod called, say, `weapon` from hiding a type of the prelude.
        let own_type = |suffix: &str| match name.to_upper_camel_case() {
            camel if camel.len() > suffix.len() && camel.ends_with(suffix) => camel,
            camel => camel + suffix,
        };
        (text.split_inclusive('\n').filter(is_kept).collect::<String>())
            .replace(CGAME_ONLY, "")
            .replace("NewMod", &own_type("Mod"))
            .replace("NewPlugin", &own_type("Plugin"))
            .replace("{name}", name)
            .replace("{sdk}", SDK_FOLDER)
    }
}

/// Makes a folder with a working mod or plugin, which is named after it, and with a copy of `sdk` to build from.
pub fn create_project(folder: &Path, template: Template, sdk: &Files) -> Result<()> {
    let (_, lock) = sdk.iter().find(|(path, _)| *path == "Cargo.lock").context("the SDK has no lock file")?;
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
    check_name(&name, template, str::from_utf8(lock)?).with_context(|| format!("{name:?} cannot be its name"))?;

    let own = template.parts().iter().copied().flatten();
    let own = own.map(|&(path, text)| (path.to_owned(), template.fill(text, &name).into_bytes()));
    let copied = with_checksums(sdk).into_iter().map(|(path, bytes)| (format!("{SDK_FOLDER}/{path}"), bytes));
    let files: Vec<_> = own.chain(copied).chain([("Cargo.lock".to_owned(), lock.to_vec())]).collect();
    write_folder(folder, &files)
}

/// The name is that of a package, a crate, a game folder and a pk3 at once.
fn check_name(name: &str, template: Template, lock: &str) -> Result<()> {
    let is_allowed = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    ensure!(
        name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_allowed),
        "start with a letter, and use only a to z, digits, - and _"
    );
    ensure!(name.len() <= MAX_NAME, "it is longer than {MAX_NAME} letters");
    ensure!(!GAME_FOLDERS.contains(&name), "that is the folder of a whole game");
    ensure!(template != Template::Plugin || !TAKEN_NAMES.contains(&name), "the engine or the game has taken it");
    let as_crate = name.replace('-', "_");
    ensure!(!RUST_WORDS.split(' ').any(|word| word == as_crate), "Rust reserves that word");
    let mut packages = lock.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    ensure!(!packages.any(|package| package.replace('-', "_") == as_crate), "the SDK uses a crate of that name");
    Ok(())
}
