//! The baseline compiler keeps the promises of the optimising one.

use fragbox_module::FaultKind;

use super::*;

fn compile_quickly(wasm: &[u8]) -> Result<Arc<dyn Program>, CompileError> {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::baseline().unwrap());
    RUNTIME.compile(wasm.into())
}

#[test]
fn budgets_and_checks_hold() {
    for (body, kind) in [
        ("(loop (br 0)) (i32.const 0)", FaultKind::OutOfTime),
        ("(call $fork (i32.const 60)) (i32.const 0)", FaultKind::OutOfTime),
        ("(call $fork (i32.const -1)) (i32.const 0)", FaultKind::StackOverflow),
        ("(i32.load (i32.const 0x7000000))", FaultKind::Trap),
        ("(memory.grow (i32.const 1000))", FaultKind::OutOfMemory),
    ] {
        let half = "(call $fork (i32.sub (local.get 0) (i32.const 1)))";
        let fork = format!("(func $fork (param i32) (if (local.get 0) (then {half} {half})))");
        let mut instance = compile_quickly(&assemble(&fork, body)).unwrap().instantiate(MEMORY_LIMIT).unwrap();
        assert_eq!(call(&mut *instance, 0).unwrap_err().kind, kind, "{body}");
    }
    for (declarations, body, reason) in [
        ("(func $first) (start $first)", "(i32.const 0)", "start function"),
        ("", "(i64.const 0)", "type mismatch"),
        (r#"(data "a")"#, "(data.drop 0) (i32.const 0)", "data.drop"),
    ] {
        let refusal = compile_quickly(&assemble(declarations, body)).err().unwrap();
        assert!(refusal.to_string().contains(reason), "{refusal}");
    }
}

#[test]
fn a_backtrace_is_the_same() {
    let program = compile_quickly(include_bytes!(env!("WAYWARD_WASM_WITH_DWARF"))).unwrap();
    let [quick, usual] = [&*program, rust::program()].map(|program| rust::fault_in(program, "panic", MEMORY_LIMIT));
    assert_eq!(quick, usual);
}
