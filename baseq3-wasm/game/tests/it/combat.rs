//! Damage, death, and the dangers of the world.

use baseq3::rules::DmFlags;

use crate::stage::*;

/// What Bob has left of 100 health and his armor, when `arrange` has changed the game and Ann's hit of 40.
#[track_caller]
fn check_hit(expected: (i32, i32), arrange: impl FnOnce(&mut Game, &mut Hit, ClientNum)) {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.game(|game| {
        let mut hit = Hit { attacker: Some(ann), ..Hit::new(bob.entity(), 40, MeansOfDeath::Rocket) };
        arrange(game, &mut hit, bob);
        game.damage(hit);
    });
    assert_eq!((play.health(bob), play.player(bob).armor(Dialect::Baseq3)), expected);
}

#[test]
fn damage_goes_through_handicap_protection_and_armor() {
    let armor = |game: &mut Game, bob, points| game.player_mut(bob).unwrap().set_armor(points);
    let suit = |game: &mut Game, bob: ClientNum| game.tables[bob].set_powerup_end(Powerup::BattleSuit, i32::MAX);
    check_hit((60, 0), |_, _, _| {});
    check_hit((87, 23), |game, _, bob| armor(game, bob, 50));
    check_hit((60, 0), |game, _, bob| armor(game, bob, -50));
    check_hit((70, 0), |game, _, bob| armor(game, bob, 10));
    check_hit((80, 0), |game, hit, _| game.clients[hit.attacker.unwrap()].profile.handicap = 50);
    check_hit((80, 0), |_, hit, bob| hit.attacker = Some(bob));
    check_hit((99, 0), |_, hit, _| hit.damage = 0);
    check_hit((100, 0), |game, _, bob| game.clients[bob].life.god = true);
    check_hit((80, 0), |game, _, bob| suit(game, bob));
    check_hit((100, 0), |game, hit, bob| {
        suit(game, bob);
        hit.flags = DamageFlags::SPLASH;
    });
}

#[test]
fn a_hit_pushes_and_is_reported_to_both_players() {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.game(|game| game.damage(game.aim(ann).hit(bob.entity(), 40, MeansOfDeath::Shotgun)));
    assert_eq!((play.player(bob).velocity, play.player(bob).pm_time), (Vec3::X * 200.0, 80));
    play.tic();
    assert_eq!((play.player(bob).damage_count, play.player(bob).damage_event), (40, 1));
    assert_eq!(play.player(ann).persistent(Persistent::Hits), 1);
    assert!(play.shows(Event::Pain));
}

#[test]
fn team_mates_are_hurt_only_with_friendly_fire_and_cost_a_point() {
    for (friendly_fire, health, score) in [(0, 100, 0), (1, 0, -1)] {
        let mut play = setup(Dialect::Baseq3, GameType::TeamDeathmatch).cvar("g_friendlyFire", friendly_fire).start();
        let [ann, bob] = [0, 100].map(|x| play.enter_team("P", Team::Red, [x, 0]));
        play.arm(ann, Weapon::Railgun);
        play.fire_at(ann, bob);
        assert_eq!((play.health(bob), play.score(ann)), (health, score));
    }
}

#[test]
fn the_dead_wait_to_respawn_and_leave_a_corpse_that_sinks() {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.frag(ann, bob);
    assert!(play.shows(Event::Obituary) && play.hears(bob, "scores 2"));
    play.input(bob).set_buttons(Buttons::ATTACK);
    assert_eq!(play.run_until(3000, |play| play.health(bob) > 0), 1800);
    assert_eq!((play.health(bob), play.player(bob).ammo(Weapon::Machinegun)), (125, 100));
    assert!(play.player(bob).origin.x < 0.0, "the spawn point is in the half that is farthest away");

    let lies = |play: &mut Play| play.linked_entities().iter().any(|entity| entity.shared.contents == Contents::CORPSE);
    assert!((6500..6800).contains(&play.run_until(8000, |play| !lies(play))));
}

#[test]
fn the_dead_are_respawned_unasked_in_the_end() {
    let mut play = deathmatch().cvar("g_forcerespawn", 3).start();
    let ann = play.enter("Ann", [0, 0]);
    play.command(ann, "kill");
    assert_eq!(play.score(ann), -1);
    assert_eq!(play.run_until(6000, |play| play.health(ann) > 0), 4800);
}

#[test]
fn bodies_burst_unless_blood_is_off() {
    for (blood, respawns_first) in [(1, false), (1, true), (0, false), (0, true)] {
        let mut play = deathmatch().cvar("com_blood", blood).start();
        let ann = play.enter("Ann", [0, 0]);
        let bob = play.enter("Bob", [100, 0]);
        play.frag(ann, bob);
        if respawns_first {
            play.revive(bob);
        }
        play.arm(ann, Weapon::Railgun);
        play.look_at(ann, Vec3::new(100.0, 0.0, 8.0));
        play.press(ann, Buttons::ATTACK);
        assert_eq!(play.shows(Event::GibPlayer), blood == 1, "blood {blood}, respawned {respawns_first}");
    }
}

#[test]
fn two_quick_frags_are_excellent_and_one_by_gauntlet_humiliates() {
    let mut play = deathmatch().start();
    let [ann, bob, cy] = [0, 45, 300].map(|x| play.enter("P", [x, 0]));
    play.game(|game| game.tables[bob].set_health(50));
    play.arm(ann, Weapon::Gauntlet);
    play.fire_at(ann, bob);
    play.frag(ann, cy);
    let medals = [Persistent::GauntletFrags, Persistent::Excellent].map(|slot| play.player(ann).persistent(slot));
    assert_eq!((medals, play.player(bob).persistent(Persistent::PlayerEvents)), ([1, 1], 2));
    assert_eq!(play.player(ann).entity_flags() & EntityFlags::AWARDS, EntityFlags::AWARD_EXCELLENT);
    play.run(2200);
    assert!(!play.player(ann).entity_flags().intersects(EntityFlags::AWARDS));
}

#[test]
fn a_teleport_kills_whoever_is_there() {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.game(|game| game.teleport(ann, game.tables[bob].origin, Vec3::ZERO));
    assert!(play.logged("Kill: 0 1 18: Ann killed Bob by MOD_TELEFRAG"));
}

/// The health that a player loses, blow by blow, in `millis` at the bottom of a pool.
#[track_caller]
fn check_pool(liquid: Material, depth: i32, has_suit: bool, millis: i32, expected: &[i32]) {
    let mut map = room();
    map.add(Brush::block([-200, -200, 0], [200, 200, depth]).of(liquid));
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", [500, 0]);
    play.game(|game| game.tables[ann].set_powerup_end(Powerup::BattleSuit, if has_suit { i32::MAX } else { 0 }));
    play.put(ann, [0, 0, 25]);
    let mut blows = Vec::new();
    for _ in 0..millis / 50 {
        let before = play.health(ann);
        play.tic();
        blows.extend(Some(before - play.health(ann)).filter(|&lost| lost > 0));
    }
    assert_eq!(blows, expected);
}

#[test]
fn liquids_drown_and_burn_those_without_a_suit() {
    check_pool(Material::WATER, 200, false, 18_500, &[4, 6, 8, 10, 12, 14, 15]);
    check_pool(Material::WATER, 30, false, 14_000, &[]);
    check_pool(Material::WATER, 200, true, 14_000, &[]);
    check_pool(Material::LAVA, 10, false, 700, &[30]);
    check_pool(Material::SLIME, 200, false, 750, &[30, 30]);
    check_pool(Material::LAVA, 200, true, 1000, &[]);
}

#[test]
fn long_falls_hurt_unless_dmflags_says_not() {
    for (height, flags, health) in [(150, 0, 100), (320, 0, 95), (470, 0, 90), (470, DmFlags::NO_FALLING.bits(), 100)] {
        let mut play = deathmatch().cvar("dmflags", flags).start();
        let ann = play.enter("Ann", [0, 0]);
        play.put(ann, [0, 0, height]);
        play.run(1500);
        assert_eq!(play.health(ann), health, "from {height}");
    }
}

#[test]
fn in_baseoa_the_newly_spawned_are_safe_for_a_moment() {
    for (dialect, health) in [(Dialect::Baseq3, 75), (Dialect::Baseoa, 125)] {
        let mut play = setup(dialect, GameType::FreeForAll).start();
        let ann = play.join("Ann");
        let shoot = |game: &mut Game| game.damage(Hit::new(ann.entity(), 50, MeansOfDeath::Rocket));
        play.game(shoot);
        assert_eq!(play.health(ann), health);
        play.run(600);
        play.game(shoot);
        assert_eq!(play.health(ann), health - 50);
    }
}

#[test]
fn in_baseoa_a_push_into_lava_is_a_frag() {
    for (dialect, line) in [
        (Dialect::Baseq3, "Kill: 1022 1 16: <world> killed Bob by MOD_LAVA"),
        (Dialect::Baseoa, "Kill: 0 1 16: Ann killed Bob by MOD_LAVA"),
    ] {
        let mut map = room();
        map.add(Brush::block([130, -200, 0], [600, 200, 100]).of(Material::LAVA));
        let mut play = setup(dialect, GameType::FreeForAll).map(&map).start();
        let ann = play.enter("Ann", [0, 0]);
        let bob = play.enter("Bob", [100, 0]);
        play.game(|game| game.damage(game.aim(ann).hit(bob.entity(), 60, MeansOfDeath::Shotgun)));
        play.run_until(2000, |play| play.health(bob) <= 0);
        assert!(play.logged(line), "{line}");
        assert_eq!(play.hears(bob, &format!("respawn {}", play.time() + 1700)), dialect == Dialect::Baseoa);
    }
}
