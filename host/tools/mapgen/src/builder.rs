//! The description of a map.

use fragbox_world::Bounds;
use glam::Vec3;

use crate::compile::compile;
use crate::light::Light;
use crate::{Brush, Entity, Heading, Material, Point, between, vector};

/// The most that one stair rises. A player can walk up 18.
const STAIR_RISE: f32 = 16.0;

/// A map under construction. Boxes are given by any two opposite corners.
///
/// With no room at all, the map is an open void that reaches 4096 units beyond its brushes.
#[derive(Clone, Debug)]
pub struct MapBuilder {
    pub(crate) rooms: Vec<Bounds>,
    pub(crate) area_portals: Vec<Bounds>,
    pub(crate) lights: Vec<Light>,
    pub(crate) world: Entity,
    pub(crate) entities: Vec<Entity>,
}

impl Default for MapBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl MapBuilder {
    /// A map with nothing in it.
    pub fn new() -> Self {
        let world = Entity::new("worldspawn");
        Self { rooms: Vec::new(), area_portals: Vec::new(), lights: Vec::new(), world, entities: Vec::new() }
    }

    /// Carves out open space. Its floor, walls and ceiling lie just outside the box.
    pub fn room(&mut self, a: Point, b: Point) -> &mut Self {
        self.rooms.push(between(a, b));
        self
    }

    /// Adds a solid block.
    pub fn block(&mut self, a: Point, b: Point) -> &mut Self {
        self.add(Brush::block(a, b))
    }

    /// Adds a solid wedge that rises from the bottom of a box to its top.
    pub fn ramp(&mut self, a: Point, b: Point, uphill: Heading) -> &mut Self {
        self.add(Brush::ramp(a, b, uphill))
    }

    /// Adds equal stairs, none over 16 units high, that rise from the bottom of a box to its top.
    pub fn stairs(&mut self, a: Point, b: Point, uphill: Heading) -> &mut Self {
        let (bounds, uphill) = (between(a, b), uphill.vector());
        let count = (bounds.size().z / STAIR_RISE).ceil();
        let stair = bounds.size() / count;
        for number in (0..count as u32).map(|number| number as f32) {
            let setback = uphill * stair * number;
            let mins = bounds.mins + setback.max(Vec3::ZERO) + Vec3::Z * stair.z * number;
            let maxs = (bounds.maxs + setback.min(Vec3::ZERO)).with_z(mins.z + stair.z);
            self.add(Brush::filling(Bounds::new(mins, maxs)));
        }
        self
    }

    /// Adds any brush: a liquid, a slick floor, a cut block.
    pub fn add(&mut self, brush: Brush) -> &mut Self {
        self.world.add(brush);
        self
    }

    /// Adds a curved surface, as [`Entity::patch`] does.
    pub fn patch<const WIDTH: usize>(&mut self, rows: &[[Point; WIDTH]], material: Material) -> &mut Self {
        self.world.patch(rows, material);
        self
    }

    /// Divides two areas at the middle of a thin box that fills the passage between them. A door there opens it.
    pub fn area_portal(&mut self, a: Point, b: Point) -> &mut Self {
        self.area_portals.push(between(a, b));
        self.add(Brush::block(a, b).of(Material::AREA_PORTAL))
    }

    /// Adds a light that fades to nothing at `range`. A map with no light is evenly lit, and builds faster.
    pub fn light(&mut self, origin: Point, colour: [u8; 3], range: u16) -> &mut Self {
        self.lights.push(Light { origin: vector(origin), colour: colour.map(f32::from).into(), range: range.into() });
        self
    }

    /// The `worldspawn` entity, for keys such as `message` and `gravity`.
    pub fn worldspawn(&mut self) -> &mut Entity {
        &mut self.world
    }

    /// Adds an entity, to be given its keys and brushes.
    pub fn entity(&mut self, classname: &str) -> &mut Entity {
        self.entities.push_mut(Entity::new(classname))
    }

    /// The `.bsp` file. The same description always gives the same bytes.
    pub fn build(&self) -> Vec<u8> {
        compile(self).lumps.to_bytes()
    }

    /// The same as a Quake map (BSP 29) that only a server can use: it has hulls and visibility, but no faces, and its
    /// patches are left out.
    pub fn build_quake(&self) -> Vec<u8> {
        crate::quake::compile(self).to_bytes()
    }

    /// A pk3 that holds `maps/NAME.bsp` and its textures.
    pub fn build_pk3(&self, name: &str) -> Vec<u8> {
        let compiled = compile(self);
        let mut files = vec![(format!("maps/{name}.bsp"), compiled.lumps.to_bytes())];
        for material in compiled.materials.into_iter().filter(|material| material.is_drawn()) {
            let path = format!("{}.tga", material.texture_name());
            if files.iter().all(|(known, _)| *known != path) {
                files.push((path, material.texture()));
            }
        }
        fragbox_assets::write_pk3(files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())))
            .expect("the names are distinct, and memory takes any write")
    }
}
