//! The sounds that belong to a player's model.

/// The sounds that each player model has its own of. A sound's name that starts with `*` must be one of these, or a
/// stock client disconnects with an error.
pub const VOICE: [&str; 13] = [
    "death1",
    "death2",
    "death3",
    "jump1",
    "pain25_1",
    "pain50_1",
    "pain75_1",
    "pain100_1",
    "falling1",
    "gasp",
    "drown",
    "fall1",
    "taunt",
];
