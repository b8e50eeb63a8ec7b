//! Compiles the tests' own Rust module.

#[path = "../host/cli/build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    guests::provide(&[("wayward", "WAYWARD_WASM")], None)
}
