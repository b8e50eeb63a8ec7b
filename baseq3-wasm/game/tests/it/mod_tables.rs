//! Mods that change the tables of physics and weapons, or hook into movement.

use baseq3::rules::movement::{MoveHooks, Step};

use crate::stage::*;

const RAIL_DAMAGE: Setting<i32> = Setting::new("rail_damage", 100);
const JUMP: Setting<f32> = Setting::new("jump", 270.0);

struct Springs;

impl MoveHooks for Springs {
    fn jump(&self, _: &mut Step, speed: &mut f32) {
        *speed *= 2.0;
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tuner {
    on_springs: ClientSet,
    ghosts: ClientSet,
}

impl Mod for Tuner {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&RAIL_DAMAGE, &JUMP]
    }

    fn rules(&self, rules: &mut Rules) {
        rules.physics.jump_speed = JUMP.get();
        rules.weapons[Weapon::Railgun].damage = RAIL_DAMAGE.get();
        rules.weapons[Weapon::RocketLauncher].pellets = 3;
        rules.weapons[Weapon::RocketLauncher].spread = 500.0;
        rules.weapons[Weapon::Machinegun].range = 100.0;
    }

    fn movement(&self, _: &Game, client: ClientNum, settings: &mut movement::Settings) {
        if self.on_springs.contains(client) {
            settings.hooks.add(&Springs);
        }
        if self.ghosts.contains(client) {
            settings.mask = mask::DEAD;
        }
    }
}

baseq3::export!(Tuner);

fn jump(play: &mut Match<baseq3::Module<Tuner>>, client: ClientNum) -> f32 {
    play.input(client).up = 127;
    play.tic();
    play.input(client).up = 0;
    // Gravity has had one tic.
    let speed = play.player(client).velocity.z + 40.0;
    play.run(2500);
    speed
}

#[test]
fn shots_follow_the_table() {
    let mut play = baseq3_testkit::setup(module()).cvar("rail_damage", 30).start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [300, 0]));
    for weapon in [Weapon::Machinegun, Weapon::Railgun] {
        play.arm(ann, weapon);
        play.fire_at(ann, bob);
    }
    assert_eq!(play.health(bob), 70, "the bullet fell short");
    play.arm(ann, Weapon::RocketLauncher);
    play.fire_at(ann, bob);
    let rockets = play.linked_entities().into_iter().filter(|entity| entity.state.kind() == EntityKind::Missile);
    let headings: Vec<Vec3> = rockets.map(|rocket| rocket.state.pos.delta).collect();
    assert!(headings.len() == 3 && headings[0] != headings[1], "{headings:?}");
    assert!(!play.output().contains("mispredict"));
}

#[test]
fn a_change_reaches_the_cgame_at_once_and_goes_with_the_mod() {
    let mut play = baseq3_testkit::start(module());
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!(play.configstring(cs::PHYSICS), "");
    play.console("set jump 400");
    play.tic();
    assert_eq!((jump(&mut play, ann), play.configstring(cs::PHYSICS)), (400.0, "jump_speed=400".to_owned()));
    assert_eq!(play.output().matches("Stock clients will mispredict physics.jump_speed.").count(), 1);
    play.assert_survives_swap();

    let play = play.swap_to(mod_baseq3::module());
    assert_eq!([cs::PHYSICS, cs::WEAPONS].map(|index| play.configstring(index)), ["", ""]);
}

#[test]
fn a_number_past_its_limit_is_named_once() {
    let mut play = baseq3_testkit::setup(module()).cvar("rail_damage", -5).start();
    play.run(500);
    assert_eq!(play.output().matches("damage must be from 0 to 100000").count(), 1);
    assert_eq!(play.game(|game| game.rules().weapons[Weapon::Railgun].damage), 0);
}

#[test]
fn movement_is_changed_for_one_player_and_the_modder_is_told() {
    let mut play = baseq3_testkit::start(module());
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [100, 0]));
    play.state(|tuner: &mut Tuner| {
        tuner.on_springs.insert(ann);
        tuner.ghosts.insert(bob);
    });
    assert_eq!([ann, bob].map(|client| jump(&mut play, client)), [540.0, 270.0]);
    assert_eq!(play.game(|game| [ann, bob].map(|it| game.mispredicted_by_stock_clients(it))), [["hooks"], ["mask"]]);
    assert!(play.output().contains("Stock clients will mispredict hooks."));

    play.look(bob, 0.0, 180.0);
    play.input(bob).forward = 127;
    play.run(1000);
    assert!(play.player(bob).origin.x < -100.0, "Bob has walked through Ann");
}
