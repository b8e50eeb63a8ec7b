//! What swapping and fault recovery cost. It reads `/proc`, so it needs Linux.
//!
//! The players have no network, so the server's cost here leaves out sockets and snapshots, and the share that
//! recovery takes of it is an upper bound.

use std::time::Duration;

use fragbox_abi::{ClientNum, UserCmd};
use fragbox_module::Compiler;
use fragbox_native::BUILT_INS;
use fragbox_server::{Config, Module, Server};
use fragbox_tests::{RUNTIME, resident_mib};
use rustix::time::{ClockId, clock_gettime};

const TIC: Duration = Duration::from_millis(50);
const USERCMD_MS: usize = 8;

/// A match on the built-in arena, whose players run, turn and fire at 125 usercmds a second.
struct Match {
    server: Server,
    players: Vec<ClientNum>,
    now: Duration,
}

impl Match {
    fn new(players: usize, undo: bool) -> Self {
        let commands = ["set sv_maxclients 64", "set fraglimit 0", "map arena"].map(Into::into).to_vec();
        let machine = fragbox_native::config(RUNTIME.clone()).unwrap();
        let config =
            Config { commands, undo, seed: [1; 32], user_home: None, base_path: Default::default(), ..machine };
        let mut server = Server::new(config).unwrap();
        server.handle_timeout(Duration::ZERO);
        let players =
            (0..players).map(|n| server.connect_local(format!("\\name\\player{n}").as_bytes()).unwrap()).collect();
        Self { server, players, now: Duration::ZERO }
    }

    fn play(&mut self, tics: usize) {
        for _ in 0..tics {
            let start = self.server.level_time();
            for time in (start..start + TIC.as_millis() as i32).filter(|time| time % USERCMD_MS as i32 == 0) {
                for &client in &self.players {
                    let yaw = time * (3 + client.raw() % 7) + client.raw() * 9000;
                    let buttons = i32::from((time / 500 + client.raw()) % 2 == 0);
                    let usercmd = UserCmd {
                        server_time: time,
                        angles: [0, yaw & 0xFFFF, 0],
                        buttons,
                        weapon: 2,
                        forward: 127,
                        ..Default::default()
                    };
                    self.server.local_usercmd(client, usercmd);
                }
            }
            self.now += TIC;
            self.server.handle_timeout(self.now);
            self.players.iter().for_each(|&client| drop(self.server.take_local_commands(client)));
            while self.server.poll_event().is_some() {}
        }
    }
}

fn cpu_ms(work: impl FnOnce()) -> f64 {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let start = now();
    work();
    (now() - start).as_secs_f64() * 1000.0
}

fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) * percent / 100]
}

fn swaps() {
    let mut game = Match::new(64, true);
    game.play(100);
    let (mut pauses, mut memory) = (Vec::new(), Vec::new());
    for swap in 1..=1000 {
        // Loaded afresh each time, as the `swap` command does off the match's thread.
        let built_in = &BUILT_INS[swap % 2];
        let module = Module { program: RUNTIME.compile(built_in.source.into()).unwrap(), origin: built_in.name.into() };
        pauses.push(cpu_ms(|| assert!(game.server.swap(module, false).unwrap().ends_with("live"))));
        game.play(1);
        memory.extend((swap % 100 == 0).then(|| format!("{:.0}", resident_mib(std::process::id()))));
    }
    assert_eq!(game.server.fault_count(), 0);
    let [median, high] = [50, 99].map(|percent| percentile(&mut pauses, percent));
    println!("a swap with 64 players pauses the match for {median:.2} ms (99th percentile {high:.2} ms)");
    println!("  that is {:.3} of a 50 ms frame", median / 50.0);
    println!("resident MiB after each 100 swaps: {}", memory.join(" "));
}

fn readiness() {
    let [mut with, mut without] = [true, false].map(|undo| Match::new(16, undo));
    // The two play the same match, by turns, so that the machine's moods fall on both alike.
    let mut costs: Vec<(f64, f64)> = (0..60).map(|_| (cpu_ms(|| with.play(42)), cpu_ms(|| without.play(42)))).collect();
    assert_eq!(with.server.saved_state(), without.server.saved_state());
    let mut shares: Vec<f64> = costs.iter().map(|(with, without)| 100.0 * (with - without) / with).collect();
    costs.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("16 players cost {:.1} ms of CPU a second", costs[costs.len() / 2].0 / 2.1);
    println!("  of which being ready to undo a fault is {:.1} % (median of 60 pairs)", percentile(&mut shares, 50));
}

fn main() {
    readiness();
    swaps();
}
