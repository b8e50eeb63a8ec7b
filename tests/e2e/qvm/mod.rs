//! QVMs: what their translations compute, which files are refused, and how a server runs them.

mod bots;
mod computing;
mod evaluator;
mod refusing;
mod serving;

use fragbox_abi::param::Text;
use fragbox_module::{Caller, Compiler, Fault, FaultKind, Instance, Traps};
use fragbox_tests::RUNTIME;
use fragbox_tests::qvm::Assembly;

/// What [`Host`] answers to `trap_Argc`.
const WORD_COUNT: i32 = 3;

/// Answers every trap with [`WORD_COUNT`], but enters `vmMain` again for `trap_DropClient`, with the client as its command.
struct Host;

impl Traps for Host {
    fn trap(&mut self, number: u32, words: &[i32], caller: &mut dyn Caller) -> Result<i32, Fault> {
        match number {
            1 => {
                Err(Fault::new(FaultKind::Error, String::from_utf8_lossy(caller.memory().text(Text(words[0] as u32))?)))
            }
            16 => caller.reenter(self, &[words[0]; 13]),
            _ => Ok(WORD_COUNT),
        }
    }
}

fn start(file: &[u8]) -> Box<dyn Instance> {
    RUNTIME.compile(file.into()).unwrap().instantiate(128 << 20).unwrap()
}

fn call(instance: &mut dyn Instance, arguments: &[i32]) -> Result<i32, Fault> {
    instance.call(&mut Host, &std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0)), None)
}
