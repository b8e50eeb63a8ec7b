//! The cache of compiled code.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::*;

/// Loads a module that returns `answer` with a new runtime, as a new process would, and runs it.
fn load_and_run(folder: &Path, answer: i32) {
    let runtime = Runtime::new(Some(folder.to_owned()), None).unwrap();
    let program = runtime.compile(assemble("", &format!("(i32.const {answer})")).into()).unwrap();
    assert_eq!(call(&mut *program.instantiate(MEMORY_LIMIT).unwrap(), 0), Ok(answer));
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn an_entry_is_private_and_is_used_again() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("cache");
    load_and_run(&folder, 1);
    let entry = entries(&folder).remove(0);
    let written = entry.metadata().unwrap();
    assert_eq!((written.mode() & 0o777, folder.metadata().unwrap().mode() & 0o777), (0o600, 0o700));

    load_and_run(&folder, 1);
    assert_eq!(entry.metadata().unwrap().ino(), written.ino());
    load_and_run(&folder, 2);
    assert_eq!(entries(&folder).len(), 2);
}

#[test]
fn an_entry_that_cannot_be_trusted_is_replaced() {
    let (folder, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    load_and_run(folder.path(), 1);
    load_and_run(other.path(), 2);
    let entry = entries(folder.path()).remove(0);
    let whole = fs::read(&entry).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    let of_another_module = fs::read(&entries(other.path())[0]).unwrap();

    for (bytes, mode) in
        [(&[][..], 0o600), (&whole[..99], 0o600), (&flipped, 0o600), (&of_another_module, 0o600), (&whole, 0o666)]
    {
        fs::write(&entry, bytes).unwrap();
        fs::set_permissions(&entry, Permissions::from_mode(mode)).unwrap();
        load_and_run(folder.path(), 1);
        assert!(fs::read(&entry).unwrap() == whole && entry.metadata().unwrap().mode() & 0o777 == 0o600);
    }
}

#[test]
fn a_folder_that_cannot_be_written_costs_only_a_compile() {
    let file = tempfile::NamedTempFile::new().unwrap();
    load_and_run(&file.path().join("cache"), 1);
}

#[test]
fn the_oldest_entries_make_room() {
    let folder = tempfile::tempdir().unwrap();
    for (name, age) in [("older.compiled", 1), ("newer.compiled", 2), ("foreign.txt", 0)] {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_len(200 << 20).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + Duration::from_secs(age)).unwrap();
    }
    load_and_run(folder.path(), 1);
    let left = ["older.compiled", "newer.compiled", "foreign.txt"].map(|name| folder.path().join(name).exists());
    assert_eq!((left, entries(folder.path()).len()), ([false, true, true], 3));
}
