use fragbox_abi::{Contents, Vec3};
use fragbox_botlib::testing::{Argument, Bench, Corridor, Reply, STOCK_FLAGS};
use fragbox_botlib::{Bounds, call};

use crate::{start, started, structure, update_entity};

const ALL_TRAVEL: i32 = STOCK_FLAGS | 0x7000;
const JUMP: i32 = 0x10;

/// Client 0, with move state 1.
struct Bot {
    bench: Bench,
    velocity: Vec3,
    view: Vec3,
}

/// What one think came to.
struct Think {
    result: Reply,
    /// Its direction times its speed.
    wish: Vec3,
    actions: i32,
}

impl Think {
    fn flags(&self) -> i32 {
        self.result.field(0, 20)
    }
}

fn goal(area: i32) -> Argument {
    structure(14, &[(0, Vec3::new(100.0 * area as f32 - 50.0, 0.0, 0.25).into()), (12, area.into())])
}

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z + 0.25)
}

impl Bot {
    fn new(mut bench: Bench) -> Self {
        call!(bench, NewMoveState());
        Self { bench, velocity: Vec3::ZERO, view: Vec3::ZERO }
    }

    /// Between two areas, the second at a height, with one link of a type there and a walk back.
    fn before(kind: u32, height: f32) -> Self {
        Self::new(started(&Corridor::new(&[0.0, height]).link(1, 2, kind, 100).link(2, 1, 2, 1)))
    }

    fn think(&mut self, origin: Vec3, act: impl FnOnce(&mut Bench) -> Reply) -> Think {
        let fields =
            [(0, origin.into()), (12, self.velocity.into()), (44, 0.1.into()), (48, 2.into()), (52, self.view.into())];
        call!(self.bench, ResetInput(0));
        call!(self.bench, InitMoveState(1, structure(17, &fields)));
        let result = act(&mut self.bench);
        let input = call!(self.bench, GetInput(0, 0.1, Argument::room(40)));
        let direction: Vec3 = input.field(2, 4);
        assert!(direction == Vec3::ZERO || direction.is_normalized(), "{direction}");
        Think { result, wish: (direction * input.field::<f32>(2, 16)).round(), actions: input.field(2, 32) }
    }

    fn go(&mut self, origin: Vec3, area: i32) -> Think {
        self.think(origin, |bench| call!(bench, MoveToGoal(Argument::room(52), 1, goal(area), ALL_TRAVEL)))
    }
}

#[test]
fn a_bot_walks_to_its_goal_and_stops_there() {
    let mut bot = Bot::new(started(&Corridor::level(5)));
    let mut origin = Vec3::new(20.0, 70.0, 0.25);
    bot.go(origin, 5);
    let target = call!(bot.bench, ViewTarget(1, goal(5), STOCK_FLAGS, 300.0, Argument::room(12)));
    assert_eq!(target.field::<Vec3>(4, 0).round(), Vec3::new(293.0, 0.0, 0.0));
    for _ in 0..40 {
        origin += bot.go(origin, 5).wish * 0.08;
    }
    assert!(origin.distance(at(450.0, 0.0)) < 3.0, "{origin}");
    assert_eq!(bot.go(origin, 5).wish, Vec3::ZERO);
}

#[test]
fn failures_and_obstacles_are_reported() {
    let mut bot = Bot::new(started(&Corridor::level(3)));
    assert_eq!(bot.go(at(50.0, 0.0), 9).result.field::<i32>(0, 0), 1);
    bot.bench.stage.obstacle = Some((40, Bounds::cube(10.0).at(at(77.0, 10.0))));
    let blocked = bot.go(at(50.0, 0.0), 3);
    assert_eq!((blocked.result.field(0, 0), blocked.wish), ([0, 0, 1, 40, 2], Vec3::X * 400.0));
    bot.bench.stage.obstacle = None;
    call!(bot.bench, AddAvoidSpot(1, at(290.0, 0.0), 160.0, 1));
    let afraid = bot.go(at(150.0, 0.0), 3);
    assert_eq!((afraid.result.field(0, 0), afraid.flags()), (1, 256));
}

#[test]
fn a_link_that_keeps_failing_is_left_for_another() {
    let mut bot = Bot::new(started(&Corridor::level(2).link(1, 2, 5, 400)));
    let kinds = [1, 2, 3, 4, 5, 6].map(|attempt| {
        call!(bot.bench, StartFrame(attempt as f32 * 5.5));
        bot.go(at(50.0, 0.0), 2).result.field::<i32>(0, 16)
    });
    assert_eq!(kinds, [2, 2, 2, 2, 2, 5]);
}

#[test]
fn a_jump_has_a_run_up_and_the_key_is_released_between_jumps() {
    let mut bot = Bot::before(5, 0.0);
    assert!(bot.go(Vec3::new(90.0, 60.0, 0.25), 2).wish.x < 0.0);
    let running = [50.0, 70.0, 80.0, 85.0, 90.0].map(|x| bot.go(at(x, 0.0), 2));
    assert!(running.iter().all(|think| think.wish == Vec3::X * 400.0));
    assert_eq!(running.map(|think| think.actions), [0, 0x8000, JUMP, 0x1000_0000, JUMP]);
    assert_eq!(bot.go(at(95.0, 40.0), 2).wish, Vec3::X * 400.0);
}

#[test]
fn barriers_ledges_teleporters_and_pads_are_approached_at_their_speeds() {
    let mut barrier = Bot::before(4, 30.0);
    assert_eq!(barrier.go(at(79.0, 0.0), 2).wish.x, 120.0);
    assert_eq!(barrier.go(at(95.0, 0.0), 2).actions, JUMP);
    assert_eq!(barrier.go(at(95.0, 35.0), 2).wish.x, 400.0);

    let mut ledge = Bot::before(7, -200.0);
    assert_eq!([49.0, 90.0].map(|x| ledge.go(at(x, 0.0), 2).wish.x), [344.0, 100.0]);
    ledge.velocity = Vec3::X * 300.0;
    assert!(ledge.go(at(104.0, -10.0), 2).wish.x < 0.0, "it brakes in the air");

    assert_eq!([20.0, 80.0].map(|x| Bot::before(10, 0.0).go(at(x, 0.0), 2).wish.x), [400.0, 200.0]);
    assert_eq!(Bot::before(3, 0.0).go(at(50.0, 0.0), 2).actions, 0x80);

    let mut thrown = Bot::new(started(&Corridor::new(&[0.0, 0.0, 200.0]).link(1, 3, 18, 200).contents(1, 0x80)));
    thrown.velocity = Vec3::Z * 800.0;
    let flying = thrown.go(at(50.0, 100.0), 2);
    assert_eq!((flying.result.field(0, 16), flying.wish), (18, Vec3::X * 400.0));
}

#[test]
fn swimming_and_climbing_ask_for_the_view() {
    for (kind, flags, actions) in [(8, 2, 0), (9, 1, 0x220), (6, 1, 0x200)] {
        let mut bot = Bot::before(kind, 60.0);
        bot.bench.stage.liquid = Some((Contents::WATER, Bounds::cube(100.0)));
        let think = bot.go(at(80.0, 30.0), 2);
        assert_eq!((think.flags(), think.actions), (flags, actions), "type {kind}");
    }
}

#[test]
fn weapon_jumps_and_the_grapple_fire_once_the_view_is_right() {
    for (kind, weapon, actions) in [(12, 5, JUMP | 1), (13, 9, JUMP | 1), (14, 10, 1)] {
        let mut bot = Bot::before(kind, 200.0);
        let aiming = bot.go(at(97.0, 0.0), 2);
        assert_eq!((aiming.actions, aiming.flags() & 16, aiming.result.field(0, 24)), (0, 16, weapon));
        bot.view = aiming.result.field(0, 40);
        assert_eq!(bot.go(at(97.0, 0.0), 2).actions, actions, "type {kind}");
    }
    let mut bot = Bot::before(14, 200.0);
    call!(bot.bench, SetVariable("offhandgrapple", "1"));
    bot.view = bot.go(at(97.0, 0.0), 2).result.field(0, 40);
    bot.go(at(97.0, 0.0), 2);
    call!(bot.bench, StartFrame(1.5));
    bot.go(at(97.0, 0.0), 2);
    assert_eq!(bot.bench.stage.commands.take(), ["0: grappleon", "0: grappleoff"], "a lost hook is let go");
}

#[test]
fn a_bot_waits_for_an_elevator_rides_it_and_steps_off() {
    let mut bench = Bench::default();
    bench.stage.entity_text = r#"{ "classname" "func_plat" "model" "*1" }"#.into();
    bench.stage.model = Bounds::new(Vec3::new(120.0, -40.0, -32.0), Vec3::new(180.0, 40.0, -24.0));
    let corridor = Corridor::new(&[0.0, 0.0, 200.0]).link(1, 3, 11, 100).link(3, 1, 7, 100).link(2, 1, 2, 1);
    let mut bot = Bot::new(start(bench, &corridor));
    let mut with_platform_at = |height: f32, origin: Vec3| {
        update_entity(&mut bot.bench, 80, 4, 3, 1, Vec3::Z * height);
        bot.bench.stage.obstacle = Some((80, bot.bench.stage.model.at(Vec3::Z * height)));
        bot.go(origin, 3)
    };
    let waiting = with_platform_at(200.0, at(99.0, 0.0));
    assert_eq!((waiting.flags(), waiting.result.field(0, 4), waiting.wish), (4, 1, Vec3::ZERO));
    assert!(with_platform_at(0.0, at(99.0, 0.0)).wish.x > 300.0);
    assert_eq!(with_platform_at(100.0, at(150.0, 100.0)).wish, Vec3::ZERO);
    assert_eq!(with_platform_at(200.0, at(150.0, 200.0)).wish, Vec3::X * 400.0);
}

#[test]
fn a_move_in_a_direction_is_refused_if_it_would_hurt_or_get_nowhere() {
    let mut bot = Bot::new(started(&Corridor::new(&[30.0, 0.0, -600.0]).link(1, 2, 2, 1)));
    let mut towards = |x: f32, direction: Vec3| {
        let think = bot.think(at(x, 0.0), |bench| call!(bench, MoveInDirection(1, direction, 400.0, 1)));
        (think.result.answer, think.actions & JUMP, think.wish)
    };
    assert_eq!(towards(150.0, Vec3::Y), (1, 0, Vec3::Y * 400.0));
    assert_eq!(towards(190.0, Vec3::X), (0, 0, Vec3::ZERO));
    assert_eq!(towards(105.0, -Vec3::X), (1, JUMP, Vec3::X * -400.0));
}
