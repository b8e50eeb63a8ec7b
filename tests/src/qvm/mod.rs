//! QVMs for tests to run: an assembler, and random programs for it.

mod assembler;
mod random;

pub use assembler::Assembly;
pub use random::{VARIABLES, random_program};
