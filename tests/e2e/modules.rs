//! Modules for tests to run.

use fragbox_abi::game::{IMPORT_MODULE, TRAPS};
use fragbox_abi::param::{Kind, TrapInfo};

/// The Rust module in `tests/wayward`.
pub const WAYWARD: &[u8] = include_bytes!(env!("WAYWARD_WASM"));

/// A module of 16 pages whose `vmMain` is `body`, with the parameters `$command`, `$a`, `$b` and `$c`. It imports each
/// trap that the text names, as `$trap_Print`.
pub fn assemble(declarations: &str, body: &str) -> Vec<u8> {
    assemble_for(IMPORT_MODULE, TRAPS, declarations, body)
}

/// The same for either half of the ABI.
pub fn assemble_for(module: &str, traps: &[TrapInfo], declarations: &str, body: &str) -> Vec<u8> {
    let named = |name: &str| [declarations, body].iter().any(|text| text.split([' ', ')', '\n']).any(|it| it == name));
    let imports: String = (traps.iter().filter(|trap| named(&format!("${}", trap.name))))
        .map(|trap| {
            let lower = |&(_, kind): &(_, Kind)| if kind == Kind::Float { " f32" } else { " i32" };
            let (name, params) = (trap.name, trap.params.iter().map(lower).collect::<String>());
            let result = if trap.returns { "(result i32)" } else { "" };
            format!(r#"(import "{module}" "{name}" (func ${name} (param{params}) {result}))"#)
        })
        .collect();
    wasm(&format!(
        r#"(module {imports} {declarations}
            (memory (export "memory") 16)
            (func $vmMain (export "vmMain")
                (param $command i32) (param $a i32) (param $b i32) (param $c i32)
                (param i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
                {body}))"#
    ))
}

pub fn wasm(text: &str) -> Vec<u8> {
    wat::parse_str(text).unwrap_or_else(|error| panic!("{error}"))
}
