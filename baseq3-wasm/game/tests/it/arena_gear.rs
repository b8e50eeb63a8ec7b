//! Team Arena's weapons, holdables and runes.

use baseq3::rules::MoveFlags;
use fragbox_testkit::assert_swaps_change_nothing;

use crate::stage::*;

const OA: Dialect = Dialect::Baseoa;

fn missiles(play: &mut Play) -> Vec<baseq3::guest::EntityState> {
    play.linked_entities()
        .iter()
        .map(|entity| entity.state)
        .filter(|state| state.kind() == EntityKind::Missile)
        .collect()
}

/// Lays a mine just east of where a player stands.
fn lay_mine(play: &mut Play, client: ClientNum) {
    play.look(client, 80.0, 0.0);
    play.press(client, Buttons::ATTACK);
    play.run_until(500, |play| play.shows(Event::MineStick));
}

fn use_item(play: &mut Play, client: ClientNum, item: Item) {
    play.game(|game| game.give_item(client, item));
    play.press(client, Buttons::USE_HOLDABLE);
}

#[test]
fn a_nailgun_fires_fifteen_nails_of_twenty_damage() {
    let (mut play, ann, bob) = duel(OA, Weapon::Nailgun, 900);
    play.fire_at(ann, bob);
    let speeds: Vec<f32> = missiles(&mut play).iter().map(|nail| nail.pos.delta.length()).collect();
    assert!(speeds.len() == 15 && speeds.iter().all(|speed| (550.0..2360.0).contains(speed)), "{speeds:?}");

    let (mut play, ann, bob) = duel(OA, Weapon::Nailgun, 50);
    play.game(|game| game.tables[bob].set_health(281));
    play.fire_at(ann, bob);
    assert!(play.logged("Kill: 0 1 23: Ann killed Bob by MOD_NAIL"));
    assert_eq!(play.game(|game| game.clients[ann].accuracy.percent()), 100);
}

#[test]
fn a_mine_arms_after_two_seconds_and_warns_for_half_of_one() {
    let (mut play, ann, bob) = duel(OA, Weapon::ProxLauncher, 500);
    lay_mine(&mut play, ann);
    play.put(ann, [-500, 0, 25]);
    play.put(bob, [40, 0, 25]);
    play.game(|game| game.tables[bob].set_health(50));
    assert_eq!(play.run_until(3000, |play| play.shows(Event::MineTrigger)), 2050);
    assert_eq!(play.run_until(1000, |play| play.health(bob) <= 0), 500);
    assert!(play.logged("Kill: 0 1 25: Ann killed Bob by MOD_PROXIMITY_MINE"));
}

#[test]
fn a_mine_waits_for_twenty_seconds_unless_a_blast_sets_it_off() {
    for (is_bombed, lifetime) in [(false, 19_000..=19_000), (true, 100..=400)] {
        let (mut play, ann, bob) = duel(OA, Weapon::ProxLauncher, 200);
        lay_mine(&mut play, ann);
        play.put(ann, [-500, 0, 25]);
        play.arm(bob, Weapon::RocketLauncher);
        play.look_at(bob, Vec3::X * 30.0);
        play.run(2950);
        play.press(bob, if is_bombed { Buttons::ATTACK } else { Buttons::empty() });
        let lasted = play.run_until(20_000, |play| missiles(play).is_empty());
        assert!(lifetime.contains(&lasted), "{lasted}");
    }
}

#[test]
fn a_mine_spares_its_team_and_does_not_last_beside_their_flag() {
    let mut play = setup(OA, GameType::CaptureTheFlag).map(&flag_room()).start();
    let ann = play.enter_team("Ann", Team::Red, [-700, 400]);
    play.arm(ann, Weapon::ProxLauncher);
    lay_mine(&mut play, ann);
    assert_eq!(missiles(&mut play)[0].generic1, Team::Red.raw());
    assert_eq!(play.run_until(5000, |play| missiles(play).is_empty()), 2000 + 1350);
    assert_eq!(play.health(ann), 100);
}

#[test]
fn mines_on_a_player_tick_for_ten_seconds_and_add_up() {
    let (mut play, ann, bob) = duel(OA, Weapon::ProxLauncher, 100);
    play.game(|game| {
        *game.tables[bob].stat_mut(OA, Stat::MaxHealth) = 250;
        game.tables[bob].set_health(250);
    });
    for _ in 0..2 {
        play.fire_at(ann, bob);
        play.run(900);
    }
    assert!(play.player(bob).entity_flags().contains(EntityFlags::TICKING) && play.player(bob).loop_sound != 0);
    play.run(7900);
    assert_eq!(play.health(bob), 250);
    play.run(400);
    assert_eq!((play.health(bob), play.player(bob).loop_sound), (50, 0));
}

#[test]
fn a_mine_does_not_follow_its_bearer_into_the_next_life() {
    let (mut play, ann, bob) = duel(OA, Weapon::ProxLauncher, 100);
    play.fire_at(ann, bob);
    play.run(200);
    play.frag(ann, bob);
    play.revive(bob);
    play.run(10_000);
    assert!(play.health(bob) > 100);
}

#[test]
fn a_mine_rides_a_mover() {
    let mut map = room();
    map.entity("func_bobbing").at([0, 0, 100]).set("height", 50).block([-200, -200, -16], [200, 200, 0]);
    let mut play = setup(OA, GameType::FreeForAll).map(&map).start();
    let ann = play.enter("Ann", [500, 0]);
    play.put(ann, [0, 0, 180]);
    play.run(600);
    play.arm(ann, Weapon::ProxLauncher);
    lay_mine(&mut play, ann);
    for _ in 0..4 {
        play.run(400);
        let height = missiles(&mut play)[0].pos.base.z - crate::machinery::offset(&mut play, "func_bobbing").z;
        assert!((0.0..2.0).contains(&height), "{height}");
    }
}

#[test]
fn invulnerability_holds_and_shields_a_player_for_ten_seconds() {
    let (mut play, ann, bob) = duel(OA, Weapon::Machinegun, 300);
    use_item(&mut play, bob, Item::Invulnerability);
    play.input(bob).forward = 127;
    play.fire_at(ann, bob);
    assert!(play.shows(Event::InvulnerabilityImpact));
    assert!(play.player(bob).move_flags().contains(MoveFlags::INVULNERABILITY_EXPANDED));
    play.run(9500);
    assert_eq!((play.health(bob), play.player(bob).origin.x), (100, 300.0));
    play.input(bob).forward = 0;
    play.run(500);
    play.fire_at(ann, bob);
    assert_eq!(play.health(bob), 93);
}

#[test]
fn a_shot_at_the_middle_of_the_sphere_comes_back() {
    for (weapon, means) in [
        (Weapon::Railgun, "10: Ann killed Ann by MOD_RAILGUN"),
        (Weapon::RocketLauncher, "6: Ann killed Ann by MOD_ROCKET"),
    ] {
        let (mut play, ann, bob) = duel(OA, weapon, 200);
        use_item(&mut play, bob, Item::Invulnerability);
        play.game(|game| game.tables[ann].set_health(10));
        let middle = play.player(bob).origin;
        play.look_at(ann, middle);
        play.tic();
        play.press(ann, Buttons::ATTACK);
        play.run(600);
        assert!(play.logged(&format!("Kill: 0 0 {means}")), "{weapon:?}");
        assert_eq!(play.health(bob), 100);
    }
}

#[test]
fn a_mine_juices_the_invulnerable() {
    let (mut play, ann, bob) = duel(OA, Weapon::ProxLauncher, 150);
    use_item(&mut play, bob, Item::Invulnerability);
    play.fire_at(ann, bob);
    play.run_until(2300, |play| play.shows(Event::Juiced));
    assert!(play.logged("Kill: 0 1 27: Ann killed Bob by MOD_JUICED"));
}

fn kamikaze_scene() -> (Play, [ClientNum; 4]) {
    let mut map = room();
    map.block([-700, -200, 0], [-680, 200, 512]);
    let mut play = setup(OA, GameType::TeamDeathmatch).map(&map).start();
    let roster = [
        ("Ann", Team::Red, [-600, 0]),
        ("Al", Team::Red, [-900, 0]),
        ("Bob", Team::Blue, [400, 0]),
        ("Bea", Team::Blue, [950, 900]),
    ];
    let clients = roster.map(|(name, team, spot)| play.enter_team(name, team, spot));
    use_item(&mut play, clients[0], Item::Kamikaze);
    (play, clients)
}

#[test]
fn a_kamikaze_kills_the_near_through_walls_and_shakes_the_far() {
    let (mut play, [.., bob, bea]) = kamikaze_scene();
    assert!(play.shows(Event::Kamikaze) && play.logged("Kill: 0 0 26: Ann killed Ann by MOD_KAMIKAZE"));
    let view = play.player(bea).view_angles;
    play.run(500);
    assert_ne!(play.player(bea).view_angles, view);
    play.run(7000);
    assert!(play.logged("Kill: 0 1 26: Ann killed Al by MOD_KAMIKAZE"));
    assert_eq!((play.health(bob), play.health(bea), play.player(bea).view_angles), (75, 100, view));
}

#[test]
fn a_swap_does_not_disturb_a_kamikaze() {
    assert_swaps_change_nothing(2500, || kamikaze_scene().0);
}

#[test]
fn an_unused_kamikaze_goes_off_on_the_body_unless_that_is_destroyed() {
    for (respawns, is_destroyed) in [(false, false), (true, false), (false, true)] {
        let (mut play, ann, bob) = duel(OA, Weapon::Railgun, 200);
        play.game(|game| game.give_item(bob, Item::Kamikaze));
        play.frag(ann, bob);
        if respawns {
            play.revive(bob);
        }
        if is_destroyed {
            play.game(|game| game.damage(Hit::new(bob.entity(), 100, MeansOfDeath::Shotgun)));
        }
        play.run(3000);
        assert_eq!(play.health(ann), 100);
        play.run(4000);
        assert_eq!(play.logged("Kill: 1 0 26: Bob killed Ann by MOD_KAMIKAZE"), !is_destroyed);
    }
}

/// Ann has just taken a rune from the map, and Bob stands east of her.
fn with_rune(rune: Item) -> (Play, ClientNum, ClientNum) {
    let mut map = room();
    map.entity(rune.classname()).at([0, 0, 24]);
    let mut play = setup(OA, GameType::FreeForAll).map(&map).cvar("g_runes", 1).start();
    let bob = play.enter("Bob", [200, 0]);
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!((play.player(ann).rune(OA), play.visible_items()), (rune.powerup(), vec![]));
    (play, ann, bob)
}

#[test]
fn what_each_rune_does() {
    let (mut play, ann, _) = with_rune(Item::Scout);
    play.tic();
    assert_eq!((play.player(ann).speed, play.entity(ann.entity()).state.powerups), (480, Powerup::Scout.bit()));

    let (mut play, ann, bob) = with_rune(Item::Doubler);
    play.fire_at(ann, bob);
    assert_eq!(play.health(bob), 86);

    let (mut play, ann, bob) = with_rune(Item::Guard);
    assert_eq!((play.health(ann), play.player(ann).armor(OA)), (200, 200));
    play.game(|game| game.tables[ann].set_health(150));
    play.fire_at(ann, bob);
    play.run(2900);
    assert_eq!((play.health(ann), play.health(bob)), (165, 93));

    let (mut play, ann, _) = with_rune(Item::AmmoRegen);
    play.run(12_000);
    assert_eq!(
        [Weapon::Machinegun, Weapon::Bfg, Weapon::Lightning].map(|weapon| play.player(ann).ammo(weapon)),
        [100, 3, 40]
    );
}

#[test]
fn a_rune_returns_however_its_bearer_goes() {
    for command in ["kill", "team spectator", "disconnect"] {
        let (mut play, ann, _) = with_rune(Item::Guard);
        play.place(ann, [-300, 0]);
        play.run(2000);
        assert_eq!(play.visible_items(), []);
        play.command(ann, command);
        play.tic();
        assert_eq!(play.visible_items(), [Item::Guard], "{command}");
    }
}

#[test]
fn runes_need_their_cvar_and_baseq3_has_none_of_this() {
    let mut map = room();
    for (x, class) in (0..).step_by(100).zip(["item_guard", "holdable_portal", "weapon_nailgun"]) {
        map.entity(class).at([x, 0, 24]);
    }
    for (dialect, items) in [(OA, vec![Item::Nailgun]), (Dialect::Baseq3, vec![])] {
        let mut play = setup(dialect, GameType::FreeForAll).map(&map).start();
        play.run(500);
        assert_eq!(play.visible_items(), items);
    }
}
