use baseq3::Module;
use baseq3_testkit::prelude::*;
use mod_race::news::PROGRESS;
use mod_race::{Race, module};

type Play = Match<Module<Race>>;

/// The gates are at x = -400, 0 and 400, and are listed out of order. The finish is a brush.
fn track() -> Setup<Module<Race>> {
    let mut map = room();
    map.entity("race_gate").block([400, -50, 0], [420, 50, 100]).set("order", 30);
    map.entity("race_gate").at([-400, 0, 24]).set("order", 10);
    map.entity("race_gate").at([0, 0, 24]).set("order", 20);
    setup(module()).map(&map)
}

/// Runs the whole track from a standing start, after dawdling `delay` beyond the start, and gives the time.
fn lap(play: &mut Play, racer: ClientNum, delay: i32) -> i32 {
    play.place(racer, [-400, 0]);
    play.run(500);
    play.place(racer, [-300, 0]);
    play.run(delay);
    play.heard(racer);
    play.look(racer, 0.0, 0.0);
    play.input(racer).forward = 127;
    play.run_until(4000, |play| play.player(racer).origin.y < -900.0);
    play.input(racer).forward = 0;
    play.messages(racer, &PROGRESS).pop().and_then(|progress| progress.last).expect("the cgame is told the time")
}

/// The name of the records' file, which has the course's fingerprint in it.
fn path(play: &mut Play) -> String {
    format!("race/{}", play.game(|_| files::list("race", ".times"))[0])
}

#[test]
fn gates_count_only_in_order() {
    let mut play = track().start();
    let ann = play.enter("Ann", [0, 0]);
    let mut passed = Vec::new();
    for x in [-400, -200, 410, 0] {
        play.place(ann, [x, 0]);
        passed.push(play.messages(ann, &PROGRESS).pop().map(|now| (now.gates, now.started_at.is_some())));
    }
    assert_eq!(passed, [Some(((0, 2), false)), Some(((0, 2), true)), None, Some(((1, 2), true))]);
    play.run(500);
    assert!(play.hears(ann, "cp \"1/2  0 s"));
    play.assert_survives_swap();

    play.command(ann, "racehud ~01~c0");
    play.run(2000);
    let banners: Vec<_> = play.heard(ann).into_iter().filter(|command| command.starts_with("cp")).collect();
    assert_eq!(banners, ["cp \"\""], "a cgame that draws the time gets no banner");
}

#[test]
fn best_times_are_ranked_and_outlast_the_level() {
    let mut play = track().start();
    let ann = play.enter("^1Ann", [0, 500]);
    let bob = play.enter("rconPassword", [0, 500]);
    let slow = lap(&mut play, ann, 1000);
    let fast = lap(&mut play, bob, 0);
    assert!((2200..2400).contains(&fast), "685 units at 320 a second, and the run-up: {fast}");
    assert_eq!((slow, lap(&mut play, ann, 2000)), (fast + 1000, fast + 2000));
    assert_eq!((play.score(bob), play.score(ann)), (2, 1));

    play.console("map_restart 0");
    play.run(500);
    let path = path(&mut play);
    assert_eq!(play.file(&path), format!("race-times 1\n{fast} rconPassword\n{slow} Ann\n"));
    play.command(ann, "top");
    assert!(play.hears(ann, &format!(" 2. 0:03.{:03} Ann", slow % 1000)));
}

#[test]
fn the_best_times_of_the_first_release_are_found() {
    let times = include_bytes!("../../../tests/golden/0.1.0/test-556db936.times");
    let mut play = track().file("race/test-556db936.times", times).start();
    let ann = play.enter("Ann", [0, 500]);
    play.command(ann, "top");
    let heard = play.heard(ann).concat();
    assert!(heard.contains(" 1. 0:02.") && heard.contains("Bob B") && heard.contains(" 2. 0:03."), "{heard}");
}

#[test]
fn a_file_of_another_version_is_left_alone() {
    let mut play = track().start();
    let ann = play.enter("Ann", [0, 500]);
    lap(&mut play, ann, 1000);
    let path = path(&mut play);
    play.game(|_| files::write(&path, b"race-times 2\n"));
    play.console("map_restart 0");
    play.run(500);
    lap(&mut play, ann, 0);
    assert_eq!(play.file(&path), "race-times 2\n");
    assert!(play.output().contains("does not begin with `race-times 1`"));
}

#[test]
fn rockets_push_their_owner_and_nobody_else() {
    let mut play = track().start();
    let [ann, bob] = [0, 20].map(|x| play.enter("Racer", [x, 500]));
    play.place(bob, [60, 500]);
    play.look(ann, 80.0, 180.0);
    play.press(ann, Buttons::ATTACK);
    play.run(100);
    assert!(play.player(ann).velocity.z > 200.0);
    assert_eq!(play.player(ann).ammo(Weapon::RocketLauncher), 999, "it never runs out, nor looks as if it had");
    assert_eq!((play.health(ann), play.health(bob), play.player(bob).velocity), (100, 100, Vec3::ZERO));
}

#[test]
fn any_map_gets_a_course_which_a_bot_can_run() {
    let mut play = setup(module()).arena().start();
    let ann = play.join("Watcher");
    let gates = play.state(|race: &mut Race| race.gates().to_vec());
    assert!(gates.len() >= 3 && play.player(ann).origin.distance(gates[0]) < 40.0, "{gates:?}");
    play.console("addbot sarge 5");
    play.run_until(120_000, |play| play.hears(ann, "finished in"));
    assert_eq!(play.game(|_| files::list("race", "")), [""; 0], "a bot sets no record");
}
