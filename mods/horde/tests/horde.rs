use baseq3::Module;
use baseq3::rules::things::ThingNum;
use baseq3_testkit::prelude::*;
use mod_horde::{Horde, Stage as Phase, bestiary, flak};

type Play = Match<Module<Horde>>;

/// Waves start with two monsters, after a second.
fn small() -> Setup<Module<Horde>> {
    setup(mod_horde::module()).cvar("horde_size", 2).cvar("horde_rest", 1)
}

fn monsters(play: &mut Play) -> Vec<EntityNum> {
    play.game(|game| game.monsters())
}

fn stage(play: &mut Play) -> Phase {
    play.state(|horde: &mut Horde| horde.stage)
}

fn await_wave(play: &mut Play) {
    play.run_until(10_000, |play| matches!(stage(play), Phase::Fighting { arrived, size } if arrived == size));
}

fn slay_wave(play: &mut Play, slayer: ClientNum) {
    await_wave(play);
    for monster in monsters(play) {
        play.game(|game| game.damage(Hit { attacker: Some(slayer), ..Hit::fatal(monster, MeansOfDeath::Railgun) }));
    }
    play.run(300);
}

#[test]
fn waves_grow_and_score_until_the_last_is_beaten() {
    let mut play = small().cvar("horde_size", 4).cvar("horde_waves", 3).cvar("fraglimit", 2).start();
    let ann = play.enter("Ann", [0, 900]);
    let scores = [(); 3].map(|()| {
        slay_wave(&mut play, ann);
        play.score(ann)
    });
    // Four ghouls; four and two spitters; five, two and a brute.
    assert_eq!(scores, [4, 4 + 8, 4 + 8 + 14]);
    assert!(play.logged("HordeWave: 3 8") && play.logged("Exit: The horde is beaten."));
}

#[test]
fn the_fallen_sit_out_until_the_wave_is_cleared() {
    let mut play = small().cvar("horde_lives", 1).start();
    let (ann, bob) = (play.enter("Ann", [0, 900]), play.enter("Bob", [900, 900]));
    await_wave(&mut play);
    for monster in monsters(&mut play) {
        play.game(|game| game.send_monster(monster, Errand::Guard(game.origin(monster))));
    }
    play.command(ann, "kill");
    play.revive(ann);
    play.command(ann, "kill");
    play.run(3000);
    play.press(ann, Buttons::ATTACK);
    assert!(!play.is_alive(ann));
    slay_wave(&mut play, bob);
    play.run_until(2000, |play| play.is_alive(ann));
}

#[test]
fn the_horde_wins_when_all_have_fallen() {
    let mut play = small().cvar("horde_lives", 0).start();
    play.enter("Ann", [0, 0]);
    play.run_until(30_000, |play| stage(play) == Phase::Over);
    assert!(play.logged("Kill: 1022 0 2: Ghoul killed Ann by MOD_CLAWS"));
    assert!(play.logged("Exit: The horde has won, in wave 1."));
}

#[test]
fn flak_kills_a_monster_spares_a_friend_and_is_refilled_by_shells() {
    let mut play = small().cvar("horde_rest", 600).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [0, 150]));
    play.fire_at(ann, bob);
    play.run(1500);
    assert_eq!((play.health(bob), play.game(|game| game.rounds_for(ann, &flak::CANNON))), (100, Some(11)));

    let ghoul = Blueprint::new(bestiary::GHOUL.class, Vec3::new(200.0, 0.0, 24.0)).monster(&bestiary::GHOUL.breed);
    play.game(|game| game.spawn(ghoul));
    play.look(ann, 10.0, 0.0);
    play.tic();
    play.press(ann, Buttons::ATTACK);
    play.run(500);
    assert_eq!((monsters(&mut play).len(), play.score(ann)), (0, 1));

    play.place(ann, [-500, 0]);
    play.game(|game| flak::drop_shells(game, Vec3::new(-500.0, 0.0, 24.0)));
    play.run(200);
    assert_eq!(play.game(|game| game.rounds_for(ann, &flak::CANNON)), Some(14));
}

#[test]
fn a_monster_that_cannot_get_to_the_players_is_brought_nearer() {
    let mut map = room();
    map.room([3000, -1024, 0], [5000, 1024, 256]).entity("item_health").at([4900, 900, 24]);
    let mut play = small().cvar("horde_size", 1).map(&map).start();
    let ann = play.enter("Ann", [0, 900]);
    await_wave(&mut play);
    let ghoul = monsters(&mut play)[0];
    play.game(|game| game.move_entity(ghoul, Vec3::new(3100.0, -900.0, 24.0)));
    assert!(play.run_until(70_000, |play| play.health(ann) < 100) > 44_000);
}

#[test]
fn an_empty_server_starts_again_from_the_first_wave() {
    let mut play = small().start();
    let ann = play.enter("Ann", [0, 900]);
    slay_wave(&mut play, ann);
    await_wave(&mut play);
    play.command(ann, "team spectator");
    play.run(500);
    assert_eq!((monsters(&mut play).len(), play.state(|horde: &mut Horde| horde.cleared)), (0, 0));
}

#[test]
fn bots_clear_the_first_wave_and_swaps_change_nothing() {
    let with_bots = || {
        let mut play = setup(mod_horde::module()).arena().cvar("horde_rest", 3).start();
        play.console("addbot sarge 3; addbot major 3");
        play
    };
    with_bots().run_until(60_000, |play| play.logged("HordeCleared: 1"));
    assert_swaps_change_nothing(8000, with_bots);
}

#[test]
fn it_is_swapped_into_a_deathmatch_and_out_again_in_mid_wave() {
    let mut play = setup(mod_baseq3::module()).cvar("horde_rest", 1).start();
    let (ann, bob) = (play.enter("Ann", [0, 900]), play.enter("Bob", [200, 900]));
    let mut play = play.swap_to(mod_horde::module());
    await_wave(&mut play);
    assert_eq!(play.game(|game| game.rounds_for(ann, &flak::CANNON)), Some(12));
    play.assert_survives_swap();

    let mut play = play.swap_to(mod_baseq3::module());
    assert!(play.game(|game| game.monsters().is_empty() && !game.are_allies(ann, bob)));
    assert!(!play.player(ann).has_weapon(Dialect::Baseq3, Weapon::GrenadeLauncher));

    let mut play = play.swap_to(mod_horde::module());
    await_wave(&mut play);
    assert_eq!(monsters(&mut play).len(), 8);
}

#[test]
fn the_art_has_every_file_that_clients_are_told_of() {
    let play = small().start();
    let art = mod_horde_art::files();
    let mut wanted = Vec::new();
    for thing in ThingNum::all().map(|thing| Info::parse(&play.configstring(thing.configstring()))) {
        wanted.extend(["model", "missile", "sound"].into_iter().filter_map(|key| thing.get(key)).map(str::to_owned));
        wanted.extend(thing.get("icon").map(|icon| format!("{icon}.tga")));
    }
    for breed in ClientNum::all().map(|slot| Info::parse(&play.configstring(cs::PLAYERS + slot.index()))) {
        wanted.extend(breed.get("model").map(|model| format!("models/players/{model}/animation.cfg")));
    }
    assert_eq!(wanted.len(), 13);
    wanted.retain(|path| art.iter().all(|(made, _)| made != path));
    assert_eq!(wanted, [""; 0]);
}
