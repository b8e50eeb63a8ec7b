//! The plugin API, on baseq3 with no mod.

mod commands;
mod events;
mod filters;
mod keeping;
mod rules;

use baseq3_testkit::{Match, Setup, Stage, StockGame, stock};
use fragbox_plugin::guest::{ClientNum, native};
use fragbox_plugin::prelude::*;

fn setup() -> Setup<StockGame> {
    baseq3_testkit::setup(stock())
}

/// What a crate's `export!` would give.
fn plugin<P: Plugin>(name: &str, rights: &[&str]) -> native::Plugin<fragbox_plugin::Module<P>> {
    native::Plugin::new(name, "1", rights)
}

fn heard(play: &mut Match<StockGame>, client: ClientNum) -> String {
    play.heard(client).concat()
}
