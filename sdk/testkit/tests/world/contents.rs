use fragbox_guest::world::{Medium, box_contents_world, contents_world};

use super::*;

#[test]
fn a_point_is_in_one_medium() {
    in_both(|tables| {
        let points = [EYE, at(0, 0, -5), at(-300, -300, 30), at(-200, -300, 30), at(-100, -300, 30)];
        let media = [Medium::Empty, Medium::Solid, Medium::Water, Medium::Lava, Medium::Slime];
        assert_eq!(points.map(|point| tables.medium(point)), media);
    });
    in_quake(|tables| assert_eq!(tables.medium(at(0, 0, 490)), Medium::Sky));
}

#[test]
fn the_contents_at_a_point_take_in_inline_models_and_what_they_force() {
    in_both(|tables| {
        let pool = at(-300, -300, 30);
        cube(tables, 70, pool, Contents::BODY);
        assert_eq!(tables.contents_all(pool), Contents::WATER);
        let block = door(tables, 71, pool);
        assert_eq!(
            [contents_world(pool), tables.contents_all(pool)],
            [Contents::WATER, Contents::WATER | Contents::SOLID]
        );
        tables[block].shared.contents = Contents::TRIGGER;
        assert_eq!(tables.contents_all(pool), Contents::WATER);
        tables[block].traits.forced_contents = Contents::LAVA;
        assert_eq!((tables.contents_all(pool), tables.medium(pool)), (Contents::WATER | Contents::LAVA, Medium::Lava));
        // Within its bounds, and outside its shape.
        assert_eq!(tables.contents_all(pool + at(21, 0, 0)), Contents::WATER);
    });
}

#[test]
fn a_box_is_in_the_map_at_its_origin_and_in_each_inline_model_that_it_overlaps() {
    in_both(|tables| {
        let origin = at(-260, -300, 40);
        let (mins, maxs) = PLAYER;
        assert_eq!(box_contents_world(origin, mins, maxs), Contents::WATER | Contents::LAVA);
        assert_eq!(box_contents_world(EYE, mins, maxs), Contents::empty());
        assert_eq!(tables.box_contents(origin, mins, maxs, EntityNum::NONE), Contents::WATER);
        let block = door(tables, 70, origin - at(30, 0, 0));
        assert_eq!(tables.box_contents(origin, mins, maxs, EntityNum::NONE), Contents::WATER | Contents::SOLID);
        assert_eq!(tables.box_contents(origin, mins, maxs, block), Contents::WATER);
        tables[block].traits.forced_contents = Contents::SLIME;
        assert_eq!(tables.box_contents(origin, mins, maxs, EntityNum::NONE), Contents::WATER | Contents::SLIME);
        assert_eq!(tables.box_contents(origin + at(6, 0, 0), mins, maxs, EntityNum::NONE), Contents::LAVA);
    });
}

#[test]
fn a_solid_entity_is_stuck_in_anything_and_another_only_in_brushes() {
    in_both(|tables| {
        let body = cube(tables, 70, EYE, Contents::BODY);
        assert_eq!(tables.stuck(body), None);
        let other = cube(tables, 71, EYE + 5.0, Contents::BODY);
        assert_eq!(tables.stuck(body), Some(other));
        for contents in [Contents::empty(), Contents::TRIGGER] {
            tables[body].shared.contents = contents;
            assert_eq!(tables.stuck(body), None);
        }
        let door = door(tables, 72, EYE + 20.0);
        assert_eq!(tables.stuck(body), Some(door));
        tables[body].shared.current_origin.z = 5.0;
        assert_eq!(tables.stuck(body), WORLD);
    });
}
