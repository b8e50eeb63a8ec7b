//! An empty server runs its tics seconds' worth at a time, and nobody can tell.

use std::time::Duration;

use fragbox_tests::{Sim, address};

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
fn a_player_or_a_bot_ends_it() {
    let mut sim = started(true, "");
    assert!(sim.server.is_idle());
    sim.join("Ann");
    assert!(!sim.server.is_idle());

    let mut sim = started(true, "set bot_minplayers 2");
    sim.run_until("add bots", |sim| sim.server.clients().count() == 2);
    assert!(!sim.server.is_idle());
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
