//! The store's file, beside other servers and the operator's own SQL.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use fragbox_tests::{Process, Site, assert_logged};
use rusqlite::Connection;

use super::clerk::{get, quit, said, serve, serving, site, start};

const FILE: &str = "home/.fragbox/store.sqlite";

fn open(site: &Site) -> Connection {
    Connection::open(site.path(FILE)).unwrap()
}

/// Each row as `SCOPE KEY VALUE`.
fn rows(database: &Connection) -> Vec<String> {
    let query = "SELECT scope || ' ' || key || ' ' || value FROM store WHERE module = 'clerk' ORDER BY 1";
    database.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

#[track_caller]
fn wait_for_rows(server: &mut Process, database: &Connection, wanted: &[&str]) {
    server.wait_until(&format!("write {wanted:?}"), |_| (rows(database) == wanted).then_some(()));
}

#[track_caller]
fn wait_for_value(server: &mut Process, key: &str, value: &str) {
    server.wait_until(&format!("see {key} as {value:?}"), |server| (get(server, key) == value).then_some(()));
}

fn has_writer(server: &Process) -> bool {
    let mut threads = fs::read_dir(format!("/proc/{}/task", server.id())).unwrap().flatten();
    threads.any(|thread| fs::read_to_string(thread.path().join("comm")).is_ok_and(|name| name == "store\n"))
}

#[test]
fn it_is_made_when_it_is_first_needed_and_outlives_a_kill_and_a_change_of_port() {
    let site = site();
    let mut server = start(&mut serving(&site, 7001, ""));
    assert!(!site.path(FILE).exists() && !has_writer(&server));
    server.console("plugin load clerk.wasm; !clerk-do set ban 60; !clerk-do set gone 1; !clerk-do delete gone");
    // This connection outlasts the server, so the write is left in the log.
    let database = open(&site);
    wait_for_rows(&mut server, &database, &["main ban 60"]);
    assert!(has_writer(&server));
    for ending in ["", "-wal", "-shm"] {
        assert_eq!(site.path(format!("{FILE}{ending}")).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    drop(server);

    let mut server = serve(&site, 7002);
    assert_eq!([get(&mut server, "ban"), get(&mut server, "gone")], ["60", ""]);
    drop(database);
    server.type_line("!clerk-do set last 1; quit");
    assert!(server.finish().0.success() && !site.path(format!("{FILE}-wal")).exists());
    assert_eq!(rows(&open(&site)), ["main ban 60", "main last 1"]);
    let query = "SELECT count(*) FROM store WHERE NOT json_valid(value)";
    assert_eq!(open(&site).query_row(query, [], |row| row.get(0)), Ok(0));
}

#[test]
fn servers_that_start_together_share_a_key_and_see_each_others_writes_and_the_operators() {
    let site = site();
    let mut servers =
        [7001, 7002, 7003].map(|port| Process::spawn(&mut serving(&site, port, "+plugin load clerk.wasm")));
    let proofs = servers.each_mut().map(|server| said(&server.console("!clerk-prove long-enough"), "proof"));
    assert!(proofs[0] == proofs[1] && proofs[1] == proofs[2], "{proofs:?}");
    let [one, two, _] = &mut servers;
    one.console("!clerk-do set a 1; !clerk-do set b 2");
    two.console("!clerk-do set c 3");
    wait_for_value(one, "c", "3");
    wait_for_value(two, "b", "2");

    let database = open(&site);
    database.execute_batch("DELETE FROM store WHERE key = 'a'; UPDATE store SET key = 'd' WHERE key = 'b'").unwrap();
    wait_for_value(one, "d", "2");
    assert_eq!([get(one, "a"), get(one, "b")], ["", ""]);
    // More changes than the file remembers.
    let flood = "BEGIN; DELETE FROM store WHERE key = 'c';
        WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n LIMIT 5000)
        INSERT INTO store SELECT 'main', 'clerk', 'n' || i, i FROM n; COMMIT";
    database.execute_batch(flood).unwrap();
    wait_for_value(two, "n5000", "5000");
    assert_eq!([get(two, "c"), get(two, "n1")], ["", "1"]);
    drop(servers);
    assert_eq!(said(&serve(&site, 7001).console("!clerk-prove long-enough"), "proof"), proofs[0]);
}

#[test]
fn a_lock_costs_one_line_and_no_write() {
    let site = site();
    let mut server = serve(&site, 7001);
    let database = open(&site);
    database.execute_batch("BEGIN EXCLUSIVE; INSERT INTO store VALUES ('main', 'clerk', 'theirs', '0')").unwrap();
    server.console("!clerk-do set a 1; !clerk-do set b 1");
    server.wait_for("store.sqlite: another program has it locked; writes are kept in memory");
    server.console("!clerk-do set a 2; !clerk-do delete b; !clerk-do set c 3");
    assert_eq!(get(&mut server, "a"), "2");
    assert_eq!(get(&mut serve(&site, 7002), "theirs"), "");
    database.execute_batch("COMMIT").unwrap();
    let output = server.wait_for("all is written again");
    assert_eq!(output.matches("locked").count(), 1);
    wait_for_rows(&mut server, &database, &["main a 2", "main c 3", "main theirs 0"]);

    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    server.console("!clerk-do set it's 4; !clerk-do delete a");
    let output = quit(server);
    database.execute_batch("COMMIT").unwrap();
    let script = output.split_once("its last writes are in ").unwrap().1.split_once(", a script").unwrap().0;
    database.execute_batch(&fs::read_to_string(script).unwrap()).unwrap();
    assert_eq!(rows(&database), ["main c 3", "main it's 4", "main theirs 0"]);
}

#[test]
fn a_file_that_is_no_sound_store_of_this_version_is_named_and_left_alone() {
    let site = site();
    let mut server = serve(&site, 7001);
    server.console("!clerk-do set a 1");
    quit(server);
    let sound = fs::read(site.path(FILE)).unwrap();
    let altered = |sql| {
        site.write(FILE, &sound);
        open(&site).execute_batch(sql).unwrap();
        fs::read(site.path(FILE)).unwrap()
    };
    let cases = [
        (b"bans: none\n".repeat(100), "it is damaged or no SQLite file"),
        (sound[..sound.len() - 4096].to_vec(), "it is damaged"),
        ([&sound[..4096], &[0xff; 4096], &sound[8192..]].concat(), "it is damaged"),
        (altered("PRAGMA user_version = 2"), "it is version 2, and this fragbox reads only version 1"),
        (altered("PRAGMA application_id = 0"), "it is another program's database"),
    ];
    for (bytes, cause) in cases {
        site.write(FILE, &bytes);
        let mut server = serve(&site, 7001);
        assert_logged(&server.console("status"), "arena");
        let output = quit(server);
        assert_logged(&output, &format!("plugin refused: clerk has no store: {}: {cause}", site.path(FILE).display()));
        assert!(output.matches("store.sqlite").count() == 1 && fs::read(site.path(FILE)).unwrap() == bytes, "{output}");
    }
}

#[test]
fn a_backup_that_is_moved_into_place_takes_over() {
    let site = site();
    let mut server = serve(&site, 7001);
    server.console("!clerk-do set a 1");
    let database = open(&site);
    wait_for_rows(&mut server, &database, &["main a 1"]);
    database.execute("VACUUM INTO ?", [site.path("backup").to_str()]).unwrap();
    server.console("!clerk-do set a 2; !clerk-do set b 2");
    wait_for_rows(&mut server, &database, &["main a 2", "main b 2"]);
    drop(database);
    fs::rename(site.path("backup"), site.path(FILE)).unwrap();
    wait_for_value(&mut server, "a", "1");
    server.console("!clerk-do set c 3");
    quit(server);
    assert_eq!(rows(&open(&site)), ["main a 1", "main c 3"]);
}

#[test]
fn writes_wait_for_a_folder_that_cannot_be_made() {
    let site = site();
    site.write("home/.fragbox", "in the way");
    let mut server = serve(&site, 7001);
    let proof = said(&server.console("!clerk-do set a 1; !clerk-prove long-enough"), "proof");
    server.wait_for("writes are kept in memory");
    fs::remove_file(site.path("home/.fragbox")).unwrap();
    server.wait_for("all is written again");
    drop(server);
    let mut server = serve(&site, 7001);
    assert_eq!([get(&mut server, "a"), said(&server.console("!clerk-prove long-enough"), "proof")], ["1", &proof]);
}

#[test]
fn a_hosts_matches_have_their_own_tables_unless_they_may_share() {
    let site = site();
    let sharing = "plugins = [{ file = 'clerk.wasm', grant = ['shared-store'] }]";
    let host = site.host(&format!(
        "game = 'plain.wasm'\nplugins = ['clerk.wasm']\n[match.a]\nport = 7001\n[match.b]\nport = 7002
        [match.c]\nport = 7003\n{sharing}\n[match.d]\nport = 7004\n{sharing}"
    ));
    site.console("a", "!clerk-do set key 1");
    site.console("c", "!clerk-do set key 2");
    assert_eq!(
        ["a", "b", "c", "d"].map(|name| said(&site.console(name, "!clerk-do get key"), "got")),
        ["1", "", "2", "2"]
    );
    quit(host);
    assert_eq!(rows(&Connection::open(site.path("matches/.fragbox/store.sqlite")).unwrap()), ["* key 2", "a key 1"]);
}

#[test]
fn the_golden_store_opens_with_its_rows_and_its_key() {
    let site = site();
    site.write(FILE, include_bytes!("../../golden/0.2.0/store.sqlite"));
    let mut server = serve(&site, 7001);
    assert_eq!(get(&mut server, "ban"), r#"{"name":"Zoë","minutes":1}"#);
    assert_eq!(
        said(&server.console("!clerk-prove long-enough"), "proof"),
        "11e2eed2c2f13bae9b151609613e679fe9da64b408ad87daa4232bc9eb91785c"
    );
}
