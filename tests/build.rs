//! Compiles the tests' own Rust modules.

#[path = "../host/native/build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    guests::provide(&[("wayward", "WAYWARD_WASM"), ("hooked", "HOOKED_WASM")], None)
}
