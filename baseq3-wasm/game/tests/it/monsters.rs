//! Monsters: how they fight, die and are shown. `bots/ways.rs` has them get past obstacles.

use baseq3::Module;
use baseq3::guest::EntityState;

use crate::stage::*;

pub const GHOUL: Breed = Breed::new("Ghoul", "skelebot/bone").health(60).speed(240).melee(20, 500);
const GUNNER: Breed = Breed::new("Gunner", "major").skill(5.0).bullets(10, 200);
const BOMBER: Breed = Breed::new("Bomber", "tank").skill(5.0).missiles(Ballistics::ROCKET, 1000);

#[derive(Default, Serialize, Deserialize)]
pub struct Keeper {
    /// Whether each hit on a monster killed it, and who dealt it.
    hits: Vec<(bool, Option<ClientNum>)>,
    killers: Vec<Option<EntityNum>>,
    revives: bool,
}

impl Mod for Keeper {
    fn entity_damaged(&mut self, game: &mut Game, entity: EntityNum, hit: &Hit) {
        self.hits.push((!game.is_living_monster(entity), hit.attacker));
        if self.revives {
            game.custom_mut(entity).unwrap().health = 5;
        }
    }

    fn after_death(&mut self, game: &mut Game, _: ClientNum, hit: &Hit) {
        self.killers.push(game.monster_behind(hit));
    }
}

baseq3::export!(Keeper);

type Kept = Match<Module<Keeper>>;

fn with_ann() -> (Kept, ClientNum) {
    let mut play = start(module());
    let ann = play.enter("Ann", [0, 0]);
    (play, ann)
}

fn try_spawn(play: &mut Kept, breed: &Breed, [x, y]: [i32; 2]) -> Option<EntityNum> {
    play.game(|game| game.spawn(Blueprint::new("monster", Vec3::new(x as f32, y as f32, 24.0)).monster(breed)))
}

#[track_caller]
fn spawn(play: &mut Kept, breed: &Breed, spot: [i32; 2]) -> EntityNum {
    try_spawn(play, breed, spot).expect("there is room")
}

fn shown(play: &mut Kept, monster: EntityNum) -> EntityState {
    play.game(|game| game.tables[monster].state)
}

fn origin(play: &mut Kept, monster: EntityNum) -> Vec3 {
    play.game(|game| game.origin(monster))
}

fn worn_by(play: &mut Kept, monster: EntityNum) -> Info {
    let slot = shown(play, monster).client_num as usize;
    Info::parse(&play.configstring(cs::PLAYERS + slot))
}

#[test]
fn each_kind_of_attack_kills_and_the_monster_gets_the_credit() {
    for (breed, line) in [
        (GHOUL, "Kill: 1022 0 2: Ghoul killed Ann by MOD_GAUNTLET"),
        (GUNNER, "Kill: 1022 0 3: Gunner killed Ann by MOD_MACHINEGUN"),
        (BOMBER, "Bomber killed Ann by MOD_ROCKET"),
    ] {
        let (mut play, ann) = with_ann();
        let monster = spawn(&mut play, &breed, [900, 300]);
        play.run_until(20_000, |play| !play.is_alive(ann));
        assert!(play.log().iter().any(|logged| logged.contains(line)), "{line} in {:?}", play.log());
        assert_eq!(play.state(|keeper: &mut Keeper| keeper.killers.clone()), [Some(monster)]);
        assert_eq!((play.game(|game| game.monster_frags(monster)), play.score(ann)), (1, 0));
        let mut states = play.linked_entities().into_iter().map(|entity| entity.state);
        let obituary = states.find(|state| state.temporary_event() == Some(Event::Obituary)).unwrap();
        assert_eq!(obituary.other_entity2, shown(&mut play, monster).client_num);
    }
}

#[test]
fn a_monster_runs_at_its_breeds_speed_even_with_bots_off() {
    let mut play = baseq3_testkit::setup(module()).cvar("bot_enable", 0).start();
    play.enter("Ann", [-900, 0]);
    play.game(|game| game.preload_breed(&GHOUL));
    play.run(5000);
    let ghoul = spawn(&mut play, &GHOUL, [900, 0]);
    play.run(2000);
    let velocity = play.game(|game| game.velocity(ghoul));
    assert!((velocity.length() - 240.0).abs() < 8.0 && velocity.x < -200.0, "{velocity}");
}

#[test]
fn a_shot_monster_is_pushed_dies_lies_a_while_and_goes() {
    let (mut play, ann) = with_ann();
    let ghoul = spawn(&mut play, &GHOUL, [300, 0]);
    let blow = |damage| Hit {
        attacker: Some(ann),
        direction: Some(Vec3::X),
        ..Hit::new(ghoul, damage, MeansOfDeath::Unknown)
    };
    play.game(|game| game.damage(blow(50)));
    play.tic();
    assert!(origin(&mut play, ghoul).x > 305.0);

    play.arm(ann, Weapon::Machinegun);
    play.input(ann).set_buttons(Buttons::ATTACK);
    play.run_until(3000, |play| play.game(|game| game.monsters().is_empty()));
    play.input(ann).set_buttons(Buttons::empty());
    let hits = play.state(|keeper: &mut Keeper| keeper.hits.clone());
    assert_eq!(hits, [(false, Some(ann)), (false, Some(ann)), (true, Some(ann))]);
    assert_eq!(play.game(|game| game.clients[ann].accuracy.with(Weapon::Machinegun).hits), 2);
    assert!(shown(&mut play, ghoul).flags().contains(EntityFlags::DEAD) && play.entities_of("monster").is_empty());
    play.run(5000);
    assert!(play.game(|game| game.custom(ghoul).is_none()));
}

#[test]
fn overkill_bursts_a_monster_unless_its_mod_revives_it() {
    for revives in [false, true] {
        let (mut play, _) = with_ann();
        play.state(|keeper: &mut Keeper| keeper.revives = revives);
        let ghoul = spawn(&mut play, &GHOUL, [300, 0]);
        play.game(|game| game.damage(Hit::new(ghoul, 200, MeansOfDeath::Unknown)));
        play.tic();
        assert_eq!(
            (play.shows(Event::GibPlayer), play.game(|game| game.is_living_monster(ghoul))),
            (!revives, revives)
        );
    }
}

#[test]
fn monsters_do_not_hurt_each_other() {
    let (mut play, ann) = with_ann();
    spawn(&mut play, &Breed::new("Bystander", "sarge"), [40, 40]);
    spawn(&mut play, &BOMBER, [-500, 0]);
    play.run_until(10_000, |play| !play.is_alive(ann));
    assert_eq!(play.state(|keeper: &mut Keeper| keeper.hits.len()), 0);
}

#[test]
fn monsters_at_one_place_stand_side_by_side_until_there_is_no_room() {
    let (mut play, _) = with_ann();
    assert_eq!((0..12).filter_map(|_| try_spawn(&mut play, &GHOUL, [500, 500])).count(), 9);
    assert_eq!(try_spawn(&mut play, &GHOUL, [1030, 0]), None, "that is in the wall");
    let spots = (0..120).map(|index| [index % 12 * 100 - 600, index / 12 * 50 - 800]);
    assert_eq!(spots.filter_map(|spot| try_spawn(&mut play, &GHOUL, spot)).count(), 96 - 9);
}

#[test]
fn a_player_who_appears_in_a_monster_telefrags_it() {
    let (mut play, ann) = with_ann();
    spawn(&mut play, &GHOUL, [500, 0]);
    play.place(ann, [500, 0]);
    assert_eq!(play.state(|keeper: &mut Keeper| keeper.hits.clone()), [(true, Some(ann))]);
}

#[test]
fn lava_and_a_hurt_trigger_kill_a_monster_that_is_put_there() {
    let mut map = room();
    map.room([400, 400, -256], [900, 900, 0]);
    map.add(Brush::block([400, 400, -256], [900, 900, -100]).of(Material::LAVA));
    map.entity("trigger_hurt").block([-900, 400, 0], [-400, 900, 100]).set("dmg", 1000);
    for spot in [[650, 650], [-650, 650]] {
        let mut play = baseq3_testkit::setup(module()).map(&map).start();
        spawn(&mut play, &GHOUL, spot);
        play.run_until(3000, |play| play.game(|game| game.monsters().is_empty()));
    }
}

#[test]
fn a_monster_guards_a_place_or_chases_one_player() {
    let (mut play, ann) = with_ann();
    let bob = play.enter("Bob", [-800, -600]);
    let ghoul = spawn(&mut play, &GHOUL, [400, 0]);
    let post = Vec3::new(800.0, 800.0, 24.0);
    play.game(|game| game.send_monster(ghoul, Errand::Guard(post)));
    play.run_until(20_000, |play| origin(play, ghoul).distance(post) < 48.0);
    play.run(40_000);
    assert!(origin(&mut play, ghoul).distance(post) < 64.0);

    play.game(|game| game.send_monster(ghoul, Errand::Chase(bob)));
    play.run_until(20_000, |play| !play.is_alive(bob));
    assert!(play.is_alive(ann));
}

#[test]
fn united_bots_fight_the_monsters_and_not_each_other() {
    let mut play = start(module());
    play.game(|game| game.unite_players(true));
    play.console("addbot sarge 4; addbot major 4");
    play.run(10_000);
    assert!(play.game(|game| game.living().all(|bot| game.player(bot).health() >= 100)));
    for x in [-600, 0, 600] {
        spawn(&mut play, &GHOUL, [x, 900]);
    }
    play.run_until(30_000, |play| play.game(|game| game.monsters().is_empty()));
    assert!(play.state(|keeper: &mut Keeper| keeper.hits.iter().all(|(_, attacker)| attacker.is_some())));
}

#[test]
fn a_breed_borrows_a_slot_gives_way_to_a_player_and_leaves_with_its_mod() {
    let mut play = baseq3_testkit::setup(module()).cvar("sv_maxclients", 64).start();
    let ghoul = spawn(&mut play, &Breed::new("Gho\\ul", "skelebot/bone"), [500, 500]);
    let gunner = spawn(&mut play, &Breed::new("Gunner", "major"), [500, 700]);
    let worn = worn_by(&mut play, ghoul);
    assert_eq!((worn.value("n"), worn.value("model")), ("Ghoul", "skelebot/bone"));
    assert_eq!([ghoul, gunner].map(|monster| shown(&mut play, monster).client_num), [63, 62]);

    let players: Vec<_> = (0..63).map(|number| play.join(&format!("Player{number}"))).collect();
    play.console(&format!("clientkick {}", players[5]));
    play.run(5000);
    assert_eq!(worn_by(&mut play, gunner).value("n"), "Gunner");
    assert_eq!(Info::parse(&play.configstring(cs::PLAYERS + 62)).value("n"), "Player62");

    let mut play = play.swap_to(mod_baseq3::module());
    assert_eq!([5, 63].map(|slot| play.configstring(cs::PLAYERS + slot)), ["", ""]);
    assert!(play.game(|game| game.monsters().is_empty()));
}

#[test]
fn a_restart_gives_the_slots_back() {
    let (mut play, _) = with_ann();
    spawn(&mut play, &GHOUL, [500, 0]);
    play.console("map_restart 0");
    play.run(500);
    assert_eq!(play.configstring(cs::PLAYERS + 63), "");
}

#[test]
fn a_fight_with_monsters_goes_the_same_way_through_swaps() {
    assert_swaps_change_nothing(6000, || {
        let mut play = baseq3_testkit::setup(module()).arena().start();
        play.console("addbot sarge 3");
        play.game(|game| {
            for (place, breed) in game.spawn_places().into_iter().zip([GHOUL, GUNNER, BOMBER]) {
                game.spawn(Blueprint::new("monster", place.origin).monster(&breed)).unwrap();
            }
        });
        play
    });
}
