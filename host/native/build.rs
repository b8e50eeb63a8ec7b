//! Compiles the built-in modules, for the binaries to embed.

#[path = "build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    guests::provide(
        &[
            ("mod-baseq3", "FRAGBOX_BASEQ3_WASM"),
            ("mod-instagib", "FRAGBOX_INSTAGIB_WASM"),
            ("fragbox-botlib", "FRAGBOX_BOTLIB_WASM"),
            ("plugin-instagib", "FRAGBOX_PLUGIN_INSTAGIB_WASM"),
            ("plugin-vampire", "FRAGBOX_PLUGIN_VAMPIRE_WASM"),
        ],
        guests::prebuilt(),
    )
}
