//! Calls that are there for cgame mods, and that neither the stock cgame nor an example makes.

mod lan;

use std::sync::Arc;

use baseq3_cgame::prelude::*;
use fragbox_assets::SearchPath;
use fragbox_mapgen::MapBuilder;
use lan::Lan;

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

fn playing() -> Lan {
    let mut map = MapBuilder::new();
    map.room([-256, -256, 0], [256, 256, 256]);
    map.entity("info_player_deathmatch").at([0, 0, 25]);
    let mut files = SearchPath::default();
    for path in SPEECH {
        files = files.with_file(path.parse().unwrap(), path.as_bytes());
    }
    let mut lan = Lan::new(Arc::new(mod_baseq3::module()), Arc::new(module()), &map, files);
    lan.join("");
    lan
}

#[test]
fn a_mod_finds_the_key_of_a_binding_and_sees_it_held() {
    let mut lan = playing();
    assert!(lan.picture(0).reads("key None false"));
    lan.console(0, "bind x +dash");
    assert!(lan.picture(0).reads("key Some(120) false"));
    lan.press(0, "x");
    assert!(lan.picture(0).reads("key Some(120) true"));
}

#[test]
fn a_mod_reads_the_light_at_a_point() {
    assert!(playing().picture(0).reads("light 7 200 1"));
}

#[test]
fn a_mod_draws_the_icon_of_an_item_that_the_map_lacks() {
    assert!(playing().picture(0).shaders.iter().any(|name| name == "icons/iconh_mega"));
}

#[test]
fn a_mods_announcements_are_made_one_at_a_time() {
    let mut lan = playing();
    lan.console(0, "speak");
    assert_eq!(lan.heard(0), SPEECH[..1]);
    lan.run(1000);
    assert_eq!(lan.heard(0), SPEECH);
}

#[test]
fn the_setting_of_a_second_mod_is_a_cvar() {
    let mut lan = playing();
    assert!(lan.picture(0).reads("onward"));
    lan.console(0, "cg_motto upward");
    assert!(lan.picture(0).reads("upward"));
}
