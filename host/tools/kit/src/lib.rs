//! A modder's tools: making a mod's or a plugin's folder, building and packing it, noticing saves, and the C header.
//!
//! The tests that run the real binary are in the workspace's `tests/`.
#![warn(missing_docs)]

mod built;
mod c_names;
mod files;
mod header;
mod new;
mod pack;
mod printing;
mod project;
mod recipe;
mod saves;
mod sdk;
pub mod toolchain;

pub use built::{Built, Role, check_roles};
pub use files::{Files, replace_file};
pub use header::{Side, c_header};
pub use new::{Template, create_project};
pub use pack::{Pack, pack};
pub use printing::{Printing, connect_printing};
pub use project::{Project, Speed};
pub use recipe::stand_in_for_rustc;
pub use saves::Saves;
pub use sdk::{Edits, SDK_FOLDER, SdkWritten, write_sdk};
