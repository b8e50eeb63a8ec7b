//! Noticing enemies, and fighting them.

pub(crate) mod aim;
pub(crate) mod arsenal;
pub(crate) mod footwork;
pub(crate) mod senses;
