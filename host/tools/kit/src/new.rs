//! A new mod's folder.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use heck::ToUpperCamelCase;

use crate::files::{Files, write_folder};
use crate::sdk::{SDK_FOLDER, with_checksums};

/// Clients download `NAME/NAME.pk3`, and a stock one has 63 bytes for that and a checksum.
const MAX_NAME: usize = 24;
const GAME_FOLDERS: [&str; 4] = ["baseq3", "baseoa", "missionpack", "demoq3"];
const RUST_WORDS: &str = "abstract alloc as async await become box break const continue core crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv proc_macro pub ref return \
    self static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

const GAME: [(&str, &str); 6] = [
    (".gitignore", "/target\n/*.pk3\n/vm\n"),
    ("Cargo.toml", include_str!("../template/game.toml")),
    ("README.md", include_str!("../template/README.md")),
    ("assets/description.txt", "{name}\n"),
    ("src/lib.rs", include_str!("../template/game.rs")),
    ("src/tests.rs", include_str!("../template/tests.rs")),
];
const CGAME: [(&str, &str); 5] = [
    ("cgame/Cargo.toml", include_str!("../template/cgame.toml")),
    ("cgame/src/lib.rs", include_str!("../template/cgame.rs")),
    ("cgame/src/tests.rs", include_str!("../template/cgame_tests.rs")),
    ("shared/Cargo.toml", include_str!("../template/shared.toml")),
    ("shared/src/lib.rs", include_str!("../template/shared.rs")),
];
/// Starts each line of a template that only a mod with a cgame has.
const CGAME_ONLY: &str = "{cgame}";

/// Makes a folder with a working mod, which is named after it, and with a copy of `sdk` that the mod builds from.
pub fn create_mod(folder: &Path, with_cgame: bool, sdk: &Files) -> Result<()> {
    let (_, lock) = sdk.iter().find(|(path, _)| *path == "Cargo.lock").context("the SDK has no lock file")?;
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
    check_name(&name, str::from_utf8(lock)?).with_context(|| format!("{name:?} cannot name a mod"))?;

    // The suffix keeps a mod called, say, `weapon` from hiding a type of the prelude.
    let own_type = format!("{}Mod", name.to_upper_camel_case().trim_end_matches("Mod"));
    let blanks = [("{name}", &*name), (CGAME_ONLY, ""), ("{sdk}", SDK_FOLDER), ("NewMod", &own_type)];
    let fill = |text: &str| {
        let lines = text.split_inclusive('\n').filter(|line| with_cgame || !line.starts_with(CGAME_ONLY));
        blanks.iter().fold(lines.collect::<String>(), |text, (blank, word)| text.replace(blank, word))
    };
    let cgame: &[_] = if with_cgame { &CGAME[..] } else { &[] };
    let own = GAME.iter().chain(cgame);
    let own = own.map(|&(path, text)| (path.to_owned(), fill(text).into_bytes()));
    let copied = with_checksums(sdk).into_iter().map(|(path, bytes)| (format!("{SDK_FOLDER}/{path}"), bytes));
    let files: Vec<_> = own.chain(copied).chain([("Cargo.lock".to_owned(), lock.to_vec())]).collect();
    write_folder(folder, &files)
}

/// The name is that of a package, a crate, a game folder and a pk3 at once.
fn check_name(name: &str, lock: &str) -> Result<()> {
    let is_allowed = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    ensure!(
        name.starts_with(|first: char| first.is_ascii_lowercase()) && name.chars().all(is_allowed),
        "start with a letter, and use only a to z, digits, - and _"
    );
    ensure!(name.len() <= MAX_NAME, "it is longer than {MAX_NAME} letters");
    ensure!(!GAME_FOLDERS.contains(&name), "that is the folder of a whole game");
    let as_crate = name.replace('-', "_");
    ensure!(!RUST_WORDS.split(' ').any(|word| word == as_crate), "Rust reserves that word");
    let mut packages = lock.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    ensure!(!packages.any(|package| package.replace('-', "_") == as_crate), "the SDK uses a crate of that name");
    Ok(())
}
