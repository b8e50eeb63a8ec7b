//! Draws a run of pieces that are alike, then the light and the fog on them.

use fragbox_abi::cgame::RefEntity;
use fragbox_assets::script::Sides;
use fragbox_world::Bounds;
use glam::{Vec3, Vec4};

use super::queue::{Batch, EntityRef, Geometry, Piece};
use super::{Painter, Statics, turning};
use crate::content::{Material, Model};
use crate::draw_list::{DrawList, Mesh, Rect, Uniforms};
use crate::pipeline::{MAX_LAYERS, PipelineId};
use crate::world::World;

impl Painter<'_> {
    pub(super) fn emit(self, list: &mut DrawList, statics: &Statics, run: &[Piece]) {
        let batch = &run[0].batch;
        let material = self.content.materials.get(batch.material);
        let Some(&instance) = list.instances.get(batch.instances.start as usize) else {
            return;
        };
        if list.is_full() {
            return;
        }
        let mut uniforms = self.uniforms(batch);
        if let Geometry::Sky(_) = run[0].geometry {
            let areas =
                run.iter().filter_map(|piece| if let Geometry::Sky(area) = piece.geometry { Some(area) } else { None });
            return self.draw_sky(list, material, areas.fold(Rect::EMPTY, Rect::union), &mut uniforms, batch.moment);
        }
        let first_index = list.next_index();
        for piece in run {
            let first = (list.vertices.len(), list.indices.len());
            self.add_triangles(list, statics, piece);
            if let Some(how) = material.turning() {
                turning::turn(list, first, how, self.view, &instance);
            }
        }
        let mesh = self.finish_mesh(list, batch, material, first_index);
        material.draw(list, &mesh, &mut uniforms, batch.moment);
        let Some(world) = self.world else { return };
        if let Some(passes) = material.light_passes
            && batch.is_resident
            && batch.instances.len() == 1
        {
            self.draw_lights(list, world, run, passes, &mut uniforms);
        }
        if let Some((pass, fog)) = material.fog_pass.zip(batch.fog.and_then(|fog| world.fog(fog))) {
            uniforms.layers[0].tint = fog.colour.extend(1.0);
            list.draw(pass, [None; MAX_LAYERS], &mesh, &uniforms);
        }
    }

    fn uniforms(self, batch: &Batch) -> Uniforms {
        let eye = self.view.origin;
        let fog = self.world.zip(batch.fog).and_then(|(world, fog)| world.fog(fog));
        let fog_depth = fog.map_or(Vec4::W, |fog| fog.depth);
        Uniforms {
            clip_from_world: self.view.clip_from_world(batch.depth),
            eye: eye.extend(fog_depth.dot(eye.extend(1.0))),
            fog_distance: fog.map_or(Vec4::ZERO, |fog| self.view.ahead() / fog.opaque_depth),
            fog_depth,
            ..Uniforms::default()
        }
    }

    /// The mesh of the triangles from `first` on. Turning them over spares a second set of pipelines for back faces.
    fn finish_mesh(self, list: &mut DrawList, batch: &Batch, material: &Material, first: u32) -> Mesh {
        if (material.script.sides == Sides::Back) != self.view.is_mirrored() {
            for triangle in list.indices[first as usize..].as_chunks_mut::<3>().0.iter_mut() {
                triangle.reverse();
            }
        }
        let indices = first..list.next_index();
        let instances = batch.instances.clone();
        Mesh { is_resident: batch.is_resident, indices, instances, scissor: self.view.scissor }
    }

    fn add_triangles(self, list: &mut DrawList, statics: &Statics, Piece { batch, geometry }: &Piece) {
        let entity_at = |reference| -> &RefEntity {
            match reference {
                EntityRef::Scene(number) => &self.scene.entities[number],
                EntityRef::StaticKind(number) => statics.kind(number),
            }
        };
        match (*geometry, self.world) {
            (Geometry::Face(face), Some(world)) if batch.is_resident => {
                list.add_resident(world.indices(&world.faces[face]))
            }
            (Geometry::Face(face), Some(world)) => {
                let face = &world.faces[face];
                let indices = world.indices(face).iter().map(|index| index - face.vertices.start as u32);
                list.add(world.vertices[face.vertices.clone()].iter().copied(), indices);
            }
            (Geometry::Part { entity, level, part }, _) => {
                let entity = entity_at(entity);
                if let Some(Model::Animated(levels)) = self.content.models.get(entity.model) {
                    levels[level].parts[part].add_to(list, levels[level].frames(entity), entity.back_lerp);
                }
            }
            (Geometry::Shape(_), _) if !list.has_room_for_quad() => {}
            (Geometry::Shape(entity), _) => super::shapes::add(list, entity_at(entity), self.view),
            (Geometry::Polygon(polygon), _) => {
                let corners = &self.scene.corners[self.scene.polygons[polygon].1.clone()];
                let fan = (0..3 * (corners.len() as u32 - 2)).map(|at| if at % 3 == 0 { 0 } else { at / 3 + at % 3 });
                list.add(corners.iter().copied(), fan);
            }
            (Geometry::Face(_), None) | (Geometry::Sky(_), _) => {}
        }
    }

    /// Draws each light on the faces that it reaches, and only over the pixels that it can change.
    fn draw_lights(
        self,
        list: &mut DrawList,
        world: &World,
        run: &[Piece],
        passes: [PipelineId; 2],
        uniforms: &mut Uniforms,
    ) {
        let batch = &run[0].batch;
        let instance = list.instances[batch.instances.start as usize];
        for light in &self.scene.lights {
            let around = |centre: Vec3, half: Vec3| Bounds::new(centre - half, centre + half);
            let half = Vec3::new(0.5, 0.5, 1.0) * light.radius;
            let local = around(instance.local_point(light.origin), instance.axis.transpose().abs() * half);
            let first = list.next_index();
            let mut lit = Bounds::EMPTY;
            for piece in run {
                if let Geometry::Face(face) = piece.geometry
                    && world.faces[face].bounds.touches(local)
                {
                    list.add_resident(world.indices(&world.faces[face]));
                    lit = lit.union(world.faces[face].bounds);
                }
            }
            if list.next_index() == first {
                continue;
            }
            let material = self.content.materials.get(batch.material);
            let mut reach = around(light.origin, half);
            if batch.instances == DrawList::IN_PLACE && material.script.deforms.is_empty() {
                reach = Bounds::new(reach.mins.max(lit.mins), reach.maxs.min(lit.maxs));
            }
            let mesh = Mesh { scissor: self.view.pixels_of(reach), ..self.finish_mesh(list, batch, material, first) };
            uniforms.layers[0].coordinates[0] = light.origin.extend(light.radius);
            uniforms.layers[0].tint = light.colour.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0);
            list.draw(passes[usize::from(light.is_additive)], [None; MAX_LAYERS], &mesh, uniforms);
        }
    }
}
