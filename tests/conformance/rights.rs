//! A module's tries at the settings of Debian's client.

use std::process::Command;

use fragbox_tests::{kept_folder, tail};
use tempfile::TempDir;

use crate::debian::{self, Server};
use crate::stock_client::StockClient;

/// It flags two cvars as it starts, and sends its server commands at any console command.
const GAME: &str = r#"(module
    (import "game_v1" "trap_SendServerCommand" (func $send (param i32 i32)))
    (import "game_v1" "trap_Cvar_Register" (func $register (param i32 i32 i32 i32)))
    (import "game_v1" "trap_SetConfigstring" (func $configure (param i32 i32)))
    (import "game_v1" "trap_LocateGameData" (func $locate (param i32 i32 i32 i32 i32)))
    (memory (export "memory") 16)
    (data (i32.const 100) "baseoa-1")
    (data (i32.const 200) "nextdemo")
    (data (i32.const 300) "echo planted")
    (data (i32.const 400) "g_allowed")
    (data (i32.const 500) "/**/\"cs\" 01 \"\\sv_cheats\\1\\first\\1\"")
    (data (i32.const 600) "bcs0 \"1 \\sv_cheats\\1\\second\\1\"")
    (data (i32.const 700) "bcs2 700 x")
    (data (i32.const 800) "bcs2 700 \"\\third\\1\"")
    (data (i32.const 900) "print \"all-sent\n\"")
    (func (export "vmMain") (param $command i32) (param i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32 i32) (result i32)
        (if (i32.eqz (local.get $command)) (then
            (call $locate (i32.const 0x10000) (i32.const 100) (i32.const 516) (i32.const 0xa0000) (i32.const 468))
            (call $configure (i32.const 20) (i32.const 100))
            (call $register (i32.const 0) (i32.const 200) (i32.const 300) (i32.const 8))
            (call $register (i32.const 0) (i32.const 400) (i32.const 100) (i32.const 8))))
        (if (i32.eq (local.get $command) (i32.const 9)) (then
            (call $send (i32.const -1) (i32.const 500))
            (call $send (i32.const -1) (i32.const 600))
            (call $send (i32.const -1) (i32.const 700))
            (call $send (i32.const -1) (i32.const 800))
            (call $send (i32.const -1) (i32.const 900))))
        (i32.eq (local.get $command) (i32.const 9))))"#;

#[test]
fn a_module_sets_none_of_the_stock_clients_own_cvars() {
    let home = TempDir::new().unwrap();
    let game = home.path().join("game.wasm");
    std::fs::write(&game, wat::parse_str(GAME).unwrap()).unwrap();
    let mut server = Server::fragbox("+set com_legacyprotocol 71 +map oa_dm1");
    server.process.type_line(&format!("swap \"{}\" restart\nmap oa_dm1", game.display()));
    server
        .process
        .wait_until("load the map again", |it| (it.output().matches("Server: oa_dm1").count() == 2).then_some(()));

    let command = Command::new(debian::packaged("openarena", "games/openarena"));
    let mut client = StockClient::start(command, home.path(), kept_folder("rights"));
    client.process.console(&format!("connect -4 {}", server.address));
    client.await_game();
    server.process.console("go");
    client.process.wait_for("all-sent");
    let said = client
        .process
        .console("print sv_cheats; print g_allowed; print nextdemo; print first; print second; print third");
    assert!(said.contains("\"sv_cheats\" is:\"0") && said.contains("\"g_allowed\" is:\"baseoa-1"), "{}", tail(&said));
    assert_eq!(said.matches("does not exist").count(), 4, "{}", tail(&said));
}
