//! Modules that misbehave, in a match with players. Whatever they do, the server must answer rcon, keep its clients
//! and give nothing away.

mod commands;
mod faults;
mod files;
mod fuzz;
mod holdings;
mod ladder;
mod plugin_rights;
mod plugin_shipping;
mod plugin_storage;
mod plugins;
pub mod puppet;
mod quotas;
mod replay;
mod secrets;
mod storing;
mod swaps;

use std::time::Duration;

use fragbox_abi::ClientNum;
use fragbox_server::{Choice, Config};
use fragbox_tests::{Sim, address, assert_logged, tail};
use puppet::*;

const RCON_PASSWORD: &str = "hunter2";
const PRIVATE_PASSWORD: &str = "sesame99";
const MOMENT: Duration = Duration::from_millis(300);

/// A match on `module`, with two players and both secrets set.
fn host(module: &[u8]) -> Sim {
    host_with("", module)
}

fn host_with(commands: &str, module: &[u8]) -> Sim {
    host_configured(commands, module, |_| {})
}

fn host_configured(commands: &str, module: &[u8], adjust: impl FnOnce(&mut Config)) -> Sim {
    let secrets = format!("set rconPassword {RCON_PASSWORD}; set sv_privatePassword {PRIVATE_PASSWORD}");
    let mut sim = Sim::configured(&format!("{secrets}; set sv_floodProtect 0; {commands}"), |config| {
        config.game = Choice::Named("game.wasm".into());
        adjust(config);
    });
    sim.add_file("game.wasm", module);
    sim.load_arena();
    sim.join("Ann");
    sim.join("Bob");
    sim
}

/// Has a [`Puppet`] do its deed, and lets the consequences play out.
#[track_caller]
fn go(sim: &mut Sim) -> String {
    let start = sim.log.len();
    sim.console("go");
    sim.run(MOMENT);
    sim.log[start..].to_owned()
}

/// Waits for the reply, which for a swap comes after the compile.
fn rcon(sim: &mut Sim, command: &str) -> String {
    sim.ask(address(200), &format!("rcon {RCON_PASSWORD} {command}"))
}

/// One of the numbers that a [`Puppet`] keeps.
fn counter(sim: &mut Sim, which: Counter) -> i32 {
    sim.server.player_state(ClientNum::new(0).unwrap()).persistent[which as usize]
}

fn saw_restart(sim: &Sim) -> bool {
    sim.players[0].events.contains(&fragbox_connection::Event::MapRestart)
}

/// The promise that holds after everything.
#[track_caller]
fn assert_unharmed(sim: &mut Sim) {
    let snapshots: Vec<_> = sim.players.iter().map(|player| player.snapshots().count()).collect();
    sim.run(Duration::from_secs(1));
    for (player, before) in sim.players.iter().zip(snapshots).take(2) {
        let is_served = player.is_active() && player.snapshots().count() > before;
        assert!(is_served, "a player is left {:?} {}:\n{}", player.client.stage(), player.failure(), tail(&sim.log));
    }
    assert_logged(&rcon(sim, "status"), "Bob");
    let public = sim.ask(address(201), "getstatus");
    for secret in [RCON_PASSWORD, PRIVATE_PASSWORD] {
        let is_configured = |index| sim.server.configstring(index).to_string().contains(secret);
        let is_heard = sim.players.iter().any(|player| player.heard(secret));
        assert!(!is_heard && !public.contains(secret) && !(0..1024).any(is_configured), "{secret} has got out");
    }
}
