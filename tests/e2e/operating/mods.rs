//! Mods and collections of pk3s that have broken other servers.

use fragbox_assets::write_pk3;

use super::*;
use crate::rogue::puppet::{On, Puppet, write};

#[test]
fn a_file_that_is_left_open_at_every_start_does_not_end_the_server() {
    let leak = "(drop (call $trap_FS_FOpenFile `notes.txt` (i32.const 16) (i32.const 0)))
        (if (i32.load (i32.const 16)) (then (call $trap_Print `opened\\n`)))";
    let game = Puppet::default().on(On::Init, leak).build();
    let mut sim = starting_with(&[("game.wasm", &game), ("notes.txt", b"text")], "map first");
    (0..80).for_each(|_| drop(sim.console("map_restart 0")));
    assert_eq!(sim.log.matches("opened\n").count(), 81);
}

fn client_code() -> Vec<u8> {
    write_pk3([("vm/cgame.qvm", &b"cgame"[..]), ("vm/ui.qvm", b"ui")]).unwrap()
}

#[test]
fn a_pure_servers_game_reads_loose_files_on_every_map() {
    let game = Puppet::default().on(On::Begin, "(call $tell_file `mapcycle.txt`)").build();
    let files = [("game.wasm", &game[..]), ("mapcycle.txt", b"print cycle"), ("pak0.pk3", &client_code())];
    let mut sim = starting_with(&files, "set sv_pure 1; map first");
    sim.join("Ann");
    sim.console("map second");
    sim.run_until("find it twice", |sim| sim.players[0].times_heard("print cycle") == 2);
    assert_ne!(sim.players[0].level().systeminfo("sv_paks"), "");
}

#[test]
fn hundreds_of_pk3s_are_all_listed_and_of_thousands_as_many_as_fit() {
    for (count, expected) in [(400, 401..402), (4000, 500..600)] {
        let mut sim = starting_with(&[("pak0.pk3", &client_code())], "set sv_pure 1");
        for number in 0..count {
            let name = format!("map_pack_{number:04}");
            sim.add_file(&format!("{name}.pk3"), &write_pk3([(name.as_str(), name.as_bytes())]).unwrap());
        }
        sim.console("map first");
        sim.add(fragbox_connection::Config::new(fragbox_connection::Dialect::Quake3, "Ann", 1).unwrap());
        // A client names only the pk3s that it has read from.
        let read: Vec<_> = sim.players[0].content.paks().take(3).map(|pak| pak.checksum()).collect();
        sim.players[0].content = sim.players[0].content.restricted_to(&read);
        sim.run_until("let it in", |sim| sim.players[0].is_active());
        let level = sim.players[0].level();
        let listed = level.systeminfo("sv_paks").to_string().split_whitespace().count();
        assert!(level.systeminfo("sv_pure") == "1" && expected.contains(&listed), "{listed}");
    }
}

#[test]
fn a_systeminfo_of_rare_bytes_gives_way_to_the_gamestate() {
    let text = format!("(memory.fill (i32.const {0}) (i32.const 0xf7) (i32.const 3900))", crate::rogue::puppet::BUFFER);
    let at = format!("(i32.const {})", crate::rogue::puppet::BUFFER);
    let deeds = format!(
        "{text} (call $trap_SetConfigstring (i32.const 100) {at}) (call $trap_SetConfigstring (i32.const 101) {at})
        (call $trap_Cvar_Register (i32.const 0) `one` {at} (i32.const 8))
        (call $trap_Cvar_Register (i32.const 0) `two` {at} (i32.const 8))"
    );
    let mut sim = starting_with(&[("game.wasm", &Puppet::default().on(On::Init, &deeds).build())], "map first");
    sim.join("Ann");
    let level = sim.players[0].level();
    assert_eq!((level.configstring(101).len(), level.systeminfo("two").len()), (3900, 0));
    assert_ne!(level.systeminfo("sv_serverid"), "");
}

#[test]
fn a_module_cannot_write_the_ban_list_or_the_log() {
    let game = Puppet::doing(&(write("MINE.dat", "") + &write("qconsole.log", "")));
    let files = [("game.wasm", &game[..]), ("MINE.dat", b"0 10.0.0.1 32\n")];
    let mut sim = starting_with(&files, "set sv_banFile mine.dat; map first");
    assert_eq!(sim.console("go").matches("refused").count(), 2);
    assert_eq!(std::fs::read(sim.home.path().join("baseq3/MINE.dat")).unwrap(), files[1].1);
}
