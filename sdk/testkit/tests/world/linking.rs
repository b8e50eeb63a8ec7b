use fragbox_guest::world::{link_and_touch, touch_triggers};

use super::*;

#[test]
fn bounds_are_of_the_present_and_near_is_of_the_last_link() {
    in_both(|tables| {
        let [old, new] = [71, 70].map(|slot| cube(tables, slot, EYE, Contents::empty()));
        tables[old].shared.current_origin.x = 100.0;
        assert_eq!(tables.bounds(old), (at(89, -11, 89), at(111, 11, 111)));
        assert_eq!((tables[old].shared.abs_min, tables.near(EYE, EYE)), (at(-11, -11, 89), vec![old, new]));
        tables.link(old);
        assert_eq!([tables.near(EYE, EYE), tables.near(EYE, FAR)], [vec![new], vec![new, old]]);
        tables.unlink(new);
        assert_eq!(tables.near(EYE, FAR), [old]);

        let turned = door(tables, 72, Vec3::ZERO);
        tables[turned].shared.current_angles.y = 45.0;
        assert_eq!(tables.bounds(turned).1, Vec3::splat(Vec3::splat(21.0).length() + 1.0));
    });
}

#[test]
fn the_leaves_of_a_link_are_kept_after_unlinking() {
    in_both(|tables| {
        let places = [(70, at(50, 20, 100)), (71, at(50, 2300, 100)), (72, at(0, 1000, 100))];
        let [here, north, buried] = places.map(|(slot, origin)| cube(tables, slot, origin, Contents::BODY));
        let leaves = tables.leaves(here);
        assert!(leaves.len() == 1 && tables.leaves(north).len() == 1 && tables.leaves(north) != leaves);
        assert!(tables.leaves(buried).is_empty() && tables.leaves(number(73)).is_empty());
        tables.unlink(here);
        assert_eq!(tables.leaves(here), leaves);
    });
}

/// The triggers that a body touches as it is linked among three, 73 first and 71 last, while `deed` acts at the first.
fn touched_with(deed: impl Fn(&mut Tables)) -> Vec<i32> {
    let mut touched = Vec::new();
    in_quake3(|tables| {
        for slot in [71, 72, 73] {
            _ = cube(tables, slot, EYE + 15.0, Contents::TRIGGER);
        }
        cube(tables, 74, FAR, Contents::TRIGGER);
        door(tables, 75, EYE);
        let body = place(tables, 70, EYE, Contents::BODY | Contents::TRIGGER);
        link_and_touch(tables, body, |tables, trigger| {
            touched.push(trigger.raw());
            if touched.len() == 1 {
                deed(tables);
            }
        });
    });
    touched
}

#[test]
fn triggers_are_touched_last_linked_first_for_as_long_as_both_are_there() {
    let body = number(70);
    assert_eq!(touched_with(|_| {}), [73, 72, 71]);
    assert_eq!(touched_with(|tables| tables.link(body)), [73, 72, 71]);
    assert_eq!(touched_with(|tables| tables.unlink(body)), [73]);
    assert_eq!(touched_with(|tables| tables.unlink(number(72))), [73, 71]);
    let teleport = |tables: &mut Tables| {
        tables[body].shared.current_origin = FAR;
        tables.link(body);
    };
    assert_eq!(touched_with(teleport), [73]);
}

#[test]
fn an_entity_that_takes_a_freed_slot_is_not_taken_for_the_old_one() {
    let replace_and_touch = |tables: &mut Tables| {
        let heir = cube(tables, 70, EYE, Contents::BODY);
        let mut count = 0;
        touch_triggers(tables, heir, |_, _| count += 1);
        assert_eq!(count, 3);
    };
    assert_eq!(touched_with(replace_and_touch), [73]);
    assert_eq!(touched_with(|tables| _ = cube(tables, 72, EYE, Contents::TRIGGER)), [73, 71]);
}
