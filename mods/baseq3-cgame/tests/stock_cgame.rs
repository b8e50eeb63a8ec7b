mod lan;

use std::sync::Arc;

use fragbox_assets::SearchPath;
use fragbox_mapgen::MapBuilder;
use lan::Lan;

/// One player, in a room, with the files of three models.
fn playing(line: &str) -> Lan {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [1024, 1024, 256]);
    for x in [-200, 200] {
        map.entity("info_player_deathmatch").at([x, 0, 25]);
    }
    let mut files = SearchPath::default();
    let text = "0 1 0 10\n".repeat(25);
    for model in ["sarge", "major", "grunt"] {
        let parts = ["lower", "upper", "head"].map(|part| [format!("{part}.md3"), format!("{part}_default.skin")]);
        for name in parts.as_flattened().iter().map(String::as_str).chain(["animation.cfg"]) {
            files = files.with_file(format!("models/players/{model}/{name}").parse().unwrap(), text.as_bytes());
        }
    }
    let mut lan = Lan::new(Arc::new(mod_baseq3::module()), Arc::new(mod_baseq3_cgame::module()), &map, files);
    lan.join(line);
    lan
}

/// Whose model the first player sees this part of: on their own body, then on the others.
fn worn(lan: &Lan, part: &str) -> Vec<String> {
    let model = |path: &str| Some(path.strip_prefix("models/players/")?.strip_suffix(&format!("/{part}.md3"))?.into());
    lan.picture(0).entities.iter().filter_map(|(path, _)| model(path)).collect()
}

#[test]
fn a_forced_model_follows_the_players_own_head_and_all() {
    let mut lan = playing("");
    lan.join("model major");
    let outfits = ["", "cg_forceModel 1", "model grunt", "cg_forceModel 0"].map(|line| {
        lan.console(0, line);
        assert_eq!(worn(&lan, "head"), worn(&lan, "lower"));
        worn(&lan, "lower")
    });
    assert_eq!(outfits, [["sarge", "major"], ["sarge", "sarge"], ["grunt", "grunt"], ["grunt", "major"]]);
}

#[test]
fn a_deferred_model_waits_for_the_scoreboard() {
    let mut lan = playing("set cg_deferPlayers 1");
    lan.join("model major");
    assert_eq!(worn(&lan, "lower"), ["sarge", "sarge"]);
    lan.console(0, "+scores");
    assert_eq!(worn(&lan, "lower"), ["sarge", "major"]);
}

#[test]
fn a_test_model_steps_through_its_frames_until_it_is_taken_away_or_the_cgame_restarts() {
    let mut lan = playing("");
    let lines = ["testmodel a.md3", "nextframe; nextframe; prevframe", "testmodel", "testgun a.md3", "vid_restart"];
    let frames = lines.map(|line| {
        lan.console(0, line);
        lan.picture(0).entities.iter().find(|(path, _)| path == "a.md3").map(|(_, entity)| entity.frame)
    });
    assert_eq!(frames, [Some(0), Some(1), None, Some(0), None]);
}

#[test]
fn after_vid_restart_it_knows_what_came_before_and_hears_what_follows() {
    let mut lan = playing("");
    lan.join("model major");
    lan.console(0, "vid_restart");
    assert_eq!(worn(&lan, "lower"), ["sarge", "major"]);
    lan.console(1, "model grunt");
    assert_eq!(worn(&lan, "lower"), ["sarge", "grunt"]);
}
