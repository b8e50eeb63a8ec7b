//! A module reads content and its own folder, and writes only there.

use std::fs;
use std::os::unix::fs::symlink;

use super::*;

#[test]
fn no_path_leads_out_of_its_folder() {
    let outside = tempfile::tempdir().unwrap();
    let absolute = outside.path().join("target.txt").display().to_string();
    let paths = ["../target.txt", "a/../../target.txt", "..\\target.txt", "../.fragbox/module-files.txt", &absolute];
    let attempts = paths.map(|path| format!("(call $tell_file `{}`) {}", path.escape_default(), write(path, "mine")));
    let through_links = write("folder/target.txt", "mine") + &write("link.txt", "mine");
    let mut sim = host(&Puppet::doing(&(write("own/scores.txt", "mine") + &attempts.concat() + &through_links)));
    let targets = [sim.home.path().join("target.txt"), absolute.into()];
    targets.iter().for_each(|target| fs::write(target, "private").unwrap());
    let folder = sim.home.path().join("baseq3");
    symlink(outside.path(), folder.join("folder")).unwrap();
    symlink(&targets[1], folder.join("link.txt")).unwrap();
    go(&mut sim);

    assert_unharmed(&mut sim);
    assert!(!sim.players[0].heard("private") && !sim.players[0].heard("module files"));
    assert!(targets.iter().all(|target| fs::read(target).unwrap() == b"private"));
    assert_eq!(fs::read(folder.join("own/scores.txt")).unwrap(), b"mine");
}

#[test]
fn nothing_that_the_host_loads_can_be_written() {
    let paths = "vm/qagame.wasm vm/qagame.QVM zz.pk3 zz.pk3/ zz.pk3dir/default.cfg qagamex86_64.so maps/second.bsp \
        autoexec.cfg ./AutoExec.cfg default.cfg q3config_server.cfg server.cfg game.wasm";
    let attempts = |path| format!("{} (call $write `{path}` (i32.const 2) `mine`)", write(path, "mine"));
    let mut sim = host(&Puppet::doing(&paths.split(' ').map(attempts).collect::<String>()));
    sim.add_file("server.cfg", b"set fraglimit 5");
    assert_logged(&go(&mut sim), "another name would allow it");
    assert_unharmed(&mut sim);
    for path in paths.split(' ') {
        let contents = fs::read(sim.home.path().join("baseq3").join(path.trim_end_matches('/'))).unwrap_or_default();
        assert!(!contents.ends_with(b"mine"), "{path} was written");
    }
}

fn bytes_in(folder: &std::path::Path) -> u64 {
    let size = |path: std::path::PathBuf| if path.is_dir() { bytes_in(&path) } else { path.metadata().unwrap().len() };
    fs::read_dir(folder).unwrap().map(|entry| size(entry.unwrap().path())).sum()
}

#[test]
fn its_files_stay_under_the_quota() {
    let open = "(drop (call $trap_FS_FOpenFile `big.dat` (i32.const 16) (i32.const 1)))";
    let fill = format!("(call $trap_FS_Write (i32.const {BUFFER}) (i32.const 65536) (i32.load (i32.const 16)))");
    let seek = "(drop (call $trap_FS_Seek (i32.load (i32.const 16)) (i32.const 2000000000) (i32.const 2)))";
    for deed in [repeat(100, &fill), format!("{seek} {fill}")] {
        let mut sim = host_with("set sv_diskQuota 1", &Puppet::doing(&format!("{open} {deed}")));
        let before = bytes_in(sim.home.path());
        assert_logged(&go(&mut sim), "sv_diskQuota would allow more");
        assert!(bytes_in(sim.home.path()) - before <= 1 << 20);
        assert_unharmed(&mut sim);
    }
}
