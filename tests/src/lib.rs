//! What the end-to-end and conformance tests share.
//!
//! A [`Sim`] is a server and its players on a simulated network, in virtual time. A [`Process`] is a real program,
//! and a [`Remote`] is a player on a real socket. A [`Crowd`] is many.
#![warn(missing_docs)]

mod crowd;
mod hosting;
mod link;
mod player;
mod process;
mod programs;
pub mod qvm;
mod remote;
mod screen;
mod sim;
mod web;

pub use crowd::{Crowd, Tally};
pub use hosting::{Site, TOKEN};
pub use link::{Conditions, seeded};
pub use player::{Pilot, Player};
pub use process::*;
pub use programs::*;
pub use remote::Remote;
pub use screen::Screen;
pub use sim::{ARENA, RUNTIME, Route, Sim, address};
pub use web::Web;
