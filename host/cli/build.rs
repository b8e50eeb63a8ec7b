//! Compiles the built-in modules, for the binary to embed.

#[path = "build/guests.rs"]
mod guests;

fn main() -> std::process::ExitCode {
    // For packagers, who may build the modules elsewhere.
    println!("cargo::rerun-if-env-changed=FRAGBOX_PREBUILT_MODULES");
    let prebuilt = std::env::var_os("FRAGBOX_PREBUILT_MODULES").map(Into::into);
    guests::provide(&[("mod-baseq3", "FRAGBOX_BASEQ3_WASM"), ("mod-instagib", "FRAGBOX_INSTAGIB_WASM")], prebuilt)
}
