//! The parts of the modder's kit that need no compiler. `tests/conformance/tutorial` follows the rest.

use std::fs;
use std::path::Path;
use std::sync::mpsc;

use fragbox_assets::Pak;
use fragbox_kit::{Printing, connect_printing};
use fragbox_tests::{PATIENCE, Process, Sim};
use tempfile::TempDir;

use crate::modules::{WAYWARD, assemble};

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
    for (arguments, reason) in
        [(["sv", "--plugin"].as_slice(), "has taken it"), (&["x", "--plugin", "--cgame"], "cannot")]
    {
        let (succeeded, output) = fragbox(home.path(), &[&["new"], arguments].concat(), "rustc");
        assert!(!succeeded && output.contains(reason), "{output}");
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

#[test]
fn a_new_mods_sdk_is_up_to_date_and_an_edit_to_it_is_kept() {
    let home = TempDir::new().unwrap();
    assert!(fragbox(home.path(), &["new", "mine"], "rustc").0);
    let folder = home.path().join("mine");
    assert_eq!(fragbox(&folder, &["sdk"], "rustc"), (true, "fragbox-sdk is this fragbox's SDK already\n".to_owned()));

    fs::write(folder.join("fragbox-sdk/sdk/abi/src/lib.rs"), "mine").unwrap();
    let (succeeded, output) = fragbox(&folder, &["sdk"], "rustc");
    assert!(!succeeded && output.contains("\n    sdk/abi/src/lib.rs\n"), "{output}");
    assert!(fragbox(&folder, &["sdk", "--set-edits-aside"], "rustc").0);
    assert_eq!(fs::read_to_string(folder.join("fragbox-sdk-edits/sdk/abi/src/lib.rs")).unwrap(), "mine");
}

#[test]
fn println_and_dbg_reach_the_console() {
    let mut module = WAYWARD.to_vec();
    assert_eq!(connect_printing(&mut module).unwrap(), Printing::Connected);
    let mut sim = Sim::new("");
    sim.add_file("vm/qagame.wasm", &module);
    sim.load_arena();
    let printed = sim.console("println");
    assert!(printed.starts_with("[tests/wayward/src/lib.rs:"), "{printed}");
    assert!(printed.ends_with("] self.count = 1\nstandard 1\n"), "{printed}");
}

#[test]
fn a_module_with_nowhere_to_print_is_left_as_it_is() {
    let printer = r#"(func (@name "std::io::stdio::_print") (param i32) nop nop nop nop nop nop)"#;
    let misfit = format!(r#"{printer} (func (export "fragbox_print") (param f32))"#);
    for (functions, expected) in [("", Printing::Unused), (printer, Printing::Lost), (&misfit, Printing::Lost)] {
        let original = assemble(functions, "(i32.const 0)");
        let mut module = original.clone();
        assert_eq!((connect_printing(&mut module).unwrap(), module), (expected, original));
    }
}

#[test]
fn an_asset_is_noticed_as_it_comes_changes_and_goes() {
    let home = TempDir::new().unwrap();
    let (assets, (sender, changes)) = (home.path().join("assets"), mpsc::channel());
    fragbox_native::watch_folder(&assets, move |files| sender.send(files).is_ok()).unwrap();
    let expect_news = || assert_eq!(changes.recv_timeout(PATIENCE).unwrap(), ["gfx/a.tga".into()].into());
    // Each is put in place whole, so that it is one change however slow the machine is.
    let save = |text: &str| {
        fs::create_dir_all(assets.join("gfx")).unwrap();
        fs::write(assets.join("gfx/a.tga~"), "a backup").unwrap();
        fs::write(assets.join("gfx/.draft"), text).unwrap();
        fs::rename(assets.join("gfx/.draft"), assets.join("gfx/a.tga")).unwrap();
    };
    for text in ["first", "second"] {
        save(text);
        expect_news();
    }
    fs::remove_dir_all(&assets).unwrap();
    expect_news();
}

fn packed(files: &[&str]) -> Result<Vec<u8>, String> {
    let assets = TempDir::new().unwrap();
    for name in files {
        let file = assets.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).and_then(|()| fs::write(&file, name)).unwrap();
    }
    let pack = fragbox_kit::pack(vec![("vm/qagame.wasm".into(), b"code".to_vec())], assets.path());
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
