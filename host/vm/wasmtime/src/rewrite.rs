//! Changing a module's sections before it is compiled.

use wasm_encoder::{ExportKind, ExportSection, Module, RawSection};
use wasmparser::{BinaryReader, CodeSectionReader, ExternalKind, Parser, Payload};

use crate::Tier;
use crate::exits::{self, Moves};

/// The exports that are added have this, then their number among the mutable globals.
pub(crate) const GLOBAL_PREFIX: &str = "fragbox:global:";

pub(crate) struct Rewritten {
    pub wasm: Vec<u8>,
    /// Where the contents of the code section now start. DWARF counts from there.
    pub code_start: usize,
    pub moves: Moves,
}

/// Exports the mutable globals, which a checkpoint needs as much as the memory, and adds [`exits`]' checks to what
/// may be a stranger's code.
///
/// `source` must have passed the checks, so it imports no global and has an export section.
pub(crate) fn for_tier(tier: Tier, source: &[u8]) -> wasmparser::Result<Rewritten> {
    let mut module = Module::new();
    let mut mutable = Vec::new();
    let mut code_start = 0;
    let mut moves = Moves::default();
    for payload in Parser::new(0).parse_all(source) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        match payload {
            Payload::ExportSection(exports) => _ = module.section(&with_globals(exports, &mutable)?),
            Payload::CustomSection(section) if section.name() != "name" => {}
            Payload::CodeSectionStart { .. } => {
                let mut data = &source[range.clone()];
                let checked;
                if tier == Tier::Optimising {
                    let bodies = CodeSectionReader::new(BinaryReader::new(data, range.start))?;
                    (checked, moves) = exits::add_checks(source, bodies)?;
                    data = &checked;
                }
                module.section(&RawSection { id, data });
                code_start = module.as_slice().len() - data.len();
            }
            _ => {
                module.section(&RawSection { id, data: &source[range.clone()] });
                if let Payload::GlobalSection(globals) = payload {
                    let globals: Vec<_> = globals.into_iter().collect::<Result<_, _>>()?;
                    mutable = (0..).zip(globals).filter(|(_, global)| global.ty.mutable).map(|(i, _)| i).collect();
                }
            }
        }
    }
    Ok(Rewritten { wasm: module.finish(), code_start, moves })
}

fn with_globals(exports: wasmparser::ExportSectionReader<'_>, globals: &[u32]) -> wasmparser::Result<ExportSection> {
    let mut section = ExportSection::new();
    for export in exports {
        let export = export?;
        let kind = match export.kind {
            ExternalKind::Func | ExternalKind::FuncExact => ExportKind::Func,
            ExternalKind::Memory => ExportKind::Memory,
            _ => continue,
        };
        section.export(export.name, kind, export.index);
    }
    for (number, &index) in globals.iter().enumerate() {
        section.export(&format!("{GLOBAL_PREFIX}{number}"), ExportKind::Global, index);
    }
    Ok(section)
}
