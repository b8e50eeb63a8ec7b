//! Collision and visibility, on generated maps simple enough for worked answers.

mod brushes;
mod entities;
mod grid;
mod hostile;
mod patches;
mod quake;
mod shortcuts;
mod visibility;

use fragbox_abi::{Contents, EntityShared, SharedEntity, Trace};
use fragbox_mapgen::MapBuilder;
use fragbox_world::{Bounds, EntityTable, Map, Shape, Sweep, World};
use glam::Vec3;
use proptest::test_runner::{Config, RngSeed};

const NOBODY: i32 = 1023;
const BLOCKING: Contents = Contents::SOLID.union(Contents::BODY);

fn at(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(x.into() as f32, y.into() as f32, z.into() as f32)
}

/// A room with its floor at 0 and its walls at 512, and whatever `furnish` adds.
fn room(furnish: impl FnOnce(&mut MapBuilder)) -> Map {
    let mut map = MapBuilder::new();
    furnish(map.room([-512, -512, 0], [512, 512, 512]));
    Map::parse(&map.build()).unwrap()
}

/// The same cases at every run.
fn seeded(cases: u32) -> Config {
    Config { rng_seed: RngSeed::Fixed(29), ..Config::with_cases(cases) }
}

fn ray(start: Vec3, end: Vec3) -> Sweep {
    Sweep::ray(start, end, BLOCKING)
}

fn player(start: Vec3, end: Vec3) -> Sweep {
    Sweep { start, end, mins: at(-15, -15, -24), maxs: at(15, 15, 32), shape: Shape::Box, mask: BLOCKING }
}

#[track_caller]
fn assert_stops(trace: Trace, end: Vec3, normal: Vec3) {
    let is_right = trace.end_pos.abs_diff_eq(end, 0.01) && trace.plane.normal.abs_diff_eq(normal, 0.001);
    assert!(is_right && trace.fraction < 1.0, "{trace:?} should stop at {end}, facing {normal}");
}

/// A map, and a table of entities as a module would hold it.
struct Scene {
    map: Map,
    world: World,
    /// Entity n is at n + 1, so that none is at address 0.
    records: Vec<SharedEntity>,
}

impl Scene {
    fn new(map: Map) -> Self {
        let mut records = vec![SharedEntity::default(); 1025];
        for (number, record) in (-1..).zip(&mut records) {
            record.state.number = number;
            record.shared.owner = NOBODY;
        }
        Self { world: World::new(&map), map, records }
    }

    fn table(&self) -> EntityTable<'_> {
        let stride = size_of::<SharedEntity>() as u32;
        EntityTable::new(bytemuck::cast_slice(&self.records), stride, stride)
    }

    fn shared(&mut self, number: usize) -> &mut EntityShared {
        &mut self.records[number + 1].shared
    }

    fn link(&mut self, number: usize) -> SharedEntity {
        self.world.link((&mut self.records[number + 1]).into()).unwrap();
        self.records[number + 1]
    }

    fn unlink(&mut self, number: usize) {
        self.world.unlink((&mut self.records[number + 1]).into()).unwrap();
    }

    /// Links a body that reaches `half` from `origin` every way.
    fn link_cube(&mut self, number: usize, origin: Vec3, half: f32) -> SharedEntity {
        let shared = self.shared(number);
        shared.mins = Vec3::splat(-half);
        shared.maxs = Vec3::splat(half);
        shared.current_origin = origin;
        shared.contents = Contents::BODY;
        self.link(number)
    }

    fn link_model(&mut self, number: usize, name: &str) {
        self.world.set_brush_model(&self.map, (&mut self.records[number + 1]).into(), name.as_bytes()).unwrap();
    }

    fn trace(&self, sweep: Sweep, pass: i32) -> Trace {
        self.world.trace(&self.map, self.table(), &sweep, pass).unwrap()
    }

    fn in_box(&self, bounds: Bounds) -> Vec<i32> {
        self.world.entities_in_box(&self.map, self.table(), bounds, &mut [0; 1024]).unwrap().into()
    }

    /// Replaces the world by what is read back from its saved form.
    fn save_and_restore(&mut self) {
        let saved = bincode::serde::encode_to_vec(&self.world, bincode::config::standard()).unwrap();
        self.world = bincode::serde::decode_from_slice(&saved, bincode::config::standard()).unwrap().0;
    }
}
