//! A new user follows docs/tutorial.md, with the archive from `./x dist` and no checkout in reach.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fragbox_tests::{Process, kept_folder, private_address, server_arguments, tail, words};
use tempfile::TempDir;

use crate::debian;
use crate::stock_client::StockClient;

/// A home with the archive unpacked in it.
struct User {
    home: TempDir,
    unpacked: PathBuf,
}

impl User {
    fn new() -> Self {
        let archives = fs::read_dir(kept_folder("").join("../../dist")).expect("`./x dist` has run");
        let archive = archives.map(|entry| entry.unwrap().path()).next().unwrap();
        let home = TempDir::new().unwrap();
        assert!(Command::new("tar").arg("xf").arg(archive).current_dir(&home).status().unwrap().success());
        let unpacked = fs::read_dir(&home).unwrap().next().unwrap().unwrap().path();
        Self { home, unpacked }
    }

    /// A program for which an empty file system covers the checkout. The mod is not optimised, to save minutes.
    fn command(&self, folder: &Path, line: &str) -> Command {
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", r#"mount -t tmpfs none "$0" && exec "$@""#]);
        command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()).args(words(line));
        command.current_dir(self.home.path().join(folder)).env_remove("CARGO_TARGET_DIR").env_remove("LD_LIBRARY_PATH");
        command.env("PATH", format!("{}:{}", self.unpacked.join("bin").display(), std::env::var("PATH").unwrap()));
        command.env("XDG_CACHE_HOME", self.home.path().join("cache"));
        command.envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0")]);
        command
    }

    #[track_caller]
    fn run(&self, folder: &Path, line: &str) -> String {
        let output = self.command(folder, line).output().unwrap();
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && !printed.contains("warning"), "{line}:\n{}", tail(&printed));
        printed
    }
}

/// Each block of code that names a file: its language, that file and its lines.
fn edits(page: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| {
        let (heading, code) = block.split_once('\n')?;
        heading.split_once(' ').map(|(language, file)| (language, file, code))
    })
}

fn patched(source: &str, diff: &str) -> String {
    let side =
        |other| diff.split_inclusive('\n').filter(|line| !line.starts_with(other)).map(|line| &line[1..]).collect();
    let (old, new): (String, String) = (side('+'), side('-'));
    assert_eq!(source.matches(&old).count(), 1, "the tutorial's change does not fit:\n{diff}");
    source.replace(&old, &new)
}

/// By whole words, since a profile may name `core::default::Default`.
fn tells_of_a_fault(log: &str) -> bool {
    log.split_whitespace().any(|word| word == "fault:")
}

/// Saves a file, and gives what a program printed from then until a text.
#[track_caller]
fn save(file: &Path, source: &str, program: &mut Process, awaited: &str) -> String {
    let start = program.output().len();
    fs::write(file, source).unwrap();
    program.wait_until(&format!("print {awaited:?}"), |program| {
        let news = program.output().split_off(start);
        assert!(news.contains(awaited) || !news.contains("The match goes on"), "{news}");
        news.contains(awaited).then_some(news)
    })
}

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

    for (language, name, code) in edits(&fs::read_to_string(user.unpacked.join("docs/tutorial.md")).unwrap()) {
        let source =
            if language == "diff" { patched(&fs::read_to_string(file(name)).unwrap(), code) } else { code.into() };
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
