//! What a cgame predicts of a mod, and that the testkit notices what it does not.

use baseq3::rules::movement::{MoveHooks, Step};
use baseq3_cgame_testkit::prelude::*;

const TUNED: Setting<bool> = Setting::new("tuned", false);
const HOOKED: Setting<bool> = Setting::new("hooked", false);

/// Jumps are higher, and the gun fires twice as fast.
struct Springs;

impl MoveHooks for Springs {
    fn jump(&self, _: &mut Step, speed: &mut f32) {
        *speed *= 1.3;
    }

    fn after_step(&self, step: &mut Step) {
        step.player.weapon_time = (step.player.weapon_time - step.millis).max(0);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Athletics {
    shots: usize,
}

impl Mod for Athletics {
    fn rules(&self, rules: &mut Rules) {
        if TUNED.get() {
            rules.physics.air_acceleration = 3.0;
            rules.physics.ground_friction = 8.0;
            rules.weapons[Weapon::Machinegun].refire = 170;
            rules.weapons.iter_mut().for_each(|weapon| weapon.raise_time = 0);
        }
    }

    fn movement(&self, _: &Game, _: ClientNum, settings: &mut movement::Settings) {
        if HOOKED.get() {
            settings.hooks.add(&Springs);
        }
    }

    fn after_fire(&mut self, _: &mut Game, _: &Shot) {
        self.shots += 1;
    }
}

baseq3::export!(Athletics);

mod cgame {
    use baseq3_cgame::prelude::*;
    use baseq3_cgame::rules::movement;

    #[derive(Default, Serialize, Deserialize)]
    pub struct Athletics;

    impl Mod for Athletics {
        fn movement(&mut self, _: &Cgame, settings: &mut movement::Settings) {
            settings.hooks.add(&super::Springs);
        }
    }

    baseq3_cgame::export!(Athletics);
}

type Play = Match<baseq3::Module<Athletics>>;

#[track_caller]
fn assert_predicted(play: &mut Play, seat: &Seat) {
    let misses = seat.misses();
    seat.exercise(play, 7000);
    let fired = play.state(|athletics: &mut Athletics| athletics.shots);
    assert!(fired > 10, "{fired}");
    assert_eq!((seat.misses(), seat.shots_shown()), (misses, fired));
}

#[test]
fn the_stock_cgame_predicts_with_the_tables_that_it_is_sent() {
    let mut play = start(module());
    let ann = Seat::join(&mut play, mod_baseq3_cgame::module(), "Ann", 100);
    assert!((95..=125).contains(&play.player(ann.client).ping), "{}", play.player(ann.client).ping);
    assert_predicted(&mut play, &ann);
    play.console("set tuned 1");
    play.run(500);
    assert_predicted(&mut play, &ann);
}

#[test]
fn a_hook_is_predicted_only_by_a_cgame_that_has_it() {
    let mut play = setup(module()).cvar("hooked", 1).start();
    let ann = Seat::join(&mut play, cgame::module(), "Ann", 50);
    assert_predicted(&mut play, &ann);

    let mut play = setup(module()).cvar("hooked", 1).start();
    let bob = Seat::join(&mut play, mod_baseq3_cgame::module(), "Bob", 50);
    bob.exercise(&mut play, 7000);
    assert!(bob.misses() > 3, "{}", bob.misses());
}

#[test]
fn prediction_holds_during_and_after_a_pause() {
    for fixed in [0, 1] {
        let mut play = setup(module()).cvar("pmove_fixed", fixed).cvar("pmove_msec", 12).start();
        let ann = Seat::join(&mut play, mod_baseq3_cgame::module(), "Ann", 50);
        ann.console("set cg_drawTimer 1");
        play.game(|game| game.pause());
        play.run(200);
        let seconds = play.game(|game| (game.time - game.start_time) / 1000);
        ann.exercise(&mut play, 5000);
        assert_eq!((ann.misses(), ann.shots_shown()), (0, 0));
        assert!(ann.picture().reads(&format!("0:{seconds:02}")));
        play.game(|game| game.resume_in(0));
        play.run(200);
        assert_predicted(&mut play, &ann);
    }
}
