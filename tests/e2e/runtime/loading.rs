//! What is refused, and what `inspect` says.

use fragbox_wasmtime::{FileKind, inspect};
use proptest::prelude::*;

use super::*;
use crate::modules::{WAYWARD, wasm};

#[test]
fn each_refusal_is_one_line_that_inspect_foresees() {
    let with = |declarations: &str| assemble(declarations, "unreachable");
    let table = |body| assemble("(table 1 funcref) (elem func) (data \"\")", &format!("{body} unreachable"));
    let whole = with("");
    for (file, reason) in [
        (Vec::new(), "the file is empty"),
        (b"(module)".to_vec(), "not a wasm module"),
        (b"\x44\x14\x72\x12....".to_vec(), "it is a malformed QVM: at offset 8"),
        (b"\x7fELF".to_vec(), "it is a native library"),
        (b"NTVEpak0".to_vec(), "it is a stub"),
        (whole[..60].to_vec(), "damaged"),
        ([whole.clone(), vec![0; 64 << 20]].concat(), "the limit is 67108864"),
        (wasm("(module)"), "exports no memory"),
        (wasm(r#"(module (memory (export "memory") 1))"#), "exports no vmMain"),
        (wasm(r#"(module (memory (export "memory") 1) (func (export "vmMain")))"#), "vmMain must take 13 i32"),
        (with(r#"(import "game_v1" "trap_Nonsense" (func))"#), "lacks: game_v1.trap_Nonsense"),
        (with(r#"(import "env\0a" "trap_Print" (func (param i32)))"#), "lacks: env .trap_Print"),
        (with(r#"(import "game_v1" "trap_Print" (func))"#), "trap_Print must take 1 i32 and return nothing"),
        (with(r#"(import "game_v1" "trap_Print" (global i32))"#), "trap_Print must take"),
        (with("(func $f) (start $f)"), "start function"),
        (with("(memory 1)"), "multiple memories"),
        (wasm("(module (memory 1 1 shared))"), "shared memories"),
        (wasm("(module (memory i64 1))"), "64-bit"),
        (with("(func (param v128) (result v128) (i32x4.relaxed_trunc_f32x4_s (local.get 0)))"), "relaxed SIMD"),
        (with("(global (mut funcref) (ref.null func))"), "holds a reference"),
        (with("(table 3000000 funcref)"), "3000000 table entries"),
        (with(r#"(func (export "fragbox:global:0"))"#), "is the host's"),
        (with(&format!("(func (local{}))", " i32".repeat(20_001))), "20001 locals"),
        (with(&"(func)".repeat(100_000)), "100001 functions"),
        (table("(table.set (i32.const 0) (ref.null func))"), "table.set"),
        (table("(table.grow (ref.null func) (i32.const 1))"), "table.grow"),
        (table("(table.fill (i32.const 0) (ref.null func) (i32.const 1))"), "table.fill"),
        (table("(table.copy (i32.const 0) (i32.const 0) (i32.const 0))"), "table.copy"),
        (table("(table.init 0 (i32.const 0) (i32.const 0) (i32.const 0))"), "table.init"),
        (table("(elem.drop 0)"), "elem.drop"),
        (table("(data.drop 0)"), "data.drop"),
    ] {
        let refusal = compile(&file).err().unwrap_or_else(|| panic!("loaded, in spite of {reason:?}")).to_string();
        assert!(refusal.contains(reason) && !refusal.contains('\n'), "{refusal:?} lacks {reason:?}");
        assert_eq!(inspect(&file).refusal.unwrap().to_string(), refusal);
    }
}

#[test]
fn inspect_describes_a_rust_module() {
    let inspection = inspect(WAYWARD);
    assert_eq!((inspection.kind, &inspection.info), (FileKind::Wasm, rust::program().info()));
    let report = inspection.to_string();
    for line in ["name:    wayward 0.", "abi:     game_v1", "rights:  command:exec", "swap:    live", "loads:   yes"] {
        assert!(report.contains(line), "no {line:?} in\n{report}");
    }
    assert!(inspect(&assemble("", "unreachable")).to_string().contains("by a map restart"));
}

#[test]
fn damaged_line_tables_cost_only_the_lines() {
    let sections = [".debug_info", ".debug_abbrev", ".debug_line"].map(|it| format!(r#"(@custom "{it}" "\ff\01\02")"#));
    let fault = call(&mut *start(&sections.concat(), "unreachable"), 0).unwrap_err();
    assert_eq!(fault.backtrace[0].to_string(), "vmMain");
}

proptest! {
    #[test]
    fn a_mutated_module_is_refused_or_runs(edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut file = assemble(
            r#"(global (mut i32) (i32.const 1)) (table 1 funcref) (data (i32.const 8) "hi")
               (@custom "fragbox.manifest" "name = a")"#,
            "(call $trap_Print (global.get 0)) (i32.load (local.get $a))",
        );
        edits.into_iter().for_each(|(place, byte)| *place.get_mut(&mut file) = byte);
        let compiled = compile(&file);
        prop_assert_eq!(inspect(&file).refusal.map(CompileError::from), compiled.as_ref().err().cloned());
        if let Some(mut instance) = compiled.ok().and_then(|program| program.instantiate(MEMORY_LIMIT).ok()) {
            _ = call(&mut *instance, 0);
        }
    }
}
