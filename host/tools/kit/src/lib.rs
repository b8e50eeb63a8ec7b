//! A modder's tools: making a mod's folder, building and packing it, noticing saves, and the C header.
//!
//! Its tests run the real binary, so they are in `tests/`.
#![warn(missing_docs)]

mod c_names;
mod header;
mod new;
mod pack;
mod project;
mod recipe;
mod saves;
pub mod toolchain;

pub use header::{Side, c_header};
pub use new::{Files, SDK_FOLDER, create_mod, write_folder};
pub use pack::{Pack, pack};
pub use project::{Built, Modules, Project, Speed};
pub use recipe::stand_in_for_rustc;
pub use saves::Saves;
