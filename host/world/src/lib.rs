//! Collision, visibility and the entity grid.
