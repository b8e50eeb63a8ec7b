//! Traps, faults, budgets and checkpoints.

use std::hint::black_box;

use fragbox_module::{FaultKind, Image};

use super::*;

#[test]
fn a_trap_passes_its_words_memory_and_result() {
    let mut instance =
        start(r#"(data (i32.const 8) "abc")"#, "(call $trap_PointContents (i32.const 8) (i32.const -2))");
    let mut host = host(|number, words, caller| {
        assert_eq!((number, words), (25, &[8, -2][..]));
        assert_eq!(&caller.memory().bytes()[8..11], b"abc");
        Ok(7)
    });
    assert_eq!(instance.call(&mut host, &words(0), BUDGET), Ok(7));
}

#[test]
fn a_trap_sees_memory_that_has_grown_since_the_last() {
    let print = "(call $trap_Print (i32.const 0))";
    let mut instance = start("", &format!("{print} (drop (memory.grow (i32.const 3))) {print} (i32.const 0)"));
    let mut lengths = Vec::new();
    let mut host = host(|_, _, caller| {
        lengths.push(caller.memory().bytes().len());
        Ok(0)
    });
    assert_eq!(instance.call(&mut host, &words(0), BUDGET), Ok(0));
    assert_eq!([lengths[1], instance.memory().bytes().len()], [lengths[0] + (3 << 16); 2]);
}

#[test]
fn each_misdeed_is_its_kind_of_fault() {
    for (body, kind, message) in [
        ("unreachable", FaultKind::Trap, "unreachable"),
        ("(i32.div_s (i32.const 1) (local.get $a))", FaultKind::Trap, "divide by zero"),
        ("(i32.load (i32.const 0x7000000))", FaultKind::Trap, "out of bounds"),
        ("(loop (br 0)) (i32.const 0)", FaultKind::OutOfTime, "50 ms"),
        ("(return_call $spin)", FaultKind::OutOfTime, "50 ms"),
        ("(call $dive)", FaultKind::StackOverflow, "nested"),
        ("(memory.grow (i32.const 1000))", FaultKind::OutOfMemory, "64 MiB, and the limit is 16"),
    ] {
        let helpers = "(func $dive (result i32) (call $dive)) (func $spin (result i32) (return_call $spin))";
        let fault = call(&mut *start(helpers, body), 0).unwrap_err();
        assert!(fault.kind == kind && fault.message.contains(message), "{body}: {fault}");
        assert!((1..=24).contains(&fault.backtrace.len()), "{body}: {:?}", fault.backtrace);
    }
}

#[test]
fn a_module_that_starts_over_the_memory_limit_is_a_fault() {
    let fault = compile(&assemble("", "unreachable")).unwrap().instantiate(1 << 16).err().unwrap();
    assert_eq!(fault.kind, FaultKind::OutOfMemory);
}

#[test]
fn a_fault_from_a_trap_gains_a_backtrace_with_harmless_names() {
    let name = format!(r"\1b[2J\0a{}", "x".repeat(5000));
    let inner = format!(r#"(func $inner (@name "{name}") (call $trap_Print (i32.const 0)))"#);
    let mut instance = start(&inner, "(call $inner) (i32.const 0)");
    let fault = instance.call(&mut host(|_, _, _| Err(Fault::bad_argument("no"))), &words(0), BUDGET).unwrap_err();
    assert_eq!((fault.kind, fault.message.as_str()), (FaultKind::BadArgument, "no"));
    let [inner, outer] = &fault.backtrace[..] else { panic!("{:?}", fault.backtrace) };
    assert!(inner.function.starts_with(" [2J xx") && inner.function.len() <= 200, "{inner}");
    assert_eq!(outer.function, "vmMain");
}

/// Spends this many steps of CPU time on each trap.
fn slow_host(steps: i32) -> impl Traps {
    host(move |_, _, _| Ok((0..steps).fold(0, |sum, step| black_box(sum ^ step))))
}

#[test]
fn a_straight_run_of_slow_traps_is_out_of_time() {
    let mut instance = start("", &format!("{} (i32.const 0)", "(call $trap_Print (i32.const 0))".repeat(20_000)));
    let mut slow = slow_host(1_000_000);
    assert_eq!(instance.call(&mut slow, &words(0), BUDGET).unwrap_err().kind, FaultKind::OutOfTime);
}

#[test]
fn a_call_that_overruns_after_its_last_check_is_out_of_time() {
    let mut instance = start("", "(call $trap_Print (i32.const 0)) (i32.const 0)");
    let mut slow = slow_host(500_000_000);
    let fault = instance.call(&mut slow, &words(0), Some(Duration::from_millis(5))).unwrap_err();
    assert_eq!(fault.kind, FaultKind::OutOfTime);
}

/// Recurses as deeply as its command says, then does some slow sums at each level, and leaves it by `exit`.
fn unwinding(exit: &str) -> Box<dyn Instance> {
    let work = "(f64.sqrt) (f64.div (global.get $x))".repeat(16_000);
    let unwind = format!(
        "(global $x (mut f64) (f64.const 3)) (func $same (param f64) (result f64) (local.get 0))
        (func $unwind (param $depth i32) (result f64)
            (if (i32.eqz (local.get $depth)) (then (return (f64.const 7))))
            (call $unwind (i32.sub (local.get $depth) (i32.const 1))) {work} {exit})"
    );
    start(&unwind, "(drop (call $unwind (local.get $command))) (i32.const 0)")
}

#[test]
fn work_on_the_way_out_of_a_recursion_is_interrupted() {
    for exit in [
        "",
        "(return)",
        "(br 0)",
        "(br_if 0 (local.get $depth)) (unreachable)",
        "(block (param f64) (result f64) (br_table 0 1 (local.get $depth))) (unreachable)",
        "(block (param f64) (result f64) (br_table 0 1 1 0 (i32.ne (local.get $depth) (i32.const 0)))) (unreachable)",
        "(return_call $same)",
    ] {
        let mut instance = unwinding(exit);
        let mut unwind = |depth, budget| instance.call(&mut host(|_, _, _| Ok(0)), &words(depth), budget);
        assert_eq!(unwind(1, BUDGET), Ok(0), "{exit}");
        let fault = unwind(3000, Some(Duration::from_millis(5))).unwrap_err();
        assert_eq!(fault.kind, FaultKind::OutOfTime, "{exit}");
        assert!(fault.backtrace.iter().any(|frame| frame.function == "unwind"), "{exit}: it ran to its end");
    }
}

#[test]
fn time_in_which_the_thread_does_not_run_is_not_charged() {
    let mut instance = start("", &format!("{} (i32.const 3)", "(call $trap_Print (i32.const 0))".repeat(4)));
    // Another thread burns more than the budget meanwhile, so the ticks keep coming.
    let mut waiting = host(|_, _, _| {
        let other = std::thread::spawn(|| call(&mut *start("", "(loop (br 0)) (i32.const 0)"), 0));
        assert_eq!(other.join().unwrap().unwrap_err().kind, FaultKind::OutOfTime);
        Ok(0)
    });
    assert_eq!(instance.call(&mut waiting, &words(0), BUDGET), Ok(3));
}

#[test]
fn each_call_has_a_budget_of_its_own() {
    let count_down = "(loop (br_if 0 (local.tee $command (i32.sub (local.get $command) (i32.const 1))))) (i32.const 0)";
    let mut instance = start("", count_down);
    assert!((0..500).all(|_| call(&mut *instance, 1_000_000).is_ok()));
    assert_eq!(instance.call(&mut host(|_, _, _| Ok(0)), &words(500_000_000), None), Ok(0));
}

struct Reentering;

impl Traps for Reentering {
    fn trap(&mut self, _number: u32, arguments: &[i32], caller: &mut dyn Caller) -> Result<i32, Fault> {
        caller.reenter(self, &words(arguments[0]))
    }
}

#[test]
fn a_trap_may_enter_again_but_not_without_end() {
    let nest = "(if (result i32) (local.get $command)
        (then (i32.add (i32.const 1) (call $trap_Cvar_VariableIntegerValue (i32.sub (local.get $command) (i32.const 1)))))
        (else (i32.const 0)))";
    assert_eq!(start("", nest).call(&mut Reentering, &words(10), BUDGET), Ok(10));
    assert_eq!(start("", nest).call(&mut Reentering, &words(-1), BUDGET).unwrap_err().kind, FaultKind::StackOverflow);
}

#[test]
fn a_checkpoint_holds_grown_memory_and_private_globals() {
    let globals = "(global i32 (i32.const 5)) (global $n (mut i64) (i64.const 0)) (global $x (mut f32) (f32.const 1))
        (global (mut v128) (v128.const i64x2 1 2)) (global (mut f64) (f64.const -nan:0x123))";
    let step = "(global.set $n (i64.add (global.get $n) (i64.const 0x100000001)))
        (global.set $x (f32.mul (global.get $x) (f32.const 2)))
        (i32.store (i32.shl (memory.grow (i32.const 1)) (i32.const 16)) (i32.trunc_f32_s (global.get $x)))
        (i32.wrap_i64 (i64.shr_u (global.get $n) (i64.const 32)))";
    let (mut original, mut copy) = (start(globals, step), start(globals, step));
    let (mut image, mut copy_image) = (Image::default(), Image::default());
    assert_eq!([call(&mut *original, 0), call(&mut *original, 0)], [Ok(1), Ok(2)]);
    assert!(original.capture(&mut image));
    copy.resume(&image).unwrap();

    assert_eq!([call(&mut *original, 0), call(&mut *copy, 0)], [Ok(3), Ok(3)]);
    assert!(original.capture(&mut image) && copy.capture(&mut copy_image));
    assert!(image == copy_image && image.globals.len() == 4 && image.memory.len() == 19 << 16);
}

#[test]
fn a_checkpoint_of_something_else_is_refused() {
    for (bytes, globals) in [(0, 0), ((16 << 16) + 1, 0), (16 << 16, 1), (2 * MEMORY_LIMIT, 0)] {
        let image = Image { memory: vec![0; bytes], globals: vec![0; globals] };
        assert!(start("", "unreachable").resume(&image).is_err(), "{bytes} bytes, {globals} globals");
    }
}

#[test]
fn dropping_an_instance_frees_its_address_space() {
    // Each reserves over 4 GiB, so that 40,000 would not fit in the 128 TiB that a process has.
    let program = compile(&assemble("", "(memory.grow (i32.const 1))")).unwrap();
    assert!((0..40_000).all(|_| call(&mut *program.instantiate(MEMORY_LIMIT).unwrap(), 0) == Ok(16)));
}
