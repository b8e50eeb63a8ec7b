//! What a host file means, and which are refused.

use std::process::Output;

use fragbox_tests::Site;

const CLEAN: &str = r#"version = 1
[defaults]
map = "arena"
cvars = { sv_hostname = "Ours", fraglimit = 30 }
budgets.call_ms = 50

[match.duel]
port = 27961
mod = "osp"
rights = ["command:devmap", "cvar:sv_pure"]
cvars = { SV_HOSTNAME = "Zoë; quit", g_friendlyFire = true, rconPassword = "hunter2" }
budgets.memory_mib = 32
"#;

fn check(site: &Site, bytes: impl AsRef<[u8]>) -> Output {
    site.write("host.toml", bytes);
    site.fragbox().args(["host", "host.toml", "--check"]).output().unwrap()
}

#[test]
fn a_match_is_its_own_keys_over_the_defaults_however_the_file_was_saved() {
    let site = Site::default();
    let folder = site.path("").canonicalize().unwrap().display().to_string();
    let expected = format!(
        r#"duel on 0.0.0.0:27961
  base: {folder}
  folder: {folder}/matches/duel
  set fraglimit "30"
  set fs_game "osp"
  set g_friendlyFire "1"
  set rconPassword "..."
  set sv_callBudget "50"
  set sv_grant "command:devmap cvar:sv_pure"
  set SV_HOSTNAME "Zoë; quit"
  set sv_memoryLimit "32"
  map arena
"#
    );
    for text in [CLEAN.to_owned(), format!("\u{feff}{}", CLEAN.replace('\n', "\r\n").replace(" = ", "\t=\t").trim())] {
        assert_eq!(String::from_utf8(check(&site, text).stdout).unwrap(), expected);
    }
}

#[test]
fn empty_text_does_without_a_default() {
    let site = Site::default();
    let defaults = "version = 1\n[defaults]\nmap = 'arena'\ncfg = 'all.cfg'\ngame = 'instagib'\n[match.a]\nport = 1\n";
    for (own, is_shown) in [("", true), ("map = ''\ncfg = ''\ngame = ''", false)] {
        let said = String::from_utf8(check(&site, format!("{defaults}{own}")).stdout).unwrap();
        assert!(said.starts_with("a on "), "{said}");
        assert_eq!(["\n  map ", "\n  cfg: ", "\n  game: "].map(|key| said.contains(key)), [is_shown; 3], "{said}");
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_line() {
    let site = Site::default();
    site.write("short", "hunter2");
    site.write("long", "x".repeat(4097));
    let two = "version = 1\n[match.a]\nport = 1\n[match.b]\n";
    let http = "version = 1\n[match.a]\nport = 1\n[http]\nlisten = '127.0.0.1:1'\n";
    let crowded: String = (0..=1000).map(|number| format!("\ncvars.c{number:04} = 1")).collect();
    let crowded = format!("port = 2{crowded}");
    let cases: [(&str, &[u8], usize, &str); 26] = [
        ("", b"", 1, "version = 1"),
        ("", b"\nversion = 2\nnovelty = 1", 2, "not 2"),
        (two, b"port = ", 5, ""),
        (two, b"prot = 2", 5, "unknown field `prot`"),
        (two, b"", 4, "b needs a port"),
        (two, b"port = 65536", 5, "65536"),
        (two, b"port = 1\naddress = '127.0.0.1'", 5, "a has port 1"),
        (two, b"port = 2\n[match.a]", 6, "duplicate"),
        (two, b"port = 2\n[match.'../c']\nport = 3", 6, "name"),
        (two, b"port = 2\n[defaults]\nport = 3", 7, "no defaults"),
        (two, b"port = 2\nmap = 'Zo\xeb'", 6, "UTF-8"),
        (two, b"port = 2\ncvars.x = 'a\"; quit'", 6, "quote"),
        (two, b"port = 2\ncvars.x = [1]", 6, "x must be text"),
        (two, b"port = 2\ncvars.X = 1\ncvars.x = 2", 7, "x is set twice"),
        (two, crowded.as_bytes(), 1006, "at most 1000 cvars"),
        (two, b"port = 2\ncvars.FS_HOMEPATH = '/'", 6, "the key folder"),
        (two, b"port = 2\nrights = [\n'devmap']", 7, "command:NAME"),
        (two, b"port = 2\nrights = ['commands:devmap']", 6, "command:NAME"),
        (two, b"port = 2\nmod = '../a'", 6, "plain name"),
        (two, b"port = 2\nfolder = 'x/../matches/a/baseq3/b'", 6, "a could read the files of b"),
        (two, b"port = 2\nfolder = 'baseq3/b'", 6, "a could read the files of b"),
        (two, b"port = 2\nmod = 'matches'", 4, "b could read the files of a"),
        (two, b"port = 2\ncfg = 'baseq3/b.cfg'", 6, "a could read the cfg of b"),
        (http, b"token_file = 'baseq3/token'", 6, "a could read the token"),
        (http, b"token_file = 'short'", 6, "16 or more"),
        (http, b"token_file = 'long'", 6, "long is over 4 KiB"),
    ];
    for (head, tail, line, cause) in cases {
        let output = check(&site, [head.as_bytes(), tail].concat());
        let said = String::from_utf8(output.stderr).unwrap();
        let is_named = said.starts_with(&format!("fragbox: host.toml:{line}: ")) && said.contains(cause);
        assert!(output.status.code() == Some(1) && is_named, "{}: {said}", tail.escape_ascii());
    }
}

#[test]
fn the_example_is_right() {
    let output = check(&Site::default(), include_str!("../../../deploy/host.toml"));
    assert!(output.status.success() && output.stdout.starts_with(b"HTTP on 127.0.0.1:"), "{output:?}");
}
