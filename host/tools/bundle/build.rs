//! Lists the SDK's files, and cuts its manifests and lock file down to what a mod's build reads.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};
use walkdir::WalkDir;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Every crate in these folders is part of the SDK, and so is all that they depend on.
const FOLDERS: [&str; 4] = ["sdk", "baseq3-wasm", "mods", "plugins"];
/// The parts of a manifest that name files which are left out.
const LEFT_OUT: [&str; 4] = ["dev-dependencies", "test", "bench", "example"];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    env::set_current_dir("../../..")?;
    let root = env::current_dir()?;
    let mut workspace = read("Cargo.toml".as_ref())?.remove("workspace").ok_or("the root is no workspace")?;
    let mut crates = crates(&workspace["dependencies"])?;

    let mut files = BTreeMap::new();
    for folder in crates.keys() {
        watch(&folder.join("src"));
        for entry in WalkDir::new(folder.join("src")).follow_links(true) {
            let path = entry?.into_path();
            if path.is_file() && !path.iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
                files.insert(path.clone(), root.join(path));
            }
        }
    }

    let used: BTreeSet<&str> = crates.values().flat_map(dependencies).collect();
    workspace["dependencies"].as_table_mut().ok_or("no dependencies")?.retain(|name, _| used.contains(name));
    workspace["members"] = crates.keys().map(|folder| folder.display().to_string()).collect::<Vec<_>>().into();
    let lock =
        lock_for(crates.values().filter_map(|manifest| Some(manifest["package"]["name"].as_str()?.into())).collect())?;
    crates.insert(PathBuf::new(), Table::from_iter([("workspace".to_owned(), workspace)]));
    let manifests = crates.into_iter().map(|(folder, manifest)| (folder.join("Cargo.toml"), manifest));
    for (number, (path, table)) in manifests.chain([("Cargo.lock".into(), lock)]).enumerate() {
        let file = out.join(format!("{number}.toml"));
        fs::write(&file, table.to_string())?;
        files.insert(path, file);
    }

    // `cargo fmt --all` in a mod reaches its path dependencies, and `fragbox sdk` would take the result for edits.
    let formatting = out.join("rustfmt.toml");
    fs::write(&formatting, "disable_all_formatting = true\n")?;
    files.insert("rustfmt.toml".into(), formatting);

    let entries: String = files.iter().map(|(path, file)| format!("({path:?}, include_bytes!({file:?})),\n")).collect();
    Ok(fs::write(out.join("files.rs"), format!("&[{entries}]"))?)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed=../../../{}", path.display());
}

fn read(path: &Path) -> Result<Table> {
    watch(path);
    Ok(fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?.parse()?)
}

/// The manifest of each of the SDK's crates, by its folder.
fn crates(known: &Value) -> Result<BTreeMap<PathBuf, Table>> {
    let mut wanted = Vec::new();
    for folder in FOLDERS {
        for entry in fs::read_dir(folder)? {
            wanted.extend(Some(entry?.path()).filter(|path| path.join("Cargo.toml").exists()));
        }
    }
    let mut crates = BTreeMap::new();
    while let Some(folder) = wanted.pop() {
        if let Entry::Vacant(place) = crates.entry(folder) {
            let mut manifest = read(&place.key().join("Cargo.toml"))?;
            manifest.retain(|key, _| !LEFT_OUT.contains(&key));
            wanted.extend(
                dependencies(&manifest).filter_map(|name| Some(known.get(name)?.get("path")?.as_str()?.into())),
            );
            place.insert(manifest);
        }
    }
    Ok(crates)
}

/// For any target.
fn dependencies(manifest: &Table) -> impl Iterator<Item = &str> {
    let targets = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let tables = targets.filter_map(Value::as_table).chain([manifest]);
    tables.filter_map(|table| table.get("dependencies")?.as_table()).flat_map(Table::keys).map(String::as_str)
}

/// The locked versions of all that these packages can reach. Cargo drops the rest of what a mod does not use.
fn lock_for(mut wanted: Vec<String>) -> Result<Table> {
    let mut lock = read("Cargo.lock".as_ref())?;
    let all = lock["package"].as_array().ok_or("the lock file has no packages")?.clone();
    let mut reached = BTreeSet::new();
    while let Some(reference) = wanted.pop() {
        // A version follows the name where the name alone would be ambiguous.
        let is_meant = |package: &Value| {
            reference.split(' ').zip(["name", "version"]).all(|(word, key)| package[key].as_str() == Some(word))
        };
        if let Some(index) = all.iter().position(is_meant).filter(|&index| reached.insert(index)) {
            let needs = all[index].get("dependencies").and_then(Value::as_array).into_iter().flatten();
            wanted.extend(needs.filter_map(Value::as_str).map(str::to_owned));
        }
    }
    lock["package"] = Value::Array(reached.into_iter().map(|index| all[index].clone()).collect());
    Ok(lock)
}
