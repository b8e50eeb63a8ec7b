//! Competitive play. It is four mods in one module, and each can be used without the others.
//!
//! The movement is predicted only by `promode-cgame`. A stock client can play, but its view will jerk.

mod armor;
mod physics;
mod referee;
mod statistics;

pub use armor::TieredArmor;
pub use physics::ProPhysics;
pub use referee::Referee;
pub use statistics::Statistics;

baseq3::export!(ProPhysics, TieredArmor, Referee, Statistics, name = "promode");
