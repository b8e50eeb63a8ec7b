//! Pausing a match: the game's clock stops, and clients' does not.

use baseq3::Module;
use baseq3::guest::{EntityState, state};
use rmpv::Value;

use crate::stage::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Referee {
    frames: u32,
    resumptions: u32,
}

impl Mod for Referee {
    fn frame(&mut self, _: &mut Game) {
        self.frames += 1;
    }

    fn resumed(&mut self, _: &mut Game) {
        self.resumptions += 1;
    }

    fn banner(&self, game: &Game, _: ClientNum) -> Option<String> {
        Some(format!("{} left", game.pause_left()? / 1000))
    }
}

baseq3::export!(Referee);

type Refereed = Match<Module<Referee>>;

/// Four bots fight on the arena, which has items and jump pads.
fn brawl() -> Refereed {
    let mut play = baseq3_testkit::setup(module()).arena().cvar("timelimit", 1).cvar("fraglimit", 0).start();
    for _ in 0..4 {
        play.console("addbot sarge 4");
    }
    play.run(20_000);
    play
}

/// All that the game would save, but for the clock.
fn state_of(play: &mut Refereed) -> Vec<(Value, Value)> {
    let Value::Map(mut fields) = play.game(|game| state::restore(&state::save(game))).unwrap() else { panic!() };
    fields.retain(|(name, _)| name.as_str() != Some("clock"));
    fields
}

fn pause_for(play: &mut Refereed, millis: i32) {
    play.game(|game| {
        game.pause();
        game.resume_in(millis);
    });
}

#[test]
fn a_match_with_a_pause_of_a_minute_plays_out_as_one_without() {
    let (mut steady, mut paused) = (brawl(), brawl());
    pause_for(&mut paused, 60_000);
    paused.run(30_000);
    paused.assert_survives_swap();
    paused.run(30_000);
    for _ in 0..3 {
        for (expected, found) in state_of(&mut steady).into_iter().zip(state_of(&mut paused)) {
            assert!(expected == found, "{} differs", expected.0);
        }
        steady.run(10_000);
        paused.run(10_000);
    }
    assert_eq!(paused.time() - steady.time(), 60_000);
    let frames = steady.state(|referee: &mut Referee| referee.frames);
    assert_eq!(paused.state(|referee: &mut Referee| (referee.frames, referee.resumptions)), (frames, 1));
    assert!(steady.log().iter().any(|line| line.starts_with("Kill:")));
}

fn rocket(play: &mut Refereed) -> EntityState {
    play.linked_entities().into_iter().find(|entity| entity.state.kind() == EntityKind::Missile).unwrap().state
}

#[test]
fn clients_see_everything_at_rest_and_then_on_their_own_clock() {
    let mut play = baseq3_testkit::start(module());
    let ann = play.enter("Ann", [-900, 0]);
    play.game(|game| game.player_mut(ann).unwrap().give_powerup(Powerup::Quad, 5000));
    play.arm(ann, Weapon::RocketLauncher);
    play.look(ann, 0.0, 0.0);
    play.press(ann, Buttons::ATTACK);
    let seen = |play: &mut Refereed| {
        let (now, player) = (play.time(), play.player(ann));
        let started: i32 = play.configstring(cs::LEVEL_START_TIME).parse().unwrap();
        let times = [player.command_time - now, player.powerup_end(Powerup::Quad) - now, (now - started) / 1000];
        (times, player.origin, rocket(play).pos.position_at(now))
    };
    let before = seen(&mut play);

    play.input(ann).forward = 127;
    pause_for(&mut play, 10_000);
    for _ in 0..199 {
        play.tic();
        assert_eq!(
            (play.player(ann).move_type(), rocket(&mut play).pos.kind()),
            (MoveType::Freeze, TrajectoryKind::Stationary)
        );
        assert_eq!(seen(&mut play), before);
    }
    assert!(play.hears(ann, "cp \"3 left\""));
    play.tic();
    assert_eq!((seen(&mut play), play.player(ann).move_type()), (before, MoveType::Normal));
    play.run(500);
    assert!(play.player(ann).origin.x > -800.0);
    assert_eq!(seen(&mut play).2, before.2 + Vec3::X * 450.0);
}

#[test]
fn spectators_votes_and_chat_go_on_but_nobody_dies() {
    let mut play = baseq3_testkit::start(module());
    let (ann, sam) = (play.enter("Ann", [0, 0]), play.enter_team("Sam", Team::Spectator, [0, 200]));
    play.game(Game::pause);
    play.command(ann, "kill");
    assert!(play.hears(ann, "The match is paused.") && play.is_alive(ann));
    play.command(ann, "callvote fraglimit 7");
    play.command(ann, "say brb");
    play.look(sam, 0.0, 0.0);
    play.input(sam).forward = 127;
    play.run(3500);
    assert!(play.player(sam).origin.x > 900.0 && play.hears(sam, "brb"));
    assert_eq!(play.cvar("fraglimit"), "7");
}

#[test]
fn a_pause_ends_with_its_mod_or_with_the_match() {
    let mut play = baseq3_testkit::start(module());
    play.enter("Ann", [0, 0]);
    play.game(Game::pause);
    let mut play = play.swap_to(mod_baseq3::module());
    play.tic();
    assert!(!play.game(|game| game.is_paused()));

    play.game(|game| {
        game.pause();
        game.end_match("Abandoned.");
    });
    play.run(1200);
    assert!(play.game(|game| game.phase.is_intermission()));
}
