use baseq3::Module;
use baseq3_testkit::prelude::*;
use mod_freezetag::{FreezeTag, module};

type Play = Match<Module<FreezeTag>>;

/// A live round, with two of red at y = 0 and two of blue at y = 400, each pair 600 apart.
fn two_a_side() -> (Play, [ClientNum; 2], [ClientNum; 2]) {
    let mut play = start(module());
    let [red, blue] = Team::SIDES.map(|team| [0, 1].map(|_| play.enter_team("Player", team, [0, 0])));
    play.run_until(4000, |play| play.game(|game| game.round.is_live()));
    for (client, spot) in [red, blue].concat().into_iter().zip([[0, 0], [600, 0], [0, 400], [600, 400]]) {
        play.place(client, spot);
    }
    (play, red, blue)
}

fn statues(play: &mut Play) -> usize {
    play.entities_of("freeze_statue").len()
}

#[test]
fn a_friend_thaws_the_frozen_by_standing_by_without_a_break() {
    let (mut play, [ann, _], [bob, cy]) = two_a_side();
    play.frag(ann, bob);
    play.place(ann, [40, 400]);
    play.run(4000);
    assert_eq!((play.is_alive(bob), statues(&mut play)), (false, 1), "an enemy is no help");
    assert!(play.hears(bob, "You are frozen"));
    assert_eq!(play.player(bob).client_num, cy.raw(), "the frozen watch a team-mate");

    play.place(cy, [-60, 400]);
    play.run(2000);
    play.place(cy, [600, 400]);
    play.run(200);
    play.assert_survives_swap();
    play.place(cy, [-60, 400]);
    assert!((2900..=3000).contains(&play.run_until(4000, |play| play.is_alive(bob))));
    assert_eq!((statues(&mut play), play.score(cy)), (0, 1));
}

#[test]
fn freezing_a_whole_team_wins_the_round() {
    let (mut play, [ann, _], blue) = two_a_side();
    for victim in blue {
        play.frag(ann, victim);
    }
    play.tic();
    assert_eq!(Team::SIDES.map(|team| play.team_score(team)), [1, 0]);
    assert!(play.hears(ann, "Red^7 wins the round"));
    play.run(3000);
    assert_eq!((play.game(|game| (game.round.number, game.living().len())), statues(&mut play)), ((2, 4), 0));
}

#[test]
fn those_who_fall_into_lava_melt_soon_and_those_who_leave_take_their_statue() {
    let (mut play, [ann, dee], [bob, _]) = two_a_side();
    play.game(|game| game.damage(Hit::fatal(ann.entity(), MeansOfDeath::Lava)));
    assert_eq!(play.run_until(6000, |play| play.is_alive(ann)), 5000);
    play.frag(ann, bob);
    play.command(bob, "disconnect");
    play.command(dee, "team blue");
    assert_eq!((statues(&mut play), play.is_alive(dee)), (0, false), "changing sides is no way back in");
}

#[test]
fn swapping_it_out_frees_the_frozen() {
    #[derive(Default, Serialize, Deserialize)]
    pub struct Plain;
    impl Mod for Plain {}
    baseq3::export!(Plain);

    let (mut play, [ann, _], [bob, _]) = two_a_side();
    play.frag(ann, bob);
    let mut play = play.swap_to(module());
    play.run(2000);
    assert!(play.is_alive(bob) && play.entities_of("freeze_statue").is_empty());
}

#[test]
fn a_bot_crosses_the_room_to_thaw_a_team_mate() {
    let mut play = start(module());
    let ann = play.enter_team("Ann", Team::Red, [0, 0]);
    let bob = play.enter_team("Bob", Team::Blue, [0, 0]);
    play.console("addbot sarge 3 red");
    play.game(|game| game.clients[bob].life.no_target = true);
    play.run_until(4000, |play| play.game(|game| game.round.is_live()));
    play.place(ann, [500, 700]);
    play.frag(bob, ann);
    play.run_until(20_000, |play| play.hears(ann, "thawed"));
    assert!(play.is_alive(ann));
}

#[test]
fn bots_win_rounds() {
    let mut play = setup(module()).arena().cvar("bot_minplayers", 3).start();
    play.run_until(240_000, |play| play.game(|game| game.standings.red + game.standings.blue >= 2));
}
