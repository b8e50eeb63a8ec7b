//! Bots and monsters get past each kind of obstacle. Every map has a spawn point at its west end and a railgun at its
//! east end.

use fragbox_testkit::mapgen::Heading;

use super::{add_bot, deaths};
use crate::monsters::GHOUL;
use crate::stage::*;

/// A hall along x, with its floor at 0, and the railgun at this height.
fn hall(prize_height: i32) -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-640, -192, 0], [640, 192, 640]);
    map.entity("info_player_deathmatch").at([-560, 0, 24]);
    map.entity("weapon_railgun").at([560, 0, prize_height + 24]);
    map
}

/// The hall with a wall across it, in which is an opening.
fn walled(left: i32, right: i32, height: i32) -> MapBuilder {
    let mut map = hall(0);
    map.block([-16, -192, 0], [16, left, 640]).block([-16, right, 0], [16, 192, 640]);
    map.block([-16, left, height], [16, right, 640]);
    map
}

/// The hall with its east end raised.
fn cliff(height: i32) -> MapBuilder {
    let mut map = hall(height);
    map.block([256, -192, 0], [640, 192, height]);
    map
}

/// The hall with a pit of lava across it.
fn moat(width: i32) -> MapBuilder {
    let mut map = hall(0);
    map.room([0, -192, -128], [width, 192, 0]);
    map.add(Brush::block([0, -192, -128], [width, 192, -48]).of(Material::LAVA));
    map
}

fn has_prize(play: &mut Play, bot: ClientNum) -> bool {
    play.player(bot).ammo(Weapon::Railgun) > 0
}

#[track_caller]
fn assert_gets_through(map: &MapBuilder) {
    assert_bot_gets_through(map);
    assert_monster_gets_through(map);
}

/// It comes for a player who stands on the railgun, whether it is slow or fast.
#[track_caller]
fn assert_monster_gets_through(map: &MapBuilder) {
    for speed in [160, 420] {
        let mut play = deathmatch().map(map).start();
        let ann = play.enter("Ann", [-560, 0]);
        let prize = play.game(|game| game.origin(game.entities_of("weapon_railgun")[0]));
        play.put(ann, (prize + Vec3::Z * 10.0).as_ivec3().to_array());
        let plan = Blueprint::new("ghoul", Vec3::new(-560.0, 0.0, 24.0)).monster(&GHOUL.speed(speed));
        play.game(|game| game.spawn(plan)).unwrap();
        play.run_until(30_000, |play| play.health(ann) < 100);
    }
}

#[track_caller]
fn assert_bot_gets_through(map: &MapBuilder) {
    for seed in 0..3 {
        let mut play = deathmatch().map(map).seed(seed).start();
        let bot = add_bot(&mut play, 3);
        play.run_until(20_000, |play| has_prize(play, bot));
        assert_eq!(deaths(&mut play, bot), 0);
    }
}

#[test]
fn through_a_narrow_doorway_wherever_it_is() {
    for left in [-100, -7, 33, 152] {
        assert_gets_through(&walled(left, left + 48, 96));
    }
}

#[test]
fn under_a_low_lintel() {
    assert_gets_through(&walled(-48, 48, 48));
}

#[test]
fn up_stairs_and_ramps() {
    assert_gets_through(cliff(128).stairs([64, 64, 0], [256, 192, 128], Heading::East));
    assert_gets_through(cliff(128).ramp([96, -192, 0], [256, -96, 128], Heading::East));
}

#[test]
fn onto_a_ledge() {
    assert_gets_through(&cliff(48));
}

#[test]
fn down_a_shaft() {
    let mut map = hall(-320);
    map.room([200, -48, -200], [296, 48, 0]).room([200, -192, -320], [640, 192, -200]);
    map.block([400, -192, 0], [640, 192, 640]);
    assert_gets_through(&map);
}

#[test]
fn across_a_gap() {
    assert_gets_through(&moat(176));
}

#[test]
fn along_a_narrow_bridge() {
    assert_gets_through(moat(448).block([0, 100, -16], [448, 124, 0]));
}

#[test]
fn under_water_and_out_again() {
    let mut map = walled(0, 1, 1);
    map.room([-256, -192, -256], [256, 192, 0]).block([-16, -192, -128], [16, 192, 0]);
    map.add(Brush::block([-256, -192, -256], [256, 192, -12]).of(Material::WATER));
    assert_gets_through(&map);
}

#[test]
fn over_a_shelf_across_a_pool_without_turning_back() {
    for width in [4, 16, 24, 48] {
        // The water's surface is at -12.
        for top in [-40, -24, -12, 0] {
            for shore in [256, 400] {
                let mut map = hall(0);
                map.room([-shore, -192, -160], [shore, 192, 0]).block([0, -192, -160], [width, 192, top]);
                map.add(Brush::block([-shore, -192, -160], [shore, 192, -12]).of(Material::WATER));
                let mut play = deathmatch().map(&map).start();
                let bot = add_bot(&mut play, 3);
                play.run_until(20_000, |play| play.player(bot).origin.x > 0.0);
                let taken = play.run_until(20_000, |play| play.player(bot).origin.x > 160.0);
                assert!(taken < 1500, "{taken} ms to leave a shelf {width} wide at {top}, {shore} from the shore");
            }
        }
    }
}

#[test]
fn through_a_flooded_doorway_wherever_it_is() {
    for left in (-96..0).step_by(12) {
        let mut map = hall(0);
        map.room([-256, -192, -160], [256, 192, 0]);
        map.block([-64, -192, -160], [64, left, 640]).block([-64, left + 72, -160], [64, 192, 640]);
        map.block([-64, left, -32], [64, left + 72, 640]);
        map.add(Brush::block([-256, -192, -160], [256, 192, -12]).of(Material::WATER));
        assert_gets_through(&map);
    }
}

#[test]
fn by_jump_pad_whether_or_not_it_aims_at_the_ledge() {
    for apex in [[280, 0, 400], [176, 0, 400]] {
        let mut map = cliff(256);
        map.entity("trigger_push").block([144, -32, 0], [208, 32, 16]).set("target", "apex");
        map.entity("target_position").at(apex).set("targetname", "apex");
        assert_gets_through(&map);
    }
}

#[test]
fn by_teleporter() {
    let mut map = cliff(384);
    map.entity("trigger_teleport").block([-32, 128, 0], [32, 192, 96]).set("target", "top");
    map.entity("misc_teleporter_dest").at([320, 100, 416]).set("targetname", "top");
    assert_gets_through(&map);
}

#[test]
fn by_lift() {
    let mut map = cliff(256);
    map.entity("func_plat").block([128, -64, 248], [256, 64, 256]).set("height", 248);
    assert_gets_through(&map);
}

fn spawn_guard(play: &mut Play, place: Vec3, post: Vec3) -> EntityNum {
    let ghoul = play.game(|game| game.spawn(Blueprint::new("ghoul", place).monster(&GHOUL))).unwrap();
    play.game(|game| game.send_monster(ghoul, Errand::Guard(post)));
    ghoul
}

#[test]
fn a_monster_squeezes_by_another_that_fills_a_doorway() {
    let mut play = deathmatch().map(&walled(-24, 24, 64)).start();
    let [start, doorway, end] = [-560.0, 0.0, 560.0].map(|x| Vec3::new(x, 0.0, 24.0));
    let (sentry, runner) = (spawn_guard(&mut play, doorway, doorway), spawn_guard(&mut play, start, end));
    play.run_until(15_000, |play| play.game(|game| game.origin(runner).x > 400.0));
    assert!(play.game(|game| game.tables[sentry].shared.contents.contains(Contents::BODY)));
}

#[test]
fn a_pack_takes_turns_at_a_small_lift_in_a_shaft() {
    let mut map = cliff(256);
    map.block([192, -192, 0], [256, -32, 256]).block([192, 32, 0], [256, 192, 256]);
    map.entity("func_plat").block([192, -32, 248], [256, 32, 256]).set("height", 248);
    for seed in 0..3 {
        let mut play = deathmatch().map(&map).seed(seed).start();
        let places = [-144.0, -72.0, 0.0, 72.0, 144.0].map(|y| [-560.0, -480.0].map(|x| Vec3::new(x, y, 24.0)));
        let top = Vec3::new(560.0, 0.0, 280.0);
        let pack: Vec<_> = places.into_iter().flatten().map(|place| spawn_guard(&mut play, place, top)).collect();
        play.run_until(60_000, |play| play.game(|game| pack.iter().all(|&ghoul| game.origin(ghoul).x > 400.0)));
    }
}

#[test]
fn through_a_door() {
    let mut map = walled(-48, 48, 112);
    map.entity("func_door").block([-8, -48, 0], [8, 48, 112]).set("angle", -1);
    assert_gets_through(&map);
}

#[test]
fn through_a_door_whose_button_is_pressed_or_shot() {
    for (height, health) in [(24, 0), (200, 1)] {
        let mut map = walled(-48, 48, 112);
        map.entity("func_door").block([-8, -48, 0], [8, 48, 112]).set("angle", -1).set("targetname", "door");
        let button = map.entity("func_button").block([-232, 180, height], [-200, 192, height + 32]);
        button.set("angle", 90).set("target", "door").set("health", health);
        assert_bot_gets_through(&map);
        if health == 0 {
            assert_monster_gets_through(&map);
        }
    }
}

#[test]
fn what_cannot_be_reached_lures_nobody_to_death() {
    let mut hurting = hall(0);
    hurting.entity("trigger_hurt").block([0, -192, 0], [400, 192, 640]).set("dmg", 1000);
    for map in [moat(448), hurting] {
        let mut play = deathmatch().map(&map).start();
        let bot = add_bot(&mut play, 3);
        play.run(60_000);
        assert_eq!((has_prize(&mut play, bot), deaths(&mut play, bot)), (false, 0));
    }
}

#[test]
fn a_bot_in_a_pit_with_no_way_out_gives_up_in_the_end() {
    let mut map = hall(0);
    map.room([-160, -160, -256], [160, 160, 0]);
    let mut play = deathmatch().map(&map).start();
    let bot = add_bot(&mut play, 3);
    play.put(bot, [0, 0, -200]);
    let waited = play.run_until(45_000, |play| deaths(play, bot) == 1);
    assert!(waited >= 30_000 && play.output().contains("MOD_SUICIDE"), "{waited}");
}

#[test]
fn a_way_that_keeps_failing_is_given_up_for_a_longer_one() {
    // The survey does not see things that move, so it takes this doorway to be open.
    let mut map = walled(-48, 48, 112);
    map.entity("func_bobbing").block([-8, -48, -8], [8, 48, 120]).set("height", 1);
    map.room([-400, 192, 0], [-300, 600, 128])
        .room([-400, 500, 0], [400, 600, 128])
        .room([300, 192, 0], [400, 600, 128]);
    let mut play = deathmatch().map(&map).start();
    let bot = add_bot(&mut play, 3);
    play.run_until(60_000, |play| has_prize(play, bot));
}
