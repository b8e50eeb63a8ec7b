//! The console's commands. Where a tool may read a reply, it is worded and spaced as `ioq3ded`'s.

use super::*;

#[test]
fn status_and_the_lists_of_pairs_have_stocks_columns() {
    let mut sim = Sim::start("");
    sim.console("addbot sarge 3");
    sim.join("^1Ann");
    sim.run(SECOND * 3);
    let status = sim.console("status");
    let lines: Vec<_> = status.lines().collect();
    let expected = [
        "map: first",
        "cl score ping name            address                                 rate ",
        "-- ----- ---- --------------- --------------------------------------- -----",
    ];
    assert_eq!(lines[..3], expected);
    assert_eq!(lines[3][8..], *"    0 sarge           ^7bot                                     16384");
    assert_eq!(lines[4][13..lines[4].len() - 5], *" ^1Ann             ^7198.51.100.0                            ");
    assert!(sim.console("serverinfo").contains("\nsv_hostname          noname\n"));
    assert!(sim.console("dumpuser ann").contains("\nip                   198.51.100.0\n"));
    sim.console("kick ann");
    assert!(sim.console("status").contains(" ZMB "));
}

#[test]
fn the_lesser_commands_answer() {
    let mut sim = Sim::start("set mine 1");
    let ann = sim.join("Ann");
    let map = sim.home.path().join("baseq3/maps/first.bsp");
    let steps = [
        ("sayto ann hello", "console_sayto: hello\n"),
        ("kicknum x", "Bad slot number: x\n"),
        ("which maps/FIRST.bsp", &format!("File \"maps/FIRST.bsp\" found at \"{}\"\n", map.display())),
        ("which nope", "File not found: \"nope\"\n"),
        ("dir maps bsp", "Directory of maps bsp\n---------------\nfirst.bsp\n"),
        ("fdir *ir?t.b*", "---------------\nmaps/first.bsp\n1 files listed\n"),
        ("cmdlist ban*", "banaddr\nbandel\n2 commands\n"),
        ("cvarlist sv_*nPing", "S    A    sv_minPing \"0\"\n\n"),
        ("cvarlist fps", "\n"),
        ("sv_fps 40; cvar_modified sv_f", "          sv_fps \"40\", default \"20\"\n\n"),
        ("unset sv_fps", "Error: unset: Variable sv_fps is not user created.\n"),
        ("unset mine; mine", "\"mine\" is:\"^7\""),
    ];
    for (command, reply) in steps {
        let said = sim.console(command);
        assert!(said.starts_with(reply), "{command}: {said:?}");
    }
    sim.run_until("pass it on", |sim| sim.players[ann].heard("console_sayto: hello"));
}

#[test]
fn only_spmap_starts_a_single_player_game_and_only_map_keeps_the_bots() {
    let mut sim = Sim::start("set sv_maxclients 12");
    let steps = [("map", "0", "0", 1), ("devmap", "0", "1", 0), ("spdevmap", "2", "1", 0), ("map", "0", "0", 1)];
    for (verb, game_type, cheats, bots) in steps {
        sim.console(&format!("kickbots; addbot sarge 1; {verb} first"));
        let found = (sim.server.cvar("g_gametype"), sim.server.cvar("sv_cheats"), sim.server.clients().count());
        assert_eq!(found, (game_type.into(), cheats.into(), bots), "{verb}");
    }
}

#[test]
fn game_restart_starts_afresh_in_another_folder() {
    let mut sim = Sim::start("set rconPassword secret; set g_speed 400; set mine 1");
    sim.add_file("../other/autoexec.cfg", b"set theirs 1");
    assert!(sim.console("game_restart ../etc").contains("plain name") && sim.server.map_name().is_some());
    sim.console("game_restart other; map first");
    let names = ["fs_game", "mapname", "theirs", "mine", "g_speed", "rconPassword"];
    assert_eq!(names.map(|name| sim.server.cvar(name)), ["other", "first", "1", "", "320", "secret"]);
}

#[test]
fn words_are_completed_by_what_their_command_takes() {
    let mut sim = starting_with(&[("duel.cfg", b"")], "map first");
    sim.join("^1A b");
    sim.join("Ann");
    let cases: [(&str, usize, &[&str]); 6] = [
        ("MAP_r", 0, &["map_restart"]),
        ("echo; set sv_minP", 10, &["sv_minPing"]),
        ("map ", 4, &["first", "second", "third"]),
        ("exec d", 5, &["duel.cfg"]),
        ("kick a", 5, &["\"A b\"", "Ann"]),
        ("say a", 4, &[]),
    ];
    for (line, start, words) in cases {
        assert_eq!(sim.server.completions(line), (start, words.iter().map(|it| it.to_string()).collect()), "{line}");
    }
}
