//! What a wasm file says of itself, read quickly and without judging it.

use fragbox_abi::{MANIFEST_SECTION, MATH_MODULE};
use fragbox_module::{Manifest, ModuleHash, ModuleInfo};
use wasmparser::{Chunk, Parser, Payload};

use crate::limits::MAX_IMPORTS;
use crate::printable;

const MAX_NAME: usize = 64;
const MAX_ABOUT: usize = 200;
const MAX_RIGHTS: usize = 64;

#[derive(Default)]
pub(crate) struct Outline {
    pub info: ModuleInfo,
    /// The module from which its first trap comes.
    pub abi: Option<String>,
    pub initial_memory: Option<u64>,
    pub has_line_tables: bool,
}

impl Outline {
    /// Of a damaged file, as much as comes before the damage.
    pub fn of(mut rest: &[u8], hash: ModuleHash) -> Self {
        let mut outline = Self::default();
        let mut parser = Parser::new(0);
        outline.info.hash = hash;
        while let Ok(Chunk::Parsed { consumed, payload }) = parser.parse(rest, true) {
            rest = &rest[consumed..];
            match payload {
                Payload::End(_) => break,
                // It is most of the file, and pages that are never read take no memory.
                Payload::CodeSectionStart { size, .. } => {
                    parser.skip_section();
                    rest = rest.get(size as usize..).unwrap_or_default();
                }
                payload => outline.note(payload),
            }
        }
        outline
    }

    fn note(&mut self, payload: Payload<'_>) {
        match payload {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports().map_while(Result::ok).take(MAX_IMPORTS) {
                    if import.module != MATH_MODULE {
                        self.abi.get_or_insert_with(|| printable(import.module, MAX_NAME));
                    }
                    self.info.imports.push(printable(import.name, MAX_NAME));
                }
            }
            Payload::MemorySection(memories) => {
                let first = memories.into_iter().map_while(Result::ok).next();
                self.initial_memory = first.map(|memory| memory.initial.saturating_mul(crate::instance::PAGE as u64));
            }
            Payload::CustomSection(section) if section.name() == MANIFEST_SECTION => {
                self.info.manifest = Some(parse_manifest(&String::from_utf8_lossy(section.data())));
            }
            Payload::CustomSection(section) if section.name() == fragbox_qvm::MARK_SECTION => self.info.is_qvm = true,
            Payload::CustomSection(section) => {
                self.has_line_tables |= [".debug_line", fragbox_debuginfo::SECTION].contains(&section.name())
            }
            _ => {}
        }
    }
}

fn parse_manifest(text: &str) -> Manifest {
    let mut manifest = Manifest::default();
    let name = |text: &str| printable(text.trim(), MAX_NAME);
    for (key, value) in text.lines().filter_map(|line| line.split_once('=')) {
        match key.trim() {
            "name" => manifest.name = name(value),
            "version" => manifest.version = name(value),
            "about" => manifest.about = printable(value.trim(), MAX_ABOUT),
            "kind" => manifest.is_plugin = value.trim() == "plugin",
            "rights" => manifest.rights = value.split_whitespace().take(MAX_RIGHTS).map(name).collect(),
            _ => {}
        }
    }
    manifest
}
