//! A file that cannot be translated is refused, with the offset and the reason.

use fragbox_tests::qvm::random_program;
use fragbox_tests::seeded;
use proptest::prelude::Rng;

use super::*;

fn refusal(file: &[u8]) -> String {
    RUNTIME.compile(file.into()).err().expect("it is refused").to_string()
}

#[test]
fn each_kind_of_damage_is_named_and_placed() {
    let sound = Assembly::new("enter 8 const 1 leave 8").file(1);
    let with = |at: usize, bytes: &[u8]| [&sound[..at], bytes, &sound[at + bytes.len()..]].concat();
    let of = |text: &str| Assembly::new(text).file(1);
    let cases = [
        (sound[..18].to_vec(), "offset 18, the file is truncated"),
        (sound[..40].to_vec(), "offset 8, the header puts the code at bytes 32 to 48"),
        (with(4, &i32::MAX.to_le_bytes()), "offset 4, 2147483647 instructions"),
        (with(4, &[9]), "offset 48, the code is truncated"),
        (with(24, &[0xFF; 4]), "offset 24, the literal length is negative"),
        (with(28, &i32::MAX.to_le_bytes()), "offset 28, it asks for"),
        (with(37, &[200]), "offset 37, instruction 1 has the unknown opcode 200"),
        (of("const 1 enter 8"), "offset 32, the code does not start with ENTER"),
        (of("enter -8 push leave -8"), "offset 32, instruction 0 makes a frame"),
        (of("enter 8 add"), "offset 37, instruction 1 underflows"),
        (of(&format!("enter 8 {}", "push ".repeat(300))), "instruction 257 overflows"),
        (of("enter 8 push leave 12"), "offset 38, instruction 2 leaves a frame of 8 bytes by 12"),
        (of("enter 8 push"), "instruction 1 is its function's last"),
        (of("enter 8 push push eq 77 push leave 8"), "offset 39, instruction 3 jumps to 77"),
        (of("enter 8 const f jump enter 8 f: push leave 8"), "outside its function"),
        (of("enter 8 const 2 call leave 8"), "calls 2, where no function starts"),
        (of("enter 8 again: push const again jump"), "two depths"),
        (
            of(&format!("enter 8 {} {} end: leave 8", "push ".repeat(200), "push push eq end ".repeat(50))),
            "instruction 0 starts a function that carries 10000 operands",
        ),
    ];
    for (file, reason) in cases {
        let refusal = refusal(&file);
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_file_that_would_grow_too_large_is_refused() {
    let of = |functions| Assembly::new(&"enter 8 push leave 8 ".repeat(functions)).file(1);
    assert!(fragbox_wasmtime::translate(&of(20_000), None).is_ok());
    assert!(
        fragbox_wasmtime::translate(&of(40_000), None).unwrap_err().to_string().contains("past 16777216 operations")
    );
}

#[test]
fn a_cgame_is_not_taken_for_a_game() {
    let calls = "trap_AddCommand(0) pop trap_UpdateScreen() pop trap_R_ClearScene() pop trap_R_RenderScene(0)";
    let file = Assembly::new(&format!("enter 16 {calls} leave 16")).file(2);
    assert!(refusal(&file).contains("cgame_v1"));
    assert!(RUNTIME.for_cgames().compile(file.into()).unwrap().info().imports_trap("trap_R_RenderScene"));
}

#[test]
fn menus_are_taken_for_neither_side() {
    // The menus' traps 3, 5 to 7, 12 to 14 and 16 to 22.
    let calls = "-4(0, 0) -6(0, 0, 0) -7(0, 0) -8(0) -13(0, 0) -14(0, 0, 0) -15(0, 0, 0) -17(0) -18(0, 0, 0, 0) \
        -19(0) -20(0) -21(0) -22() -23(0)";
    let file = Assembly::new(&format!("enter 32 {} push leave 32", calls.replace(')', ") pop"))).file(2);
    assert!(refusal(&file).contains("neither a game nor a cgame"));
    assert_eq!(fragbox_wasmtime::inspect(&file).refusal.unwrap().to_string(), refusal(&file));
}

#[test]
fn another_game_on_the_same_engine_is_refused() {
    // How many arguments Tremulous passes to its traps from 0. From 20 on they are not Quake III's.
    let counts = [
        1, 1, 0, 4, 1, 2, 1, 3, 0, 3, 3, 3, 3, 1, 2, 5, 2, 2, 2, 3, 2, 3, 2, 2, 2, 7, 2, 2, 2, 2, 2, 1, 1, 4, 3, 2, 2,
        4, 1, 1,
    ];
    let call = |(number, count): (i32, usize)| format!("{}({}) pop ", !number, vec!["0"; count].join(", "));
    let calls: String = (0..).zip(counts).map(call).collect();
    assert!(refusal(&Assembly::new(&format!("enter 64 {calls} push leave 64")).file(2)).contains("another game"));
}

#[test]
fn a_mutated_file_is_refused_or_becomes_valid_wasm() {
    let (mut random, mut taken) = (seeded(9), 0);
    for _ in 0..30 {
        let file = Assembly::new(&random_program(&mut random, 4)).file(2);
        for _ in 0..60 {
            let mut mutated = file.clone();
            for _ in 0..=random.next_u32() % 3 {
                let (at, choice) = (random.next_u32() as usize % file.len(), random.next_u32());
                mutated[at] = [choice as u8, choice as u8 % 60, 0, 0xFF][choice as usize >> 30];
            }
            match fragbox_wasmtime::inspect(&mutated).refusal {
                None => taken += 1,
                Some(refusal) => assert!(refusal.to_string().contains("QVM"), "{refusal}"),
            }
        }
    }
    assert!((100..1700).contains(&taken), "{taken} were taken");
}

/// Each would take minutes if some part of the work grew with the square of its size.
#[test]
fn huge_functions_of_awkward_shapes_are_translated() {
    const COUNT: usize = 20_000;
    let each = |line: &dyn Fn(usize) -> String| (0..COUNT).map(line).collect::<Vec<_>>().join(" ");
    let test = "local 16 load4 push eq";
    let shapes = [
        each(&|_| format!("{test} end")),
        each(&|n| format!("l{n}: {test} end")) + " " + &each(&|n| format!("{test} l{}", COUNT - 1 - n)),
        each(&|n| format!("local 16 load4 const table add load4 jump l{n}:"))
            + &format!(" .data table: {} .code", each(&|n| format!("l{n}"))),
    ];
    for shape in shapes {
        let file = Assembly::new(&format!("enter 8 {shape} end: push leave 8")).file(1);
        let wasm = fragbox_wasmtime::translate(&file, None).unwrap();
        assert!(wasm.len() < 20 * file.len(), "{} bytes from {}", wasm.len(), file.len());
    }
}
