//! Turns a description into the tables of a `.bsp` file.

use fragbox_assets::bsp::{self, BrushSide, Leaf, Lumps, Model, Node, Plane, Span};
use fragbox_world::Bounds;
use glam::Vec3;

use crate::brush::Face;
use crate::light::{GRID_SIZE, Lighting};
use crate::space::Space;
use crate::surfaces::append;
use crate::{Brush, Entity, MapBuilder, Material};

/// How far the open space of a map with no rooms reaches beyond its brushes.
const VOID: f32 = 4096.0;

#[derive(Default)]
pub(crate) struct Compiled {
    pub lumps: Lumps,
    /// One for each shader.
    pub materials: Vec<Material>,
}

/// The world's shape.
pub(crate) struct Layout {
    pub space: Space,
    /// The walls, and then what was put inside.
    pub brushes: Vec<Brush>,
}

impl Layout {
    pub fn of(map: &MapBuilder) -> Self {
        let has_walls = !map.rooms.is_empty();
        let void = [map.world.bounds().unwrap_or_default().grown(VOID)];
        let space = Space::new(if has_walls { &map.rooms } else { &void }, &map.area_portals);
        let walls =
            space.cells.iter().filter(|cell| has_walls && !cell.is_open).map(|cell| Brush::filling(cell.bounds));
        Self { brushes: walls.chain(map.world.brushes.iter().cloned()).collect(), space }
    }
}

/// The entity text. Each entity with a shape gets the next inline model, which `add_model` is to make.
pub(crate) fn number_models(map: &MapBuilder, world: &Entity, mut add_model: impl FnMut(&Entity, Bounds)) -> String {
    let (mut text, mut models) = (world.to_string(), 0);
    for mut entity in map.entities.iter().cloned() {
        if let Some(bounds) = entity.bounds() {
            models += 1;
            add_model(entity.set("model", format_args!("*{models}")), bounds);
        }
        text += &entity.to_string();
    }
    text
}

pub(crate) fn compile(map: &MapBuilder) -> Compiled {
    let Layout { space, brushes } = Layout::of(map);
    let wall_faces = if map.rooms.is_empty() { Vec::new() } else { wall_faces(&space) };

    let mut lighting = Lighting::new(&map.lights, &brushes);
    let mut compiled = Compiled::default();
    compiled.shader(Material::WALL);
    compiled.add_model(&map.world, &brushes, wall_faces, space.bounds(), &mut lighting);
    compiled.add_tree(&space, &brushes);

    let mut world = map.world.clone();
    if lighting.has_lights() {
        world.set("gridsize", format_args!("{GRID_SIZE} {GRID_SIZE} {GRID_SIZE}"));
        compiled.lumps.light_grid = lighting.grid(space.bounds());
    }
    let text = number_models(map, &world, |entity, bounds| {
        compiled.add_model(entity, &entity.brushes, Vec::new(), bounds, &mut lighting);
    });
    compiled.lumps.entities = text.into();
    compiled.lumps.lightmaps = lighting.pages;
    compiled
}

/// The parts of the solid cells' faces that open cells touch.
fn wall_faces(space: &Space) -> Vec<Face> {
    let mut faces = Vec::new();
    for (number, cell) in space.cells.iter().enumerate().filter(|(_, cell)| cell.is_open) {
        for (_, shared) in space.neighbours(number).filter(|&(other, _)| !space.cells[other].is_open) {
            let axis = shared.size().min_position();
            let inward = Vec3::AXES[axis] * (cell.bounds.centre() - shared.mins).signum();
            let material = if inward == Vec3::Z { Material::FLOOR } else { Material::WALL };
            faces.extend(Brush::filling(shared).of(material).faces().filter(|face| face.normal == inward));
        }
    }
    faces
}

fn whole_units(bounds: Bounds) -> ([i32; 3], [i32; 3]) {
    (bounds.mins.floor().as_ivec3().into(), bounds.maxs.ceil().as_ivec3().into())
}

impl Compiled {
    pub fn shader(&mut self, material: Material) -> u32 {
        let index = self.materials.iter().position(|&known| known == material).unwrap_or_else(|| {
            self.materials.push(material);
            self.lumps.shaders.push(material.shader());
            self.materials.len() - 1
        });
        index as u32
    }

    /// Planes are stored in opposite pairs, as tools expect.
    fn plane(&mut self, plane: Plane) -> u32 {
        // Adding zero turns -0 into 0.
        let tidy = |plane: Plane| Plane { normal: plane.normal + 0.0, dist: plane.dist + 0.0 };
        let planes = &mut self.lumps.planes;
        let known = planes.iter().position(|&known| known == plane);
        known.map_or_else(|| append(planes, [plane, plane.reversed()].map(tidy)).first, |index| index as u32)
    }

    fn add_brush(&mut self, brush: &Brush) -> bsp::Brush {
        let shader = self.shader(brush.material);
        let sides: Vec<_> = brush.sides().map(|side| BrushSide { plane: self.plane(side), shader }).collect();
        bsp::Brush { sides: append(&mut self.lumps.brush_sides, sides), shader }
    }

    /// `brushes` collide. `faces` and the entity's own brushes are drawn. Its patches do both.
    fn add_model(
        &mut self,
        entity: &Entity,
        brushes: &[Brush],
        faces: Vec<Face>,
        bounds: Bounds,
        lighting: &mut Lighting,
    ) {
        let first_surface = self.lumps.surfaces.len();
        let drawn = entity.brushes.iter().filter(|brush| brush.material.is_drawn());
        for face in faces.into_iter().chain(drawn.flat_map(Brush::faces)) {
            self.add_face(&face, lighting);
        }
        for patch in &entity.patches {
            self.add_patch(patch, lighting);
        }
        let brushes: Vec<_> = brushes.iter().map(|brush| self.add_brush(brush)).collect();
        self.lumps.models.push(Model {
            mins: bounds.mins,
            maxs: bounds.maxs,
            surfaces: Span::from(first_surface..self.lumps.surfaces.len()),
            brushes: append(&mut self.lumps.brushes, brushes),
        });
    }

    /// Lists all that has been added so far, which is the world, in the leaves that it touches.
    fn add_tree(&mut self, space: &Space, brushes: &[Brush]) {
        for split in &space.splits {
            let plane = self.plane(Plane { normal: Vec3::AXES[split.axis], dist: split.at });
            let (mins, maxs) = whole_units(split.bounds);
            self.lumps.nodes.push(Node { plane, children: split.children.map(i32::from), mins, maxs });
        }
        let brushes: Vec<_> = brushes.iter().map(|brush| brush.bounds).collect();
        let surfaces: Vec<_> = self.lumps.surfaces.iter().map(|surface| self.surface_bounds(surface)).collect();
        for ((number, cell), area) in (0..).zip(&space.cells).zip(space.areas()) {
            let list = |lump: &mut Vec<u32>, all: &[Bounds]| {
                append(lump, (0..).zip(all).filter(|(_, bounds)| bounds.touches(cell.bounds)).map(|(index, _)| index))
            };
            let (mins, maxs) = whole_units(cell.bounds);
            self.lumps.leaves.push(Leaf {
                cluster: if cell.is_open { number } else { -1 },
                area,
                mins,
                maxs,
                surfaces: list(&mut self.lumps.leaf_surfaces, if cell.is_open { &surfaces } else { &[] }),
                brushes: list(&mut self.lumps.leaf_brushes, &brushes),
            });
        }
        self.lumps.visibility = space.visibility();
    }
}
