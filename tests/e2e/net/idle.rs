//! A server with no people runs its tics many at a time, and nobody can tell.

use std::collections::BTreeSet;
use std::time::Duration;

use fragbox_tests::{Sim, address, tail};

fn started(sleeps_when_idle: bool, commands: &str) -> Sim {
    let mut sim = Sim::configured(commands, |config| config.sleeps_when_idle = sleeps_when_idle);
    sim.load_arena();
    sim
}

#[test]
fn the_game_is_as_it_would_have_been() {
    let [sleeping, awake] = [true, false].map(|sleeps_when_idle| {
        let mut sim = started(sleeps_when_idle, "");
        sim.run(Duration::from_millis(30_700));
        assert_eq!(sim.server.poll_timeout() > sim.now + Duration::from_millis(50), sleeps_when_idle);
        sim.console("echo");
        (sim.server.level_time(), sim.server.saved_state())
    });
    assert!(sleeping == awake);
}

#[test]
fn bots_play_as_they_would_have_through_the_commands_that_the_game_queues() {
    let [sleeping, awake] = [true, false].map(|sleeps_when_idle| {
        let mut sim = started(sleeps_when_idle, "set bot_minplayers 4; set fraglimit 2; set nextmap \"map_restart 0\"");
        sim.run(Duration::from_millis(120_300));
        assert_eq!(sim.server.is_idle(), sleeps_when_idle);
        sim.console("echo");
        assert!(sim.log.matches("InitGame").count() > 1, "{}", tail(&sim.log));
        (sim.server.level_time(), sim.server.saved_state())
    });
    assert!(sleeping == awake);
}

#[test]
fn bots_alone_wake_it_twice_a_second_and_a_player_for_every_tic() {
    let mut sim = started(true, "set bot_minplayers 2");
    sim.run_until("add bots", |sim| sim.server.clients().count() == 2);
    let mut wakes_in_a_minute = BTreeSet::new();
    let end = sim.now + Duration::from_secs(60);
    while sim.server.poll_timeout() < end {
        sim.now = sim.now.max(sim.server.poll_timeout());
        sim.server.handle_timeout(sim.now);
        wakes_in_a_minute.insert(sim.now);
    }
    assert!((118..=121).contains(&wakes_in_a_minute.len()), "{wakes_in_a_minute:?}");

    sim.join("Ann");
    assert!(!sim.server.is_idle() && sim.server.poll_timeout() <= sim.now + Duration::from_millis(50));
}

#[test]
fn it_deepens_with_the_quiet_and_a_query_does_not_disturb_it() {
    let mut sim = started(true, "");
    let wake = |sim: &mut Sim| {
        let due = sim.server.poll_timeout();
        sim.server.handle_timeout(due);
        (due - std::mem::replace(&mut sim.now, due)).as_secs()
    };
    let sleeps: Vec<_> = (0..20).map(|_| wake(&mut sim)).collect();
    assert!(sleeps.is_sorted() && (sleeps[1], sleeps[19]) == (1, 4), "{sleeps:?}");

    let level_time = sim.server.level_time();
    sim.now += Duration::from_secs(2);
    assert!(sim.ask(address(1), "getinfo").contains(r"\mapname\first"));
    assert_eq!(sim.server.level_time(), level_time);

    sim.console("echo");
    assert_eq!((sim.server.level_time() - level_time, wake(&mut sim)), (2000, 1));
}
