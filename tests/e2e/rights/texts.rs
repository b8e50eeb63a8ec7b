//! Every text file that an operator writes reads the same however it was saved, or the log says why not.

use fragbox_tests::{Process, Site, TOKEN, private_address, started_server};
use tempfile::TempDir;

use super::*;

fn as_people_save(clean: &str) -> [String; 5] {
    [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\n\u{feff}"),
        format!("{clean}\x1a"),
    ]
}

fn utf_16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn the_ban_list() {
    let clean = "0 192.0.2.0 24\n0 198.51.100.7 32\n";
    for text in as_people_save(clean).into_iter().chain([clean.replace(' ', "\u{a0}")]) {
        let mut sim = starting_with(&[("baseq3/serverbans.dat", text.as_bytes())], "");
        assert_eq!(sim.console("listbans"), "Ban #1: 192.0.2.0/24\nBan #2: 198.51.100.7/32\n", "{text:?}");
        assert!(!sim.log.contains("warning"), "{}", sim.log);
    }
    assert_logged(&starting_with(&[("baseq3/serverbans.dat", &utf_16(clean))], "").log, "UTF-16");
}

#[test]
fn a_line_of_the_ban_list_with_more_than_a_rule_is_kept_or_named() {
    let mut sim = starting_with(&[("baseq3/serverbans.dat", b"0 192.0.2.0/24\n0 10.0.0.1 32 // as 10.0.0.2\n")], "");
    assert_logged(&sim.log, "line 2: only its first address counts");
    sim.console("banaddr 10.0.0.3");
    let saved = fs::read_to_string(sim.home.path().join("baseq3/serverbans.dat")).unwrap();
    assert_eq!(saved, "0 192.0.2.0 24\n0 10.0.0.1 32 // as 10.0.0.2\n0 10.0.0.3 32\n");
}

#[test]
fn a_cfg_drops_no_line_in_silence() {
    let cases: [(&str, &[u8], &str); 3] = [
        ("server.cfg", &utf_16("set g_password mine\n"), "server.cfg: it is in UTF-16"),
        ("server.cfg", b"set a 1\nset pool maps/*\nset g_password mine\n", "server.cfg: the /* in line 2 has no */"),
        ("autoexec.cfg", b"bind x quit\ng_password mine\n", "\"g_password\" in a start-up file is not run"),
    ];
    for (name, text, message) in cases {
        assert_logged(&starting_with(&[(&format!("baseq3/{name}"), text)], "exec server").log, message);
    }
}

#[test]
fn nor_a_symbol_outside_quotes() {
    let sim = starting_with(&[("baseq3/server.cfg", "set g_motd 23 \u{2103} \u{2705}\n".as_bytes())], "exec server");
    assert_eq!(sim.server.cvar("g_motd"), "23 \u{2103} \u{2705}");
}

#[test]
fn the_list_of_bots() {
    let clean = "{\nname Ada\n}\n//**** more ****\n{\nname Bea /* new */\n}\n";
    for text in as_people_save(clean) {
        let said = starting_with(&[("baseq3/scripts/bots.txt", text.as_bytes())], "map first").console("botlist");
        assert!(said.contains("Ada ") && said.contains("Bea ") && !said.contains("warning"), "{text:?}: {said}");
    }
    let flawed: [(&[u8], &str); 4] = [
        (&utf_16(clean), "bots.txt: it is in UTF-16"),
        (b"{ name Ada }\nname Bea\n", "bots.txt: line 2 is outside all braces"),
        (b"{ name Ada\n{ name Bea }", "bots.txt: line 1 opens an entry that has no }"),
        (b"{ nmae Ada }", "1 of the listed bots have no name"),
    ];
    for (text, message) in flawed {
        assert_logged(&starting_with(&[("baseq3/scripts/bots.txt", text)], "map first").console("botlist"), message);
    }
}

#[test]
fn the_games_own_list_of_bans() {
    let mut sim = starting_with(&[], "set g_banIPs 192.0.2.1,192.0.2.2 192.0.2.3; map first");
    assert_logged(&sim.console("addip 192.0.2.4"), "g_banIPs: 192.0.2.1,192.0.2.2 is no address");
}

#[test]
fn the_host_file_and_the_token() {
    let site = Site::default();
    site.plan("[match.a]\nport = 27960\n");
    let check = || Process::spawn(site.fragbox().args(["host", "--check", "host.toml"])).finish();
    let (plan, (status, clean)) = (fs::read_to_string(site.path("host.toml")).unwrap(), check());
    assert!(status.success(), "{clean}");
    for (plan, token) in as_people_save(&plan).iter().zip(as_people_save(&format!("{TOKEN}\u{a0}\n"))) {
        site.write("host.toml", plan);
        site.write("token", token);
        assert_eq!(check().1, clean, "{plan:?}");
    }
    site.write("token", utf_16(TOKEN));
    assert_logged(&check().1, "token: it is in UTF-16");
    site.write("host.toml", plan.replace("port =", "port\u{a0}="));
    assert_logged(&check().1, "no-break space");
    site.write("host.toml", utf_16(&plan));
    assert_logged(&check().1, "host.toml:1: it is in UTF-16");
}

#[test]
fn standard_input_and_the_pipe() {
    let home = TempDir::new().unwrap();
    let mut server = started_server(home.path(), private_address(), "+set com_pipefile pipe");
    assert_logged(&server.console("\u{feff}set\u{a0}typed \u{201c}7\u{201d}\rprint typed"), "\"typed\" is:\"7^7\"");
    let pipe = home.path().join("baseq3/pipe");
    server.wait_until("make its pipe", |_| pipe.exists().then_some(()));
    fs::write(&pipe, "\u{feff}set piped 8\r\nprint piped\r\n").unwrap();
    server.wait_for("\"piped\" is:\"8^7\"");
    fs::write(&pipe, utf_16("set piped 9\n")).unwrap();
    server.wait_for("a line is not run: it is in UTF-16");
}
