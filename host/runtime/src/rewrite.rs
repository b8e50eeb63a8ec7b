//! Changing a module's sections, and leaving its code as it is.

use wasm_encoder::{ExportKind, ExportSection, Module, RawSection};
use wasmparser::{ExternalKind, Parser, Payload};

/// The exports that are added have this, then their number among the mutable globals.
pub(crate) const GLOBAL_PREFIX: &str = "fragbox:global:";

pub(crate) struct Rewritten {
    pub wasm: Vec<u8>,
    /// Where the contents of the code section now start. They are unchanged, and DWARF counts from there.
    pub code_start: usize,
}

/// Exports the mutable globals, which a checkpoint needs as much as the memory.
///
/// `source` must have passed the checks, so it imports no global and has an export section.
pub(crate) fn export_globals(source: &[u8]) -> wasmparser::Result<Rewritten> {
    let mut module = Module::new();
    let mut mutable = Vec::new();
    let mut code_start = 0;
    for payload in Parser::new(0).parse_all(source) {
        let payload = payload?;
        let Some((id, range)) = payload.as_section() else { continue };
        match payload {
            Payload::ExportSection(exports) => _ = module.section(&with_globals(exports, &mutable)?),
            Payload::CustomSection(section) if section.name() != "name" => {}
            _ => {
                module.section(&RawSection { id, data: &source[range.clone()] });
                if let Payload::CodeSectionStart { .. } = payload {
                    code_start = module.as_slice().len() - range.len();
                }
                if let Payload::GlobalSection(globals) = payload {
                    let globals: Vec<_> = globals.into_iter().collect::<Result<_, _>>()?;
                    mutable = (0..).zip(globals).filter(|(_, global)| global.ty.mutable).map(|(i, _)| i).collect();
                }
            }
        }
    }
    Ok(Rewritten { wasm: module.finish(), code_start })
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
