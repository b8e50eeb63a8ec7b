//! What baseq3's game and cgame must agree on.
