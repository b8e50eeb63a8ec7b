//! The sources that a mod and its tests are built from, so that `fragbox new` needs no checkout and no registry.
//!
//! An edit to any of them compiles this crate again, so it holds nothing else.

/// A workspace of the SDK's crates, the example mods and plugins, and all that they depend on here: each file's path and bytes.
pub static SDK: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
