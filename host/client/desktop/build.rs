//! Compiles the built-in cgame, for the binary to embed.

#[path = "../../native/build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    guests::provide(&[("mod-baseq3-cgame", "FRAGBOX_CGAME_WASM")], guests::prebuilt())
}
