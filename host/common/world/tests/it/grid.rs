use fragbox_abi::{Contents, EntityNum, Move};
use fragbox_world::Bounds;
use glam::Vec3;
use proptest::prelude::*;

use crate::{Scene, at, room, seeded};

#[derive(Clone, Debug)]
enum Step {
    Link(usize, Vec3, f32),
    Nudge(usize, Vec3),
    Unlink(usize),
    /// Links one entity over and over, as a player is.
    Repeat(usize, u16),
    SaveAndRestore,
}

/// Reaches outside the map, and often lands on a cell's border.
fn point(reach: i32) -> impl Strategy<Value = Vec3> {
    [-reach..reach, -reach..reach, -reach..reach].prop_map(|[x, y, z]| at(x, y, z) * 3.0)
}

fn step() -> impl Strategy<Value = Step> {
    let entity = || (0..31_usize).prop_map(|index| index * 33);
    prop_oneof![
        8 => (entity(), point(250), 0..400_u16).prop_map(|(entity, origin, half)| Step::Link(entity, origin, half.into())),
        4 => (entity(), point(10)).prop_map(|(entity, by)| Step::Nudge(entity, by)),
        2 => entity().prop_map(Step::Unlink),
        1 => (entity(), 1..3000_u16).prop_map(|(entity, times)| Step::Repeat(entity, times)),
        1 => Just(Step::SaveAndRestore),
    ]
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_grid_agrees_with_a_search_of_every_link(steps in prop::collection::vec((step(), point(250), point(250)), 1..150)) {
        let mut scene = Scene::new(room(|_| {}));
        let mut newest_first = Vec::new();
        for (step, a, b) in steps {
            match step {
                Step::Link(entity, origin, half) => _ = scene.link_cube(entity, origin, half),
                Step::Nudge(entity, by) => {
                    scene.shared(entity).current_origin += by;
                    scene.shared(entity).contents = Contents::BODY;
                    scene.link(entity);
                }
                Step::Unlink(entity) => scene.unlink(entity),
                Step::Repeat(entity, times) => {
                    scene.shared(entity).contents = Contents::BODY;
                    for _ in 0..times {
_ = scene.link(entity);
}
                }
                Step::SaveAndRestore => scene.save_and_restore(),
            }
            if let Step::Link(entity, ..) | Step::Nudge(entity, _) | Step::Unlink(entity) | Step::Repeat(entity, _) = step {
                newest_first.retain(|&other| other != entity as i32);
                newest_first.splice(..0, (scene.shared(entity).linked != 0).then_some(entity as i32));
            }
            let query = Bounds::around([a, b]);
            let mut expected = newest_first.clone();
            expected.retain(|&entity| {
                let shared = scene.shared(entity as usize);
                shared.abs_min.cmple(query.maxs).all() && shared.abs_max.cmpge(query.mins).all()
            });
            prop_assert_eq!(&scene.in_box(query), &expected);
            prop_assert!(scene.world.near(query).into_iter().rev().map(EntityNum::raw).eq(expected));

            let sweep = |query: Move| scene.world.sweep(&scene.map, scene.table(), 1024, &query).unwrap().trace;
            let walk = Move::of_box(a, Vec3::splat(-15.0), Vec3::splat(15.0), b).stopped_by(Contents::BODY);
            let one_by_one = newest_first.iter().rev().filter_map(|&entity| EntityNum::new(entity));
            let traces: Vec<_> = one_by_one.map(|entity| sweep(walk.only(entity))).collect();
            let nearest = traces.iter().min_by(|a, b| a.fraction.total_cmp(&b.fraction));
            let found = sweep(walk);
            prop_assert_eq!((found.fraction, found.entity), nearest.map_or((1.0, 1023), |it| (it.fraction, it.entity)));
            prop_assert_eq!(found.start_solid != 0, traces.iter().any(|trace| trace.start_solid != 0));
        }
    }
}

#[test]
fn every_slot_can_be_linked_in_one_place() {
    let mut scene = Scene::new(room(|_| {}));
    for number in (0..1024).cycle().take(5 * 1024) {
        scene.link_cube(number, Vec3::ZERO, 1.0);
    }
    assert!(scene.in_box(Bounds::default()).into_iter().eq((0..1024).rev()));
}
