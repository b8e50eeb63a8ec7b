use baseq3::modes::Phase;
use baseq3_testkit::prelude::*;
use mod_promode::{ProPhysics, Referee, Statistics, TieredArmor, module};
use mod_promode_shared::{Armor, Tier};

type Promode = baseq3::Module<(ProPhysics, TieredArmor, Referee, Statistics)>;

/// Ann and Bob, once the match has begun.
fn duel(setup: Setup<Promode>) -> (Match<Promode>, ClientNum, ClientNum) {
    let mut play = setup.start();
    let (ann, bob) = (play.join("Ann"), play.join("^1Bob"));
    play.command(ann, "ready");
    play.command(bob, "ready");
    play.run_until(10_000, |play| play.game(|game| game.phase == Phase::Playing));
    play.run(600);
    play.place(ann, [0, 0]);
    play.place(bob, [300, 0]);
    (play, ann, bob)
}

/// The upward speed one tic after jumping, in which gravity takes 40.
fn jump(play: &mut Match<Promode>, client: ClientNum) -> f32 {
    play.input(client).up = 127;
    play.tic();
    play.input(client).up = 0;
    play.player(client).velocity.z
}

#[test]
fn a_second_jump_soon_after_and_a_jump_from_a_ramp_are_higher() {
    let (mut play, ann, _) = duel(setup(module()));
    assert_eq!(jump(&mut play, ann), 230.0);
    play.place(ann, [0, 0]);
    assert_eq!(jump(&mut play, ann), 330.0);

    let mut map = room();
    map.ramp([200, 300, 0], [800, 500, 300], baseq3_testkit::mapgen::Heading::East);
    let (mut play, ann, _) = duel(setup(module()).map(&map));
    play.place(ann, [0, 400]);
    play.look(ann, 0.0, 0.0);
    play.input(ann).forward = 127;
    play.run(1200);
    assert!(jump(&mut play, ann) > 350.0);
}

#[test]
fn the_forward_key_turns_a_flight_with_the_view() {
    let (mut play, ann, _) = duel(setup(module()));
    play.put(ann, [-500, -500, 400]);
    play.game(|game| game.player_mut(ann).unwrap().push(Vec3::X * 600.0));
    play.input(ann).forward = 127;
    for turn in 1..=9 {
        play.look(ann, 0.0, turn as f32 * 10.0);
        play.tic();
    }
    play.run(250);
    let velocity = play.player(ann).velocity.truncate();
    assert!(velocity.y > 550.0 && (velocity.length() - 600.0).abs() < 5.0, "{velocity}");
}

#[test]
fn armor_changes_tier_only_for_the_better_and_protects_by_it() {
    let (mut play, ann, bob) = duel(setup(module()));
    let mut take = |item| {
        play.game(|game| game.give_item(bob, item));
        let Armor { tier, points } = Armor::of(&play.player(bob), Dialect::Baseq3);
        (tier, points)
    };
    let taken = [Item::ArmorShard, Item::Armor, Item::HeavyArmor, Item::Armor].map(&mut take);
    assert_eq!(taken, [(Tier::Green, 5), (Tier::Yellow, 103), (Tier::Red, 200), (Tier::Red, 200)]);
    play.game(|game| game.player_mut(bob).unwrap().set_health(100));
    play.arm(ann, Weapon::Railgun);
    play.fire_at(ann, bob);
    assert_eq!((play.health(bob), play.player(bob).armor(Dialect::Baseq3)), (80, 140));
}

#[test]
fn the_match_waits_for_every_person_and_for_no_bot() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    play.console("addbot sarge 1");
    for (command, phase) in [("notready", Phase::Waiting), ("ready", Phase::Playing)] {
        play.command(ann, "ready");
        play.command(ann, command);
        play.run(6000);
        assert_eq!(play.game(|game| game.phase), phase);
    }
}

#[test]
fn a_time_out_of_a_minute_changes_nothing_but_the_time() {
    let (mut play, ann, bob) = duel(setup(module()).cvar("promode_timeouts", 1).cvar("timelimit", 1));
    play.game(|game| game.player_mut(bob).unwrap().give_powerup(Powerup::Quad, 3000));
    play.arm(ann, Weapon::GrenadeLauncher);
    play.fire_at(ann, bob);
    let state =
        |game: &mut Game| (game.time, game.time_left(), baseq3::guest::state::save(&(&game.tables, &game.entities)));
    let (before, began) = (play.game(state), play.time());
    play.command(ann, "timeout");
    play.command(bob, "timein");
    play.input(bob).forward = 127;
    play.run_until(70_000, |play| !play.game(|game| game.is_paused()));
    assert!(play.game(state) == before && play.time() - began == 60_000);

    play.command(ann, "timeout");
    assert!(play.hears(ann, "no time-outs left"));
    play.command(bob, "timeout");
    play.command(bob, "timein");
    assert_eq!(play.run_until(10_000, |play| !play.game(|game| game.is_paused())), 5000);
}

#[test]
fn overtime_is_played_out_and_the_statistics_count_the_last_frag() {
    let (mut play, ann, bob) = duel(setup(module()).cvar("timelimit", 1).cvar("promode_overtime", 30));
    play.run(70_000);
    assert!(play.logged("Overtime: 30"));
    play.game(|game| game.give_item(bob, Item::Armor));
    play.arm(ann, Weapon::Railgun);
    while play.is_alive(bob) {
        play.place(bob, [300, 0]);
        play.fire_at(ann, bob);
        play.run(1300);
    }
    play.command(bob, "disconnect");
    play.run(20_000);

    let path = play.log().iter().find_map(|line| Some(line.strip_prefix("Statistics: ")?.to_owned())).unwrap();
    let report: serde_json::Value = serde_json::from_str(&play.file(&path)).unwrap();
    let [ann, bob] = [0, 1].map(|place| &report["players"][place]);
    assert_eq!([&report["seconds"], &ann["frags"], &ann["damage_dealt"], &bob["deaths"]], [90, 1, 200, 1]);
    assert_eq!([&ann["weapons"]["Railgun"]["hits"], &bob["items"]["item_armor_combat"]], [3, 1]);
    assert!(bob["name"] == "Bob" && bob["left"] == true, "{report}");
}

#[test]
fn it_is_swapped_in_and_out_in_mid_match() {
    let brawl = || {
        let mut play = setup(mod_baseq3::module()).arena().cvar("bot_minplayers", 4).start();
        play.run(20_000);
        play.swap_to(module())
    };
    assert_swaps_change_nothing(10_000, brawl);
    let mut play = brawl();
    let ann = play.enter("Ann", [0, 0]);
    play.command(ann, "timeout");
    assert!(play.game(|game| game.is_paused() && game.phase == Phase::Playing));
    let mut play = play.swap_to(mod_baseq3::module());
    play.tic();
    assert!(play.game(|game| !game.is_paused() && game.rules().physics == Physics::default()));
}
