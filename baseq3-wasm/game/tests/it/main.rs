//! The game, played on the real server and on maps that the tests build.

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
mod mod_entities;
mod mod_rules;
mod mod_tables;
mod modes;
mod movers;
mod odd_maps;
mod stage;
mod swaps;
mod targets;
mod triggers;
mod votes;
mod weapons;
