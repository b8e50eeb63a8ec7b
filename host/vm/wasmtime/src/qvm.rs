//! QVMs, which become wasm on their way in.

use fragbox_abi::game;
use fragbox_module::{ModuleHash, Source, split_names};
use fragbox_qvm::{Qvm, REVISION, Side};

use crate::{Defect, check};

pub(crate) fn side_of(abi: &str) -> Side {
    if abi == game::IMPORT_MODULE { Side::Game } else { Side::Cgame }
}

/// A QVM is cached under its own hash, so that finding it there needs no translation.
pub(crate) fn cache_key(source: ModuleHash, side: Side) -> [u8; 32] {
    blake3::keyed_hash(&source.0, format!("{side:?} {REVISION}").as_bytes()).into()
}

/// A QVM as wasm. With no `side`, it is for whichever its traps fit, or else a game.
pub fn translate(source: &[u8], side: Option<Side>) -> Result<Vec<u8>, Defect> {
    let (file, map) = split_names(source);
    let qvm = Qvm::parse(file)?;
    if qvm.fits_neither_side() {
        return Err(Defect::QvmOfNeitherSide);
    }
    let fitting = qvm.side();
    let side = side.or(fitting).unwrap_or(Side::Game);
    check::side(fitting.map(Side::import_module), side.import_module())?;
    Ok(qvm.translate(side, map)?)
}

/// A module of either kind as wasm, for a host that serves `abi`.
pub(crate) fn as_wasm(source: &Source, abi: &str) -> Result<Source, Defect> {
    if fragbox_module::is_qvm(source) {
        translate(source, Some(side_of(abi))).map(Source::from)
    } else {
        Ok(source.clone())
    }
}

/// What `fragbox inspect` says of the bytecode itself.
pub(crate) fn rows(source: &[u8]) -> Vec<(&'static str, String)> {
    let (file, map) = split_names(source);
    let Ok(qvm) = Qvm::parse(file) else { return Vec::new() };
    let version = qvm.version;
    let instructions = qvm.instruction_count();
    let functions = qvm.function_count();
    let names = match (map.is_empty(), qvm.is_named_by(map)) {
        (_, true) => "yes, from its .map file",
        (true, _) => "no, since there is no .map file beside it",
        (false, _) => "no, since the .map file beside it is of another build",
    };
    vec![
        ("code", format!("version {version}, {instructions} instructions in {functions} functions")),
        ("names", names.to_owned()),
    ]
}
