//! `fragbox-runtime` alone, with closures in the place of a server.

mod baseline;
mod cache;
mod calls;
mod loading;
mod reference;
mod rust;

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use fragbox_abi::CallWords;
use fragbox_module::{Caller, CompileError, Compiler, Fault, Instance, Program, Traps};
use fragbox_wasmtime::Runtime;

use crate::modules::assemble;

const MEMORY_LIMIT: usize = 16 << 20;
const BUDGET: Option<Duration> = Some(Duration::from_millis(50));

fn compile(wasm: &[u8]) -> Result<Arc<dyn Program>, CompileError> {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new(None, None).unwrap());
    RUNTIME.compile(wasm.into())
}

fn start(declarations: &str, body: &str) -> Box<dyn Instance> {
    compile(&assemble(declarations, body)).unwrap().instantiate(MEMORY_LIMIT).unwrap()
}

fn words(command: i32) -> CallWords {
    std::array::from_fn(|index| if index == 0 { command } else { 0 })
}

struct Host<F>(F);

fn host<F: FnMut(u32, &[i32], &mut dyn Caller) -> Result<i32, Fault>>(traps: F) -> Host<F> {
    Host(traps)
}

impl<F: FnMut(u32, &[i32], &mut dyn Caller) -> Result<i32, Fault>> Traps for Host<F> {
    fn trap(&mut self, number: u32, words: &[i32], caller: &mut dyn Caller) -> Result<i32, Fault> {
        self.0(number, words, caller)
    }
}

/// Calls with a host that answers 0 to everything.
fn call(instance: &mut dyn Instance, command: i32) -> Result<i32, Fault> {
    instance.call(&mut host(|_, _, _| Ok(0)), &words(command), BUDGET)
}
