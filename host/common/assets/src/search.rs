//! The search path: which of several files with one name wins.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::file::Source;
use crate::folder::Folder;
use crate::pak::Indexes;
use crate::{BadPath, GameFile, GamePath, Pak, Roots, SkippedPak, folder};

/// The most of a mod's `description.txt` that is shown.
const MAX_DESCRIPTION: usize = 48;

/// A game folder beside the base game's that holds a pk3.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstalledMod {
    /// What `fs_game` would be.
    pub folder: String,
    /// The start of its `description.txt`, or else the folder's name.
    pub description: String,
}

type Deferred = LazyLock<Arc<[u8]>, Box<dyn FnOnce() -> Arc<[u8]> + Send>>;

#[derive(Clone, Debug)]
enum Layer {
    Folder { root: Folder, game: String },
    Pak(Pak),
    Memory { path: GamePath, bytes: Arc<Deferred> },
}

/// A pk3 in memory. It is outside the search order, and is there to give clients a map that is built in.
#[derive(Clone, Debug)]
struct BuiltInPak {
    name: &'static str,
    map: GamePath,
    bytes: Arc<Deferred>,
}

/// The pk3s and folders that content is read from, in `ioq3ded`'s order.
///
/// The list of pk3s is fixed by the scan; loose files are looked for at each call. The default is empty.
#[derive(Clone, Debug, Default)]
pub struct SearchPath {
    roots: Roots,
    /// Best first.
    layers: Vec<Layer>,
    skipped: Arc<[SkippedPak]>,
    indexes: Indexes,
    built_in_paks: Vec<BuiltInPak>,
}

impl SearchPath {
    /// Indexes every pk3 under `roots`.
    pub fn scan(roots: Roots) -> Self {
        Self::default().rescan(roots)
    }

    /// As [`SearchPath::scan`], keeping the files in memory. A pk3 that has not changed is indexed once for all the
    /// search paths that come from one, by cloning and rescanning.
    pub fn rescan(&self, roots: Roots) -> Self {
        let (mut layers, mut skipped) = (Vec::new(), Vec::new());
        for game in roots.distinct_games() {
            let game = game.as_str();
            for game_folder in roots.folders().into_iter().map(|root| root.join(game)) {
                layers.push(Layer::Folder { root: Folder::new(game_folder.clone()), game: game.to_owned() });
                for path in packages(&game_folder) {
                    if has_extension(&path, "pk3dir") {
                        layers.push(Layer::Folder { root: Folder::new(path), game: game.to_owned() });
                        continue;
                    }
                    match self.indexes.open(&path, game) {
                        Ok(pak) => layers.push(Layer::Pak(pak)),
                        Err(cause) => skipped.push(SkippedPak { path, cause }),
                    }
                }
            }
        }
        layers.extend(self.layers.iter().filter(|layer| matches!(layer, Layer::Memory { .. })).cloned());
        let (indexes, built_in_paks) = (self.indexes.clone(), self.built_in_paks.clone());
        Self { roots, layers, skipped: skipped.into(), indexes, built_in_paks }
    }

    /// Adds a file that lives in memory, behind all others.
    pub fn with_file(self, path: GamePath, bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes: Arc<[u8]> = bytes.into();
        self.with_lazy_file(path, move || bytes)
    }

    /// The same, for a file that is made only if it is asked for.
    pub fn with_lazy_file<B: Into<Arc<[u8]>>>(
        mut self,
        path: GamePath,
        make: impl FnOnce() -> B + Send + 'static,
    ) -> Self {
        let bytes = Arc::new(Deferred::new(Box::new(move || make().into())));
        self.layers.push(Layer::Memory { path, bytes });
        self
    }

    /// Says how to make `NAME.pk3`, in which clients can be given a `map` that lives in memory.
    pub fn with_built_in_pak(mut self, name: &'static str, map: GamePath, make: fn() -> Vec<u8>) -> Self {
        let bytes = Arc::new(Deferred::new(Box::new(move || make().into())));
        self.built_in_paks.push(BuiltInPak { name, map, bytes });
        self
    }

    /// The built-in pk3 of that name, as one of the base game's.
    pub fn built_in_pak(&self, name: &str) -> Option<Pak> {
        let known = self.built_in_paks.iter().find(|known| known.name == name)?;
        Pak::built_in(name, self.roots.games.last()?, Arc::clone(&**known.bytes)).ok()
    }

    /// The pk3 in which a client can have a map: the best that holds it, or else one that is built in.
    pub fn pak_for_map(&self, map: &GamePath) -> Option<Pak> {
        if let Some(pak) = self.pak_with(map) {
            return Some(pak.clone());
        }
        let known = self.built_in_paks.iter().find(|known| known.map == *map)?;
        match self.find(map)?.0 {
            Source::Memory { .. } => self.built_in_pak(known.name),
            _ => None,
        }
    }

    /// Adds a pk3 from elsewhere, in the place that it would have in its game folder. A rescan drops it.
    pub fn with_pak(mut self, pak: Pak) -> Self {
        let rank = |pak: &Pak| {
            let game = self.roots.games.iter().position(|game| game.eq_ignore_ascii_case(pak.game()));
            (game, Reverse(pak.name().to_ascii_uppercase()))
        };
        let yields = |layer: &Layer| match layer {
            Layer::Folder { .. } => false,
            Layer::Pak(other) => rank(other) > rank(&pak),
            Layer::Memory { .. } => true,
        };
        let place = self.layers.iter().position(yields).unwrap_or(self.layers.len());
        self.layers.insert(place, Layer::Pak(pak));
        self
    }

    /// What a pure server allows: the pk3s with these checksums, in this order, and then the files in memory.
    pub fn restricted_to(&self, checksums: &[i32]) -> Self {
        let paks = checksums.iter().filter_map(|&checksum| self.paks().find(|pak| pak.checksum() == checksum));
        let in_memory = self.layers.iter().filter(|layer| matches!(layer, Layer::Memory { .. }));
        Self { layers: paks.cloned().map(Layer::Pak).chain(in_memory.cloned()).collect(), ..self.clone() }
    }

    /// What was scanned.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// The pk3s that the scan could not read. Each displays as one line.
    pub fn skipped(&self) -> &[SkippedPak] {
        &self.skipped
    }

    /// Every pk3, best first.
    pub fn paks(&self) -> impl DoubleEndedIterator<Item = &Pak> + Clone {
        self.layers.iter().filter_map(|layer| if let Layer::Pak(pak) = layer { Some(pak) } else { None })
    }

    /// The best pk3 that holds a file, even if a loose file hides it.
    pub fn pak_with(&self, path: &GamePath) -> Option<&Pak> {
        self.paks().find(|pak| pak.contains(path))
    }

    /// The file that wins.
    pub fn find(&self, path: &GamePath) -> Option<GameFile<'_>> {
        self.find_all(path).next()
    }

    /// The same for text, which finds nothing if it is no [`GamePath`].
    pub fn find_named(&self, path: impl AsRef<[u8]>) -> Option<GameFile<'_>> {
        self.find(&GamePath::new(path).ok()?)
    }

    /// Every file of that name, best first.
    pub fn find_all<'a>(&'a self, path: &GamePath) -> impl Iterator<Item = GameFile<'a>> {
        let sources = self.layers.iter().filter_map(move |layer| match layer {
            Layer::Folder { root, game } => root.find_file(path).map(|path| Source::Loose { path, game }),
            Layer::Pak(pak) => pak.entry(path).map(|entry| Source::Pak { pak, entry }),
            Layer::Memory { path: name, bytes } => {
                (name == path).then(|| Source::Memory { name: name.as_str(), bytes })
            }
        });
        sources.map(GameFile)
    }

    /// The names of the files directly in `folder` that end in `suffix`, or of its folders if `suffix` is `/`.
    ///
    /// An empty `folder` is the top. As with `ioq3ded`, files in a pk3 are listed from one level further down too,
    /// as `sub/name`. Names are sorted and distinct, without regard to case.
    pub fn list(&self, folder: impl AsRef<[u8]>, suffix: impl AsRef<[u8]>) -> Vec<String> {
        let folder = match GamePath::new(folder) {
            Ok(folder) => Some(folder),
            Err(BadPath::Empty) => None,
            Err(_) => return Vec::new(),
        };
        let suffix = suffix.as_ref().to_ascii_lowercase();
        let wants_folders = suffix == b"/";
        let mut names = BTreeMap::new();
        for name in self.layers.iter().flat_map(|layer| layer.names(folder.as_ref(), wants_folders)) {
            let key = name.to_ascii_lowercase();
            if wants_folders || key.as_bytes().ends_with(&suffix) {
                names.entry(key).or_insert(name);
            }
        }
        names.into_values().collect()
    }

    /// The mods under the roots, sorted by folder. The base game is not one.
    pub fn mods(&self) -> Vec<InstalledMod> {
        let base_game = self.roots.games.last();
        let mut mods = BTreeMap::new();
        for (name, path) in self.roots.folders().into_iter().flat_map(folder::children) {
            let is_base = base_game.is_some_and(|base| base.eq_ignore_ascii_case(&name));
            if !is_base && !name.starts_with('.') && !packages(&path).is_empty() {
                mods.entry(name.to_ascii_lowercase()).or_insert_with(|| InstalledMod {
                    description: description(&path, &name).unwrap_or_else(|| name.clone()),
                    folder: name,
                });
            }
        }
        mods.into_values().collect()
    }
}

impl Layer {
    /// The names of the files, or of the folders, that this layer has in `folder`.
    fn names(&self, folder: Option<&GamePath>, wants_folders: bool) -> Vec<String> {
        let prefix = folder.map_or(String::new(), |folder| format!("{}/", folder.key()));
        let packed_name = |path: &GamePath| {
            let below = path.key().starts_with(&prefix).then(|| &path.as_str()[prefix.len()..])?;
            match below.split_once('/') {
                Some((subfolder, _)) if wants_folders => Some(subfolder.to_owned()),
                Some((_, deeper)) if deeper.contains('/') => None,
                _ => (!wants_folders).then(|| below.to_owned()),
            }
        };
        match self {
            Self::Pak(pak) => pak.paths_from(&prefix).filter_map(packed_name).collect(),
            Self::Memory { path, .. } => packed_name(path).into_iter().collect(),
            Self::Folder { root, .. } => {
                let folders = folder.map_or_else(|| vec![root.path().to_owned()], |folder| root.spellings(folder));
                let is_wanted = if wants_folders { Path::is_dir } else { Path::is_file };
                let children = folders.iter().flat_map(|folder| folder::children(folder));
                children.filter(|(_, path)| is_wanted(path)).map(|(name, _)| name).collect()
            }
        }
    }
}

/// The pk3s and `.pk3dir`s in a game folder, best first.
fn packages(game_folder: &Path) -> Vec<PathBuf> {
    let mut packages = folder::children(game_folder);
    packages.retain(|(_, path)| has_extension(path, "pk3") || has_extension(path, "pk3dir"));
    packages.sort_by_cached_key(|(name, _)| Reverse(name.to_ascii_uppercase()));
    packages.into_iter().map(|(_, path)| path).collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn description(game_folder: &Path, game: &str) -> Option<String> {
    let path = Folder::new(game_folder.to_owned()).find_file(&GamePath::new("description.txt").ok()?)?;
    let text = GameFile(Source::Loose { path, game }).read(1 << 16).ok()?;
    Some(String::from_utf8_lossy(&text).lines().next()?.chars().take(MAX_DESCRIPTION).collect())
}
