//! The search path over pk3s and folders, and the parsers of maps, models, skins and shader scripts.
//!
//! Everything here reads files that strangers wrote. A bad one gives an error that names the cause.
#![warn(missing_docs)]

mod archive;
pub mod bsp;
mod cache;
mod checksum;
mod file;
mod folder;
pub mod md3;
mod needs;
mod pak;
mod path;
mod roots;
pub mod script;
mod search;
mod skin;
mod tokens;

pub use archive::{Flaw, PakBytes};
pub use bsp::quake::QuakeBsp;
pub use bsp::{Bsp, BspError};
pub use cache::Cache;
pub use file::{GameFile, Origin, ReadError};
pub use needs::paks_needed_by;
pub use pak::{Pak, SkippedPak, write_pk3};
pub use path::{BadPath, GamePath};
pub use roots::{Roots, SplitHome};
pub use search::{InstalledMod, SearchPath};
pub use skin::{MAX_SKIN_SURFACES, parse_skin};
pub use tokens::next_entity_token;
