//! A worked answer for each of the SDK's world queries.

mod contents;
mod hulls;
mod linking;
mod moves;

use fragbox_guest::world::Impact;
use fragbox_guest::{Contents, EntityNum, SharedEntity, Tables, Vec3};
use fragbox_testkit::mapgen::{Brush, Heading, MapBuilder, Material};
use fragbox_testkit::{Match, Setup};

use crate::{Toy, module};

const WORLD: Option<EntityNum> = Some(EntityNum::WORLD);
const PLAYER: (Vec3, Vec3) = (Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, 32.0));
/// A move from here along +x meets the wall at 512.
const EYE: Vec3 = Vec3::new(0.0, 0.0, 100.0);
const FAR: Vec3 = Vec3::new(1000.0, 0.0, 100.0);

fn at(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(x.into() as f32, y.into() as f32, z.into() as f32)
}

fn number(slot: i32) -> EntityNum {
    EntityNum::new(slot).unwrap()
}

/// A room with its walls at 512, and a sealed one far to the north. Model `*1` is a cube of 40 about its origin.
fn map() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-512, -512, 0], [512, 512, 512]).room([-512, 2048, 0], [512, 2560, 512]);
    map.add(Brush::block([-512, -512, 0], [-256, -256, 64]).of(Material::WATER));
    map.add(Brush::block([-256, -512, 0], [-128, -256, 64]).of(Material::LAVA));
    map.add(Brush::block([-128, -512, 0], [0, -256, 64]).of(Material::SLIME));
    map.add(Brush::block([-512, -512, 480], [512, 512, 512]).of(Material::SKY));
    map.add(Brush::block([-200, -100, 0], [-190, 100, 200]).of(Material::PLAYER_CLIP));
    map.ramp([0, 256, 0], [128, 384, 128], Heading::East);
    map.entity("func_wall").block([-20, -20, -20], [20, 20, 20]);
    map
}

fn start_on(file: Vec<u8>) -> Match<Toy> {
    Setup::new(module()).file("maps/test.bsp", file).map_named("test").start()
}

fn in_quake3(test: impl FnOnce(&mut Tables)) {
    start_on(map().build()).with(|toy| test(&mut toy.tables));
}

fn in_quake(test: impl FnOnce(&mut Tables)) {
    start_on(map().build_quake()).with(|toy| test(&mut toy.tables));
}

fn in_both(test: impl Fn(&mut Tables)) {
    in_quake3(&test);
    in_quake(&test);
}

/// Makes a cube of 20 that nobody owns, and does not link it.
fn place(tables: &mut Tables, slot: i32, origin: Vec3, contents: Contents) -> EntityNum {
    tables[number(slot)] = SharedEntity::default();
    let shared = &mut tables[number(slot)].shared;
    shared.mins = Vec3::splat(-10.0);
    shared.maxs = Vec3::splat(10.0);
    shared.owner = EntityNum::NONE.raw();
    shared.current_origin = origin;
    shared.contents = contents;
    number(slot)
}

fn cube(tables: &mut Tables, slot: i32, origin: Vec3, contents: Contents) -> EntityNum {
    let entity = place(tables, slot, origin, contents);
    tables.link(entity);
    entity
}

fn door(tables: &mut Tables, slot: i32, origin: Vec3) -> EntityNum {
    let entity = place(tables, slot, origin, Contents::empty());
    tables.set_brush_model(entity, "*1");
    entity
}

/// What stopped a move along x, and where, to the nearest unit.
fn stop(impact: Impact) -> (Option<EntityNum>, f32) {
    (impact.entity(), impact.trace.end_pos.x.round())
}
