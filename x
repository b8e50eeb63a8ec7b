#!/bin/sh
# Finds `just` and a Rust compiler for wasm, installing them if need be, then runs a recipe of the justfile.
set -eu
cd "$(dirname "$0")"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/fragbox
wasm=wasm32-unknown-unknown
version=1.96.0
cached=$cache/guest-rust-$version
PATH=$PATH:$cache/just/bin

have() { command -v "$1" >/dev/null; }
fail() { echo "x: $1" >&2; exit 1; }
knows_wasm() { [ -d "$("$1" --print target-libdir --target $wasm 2>/dev/null)" ]; }

conda_forge() {
    folder=$1
    shift
    have micromamba || return
    echo "x: installing $1 in $folder" >&2
    rm -rf "$folder"
    micromamba create -y -q --no-deps -p "$folder" -c conda-forge "$@" >&2
}

guest_compiler() {
    if knows_wasm rustc; then
        command -v rustc
    elif knows_wasm "$cached/bin/rustc"; then
        echo "$cached/bin/rustc"
    elif have rustup && rustup target add $wasm >/dev/null 2>&1 && knows_wasm rustc; then
        command -v rustc
    else
        host=$(rustc --print host-tuple)
        conda_forge "$cached" rust=$version "rust-std-$host=$version" rust-std-$wasm=$version && echo "$cached/bin/rustc"
    fi
}

have cargo || fail "install Rust 1.95 or later: https://rustup.rs"
have just || conda_forge "$cache/just" just || cargo install --locked --root "$cache/just" just
FRAGBOX_GUEST_RUSTC=${FRAGBOX_GUEST_RUSTC:-$(guest_compiler)} ||
    fail "no Rust compiler for wasm: run 'rustup target add $wasm', or install micromamba and try again"
export FRAGBOX_GUEST_RUSTC
exec just "$@"
