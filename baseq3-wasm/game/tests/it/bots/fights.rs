//! Bots in a fight.

use super::{add_bot, bots, deaths};
use crate::stage::*;

/// A bot shut in a cell that only players cannot leave, looking along x, and a person who cannot be hurt.
fn shooting_range(skill: i32, build: impl FnOnce(&mut MapBuilder)) -> (Play, ClientNum, ClientNum) {
    let mut map = fragbox_testkit::room();
    map.entity("info_player_deathmatch").at([900, 900, 24]);
    map.entity("info_player_deathmatch").at([900, -900, 24]);
    for (a, b) in [([-24, -24], [24, -16]), ([-24, 16], [24, 24]), ([-24, -24], [-16, 24]), ([16, -24], [24, 24])] {
        map.add(Brush::block([a[0], a[1], 0], [b[0], b[1], 512]).of(Material::PLAYER_CLIP));
    }
    build(&mut map);
    let mut play = deathmatch().map(&map).cvar("g_knockback", 0).start();
    let ann = play.join("Ann");
    play.game(|game| game.clients[ann].life.god = true);
    play.run(1000);
    let bot = add_bot(&mut play, skill);
    play.put(bot, [0, 0, 25]);
    face_east(&mut play, bot);
    (play, bot, ann)
}

fn face_east(play: &mut Play, bot: ClientNum) {
    play.game(|game| {
        let input = game.clients[bot].input;
        game.tables[bot].set_view_angles(Vec3::ZERO, &input);
    });
}

fn is_firing(play: &mut Play, bot: ClientNum) -> bool {
    play.player(bot).entity_flags().contains(EntityFlags::FIRING)
}

#[test]
fn they_fight_within_five_seconds_of_a_map_loading() {
    let mut play = deathmatch().arena().cvar("bot_minplayers", 4).start();
    play.run_until(5000, |play| bots(play).into_iter().any(|bot| play.player(bot).persistent(Persistent::Hits) > 0));
}

#[test]
fn they_take_time_to_react_and_the_better_take_less() {
    let [slow, quick] = [1, 5].map(|skill| {
        let (mut play, bot, ann) = shooting_range(skill, |_| {});
        play.put(ann, [400, 0, 25]);
        play.run_until(3000, |play| is_firing(play, bot))
    });
    assert!(slow >= 900 && (150..600).contains(&quick), "{slow} {quick}");
}

#[test]
fn they_see_neither_through_walls_nor_behind_them() {
    let (mut play, bot, ann) = shooting_range(5, |map| _ = map.block([100, -1024, 0], [116, 1024, 512]));
    play.put(ann, [200, 0, 25]);
    play.run(5000);
    assert_eq!(play.player(bot).ammo(Weapon::Machinegun), 100);

    for _ in 0..20 {
        face_east(&mut play, bot);
        play.put(ann, [-600, 0, 25]);
        play.tic();
        assert!(!is_firing(&mut play, bot));
    }
    play.input(ann).set_buttons(Buttons::ATTACK);
    play.run_until(2000, |play| is_firing(play, bot));
}

#[test]
fn no_target_hides_a_player_and_does_not_stop_a_bot() {
    let (mut play, bot, ann) = shooting_range(5, |_| {});
    play.game(|game| [ann, bot].map(|client| game.clients[client].life.no_target = true));
    play.put(ann, [200, 0, 25]);
    play.run(2000);
    assert_eq!(play.player(bot).ammo(Weapon::Machinegun), 100);
    play.game(|game| game.clients[ann].life.no_target = false);
    play.run_until(1500, |play| is_firing(play, bot));
}

#[test]
fn they_choose_a_weapon_by_range_and_spare_themselves() {
    let all = [Weapon::Shotgun, Weapon::RocketLauncher, Weapon::Railgun];
    for (range, weapon) in [(80, Weapon::Shotgun), (350, Weapon::RocketLauncher), (1000, Weapon::Railgun)] {
        let (mut play, bot, ann) = shooting_range(4, |_| {});
        for weapon in all {
            play.arm(bot, weapon);
        }
        play.arm(bot, Weapon::Machinegun);
        play.put(ann, [range, 0, 25]);
        play.run(4000);
        assert_eq!(play.player(bot).weapon(), weapon);
    }
    let (mut play, bot, ann) = shooting_range(4, |_| {});
    play.arm(bot, Weapon::RocketLauncher);
    play.game(|game| *game.tables[bot].ammo_mut(Weapon::Machinegun) = 0);
    play.put(ann, [100, 0, 25]);
    play.run(4000);
    assert_eq!(play.player(bot).ammo(Weapon::RocketLauncher), 100);
}

#[test]
fn they_lead_a_running_target() {
    let (mut play, bot, ann) = shooting_range(5, |_| {});
    play.arm(bot, Weapon::Plasmagun);
    play.game(|game| *game.tables[bot].ammo_mut(Weapon::Machinegun) = 0);
    play.put(ann, [600, -600, 25]);
    play.look(ann, 0.0, 90.0);
    play.game(|game| game.clients[ann].life.god = false);
    play.input(ann).forward = 127;
    // Unled, each shot would pass 80 units behind her.
    play.run_until(3500, |play| deaths(play, ann) == 1);
}

#[test]
fn skill_5_beats_skill_1_and_both_respawn() {
    let mut play = deathmatch().arena().cvar("fraglimit", 0).start();
    let (weak, strong) = (add_bot(&mut play, 1), add_bot(&mut play, 5));
    play.run(120_000);
    let (weak, strong) = (deaths(&mut play, weak), deaths(&mut play, strong));
    assert!(weak >= 5 && weak > 3 * strong, "{weak} {strong}");
}

#[test]
fn they_do_not_dodge_into_lava() {
    let mut map = fragbox_testkit::room();
    map.add(Brush::block([-1024, -1024, 0], [1024, 1024, 64]).of(Material::LAVA));
    map.block([-400, -48, 0], [400, 48, 160]).block([-48, -400, 0], [48, 400, 160]);
    for [x, y] in [[-360, 0], [360, 0], [0, -360], [0, 360]] {
        map.entity("info_player_deathmatch").at([x, y, 184]);
    }
    let mut play = deathmatch().map(&map).cvar("g_knockback", 0).cvar("fraglimit", 0).start();
    for _ in 0..3 {
        _ = add_bot(&mut play, 4);
    }
    play.run(120_000);
    let count = |means| play.output().matches(means).count();
    assert_eq!((count("MOD_MACHINEGUN") > 10, count("MOD_LAVA")), (true, 0));
}
