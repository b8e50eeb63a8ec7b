//! The entities, missiles and grapples that a mod makes.

use crate::stage::*;

/// Keeps a record of what happens to its entities.
#[derive(Default, Serialize, Deserialize)]
pub struct Keeper {
    heard: Vec<String>,
}

impl Keeper {
    fn note(&mut self, game: &Game, entity: EntityNum, what: String) {
        let line = format!("{} {what}", game.class(entity));
        if self.heard.last() != Some(&line) {
            self.heard.push(line);
        }
    }
}

impl Mod for Keeper {
    fn map_entity(&mut self, game: &mut Game, args: &SpawnArgs) -> bool {
        let is_mine = ["trigger_zone", "item_quad"].contains(&args.classname());
        is_mine && game.spawn(Blueprint::from_map(args).trigger().data(&args.integer("worth"))).is_some()
    }

    fn entity_think(&mut self, game: &mut Game, entity: EntityNum) {
        self.note(game, entity, "thinks".to_owned());
    }

    fn entity_touched(&mut self, game: &mut Game, entity: EntityNum, client: ClientNum) {
        self.note(game, entity, format!("touched by {client}"));
    }

    fn entity_used(&mut self, game: &mut Game, entity: EntityNum, activator: EntityNum) {
        self.note(game, entity, format!("used by {activator}"));
    }

    fn entity_collided(&mut self, game: &mut Game, entity: EntityNum, trace: &Trace) {
        self.note(game, entity, format!("meets {}", struck(trace)));
    }

    fn entity_damaged(&mut self, game: &mut Game, entity: EntityNum, hit: &Hit) {
        self.note(game, entity, format!("loses {}", hit.damage));
    }

    fn missile_launched(&mut self, game: &mut Game, missile: EntityNum) {
        game.set_velocity(missile, Vec3::NEG_Y * 900.0);
    }

    fn missile_exploded(&mut self, _: &mut Game, explosion: &Explosion) {
        self.heard.push(format!("explosion at y {:.0}", explosion.origin.y));
    }
}

baseq3::export!(Keeper);

type Kept = Match<baseq3::Module<Keeper>>;

fn heard(play: &mut Kept) -> Vec<String> {
    play.state(|keeper: &mut Keeper| std::mem::take(&mut keeper.heard))
}

fn spawn(play: &mut Kept, plan: Blueprint) -> EntityNum {
    play.game(|game| game.spawn(plan)).unwrap()
}

fn zoned_room() -> MapBuilder {
    let mut map = room();
    map.entity("trigger_zone").block([200, -50, 0], [300, 50, 100]).set("worth", 4).set("targetname", "zone");
    map.entity("trigger_multiple").block([-300, -50, 0], [-200, 50, 100]).set("target", "zone");
    map.entity("item_quad").at([0, 500, 24]);
    map
}

#[test]
fn a_class_from_the_map_is_touched_and_used_and_may_replace_one_of_the_games() {
    let mut play = baseq3_testkit::setup(module()).map(&zoned_room()).start();
    let ann = play.enter("Ann", [0, 0]);
    play.place(ann, [250, 0]);
    play.place(ann, [-250, 0]);
    assert_eq!(heard(&mut play), ["trigger_zone touched by 0", "trigger_zone used by 0"]);
    let zone = play.entities_of("trigger_zone")[0];
    let quad = play.entities_of("item_quad")[0];
    assert_eq!(play.game(|game| (game.data::<i32>(zone), game.data::<String>(zone))), (Some(4), None));
    assert!(play.game(|game| game.item_at(quad).is_none()));
    assert!(!play.output().contains("spawn function"));
}

#[test]
fn a_mod_that_is_swapped_in_gets_the_maps_entities_once() {
    let mut play = deathmatch().map(&zoned_room()).start().swap_to(module());
    play.assert_survives_swap();
    assert_eq!(play.entities_of("trigger_zone").len(), 1);
    let mut play = play.swap_to(mod_baseq3::module());
    assert_eq!(play.entities_of("trigger_zone"), []);
    assert_eq!(play.swap_to(module()).entities_of("trigger_zone").len(), 1);
}

#[test]
fn an_entity_thinks_and_expires() {
    let mut play = start(module());
    play.tic();
    spawn(&mut play, Blueprint::new("egg", Vec3::Z * 50.0).think_in(200).lifetime(500));
    assert_eq!(play.run_until(1000, |play| heard(play) == ["egg thinks"]), 200);
    assert_eq!(play.run_until(1000, |play| play.entities_of("egg").is_empty()), 300);
}

#[test]
fn a_solid_entity_blocks_and_is_shot_to_pieces() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    let middle = Vec3::new(100.0, 0.0, 40.0);
    spawn(&mut play, Blueprint::new("crate", middle).size(30.0).solid().health(150));
    play.look_at(ann, middle);
    play.input(ann).forward = 127;
    play.run(1000);
    assert_eq!(play.player(ann).origin.x.round(), 100.0 - 30.0 - 15.0);
    play.input(ann).forward = 0;
    play.run(200);
    for _ in 0..2 {
        play.arm(ann, Weapon::Railgun);
        play.press(ann, Buttons::ATTACK);
    }
    assert_eq!(heard(&mut play), ["crate touched by 0", "crate loses 100", "crate loses 50"]);
    assert_eq!(play.entities_of("crate"), []);
}

#[test]
fn a_projectile_passes_its_owner_and_stops_at_another_and_a_thrown_thing_comes_to_rest() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [300, 0]);
    let plan = Blueprint::new("dart", Vec3::new(-100.0, 0.0, 30.0)).missile(Weapon::Plasmagun);
    let dart = spawn(&mut play, plan.flying(Vec3::X * 1000.0).owner(ann));
    play.run(1000);
    assert_eq!(heard(&mut play), [format!("dart meets {bob}")]);
    assert_eq!(play.game(|game| (game.origin(dart).x.round(), game.owner(dart))), (285.0, Some(ann)));

    let plan = Blueprint::new("ball", Vec3::new(0.0, 300.0, 200.0)).size(10.0).solid();
    let ball = spawn(&mut play, plan.thrown(Vec3::X * 100.0, 0.5));
    play.run(3000);
    assert_eq!(heard(&mut play), ["ball meets 1022"]);
    assert_eq!(play.game(|game| (game.origin(ball).z.round(), game.velocity(ball))), (10.0, Vec3::ZERO));
}

#[test]
fn a_missile_is_steered_and_its_end_is_heard_of() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    play.arm(ann, Weapon::RocketLauncher);
    play.look(ann, 0.0, 0.0);
    play.press(ann, Buttons::ATTACK);
    play.run(1500);
    assert_eq!(heard(&mut play), ["explosion at y -1023"]);
}

#[test]
fn an_offhand_grapple_pulls_until_its_mod_goes() {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    play.look(ann, -10.0, 0.0);
    play.tic();
    play.game(|game| game.throw_hook(ann));
    play.run(3500);
    assert!(play.player(ann).origin.x > 950.0 && play.player(ann).origin.z > 100.0, "{}", play.player(ann).origin);
    let mut play = play.swap_to(mod_baseq3::module());
    play.run(1500);
    assert!(play.player(ann).ground().is_some());
}

#[test]
fn entities_in_motion_survive_swaps() {
    assert_swaps_change_nothing(2500, || {
        let mut play = baseq3_testkit::setup(module()).map(&zoned_room()).start();
        let plan = Blueprint::new("ball", Vec3::Z * 300.0).item(Item::Quad).size(15.0).trigger();
        spawn(&mut play, plan.thrown(Vec3::X * 300.0, 0.6).think_in(900).lifetime(2000).data(&"text"));
        play
    });
}
