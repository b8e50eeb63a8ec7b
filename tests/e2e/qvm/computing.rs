//! A translation computes what the bytecode says.

use fragbox_tests::qvm::{VARIABLES, random_program};
use fragbox_tests::seeded;
use proptest::prelude::Rng;

use super::evaluator::Evaluator;
use super::*;

/// The result of a `vmMain` with this body and a frame of 64 bytes. Its command is at 72.
fn run(body: &str, rest: &str) -> Result<i32, Fault> {
    call(&mut *start(&Assembly::new(&format!("enter 64 {body} leave 64 {rest}")).file(1)), &[0])
}

/// `FRAGBOX_QVM_PROGRAMS` asks for more.
#[test]
fn random_programs_agree_with_the_evaluator() {
    let programs = std::env::var("FRAGBOX_QVM_PROGRAMS").map_or(100, |count| count.parse().unwrap());
    let mut random = seeded(7);
    for number in 0..programs {
        let main = "enter 24 const fuel const 200 store4 f0(@32, @36, variables) leave 24";
        let text = format!("{main} {}", random_program(&mut random, 5));
        let program = Assembly::new(&text);
        let variables = program.label("variables")..program.label("variables") + VARIABLES;
        let (mut instance, mut evaluator) = (start(&program.file(1 + number % 2)), Evaluator::new(&program));
        for _ in 0..4 {
            let arguments = [random.next_u32() as i32, random.next_u32() as i32 % 4];
            let agrees = call(&mut *instance, &arguments) == Ok(evaluator.call(&arguments))
                && instance.memory().bytes()[variables.clone()] == evaluator.memory[variables.clone()];
            assert!(agrees, "program {number} differs for {arguments:?}:\n{text}");
        }
    }
}

#[test]
fn the_habits_of_old_mods_work() {
    let nested = "a: enter 30016 local 8 const 5 store4 b() leave 30016 b: enter 30016 c() leave 30016
        c: enter 30016 memset(&20, 1, 29000) pop local 28000 load4 leave 30016";
    let cases = [
        ("a wild pointer is masked", "const word const 1073741824 add load4", ".data word: 7", 7),
        ("null can be written", "const 0 const 9 store4 const 0 load4", "", 9),
        ("the last address holds a word", "const -1 const 258 store4 const -1 load4", "", 258),
        ("the stack is not held to 64 KiB", "a()", nested, 0x0101_0101),
        (
            "strncpy may overlap",
            "strncpy(tail, text, 4) pop const tail load4",
            ".data text: 16909060 tail: 0",
            16_909_060,
        ),
        ("memset gives its destination", "memset(4, 0, 0)", "", 4),
        ("a missing return gives the last result", "f()", "f: enter 8 trap_Argc() pop push leave 8", WORD_COUNT),
        (
            "an unset local holds what it did",
            "f() pop f() pop f()",
            "f: enter 12 local 8 local 8 load4 const 1 add store4 local 8 load4 leave 12",
            3,
        ),
        (
            "arguments may be stored without ARG, and read back",
            "local 8 const 20 store4 const f call pop local 8 load4",
            "f: enter 8 local 16 local 16 load4 const 1 add store4 trap_Argc() leave 8",
            21,
        ),
        ("junk may follow a return", "const 1", "add undefined const 99999 jump", 1),
        (
            "no pointer leads to a bot library that is never set up",
            "const -305 call const -551 not not call add",
            "",
            WORD_COUNT,
        ),
        ("an unknown trap is no fault until it is called", "const 2", "f: enter 8 const -702 call leave 8", 2),
    ];
    for (habit, body, rest, expected) in cases {
        assert_eq!(run(body, rest), Ok(expected), "{habit}");
    }
}

#[test]
fn a_call_from_a_trap_runs_below_the_frame() {
    let body = "local 20 local 72 load4 const 100 add store4 memset(&24, 0, 4) pop
        local 72 load4 const 3 eq done
        local 72 load4 const 1 add arg 8 const trap_DropClient call pop
        done: local 20 load4 local 20 add";
    let mut instance = start(&Assembly::new(&format!("enter 64 {body} leave 64")).file(2));
    let outermost = Ok(100 + (128 << 10) - 60 - 64 + 20);
    assert_eq!([call(&mut *instance, &[0]), call(&mut *instance, &[0])], [outermost.clone(), outermost]);
}

#[test]
fn the_arithmetic_syscalls_are_right() {
    let data =
        ".data angles: 30.0 60.0 90.0 unit: 0.6 0.0 0.8 a: 1.0 2.0 0.0 0.0 1.0 0.0 0.0 0.0 3.0 out: 0 0 0 0 0 0 0 0 0";
    let cases: [(&str, &[f32]); 7] = [
        ("const out sin(1.0) store4", &[0.841_470_96]),
        ("const out cos(1e30) store4", &[f64::from(1e30_f32).cos() as f32]),
        ("const out atan2(1.0, -1.0) store4", &[2.356_194_5]),
        ("MatrixMultiply(a, a, out) pop", &[1.0, 4.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 9.0]),
        ("Perpendicular(out, unit) pop", &[0.0, 1.0, 0.0]),
        ("AngleVectors(angles, out, 0, 0) pop", &[0.433_012_7, 0.75, -0.5]),
        ("AngleVectors(angles, 0, out, unit) pop", &[-0.25, -0.433_012_7, -0.866_025_4]),
    ];
    for (body, expected) in cases {
        let program = Assembly::new(&format!("enter 32 {body} push leave 32 {data}"));
        let mut instance = start(&program.file(1));
        call(&mut *instance, &[]).unwrap();
        let got: [f32; 9] = instance.memory().read_at(program.label("out") as u32).unwrap();
        assert!(got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-6), "{body}: {got:?}");
    }
}

#[test]
fn what_stops_the_original_engine_is_a_fault() {
    let cases = [
        ("const 1 local 72 load4 divi", "", "divide by zero"),
        ("const 1 not not call", "", "bad function pointer"),
        ("const 99999 not not call", "", "bad function pointer"),
        ("const -702 call", "", "Bad system trap: 701"),
        ("const -702 not not call", "", "Bad system trap"),
        ("const 99999 not not jump const 1", "", "computed jump"),
        ("const 8 const 4 blockcopy 100000000 push", "", "out of bounds"),
        ("f()", "f: enter 8 f() leave 8", "nested too deeply"),
    ];
    for (body, rest, message) in cases {
        let fault = run(body, rest).unwrap_err();
        assert!(fault.message.contains(message), "{body}: {fault}");
    }
}

#[test]
fn a_large_memory_has_its_stack_at_the_top() {
    let mut program = Assembly::new("enter 8 local 0 leave 8");
    program.zeros = 38 << 20;
    assert_eq!(call(&mut *start(&program.file(1)), &[]), Ok((64 << 20) - 68));
}
