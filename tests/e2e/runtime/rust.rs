//! What the SDK and the runtime together tell the author of a Rust module.

use fragbox_abi::game::{GameCall, TRAPS};
use fragbox_abi::param::{OutArray, Param, Text};
use fragbox_module::FaultKind;

use super::*;
use crate::modules::WAYWARD;

pub fn program() -> &'static dyn Program {
    static PROGRAM: LazyLock<Arc<dyn Program>> = LazyLock::new(|| compile(WAYWARD).unwrap());
    &**PROGRAM
}

fn fault_of(command: &str, memory_limit: usize) -> Fault {
    fault_in(program(), command, memory_limit)
}

pub fn fault_in(program: &dyn Program, command: &str, memory_limit: usize) -> Fault {
    let mut host = host(|number, words, caller| match TRAPS.iter().find(|trap| trap.number == number).unwrap().name {
        "trap_Argc" => Ok(1),
        "trap_Argv" => caller.memory().write_text(OutArray::from_word(words[1]), 99, command.as_bytes()).map(|()| 0),
        "trap_Error" => {
            Err(Fault::new(FaultKind::Error, String::from_utf8_lossy(caller.memory().text(Text::from_word(words[0]))?)))
        }
        _ => Ok(0),
    });
    let mut instance = program.instantiate(memory_limit).unwrap();
    instance.call(&mut host, &GameCall::Init { time: 0, seed: 0, restart: false }.to_words(), None).unwrap();
    instance.call(&mut host, &GameCall::ConsoleCommand.to_words(), None).unwrap_err()
}

/// File and line of the text in the module's source.
fn place_of(text: &str) -> String {
    let line = include_str!("../../wayward/src/lib.rs").lines().position(|line| line.contains(text)).unwrap() + 1;
    format!("tests/wayward/src/lib.rs:{line}")
}

#[test]
fn a_panic_has_its_message_and_a_backtrace_from_the_modules_own_code() {
    let fault = fault_of("panic", MEMORY_LIMIT);
    assert!(fault.message.starts_with(&format!("panicked at {}", place_of("table[index]"))), "{fault}");
    assert!(fault.message.ends_with("the len is 3 but the index is 6"), "{fault}");
    let frames: Vec<_> = fault.backtrace.iter().map(ToString::to_string).collect();
    let expected = [("look_up", "table[index]"), ("wayward::ammo_of", "look_up(black_box"), ("obey", "\"panic\" =>")];
    for (frame, (function, text)) in frames.iter().zip(expected) {
        assert!(frame.ends_with(&format!("{function} at {}", place_of(text))), "{frames:#?}");
    }
    assert!(frames.last().unwrap().starts_with("vmMain") && !frames.concat().contains("rustc"), "{frames:#?}");
}

#[test]
fn the_small_line_table_says_what_dwarf_does() {
    let with_dwarf = include_bytes!(env!("WAYWARD_WASM_WITH_DWARF"));
    assert_eq!(fault_in(&*compile(with_dwarf).unwrap(), "panic", MEMORY_LIMIT), fault_of("panic", MEMORY_LIMIT));
    assert!(WAYWARD.len() < with_dwarf.len() / 4);
}

#[test]
fn exhaustion_is_called_by_its_name() {
    assert_eq!(fault_of("recurse", MEMORY_LIMIT).kind, FaultKind::StackOverflow);
    assert_eq!(fault_of("hoard", MEMORY_LIMIT).kind, FaultKind::OutOfMemory);
    assert_eq!(fault_of("overreach", usize::MAX).message, "an allocation of 2147418112 bytes failed");
}

#[test]
fn a_module_holds_no_path_of_the_machine_that_built_it() {
    let text = String::from_utf8_lossy(WAYWARD);
    assert!(!text.contains(env!("CARGO_MANIFEST_DIR")) && !text.contains("registry/src"));
}
