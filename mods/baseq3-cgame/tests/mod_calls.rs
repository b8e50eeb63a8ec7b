//! Calls that are there for cgame mods, and that neither the stock cgame nor an example makes.

use baseq3_cgame::prelude::*;
use baseq3_cgame_testkit::Seat;
use baseq3_testkit::Match;

const SPEECH: [&str; 2] = ["sound/first.wav", "sound/second.wav"];

#[derive(Default, Serialize, Deserialize)]
pub struct Gauges;

impl Mod for Gauges {
    fn console_command(&mut self, cgame: &mut Cgame, words: &Words) -> Verdict {
        if words.word(0) != "speak" {
            return Verdict::Allow;
        }
        for path in SPEECH {
            cgame.have_announced(Sound::load(path));
        }
        Verdict::Deny
    }

    fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {
        let key = input::key_for("+dash");
        let is_down = key.is_some_and(input::is_down);
        canvas.text(0.0, 100.0, Pen::BIG, &format!("key {key:?} {is_down}"));
        if let Some(light) = scene::lighting(Vec3::new(7.0, 0.0, 0.0)) {
            let text = format!("light {} {} {}", light.ambient.x, light.directed.x, light.direction.z);
            canvas.text(0.0, 120.0, Pen::BIG, &text);
        }
        canvas.icon(0.0, 140.0, 32.0, cgame.icon_of(Item::MegaHealth));
    }
}

const MOTTO: Setting<&str> = Setting::new("cg_motto", "onward");

#[derive(Default, Serialize, Deserialize)]
pub struct Motto;

impl Mod for Motto {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&MOTTO]
    }

    fn after_hud(&mut self, _: &mut Cgame, canvas: &Canvas) {
        canvas.text(0.0, 200.0, Pen::BIG, &MOTTO.get());
    }
}

baseq3_cgame::export!(Gauges, Motto, name = "gauges");

fn playing() -> (Match<baseq3::Module<mod_baseq3::Stock>>, Seat) {
    let setup = baseq3_testkit::setup(mod_baseq3::module());
    let mut play = SPEECH.into_iter().fold(setup, |setup, path| setup.file(path, path)).start();
    let ann = Seat::join(&mut play, module(), "Ann", 0);
    (play, ann)
}

#[test]
fn a_mod_finds_the_key_of_a_binding_and_sees_it_held() {
    let (mut play, ann) = playing();
    assert!(ann.picture().reads("key None false"));
    ann.console("bind x +dash");
    play.run(300);
    assert!(ann.picture().reads("key Some(120) false"));
    ann.press("x");
    play.run(300);
    assert!(ann.picture().reads("key Some(120) true"));
}

#[test]
fn a_mod_reads_the_light_at_a_point() {
    assert!(playing().1.picture().reads("light 7 200 1"));
}

#[test]
fn a_mod_draws_the_icon_of_an_item_that_the_map_lacks() {
    assert!(playing().1.picture().shaders.iter().any(|name| name == "icons/iconh_mega"));
}

#[test]
fn a_mods_announcements_are_made_one_at_a_time() {
    let (mut play, ann) = playing();
    ann.console("speak");
    play.run(300);
    assert_eq!(ann.sounds(), SPEECH[..1]);
    play.run(1000);
    assert_eq!(ann.sounds(), SPEECH);
}

#[test]
fn the_setting_of_a_second_mod_is_a_cvar() {
    let (mut play, ann) = playing();
    assert!(ann.picture().reads("onward"));
    ann.console("cg_motto upward");
    play.run(300);
    assert!(ann.picture().reads("upward"));
}
