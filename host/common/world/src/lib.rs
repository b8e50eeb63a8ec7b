//! Collision, visibility and the entity grid.
//!
//! A [`Map`] never changes, and any number of matches can share one. A [`World`] is one match's record of where its
//! entities were linked and which area portals are open. The entities themselves stay in the module's memory, and are
//! read through an [`EntityTable`].
//!
//! Clients predict their movement with their own collision code, so the arithmetic here keeps their order of
//! operations, and ties go the way that theirs do.
#![warn(missing_docs)]

mod bounds;
mod entities;
mod lanes;
mod map;
mod sweep;

pub use bounds::Bounds;
pub use entities::{AreaMask, EntityMut, EntityRef, EntitySet, EntityTable, Viewpoint, World, WorldError};
pub use map::{Map, MapError, ModelId, Placement};
pub use sweep::{Shape, Sweep};
