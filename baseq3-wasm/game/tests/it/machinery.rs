//! What the tests of movers, triggers and targets share.

use fragbox_testkit::mapgen::Entity;

use crate::stage::*;

/// A place where nothing happens.
pub const ASIDE: [i32; 2] = [-800, -600];
/// The middle of the trigger that [`plate`] adds.
pub const PLATE: [i32; 2] = [-800, 800];

/// A deathmatch in a room with additions, and Ann, who stands aside.
pub fn scene(furnish: impl FnOnce(&mut MapBuilder)) -> (Play, ClientNum) {
    let mut map = room();
    furnish(&mut map);
    let mut play = deathmatch().map(&map).start();
    let ann = play.enter("Ann", ASIDE);
    (play, ann)
}

/// Adds a `trigger_multiple` that sets off all that is named `it`.
pub fn plate(map: &mut MapBuilder) -> &mut Entity {
    map.entity("trigger_multiple").set("target", "it").block([-832, 768, 0], [-768, 832, 16])
}

/// Adds a [`plate`], and an entity that it sets off.
pub fn wired<'a>(map: &'a mut MapBuilder, class: &str) -> &'a mut Entity {
    plate(map);
    map.entity(class).set("targetname", "it")
}

/// Steps on the plate and off it, in two tics.
pub fn tread(play: &mut Play, client: ClientNum) {
    play.place(client, PLATE);
    play.place(client, ASIDE);
}

/// What the host sees of the first entity of a class.
pub fn first(play: &mut Play, class: &str) -> baseq3::guest::SharedEntity {
    let number = play.entities_of(class)[0];
    play.entity(number)
}

/// How far the first entity of a class is from where its brushes were drawn.
pub fn offset(play: &mut Play, class: &str) -> Vec3 {
    first(play, class).shared.current_origin
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: [i32; 3], tolerance: f32) {
    let expected = Vec3::from(expected.map(|axis| axis as f32));
    assert!(actual.abs_diff_eq(expected, tolerance), "{actual} is not {expected}");
}
