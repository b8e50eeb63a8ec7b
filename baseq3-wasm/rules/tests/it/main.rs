//! The rules against worked answers.

mod geometry;
mod movement;
mod numbers;
mod pickups;
mod room;
mod tables;
mod things;
mod weapons;
