//! Keeping uploaded plugins from one run of their match to the next, each in a file of its name.
//!
//! As with an uploaded game, one runs until the operator chooses otherwise, which may be while the match is down.

use std::collections::HashMap;
use std::path::PathBuf;

use fragbox_console::{self as console, ModuleName, Output};
use fragbox_hosting::{Finder, ModuleFile};
use fragbox_module::{ModuleHash, Source};
use fragbox_storage::Storage;
use serde::{Deserialize, Serialize};

use super::{Loaded, Version};
use crate::upload::{Label, read, write};

/// What a version that was uploaded needs to outlast the match.
#[derive(Clone)]
pub(crate) struct Upload {
    source: Source,
    /// The rights that came with it or with the uploads before it, and so are in no cfg.
    pub trusted: Vec<String>,
    /// What ran before those.
    displaced: Option<ModuleHash>,
}

impl Upload {
    pub fn new(source: Source) -> Self {
        Self { source, trusted: Vec::new(), displaced: None }
    }

    pub fn take_place_of(&mut self, old: &Version) {
        match &old.upload {
            Some(earlier) => {
                self.trusted.extend_from_slice(&earlier.trusted);
                self.displaced = earlier.displaced;
            }
            None => self.displaced = Some(old.module.hash()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    origin: String,
    hash: [u8; 32],
    /// Among the match's plugins.
    place: u32,
    rights: Vec<String>,
    /// What the match had started with under this name, and what the upload then replaced.
    at_start: Option<[u8; 32]>,
    displaced: Option<[u8; 32]>,
}

impl Label for Stored {
    const HEADING: &[u8] = b"fragbox plugin upload 1\n";

    fn hash(&self) -> [u8; 32] {
        self.hash
    }
}

impl Stored {
    /// What the operator has done since, if anything. `now` is what the match has started with this time.
    fn change_to(&self, now: Option<ModuleHash>, finder: &Finder) -> Option<&'static str> {
        match now {
            None => self.at_start.map(|_| "the match no longer loads that plugin as it starts"),
            // One that ships changes with fragbox itself, which is no choice of plugin.
            Some(hash) if finder.is_built_in(hash) || [self.at_start, self.displaced].contains(&Some(hash.0)) => None,
            Some(_) => Some("the plugin's file has been replaced"),
        }
    }
}

/// An upload from an earlier run that is still the operator's choice.
pub(super) struct Kept {
    pub name: ModuleName,
    pub file: ModuleFile,
    pub rights: Vec<String>,
}

#[derive(Default)]
pub(crate) struct KeptUploads {
    /// Without one, none is kept.
    pub folder: Option<PathBuf>,
    /// The plugins that the match has started with. It is `None` until then, since loading those is no later choice.
    at_start: Option<HashMap<ModuleName, ModuleHash>>,
}

impl KeptUploads {
    /// Gives them the first time, in their order. `loaded` is what the match has started with. The log says why one is passed over.
    pub(super) fn take(&mut self, loaded: &[Loaded], finder: &Finder, output: &mut Output) -> Vec<Kept> {
        let (Some(folder), None) = (&self.folder, &self.at_start) else { return Vec::new() };
        let at_start = self.at_start.insert(loaded.iter().map(|it| (it.name, it.version.module.hash())).collect());
        let mut found = Vec::new();
        for path in finder.storage.list(folder) {
            let Some(name) = path.file_name().and_then(|name| name.to_str()?.parse().ok()) else { continue };
            let (stored, source) = match read::<Stored>(&*finder.storage, &path) {
                Ok(Some(upload)) => upload,
                Ok(None) => continue,
                Err(cause) => {
                    let line = format_args!("the upload in {} does not run: {cause}", path.display());
                    output.warn(console::Source::Swap, line);
                    continue;
                }
            };
            if let Some(change) = stored.change_to(at_start.get(&name).copied(), finder) {
                output
                    .info(console::Source::Swap, format_args!("The {} no longer runs, since {change}.", stored.origin));
                _ = finder.storage.remove(&path);
                continue;
            }
            let file = ModuleFile { source, origin: stored.origin.into() };
            found.push((stored.place, Kept { name, file, rights: stored.rights }));
        }
        found.sort_by_key(|(place, _)| *place);
        found.into_iter().map(|(_, kept)| kept).collect()
    }

    /// Brings one name's file into line with what is `loaded`. Gives a warning if it cannot.
    pub(super) fn store(&self, name: ModuleName, loaded: &[Loaded], storage: &dyn Storage) -> Option<String> {
        let at_start = self.at_start.as_ref()?.get(&name);
        let path = self.folder.as_ref()?.join(name.as_str());
        let outcome = match loaded.iter().enumerate().find(|(_, plugin)| plugin.name == name) {
            Some((place, Loaded { version: Version { module, upload: Some(upload), .. }, rights, .. })) => {
                let was_trusted = |right: &&String| upload.trusted.iter().any(|it| it.eq_ignore_ascii_case(right));
                let stored = Stored {
                    origin: module.origin.to_string(),
                    hash: upload.source.hash().0,
                    place: place as u32,
                    rights: rights.iter().filter(was_trusted).cloned().collect(),
                    at_start: at_start.map(|hash| hash.0),
                    displaced: upload.displaced.map(|hash| hash.0),
                };
                write(storage, &path, &stored, &upload.source)
            }
            _ if storage.exists(&path) => storage.remove(&path),
            _ => Ok(()),
        };
        outcome.err().map(|error| format!("a restart will undo this, since {}: {error}", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_written_and_read_as_it_always_was() {
        let hash = ModuleHash::of(b"code").0;
        let rights = vec!["kick".to_owned()];
        let stored = Stored { origin: "o".to_owned(), hash, place: 2, rights, at_start: None, displaced: Some(hash) };
        let parts: [&[u8]; 5] = [b"fragbox plugin upload 1\n\x01o", &hash, b"\x02\x01\x04kick\x00\x01", &hash, b"code"];
        let storage = fragbox_storage::InMemory::default();
        write(&storage, "a".as_ref(), &stored, b"code").unwrap();
        assert_eq!(storage.read("a".as_ref(), 1000).unwrap(), parts.concat());
        let (stored, source) = read::<Stored>(&storage, "a".as_ref()).unwrap().unwrap();
        assert_eq!((stored.place, &*source), (2, &b"code"[..]));
    }
}
