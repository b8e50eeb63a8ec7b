//! A mod's own weapons, items and means of death.

use baseq3::Module;
use baseq3::guest::EntityState;
use baseq3::rules::things::{Arm, Holster, ThingNum};

use crate::stage::*;

const FROST: NewMeans = NewMeans::new("MOD_FROST", MeansOfDeath::Lightning).obituary("was frozen by", "froze");
const SNIPER: NewWeapon = NewWeapon::new("weapon_sniper", "Sniper", Weapon::Machinegun).stats(|stats| {
    stats.refire = 650;
    stats.damage = 40;
    stats.spread = 0.0;
});
const PEASHOOTER: NewWeapon = NewWeapon::new("weapon_pea", "Peashooter", Weapon::Machinegun);
const ICICLE: NewWeapon = NewWeapon::new("weapon_icicle", "Ici\\cle", Weapon::RocketLauncher)
    .stats(|stats| stats.damage = 300)
    .kills_by(&FROST);
const SOUL: NewItem = NewItem::new("item_soul", "Soul", Item::MegaHealth).model("models/soul.md3");

#[derive(Default, Serialize, Deserialize)]
pub struct Smith {
    souls: i32,
    frozen: Vec<bool>,
    avenges: bool,
}

impl Mod for Smith {
    fn entity_touched(&mut self, game: &mut Game, entity: EntityNum, client: ClientNum) {
        self.souls += i32::from(game.pick_up(entity, client));
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, hit: &Hit) {
        self.frozen.push(game.was_hit_by(victim.entity(), &FROST));
        if let Some(killer) = hit.attacker.filter(|_| self.avenges) {
            game.damage(Hit::fatal(killer.entity(), MeansOfDeath::Lava));
        }
    }
}

baseq3::export!(Smith);

type Forge = Match<Module<Smith>>;

const AHEAD: Vec3 = Vec3::new(0.0, 500.0, 24.0);

/// Ann has a new weapon with ten rounds, ready to fire, and Bob stands east of her.
fn armed_with(weapon: &NewWeapon) -> (Forge, ClientNum, ClientNum) {
    let mut play = baseq3_testkit::setup(module()).cvar("sv_cheats", 1).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [400, 0]));
    play.game(|game| {
        game.give_new_weapon(ann, weapon, 10);
        game.player_mut(ann).unwrap().raise_best_weapon();
    });
    play.run(600);
    (play, ann, bob)
}

fn number_of(play: &Forge, name: &str) -> Option<ThingNum> {
    ThingNum::all().find(|thing| Info::parse(&play.configstring(thing.configstring())).value("n") == name)
}

fn shown(play: &mut Forge, test: impl Fn(&EntityState) -> bool) -> EntityState {
    play.linked_entities().into_iter().map(|entity| entity.state).find(test).expect("there is such an entity")
}

/// As our cgame does.
fn ask_for(play: &mut Forge, client: ClientNum, new: Option<ThingNum>) {
    play.input(client).weapon = Arm { slot: Weapon::Machinegun, new }.to_command();
    play.run(600);
}

#[test]
fn a_new_weapon_has_its_own_damage_and_rate_of_fire_even_with_haste() {
    for (haste, shots) in [(0, 4), (60_000, 5)] {
        let (mut play, ann, bob) = armed_with(&SNIPER);
        play.game(|game| game.player_mut(ann).unwrap().give_powerup(Powerup::Haste, haste));
        play.fire_at(ann, bob);
        assert_eq!(play.health(bob), 60);
        play.look(ann, 0.0, 90.0);
        play.input(ann).set_buttons(Buttons::ATTACK);
        play.run(2200);
        assert_eq!(play.game(|game| game.rounds_for(ann, &SNIPER)), Some(10 - shots));
    }
}

#[test]
fn weapons_that_share_a_slot_keep_their_own_rounds() {
    let (mut play, ann, bob) = armed_with(&SNIPER);
    play.game(|game| game.give_new_weapon(ann, &PEASHOOTER, -1));
    let sniper = number_of(&play, "Sniper");
    let rounds = [None, sniper, number_of(&play, "Peashooter"), None].map(|new| {
        ask_for(&mut play, ann, new);
        play.press(ann, Buttons::ATTACK);
        play.player(ann).ammo(Weapon::Machinegun)
    });
    assert_eq!(rounds, [99, 9, 999, 98]);

    ask_for(&mut play, ann, sniper);
    assert_eq!(play.game(|game| game.tables[ann.entity()].state.things()).iter().next(), sniper);
    play.game(|game| game.give_item(ann, Item::Bullets));
    assert!(play.game(|game| game.holds(ann, &SNIPER) && game.rounds_for(ann, &SNIPER) == Some(9)));
    ask_for(&mut play, ann, None);
    assert_eq!(play.player(ann).ammo(Weapon::Machinegun), 148);

    ask_for(&mut play, bob, sniper);
    assert!(play.game(|game| !game.holds(bob, &SNIPER)), "he has none");
}

#[test]
fn a_stock_client_gets_what_it_took_last_and_then_what_has_rounds() {
    let (mut play, ann, _) = armed_with(&SNIPER);
    play.game(|game| game.give_item(ann, Item::Machinegun));
    assert!(play.game(|game| !game.holds(ann, &SNIPER)));
    play.game(|game| game.give_new_weapon(ann, &SNIPER, 1));
    play.run(600);
    play.press(ann, Buttons::ATTACK);
    assert!(play.game(|game| !game.holds(ann, &SNIPER)) && play.player(ann).ammo(Weapon::Machinegun) == 101);
}

#[test]
fn a_new_weapon_outlasts_full_ammunition_and_goes_with_its_slot() {
    let (mut play, ann, _) = armed_with(&ICICLE);
    play.game(|game| game.tables[ann].ammo.fill(999));
    play.tic();
    assert_eq!(Holster::of(&play.player(ann)).owned.iter().collect::<Vec<_>>(), [number_of(&play, "Icicle").unwrap()]);
    play.game(|game| game.player_mut(ann).unwrap().take_weapon(Weapon::RocketLauncher));
    play.tic();
    assert_eq!(play.game(|game| game.rounds_for(ann, &ICICLE)), None);
}

#[test]
fn a_missile_carries_its_weapon_and_means_to_the_obituary_under_their_stand_ins() {
    let (mut play, ann, bob) = armed_with(&ICICLE);
    play.state(|smith: &mut Smith| smith.avenges = true);
    play.fire_at(ann, bob);
    let missile = shown(&mut play, |state| state.kind() == EntityKind::Missile);
    let things = ["Icicle", "MOD_FROST"].map(|name| number_of(&play, name).unwrap()).into_iter().collect();
    assert_eq!((missile.weapon(), missile.things()), (Weapon::RocketLauncher, things));
    play.swap();
    play.run_until(1000, |play| !play.is_alive(bob));
    let obituary =
        shown(&mut play, |state| state.temporary_event() == Some(Event::Obituary) && state.other_entity == 1);
    assert_eq!((obituary.event_parm, obituary.things()), (MeansOfDeath::Lightning as i32, things));
    assert!(play.logged("Kill: 0 1 11: Ann killed Bob by MOD_FROST"));
    assert!(play.log().iter().any(|line| line.ends_with("killed Ann by MOD_LAVA")), "a hook's hit is its own");
    assert_eq!(play.state(|smith: &mut Smith| smith.frozen.clone()), [true, false]);
}

#[test]
fn a_mod_kills_by_its_own_means_and_the_next_death_is_plain() {
    let (mut play, _, bob) = armed_with(&SNIPER);
    play.game(|game| game.by_means(&FROST, |game| game.kill(bob, Hit::fatal(bob.entity(), MeansOfDeath::Unknown))));
    play.revive(bob);
    play.command(bob, "kill");
    assert_eq!(play.state(|smith: &mut Smith| smith.frozen.clone()), [true, false]);
}

#[test]
fn the_dying_drop_a_new_weapon_for_another_to_take() {
    let (mut play, ann, bob) = armed_with(&ICICLE);
    play.frag(bob, ann);
    play.run(1000);
    assert_eq!(play.visible_items(), [Item::RocketLauncher]);
    play.place(bob, [0, 0]);
    play.tic();
    assert_eq!(play.game(|game| game.rounds_for(bob, &ICICLE)), Some(10));
    assert!(play.visible_items().is_empty() && play.logged("Item: 1 weapon_icicle"));
}

#[test]
fn a_new_item_does_only_what_its_mod_says_and_comes_back() {
    let (mut play, ann, _) = armed_with(&SNIPER);
    play.game(|game| game.spawn(SOUL.at(AHEAD).respawn_after(2000)));
    assert_eq!(play.visible_items(), [Item::MegaHealth]);
    play.place(ann, [0, 500]);
    play.run(1500);
    assert_eq!((play.state(|smith: &mut Smith| smith.souls), play.health(ann), play.visible_items()), (1, 100, vec![]));
    play.run(1000);
    assert_eq!(play.state(|smith: &mut Smith| smith.souls), 2);
}

#[test]
fn a_bot_fetches_a_new_weapon_and_kills_with_it() {
    let mut play = start(module());
    play.game(|game| game.spawn(ICICLE.at(Vec3::new(0.0, -600.0, 24.0), 20)));
    play.console("addbot sarge 5");
    play.run_until(20_000, |play| play.logged("Item: 0 weapon_icicle"));
    play.enter("Ann", [0, -300]);
    play.run_until(30_000, |play| play.logged("Kill: 0 1 11: sarge killed Ann by MOD_FROST"));
}

#[test]
fn things_leave_with_their_mod_and_the_stand_in_is_as_it_was() {
    let (mut play, ann, _) = armed_with(&SNIPER);
    play.game(|game| {
        game.give_new_weapon(ann, &ICICLE, 5);
        game.spawn(SOUL.at(AHEAD))
    });
    play.assert_survives_swap();
    let mut play = play.swap_to(mod_baseq3::module());
    let player = play.player(ann);
    assert_eq!((Holster::of(&player), player.ammo(Weapon::Machinegun)), (Holster::default(), 100));
    assert!(!player.has_weapon(Dialect::Baseq3, Weapon::RocketLauncher) && play.visible_items().is_empty());
    assert!(ThingNum::all().all(|thing| play.configstring(thing.configstring()).is_empty()));
}

#[test]
fn a_weapon_past_the_limit_is_refused_by_name() {
    let mut play = start(module());
    let classes = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "weapon_spare"];
    let fit = classes.map(|class| play.game(|game| game.preload(&NewWeapon::new(class, class, Weapon::Bfg))));
    assert_eq!(fit.iter().position(|fits| !fits), Some(10));
    assert!(play.output().contains("no room for weapon_spare"));
}
