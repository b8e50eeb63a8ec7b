//! Queues the pieces that a view may see.

use std::ops::Range;

use fragbox_abi::cgame::{EntityKind, RefEntity, RenderFlags};
use fragbox_assets::script::Sides;
use fragbox_world::Bounds;
use glam::{Mat3, Vec3};

use super::queue::{Batch, EntityRef, Geometry, Piece, Queue};
use super::{Canvas, Painter};
use crate::content::{Material, MaterialId, Model, Moment};
use crate::draw_list::{DrawList, Instance};
use crate::view::Depth;
use crate::world::{Face, World};

/// A model drops to coarser levels once its radius is under this share of half the view, as with `r_lodscale 5`.
const FULL_DETAIL: f32 = 0.2;

/// An entity, or many like it, that may be seen.
pub struct Seen<'a> {
    pub entity: &'a RefEntity,
    pub reference: EntityRef,
    pub bounds: Bounds,
    /// Of detail.
    pub level: usize,
    pub instances: Range<u32>,
}

impl Painter<'_> {
    pub(super) fn gather(self, Canvas { list, sight, statics, queue }: &mut Canvas) {
        queue.clear(self.content.materials.count());
        if let Some(world) = self.world {
            for &face in &sight.faces {
                self.queue_world_face(queue, world, face);
            }
            statics.visit(self, world, &sight.cells, list, |seen| self.queue_entity(queue, &seen));
        }
        for (number, entity) in self.scene.entities.iter().enumerate() {
            let bounds = self.bounds(entity);
            if self.shows(entity) && self.view.may_see(bounds) {
                let instances = list.add_instances([Instance::new(entity, self.light_on(entity, &self.scene.lights))]);
                let level = self.level_of_detail(entity, bounds);
                self.queue_entity(
                    queue,
                    &Seen { entity, reference: EntityRef::Scene(number), bounds, level, instances },
                );
            }
        }
        for (number, (material, corners)) in self.scene.polygons.iter().enumerate() {
            let bounds = Bounds::around(self.scene.corners[corners.clone()].iter().map(|corner| corner.position));
            if self.view.may_see(bounds) {
                self.push(queue, self.batch_around(*material, bounds), Geometry::Polygon(number), bounds.centre());
            }
        }
    }

    pub(super) fn shows(self, entity: &RefEntity) -> bool {
        !entity.flags.contains(if self.view.is_indirect {
            RenderFlags::FIRST_PERSON
        } else {
            RenderFlags::THIRD_PERSON
        })
    }

    /// A box around an entity.
    pub(super) fn bounds(self, entity: &RefEntity) -> Bounds {
        let own = match (EntityKind::new(entity.kind), self.content.models.get(entity.model)) {
            (Some(EntityKind::Model), Some(Model::Animated(levels))) => Bounds::around(
                levels[0].frames(entity).into_iter().flat_map(|frame| levels[0].md3.frames[frame].bounds),
            ),
            (Some(EntityKind::Model), Some(&Model::Inline(number))) => {
                let model = self.world.and_then(|world| world.bsp.models.get(number));
                model.map_or_else(Bounds::default, |model| Bounds::new(model.mins, model.maxs))
            }
            (Some(EntityKind::Model), None) => return Bounds::point(entity.origin).grown(16.0),
            (Some(EntityKind::Sprite), _) => return Bounds::point(entity.origin).grown(entity.radius.abs() * 1.5),
            _ => return Bounds::around([entity.origin, entity.old_origin]).grown(32.0),
        };
        let axis = Mat3::from_cols(entity.axis[0], entity.axis[1], entity.axis[2]);
        let centre = entity.origin + axis * own.centre();
        let half = axis.abs() * own.size() / 2.0;
        Bounds::new(centre - half, centre + half)
    }

    pub(super) fn level_of_detail(self, entity: &RefEntity, bounds: Bounds) -> usize {
        match self.content.models.get(entity.model) {
            Some(Model::Animated(levels)) if levels.len() > 1 => {
                let apparent = self.view.apparent_radius(bounds.centre(), bounds.size().length() / 2.0);
                (((1.0 - apparent / FULL_DETAIL) * levels.len() as f32) as usize).min(levels.len() - 1)
            }
            _ => 0,
        }
    }

    /// For triangles in the world's own coordinates.
    fn batch(self, material: MaterialId) -> Batch {
        let moment = Moment { seconds: self.view.seconds, ..Moment::default() };
        Batch { material, fog: None, instances: DrawList::IN_PLACE, moment, depth: Depth::True, is_resident: false }
    }

    fn batch_around(self, material: MaterialId, bounds: Bounds) -> Batch {
        Batch { fog: self.world.and_then(|world| world.fog_around(bounds)), ..self.batch(material) }
    }

    fn entity_batch(self, material: MaterialId, Seen { entity, bounds, instances, .. }: &Seen) -> Batch {
        let mut moment = Moment { seconds: self.view.seconds - f64::from(entity.shader_time), ..Moment::default() };
        if self.content.materials.get(material).follows_entity {
            moment.entity_colour = entity.colour;
            moment.entity_scroll = entity.tex_coord;
        }
        let depth = if entity.flags.contains(RenderFlags::DEPTH_HACK) { Depth::Squeezed } else { Depth::True };
        Batch { instances: instances.clone(), moment, depth, ..self.batch_around(material, *bounds) }
    }

    fn push(self, queue: &mut Queue, batch: Batch, geometry: Geometry, at: Vec3) {
        let material = self.content.materials.get(batch.material);
        queue.push(Piece { batch, geometry }, material, at.distance(self.view.origin));
    }

    fn queue_world_face(self, queue: &mut Queue, world: &World, number: usize) {
        let face = &world.faces[number];
        let material = self.content.materials.get(face.material);
        let keeps_still = material.script.deforms.is_empty();
        if face.vertices.is_empty()
            || keeps_still && (self.is_turned_away(face, material) || !self.view.may_see(face.bounds))
        {
            return;
        }
        let batch = self.batch(face.material);
        let at = face.bounds.centre();
        if material.script.sky.is_some() {
            self.push(queue, Batch { depth: Depth::Sky, ..batch }, Geometry::Sky(self.view.pixels_of(face.bounds)), at);
        } else {
            self.push(queue, for_face(batch, face, material), Geometry::Face(number), at);
        }
    }

    pub(super) fn is_turned_away(self, face: &Face, material: &Material) -> bool {
        // Map compilers let a face's corners stray this far from its plane.
        const SLACK: f32 = 8.0;
        face.plane.is_some_and(|plane| match material.script.sides {
            Sides::Front => plane.distance(self.view.origin) < -SLACK,
            Sides::Back => plane.distance(self.view.origin) > SLACK,
            Sides::Both => false,
        })
    }

    fn queue_entity(self, queue: &mut Queue, seen: &Seen) {
        if queue.room() == 0 {
            return;
        }
        let &Seen { entity, reference, level, .. } = seen;
        let (materials, models) = (&self.content.materials, &self.content.models);
        let own = materials.of_handle(entity.shader);
        let shape_material = match (EntityKind::new(entity.kind), models.get(entity.model)) {
            (Some(EntityKind::Model), Some(Model::Animated(levels))) => {
                for (number, part) in levels[level].parts.iter().enumerate() {
                    let material = if entity.shader == 0 { models.material(part, entity) } else { own };
                    let geometry = Geometry::Part { entity: reference, level, part: number };
                    self.push(queue, self.entity_batch(material, seen), geometry, entity.origin);
                }
                return;
            }
            (Some(EntityKind::Model), Some(&Model::Inline(number))) => {
                return self.queue_inline_model(queue, seen, number);
            }
            (Some(EntityKind::PortalSurface) | None, _) => return,
            (Some(EntityKind::Model | EntityKind::Beam), _) => MaterialId::GLOW,
            _ => own,
        };
        let batch = Batch { instances: DrawList::IN_PLACE, ..self.entity_batch(shape_material, seen) };
        self.push(queue, batch, Geometry::Shape(reference), seen.bounds.centre());
    }

    fn queue_inline_model(self, queue: &mut Queue, seen: &Seen, number: usize) {
        let Some((world, model)) = self.world.and_then(|world| Some((world, world.bsp.models.get(number)?))) else {
            return;
        };
        for number in model.surfaces.range().take(queue.room()) {
            let face = &world.faces[number];
            let material = self.content.materials.get(face.material);
            if material.script.sky.is_some() {
                queue.pass_over();
            } else {
                let batch = for_face(self.entity_batch(face.material, seen), face, material);
                self.push(queue, batch, Geometry::Face(number), seen.bounds.centre());
            }
        }
    }
}

fn for_face(batch: Batch, face: &Face, material: &Material) -> Batch {
    Batch { fog: face.fog, is_resident: material.turning().is_none(), ..batch }
}
