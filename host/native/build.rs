//! Compiles the built-in modules, for the binaries to embed.

#[path = "build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    guests::provide(
        &[
            ("mod-baseq3", "FRAGBOX_BASEQ3_WASM"),
            ("mod-instagib", "FRAGBOX_INSTAGIB_WASM"),
            ("fragbox-botlib", "FRAGBOX_BOTLIB_WASM"),
            ("plugin-admin", "FRAGBOX_PLUGIN_ADMIN_WASM"),
            ("plugin-balance", "FRAGBOX_PLUGIN_BALANCE_WASM"),
            ("plugin-instagib", "FRAGBOX_PLUGIN_INSTAGIB_WASM"),
            ("plugin-mapvote", "FRAGBOX_PLUGIN_MAPVOTE_WASM"),
            ("plugin-stats", "FRAGBOX_PLUGIN_STATS_WASM"),
            ("plugin-vampire", "FRAGBOX_PLUGIN_VAMPIRE_WASM"),
            ("plugin-webhook", "FRAGBOX_PLUGIN_WEBHOOK_WASM"),
            ("plugin-welcome", "FRAGBOX_PLUGIN_WELCOME_WASM"),
        ],
        guests::prebuilt(),
    )
}
