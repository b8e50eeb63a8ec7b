//! What a file is, found without compiling or running it.

use std::fmt;

use fragbox_module::{ModuleHash, ModuleInfo, split_names};

use crate::outline::Outline;
use crate::{Defect, check, qvm};

/// The kinds of file that get passed off as a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// WebAssembly.
    Wasm,
    /// Quake III's bytecode.
    Qvm,
    /// Machine code for Linux, Windows or macOS.
    NativeLibrary,
    /// What Debian puts in the place of a QVM.
    NativeStub,
    /// Anything else.
    Unknown,
}

impl FileKind {
    /// Goes by the first four bytes.
    pub fn of(file: &[u8]) -> Self {
        match file.first_chunk::<4>() {
            Some(b"\0asm") => Self::Wasm,
            _ if fragbox_module::is_qvm(file) => Self::Qvm,
            Some(b"\x7fELF" | [b'M', b'Z', ..] | [0xce | 0xcf, 0xfa, 0xed, 0xfe] | [0xca, 0xfe, 0xba, 0xbe]) => {
                Self::NativeLibrary
            }
            _ if file.starts_with(fragbox_module::NATIVE_STUB) => Self::NativeStub,
            _ => Self::Unknown,
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Wasm => "a wasm module",
            Self::Qvm => "QVM bytecode",
            Self::NativeLibrary => "a native library",
            Self::NativeStub => "a stub that stands for a native library",
            Self::Unknown => "an unknown kind of file",
        })
    }
}

/// A description of a file. Its `Display` is the report of `fragbox inspect`.
#[derive(Clone, Debug)]
pub struct Inspection {
    /// What it is.
    pub kind: FileKind,
    /// Its size in bytes.
    pub size: usize,
    /// Its hash, manifest and imports.
    pub info: ModuleInfo,
    /// The module that it imports from.
    pub abi: Option<String>,
    /// The bytes of memory that it starts with.
    pub initial_memory: Option<u64>,
    /// Whether its backtraces can name file and line.
    pub has_line_tables: bool,
    /// Why it would not load. One that passes may still exceed the limits on compiling, or a match's on memory.
    pub refusal: Option<Defect>,
    /// The report's rows on a QVM's bytecode.
    bytecode: Vec<(&'static str, String)>,
}

/// Describes any file.
pub fn inspect(file: &[u8]) -> Inspection {
    let kind = FileKind::of(file);
    if kind == FileKind::Qvm {
        return inspect_qvm(file);
    }
    let Outline { info, abi, initial_memory, has_line_tables } = Outline::of(file, ModuleHash::of(file));
    let refusal = check::module(file).err();
    let bytecode = Vec::new();
    Inspection { kind, size: file.len(), info, abi, initial_memory, has_line_tables, refusal, bytecode }
}

fn inspect_qvm(file: &[u8]) -> Inspection {
    let mut inspection = match check::file(file).and_then(|()| qvm::translate(file, None)) {
        Ok(wasm) => inspect(&wasm),
        Err(reason) => Inspection { refusal: Some(reason), ..inspect(&[]) },
    };
    inspection.info.hash = ModuleHash::of(file);
    Inspection { kind: FileKind::Qvm, size: split_names(file).0.len(), bytecode: qvm::rows(file), ..inspection }
}

impl Inspection {
    fn wasm_rows(&self) -> Vec<(&str, String)> {
        let list = |words: &[String]| if words.is_empty() { "none".to_owned() } else { words.join(" ") };
        let manifest = self.info.manifest.as_ref();
        let swap = if self.info.swaps_live() { "live" } else { "by a map restart, since it cannot save its state" };
        let mut rows = vec![
            ("name", manifest.map_or("none (no manifest)".to_owned(), |it| format!("{} {}", it.name, it.version))),
            ("abi", self.abi.clone().unwrap_or("none (no imports)".to_owned())),
            ("imports", list(&self.info.imports)),
            ("rights", list(manifest.map_or(&[], |it| &it.rights))),
            ("memory", self.initial_memory.map_or("none".to_owned(), |bytes| format!("{} KiB at first", bytes >> 10))),
            ("lines", if self.has_line_tables { "yes" } else { "no, so backtraces name only functions" }.to_owned()),
            ("swap", swap.to_owned()),
        ];
        if self.info.is_qvm {
            rows.retain(|(label, _)| !["name", "rights", "lines"].contains(label));
        }
        if let Some(manifest) = manifest.filter(|it| it.is_plugin) {
            rows.insert(1, ("role", format!("a plugin. {}", manifest.about)));
            rows.push(("may", "watch the match, print, and keep its own commands, cvars and store".to_owned()));
            rows.extend(manifest.rights.iter().map(|right| match fragbox_abi::plugin::meaning(right) {
                Some(meaning) => ("asks to", format!("{meaning} ({right})")),
                None => ("asks for", format!("{right}, which is no right")),
            }));
        }
        if self.info.wants_bot_library() {
            rows.push(("bots", "its own, with the bot library".to_owned()));
        }
        rows
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows =
            vec![("kind", format!("{}, {} bytes", self.kind, self.size)), ("hash", self.info.hash.to_string())];
        rows.extend(self.bytecode.iter().cloned());
        if self.kind == FileKind::Wasm || self.info.is_qvm {
            rows.extend(self.wasm_rows());
        }
        rows.push(("loads", self.refusal.as_ref().map_or("yes".to_owned(), |reason| format!("no: {reason}"))));
        let lines: Vec<_> = rows.iter().map(|(label, value)| format!("{:8} {value}", format!("{label}:"))).collect();
        f.write_str(&lines.join("\n"))
    }
}
