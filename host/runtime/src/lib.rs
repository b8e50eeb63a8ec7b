//! Runs modules with wasmtime.
