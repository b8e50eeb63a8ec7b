# Run these through ./x, which finds the compiler for wasm.

set positional-arguments

export PROPTEST_RNG_SEED := env("PROPTEST_RNG_SEED", "1")

guest_rustc := env("FRAGBOX_GUEST_RUSTC", "rustc")
guest_flags := "--target wasm32-unknown-unknown --target-dir target/guest"
release_only := "fragbox fragbox-desktop fragbox-native fragbox-render fragbox-wasmtime fragbox-tests"
mods := `for folder in mods/*/; do printf -- '-p mod-%s ' "$(basename "$folder")"; done`
plugins := `for folder in plugins/*/; do printf -- '-p plugin-%s ' "$(basename "$folder")"; done`

# List the recipes
help:
    @just --list --unsorted --list-heading '' --list-prefix './x '

# Play a match of bots on the built-in arena, on loopback
run *args: server
    target/release/fragbox serve +set net_ip 127.0.0.1 +set bot_minplayers 4 "$@"

# Play against bots in a window, on the built-in arena
play *args: client
    target/release/fragbox-client +set bot_minplayers 4 +map arena "$@"

# Build target/release/fragbox and fragbox-client, target/mods/NAME.wasm and target/plugins/NAME.wasm
build: client modules

# Make an archive under target/dist that runs with no checkout
dist: build
    scripts/dist

# Show a live swap, a refused module, a fault survived and its replay
demo: server modules
    scripts/demo

# Compare the server's CPU time, memory and start-up with ioq3ded's (a quarter of an hour)
bench *args: (_bench "peers" args)

# Measure the pause of a swap, memory over many swaps, and the cost of being ready to undo a fault
bench-recovery: (_bench "recovery")

# Play an old mod's bots here and on ioq3ded: FOLDER MINUTES GAMETYPE MAP...
bench-mod-bots *args: (_bench "mod_bots" args)

# Play a day in virtual time, and fail if memory or open files grow
bench-day *module: (_bench "day" module)

# Play for 30 minutes with 64 players, 10 % loss, swaps, faults and map changes
soak minutes="30": server modules (_bench "soak" minutes)

# Fuzz the parsers, for ten minutes of CPU time each (needs cargo-fuzz)
fuzz *names:
    scripts/fuzz "$@"

# Measure the time from saving a mod's source to its being live
bench-save: server
    scripts/bench-save

# Compare the client's frame rate and its cgame's time with the stock client's, on one demo
bench-client: client
    unshare -rn sh -c 'ip link set lo up && exec scripts/bench-client'

# Wasmtime and wgpu are slow to compile, so whatever links either is built in the release profile alone.

# Run every test that needs no game data and no graphics driver
test *args:
    cargo test --workspace {{ prepend("--exclude ", release_only) }} -- "$@"
    cargo test --release -p fragbox-tests -- "$@"

# Run the tests against Debian's client, server and maps, in a network of their own, and the renderer's
conformance *args: dist
    @# The tutorial's mod is built where no registry can be reached.
    cargo fetch --locked
    cargo test --release -p fragbox-tests --test conformance --no-run
    unshare -rn sh -c 'ip link set lo up && exec cargo test --offline --release -p fragbox-tests --test conformance -- "$@"' sh "$@"
    @# With the player selected too, the renderer's dependencies have the features that they were built with.
    cargo test --release -p fragbox-render -p fragbox-desktop --lib --test offscreen --test conformance -- "$@"

# Measure the bots and monsters on Debian's maps, and beside the stock bots (about ten CPU-minutes)
bots $FRAGBOX_BOTS_IN_FULL="1": (conformance "bots::" "horde::" "--nocapture")

# Check the formatting, and run clippy and shellcheck
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets --test conformance -- -D warnings
    PATH="$(dirname "$(command -v '{{ guest_rustc }}')"):$PATH" cargo clippy {{ guest_flags }} {{ mods }} {{ plugins }} -p fragbox-botlib -- -D warnings
    git grep -lE '^#!/(usr/)?bin/(env )?(ba)?sh' | xargs shellcheck

[private]
server:
    cargo build --release -p fragbox

# The server is selected too, which costs only its linking.
[private]
client:
    cargo build --release -p fragbox-desktop -p fragbox

# In the folder where the built-in modules were compiled, so that the game is compiled once.
[private]
modules:
    rm -rf target/mods target/plugins
    target/release/fragbox plugins target/plugins
    cd mods && CARGO_TARGET_DIR="$PWD/../target/embedded" ../target/release/fragbox build --output ../target/mods -- --profile guest
    cd target/mods && for file in mod-*; do mv "$file" "${file#mod-}"; done
    cargo run -p mod-horde-art -- target/mods/horde.pk3

_bench name *args:
    cargo bench -p fragbox-tests --bench {{ name }} --no-run
    unshare -rn sh -c 'ip link set lo up && exec cargo bench --offline -p fragbox-tests --bench {{ name }} -- {{ args }}'
