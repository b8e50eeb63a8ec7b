//! Every item of baseq3: taking it, what it does, and its coming back.

use baseq3::guest::PlayerState;

use crate::stage::*;

const Q3: Dialect = Dialect::Baseq3;
const SPOT: [i32; 2] = [0, 0];
const AWAY: [i32; 2] = [500, 500];

/// A match in which Ann stands away from one item, which has these keys.
fn with_item(item: Item, keys: &[(&str, &str)]) -> (Play, ClientNum) {
    let mut map = room();
    let entity = map.entity(item.classname()).at([0, 0, 100]);
    for (key, value) in keys {
        entity.set(key, value);
    }
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", AWAY);
    (play, ann)
}

/// Has Ann take the item, and gives her state just after.
fn take(play: &mut Play, ann: ClientNum) -> PlayerState {
    play.run_until(61_000, |play| !play.visible_items().is_empty());
    play.place(ann, SPOT);
    let player = play.player(ann);
    play.place(ann, AWAY);
    player
}

/// What the item gives to a player with 10 health and nothing else, as one number.
fn gain(item: Item, player: &PlayerState, now: i32) -> i32 {
    match item.kind() {
        ItemKind::Weapon(weapon) => player.ammo(weapon).max(0) * i32::from(player.has_weapon(Q3, weapon)),
        ItemKind::Ammo(weapon) => player.ammo(weapon),
        ItemKind::Armor => player.armor(Q3),
        ItemKind::Health => player.health() - 10,
        ItemKind::Powerup(powerup) => (player.powerup_end(powerup) - now + 1100) / 1000,
        ItemKind::Holdable(holdable) => i32::from(player.holdable() == Some(holdable)) * item.quantity(),
        kind => unreachable!("{kind:?} is not an ordinary item"),
    }
}

#[test]
fn every_item_gives_its_quantity_and_comes_back_on_time() {
    for item in Item::all(Q3) {
        let seconds = match item.kind() {
            ItemKind::Weapon(_) => 5,
            ItemKind::Armor => 25,
            ItemKind::Health => 35,
            ItemKind::Ammo(_) => 40,
            ItemKind::Holdable(_) => 60,
            ItemKind::Powerup(_) => 120,
            _ => continue,
        };
        let (mut play, ann) = with_item(item, &[]);
        assert_eq!(&play.configstring(cs::ITEMS)[item.index()..][..1], "1", "{item:?} is preloaded");
        play.game(|game| (game.tables[ann].set_health(10), game.tables[ann].ammo.fill(0)));
        let player = take(&mut play, ann);
        assert_eq!(gain(item, &player, play.time()), item.quantity(), "{item:?}");
        assert!(play.logged(&format!("Item: 0 {}", item.classname())));
        assert_eq!(play.run_until(130_000, |play| play.visible_items() == [item]), seconds * 1000 - 100, "{item:?}");
    }
}

#[test]
fn what_is_of_no_use_is_left_lying() {
    let full = |player: &mut PlayerState| {
        player.set_holdable(Some(Holdable::Medkit));
        *player.stat_mut(Q3, Stat::Armor) = 250;
        *player.ammo_mut(Weapon::Shotgun) = 200;
    };
    for item in [Item::Health, Item::HeavyArmor, Item::Shells, Item::Teleporter, Item::RedFlag] {
        let (mut play, ann) = with_item(item, &[]);
        play.game(|game| full(&mut game.tables[ann]));
        take(&mut play, ann);
        assert_eq!(play.visible_items(), [item]);
    }
}

#[test]
fn a_placed_weapon_only_tops_up() {
    let (mut play, ann) = with_item(Item::RocketLauncher, &[]);
    play.game(|game| *game.tables[ann].ammo_mut(Weapon::RocketLauncher) = 4);
    assert_eq!([(); 2].map(|()| take(&mut play, ann).ammo(Weapon::RocketLauncher)), [10, 11]);
}

#[test]
fn the_map_can_change_quantity_time_and_height() {
    let (mut play, ann) = with_item(Item::Armor, &[("count", "7"), ("wait", "2")]);
    assert_eq!(take(&mut play, ann).armor(Q3), 7);
    assert_eq!(play.run_until(5000, |play| !play.visible_items().is_empty()), 1900);

    let (mut play, ann) = with_item(Item::Armor, &[("wait", "-1")]);
    take(&mut play, ann);
    play.run(30_000);
    assert_eq!(play.visible_items(), []);

    let (mut play, ann) = with_item(Item::Armor, &[("spawnflags", "1")]);
    assert_eq!(take(&mut play, ann).armor(Q3), 0, "it hangs out of reach");
}

#[test]
fn a_powerup_first_comes_after_half_a_minute_or_more() {
    let (mut play, _) = with_item(Item::Quad, &[]);
    play.run_until(61_000, |play| !play.visible_items().is_empty());
    assert!(play.time() > 30_000 && play.shows(Event::GlobalSound));
}

#[test]
fn of_a_group_one_item_is_there_at_a_time() {
    let mut map = room();
    for item in [Item::Shotgun, Item::Railgun] {
        map.entity(item.classname()).at([0, 0, 24]).set("team", "guns");
    }
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", AWAY);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..12 {
        play.run_until(6000, |play| !play.visible_items().is_empty());
        seen.insert(play.visible_items());
        take(&mut play, ann);
    }
    assert_eq!(Vec::from_iter(seen), [[Item::Shotgun], [Item::Railgun]]);
}

#[test]
fn a_cvar_disables_an_item() {
    let mut map = room();
    map.entity("weapon_bfg").at([0, 0, 24]);
    assert_eq!(deathmatch().map(&map).cvar("disable_weapon_bfg", 1).start().visible_items(), []);
}

#[test]
fn the_dead_drop_their_weapon_and_what_is_left_of_powerups() {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", AWAY);
    let bob = play.enter("Bob", SPOT);
    play.arm(bob, Weapon::Railgun);
    play.game(|game| game.tables[bob].set_powerup_end(Powerup::Quad, game.time + 12_500));
    play.frag(ann, bob);
    play.run(2000);
    assert_eq!(play.visible_items(), [Item::Railgun, Item::Quad]);

    let quad = play.linked_entities().into_iter().find(|entity| entity.state.model_index == Item::Quad.raw()).unwrap();
    assert_eq!((quad.state.pos.kind(), quad.state.pos.base.z), (TrajectoryKind::Stationary, 16.0));
    play.put(ann, quad.state.pos.base.as_ivec3().with_z(25).into());
    play.tic();
    assert_eq!(gain(Item::Quad, &play.player(ann), play.time()), 12);
    play.run(28_500);
    assert_eq!(play.visible_items(), []);
}

#[test]
fn what_falls_into_a_pit_is_gone() {
    let mut map = room();
    map.add(Brush::block([-500, -500, 0], [500, 500, 64]).of(Material::NO_DROP));
    let mut play = deathmatch().map(&map).start();
    play.game(|game| game.launch_item(Item::Railgun, None, Vec3::Z * 200.0, Vec3::ZERO));
    assert_eq!(play.visible_items(), [Item::Railgun]);
    play.run(1000);
    assert_eq!(play.visible_items(), []);
}

fn holding(item: Item) -> (Play, ClientNum, ClientNum) {
    let mut play = deathmatch().start();
    let ann = play.enter("Ann", SPOT);
    let bob = play.enter("Bob", [100, 0]);
    play.game(|game| game.give_item(ann, item));
    (play, ann, bob)
}

#[test]
fn the_quad_triples_damage_until_it_runs_out() {
    let (mut play, ann, bob) = holding(Item::Quad);
    play.fire_at(ann, bob);
    assert_eq!(play.health(bob), 79);
    play.run(30_000);
    play.fire_at(ann, bob);
    assert_eq!(play.health(bob), 72);
}

#[test]
fn haste_flight_and_invisibility_change_how_a_player_moves_and_looks() {
    let (mut play, ann, _) = holding(Item::Haste);
    play.tic();
    assert_eq!(play.player(ann).speed, 416);

    let (mut play, ann, _) = holding(Item::Flight);
    play.input(ann).up = 127;
    play.run(1500);
    assert!(play.player(ann).origin.z > 300.0);

    let (mut play, ann, _) = holding(Item::Invisibility);
    play.tic();
    assert_eq!(play.entity(ann.entity()).state.powerups, Powerup::Invisibility.bit());
}

#[test]
fn regeneration_heals_fast_and_then_slowly_while_excess_wears_off() {
    let (mut play, ann, bob) = holding(Item::Regeneration);
    play.game(|game| {
        game.tables[ann].set_health(70);
        game.tables[bob].set_health(150);
        game.player_mut(bob).unwrap().set_armor(102);
    });
    play.run(4000);
    assert_eq!((play.health(ann), play.health(bob), play.player(bob).armor(Q3)), (110, 146, 100));
}

#[test]
fn the_medkit_heals_and_the_teleporter_leads_far_away() {
    let (mut play, ann, _) = holding(Item::Medkit);
    play.press(ann, Buttons::USE_HOLDABLE);
    assert_eq!((play.health(ann), play.player(ann).holdable()), (125, None));

    let (mut play, ann, _) = holding(Item::Teleporter);
    play.press(ann, Buttons::USE_HOLDABLE);
    assert!(play.player(ann).origin.y < -900.0 && play.shows(Event::TeleportOut));
}
