use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use fragbox_assets::Roots;
use fragbox_console::Cvars;
use fragbox_sandbox::budgets::Usage;
use fragbox_sandbox::{Limits, Rights};
use tempfile::TempDir;

use super::*;

const MIB: usize = 1 << 20;

fragbox_console::settings! {
    const ENGINE = ["rconPassword", "hunter2", [], Secret;];
}

/// A disk with a quota of 1 MiB, as a host would drive it.
struct Bench {
    home: TempDir,
    disk: Disk,
    cvars: Cvars,
    secrets: Secrets,
    limits: Limits,
    usage: Usage,
    output: Output,
}

impl Bench {
    /// The files are from before the move.
    fn with(files: &[(&str, &[u8])]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let roots = Roots {
            home: home.path().into(),
            base: home.path().into(),
            games: vec!["baseq3".to_owned()],
            ..Roots::default()
        };
        let mut cvars = Cvars::default();
        cvars.declare(ENGINE);
        let mut secrets = Secrets::default();
        secrets.mark(&mut cvars);
        let limits = Limits { call_budget: None, memory_limit: MIB, disk_quota: MIB as u64, log_quota: None };
        let disk = Disk::new(Arc::new(SearchPath::scan(roots)), ModuleName::GAME);
        let mut bench = Self { home, disk, cvars, secrets, limits, usage: Usage::default(), output: Output::default() };
        for (name, bytes) in files.iter().chain(&[("pak0.pk3", &b""[..])]) {
            bench.put(name, bytes);
        }
        bench.disk.list_inherited_files();
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("baseq3").join(name)
    }

    fn put(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|_| "(none)".to_owned())
    }

    fn open(&mut self, handle: i32, name: &str, access: Access) -> Result<(), Refusal> {
        let mut budgets = Budgets { limits: self.limits, usage: &mut self.usage, output: &mut self.output };
        let rules = Rules { cvars: &self.cvars, secrets: &self.secrets, rights: &Rights::usual(ModuleName::GAME) };
        self.disk.open(handle, &name.parse().unwrap(), access, rules, &mut budgets)
    }

    fn write(&mut self, handle: i32, at: Option<u64>, data: &[u8]) -> bool {
        let mut budgets = Budgets { limits: self.limits, usage: &mut self.usage, output: &mut self.output };
        self.disk.write(handle, at, data, &mut budgets).is_ok()
    }

    fn end_call(&mut self) {
        self.disk.keep_changes(&mut Budgets { limits: self.limits, usage: &mut self.usage, output: &mut self.output });
    }

    /// Opens, writes and closes, within the present call.
    fn store(&mut self, name: &str, access: Access, data: &[u8]) -> bool {
        self.open(9, name, access).is_ok() && {
            self.write(9, (access == Access::Rewrite).then_some(0), data);
            self.disk.close(9)
        }
    }

    fn call(&mut self, name: &str, access: Access, data: &[u8]) -> bool {
        let is_kept = self.store(name, access, data);
        self.end_call();
        is_kept
    }

    fn seen(&self, name: &str) -> Option<String> {
        Some(String::from_utf8(self.disk.read_changed(&name.parse().unwrap(), MIB)?.unwrap()).unwrap())
    }
}

#[test]
fn a_file_that_holds_a_secret_can_only_be_added_to() {
    let mut bench = Bench::with(&[("notes.txt", b"hunter2")]);
    assert!(!bench.call("notes.txt", Access::Rewrite, b"over"));
    assert!(bench.store("notes.txt", Access::Append, b" more"));
    assert!(bench.disk.read_changed(&"notes.txt".parse().unwrap(), MIB).unwrap().is_err());
    bench.end_call();
    assert!(!bench.call("notes.txt", Access::Rewrite, b"over"));
    assert_eq!(bench.text("notes.txt"), "hunter2 more");
}

#[test]
fn a_call_sees_its_own_writes_and_nobody_else_does() {
    let mut bench = Bench::with(&[]);
    bench.call("a/b.txt", Access::Rewrite, b"old");
    assert!(bench.store("a/b.txt", Access::Rewrite, b"one") && bench.store("A/B.txt", Access::Rewrite, b"two"));
    assert!(bench.store("a/b.txt", Access::Append, b"+") && bench.store("a/c/d.txt", Access::Rewrite, b"new"));
    assert_eq!((bench.seen("a/b.txt"), bench.text("a/b.txt")), (Some("two+".into()), "old".into()));
    assert_eq!((bench.disk.list(b"a", b""), bench.disk.list(b"a", b"/")), (vec!["b.txt".into()], vec!["c".into()]));
    bench.end_call();
    assert_eq!((bench.text("a/b.txt"), bench.text("a/c/d.txt")), ("two+".into(), "new".into()));
    assert_eq!(bench.disk.bytes_used(), 4 + 3 + 5 * BYTES_PER_PART);
}

#[test]
fn adding_and_then_rewriting_in_one_call_keeps_the_order() {
    let mut bench = Bench::with(&[]);
    assert!(bench.store("a.txt", Access::Append, b"first") && bench.store("a.txt", Access::Rewrite, b"second"));
    bench.end_call();
    assert_eq!(bench.text("a.txt"), "second");
}

#[test]
fn an_undone_call_leaves_no_trace_and_a_rewrite_goes_on_from_before_it() {
    let mut bench = Bench::with(&[]);
    bench.call("a.txt", Access::Rewrite, b"old");
    bench.open(1, "a.txt", Access::Rewrite).unwrap();
    bench.write(1, Some(0), b"one ");
    bench.end_call();
    bench.write(1, Some(4), b"spoiled");
    bench.disk.close(1);
    bench.store("new/b.txt", Access::Rewrite, b"spoiled");
    bench.store("games.log", Access::Append, b"spoiled");
    bench.disk.undo_changes();
    assert_eq!(bench.text("a.txt"), "old");
    bench.write(1, Some(4), b"two");
    assert!(bench.disk.close(1));
    bench.end_call();
    assert_eq!(bench.text("a.txt"), "one two");
    assert_eq!(bench.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_rewrite_that_an_undone_call_has_written_over_is_given_up() {
    let mut bench = Bench::with(&[]);
    bench.call("a.txt", Access::Rewrite, b"old");
    bench.open(1, "a.txt", Access::Rewrite).unwrap();
    bench.write(1, Some(0), b"one");
    bench.end_call();
    bench.write(1, Some(0), b"x");
    bench.disk.undo_changes();
    assert!(!bench.disk.close(1));
    bench.end_call();
    assert_eq!(bench.text("a.txt"), "old");
}

#[test]
fn a_new_file_can_be_followed_as_it_grows() {
    let mut bench = Bench::with(&[]);
    bench.open(1, "live.txt", Access::Rewrite).unwrap();
    for (at, expected) in [(0, "x"), (1, "xx")] {
        bench.write(1, Some(at), b"x");
        bench.end_call();
        assert_eq!(bench.text("live.txt"), expected);
    }
    assert_eq!(bench.disk.bytes_used(), 2 + BYTES_PER_PART);
}

#[test]
fn a_file_may_use_the_room_of_the_one_that_it_replaces_and_no_more() {
    let (mut bench, most) = (Bench::with(&[]), MIB - BYTES_PER_PART as usize);
    assert!(bench.call("a", Access::Rewrite, &vec![b'1'; most]) && bench.call("a", Access::Rewrite, &vec![b'2'; most]));
    assert!(!bench.call("a", Access::Rewrite, &vec![b'3'; most + 1]) && !bench.call("a", Access::Append, b"3"));
    assert!(!bench.call("b", Access::Rewrite, b"") && bench.call("games.log", Access::Append, &vec![b'4'; MIB]));
    assert_eq!(bench.text("a"), "2".repeat(most));
    bench.open(1, "a", Access::Rewrite).unwrap();
    assert!(bench.open(2, "a", Access::Rewrite).is_err(), "each open draft could otherwise be as large again");
    bench.disk.undo_changes();
    fs::remove_file(bench.path("a")).unwrap();
    assert!(bench.call("b", Access::Rewrite, b"room"));
}

#[test]
fn a_rewritten_file_keeps_its_permissions() {
    let mut bench = Bench::with(&[("a.dat", b"old")]);
    fs::set_permissions(bench.path("a.dat"), fs::Permissions::from_mode(0o640)).unwrap();
    assert!(bench.call("A.DAT", Access::Rewrite, b"new"));
    let mode = bench.path("a.dat").metadata().unwrap().permissions().mode();
    assert_eq!((bench.text("a.dat"), mode & 0o777), ("new".into(), 0o640));
}

#[test]
fn what_was_there_before_the_move_is_the_mods_unless_no_game_could_have_made_it() {
    let others = ["games.log.1", "demos/a.dm_68", "backup.tar", "server.cfg", "run.sh", "x.dat~", "packed.dat"];
    let mut files: Vec<(&str, &[u8])> = others.iter().map(|&name| (name, &b"\x1f\x8b"[..])).collect();
    files.push(("stats/best.txt", b"old"));
    let mut bench = Bench::with(&files);
    bench.put("later.txt", b"later");
    for name in others.into_iter().chain(["later.txt"]) {
        assert!(!bench.call(name, Access::Append, b"x") && !bench.call(name, Access::Rewrite, b"x"), "{name}");
    }
    assert!(
        bench.call("stats/best.txt", Access::Append, b"+") && bench.call("stats/best.txt", Access::Rewrite, b"new")
    );
    assert_eq!(bench.text("../.fragbox/originals/baseq3/stats/best.txt"), "old");
    bench.cvars.publish("sv_grant", "file:later.txt");
    assert!(bench.call("later.txt", Access::Rewrite, b"x"));
}

#[test]
fn a_log_is_added_to_whoever_made_it_and_is_never_emptied() {
    let mut bench = Bench::with(&[]);
    bench.cvars.publish("g_log", "matches.txt");
    for name in ["games.log", "matches.txt"] {
        bench.put(name, b"old ");
        assert!(bench.call(name, Access::Append, b"new") && !bench.call(name, Access::Rewrite, b""));
        assert_eq!(bench.text(name), "old new");
    }
}

#[test]
fn a_link_is_followed_but_gives_no_second_name_to_a_file() {
    let mut bench = Bench::with(&[]);
    symlink(".", bench.path("alias")).unwrap();
    symlink("..", bench.path("home")).unwrap();
    symlink("zz.pk3", bench.path("harmless.txt")).unwrap();
    symlink("circle", bench.path("circle")).unwrap();
    symlink("/dev/null", bench.path("games.log")).unwrap();
    for name in ["alias/server.cfg", "home/.profile", "home/.fragbox/x", "harmless.txt", "circle"] {
        assert!(!bench.call(name, Access::Rewrite, b"x"), "{name}");
    }
    assert!(bench.call("alias/a.txt", Access::Rewrite, b"x") && bench.call("games.log", Access::Append, b"x"));
    let content = bench.disk.content.clone();
    assert_eq!(bench.disk.author_of(&content.find(&"a.txt".parse().unwrap()).unwrap()), Author::GAME);
    assert!(!bench.output.take_text().starts_with(b"sandbox"));
}

#[test]
fn capped_logs_rotate_around_other_programs_files_and_spare_short_lists() {
    let mut bench = Bench::with(&[("games.log.1", b"logrotate's")]);
    bench.limits.log_quota = Some(4000);
    bench.call("bans.txt", Access::Append, b"short");
    for number in 0..1000 {
        assert!(bench.call("games.log", Access::Append, format!("{number:9}\n").as_bytes()));
        let total: usize = ["games.log", "games.log.2"].map(|name| bench.text(name).len()).iter().sum();
        assert!(total <= 4000);
    }
    let kept = bench.text("games.log.2") + &bench.text("games.log");
    let numbers: Vec<usize> = kept.split_whitespace().map(|number| number.parse().unwrap()).collect();
    assert!(numbers.len() >= 199 && numbers.iter().copied().eq(1000 - numbers.len()..1000));
    assert_eq!((bench.text("games.log.1"), bench.text("bans.txt")), ("logrotate's".into(), "short".into()));
}

#[test]
fn the_drafts_of_a_killed_server_are_cleared_away() {
    let mut bench = Bench::with(&[]);
    let left = bench.path(&format!("{}old", draft::DRAFT_PREFIX));
    fs::File::create(&left).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    bench.call("a.txt", Access::Rewrite, b"x");
    assert!(!left.exists());
}
