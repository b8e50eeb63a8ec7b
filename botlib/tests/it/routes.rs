use fragbox_botlib::call;
use fragbox_botlib::testing::{Argument, Bench, Corridor, STOCK_FLAGS};

use crate::started;

fn time(bench: &mut Bench, from: i32, to: i32, flags: i32) -> i32 {
    call!(bench, TravelTime(from, Argument::NULL, to, flags)).answer
}

#[test]
fn a_time_is_the_sum_of_links_and_crossings() {
    let corridor = Corridor::level(4).crouching_only(3);
    let mut bench = started(&corridor);
    // Crossing 94 units costs 31 on foot and 122 crouching.
    assert_eq!([1, 2, 3, 4, 5].map(|goal| time(&mut bench, 1, goal, STOCK_FLAGS)), [1, 2, 34, 157, 0]);
    assert_eq!(call!(bench, TravelTime(1, corridor.centre(1), 2, STOCK_FLAGS)).answer, 2 + 16);
    assert_eq!(time(&mut bench, 0, 0, STOCK_FLAGS), 1);
}

#[test]
fn a_route_needs_the_flags_of_its_links_and_of_the_areas_that_it_enters() {
    let mut bench = started(&Corridor::level(5).link(1, 5, 12, 20).contents(2, 0x2).contents(4, 0x100));
    assert_eq!(time(&mut bench, 1, 3, STOCK_FLAGS), 0, "through lava");
    assert_eq!(time(&mut bench, 2, 3, STOCK_FLAGS), 2, "out of lava");
    assert_eq!(time(&mut bench, 1, 5, STOCK_FLAGS | 0x1000), 21, "by a rocket jump");
    assert_eq!(time(&mut bench, 3, 5, STOCK_FLAGS), 0, "through an area not to be entered");
    assert_eq!(time(&mut bench, 3, 4, STOCK_FLAGS), 2, "to an area not to be entered");
}

#[test]
fn disabling_an_area_reroutes_at_once() {
    let mut bench = started(&Corridor::level(3).link(1, 3, 5, 400));
    assert_eq!(time(&mut bench, 1, 3, STOCK_FLAGS), 34);
    assert_eq!([0, -1].map(|mode| call!(bench, EnableArea(2, mode)).answer), [1, 0]);
    assert_eq!(time(&mut bench, 1, 3, STOCK_FLAGS), 401);
    call!(bench, EnableArea(2, 1));
    assert_eq!(time(&mut bench, 1, 3, STOCK_FLAGS), 34);
}

#[test]
fn a_link_from_a_portal_to_a_third_cluster_is_no_route() {
    let portals = Corridor::level(7).portal(2).portal(4).portal(6);
    let on_foot = time(&mut started(&portals), 1, 7, STOCK_FLAGS);
    assert_eq!(time(&mut started(&portals.clone().link(2, 7, 10, 1)), 1, 7, STOCK_FLAGS), on_foot);
    assert!(time(&mut started(&portals.link(2, 4, 10, 1)), 1, 7, STOCK_FLAGS) < on_foot, "they share a cluster");
}

#[test]
fn the_game_hears_of_a_way_to_a_portals_back_only_in_the_cluster_behind_it() {
    let corridor = Corridor::level(8).portal(2).portal(4).portal(7);
    let mut bench = started(&corridor);
    let has_route = [1, 2, 3, 4, 5, 6, 7, 8].map(|from| time(&mut bench, from, 4, STOCK_FLAGS) != 0);
    assert_eq!(has_route, [true, true, true, true, true, true, false, false]);
    assert_ne!(time(&mut bench, 8, 3, STOCK_FLAGS), 0, "it can be passed through");

    let origin = corridor.centre(8);
    let followed = call!(bench, FollowRoute(Argument::room(36), 8, origin, 4, STOCK_FLAGS, 0, 0, 0, 0, 0, 0));
    assert_eq!(followed.answer, 1, "a bot still gets there");
}

#[test]
fn answers_do_not_depend_on_which_tables_are_kept() {
    let mut bench = started(&Corridor::level(600));
    for _ in 0..2 {
        for goal in 2..=600 {
            assert_eq!(time(&mut bench, goal - 1, goal, STOCK_FLAGS), 2);
            assert_eq!(time(&mut bench, 1, goal, STOCK_FLAGS), 2 + 32 * (goal - 2));
        }
    }
}

#[test]
fn following_a_route_finds_the_door_on_it() {
    let corridor = Corridor::level(5).contents(4, 0x400 | 7 << 24);
    let mut bench = started(&corridor);
    let mut follow = |goal: i32, most_time: i32| {
        let origin = corridor.centre(1);
        call!(bench, FollowRoute(Argument::room(36), 1, origin, goal, STOCK_FLAGS, 100, most_time, 6, 0x400, 0, 0))
    };
    let door = follow(5, 1000);
    assert_eq!((door.answer, door.field(0, 12)), (1, [4, 4, 0x400 | 7 << 24]));
    assert_eq!(door.field::<i32>(0, 32), 17 + 50 + 83, "each crossing is measured from the origin");
    assert_eq!((follow(3, 1000).answer, follow(5, 20).answer), (1, 0));
    assert_eq!(follow(99, 0).field::<i32>(0, 16), 1);
}

#[test]
fn alternative_routes_go_by_portals_that_are_no_great_detour() {
    let corridor = Corridor::level(12).contents(2, 0x8).contents(6, 0x8).contents(12, 0x8);
    let mut bench = started(&corridor);
    let origin = corridor.centre(1);
    let found = call!(bench, AlternativeRoutes(origin, 1, origin, 10, STOCK_FLAGS, Argument::room(96), 4, 2));
    assert_eq!((found.answer, found.field(5, 0), found.field(5, 12)), (1, corridor.centre(6), 6));
}
