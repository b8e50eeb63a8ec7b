//! The stock cgame shows what a game's mod has added, with no code of that mod's.

use baseq3::prelude::*;
use baseq3_cgame_testkit::Seat;
use baseq3_testkit::{Match, Stage, setup};

const FROST: NewMeans =
    NewMeans::new("MOD_FROST", MeansOfDeath::Lightning).obituary("was frozen by", "froze").icon("icons/frost");
const ICICLE: NewWeapon = NewWeapon::new("weapon_icicle", "Icicle", Weapon::Plasmagun)
    .stats(|stats| (stats.refire, stats.speed, stats.damage) = (330, 500.0, 200))
    .model("models/icicle.md3")
    .missile("models/ice.md3")
    .icon("icons/icicle")
    .sound("sound/icicle.wav");
const LOST: NewWeapon = NewWeapon::new("weapon_lost", "Lost", Weapon::Plasmagun).model("models/absent.md3");
const SOUL: NewItem = NewItem::new("item_soul", "Lost Soul", Item::Health)
    .model("models/soul.md3")
    .icon("icons/soul")
    .sound("sound/soul.wav");
const YETI: Breed = Breed::new("Yeti", "yeti").melee(200, 500).kills_by(&FROST);

const PLASMAGUN: &str = "models/weapons2/plasma/plasma.md3";
const FILES: &str = "models/icicle.md3 models/ice.md3 models/soul.md3 icons/frost.tga icons/icicle.tga icons/soul.tga \
                     sound/icicle.wav sound/soul.wav";

#[derive(Default, Serialize, Deserialize)]
pub struct Winter;

impl Mod for Winter {
    fn entity_touched(&mut self, game: &mut Game, entity: EntityNum, client: ClientNum) {
        game.pick_up(entity, client);
    }
}

baseq3::export!(Winter);

type Play = Match<baseq3::Module<Winter>>;

/// Ann stands at the origin, at 50 ms of ping. Each file holds its own name.
fn playing() -> (Play, Seat) {
    let mut setup = FILES.split(' ').chain([PLASMAGUN]).fold(setup(module()), |setup, path| setup.file(path, path));
    for model in ["sarge", "yeti"] {
        let parts = ["lower", "upper", "head"].map(|part| [format!("{part}.md3"), format!("{part}_default.skin")]);
        for name in parts.as_flattened().iter().map(String::as_str).chain(["animation.cfg"]) {
            setup = setup.file(&format!("models/players/{model}/{name}"), "0 1 0 10\n".repeat(25));
        }
    }
    let mut play = setup.start();
    let ann = Seat::join(&mut play, mod_baseq3_cgame::module(), "Ann", 50);
    play.place(ann.client, [0, 0]);
    (play, ann)
}

/// Has Ann pick a new weapon up, and so switch to it.
fn take(play: &mut Play, weapon: &NewWeapon) {
    play.game(|game| game.spawn(weapon.at(Vec3::Z * 24.0, 50)));
    play.run(1000);
}

fn type_line(play: &mut Play, seat: &Seat, line: &str) {
    seat.console(line);
    play.run(1000);
}

fn sees(seat: &Seat, model: &str) -> bool {
    seat.picture().entities.iter().any(|(path, _)| path == model)
}

fn has_icon(seat: &Seat, icon: &str) -> bool {
    seat.picture().shaders.iter().any(|name| name == icon)
}

#[test]
fn a_new_weapon_is_seen_in_the_hand_on_the_hud_in_flight_and_in_the_obituary() {
    let (mut play, ann) = playing();
    play.enter("Bob", [400, 0]);
    take(&mut play, &ICICLE);
    assert!(sees(&ann, "models/icicle.md3") && has_icon(&ann, "icons/icicle") && ann.picture().reads("Icicle"));
    ann.console("+attack");
    play.run(300);
    assert!(sees(&ann, "models/ice.md3") && ann.sounds().contains(&"sound/icicle.wav".to_owned()));
    play.run(1000);
    assert!(ann.output().contains("Bob^7 was killed by Ann^7's Icicle."), "{}", ann.output());
    assert!(ann.picture().reads("Ann Bob"), "that is the feed");
}

#[test]
fn its_own_rate_of_fire_is_predicted() {
    for haste in [0, 60_000] {
        let (mut play, ann) = playing();
        play.game(|game| game.player_mut(ann.client).unwrap().give_powerup(Powerup::Haste, haste));
        take(&mut play, &ICICLE);
        ann.console("+attack");
        play.run(5000);
        type_line(&mut play, &ann, "-attack");
        let fired = 50 - play.game(|game| game.rounds_for(ann.client, &ICICLE)).unwrap();
        assert_eq!((ann.shots_shown(), fired), if haste == 0 { (16, 16) } else { (20, 20) });
    }
}

#[test]
fn the_player_switches_between_a_new_weapon_and_its_stand_in() {
    let (mut play, ann) = playing();
    play.game(|game| game.give_item(ann.client, Item::Plasmagun));
    take(&mut play, &ICICLE);
    let in_hand = ["weapon 8", "weapon 8", "weapprev", "weapprev", "weapnext", "weapnext"].map(|line| {
        type_line(&mut play, &ann, line);
        assert_eq!(sees(&ann, "models/icicle.md3"), play.game(|game| game.holds(ann.client, &ICICLE)));
        [(PLASMAGUN, 'p'), ("models/icicle.md3", 'i')]
            .iter()
            .find(|(model, _)| sees(&ann, model))
            .map_or('-', |it| it.1)
    });
    assert_eq!(String::from_iter(in_hand), "pip-pi");
}

#[test]
fn a_missing_file_gives_way_to_the_stand_ins() {
    let (mut play, ann) = playing();
    take(&mut play, &LOST);
    assert!(sees(&ann, PLASMAGUN) && has_icon(&ann, "icons/iconw_plasma") && ann.picture().reads("Lost"));
}

#[test]
fn a_new_item_is_seen_and_its_pickup_is_told_once() {
    let (mut play, ann) = playing();
    play.game(|game| game.player_mut(ann.client).unwrap().set_health(10));
    play.game(|game| game.spawn(SOUL.at(Vec3::new(200.0, 0.0, 24.0))));
    play.run(500);
    assert!(sees(&ann, "models/soul.md3"));
    type_line(&mut play, &ann, "+forward");
    assert!(!sees(&ann, "models/soul.md3") && has_icon(&ann, "icons/soul") && ann.picture().reads("Lost Soul"));
    assert_eq!(ann.sounds(), ["sound/soul.wav"]);
}

#[test]
fn a_monster_is_drawn_as_itself_and_named_in_the_obituary() {
    let (mut play, ann) = playing();
    type_line(&mut play, &ann, "cg_forceModel 1");
    play.game(|game| game.spawn(Blueprint::new("yeti", Vec3::new(500.0, 0.0, 24.0)).monster(&YETI)));
    play.run(300);
    assert!(sees(&ann, "models/players/yeti/upper.md3"));
    play.run_until(10_000, |_| ann.output().contains("Ann^7 was frozen by Yeti^7."));
    assert!(has_icon(&ann, "icons/frost") && ann.picture().reads("Fragged by Yeti"));
}
