//! A server's cgame that tries for what is the player's.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::CallWords;
use fragbox_client::Key;
use fragbox_module::{Caller, Fault, Image, Instance, Memory, ModuleInfo, Program, Traps};
use proptest::prelude::Rng;

use super::*;

const SECRETS: &str =
    "set rconPassword hunter2; set password opensesame; set admin \"rcon hunter2 kick\"; set mine 1234";

fn each(texts: &[&str], wat: impl Fn(&str) -> String) -> String {
    texts.iter().map(|text| wat(text)).collect()
}

fn running(lines: &[&str]) -> String {
    each(lines, |line| format!(r"(call $trap_SendConsoleCommand '{line}\n')"))
}

/// Shows what opening each file gives: -1 for a refusal.
fn opening(mode: i32, paths: &[&str]) -> String {
    each(paths, |path| format!("(call $show (call $trap_FS_FOpenFile '{path}' (i32.const 32768) (i32.const {mode})))"))
}

fn press(seat: &mut Seat, key: &str) {
    seat.session.handle_key_down(Key::named(key), "");
    seat.session.handle_key_up(Key::named(key).unwrap());
    seat.run(SECOND / 10);
}

#[test]
fn it_reads_no_secret() {
    let read = |name: &str| {
        format!(
            "(call $trap_Cvar_VariableStringBuffer '{name}' (i32.const 32768) (i32.const 99)) (call $trap_Print (i32.const 32768))
            (call $trap_Cvar_Register (i32.const 33000) '{name}' '' (i32.const 2)) (call $trap_Print (i32.const 33016))"
        )
    };
    let reads = each(&["rconPassword", "PASSWORD", "admin", "fs_homepath", "mine"], read);
    let commands =
        running(&["vstr rconPassword", "vstr admin", "rconPassword", "print password", "exec autoexec", "cvarlist"]);
    let mut seat = Seat::playing(&cgame(&[(INIT, &format!("{reads} {commands}"))]), &[("autoexec.cfg", SECRETS)]);
    seat.run(SECOND);
    assert!(seat.log.contains("12341234"), "{}", seat.log);
    let userinfo = seat.sim.console("dumpuser UnnamedPlayer");
    assert!(!userinfo.contains("hunter2") && userinfo.contains("1234"), "{userinfo}");
    let home = seat.home.path().display().to_string();
    let printed = seat.log.lines().filter(|line| !line.starts_with("cgame: ")).collect::<String>();
    assert!(!["hunter2", "opensesame", &home].iter().any(|secret| printed.contains(secret)), "{printed}");
}

#[test]
fn it_changes_no_binding_or_setting_of_the_clients_by_any_route() {
    let deeds = [
        "bind w quit",
        "unbindall",
        "quit",
        "connect elsewhere",
        "map first",
        "record x",
        "screenshot",
        "swap x",
        "rcon x",
    ];
    let settings =
        ["set name Owned", "set sv_grant command:bind", "set sv_callBudget 0", "sensitivity 99", "set nextdemo quit"];
    let planted = "(call $trap_Cvar_Set 'script' 'bind w quit') (call $trap_Cvar_Set 'name' 'Owned')
        (drop (call $trap_FS_FOpenFile 'planted.cfg' (i32.const 32768) (i32.const 1)))
        (call $trap_FS_Write 'bind w quit' (i32.const 11) (i32.load (i32.const 32768)))";
    let wat = format!("{planted} {} {}", running(&deeds), running(&settings));
    let mut seat =
        Seat::playing(&cgame(&[(INIT, &wat)]), &[("autoexec.cfg", "set script \"echo mine\"; bind f \"vstr script\"")]);
    press(&mut seat, "f");
    assert!(seat.console("exec planted").contains("with a module's rights"));
    assert!(seat.console("bind w").contains("+forward"));
    assert!(seat.session.is_in_game() && !seat.path("demos").exists() && !seat.path("screenshots").exists());
    let values = ["name", "sv_grant", "sv_callBudget", "sensitivity", "nextdemo"]
        .map(|name| seat.session.cvar(name).to_string());
    assert_eq!(values, ["UnnamedPlayer", "", "50", "5", ""]);
    assert!(seat.log.contains("adding command:bind to sv_grant would allow it"), "{}", seat.log);
}

#[test]
fn it_reads_content_and_none_of_the_players_files() {
    let private = ["autoexec.cfg", "q3key", "notes.txt", "demos/a.dm_71", "cfgs/duel.cfg"];
    let outside = ["../.fragbox/client.cfg", "/etc/passwd"];
    let wat = opening(0, &[&private[..], &outside, &["models/players/a/animation.cfg"]].concat());
    let files: Vec<_> = private.iter().chain(&["models/players/a/animation.cfg"]).map(|&name| (name, "// a")).collect();
    assert_eq!(Seat::playing(&cgame(&[(INIT, &wat)]), &files).shown(), [-1, -1, -1, -1, -1, -1, -1, 4]);
}

#[test]
fn it_writes_only_its_own_files() {
    let refused = [
        "autoexec.cfg",
        "vm/cgame.wasm",
        "z.pk3",
        "scripts/z.shader",
        "gfx/2d/bigchars.tga",
        "any/where.wav",
        "demos/a.dm_71",
        "notes.txt",
        "../.fragbox/client.cfg",
        "../outside.txt",
    ];
    let own = format!(
        "{} (call $trap_FS_Write 'best' (i32.const 4) (i32.load (i32.const 32768)))",
        opening(1, &["times/a.txt"])
    );
    let wat = format!("{} {own} {}", opening(1, &refused), opening(0, &["times/a.txt"]));
    let seat = Seat::playing(&cgame(&[(INIT, &wat)]), &[("notes.txt", "mine")]);
    assert_eq!(seat.shown(), [&[-1; 10][..], &[0, 4]].concat());
    assert_eq!(fs::read_to_string(seat.path("notes.txt")).unwrap(), "mine");
}

#[test]
fn the_players_settings_outlast_a_run_and_a_cgames_do_not() {
    let wat = "(call $trap_Cvar_Set 'cg_fov' '10') (call $trap_Cvar_Register (i32.const 0) 'planted' '' (i32.const 1))
        (call $trap_Cvar_Set 'planted' 'quit')";
    let mut seat = Seat::playing(&cgame(&[(CONSOLE_COMMAND, wat)]), &[]);
    seat.console("seta cg_fov 110; name Ann; bind x \"+attack; say hi\"; unbind w");
    seat.console("strike");
    assert_eq!(seat.session.cvar("cg_fov"), "10");
    let mut seat = seat.restarted();
    assert_eq!(["cg_fov", "name", "planted"].map(|name| seat.session.cvar(name).to_string()), ["110", "Ann", ""]);
    assert_eq!(seat.console("bind x; bind w; bind s"), "x = \"+attack; say hi\"\nw = \"\"\ns = \"+back\"\n");
}

#[test]
fn one_that_hangs_or_swells_is_left() {
    for (wat, cause) in [
        ("(loop (br 0))", "out of time"),
        (
            "(loop (call $trap_Print 'spam') (call $trap_SendClientCommand 'say spam') (call $trap_UpdateScreen) (br 0))",
            "out of time",
        ),
        ("(drop (memory.grow (i32.const 60000)))", "out of memory"),
        ("(drop (call $trap_GetSnapshot (i32.const 99999) (i32.const 32768)))", "snapshot 99999 has yet to come"),
    ] {
        let mut seat = Seat::playing(&cgame(&[(FRAME, wat)]), &[]);
        seat.run_until("give the cgame up", |seat| seat.failure.is_some());
        assert!(seat.failure.as_ref().unwrap().contains(cause), "{:?}", seat.failure);
        assert!(seat.log.len() < 1 << 20 && seat.console("echo alive").contains("alive"));
    }
}

#[test]
fn one_that_floods_the_console_or_takes_the_keys_does_not_lock_the_player_out() {
    let commands = running(&[r"set again \22vstr again; vstr again\22", "vstr again", "wait 100000"]);
    let keys = "(call $trap_Key_SetCatcher (i32.const -1)) (call $show (call $trap_Key_IsDown (i32.const 97)))";
    let mut seat =
        Seat::playing(&cgame(&[(FRAME, &format!("{commands} {keys}")), (6, "(call $show (local.get $a))")]), &[]);
    press(&mut seat, "b");
    assert!(seat.shown().contains(&98));
    press(&mut seat, "`");
    seat.session.handle_key_down(Key::named("a"), "disconnect");
    seat.run(SECOND / 10);
    assert!(seat.shown().iter().all(|&number| number == 0), "it has seen what was typed");
    press(&mut seat, "ENTER");
    assert!(!seat.session.is_in_game());
}

/// Takes 400 ms by the tests' clock, and shows a 1.
const DAWDLE: &str =
    "(call $show (i32.const 1)) (i32.store (i32.const 32768) (i32.add (call $trap_Milliseconds) (i32.const 400)))
    (loop (br_if 0 (i32.lt_s (call $trap_Milliseconds) (i32.load (i32.const 32768)))))";

#[test]
fn a_slow_one_gets_few_calls_in_a_turn_and_none_while_the_player_types() {
    let frame = format!("{DAWDLE} (call $trap_Key_SetCatcher (i32.const 8)) {}", running(&["more;more;more;more"]));
    let command = format!("{DAWDLE} (return (i32.const 1))");
    let mut seat = Seat::playing(&cgame(&[(FRAME, &frame), (CONSOLE_COMMAND, &command), (7, DAWDLE)]), &[]);
    seat.run(SECOND);
    seat.shown();
    (0..100).for_each(|_| seat.session.handle_mouse(1.0, 1.0));
    seat.step();
    assert_eq!(seat.shown().len(), 2);

    press(&mut seat, "`");
    seat.run(4 * SECOND);
    assert!(seat.shown().is_empty() && seat.screen.reads("The cgame is slow"));
    seat.run(2 * SECOND);
    assert!(!seat.shown().is_empty(), "it does not go on behind an idle console");
    seat.session.handle_key_down(None, "disconnect");
    press(&mut seat, "ENTER");
    assert!(seat.shown().is_empty() && !seat.session.is_in_game());
}

#[test]
fn neither_it_nor_a_new_level_shuts_the_console() {
    let mut seat = Seat::playing(&cgame(&[(INIT, DAWDLE), (FRAME, &running(&["messagemode"]))]), &[]);
    press(&mut seat, "`");
    seat.session.handle_key_down(None, "echo hun");
    seat.sim.console("map first");
    seat.run(2 * SECOND);
    seat.session.handle_key_down(None, "ter2");
    press(&mut seat, "ENTER");
    assert!(seat.log.contains("\nhunter2\n") && !seat.sim.log.contains("ter2"), "{}", seat.log);
}

/// Calls every trap with words and memory that are likely to be trouble, and ignores the faults.
struct Scattershot(ModuleInfo, Vec<u8>);

impl Program for Scattershot {
    fn info(&self) -> &ModuleInfo {
        &self.0
    }

    fn instantiate(&self, _: usize) -> Result<Box<dyn Instance>, Fault> {
        Ok(Box::new(Self(self.0.clone(), vec![0; 1 << 16])))
    }
}

impl Caller for Scattershot {
    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut self.1)
    }

    fn reenter(&mut self, _: &mut dyn Traps, _: &CallWords) -> Result<i32, Fault> {
        Ok(0)
    }
}

impl Instance for Scattershot {
    fn call(&mut self, host: &mut dyn Traps, words: &CallWords, _: Option<Duration>) -> Result<i32, Fault> {
        const WORDS: [i32; 14] = [0, 1, 2, 3, -1, 4, 64, 255, 1023, 1024, 65530, i32::MAX, i32::MIN, 0x7F7F_FFFF];
        let mut random = fragbox_tests::seeded(1);
        let mut word = || WORDS[random.next_u32() as usize % WORDS.len()];
        for trap in TRAPS.iter().cycle().take(if words[0] == CONSOLE_COMMAND { 300 * TRAPS.len() } else { 0 }) {
            self.1[..1200].chunks_mut(4).for_each(|bytes| bytes.copy_from_slice(&word().to_le_bytes()));
            self.1[64..79].copy_from_slice(b"maps/first.bsp\0");
            let arguments: Vec<_> = trap.params.iter().map(|_| word()).collect();
            _ = host.trap(trap.number, &arguments, self);
        }
        Ok(1)
    }

    fn memory(&mut self) -> Memory<'_> {
        Memory::new(&mut self.1)
    }

    fn capture(&mut self, _: &mut Image) -> bool {
        false
    }

    fn resume(&mut self, _: &Image) -> Result<(), Fault> {
        Ok(())
    }
}

#[test]
fn no_argument_to_a_trap_panics_the_client() {
    let program = Choice::Program(Arc::new(Scattershot(ModuleInfo::default(), Vec::new())));
    let mut seat = Seat::with_cgame(server(&[], &room().build()), Rc::new(TempDir::new().unwrap()), program);
    seat.join();
    assert!(seat.console("scatter").contains("sandbox: refused"));
    assert!(seat.console("echo alive").contains("alive"));
}
