//! The rules against answers worked out by hand.

mod geometry;
mod movement;
mod numbers;
mod pickups;
mod room;
mod weapons;
