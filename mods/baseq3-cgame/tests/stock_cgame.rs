use baseq3_cgame_testkit::prelude::*;

type Play = Match<baseq3::Module<mod_baseq3::Stock>>;

/// One player, in a room, with the files of three models.
fn playing() -> (Play, Seat) {
    let mut map = MapBuilder::new();
    map.room([-1024, -1024, 0], [1024, 1024, 256]);
    for x in [-200, 200] {
        map.entity("info_player_deathmatch").at([x, 0, 25]);
    }
    let mut setup = setup(mod_baseq3::module()).map(&map);
    let text = "0 1 0 10\n".repeat(25);
    for model in ["sarge", "major", "grunt"] {
        let parts = ["lower", "upper", "head"].map(|part| [format!("{part}.md3"), format!("{part}_default.skin")]);
        for name in parts.as_flattened().iter().map(String::as_str).chain(["animation.cfg"]) {
            setup = setup.file(&format!("models/players/{model}/{name}"), &text);
        }
    }
    let mut play = setup.start();
    let ann = Seat::join(&mut play, mod_baseq3_cgame::module(), "Ann", 0);
    (play, ann)
}

/// Brings in a player whose model is `major`.
fn add_major(play: &mut Play) -> ClientNum {
    let bob = play.try_join(r"\name\Bob\model\major\headmodel\major").unwrap();
    play.run(300);
    bob
}

fn type_line(play: &mut Play, seat: &Seat, line: &str) {
    seat.console(line);
    play.run(300);
}

/// Whose model a player sees this part of: on their own body, then on the others.
fn worn(seat: &Seat, part: &str) -> Vec<String> {
    let model = |path: &str| Some(path.strip_prefix("models/players/")?.strip_suffix(&format!("/{part}.md3"))?.into());
    seat.picture().entities.iter().filter_map(|(path, _)| model(path)).collect()
}

#[test]
fn a_forced_model_follows_the_players_own_head_and_all() {
    let (mut play, ann) = playing();
    add_major(&mut play);
    let outfits = ["", "cg_forceModel 1", "model grunt", "cg_forceModel 0"].map(|line| {
        type_line(&mut play, &ann, line);
        assert_eq!(worn(&ann, "head"), worn(&ann, "lower"));
        worn(&ann, "lower")
    });
    assert_eq!(outfits, [["sarge", "major"], ["sarge", "sarge"], ["grunt", "grunt"], ["grunt", "major"]]);
}

#[test]
fn a_deferred_model_waits_for_the_scoreboard() {
    let (mut play, ann) = playing();
    type_line(&mut play, &ann, "set cg_deferPlayers 1");
    add_major(&mut play);
    assert_eq!(worn(&ann, "lower"), ["sarge", "sarge"]);
    type_line(&mut play, &ann, "+scores");
    assert_eq!(worn(&ann, "lower"), ["sarge", "major"]);
}

#[test]
fn a_test_model_steps_through_its_frames_until_it_is_taken_away_or_the_cgame_restarts() {
    let (mut play, ann) = playing();
    let lines = ["testmodel a.md3", "nextframe; nextframe; prevframe", "testmodel", "testgun a.md3", "vid_restart"];
    let frames = lines.map(|line| {
        type_line(&mut play, &ann, line);
        ann.picture().entities.iter().find(|(path, _)| path == "a.md3").map(|(_, entity)| entity.frame)
    });
    assert_eq!(frames, [Some(0), Some(1), None, Some(0), None]);
}

#[test]
fn after_vid_restart_it_knows_what_came_before_and_hears_what_follows() {
    let (mut play, ann) = playing();
    let bob = add_major(&mut play);
    type_line(&mut play, &ann, "vid_restart");
    assert_eq!(worn(&ann, "lower"), ["sarge", "major"]);
    play.command(bob, r#"userinfo "\name\Bob\model\grunt""#);
    play.run(300);
    assert_eq!(worn(&ann, "lower"), ["sarge", "grunt"]);
}
