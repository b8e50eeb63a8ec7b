//! A new user follows docs/tutorial.md, with the archive from `./x dist` and no checkout in reach.

mod plugin;
mod user;

use std::fs;
use std::path::Path;
use std::process::Command;

use fragbox_tests::{Process, kept_folder, private_address, server_arguments};
use tempfile::TempDir;
use user::{User, save, tells_of_a_fault};

use crate::debian;
use crate::stock_client::StockClient;

#[test]
fn a_new_user_makes_tests_plays_and_ships_a_mod() {
    let (user, folder) = (User::new(), Path::new("moved here/bounty"));
    let file = |name: &str| user.home.path().join(folder).join(name);
    user.run(Path::new(""), "fragbox new first/bounty --cgame");
    fs::rename(user.home.path().join("first"), user.home.path().join("moved here")).unwrap();
    assert_eq!(user.run(folder, "cargo test").matches("2 passed").count(), 2);
    // Here the long first build has no deadline.
    assert!(user.run(folder, "fragbox build").contains("bounty-cgame.wasm"));

    let address = private_address();
    let listen = format!("+set net_ip {} +set net_port {}", address.ip(), address.port());
    let mut dev = Process::spawn(&mut user.command(folder, &format!("fragbox dev {listen}")));
    let welcome = dev.wait_for("+connect");
    let advice = welcome.lines().find_map(|line| line.strip_prefix("To play:")).unwrap();
    let unseen = format!("exec {advice} +set r_width 160 +set r_height 120 --screenshot never.png --after 9999");
    let mut client = None;

    let source = fs::read_to_string(file("src/lib.rs")).unwrap();
    let complaint = save(&file("src/lib.rs"), &source.replace("+= 1", "+= one"), &mut dev, "The match goes on");
    assert!(complaint.contains("cannot find value `one`"), "{complaint}");
    fs::create_dir(file("src/later")).and_then(|()| fs::write(file("src/later/text"), "First")).unwrap();
    let including = source.replace("self.deaths));", r#"include_str!("later/text")));"#);
    save(&file("src/lib.rs"), &including, &mut dev, ", live");
    save(&file("src/later/text"), "Second", &mut dev, ", live");
    let printing = r#"impl Mod for BountyMod { fn swapped_in(&mut self, _: &mut Game, _: Previous) { dbg!(6 * 7); }"#;
    save(&file("src/lib.rs"), &source.replace("impl Mod for BountyMod {", printing), &mut dev, "6 * 7 = 42");

    for edit in user.page("tutorial.md").edits() {
        let (name, source) = (edit.file, edit.apply(&file("")));
        if name == "src/lib.rs" {
            let news = save(&file(name), &source, &mut dev, ", live");
            assert!(!news.contains("Compiling baseq3"), "{news}");
        } else if name == "cgame/src/lib.rs" {
            let client = client.insert(Process::spawn(user.command(folder, "sh -c").arg(&unseen)));
            client.wait_for("entered the game");
            save(&file(name), &source, &mut dev, "dev: built bounty-cgame");
            assert!(!client.wait_for("swapped the cgame").contains("afresh"));
            save(&file("assets/notes.txt"), "any asset", client, "reloading the images");
        } else if name == "shared/src/lib.rs" {
            save(&file(name), &source, &mut dev, "dev: built bounty-cgame");
        } else {
            fs::write(file(name), source).unwrap();
        }
    }
    assert!(client.take().is_some_and(|client| !tells_of_a_fault(&client.output())));
    dev.console("profile 1");
    assert!(dev.wait_for("profile: wrote").contains("trap_Trace"));
    assert_eq!(dev.output().matches("Server Initialization").count(), 1);

    let mut map = fragbox_mapgen::MapBuilder::new();
    map.room([-512, -512, 0], [512, 512, 256]).entity("info_player_deathmatch").at([0, 0, 25]);
    fragbox_kit::replace_file(&file("assets/maps/arena.bsp"), &map.build()).unwrap();
    dev.wait_until("load the map again", |dev| (dev.output().matches("Server: arena").count() == 2).then_some(()));
    dev.type_line("quit");
    let (status, log) = dev.finish();
    assert!(status.success() && !tells_of_a_fault(&log) && !log.contains("warning"), "{log}");
    assert_eq!(user.run(folder, "cargo test").matches("1 passed").count(), 2);

    user.run(folder, "fragbox pack --split");
    let pk3 = fragbox_assets::Pak::open(&file("bounty.pk3"), "bounty").unwrap();
    assert!(pk3.contains(&"vm/cgame.wasm".parse().unwrap()) && !pk3.contains(&"vm/qagame.wasm".parse().unwrap()));
    assert!(user.run(folder, "fragbox inspect vm/qagame.wasm").contains("bounty"));

    user.run(folder, "fragbox pack");
    a_stock_client_downloads_and_plays(&user, &fs::read(file("bounty.pk3")).unwrap());
}

fn a_stock_client_downloads_and_plays(user: &User, pk3: &[u8]) {
    let (home, address) = (user.home.path().join(".q3a"), private_address());
    fs::create_dir_all(home.join("bounty")).and_then(|()| fs::write(home.join("bounty/bounty.pk3"), pk3)).unwrap();
    let settings = "+set fs_game bounty +set sv_allowDownload 1 +set sv_dlRate 0 +set com_legacyprotocol 71";
    let mut serve = user
        .command(Path::new(""), &format!("fragbox serve {settings} +set sv_pure 1 +set sv_floodProtect 0 +map oa_dm1"));
    let mut server =
        Process::spawn(debian::on_openarena(&mut serve, address, &debian::base_path("openarena-server"), &home));
    assert!(server.console("mod").contains("name: bounty 0.1.0"));

    let player = TempDir::new().unwrap();
    let openarena = Command::new(debian::packaged("openarena", "games/openarena"));
    let mut client = StockClient::start(openarena, player.path(), kept_folder("tutorial"));
    // On entering a mod's folder the client starts its settings afresh, from this file.
    let settings = player.path().join("baseoa/autoexec.cfg");
    client.process.console("");
    fs::write(&settings, fs::read_to_string(&settings).unwrap() + "seta cl_allowDownload 1\n").unwrap();
    client.process.console(&format!("connect -4 {address}"));
    client.await_game();
    client.chat("pure");
    assert!(fs::read(player.path().join("bounty/bounty.pk3")).unwrap() == pk3);
    assert!(server.console("sv_pakNames").contains("bounty"));
}

#[test]
fn the_archive_serves_its_example_and_swaps_its_mods_by_name() {
    let (user, address) = (User::new(), private_address());
    let game = user.home.path().join("baseq3");
    fs::create_dir(&game)
        .and_then(|()| fs::copy(user.unpacked.join("deploy/server.cfg"), game.join("server.cfg")))
        .unwrap();
    let mut serve = user.command(Path::new(""), "fragbox serve +exec server.cfg");
    let mut server = Process::spawn(serve.args(server_arguments(address, user.home.path())));
    assert!(server.console("swap vampire").contains(", live"));
    assert!(server.console("mod; status").contains("name: vampire"));
    for module in fs::read_dir(user.unpacked.join("mods")).unwrap() {
        user.run(Path::new(""), &format!("fragbox inspect {}", module.unwrap().path().file_stem().unwrap().display()));
    }
    for file in ["man/man1/fragbox.1", "bash-completion/completions/fragbox", "zsh/site-functions/_fragbox"] {
        assert!(fs::read_to_string(user.unpacked.join("share").join(file)).unwrap().contains("cgame"), "{file}");
    }
}
