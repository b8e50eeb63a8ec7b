//! The protocol against recorded traffic, against itself, and against noise.

mod channel;
mod recorded;
mod round_trip;
mod text;
