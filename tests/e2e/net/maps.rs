//! `map` and `map_restart` with clients connected.

use std::time::Duration;

use fragbox_connection::{Config, Dialect, Event};
use fragbox_protocol::SnapshotFlags;
use fragbox_tests::{Conditions, Pilot, Player, Sim};

const PLAYER_CONFIGSTRINGS: usize = 544;

/// As many as fit, in both framings, who take up to two seconds over a map.
fn crowded(conditions: Conditions) -> Sim {
    let mut sim = Sim::start("set sv_maxclients 64; set fraglimit 0");
    sim.conditions = conditions;
    sim.add_map("second");
    for (index, dialect) in [Dialect::Quake3, Dialect::Ioquake3].repeat(32).into_iter().enumerate() {
        let player = sim.add(Config::new(dialect, &format!("Player{index}"), 1).unwrap());
        sim.players[player].pilot = Pilot::Fighter;
        sim.players[player].load_time = Duration::from_millis(index as u64 % 5 * 500);
    }
    sim.run_until("let all in", |sim| sim.players.iter().all(Player::is_active));
    sim
}

/// Waits until every player knows every other's name, and has its input run.
fn assert_in_step(sim: &mut Sim) {
    let time = sim.players[0].snapshot().header.server_time;
    sim.run_until("bring all up to date", |sim| {
        let knows_all = |player: &Player| {
            (0..64).all(|slot| player.level().configstring(PLAYER_CONFIGSTRINGS + slot).starts_with(b"n\\Player"))
        };
        sim.players.iter().all(|player| player.state().command_time > time + 3000 && knows_all(player))
    });
}

#[test]
fn sixty_four_clients_survive_a_restart_and_a_map_change() {
    for conditions in [Conditions::PERFECT, Conditions::BAD] {
        let mut sim = crowded(conditions);
        assert_in_step(&mut sim);
        sim.console("map_restart 0");
        sim.run_until("restart", |sim| sim.players.iter().all(|player| player.events.contains(&Event::MapRestart)));
        assert_in_step(&mut sim);
        sim.console("map second");
        sim.run_until("change the map", |sim| sim.players.iter().all(|player| player.is_on("second")));
        assert_in_step(&mut sim);
        assert!(sim.players.iter().all(|player| player.gamestates() == 2));
    }
}

#[test]
fn changes_that_overtake_each_other_leave_nobody_behind() {
    let mut sim = crowded(Conditions::BAD);
    sim.add_map("last");
    for (command, pause) in
        [("map second", 0), ("map_restart 0", 300), ("map second", 700), ("map last", 400), ("map_restart 0", 0)]
    {
        sim.console(command);
        sim.run(Duration::from_millis(pause));
    }
    sim.run_until("settle", |sim| sim.players.iter().all(|player| player.is_on("last")));
    assert_in_step(&mut sim);
}

#[test]
fn a_restart_gives_a_new_server_id_and_no_gamestate() {
    let mut sim = Sim::start("");
    let player = sim.join("Stayer");
    let seen = |sim: &Sim| {
        let player = &sim.players[player];
        (player.level().server_id(), player.snapshot().header.flags.contains(SnapshotFlags::SERVER_COUNT))
    };
    let (id, flag) = seen(&sim);
    sim.console("map_restart 0");
    sim.run(Duration::from_secs(1));
    let (new_id, new_flag) = seen(&sim);
    assert!(new_id > id && new_flag != flag);
    assert_eq!(sim.players[player].gamestates(), 1);
}

#[test]
fn an_update_that_a_client_had_not_run_does_not_outlive_two_map_changes() {
    for pause in (0..200).step_by(25) {
        let mut sim = Sim::start("");
        sim.add_map("second");
        sim.add_map("last");
        let player = sim.join("Behind");
        sim.players[player].load_time = Duration::from_secs(2);
        sim.run(Duration::from_secs(1));
        // It is first told of the restart along with a gamestate, and runs that command only two maps later.
        sim.routes[player].is_deaf = true;
        sim.console("map_restart 0");
        sim.run(Duration::from_millis(pause));
        sim.console("map second");
        sim.routes[player].is_deaf = false;
        sim.run(Duration::from_millis(1500));
        sim.console("map last");
        sim.run(Duration::from_secs(10));
        let level = sim.players[player].level();
        assert_eq!(level.serverinfo("mapname"), "last");
        assert_eq!(sim.server.cvar("sv_serverid"), &level.server_id().to_string(), "after {pause} ms");
    }
}

#[test]
fn a_lost_gamestate_is_sent_again() {
    let mut sim = Sim::start("");
    sim.add_map("second");
    let player = sim.join("Unlucky");
    sim.routes[player].is_deaf = true;
    sim.console("map second");
    sim.run(Duration::from_secs(3));
    sim.routes[player].is_deaf = false;
    sim.run_until("change the map", |sim| sim.players[player].is_on("second"));
}

#[test]
fn what_changes_while_a_client_loads_reaches_it() {
    let mut sim = Sim::start("");
    let slow = sim.add(Config::new(Dialect::Quake3, "Slow", 1).unwrap());
    sim.players[slow].load_time = Duration::from_secs(20);
    sim.run(Duration::from_secs(2));
    for round in 0..100 {
        sim.console(&format!("set sv_hostname name-{round}; say line-{round}"));
        sim.run(Duration::from_millis(100));
    }
    sim.run_until("let it in", |sim| sim.players[slow].is_active());
    sim.run(Duration::from_secs(1));
    assert_eq!(sim.players[slow].level().serverinfo("sv_hostname"), "name-99");
}

#[test]
fn a_map_that_fails_to_load_leaves_the_match_alone() {
    let mut sim = Sim::start("");
    let whole = std::fs::read(sim.add_map("whole")).unwrap();
    sim.add_file("maps/cut.bsp", &whole[..whole.len() / 2]);
    sim.add_file("maps/text.bsp", b"not a map");
    let player = sim.join("Unmoved");
    let (id, events) = (sim.players[player].level().server_id(), sim.players[player].events.len());
    for map in ["absent", "cut", "text"] {
        let said = sim.console(&format!("map {map}"));
        assert!(said.lines().count() == 1 && said.contains(&format!("{map}.bsp")), "{said}");
        sim.run(Duration::from_secs(1));
    }
    let since = &sim.players[player].events[events..];
    assert!(since.iter().filter(|event| matches!(event, Event::Snapshot(_))).count() >= 59);
    assert_eq!((sim.players[player].level().server_id(), sim.players[player].gamestates()), (id, 1));
}
