use baseq3::Module;
use baseq3_testkit::prelude::*;
use mod_instagib::Instagib;
use mod_unlagged::{Unlagged, module};

type Play = Match<Module<(Unlagged, Instagib)>>;

/// Bob runs across Ann's view. She has this much lag, and fires at where he was `aimed_ago`, both in milliseconds.
fn duel(lag: i32, aimed_ago: i32) -> (Play, ClientNum) {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [600, -400]);
    play.set_lag(ann, lag);
    play.look(bob, 0.0, 90.0);
    play.input(bob).forward = 127;
    play.run(1000);
    play.assert_survives_swap();
    // Her next input is stamped a tic from now, less the lag.
    let runner = play.player(bob);
    let seconds = (play.tic_length() - aimed_ago) as f32 / 1000.0;
    play.look_at(ann, runner.origin + runner.velocity * seconds);
    play.press(ann, Buttons::ATTACK);
    (play, bob)
}

fn hits(lag: i32, aimed_ago: i32) -> bool {
    let (mut play, bob) = duel(lag, aimed_ago);
    !play.is_alive(bob)
}

#[test]
fn a_shot_hits_where_the_shooter_saw_and_not_where_the_target_is() {
    assert!(hits(225, 225), "between two snapshots");
    assert!(!hits(225, 50));
    assert!(hits(50, 50) && !hits(50, 225));
}

#[test]
fn it_reaches_back_no_further_than_the_limit() {
    assert!(!hits(600, 600));
    assert!(hits(600, 350));
}

#[test]
fn the_target_is_put_back() {
    let (mut play, bob) = duel(225, 50);
    let ann = play.clients()[0];
    let (before, after) = play.game(|game| {
        let before = game.stance(bob);
        game.trace_shot(&game.aim(ann), before.origin);
        (before, game.stance(bob))
    });
    assert_eq!((before, before.origin), (after, play.player(bob).origin));
}

#[test]
fn one_who_has_respawned_is_not_hit_where_they_died() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [600, 0]);
    play.set_lag(ann, 250);
    play.look(ann, 0.0, 0.0);
    play.run(500);
    play.game(|game| game.respawn(bob));
    play.tic();
    play.press(ann, Buttons::ATTACK);
    assert!(play.shows(Event::RailTrail) && play.is_alive(bob));
}
