//! States as differences from a reference that both ends hold.

pub mod entity;
mod field;
pub mod player;
pub mod usercmd;
