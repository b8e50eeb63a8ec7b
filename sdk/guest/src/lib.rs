//! The safe Rust API for modules.
