//! What stops each kind of trace.

use fragbox_abi::Contents;

/// The map and its movers.
pub const SOLID: Contents = Contents::SOLID;
/// What stops dead players, spectators and falling items.
pub const DEAD: Contents = SOLID.union(Contents::PLAYER_CLIP);
/// What stops living players.
pub const PLAYER: Contents = DEAD.union(Contents::BODY);
/// What stops shots.
pub const SHOT: Contents = SOLID.union(Contents::BODY).union(Contents::CORPSE);
/// Every liquid.
pub const LIQUID: Contents = Contents::WATER.union(Contents::LAVA).union(Contents::SLIME);
/// What cannot be seen through.
pub const OPAQUE: Contents = SOLID.union(Contents::LAVA).union(Contents::SLIME);
