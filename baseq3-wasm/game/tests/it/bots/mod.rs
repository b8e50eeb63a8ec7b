//! The bots, on maps made for each test.

mod fights;
mod seats;
mod state;
mod teams;
mod ways;

use crate::stage::*;

fn add_bot(play: &mut Play, skill: i32) -> ClientNum {
    let before = bots(play);
    play.console(&format!("addbot sarge {skill}"));
    bots(play).into_iter().find(|bot| !before.contains(bot)).expect("the bot has connected")
}

fn bots(play: &mut Play) -> Vec<ClientNum> {
    play.game(|game| game.clients.matching(|client| client.is_bot).collect())
}

fn deaths(play: &mut Play, client: ClientNum) -> i32 {
    play.player(client).persistent(Persistent::Deaths)
}
