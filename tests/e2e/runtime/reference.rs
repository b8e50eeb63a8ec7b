//! Keeps the generated tables of `docs/abi.md` current.

use std::fs;

use fragbox_abi::game::TRAPS;
use fragbox_abi::param::{Kind, TrapInfo};
use fragbox_wasmtime::limits::*;

fn trap_row(trap: &TrapInfo) -> String {
    let params = trap.params.iter().map(|(name, kind)| match kind {
        Kind::Int => name.to_string(),
        Kind::Float => format!("{name}: f32"),
        Kind::Text => format!("\"{name}\""),
        Kind::Read(_) => format!("&{name}"),
        Kind::Write(_) => format!("&mut {name}"),
        Kind::ReadArray(_) | Kind::ReadCounted(_) => format!("&[{name}]"),
        Kind::WriteArray(_) | Kind::WriteCounted(_) => format!("&mut [{name}]"),
        Kind::InPlace => format!("*{name}"),
    });
    let (params, result) = (params.collect::<Vec<_>>().join(", "), if trap.returns { " -> i32" } else { "" });
    format!("| {} | `{}({params}){result}` |{} |\n", trap.number, trap.name, trap.doc)
}

fn limit_rows() -> String {
    let mebibytes = |bytes: usize| format!("{} MiB", bytes >> 20);
    let rows = [
        ("File", mebibytes(MAX_FILE_BYTES)),
        ("All code", mebibytes(MAX_CODE_BYTES)),
        ("Functions", MAX_FUNCTIONS.to_string()),
        ("One function", format!("{}, {MAX_LOCALS} locals", mebibytes(MAX_FUNCTION_BYTES))),
        ("Imports", MAX_IMPORTS.to_string()),
        ("Globals", MAX_GLOBALS.to_string()),
        ("Table entries", MAX_TABLE_ENTRIES.to_string()),
        ("Compiling", format!("{} s of CPU time, {}", COMPILE_TIME.as_secs(), mebibytes(COMPILE_MEMORY_BYTES))),
        ("Machine stack of a call", format!("{} KiB", STACK_BYTES >> 10)),
        ("`vmMain` nested in traps", format!("{MAX_REENTRIES} deep")),
    ];
    rows.map(|(what, limit)| format!("| {what} | {limit} |\n")).concat()
}

#[test]
fn the_reference_page_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/abi.md");
    let page = fs::read_to_string(path).unwrap();
    let mut current = page.clone();
    for (name, head, rows) in [
        ("traps", "| # | Trap | Meaning |\n|---|---|---|", TRAPS.iter().map(trap_row).collect()),
        (
            "cgame traps",
            "| # | Trap | Meaning |\n|---|---|---|",
            fragbox_abi::cgame::TRAPS.iter().map(trap_row).collect(),
        ),
        ("limits", "| Limit on | Is |\n|---|---|", limit_rows()),
    ] {
        let [start, end] = ["", "/"].map(|slash| current.find(&format!("<!-- {slash}{name} -->")).unwrap());
        current.replace_range(start..end, &format!("<!-- {name} -->\n{head}\n{rows}\n"));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(current == page, "docs/abi.md is out of date: run this test with UPDATE_DOCS=1");
    }
}
