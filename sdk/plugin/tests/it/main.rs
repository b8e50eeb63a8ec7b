//! The plugin API, on baseq3 with no mod.

mod commands;
mod events;
mod filters;
mod keeping;

use baseq3_testkit::{Match, Setup, Stage};
use fragbox_plugin::guest::{ClientNum, native};
use fragbox_plugin::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Stock;

impl baseq3::Mod for Stock {}

type Game = baseq3::Module<Stock>;

fn setup() -> Setup<Game> {
    baseq3_testkit::setup(native::Module::new("stock", "1", &[]))
}

/// What a crate's `export!` would give.
fn plugin<P: Plugin>(name: &str, rights: &[&str]) -> native::Plugin<fragbox_plugin::Module<P>> {
    native::Plugin::new(name, "1", rights)
}

fn heard(play: &mut Match<Game>, client: ClientNum) -> String {
    play.heard(client).concat()
}
