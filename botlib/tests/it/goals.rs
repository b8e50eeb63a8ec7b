use fragbox_abi::Vec3;
use fragbox_botlib::testing::{Argument, Bench, Corridor, STOCK_FLAGS};
use fragbox_botlib::{Arguments, call};

use crate::{inventory, start, update_entity};

const HEALTH: usize = 29;
const WEST: Vec3 = Vec3::new(50.0, 0.0, 16.0);
const EAST: Vec3 = Vec3::new(850.0, 0.0, 16.0);
const BOT: Vec3 = Vec3::new(250.0, 0.0, 0.25);

/// Item 1 is a launcher in the west, 2 is health in the east, and 3 is hidden. Goal state 1 is Ann's.
fn with_items() -> Bench {
    let mut bench = Bench::default();
    bench.stage.entity_text = r#"{ "classname" "weapon_launcher" "origin" "50 0 116" }
        { "classname" "item_health" "origin" "850 0 116" }
        { "classname" "item_health" "origin" "350 0 116" "notfree" "1" }
        { "classname" "item_health" "origin" "450 0 500" "spawnflags" "1" }
        { "classname" "info_camp" "origin" "150 0 10" } { "classname" "target_location" "origin" "750 0 9" "message" "Hall" }"#
        .into();
    let mut bench = start(bench, &Corridor::level(9));
    call!(bench, NewGoalState(0));
    assert_eq!(call!(bench, LoadItemWeights(1, "bots/ann_i.c")).answer, 0);
    lie_still(&mut bench, &[(70, 12, WEST), (71, 5, EAST)]);
    bench
}

fn lie_still(bench: &mut Bench, items: &[(i32, i32, Vec3)]) {
    for &(number, model, origin) in items.iter().chain(items) {
        update_entity(bench, number, 2, 2, model, origin);
    }
    call!(bench, UpdateItems());
}

/// The number of the goal that is chosen.
fn choose(bench: &mut Bench, health: i32) -> Option<i32> {
    let is_chosen = call!(bench, ChooseLongTermGoal(1, BOT, inventory(&[(HEALTH, health)]), STOCK_FLAGS)).answer == 1;
    is_chosen.then(|| call!(bench, TopGoal(1, Argument::room(56))).field(1, 44))
}

#[test]
fn items_and_places_are_found_by_name() {
    let mut bench = with_items();
    let health = call!(bench, NextItemGoal(-1, "HEALTH", Argument::room(56)));
    assert_eq!((health.answer, health.field(2, 12), health.field(2, 40)), (2, 9, [71, 2, 1, 0]));
    assert_eq!(health.field::<Vec3>(2, 0), EAST.with_z(0.25));
    assert_eq!(call!(bench, NextItemGoal(2, "health", Argument::room(0))).answer, -1);
    assert_eq!(call!(bench, GoalName(1, Argument::room(32), 32)).text(1), "Launcher");
    assert_eq!([820.0, 819.0].map(|x| call!(bench, IsTouchingGoal(EAST.with_x(x), health.argument(2))).answer), [1, 0]);
    assert_eq!([0, 1].map(|index| call!(bench, NextCampSpot(index, Argument::room(56))).answer), [1, 0]);
    assert_eq!(call!(bench, LocationGoal("hall", Argument::room(56))).field::<i32>(1, 12), 8);

    assert_eq!(call!(bench, IsItemMissing(0, BOT, Vec3::ZERO, health.argument(2))).answer, 0);
    call!(bench, StartFrame(1.6));
    assert_eq!(call!(bench, IsItemMissing(0, BOT, Vec3::ZERO, health.argument(2))).answer, 1);
}

#[test]
fn the_choice_is_by_worth_over_time_and_is_avoided_until_it_respawns() {
    let mut bench = with_items();
    assert_eq!([10; 3].map(|health| choose(&mut bench, health)), [Some(2), Some(1), None]);
    assert_eq!([1, 2].map(|goal| call!(bench, AvoidGoalTime(1, goal)).float()), [30.0, 35.0]);
    assert_eq!(call!(bench, SecondGoal(1, Argument::room(56))).field::<i32>(1, 44), 2);
    call!(bench, StartFrame(35.0));
    assert_eq!(choose(&mut bench, 10), Some(2), "it will be back by the time that the bot is there");
    call!(bench, ResetGoalState(1));
    assert_eq!([100; 2].map(|health| choose(&mut bench, health)), [Some(1), None]);
}

#[test]
fn a_nearby_goal_is_within_the_limit_and_on_the_way() {
    let mut bench = with_items();
    let east = call!(bench, NextItemGoal(-1, "health", Argument::room(56))).argument(2);
    let mut nearby = |long_term: Argument, limit: f32| {
        call!(bench, ChooseNearbyGoal(1, BOT, inventory(&[(HEALTH, 100)]), STOCK_FLAGS, long_term, limit)).answer
    };
    assert_eq!([nearby(Argument::NULL, 40.0), nearby(east, 100.0), nearby(Argument::NULL, 100.0)], [0, 0, 1]);
}

#[test]
fn a_dropped_item_is_worth_more_and_lasts_thirty_seconds() {
    let mut bench = with_items();
    lie_still(&mut bench, &[(90, 12, EAST.with_x(650.0))]);
    assert_eq!(choose(&mut bench, 10), Some(3 + 90));
    assert_eq!(call!(bench, TopGoal(1, Argument::room(56))).field::<i32>(1, 48), 1 | 4);
    call!(bench, StartFrame(32.0));
    call!(bench, UpdateItems());
    assert_eq!(call!(bench, GoalName(93, Argument::room(32), 32)).text(1), "");
}
