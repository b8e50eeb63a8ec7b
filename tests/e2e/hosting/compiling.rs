//! What compiling costs the matches around it.

use std::time::Duration;

use fragbox_tests::{Process, assert_logged, server_arguments, words};

use super::site;
use crate::modules::assemble;
use crate::rogue::puppet::Puppet;

/// It takes 15 s of CPU time or more, since the time for a function grows with the square of its loops.
fn slow_module(number: i32) -> Vec<u8> {
    let function = format!("(func {})", "(loop (br_if 0 (i32.load (i32.const 0))))".repeat(3000));
    assemble(&function.repeat(150), &format!("(i32.const {number})"))
}

fn compilers(host: &Process) -> usize {
    let threads = std::fs::read_dir(format!("/proc/{}/task", host.id())).unwrap().flatten();
    let children = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok());
    children.map(|ids| ids.split_whitespace().count()).sum()
}

#[test]
fn modules_that_are_slow_to_compile_hold_up_no_neighbours_swap() {
    for count in [2, 4] {
        let site = site();
        let mut plan = "[match]\na = { port = 7001, game = 'plain.wasm' }\n".to_owned();
        let mut command = site.fragbox();
        command.args(["host", "host.toml"]).env("XDG_CACHE_HOME", site.path("cache")).env("RAYON_NUM_THREADS", "1");
        site.plan(&plan);
        let mut host = Process::spawn(&mut command);
        host.wait_for("a has started");
        for number in 0..count {
            site.write(&format!("slow{number}.wasm"), slow_module(number));
            plan += &format!("s{number} = {{ port = {}, game = 'slow{number}.wasm' }}\n", 7002 + number);
        }
        site.replan(&mut host, &plan);
        host.wait_until("compile them", |host| (compilers(host) >= (count as usize).min(3)).then_some(()));
        let (status, answer) = site.operator().post("/api/matches/a/swap", Puppet::doing("(call $mark)"));
        assert_eq!(status, 200, "{answer}");
        assert!(site.matches()[1..].iter().all(|it| it["state"] == "starting"), "{}", host.output());
    }
}

#[test]
fn a_module_that_took_too_long_is_not_compiled_again_at_each_restart() {
    let site = site();
    site.write("slow.wasm", slow_module(0));
    site.plan("");
    let mut host = Process::spawn(site.fragbox().args(["host", "host.toml"]).env("RAYON_NUM_THREADS", "1"));
    host.wait_for(" added, ");
    host.cap(1 << 30, Duration::from_secs(3));
    site.replan(&mut host, "[match.a]\nport = 7001\ngame = 'slow.wasm'\nrestart = true");
    host.wait_for("a has failed");
    host.wait_until("try twice more", |host| {
        assert_eq!(compilers(host), 0);
        (host.output().matches("a has failed").count() >= 3).then_some(())
    });
    assert_logged(&host.output(), "s of CPU time");
}

#[test]
fn a_cold_compile_is_no_missed_frames() {
    const STALL: Duration = Duration::from_secs(5);
    let site = site();
    let function = format!("(func {})", "(loop (br_if 0 (i32.load (i32.const 0))))".repeat(2000));
    site.write("cold.wasm", assemble(&function, "(i32.const 0)"));
    let mut command = site.fragbox();
    // A frame a second, so that a busy machine misses none by itself.
    command.args(words(&format!("serve --game cold.wasm --http {} +set sv_fps 1", site.web().address)));
    command.args(server_arguments(site.address(7001), &site.path("home"))).env("XDG_CACHE_HOME", site.path("cache"));
    // With a command waiting, an empty server runs every frame on time.
    let mut server = Process::spawn(command.args(words("+map arena +wait 9999 +echo")));
    let compiler = server.wait_until("compile", |server| {
        let ids = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", server.id())).unwrap();
        rustix::process::Pid::from_raw(ids.trim().parse().ok()?)
    });
    rustix::process::kill_process(compiler, rustix::process::Signal::STOP).unwrap();
    std::thread::sleep(STALL);
    rustix::process::kill_process(compiler, rustix::process::Signal::CONT).unwrap();
    let seen = server.wait_until("play", |_| site.matches().pop().filter(|it| it["frames"].as_u64() > Some(0)));
    assert_eq!(seen["missed_frames"], 0);
}
