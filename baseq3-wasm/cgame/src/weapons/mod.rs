//! Weapons in the hand, and what comes out of them.

mod held;
mod impact;
mod missile;
mod select;

pub(crate) use held::Gun;
pub(crate) use select::AmmoWarning;
