//! The tests that need wasmtime and no game data. They are one binary, since each takes long to link.

mod binary;
mod client;
mod golden;
mod hosting;
mod kit;
mod limits;
mod modules;
mod net;
mod operating;
mod profiling;
mod qvm;
mod rights;
mod rogue;
mod runtime;
mod shipped_plugins;
mod swapping;
