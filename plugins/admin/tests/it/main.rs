//! The plugin on the stock game.

mod discipline;
mod file;
mod game;
mod logins;

use baseq3_testkit::prelude::*;

type Play = Match<StockGame>;

const SECRET: &str = "correct horse";

fn server() -> Setup<StockGame> {
    setup(stock()).cvar("sv_maxclients", 16).plugin(plugin_admin::module())
}

fn guid(number: u8) -> String {
    format!("{number:032X}")
}

fn connect(play: &mut Play, name: &str, guid_number: u8, address: &str) -> Result<ClientNum, String> {
    play.try_join(&format!(r"\name\{name}\cl_guid\{}\ip\{address}", guid(guid_number)))
}

/// With a GUID and an address that go by the number.
fn join(play: &mut Play, name: &str, number: u8) -> ClientNum {
    connect(play, name, number, &format!("192.0.2.{number}")).unwrap()
}

fn join_as_admin(play: &mut Play, name: &str, number: u8, level: i32) -> ClientNum {
    let player = join(play, name, number);
    play.console(&format!("!setlevel {player} {level}"));
    assert!(say(play, player, &format!("!password {SECRET}")).contains("log in with that"));
    player
}

/// What the player hears in answer.
fn say(play: &mut Play, player: ClientNum, text: &str) -> String {
    play.heard(player);
    play.command(player, &format!("say \"{text}\""));
    play.tic();
    play.heard(player).concat()
}

fn leave(play: &mut Play, player: ClientNum) {
    play.command(player, "disconnect");
    play.run(100);
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, part: &str) {
    assert!(text.as_ref().contains(part), "{:?} lacks {part:?}", text.as_ref());
}
