//! Which module runs when nobody has named one.

use std::path::{Path, PathBuf};

use fragbox_assets::{GameFile, GamePath, Origin, SearchPath};
use fragbox_storage::Storage;

use super::{BuiltIn, Choice, Finder, Found, LoadError, ModuleFile, ModuleKind, read_content};

fn game_folder<'a>(file: &'a GameFile) -> Option<&'a str> {
    match file.origin() {
        Origin::Pak(pak) => Some(pak.game()),
        Origin::Loose { game, .. } => Some(game),
        Origin::Memory => None,
    }
}

/// The base folder's QVMs are Quake III itself, which the built-in modules replace. Only a mod's are run.
fn is_mod(content: &SearchPath, folder: &str) -> bool {
    content.roots().games.last().is_none_or(|base| !base.eq_ignore_ascii_case(folder))
}

impl Finder {
    pub(super) fn search(&self, content: &SearchPath) -> Result<ModuleFile, LoadError> {
        let own = match self.kind {
            ModuleKind::Game => self.search_folder_by_folder(content)?,
            ModuleKind::Cgame => self.mods_only_qvm(content)?,
        };
        match (own, self.kind) {
            (Some(file), _) => Ok(file),
            (None, ModuleKind::Game) => self.first_built_in(),
            (None, ModuleKind::Cgame) => self.any_wasm(content),
        }
    }

    /// What may run in the place of a choice whose code is refused.
    ///
    /// A server cannot know what its players' clients can run, so another cgame stands in for a mod's QVM. Nothing
    /// stands in for wasm, for a module that was named, or for a game.
    pub fn stand_in(&self, content: &SearchPath, choice: &Choice) -> Result<Option<Found>, LoadError> {
        if self.kind == ModuleKind::Cgame && matches!(choice, Choice::Search) && self.mods_only_qvm(content)?.is_some()
        {
            return Ok(Some(Found::File(self.any_wasm(content)?)));
        }
        Ok(None)
    }

    /// The best game folder that has a game decides, whichever kind of file that is.
    fn search_folder_by_folder(&self, content: &SearchPath) -> Result<Option<ModuleFile>, LoadError> {
        let [wasm, qvm] = self.kind.paths();
        for folder in &content.roots().games {
            let is_mod = is_mod(content, folder);
            let is_in_folder = |file: &GameFile| game_folder(file).is_some_and(|it| it.eq_ignore_ascii_case(folder));
            for name in [wasm].into_iter().chain(is_mod.then_some(qvm)) {
                let path = GamePath::new(name).expect("the usual paths are valid");
                if let Some(file) = content.find_all(&path).find(is_in_folder)
                    && let Some(found) = read_content(content, name, &file)?
                {
                    return Ok(Some(found));
                }
            }
            // Going on would start another game than the operator has asked for.
            let native = |root: &Path| native_game(&*self.storage, &root.join(folder));
            if is_mod && let Some(library) = content.roots().folders().into_iter().find_map(native) {
                return Err(LoadError::Native(library));
            }
        }
        Ok(None)
    }

    /// The QVM of a mod that has no wasm.
    fn mods_only_qvm(&self, content: &SearchPath) -> Result<Option<ModuleFile>, LoadError> {
        let [wasm, qvm] = self.kind.paths();
        let of_mod =
            |path| content.find_named(path).filter(|file| game_folder(file).is_some_and(|it| is_mod(content, it)));
        match (of_mod(wasm), of_mod(qvm)) {
            (None, Some(file)) => read_content(content, qvm, &file),
            _ => Ok(None),
        }
    }

    fn any_wasm(&self, content: &SearchPath) -> Result<ModuleFile, LoadError> {
        let [wasm, _] = self.kind.paths();
        if let Some(file) = content.find_named(wasm)
            && let Some(found) = read_content(content, wasm, &file)?
        {
            return Ok(found);
        }
        self.first_built_in()
    }

    fn first_built_in(&self) -> Result<ModuleFile, LoadError> {
        self.built_ins.first().map(BuiltIn::file).ok_or(LoadError::NoneAtAll(self.kind))
    }
}

/// A game that is a native library, in one folder.
pub fn native_game(storage: &dyn Storage, folder: &Path) -> Option<PathBuf> {
    let is_game = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"qagame"))
            && path.extension().is_some_and(|end| ["so", "dll", "dylib"].iter().any(|native| end == *native))
    };
    storage.list(folder).into_iter().filter(is_game).min()
}
