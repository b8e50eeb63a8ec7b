//! Which pk3s a client draws a map from, for a pure server that has too many to list them all.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use crate::script::{definitions, material_name};
use crate::{Bsp, Pak, next_entity_token};

/// The most script text that is searched for a map's materials, and the most in one file.
const MAX_SCRIPT_BYTES: u64 = 64 << 20;
const MAX_SCRIPT_FILE_BYTES: u64 = 4 << 20;
/// The most files that are looked for. Real maps name a few hundred.
const MAX_NAMES: usize = 4096;

/// Those of the `others` that hold a material, a picture, a model or a sound which the map names and the `given` lack.
/// Where several do, the first is taken.
pub fn paks_needed_by<'a>(map: &Bsp, given: &[&Pak], others: &[&'a Pak]) -> Vec<&'a Pak> {
    let mut search = Search::new(map);
    for pak in given {
        _ = search.read_scripts(pak);
    }
    search.undefined.retain(|name| !given.iter().any(|pak| holds(pak, name)));
    let mut needed: HashSet<&Path> = HashSet::new();
    for pak in others {
        if search.read_scripts(pak) {
            needed.insert(pak.path());
        }
    }
    let lacking = search.files.iter().filter(|name| !given.iter().any(|pak| holds(pak, name)));
    needed.extend(lacking.filter_map(|name| others.iter().find(|pak| holds(pak, name))).map(|pak| pak.path()));
    others.iter().copied().filter(|pak| needed.contains(pak.path())).collect()
}

/// All names here are in lower case and have no extension, since a client tries several.
struct Search {
    files: BTreeSet<String>,
    /// The materials for which no script has been found yet.
    undefined: BTreeSet<String>,
    script_bytes_left: u64,
}

impl Search {
    fn new(map: &Bsp) -> Self {
        let materials = map.shaders.iter().filter_map(|shader| shader.name.split(|&byte| byte == 0).next());
        let undefined: BTreeSet<String> = materials.take(MAX_NAMES).map(material_name).collect();
        let mut search = Self { files: undefined.clone(), undefined, script_bytes_left: MAX_SCRIPT_BYTES };
        search.note_paths(&map.entities);
        search
    }

    /// Any word with a slash in it may name a file. The value of `music` names two.
    fn note_paths(&mut self, text: &[u8]) {
        let mut offset = 0;
        while let Some((token, next)) = next_entity_token(text, offset) {
            offset = next;
            let paths = token.split(|&byte| byte == b' ').filter(|word| word.contains(&b'/') || word.contains(&b'\\'));
            self.files.extend(paths.take(MAX_NAMES - self.files.len()).map(material_name));
        }
    }

    /// Whether the pk3 defines a material that was wanted.
    fn read_scripts(&mut self, pak: &Pak) -> bool {
        let wanted = self.undefined.len();
        let scripts = pak.paths_from("scripts/").filter(|path| path.extension() == Some("shader"));
        for entry in scripts.filter_map(|path| pak.entry(path)) {
            if self.undefined.is_empty() || entry.size() > self.script_bytes_left.min(MAX_SCRIPT_FILE_BYTES) {
                continue;
            }
            self.script_bytes_left -= entry.size();
            let text = pak.read(entry).unwrap_or_default();
            for (name, body) in definitions(&text) {
                if self.undefined.remove(&material_name(name)) {
                    self.note_paths(body);
                }
            }
        }
        self.undefined.len() < wanted
    }
}

/// A sky's name stands for six pictures, of which `NAME_up` is one.
fn holds(pak: &Pak, name: &str) -> bool {
    let is_ending = |rest: &str| rest.starts_with('.') || rest.starts_with("_up.");
    pak.paths_from(name).any(|path| is_ending(&path.key()[name.len()..]))
}
