//! Scripted input, against what ioq3ded's baseq3 made of it.
//!
//! | A line of `MAP.script` | Meaning |
//! |---|---|
//! | `case NAME X Y Z YAW` | `setviewpos` with one idle usercmd, then 256 more |
//! | `cmd COUNT FORWARD RIGHT UP PITCH TURN BUTTONS` | so many usercmds of 8 ms, each after adding TURN to the yaw |
//!
//! A line of `MAP.expect` is `NAME N X Y Z VX VY VZ`: the state after N usercmds, for every eighth N.

use std::time::Duration;

use fragbox_abi::UserCmd;
use fragbox_tests::{Pilot, Sim};

use crate::debian;

/// About the last bit of a coordinate.
const TOLERANCE: f32 = 0.0001;
const STEP_MS: i32 = 8;
const BATCH: usize = 8;
const IDLING: usize = 256;

#[test]
fn movement_matches_the_recordings() {
    for map in ["oa_dm1", "oa_dm4", "oa_dm7", "oasago2"] {
        let read = |extension| {
            std::fs::read_to_string(format!("{}/conformance/moves/{map}.{extension}", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
        };
        let mut actor = Actor::enter(map);
        let ours: Vec<String> = read("script").split("\ncase ").skip(1).flat_map(|case| actor.play(case)).collect();
        let recorded = read("expect");
        let recorded: Vec<&str> = recorded.lines().filter(|line| !line.starts_with('#')).collect();
        assert_eq!(ours.len(), recorded.len(), "{map}");
        for (ours, recorded) in ours.iter().zip(recorded) {
            assert!(agree(ours, recorded), "{map}:\n{ours}\n{recorded}");
        }
    }
}

fn agree(ours: &str, recorded: &str) -> bool {
    ours.split(' ').zip(recorded.split(' ')).all(|words| match (words.0.parse::<f32>(), words.1.parse::<f32>()) {
        (Ok(ours), Ok(recorded)) => (ours - recorded).abs() <= TOLERANCE,
        _ => words.0 == words.1,
    })
}

fn usercmds<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<UserCmd> {
    let (mut usercmds, mut yaw) = (Vec::new(), 0);
    for line in lines.filter_map(|line| line.strip_prefix("cmd ")) {
        let numbers: Vec<i32> = line.split(' ').map(|word| word.parse().unwrap()).collect();
        let [count, forward, right, up, pitch, turn, buttons] = numbers[..] else { panic!("cmd {line}") };
        let [forward, right, up] = [forward, right, up].map(|speed| speed as i8);
        for _ in 0..count {
            yaw += turn;
            usercmds.push(UserCmd { angles: [pitch, yaw, 0], forward, right, up, buttons, ..UserCmd::default() });
        }
    }
    usercmds
}

/// The only player of a match, in lock step with the server.
struct Actor {
    sim: Sim,
    time: i32,
}

impl Actor {
    fn enter(map: &str) -> Self {
        let mut sim = debian::sim(&format!("set g_dialect baseq3; set sv_floodProtect 0; devmap {map}"));
        sim.join("Actor");
        sim.players[0].pilot = Pilot::Manual;
        sim.players[0].client.send_command("god");
        Self { time: sim.players[0].snapshot().header.server_time, sim }
    }

    fn play(&mut self, case: &str) -> Vec<String> {
        let mut lines = case.lines();
        let (name, place) = lines.next().unwrap().split_once(' ').unwrap();
        self.send(&[UserCmd::default(); BATCH]);
        self.sim.players[0].client.send_command(format!("setviewpos {place}"));
        self.send(&[UserCmd::default()]);
        for _ in 0..IDLING / BATCH {
            self.send(&[UserCmd::default(); BATCH]);
        }
        let mut samples = vec![self.sample(name, 0)];
        for batch in usercmds(lines).chunks(BATCH) {
            self.send(batch);
            samples.push(self.sample(name, samples.len() * BATCH));
        }
        samples
    }

    /// Sends usercmds, and waits until they have been run.
    fn send(&mut self, usercmds: &[UserCmd]) {
        // The game cuts short input that runs too far ahead of its clock.
        while self.sim.players[0].snapshot().header.server_time < self.time {
            self.sim.run(Duration::from_millis(10));
        }
        let player = &mut self.sim.players[0];
        let weapon = player.state().weapon as u8;
        for usercmd in usercmds {
            self.time += STEP_MS;
            player.client.send_usercmd(UserCmd { server_time: self.time, weapon, ..*usercmd });
        }
        self.sim.run_until("run the input", |sim| sim.players[0].state().command_time == self.time);
    }

    fn sample(&self, name: &str, count: usize) -> String {
        let state = self.sim.players[0].state();
        let ([x, y, z], [vx, vy, vz]) = (state.origin.to_array(), state.velocity.to_array());
        format!("{name} {count} {x} {y} {z} {vx} {vy} {vz}")
    }
}
