//! The game, played on the real server and on maps that the tests build.

mod clients;
mod combat;
mod commands;
mod flags;
mod hooks;
mod items;
mod log;
mod modes;
mod odd_maps;
mod stage;
mod swaps;
mod votes;
mod weapons;
