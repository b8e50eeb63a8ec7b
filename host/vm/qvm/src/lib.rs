//! Translates Quake III's bytecode to a wasm module, which then runs like any other.
//!
//! | Stage | Gives |
//! |---|---|
//! | `file` | The header, the instructions, and where each function starts |
//! | `fit` | Whether it is a game or a cgame |
//! | `flow` | A function's blocks, the depth of its operand stack, and its jump tables |
//! | `lower` | Each block as the typed operations of `ir`, with short loops and small callees merged in |
//! | `slots` | Which words of a frame live in wasm locals |
//! | `layout` | The blocks as wasm's nested blocks and loops |
//! | `body`, `routines`, `module` | The wasm |
//!
//! Its tests are in `tests/`, since they run what it writes.
#![warn(missing_docs)]

mod body;
mod file;
mod fit;
mod flow;
mod ir;
mod layout;
mod lower;
mod module;
mod names;
mod opcode;
mod routines;
mod slots;
mod syscalls;

pub use file::{MAX_INSTRUCTIONS, Malformed, Qvm};
pub use opcode::Opcode;
pub use syscalls::Side;

/// Raise this when a file would be translated differently, or refused. It is part of every cache key.
pub const REVISION: u32 = 5;

/// A custom section that marks a module as a translated QVM.
pub const MARK_SECTION: &str = "fragbox.qvm";

impl Qvm<'_> {
    /// The same program as wasm. `map` is the text of its `.map` file, which names its functions, or else empty.
    pub fn translate(&self, side: Side, map: &[u8]) -> Result<Vec<u8>, Malformed> {
        let program = lower::program(self, side)?;
        Ok(module::encode(self, &program, &names::of(self, map)))
    }

    /// Whether `map` is of this build, so that a translation would take its names.
    pub fn is_named_by(&self, map: &[u8]) -> bool {
        !names::of(self, map).is_empty()
    }
}
