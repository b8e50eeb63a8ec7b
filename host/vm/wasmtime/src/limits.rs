//! What a module may not exceed. Each is many times what baseq3 needs.

use std::time::Duration;

/// The size of its file, debugging information included.
pub const MAX_FILE_BYTES: usize = fragbox_module::MAX_MODULE_BYTES;
/// The size of all its code.
pub const MAX_CODE_BYTES: usize = 16 << 20;
/// How many functions it defines.
pub const MAX_FUNCTIONS: usize = 100_000;
/// The size of one function.
pub const MAX_FUNCTION_BYTES: usize = 2 << 20;
/// The locals of one function.
pub const MAX_LOCALS: usize = 20_000;
/// How many imports it has.
pub const MAX_IMPORTS: usize = 1000;
/// How many globals it has.
pub const MAX_GLOBALS: usize = 1000;
/// The entries of all its tables. A translated QVM has one for each instruction.
pub const MAX_TABLE_ENTRIES: usize = fragbox_qvm::MAX_INSTRUCTIONS;
/// The CPU time that compiling it may take, over all cores.
pub const COMPILE_TIME: Duration = Duration::from_secs(30);
/// The memory that compiling it may take.
pub const COMPILE_MEMORY_BYTES: usize = 2 << 30;
/// The machine stack of one call, with its traps and the calls that they make.
pub const STACK_BYTES: usize = fragbox_module::STACK_LIMIT;
/// How deeply `vmMain` may be entered again from traps.
pub const MAX_REENTRIES: usize = 32;
