//! A mod that meddles with load-outs, items, shots, damage, scores and commands.

use crate::stage::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Meddler {
    heard: Vec<String>,
    frames: u32,
    hides_items: bool,
}

impl Mod for Meddler {
    fn level_started(&mut self, _: &mut Game) {
        self.heard.push("started".to_owned());
    }

    fn level_ending(&mut self, game: &mut Game) {
        game.log("Meddler: done");
    }

    fn frame(&mut self, _: &mut Game) {
        self.frames += 1;
    }

    fn item(&self, _: &Game, item: Item) -> Option<Item> {
        if self.hides_items {
            return None;
        }
        Some(if item == Item::Shotgun { Item::Bfg } else { item })
    }

    fn before_pickup(&mut self, _: &mut Game, _: ClientNum, item: Item) -> Verdict {
        if item == Item::Armor { Verdict::Deny } else { Verdict::Allow }
    }

    fn after_pickup(&mut self, _: &mut Game, client: ClientNum, item: Item) {
        self.heard.push(format!("{client} took {item:?}"));
    }

    fn entered(&mut self, _: &mut Game, client: ClientNum) {
        self.heard.push(format!("{client} entered"));
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        self.heard.push(format!("{client} left"));
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        game.player_mut(client).unwrap().give_weapon(Weapon::Shotgun, 5);
    }

    fn spawned(&mut self, _: &mut Game, client: ClientNum) {
        self.heard.push(format!("{client} spawned"));
    }

    fn before_fire(&mut self, _: &mut Game, shot: &mut Shot) -> Verdict {
        shot.weapon = Weapon::Lightning;
        Verdict::Allow
    }

    fn before_damage(&mut self, _: &mut Game, hit: &mut Hit) -> Verdict {
        hit.damage *= 5;
        if hit.means == MeansOfDeath::Lava { Verdict::Deny } else { Verdict::Allow }
    }

    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
        if let Some(mut attacker) = game.player_mut(hit.attacker) {
            attacker.heal(hit.damage / 2);
        }
    }

    fn score(&mut self, _: &mut Game, _: ClientNum, points: i32) -> i32 {
        points * 3
    }

    fn after_death(&mut self, _: &mut Game, victim: ClientNum, hit: &Hit) {
        self.heard.push(format!("{victim} died of {:?}", hit.means));
    }

    fn client_command(&mut self, game: &mut Game, client: ClientNum, words: &Words) -> bool {
        if words.word(0) == "kill" {
            game.damage(Hit::fatal(client.entity(), MeansOfDeath::Crush));
        }
        words.word(0) == "kill"
    }

    fn console_command(&mut self, game: &mut Game, words: &Words) -> bool {
        match words.word(0) {
            "report" => baseq3::guest::log!("{}; {} frames", self.heard.join(", "), self.frames),
            "hide" => {
                self.hides_items = true;
                game.review_items();
            }
            _ => return false,
        }
        true
    }
}

baseq3::export!(Meddler, name = "meddler");

fn meddled() -> (Match<baseq3::Module<Meddler>>, ClientNum, ClientNum) {
    let mut map = room();
    map.entity("weapon_shotgun").at([0, 300, 24]);
    map.entity("item_armor_combat").at([0, 300, 24]);
    let mut play = Setup::new(module()).map(&map).cvar("g_dialect", "baseq3").start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    (play, ann, bob)
}

#[test]
fn a_mod_changes_load_outs_shots_damage_and_scores() {
    let (mut play, ann, bob) = meddled();
    assert_eq!(play.player(ann).weapon(), Weapon::Shotgun);
    play.fire_at(ann, bob);
    play.game(|game| game.damage(Hit::new(bob.entity(), 10, MeansOfDeath::Lava)));
    assert_eq!((play.health(bob), play.health(ann)), (100 - 8 * 5, 100 + 20));
    play.frag(ann, bob);
    assert_eq!(play.score(ann), 3);
}

#[test]
fn a_mod_replaces_withholds_and_hides_items() {
    let (mut play, ann, _) = meddled();
    assert_eq!(play.visible_items(), [Item::Bfg, Item::Armor]);
    play.place(ann, [0, 300]);
    assert_eq!((play.visible_items(), play.player(ann).ammo(Weapon::Bfg)), (vec![Item::Armor], 20));
    play.console("hide");
    assert_eq!(play.visible_items(), []);
}

#[test]
fn a_mod_hears_of_everything_even_what_it_causes() {
    let (mut play, ann, bob) = meddled();
    play.place(ann, [0, 300]);
    play.command(bob, "kill");
    play.command(bob, "disconnect");
    play.assert_survives_swap();
    let expected = "started, 0 spawned, 0 entered, 1 spawned, 1 entered, 0 took Bfg, 1 died of Crush, 1 left; ";
    let report = play.console("report");
    assert!(report.starts_with(expected) && !report.ends_with("; 0 frames\n"), "{report}");
    play.console("map_restart 0");
    play.tic();
    assert!(play.logged("Meddler: done"));
}
