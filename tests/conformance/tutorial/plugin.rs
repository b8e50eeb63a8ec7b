//! A new user follows docs/plugin-tutorial.md, with the archive from `./x dist` and no checkout in reach.

use std::fs;
use std::path::Path;

use fragbox_connection::Dialect;
use fragbox_tests::{Process, Remote, private_address, server_arguments};

use super::user::{User, save, tells_of_a_fault};

#[test]
fn a_new_user_makes_tests_and_ships_a_plugin() {
    let (user, folder) = (User::new(), Path::new("greeter"));
    let file = |name: &str| user.home.path().join(folder).join(name);
    user.run(Path::new(""), "fragbox new greeter --plugin");
    assert!(user.run(folder, "cargo test").contains("1 passed"));

    let page = user.page("plugin-tutorial.md");
    let mut edits = page.edits();
    let greeter = edits.next().unwrap().apply(&file(""));
    assert!(greeter == fs::read_to_string(file("src/lib.rs")).unwrap() && greeter.lines().count() < 20);

    // Here the long first build has no deadline.
    user.run(folder, "fragbox dev +set net_port 0 +quit");
    let address = private_address();
    let listen = format!("+set net_ip {} +set net_port {}", address.ip(), address.port());
    let mut dev = Process::spawn(&mut user.command(folder, &format!("fragbox dev --game instagib {listen}")));
    dev.wait_for("is live");
    assert!(dev.console("mod").contains("name: instagib"));
    let mut ann = Remote::join(address, Dialect::Ioquake3, "Ann", Default::default());
    ann.run_until("be greeted", |player| player.heard("This is visit 1."));
    drop(ann);

    for edit in edits {
        let source = edit.apply(&file(""));
        if edit.file == "src/lib.rs" {
            let news = save(&file(edit.file), &source, &mut dev, ", live");
            assert!(news.contains("swapped the plugin greeter") && !news.contains("Compiling fragbox"), "{news}");
        } else {
            fs::write(file(edit.file), source).unwrap();
        }
    }
    assert!(dev.console("!frags 0").contains(", ever: "));
    assert!(dev.console("plugins greeter").contains("\nmay turn away players"));
    dev.type_line("quit");
    let (status, log) = dev.finish();
    assert!(status.success() && !tells_of_a_fault(&log) && !log.contains("warning"), "{log}");
    assert!(user.run(folder, "cargo test").contains("2 passed"));

    assert!(user.run(folder, "fragbox build").contains("target/plugins/greeter.wasm"));
    let home = user.home.path().join(".q3a");
    for (pack, made) in [("fragbox pack", "greeter.pk3"), ("fragbox pack --split", "plugins/greeter.wasm")] {
        user.run(folder, pack);
        let installed = home.join("baseq3").join(made);
        fragbox_kit::replace_file(&installed, &fs::read(file(made)).unwrap()).unwrap();
        let mut serve = user.command(Path::new(""), "fragbox serve +plugin load greeter trust");
        let mut server = Process::spawn(serve.args(server_arguments(private_address(), &home)));
        assert!(server.console("plugins greeter").contains("\nmay turn away players"), "{}", server.output());
        fs::remove_file(installed).unwrap();
    }
}
