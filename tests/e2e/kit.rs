//! The parts of the modder's kit that need no compiler. `tests/conformance/tutorial.rs` follows the rest.

use std::fs;
use std::path::Path;

use fragbox_assets::Pak;
use fragbox_tests::Process;
use tempfile::TempDir;

fn fragbox(home: &Path, arguments: &[&str], rustc: &str) -> (bool, String) {
    let mut command = fragbox_tests::fragbox(home);
    let (status, output) = Process::spawn(command.args(arguments).env("FRAGBOX_GUEST_RUSTC", rustc)).finish();
    (status.success(), output)
}

#[test]
fn a_bad_name_makes_nothing() {
    let home = TempDir::new().unwrap();
    for (name, reason) in [
        ("MyMod", "a to z"),
        ("my mod", "a to z"),
        ("3d", "start with a letter"),
        ("..", "start with a letter"),
        ("deep/er/näme", "a to z"),
        ("a-name-that-no-stock-client-could-download", "longer than 24"),
        ("baseoa", "a whole game"),
        ("match", "reserves"),
        ("serde-derive", "a crate of that name"),
    ] {
        let (succeeded, output) = fragbox(home.path(), &["new", name], "rustc");
        assert!(!succeeded && output.contains(reason) && output.lines().count() == 1, "{name}: {output}");
    }
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
}

#[test]
fn what_exists_is_left_alone() {
    let home = TempDir::new().unwrap();
    fs::create_dir_all(home.path().join("folder/src")).unwrap();
    for (name, file) in [("file", "file"), ("folder", "folder/src/lib.rs")] {
        fs::write(home.path().join(file), "mine").unwrap();
        for command in ["new", "sdk"] {
            let (succeeded, output) = fragbox(home.path(), &[command, name], "rustc");
            assert!(!succeeded && output.contains("exists already"), "{output}");
        }
        assert_eq!(fs::read_to_string(home.path().join(file)).unwrap(), "mine");
    }
    assert_eq!(fs::read_dir(home.path().join("folder")).unwrap().count(), 1);
}

#[test]
fn a_user_without_a_mod_or_a_wasm_target_is_told_what_to_run() {
    let home = TempDir::new().unwrap();
    let (succeeded, output) = fragbox(home.path(), &["dev"], "rustc");
    assert!(!succeeded && output.contains("fragbox new NAME"), "{output}");

    let (succeeded, output) = fragbox(home.path(), &["new", "mine"], "false");
    assert!(succeeded && output.contains("cannot compile for wasm32"), "{output}");
    let mut pack = fragbox_tests::fragbox(&home.path().join("mine"));
    pack.arg("pack").env_remove("FRAGBOX_GUEST_RUSTC").env("RUSTC", "false").env("XDG_CACHE_HOME", home.path());
    let (status, output) = Process::spawn(&mut pack).finish();
    assert!(!status.success() && output.contains("rustup target add wasm32-unknown-unknown"), "{output}");
}

fn packed(files: &[&str]) -> Result<Vec<u8>, String> {
    let assets = TempDir::new().unwrap();
    for name in files {
        let file = assets.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(&file, name)).unwrap();
    }
    let pack = fragbox_kit::pack(vec![("vm/qagame.wasm", b"code".to_vec())], assets.path());
    pack.map(|pack| pack.bytes).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_pk3_depends_only_on_what_it_holds() {
    let bytes = packed(&["sound/Horn.wav", "maps/a.bsp"]).unwrap();
    assert_eq!(packed(&["maps/a.bsp", ".git/config", "maps/a.bsp~", "sound/Horn.wav"]).unwrap(), bytes);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    let pak = Pak::open(file.path(), "mine").unwrap();
    assert!(pak.file_count() == 3 && pak.contains(&"sound/horn.wav".parse().unwrap()));
    assert_eq!(fragbox_kit::pack(Vec::new(), &file.path().with_extension("absent")).unwrap().assets, 0);
}

#[test]
fn an_asset_that_a_client_could_not_read_is_named() {
    let long = "x".repeat(64);
    for (files, reason) in [
        (&["gfx/A.tga", "gfx/a.tga"][..], "ignores case"),
        (&["vm/qagame.wasm"], "already"),
        (&["é.wav"], "ASCII"),
        (&["a:b"], "':'"),
        (&[&long], "63 bytes"),
    ] {
        let refusal = packed(files).unwrap_err();
        assert!(refusal.contains(reason) && refusal.contains(files[files.len() - 1]), "{refusal}");
    }
}
