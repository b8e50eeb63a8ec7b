//! The reasons for which a module is refused.

use fragbox_abi::param::Kind;
use fragbox_abi::{CallWords, MATH_MODULE, bots, cgame, game};
use wasmparser::types::{EntityType, TypesRef};
use wasmparser::{FunctionBody, Parser, Payload, ValType, ValidPayload, Validator};

use crate::limits::*;
use crate::{Defect, FEATURES, FileKind, bindings, operators, printable, rewrite};

type Verdict = Result<(), Defect>;

/// The checks that cost nothing.
pub(crate) fn file(source: &[u8]) -> Verdict {
    match FileKind::of(source) {
        FileKind::Wasm | FileKind::Qvm => at_most(source.len(), MAX_FILE_BYTES, "bytes"),
        FileKind::Unknown if source.is_empty() => Err(Defect::Empty),
        FileKind::Unknown => Err(Defect::UnknownKind),
        kind => Err(Defect::WrongKind(kind)),
    }
}

/// Whether a module that imports from `abi` suits a host that serves `wanted`.
pub(crate) fn side(abi: Option<&str>, wanted: &'static str) -> Verdict {
    match abi {
        Some(abi @ (game::IMPORT_MODULE | cgame::IMPORT_MODULE)) if abi != wanted => {
            Err(Defect::WrongSide { imported: abi.to_owned(), wanted })
        }
        _ => Ok(()),
    }
}

/// All the checks that do not depend on the host.
pub(crate) fn module(source: &[u8]) -> Verdict {
    all_but_typing(source)?;
    Validator::new_with_features(FEATURES).validate_all(source)?;
    Ok(())
}

/// The same without validating the functions' bodies, which is most of the work, and which a compiler does anyway.
pub(crate) fn all_but_typing(source: &[u8]) -> Verdict {
    file(source)?;
    for payload in Parser::new(0).parse_all(source) {
        section(payload?)?;
    }
    let mut validator = Validator::new_with_features(FEATURES);
    for payload in Parser::new(0).parse_all(source) {
        if let ValidPayload::End(types) = validator.payload(&payload?)? {
            imports(types.as_ref())?;
            exports(types.as_ref())?;
            state(types.as_ref())?;
        }
    }
    Ok(())
}

fn at_most(count: usize, limit: usize, what: &'static str) -> Verdict {
    if count <= limit { Ok(()) } else { Err(Defect::OverLimit { count, what, limit }) }
}

fn section(payload: Payload<'_>) -> Verdict {
    match payload {
        Payload::StartSection { .. } => Err(Defect::StartFunction),
        Payload::ImportSection(imports) => at_most(imports.count() as usize, MAX_IMPORTS, "imports"),
        Payload::GlobalSection(globals) => at_most(globals.count() as usize, MAX_GLOBALS, "globals"),
        Payload::CodeSectionStart { count, size, .. } => {
            at_most(count as usize, MAX_FUNCTIONS, "functions")?;
            at_most(size as usize, MAX_CODE_BYTES, "bytes of code")
        }
        Payload::CodeSectionEntry(body) => function(&body),
        _ => Ok(()),
    }
}

fn function(body: &FunctionBody<'_>) -> Verdict {
    at_most(body.range().len(), MAX_FUNCTION_BYTES, "bytes in one function")?;
    let locals = body.get_locals_reader()?.into_iter();
    let locals = locals.map(|group| group.map(|(count, _)| count as usize)).sum::<wasmparser::Result<usize>>()?;
    at_most(locals, MAX_LOCALS, "locals in one function")?;
    match operators::first_forbidden(body)? {
        Some(name) => Err(Defect::ForbiddenOperator(name)),
        None => Ok(()),
    }
}

/// Whether it is a function from `params` to `results`.
fn takes(types: TypesRef<'_>, entity: EntityType, params: &[ValType], results: &[ValType]) -> bool {
    let (EntityType::Func(id) | EntityType::FuncExact(id)) = entity else { return false };
    let signature = types[id].unwrap_func();
    signature.params() == params && signature.results() == results
}

fn imports(types: TypesRef<'_>) -> Verdict {
    let mut missing = Vec::new();
    let all = || types.core_imports().into_iter().flatten();
    let (abi, traps) = match all().find(|&(module, ..)| module != MATH_MODULE) {
        Some((cgame::IMPORT_MODULE, ..)) => (cgame::IMPORT_MODULE, cgame::TRAPS),
        Some((bots::IMPORT_MODULE, ..)) => (bots::IMPORT_MODULE, bots::TRAPS),
        _ => (game::IMPORT_MODULE, game::TRAPS),
    };
    for (module, name, entity) in all() {
        let is_math = |arity| takes(types, entity, &vec![ValType::F32; arity], &[ValType::F32]);
        let is_provided = match module {
            MATH_MODULE => bindings::math_arity(name).is_some_and(is_math),
            game::IMPORT_MODULE => module == abi && game::is_bot_library(name) && matches!(entity, EntityType::Func(_)),
            _ => false,
        };
        if is_provided {
            continue;
        }
        let Some(trap) = traps.iter().find(|trap| module == abi && trap.name == name) else {
            missing.push(format!("{}.{}", printable(module, 64), printable(name, 64)));
            continue;
        };
        let lower = |&(_, kind): &(_, Kind)| if kind == Kind::Float { ValType::F32 } else { ValType::I32 };
        let params: Vec<_> = trap.params.iter().map(lower).collect();
        if !takes(types, entity, &params, &[ValType::I32][..trap.returns.into()]) {
            let listed = || params.iter().map(ValType::to_string).collect::<Vec<_>>().join(", ");
            let params = if params.contains(&ValType::F32) { listed() } else { format!("{} i32", params.len()) };
            let result = if trap.returns { "an i32" } else { "nothing" };
            return Err(Defect::WrongImportType { name: trap.name, params, result });
        }
    }
    if missing.is_empty() { Ok(()) } else { Err(Defect::UnknownImports(missing)) }
}

fn exports(types: TypesRef<'_>) -> Verdict {
    let all = || types.core_exports().into_iter().flatten();
    let find = |wanted| all().find(|&(name, _)| name == wanted).map(|(_, entity)| entity);
    if all().any(|(name, _)| name.starts_with(rewrite::GLOBAL_PREFIX)) {
        return Err(Defect::ReservedExport);
    }
    if !matches!(find("memory"), Some(EntityType::Memory(_))) {
        return Err(Defect::NoMemory);
    }
    let words = CallWords::default().len();
    match find("vmMain") {
        Some(entity) if takes(types, entity, &vec![ValType::I32; words], &[ValType::I32]) => Ok(()),
        Some(_) => Err(Defect::WrongVmMainType { words }),
        None => Err(Defect::NoVmMain),
    }
}

fn state(types: TypesRef<'_>) -> Verdict {
    let entries = (0..types.table_count()).map(|table| types.table_at(table).initial as usize).sum();
    at_most(entries, MAX_TABLE_ENTRIES, "table entries")?;
    let mut globals = (0..types.global_count()).map(|global| types.global_at(global));
    if globals.any(|global| global.mutable && global.content_type.is_reference_type()) {
        return Err(Defect::MutableReference);
    }
    Ok(())
}
