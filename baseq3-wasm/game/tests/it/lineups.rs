//! Several mods in one module, and what a mod leaves behind when it goes.

use mod_instagib::Instagib;

use crate::stage::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Adder {
    deaths: u32,
    leavers: Vec<ClientNum>,
    starts: u32,
    ticks: u32,
}

impl Mod for Adder {
    fn started(&mut self, game: &mut Game) {
        self.starts += 1;
        game.repeat_timer("tick", None, 100);
        game.spawn(Blueprint::new("adder", Vec3::Z * 100.0).model("adder.md3"));
    }

    fn timer(&mut self, _: &mut Game, _: &str, _: Option<ClientNum>) {
        self.ticks += 1;
    }

    fn left(&mut self, _: &mut Game, client: ClientNum) {
        self.leavers.push(client);
    }

    fn before_damage(&mut self, _: &mut Game, hit: &mut Hit) -> Verdict {
        hit.damage += 5;
        Verdict::Allow
    }

    fn after_death(&mut self, _: &mut Game, _: ClientNum, _: &Hit) {
        self.deaths += 1;
    }

    fn client_command(&mut self, game: &mut Game, client: ClientNum, _: &Words) -> bool {
        game.damage(Hit::new(client.entity(), 10, MeansOfDeath::Crush));
        true
    }

    fn banner(&self, game: &Game, _: ClientNum) -> Option<String> {
        game.timer_left("tick", None).map(|_| "adder".to_owned())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Doubler {
    ticks: u32,
}

impl Mod for Doubler {
    fn started(&mut self, game: &mut Game) {
        game.set_timer("tick", None, 60_000);
    }

    fn timer(&mut self, _: &mut Game, _: &str, _: Option<ClientNum>) {
        self.ticks += 1;
    }

    fn before_damage(&mut self, _: &mut Game, hit: &mut Hit) -> Verdict {
        hit.damage *= 2;
        Verdict::Allow
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        game.player_mut(client).unwrap().give_weapon(Weapon::Shotgun, 3);
    }

    fn banner(&self, game: &Game, _: ClientNum) -> Option<String> {
        game.timer_left("tick", None).filter(|&left| left > 1000).map(|_| "doubler".to_owned())
    }
}

macro_rules! lineups {
    ($($module:ident: $($mod:ty),+;)*) => {$(
        mod $module {
            use super::*;

            baseq3::export!($($mod),+, name = "lineup");
        }
    )*};
}

lineups! {
    adder: Adder;
    doubler: Doubler;
    add_first: Adder, Doubler;
    double_first: Doubler, Adder;
    rails_first: Instagib, Doubler, Adder;
    twice: Adder, Adder;
}

fn loss_from_ten(play: &mut impl Stage) -> i32 {
    let ann = play.enter("Ann", [0, 0]);
    play.game(|game| game.damage(Hit::new(ann.entity(), 10, MeansOfDeath::Crush)));
    100 - play.health(ann)
}

#[test]
fn hooks_run_in_the_order_of_the_list() {
    assert_eq!(loss_from_ten(&mut start(add_first::module())), (10 + 5) * 2);
    assert_eq!(loss_from_ten(&mut start(double_first::module())), 10 * 2 + 5);

    let mut play = start(rails_first::module());
    let ann = play.enter("Ann", [0, 0]);
    let ammo = [Weapon::Machinegun, Weapon::Shotgun, Weapon::Railgun].map(|weapon| play.player(ann).ammo(weapon));
    assert_eq!(ammo, [0, 3, 10]);
}

#[test]
fn only_the_others_are_asked_about_what_a_mod_does_and_all_hear_of_it() {
    let mut play = start(add_first::module());
    let ann = play.enter("Ann", [0, 0]);
    play.command(ann, "ouch");
    assert_eq!(play.health(ann), 100 - 10 * 2);
    for _ in 0..4 {
        play.command(ann, "ouch");
    }
    assert_eq!(play.state(|adder: &mut Adder| adder.deaths), 1);
}

#[test]
fn each_mod_has_its_own_timers_and_a_line_of_the_banner() {
    let mut play = start(add_first::module());
    let ann = play.enter("Ann", [0, 0]);
    let before = play.state(|adder: &mut Adder| adder.ticks);
    play.heard(ann);
    play.run(4000);
    assert_eq!(play.state(|adder: &mut Adder| adder.ticks) - before, 40);
    assert_eq!(play.state(|doubler: &mut Doubler| doubler.ticks), 0);
    assert_eq!(play.heard(ann), ["cp \"adder\ndoubler\""; 2]);

    play.game(|game| game.centre_print(ann, "news"));
    play.run(1900);
    assert_eq!(play.heard(ann), ["cp \"news\""]);
    play.run(400);
    assert_eq!(play.heard(ann), ["cp \"adder\ndoubler\""]);
    let mut play = play.swap_to(mod_baseq3::module());
    play.run(3000);
    assert_eq!(play.heard(ann), ["cp \"\""]);
}

#[test]
fn a_mod_keeps_its_state_in_any_company_and_takes_its_things_along_when_it_goes() {
    let mut play = start(adder::module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.frag(ann, bob);
    let mut play = play.swap_to(double_first::module());
    let ticks = play.state(|adder: &mut Adder| adder.ticks);
    assert_eq!(play.state(|adder: &mut Adder| (adder.deaths, adder.starts)), (1, 1));
    assert_eq!(play.entities_of("adder").len(), 1);

    let mut play = play.swap_to(doubler::module());
    assert_eq!(play.entities_of("adder"), []);
    play.command(bob, "disconnect");
    play.run(1000);
    assert_eq!(play.state(|doubler: &mut Doubler| doubler.ticks), 0);
    assert!(play.game(|game| game.has_mod("doubler") && !game.has_mod("adder")));

    let mut play = play.swap_to(add_first::module());
    assert_eq!(play.state(|adder: &mut Adder| (adder.deaths, adder.starts, adder.ticks)), (1, 2, ticks));
    assert_eq!(play.state(|adder: &mut Adder| adder.leavers.clone()), [bob]);
    assert_eq!(play.entities_of("adder").len(), 1);
    play.assert_survives_swap();
}

#[test]
fn two_mods_of_one_name_are_refused() {
    let reason = start(adder::module()).refused_swap(twice::module());
    assert!(reason.contains("two mods are called adder"), "{reason}");
}

#[test]
fn a_timer_is_replaced_cancelled_and_ends_with_its_client() {
    let mut play = start(doubler::module());
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.game(|game| {
        for (name, client, millis) in [("a", ann, 100), ("a", ann, 500), ("a", bob, 100), ("b", ann, 100)] {
            game.set_timer(name, client, millis);
        }
        game.cancel_timer("b", ann);
    });
    play.command(bob, "disconnect");
    assert_eq!(play.run_until(1000, |play| play.state(|doubler: &mut Doubler| doubler.ticks) > 0), 500);
    play.run(1000);
    assert_eq!(play.state(|doubler: &mut Doubler| doubler.ticks), 1);
}

/// Declares a version of one mod, with these fields for each client.
macro_rules! per_client {
    ($module:ident { $($fields:tt)* }) => {
        mod $module {
            use super::*;

            #[derive(Default, Serialize, Deserialize)]
            pub struct Notes { $($fields)* }

            #[derive(Default, Serialize, Deserialize)]
            pub struct Diary { pub clients: PerClient<Notes> }

            impl Mod for Diary {}

            baseq3::export!(Diary);
        }
    };
}

per_client!(narrow { pub frags: u32 });
per_client!(wide { pub frags: u32, pub motto: String });

#[test]
fn what_is_kept_for_each_client_may_gain_a_field() {
    let mut play = start(narrow::module());
    let last = ClientNum::new(63).unwrap();
    play.state(|diary: &mut narrow::Diary| diary.clients[last].frags = 7);
    let notes = play.swap_to(wide::module()).state(|diary: &mut wide::Diary| diary.clients.reset(last));
    assert_eq!((notes.frags, notes.motto.as_str()), (7, ""));
}
