//! Map rotations.

use fragbox_server::Event;
use fragbox_tests::Pilot;

use super::*;
use crate::rogue::puppet::{Puppet, run};

/// A match on a rotation, whose game asks for the next map at the command `go`.
fn rotating(rotation: &str) -> Sim {
    let game = Puppet::doing(&run("vstr nextmap"));
    starting_with(&[("rotation.cfg", rotation.as_bytes()), ("game.wasm", &game)], "exec rotation")
}

fn move_on(sim: &mut Sim) {
    sim.console("go");
    sim.run(SECOND / 4);
}

#[test]
fn a_map_on_the_command_line_replaces_the_rotation_and_says_so() {
    let files = [("rotation.cfg", ROTATION.as_bytes())];
    let sim = starting_with(&files, "exec rotation; map second");
    assert_at(&sim, "second", "map_restart 0");
    assert_once(&sim.log, "map second has replaced the rotation; to take it up again: vstr d2");

    let mut sim = starting_with(&files, "map second; exec rotation");
    assert_at(&sim, "first", "vstr d2");
    sim.console("vstr nextmap; vstr d1; set nextmap map third; vstr nextmap");
    assert!(!sim.log.contains("rotation:"), "{}", sim.log);
}

#[test]
fn duels_stay_on_their_map_until_the_operator_moves_on() {
    let commands = "set g_gametype 1; set fraglimit 1; exec rotation; addbot sarge 5; addbot grunt 5";
    let mut sim = starting_with(&[("rotation.cfg", ROTATION.as_bytes())], &format!("set g_warmup 2; {commands}"));
    sim.run_until("end two duels", |sim| sim.log.matches("Exit: Fraglimit hit.").count() == 2);
    assert_at(&sim, "first", "vstr d2");
    sim.console("vstr nextmap");
    assert_at(&sim, "second", "vstr d3");
}

#[test]
fn an_entry_that_fails_is_reported_and_passed_over_at_once() {
    let cases = [
        ("map absent; set nextmap vstr d3", "third", "Can't find map maps/absent.bsp"),
        ("set nextmap vstr d3; map absent", "third", "Can't find map maps/absent.bsp"),
        ("map ../absent; wait 2; set nextmap vstr d3", "third", "cannot name a map"),
        ("exec absent; set nextmap vstr d3", "third", "couldn't exec absent.cfg"),
        ("map absent", "first", "starting again with: vstr d1"),
        ("vstr d22", "first", "starting again with: vstr d1"),
    ];
    for (entry, map, news) in cases {
        let mut sim = rotating(&format!("{ROTATION}\nset d2 \"{entry}\""));
        move_on(&mut sim);
        assert_at(&sim, map, if map == "third" { "vstr d1" } else { "vstr d2" });
        assert_once(&sim.log, news);
        assert_once(&sim.log, "rotation: an entry started no map");
        assert_eq!(sim.log.matches("Server Initialization").count(), 2, "{entry}");
    }
}

#[test]
fn so_is_one_whose_map_is_corrupt_or_whose_game_type_does_not_start() {
    let rotation = r#"
        set d1 "map first; set nextmap vstr d2"
        set d2 "map broken; set nextmap vstr d3"
        set d3 "g_gametype 77; map second; set nextmap vstr d4"
        set d4 "map third; set nextmap vstr d1"
        vstr d1"#;
    let files = [("rotation.cfg", rotation.as_bytes()), ("maps/broken.bsp", b"IBSP")];
    let mut sim = starting_with(&files, "set timelimit 1; exec rotation");
    let player = sim.join("Ann");
    sim.players[player].pilot = Pilot::Fighter;
    sim.run_until("move on", |sim| sim.players[player].is_on("third"));
    assert_eq!(sim.log.matches("Exit: Timelimit hit.").count(), 1);
}

#[test]
fn a_first_entry_that_fails_is_passed_over_before_the_rest_of_the_cfg_runs() {
    let cfg = format!("{}\naddbot sarge 1", ROTATION.replace("map first", "map absent"));
    let sim = starting_with(&[("server.cfg", cfg.as_bytes())], "exec server");
    assert_at(&sim, "second", "vstr d3");
    assert_once(&sim.log, "Can't find map maps/absent.bsp");
    assert!(!sim.log.contains("Unknown command"), "{}", sim.log);
}

#[test]
fn when_every_entry_fails_the_map_is_played_again_or_the_server_does_not_start() {
    let mut sim = rotating(ROTATION);
    let player = sim.join("Ann");
    std::fs::remove_dir_all(sim.home.path().join("baseq3/maps")).unwrap();
    move_on(&mut sim);
    sim.run(SECOND);
    assert_once(&sim.log, "no entry starts a map, so this map is played again");
    assert!(sim.players[player].events.contains(&fragbox_connection::Event::MapRestart));
    sim.add_map("third");
    move_on(&mut sim);
    assert_at(&sim, "third", "vstr d1");

    let sim = rotating(&ROTATION.replace("\"map ", "\"map no"));
    assert!(
        matches!(&sim.events[..], [Event::Exit(Err(cause))] if cause.to_string().contains("Can't find map")),
        "{}",
        sim.log
    );
}

#[test]
fn a_script_that_only_moves_it_on_is_not_taken_for_its_start() {
    let mut sim = rotating(&ROTATION.replace("set nextmap vstr d3", "set nextmap vstr d33"));
    sim.console("set skip vstr nextmap; vstr skip");
    move_on(&mut sim);
    assert_at(&sim, "first", "vstr d2");
}

#[test]
fn a_map_that_is_mistyped_moves_nothing() {
    let mut sim = rotating(ROTATION);
    sim.add_file("other.cfg", b"map absent");
    sim.console("map absent; exec other");
    sim.run(SECOND);
    assert_at(&sim, "first", "vstr d2");
}

#[test]
fn it_keeps_the_operators_rights_through_a_vote() {
    for vote in ["map third", "g_gametype 3"] {
        let rotation = ROTATION.replace("map second;", "map second; set sv_timeout 77;");
        let mut sim = starting_with(&[("rotation.cfg", rotation.as_bytes())], "set sv_floodProtect 0; exec rotation");
        let player = sim.join("Ann");
        for (vote, loads) in [(vote, 2), ("nextmap", 3)] {
            sim.console("forceteam 0 red");
            sim.players[player].client.send_command(format!("callvote {vote}"));
            sim.run_until("pass the vote", |sim| sim.players[player].gamestates() == loads);
            sim.run_until("let it back in", |sim| sim.players[player].is_active());
        }
        assert_at(&sim, "second", "vstr d3");
        assert_eq!(sim.server.cvar("sv_timeout"), "77", "{}", sim.log);
    }
}

#[test]
fn a_module_cannot_bring_back_an_entry_that_the_operator_has_dropped() {
    let game = Puppet::doing(&run("set nextmap vstr admin; vstr nextmap"));
    for dropping in ["set nextmap \"\"", "map second"] {
        let mut sim = starting_with(&[("game.wasm", &game)], "map first");
        sim.console(&format!("set admin \"set sv_timeout 77\"; set nextmap vstr admin; {dropping}"));
        move_on(&mut sim);
        assert_eq!(sim.server.cvar("sv_timeout"), "200");
    }
}
