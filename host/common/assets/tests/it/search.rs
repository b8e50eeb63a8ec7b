use std::io::ErrorKind;
use std::os::unix::fs::symlink;

use fragbox_assets::{InstalledMod, Origin, Roots, SearchPath};

use crate::{Install, path, pk3, texts};

#[test]
fn games_come_first_then_roots_then_loose_files_then_packages() {
    let install = Install::new();
    install
        .put("base/baseq3/pak0.pk3", pk3(&[("a.txt", "base pak")]))
        .put("base/baseq3/pak1.pk3dir/a.txt", "base pk3dir")
        .put("base/baseq3/a.txt", "base loose")
        .put("home/baseq3/pak0.pk3", pk3(&[("a.txt", "home pak")]))
        .put("base/mod/pak0.pk3", pk3(&[("a.txt", "mod pak")]))
        .put("home/mod/a.txt", "mod loose");
    let search = install.scan().with_file(path("a.txt"), *b"memory");
    assert_eq!(
        texts(&search, "a.txt"),
        ["mod loose", "mod pak", "home pak", "base loose", "base pk3dir", "base pak", "memory"]
    );
    assert_eq!(search.pak_with(&path("a.txt")).unwrap().game(), "mod");
}

#[test]
fn paks_sort_by_their_whole_names_in_upper_case() {
    let install = Install::new();
    let best_first = ["_last", "Zoo", "pak2-players", "pak2-players-mature", "pak10", "apple"];
    for name in best_first {
        install.put(&format!("base/baseq3/{name}.PK3"), pk3(&[("a", "a")]));
    }
    assert_eq!(install.scan().paks().map(|pak| pak.name()).collect::<Vec<_>>(), best_first);
}

#[test]
fn a_folder_is_searched_once_and_never_outside_the_roots() {
    let install = Install::new();
    install.put("base/baseq3/a.txt", "inside").put("secret/a.txt", "outside");
    let games = ["../secret", "baseq3", "BASEQ3"].map(String::from).into();
    let search =
        SearchPath::scan(Roots { home: install.place("base"), base: install.place("base"), games, ..Roots::default() });
    assert_eq!(texts(&search, "a.txt"), ["inside"]);
}

#[test]
fn case_and_backslashes_are_ignored() {
    let install = Install::new();
    install
        .put("base/baseq3/MAPS/other.bsp", "")
        .put("base/baseq3/Maps/One.BSP", "loose")
        .put("base/baseq3/pak0.pk3", pk3(&[("MAPS\\ONE.bsp", "packed")]));
    assert_eq!(texts(&install.scan(), "maps\\one.bsp"), ["loose", "packed"]);
}

#[test]
fn links_are_followed_out_of_the_roots() {
    let install = Install::new();
    install.put("etc/server.cfg", "cfg").put("share/real.pk3", pk3(&[("a", "packed")]));
    symlink(install.place("etc"), install.place("base/baseq3/etc")).unwrap();
    symlink(install.place("share/real.pk3"), install.place("base/baseq3/pak0.pk3")).unwrap();
    let search = install.scan();
    assert_eq!([texts(&search, "etc/server.cfg"), texts(&search, "a")], [["cfg"], ["packed"]]);
    assert_eq!(search.paks().next().unwrap().name(), "pak0");
}

#[test]
fn links_in_a_circle_end_the_search_quickly() {
    let install = Install::new();
    for name in ["a", "A"] {
        symlink(".", install.place(&format!("base/baseq3/{name}"))).unwrap();
    }
    assert!(install.scan().find(&path(&("a/".repeat(100) + "missing"))).is_none());
}

#[test]
fn a_loose_file_is_found_without_a_rescan_and_a_folder_is_no_file() {
    let install = Install::new();
    let search = install.scan();
    install.put("home/mod/logs/new.txt", "12345");
    let file = search.find(&path("logs/new.txt")).unwrap();
    assert!(matches!(file.origin(), Origin::Loose { game: "mod", path } if path.ends_with("home/mod/logs/new.txt")));
    assert_eq!(file.read(5).unwrap(), b"12345");
    assert_eq!(file.read(4).unwrap_err().cause.kind(), ErrorKind::FileTooLarge);
    assert!(search.find(&path("logs")).is_none());
}

#[test]
fn a_rescan_sees_new_changed_and_removed_paks_and_keeps_memory() {
    let install = Install::new();
    install.put("base/baseq3/a.pk3", pk3(&[("x", "old")])).put("base/baseq3/b.pk3", pk3(&[("x", "removed")]));
    let before = install.scan().with_file(path("x"), *b"memory");
    install.put("base/baseq3/a.pk3", pk3(&[("x", "changed")])).put("base/baseq3/c.pk3", pk3(&[("x", "new")]));
    std::fs::remove_file(install.place("base/baseq3/b.pk3")).unwrap();
    assert_eq!(texts(&before.rescan(install.roots()), "x"), ["new", "changed", "memory"]);
    let stale = before.find_all(&path("x")).nth(1).unwrap().read(100).unwrap_err();
    assert!(stale.to_string().ends_with("a.pk3: the pk3 has changed since the last map was loaded"), "{stale}");
}

#[test]
fn listing_merges_sorts_and_filters() {
    let install = Install::new();
    let packed = ["maps/B.bsp", "maps/b.aas", "maps/old/d.bsp", "maps/old/older/e.bsp", "mapsx/f.bsp"];
    install
        .put("base/baseq3/pak0.pk3", pk3(&packed.map(|name| (name, "x"))))
        .put("base/mod/Maps/b.bsp", "")
        .put("base/mod/Maps/C.BSP", "")
        .put("base/mod/Maps/new/g.bsp", "");
    let search = install.scan().with_file(path("maps/a.bsp"), []);
    assert_eq!(search.list("maps/", ".bsp"), ["a.bsp", "b.bsp", "C.BSP", "old/d.bsp"]);
    assert_eq!(search.list("maps", "/"), ["new", "old"]);
    assert_eq!(search.list("", "/"), ["Maps", "mapsx"]);
    assert!(search.list("../baseq3", "").is_empty());
}

#[test]
fn mods_are_the_other_folders_with_a_package() {
    let install = Install::new();
    install
        .put("base/baseq3/pak0.pk3", pk3(&[]))
        .put("base/zap/pak0.pk3", pk3(&[]))
        .put("home/ctf/a.pk3dir/a", "")
        .put("home/ctf/description.txt", "Flags\nand more")
        .put("home/logs/a.txt", "");
    let entry =
        |folder: &str, description: &str| InstalledMod { folder: folder.into(), description: description.into() };
    assert_eq!(install.scan().mods(), [entry("ctf", "Flags"), entry("zap", "zap")]);
}

#[test]
fn a_cache_shares_a_value_for_as_long_as_it_is_held() {
    use std::sync::Arc;
    let cache = fragbox_assets::Cache::<u32, u32>::default();
    let get = |key, value| cache.clone().get_or_make(key, || Ok::<_, ()>(Arc::new(value))).unwrap();
    assert_eq!(cache.get_or_make(0, || Err("broken")), Err("broken"));
    let held = get(0, 1);
    (1..1000).for_each(|key| assert_eq!(*get(key, key), key));
    assert!(Arc::ptr_eq(&held, &get(0, 2)));
    drop(held);
    assert_eq!(*get(0, 3), 3);
}

#[test]
fn a_crowded_folder_is_read_again_once_it_has_changed() {
    let install = Install::new();
    (0..300).for_each(|number| _ = install.put(&format!("base/baseq3/File{number}"), "old"));
    let folder = std::fs::File::open(install.place("base/baseq3")).unwrap();
    folder.set_modified(std::time::UNIX_EPOCH).unwrap();
    let search = install.scan();
    assert!(texts(&search, "maps/new").is_empty());
    assert_eq!(texts(&search, "file7"), ["old"]);
    install.put("base/baseq3/Maps/New", "new");
    assert_eq!(texts(&search, "maps/new"), ["new"]);
}
