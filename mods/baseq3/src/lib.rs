//! The stock game, with no hook changed.
