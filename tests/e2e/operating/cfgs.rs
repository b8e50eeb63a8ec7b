//! Configuration files: as people save them, as `ioq3ded` leaves them, and at their worst.

use std::fs;

use super::*;

const CLEAN: &str =
    "// My server\nset sv_hostname \"Caf\u{e9} \u{a0}Quake\"\nset fraglimit 7\nsets Admin Ren\u{e9}e\nmap first\n";

#[test]
fn a_cfg_as_people_save_it_does_what_the_clean_one_does() {
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', " \t\n\n"),
        CLEAN.replace("set ", "\tSET\t\t"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("// My server\n", "\u{feff}"),
        CLEAN.replace("\nset", "\n\u{feff}set"),
        CLEAN.replace("fraglimit 7", "fraglimit\u{a0}\u{201c}7\u{201d}"),
        format!("{CLEAN}\x1a"),
    ];
    let latin1 = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<u8>>();
    type Encoder<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encoders: [Encoder; 2] = [&|text| text.into(), &latin1];
    let utf8 = variants.iter().map(|text| (text.as_str(), encoders[0]));
    let with_hard_space = CLEAN.replace("fraglimit 7", "fraglimit\u{a0}7");
    for (text, encode) in utf8.chain([(with_hard_space.as_str(), encoders[1])]) {
        let sim = starting_with(&[("server.cfg", &encode(text))], "exec server");
        let found = ["sv_hostname", "fraglimit", "admin", "mapname"].map(|name| sim.server.cvar(name).to_vec());
        assert_eq!(found, ["Caf\u{e9} \u{a0}Quake", "7", "Ren\u{e9}e", "first"].map(encode), "{text:?}");
        assert!(!sim.log.contains("Unknown"), "{text:?}: {}", sim.log);
    }
}

#[test]
fn one_in_utf_16_is_refused_by_name() {
    let text: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_once(&starting_with(&[("server.cfg", &text)], "exec server").log, "server.cfg: it is in UTF-16");
}

#[test]
fn one_that_runs_itself_is_stopped_by_name_and_the_command_line_goes_on() {
    let padding = "// padding\n".repeat(50_000);
    for text in ["exec loop", "exec loop\nexec loop", &format!("exec loop\nexec loop\n{padding}")] {
        let sim = starting_with(&[("loop.cfg", text.as_bytes())], "exec loop; map first");
        assert_once(&sim.log, "loop.cfg: ");
        assert_eq!(sim.server.map_name(), Some("first"));
    }
}

#[test]
fn one_far_larger_than_stocks_buffer_runs_whole() {
    let text: String = (0..20_000).map(|number| format!("seta filler_{number} \"some value {number}\"\n")).collect();
    let sim = starting_with(&[("big.cfg", text.as_bytes())], "exec big; map first");
    assert_eq!((sim.server.map_name(), sim.server.cvar("filler_19999")), (Some("first"), "some value 19999".into()));
}

#[test]
fn what_means_nothing_here_is_accepted_and_noted_once() {
    let saved = b"unbindall\nseta vm_game \"2\"\nseta com_zoneMegs \"24\"\nseta sv_strictAuth \"0\"\n";
    let cfg = b"com_hunkMegs 256\nseta com_hunkmegs 512\nbot_minplayers 1\nmap first\nbind x quit\nbind y quit\n";
    let mut sim = starting_with(&[("q3config_server.cfg", saved), ("server.cfg", cfg)], "set sv_voip 1; exec server");
    for name in ["sv_strictAuth", "com_hunkMegs", "sv_voip", "bind"] {
        assert_once(&sim.log, &format!("note: {name} has no effect here"));
    }
    assert_eq!(sim.log.matches("note:").count(), 4, "{}", sim.log);
    assert_eq!([sim.server.cvar("com_hunkMegs"), sim.server.cvar("bot_minplayers")], ["512", "1"]);
    sim.console("set sv_hostname \"one; two\"");
    sim.run(SECOND * 3);
    assert_once(&sim.log, "sv_hostname is left out of the serverinfo");
}

#[test]
fn cvars_that_nothing_declares_are_named_in_one_line() {
    let cfg =
        b"seta g_sped 400\nset g_speed 400\nset sv_wwwDownload 1\nset map_one x\nsets g_info x\nset g_dialect baseq3";
    let sim = starting_with(&[("server.cfg", cfg)], "exec server; map first");
    assert_once(&sim.log, "may have no effect: g_sped sv_wwwDownload\n");
}

#[test]
fn archived_cvars_come_back_under_the_command_line() {
    let mut first = Sim::start("");
    first.console("seta mine \"a b\"; set passing 1; sv_hostname kept; sv_dlRate 5; capturelimit 3; writeconfig copy");
    first.run(SECOND * 3);
    let second = Sim::new(&format!("set fs_homepath \"{}\"; set sv_dlRate 6", first.home.path().display()));
    let names = ["mine", "passing", "sv_hostname", "sv_dlRate", "capturelimit"];
    assert_eq!(names.map(|name| second.server.cvar(name)), ["a b", "", "kept", "6", "3"]);
    assert!(fs::read_to_string(first.home.path().join("baseq3/copy.cfg")).unwrap().contains("seta mine \"a b\"\n"));
}

#[test]
fn an_archive_that_cannot_be_written_is_reported_once_and_written_when_it_can_be() {
    let mut sim = Sim::start("");
    let file = sim.home.path().join("baseq3/q3config_server.cfg");
    fs::create_dir(&file).unwrap();
    for value in 1..3 {
        sim.console(&format!("seta mine {value}"));
        sim.run(SECOND * 3);
    }
    assert_once(&sim.log, "warning: can't write");
    fs::remove_dir(&file).unwrap();
    sim.console("quit");
    assert!(fs::read_to_string(file).unwrap().contains("seta mine \"2\""));
}
