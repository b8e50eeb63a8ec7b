//! A new mod's folder.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use heck::ToUpperCamelCase;

/// Files, each as a relative path and its bytes.
pub type Files<'a> = [(&'a str, &'a [u8])];

/// Where a mod keeps its copy of the SDK.
pub const SDK_FOLDER: &str = "fragbox-sdk";
/// Clients download `NAME/NAME.pk3`, and a stock one has 63 bytes for that and a checksum.
const MAX_NAME: usize = 24;
const GAME_FOLDERS: [&str; 4] = ["baseq3", "baseoa", "missionpack", "demoq3"];
const RUST_WORDS: &str = "abstract alloc as async await become box break const continue core crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv proc_macro pub ref return \
    self static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

const GAME: [(&str, &str); 6] = [
    (".gitignore", "/target\n/*.pk3\n"),
    ("Cargo.toml", include_str!("../template/game.toml")),
    ("README.md", include_str!("../template/README.md")),
    ("assets/description.txt", "{name}\n"),
    ("src/lib.rs", include_str!("../template/game.rs")),
    ("src/tests.rs", include_str!("../template/tests.rs")),
];
const CGAME: [(&str, &str); 2] = [
    ("cgame/Cargo.toml", include_str!("../template/cgame.toml")),
    ("cgame/src/lib.rs", include_str!("../template/cgame.rs")),
];
const CGAME_MEMBERS: &str = "members = [\"cgame\"]\n";

/// Makes a folder with a working mod, which is named after it, and with a copy of `sdk` that the mod builds from.
pub fn create_mod(folder: &Path, with_cgame: bool, sdk: &Files) -> Result<()> {
    let (_, lock) = sdk.iter().find(|(path, _)| *path == "Cargo.lock").context("the SDK has no lock file")?;
    let name = folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy();
    check_name(&name, str::from_utf8(lock)?).with_context(|| format!("{name:?} cannot name a mod"))?;

    let members = if with_cgame { CGAME_MEMBERS } else { "" };
    // The suffix keeps a mod called, say, `weapon` from hiding a type of the prelude.
    let own_type = format!("{}Mod", name.to_upper_camel_case().trim_end_matches("Mod"));
    let blanks = [("{name}", &*name), ("{members}", members), ("{sdk}", SDK_FOLDER), ("NewMod", &own_type)];
    let fill = |text: &str| blanks.iter().fold(text.to_owned(), |text, (blank, word)| text.replace(blank, word));
    let cgame: &[_] = if with_cgame { &CGAME[..] } else { &[] };
    let own = GAME.iter().chain(cgame);
    let own = own.map(|&(path, text)| (path.to_owned(), fill(text).into_bytes()));
    let copied = sdk.iter().map(|&(path, bytes)| (format!("{SDK_FOLDER}/{path}"), bytes.to_vec()));
    let files: Vec<_> = own.chain(copied).chain([("Cargo.lock".to_owned(), lock.to_vec())]).collect();
    write_folder(folder, &files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect::<Vec<_>>())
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

/// Makes a folder that does not exist yet. It is whole, or else it is removed again.
pub fn write_folder(folder: &Path, files: &Files) -> Result<()> {
    let describe = || format!("can't make {}", folder.display());
    folder.parent().map_or(Ok(()), fs::create_dir_all).with_context(describe)?;
    match fs::create_dir(folder) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{} exists already, and nothing in it has been changed", folder.display())
        }
        made => made.with_context(describe)?,
    }
    let written = files.iter().try_for_each(|(path, bytes)| {
        let file = folder.join(path);
        file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, bytes))
    });
    written.inspect_err(|_| _ = fs::remove_dir_all(folder)).with_context(describe)
}
