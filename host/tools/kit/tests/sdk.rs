//! Upgrading a mod's copy of the SDK.

use std::fs;
use std::path::PathBuf;

use fragbox_kit::{Edits, Files, write_sdk};
use tempfile::TempDir;

const OLD: &Files = &[("Cargo.lock", b"1"), ("same.rs", b"a\nb\n"), ("changed.rs", b"1"), ("gone/deep/file.rs", b"1")];
const NEW: &Files = &[("Cargo.lock", b"2"), ("same.rs", b"a\nb\n"), ("changed.rs", b"2"), ("added.rs", b"2")];

struct Sdk(TempDir);

impl Sdk {
    fn old() -> Self {
        let sdk = Self(TempDir::new().unwrap());
        write_sdk(&sdk.path(""), OLD, Edits::Refuse).unwrap();
        sdk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("sdk").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fragbox_kit::replace_file(&self.path(name), text.as_bytes()).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn upgrade(&self, edits: Edits) -> Result<String, String> {
        write_sdk(&self.path(""), NEW, edits).map(|report| report.to_string()).map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn an_upgrade_replaces_only_what_fragbox_wrote() {
    let sdk = Sdk::old();
    sdk.write("notes.txt", "mine");
    sdk.write("same.rs", "a\r\nb\r\n");
    sdk.write("Cargo.lock", "as cargo has left it");
    assert!(sdk.upgrade(Edits::Refuse).unwrap().ends_with("written or removed: 4\n"));
    assert_eq!(["changed.rs", "added.rs", "notes.txt"].map(|name| sdk.read(name)), ["2", "2", "mine"]);
    assert!(!sdk.path("gone").exists());
    assert!(sdk.upgrade(Edits::Refuse).unwrap().contains("already"));
}

#[test]
fn an_edit_stops_it_until_the_edit_is_set_aside() {
    for edited in ["same.rs", "changed.rs", "gone/deep/file.rs", "added.rs"] {
        let sdk = Sdk::old();
        sdk.write(edited, "mine");
        assert!(sdk.upgrade(Edits::Refuse).unwrap_err().contains(&format!("edits to:\n    {edited}\nWith")));
        assert_eq!([sdk.read(edited), sdk.read("Cargo.lock")], ["mine", "1"]);

        assert!(sdk.upgrade(Edits::SetAside).unwrap().ends_with("sdk-edits\n"));
        assert_eq!([sdk.read(&format!("../sdk-edits/{edited}")), sdk.read("changed.rs")], ["mine", "2"]);

        sdk.write("same.rs", "mine again");
        assert!(sdk.upgrade(Edits::SetAside).unwrap_err().ends_with("sdk-edits: it exists already"));
        assert_eq!(sdk.read("same.rs"), "mine again");
    }
}

#[test]
fn one_that_was_cut_short_can_be_finished() {
    let sdk = Sdk::old();
    sdk.write("changed.rs", "2");
    fs::remove_file(sdk.path("gone/deep/file.rs")).unwrap();
    fs::remove_file(sdk.path("same.rs")).unwrap();
    sdk.upgrade(Edits::Refuse).unwrap();
    assert_eq!([sdk.read("added.rs"), sdk.read("same.rs")], ["2", "a\nb\n"]);
}

#[test]
fn a_damaged_list_removes_nothing() {
    let sdk = Sdk::old();
    let list = sdk.read("checksums.txt");
    sdk.write("../changed.rs", "1");
    for (damaged, reason) in [
        (list.replace("changed.rs", "../changed.rs"), "line 3 is damaged"),
        (list.replace("checksums 1", "checksums 2"), "a newer fragbox"),
    ] {
        sdk.write("checksums.txt", &damaged);
        assert!(sdk.upgrade(Edits::SetAside).unwrap_err().contains(reason));
    }
    assert_eq!([sdk.read("../changed.rs"), sdk.read("changed.rs")], ["1", "1"]);
}

#[test]
fn the_first_releases_files_are_known_without_a_list() {
    let manifest = include_str!("../../../../tests/golden/0.1.0/sdk-guest.toml");
    let sdk = Sdk(TempDir::new().unwrap());
    sdk.write("sdk/guest/Cargo.toml", &format!("{manifest}# mine\n"));
    assert!(sdk.upgrade(Edits::Refuse).unwrap_err().contains("    sdk/guest/Cargo.toml\n"));
    sdk.write("sdk/guest/Cargo.toml", manifest);
    sdk.upgrade(Edits::Refuse).unwrap();
    assert!(!sdk.path("sdk").exists() && sdk.read("added.rs") == "2");
}
