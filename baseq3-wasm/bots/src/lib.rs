//! Navigation and behaviour for baseq3's bots.
