//! The game, played on the real server and on maps that the tests build.
#![allow(deprecated, reason = "the game's own tests look at its internals")]

mod arena_gear;
mod arena_modes;
mod bots;
mod clients;
mod combat;
mod commands;
mod flags;
mod hooks;
mod items;
mod lineups;
mod log;
mod machinery;
mod mod_calls;
mod mod_commands;
mod mod_entities;
mod mod_matches;
mod mod_rules;
mod mod_tables;
mod modes;
mod monsters;
mod movers;
mod new_things;
mod odd_maps;
mod options;
mod pauses;
mod stage;
mod swaps;
mod targets;
mod triggers;
mod votes;
mod weapons;
