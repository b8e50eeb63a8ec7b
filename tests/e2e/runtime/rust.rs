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
    assert!(frames.len() == 5 && frames[4].ends_with("frames of the SDK)"), "{frames:#?}");
}

#[test]
fn a_panic_inside_the_sdk_leads_with_the_line_that_called_it() {
    let frames: Vec<_> = fault_of("misuse", MEMORY_LIMIT).backtrace.iter().map(ToString::to_string).collect();
    assert!(frames[0].ends_with(&place_of("\"misuse\" =>")), "{frames:#?}");
    let last = frames.last().unwrap();
    assert!(last.contains("the SDK, which failed in") && last.contains("sdk/guest/src/topic.rs:"), "{frames:#?}");
}

/// The backtrace of a module with no line tables whose functions have these names, the innermost first.
fn backtrace_through(names: &[&str]) -> Vec<String> {
    let function = |(depth, name): (usize, _)| match depth {
        0 => format!(r#"(func $f0 (@name "{name}") unreachable)"#),
        _ => format!(r#"(func $f{depth} (@name "{name}") (call $f{}))"#, depth - 1),
    };
    let functions: String = names.iter().enumerate().map(function).collect();
    let mut instance = start(&functions, &format!("(call $f{}) (i32.const 0)", names.len() - 1));
    call(&mut *instance, 0).unwrap_err().backtrace.iter().map(ToString::to_string).collect()
}

#[test]
fn the_sdks_frames_are_folded_unless_they_are_all_there_is() {
    let hook = "<baseq3_extra::Mine as baseq3::Mod>::frame";
    let folded = backtrace_through(&["mine::a", "<&baseq3::Game>::b", "core::c", hook, "fragbox_guest::d"]);
    assert_eq!(folded, ["mine::a", "(2 frames of the SDK)", hook, "(2 frames of the SDK)"]);
    for whole in [["baseq3::a", "core::b", "baseq3::c"], ["G_Damage", "std::a", "std::b"]] {
        assert_eq!(backtrace_through(&whole), [&whole[..], &["vmMain"]].concat());
    }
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
