//! From the operator's choice of a module to its compiled code.

mod job;
mod search;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fragbox_assets::{GameFile, GamePath, Origin, ReadError, SearchPath};
use fragbox_module::{
    CompileError, Compiler, MAX_MODULE_BYTES, ModuleHash, NATIVE_STUB, Program, Source, attach_names, is_qvm,
};
use fragbox_storage::Storage;
pub use job::{CompileJob, Workshop};
pub use search::native_game;

/// Of the `.map` file that names a QVM's functions.
const MAX_NAMES_BYTES: usize = 4 << 20;

/// A module's code, and where it came from.
#[derive(Clone)]
pub struct Module {
    pub program: Arc<dyn Program>,
    /// For the operator: a path, or words such as `built-in baseq3`.
    pub origin: Arc<str>,
}

impl Module {
    pub fn hash(&self) -> ModuleHash {
        self.program.info().hash
    }

    pub fn swaps_live(&self) -> bool {
        self.program.info().swaps_live()
    }
}

/// A module's file, not yet compiled.
pub struct ModuleFile {
    pub source: Source,
    pub origin: Arc<str>,
}

impl ModuleFile {
    pub fn compile(self, compiler: &dyn Compiler) -> Result<Module, LoadError> {
        let Self { source, origin } = self;
        match compiler.compile(source) {
            Ok(program) => Ok(Module { program, origin }),
            Err(cause) => Err(LoadError::Refused { origin, cause }),
        }
    }
}

/// A module that ships inside the binary.
#[derive(Clone)]
pub struct BuiltIn {
    pub name: &'static str,
    pub source: &'static [u8],
    pub hash: ModuleHash,
}

impl BuiltIn {
    pub fn file(&self) -> ModuleFile {
        ModuleFile {
            source: Source::embedded(self.source, self.hash),
            origin: format!("built-in {}", self.name).into(),
        }
    }
}

/// The job that a module does, which decides where it is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModuleKind {
    Game,
    Cgame,
}

impl ModuleKind {
    /// Its usual paths in the search path: as wasm, and as a QVM.
    fn paths(self) -> [&'static str; 2] {
        match self {
            Self::Game => ["vm/qagame.wasm", "vm/qagame.qvm"],
            Self::Cgame => ["vm/cgame.wasm", "vm/cgame.qvm"],
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Game => "module",
            Self::Cgame => "cgame",
        }
    }

    fn built_in_noun(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Cgame => "cgame",
        }
    }
}

/// Which module is to run.
#[derive(Clone)]
pub enum Choice {
    /// The mod's, the base folder's, or else the built-in one.
    Search,
    /// A path on disk, a path in the search path, or the name of a module that comes with the program.
    Named(PathBuf),
    /// One that is ready to run.
    Program(Arc<dyn Program>),
}

/// What a choice stands for at present.
pub enum Found {
    Ready(Module),
    File(ModuleFile),
}

impl Found {
    pub fn hash(&self) -> ModuleHash {
        match self {
            Self::Ready(module) => module.hash(),
            Self::File(file) => file.source.hash(),
        }
    }
}

/// Why a choice gave no module.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{name}: there is no such {} on disk or in the search path", kind.noun())]
    Missing { name: String, kind: ModuleKind },
    #[error("there is no {}, and no built-in {}", .0.paths()[0], .0.built_in_noun())]
    NoneAtAll(ModuleKind),
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    UnreadableContent(#[from] ReadError),
    #[error(
        "{file} is no QVM, but Debian's stub for a native library, which cannot run here; name no {}, or baseq3, to play \
         the built-in {}", kind.noun(), kind.built_in_noun()
    )]
    Stub { file: String, kind: ModuleKind },
    #[error("{} is a native library, and only sandboxed modules run here", .0.display())]
    Native(PathBuf),
    #[error("{0} is a plugin; plugin load runs it beside the game")]
    Plugin(Arc<str>),
    #[error("{0}: this host has no compiler")]
    NoCompiler(Arc<str>),
    #[error("{origin}: {cause}")]
    Refused { origin: Arc<str>, cause: CompileError },
}

/// Turns choices into modules of one kind.
#[derive(Clone)]
pub struct Finder {
    pub kind: ModuleKind,
    /// They are known by name. The first is what a search ends in.
    pub built_ins: Vec<BuiltIn>,
    /// Where it finds `NAME.wasm`, for a name that means nothing else.
    pub folder: Option<PathBuf>,
    /// Without one, only [`Choice::Program`] can run.
    pub compiler: Option<Arc<dyn Compiler>>,
    pub storage: Arc<dyn Storage>,
}

impl Finder {
    pub fn find(&self, content: &SearchPath, choice: &Choice) -> Result<Found, LoadError> {
        Ok(match choice {
            Choice::Search => Found::File(self.search(content)?),
            Choice::Named(name) => Found::File(self.named(content, name)?),
            Choice::Program(program) => {
                Found::Ready(Module { program: program.clone(), origin: "the given program".into() })
            }
        })
    }

    fn named(&self, content: &SearchPath, name: &Path) -> Result<ModuleFile, LoadError> {
        let text = name.to_string_lossy();
        if self.storage.is_file(name) {
            read_module_file(&*self.storage, name)
        } else if let Some(file) = content.find_named(&*text) {
            read_content(content, &text, &file)?
                .ok_or_else(|| LoadError::Stub { file: file.to_string(), kind: self.kind })
        } else if let Some(built_in) = self.built_in(name) {
            Ok(built_in.file())
        } else if let Some(file) = self.in_folder(name) {
            read_module_file(&*self.storage, &file)
        } else {
            Err(LoadError::Missing { name: text.into_owned(), kind: self.kind })
        }
    }

    /// The file on disk that a choice stands for, if it is one that could be watched.
    pub fn file_on_disk(&self, content: &SearchPath, choice: &Choice) -> Option<PathBuf> {
        let loose = |file: GameFile| match file.origin() {
            Origin::Loose { path, .. } => Some(path.to_owned()),
            Origin::Pak(_) | Origin::Memory => None,
        };
        match choice {
            Choice::Named(name) if self.storage.is_file(name) => Some(name.clone()),
            Choice::Named(name) => match content.find_named(&*name.to_string_lossy()) {
                Some(file) => loose(file),
                None if self.built_in(name).is_some() => None,
                None => self.in_folder(name),
            },
            Choice::Search => self.kind.paths().into_iter().find_map(|path| loose(content.find_named(path)?)),
            Choice::Program(_) => None,
        }
    }

    /// A file that turns out to be one of the `loaded` modules needs no compiling.
    pub fn load(&self, found: Found, loaded: &[Module]) -> Result<Module, LoadError> {
        let file = match found {
            Found::Ready(module) => return Ok(module),
            Found::File(file) => file,
        };
        if let Some(same) = loaded.iter().find(|module| module.hash() == file.source.hash()) {
            return Ok(Module { program: same.program.clone(), origin: file.origin });
        }
        match &self.compiler {
            Some(compiler) => file.compile(&**compiler),
            None => Err(LoadError::NoCompiler(file.origin)),
        }
    }

    pub fn is_built_in(&self, hash: ModuleHash) -> bool {
        self.built_ins.iter().any(|built_in| built_in.hash == hash)
    }

    fn built_in(&self, name: &Path) -> Option<&BuiltIn> {
        self.built_ins.iter().find(|built_in| name.as_os_str() == built_in.name)
    }

    fn in_folder(&self, name: &Path) -> Option<PathBuf> {
        module_in(&*self.storage, self.folder.as_ref()?, name)
    }
}

/// The file that a plain name, such as `vampire`, stands for in a folder of modules.
pub fn module_in(storage: &dyn Storage, folder: &Path, name: &Path) -> Option<PathBuf> {
    let file = folder.join(name.file_name().filter(|last| *last == name)?).with_added_extension("wasm");
    storage.is_file(&file).then_some(file)
}

/// It stops just past the largest size of a module, so that the compiler gets to name the limit.
pub fn read_module_file(storage: &dyn Storage, path: &Path) -> Result<ModuleFile, LoadError> {
    let bytes = storage.read_start(path, MAX_MODULE_BYTES + 1);
    let bytes = bytes.map_err(|cause| LoadError::Unreadable { path: path.to_owned(), cause })?;
    let source = with_names(bytes, || storage.read_start(&path.with_extension("map"), MAX_NAMES_BYTES).ok());
    Ok(ModuleFile { source, origin: path.display().to_string().into() })
}

/// Reads the `file` that is at `path` in the search path. `None` for one of Debian's stubs.
fn read_content(content: &SearchPath, path: &str, file: &GameFile) -> Result<Option<ModuleFile>, LoadError> {
    let bytes = file.read(MAX_MODULE_BYTES)?;
    if bytes.starts_with(NATIVE_STUB) {
        return Ok(None);
    }
    let source = with_names(bytes, || {
        let map = GamePath::new(Path::new(path).with_extension("map").as_os_str().as_encoded_bytes()).ok()?;
        content.find(&map)?.read(MAX_NAMES_BYTES).ok()
    });
    Ok(Some(ModuleFile { source, origin: file.to_string().into() }))
}

/// Gives a QVM the names of its functions, from the `.map` file beside it if there is one.
fn with_names(module: Vec<u8>, read_map: impl FnOnce() -> Option<Vec<u8>>) -> Source {
    if is_qvm(&module)
        && let Some(map) = read_map()
    {
        return attach_names(&module, &map).into();
    }
    module.into()
}

#[cfg(test)]
mod tests {
    use fragbox_storage::InMemory;

    use super::*;

    #[test]
    fn a_name_is_looked_for_on_disk_then_in_the_content_then_among_what_ships() {
        let storage = InMemory::default();
        for path in ["first", "mods/first.wasm", "mods/third.wasm", "mods/fourth.wasm"] {
            storage.replace(path.as_ref(), b"code").unwrap();
        }
        let built_in = |name| BuiltIn { name, source: b"code", hash: ModuleHash::default() };
        let finder = Finder {
            kind: ModuleKind::Game,
            built_ins: vec![built_in("second"), built_in("third")],
            folder: Some("mods".into()),
            compiler: None,
            storage: Arc::new(storage),
        };
        let content = SearchPath::default().with_file("second".parse().unwrap(), b"NTVE stub".as_slice());
        let outcome = |name: &str| finder.named(&content, name.as_ref()).map(|file| file.origin.to_string());
        assert_eq!(outcome("first").unwrap(), "first");
        assert!(matches!(outcome("second"), Err(LoadError::Stub { .. })));
        assert_eq!(outcome("third").unwrap(), "built-in third");
        assert_eq!(outcome("fourth").unwrap(), "mods/fourth.wasm");
        assert!(matches!(outcome("../mods/fourth"), Err(LoadError::Missing { .. })));
    }
}
