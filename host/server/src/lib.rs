//! One match: clients, snapshots and the game's traps.
