//! Mirrors, and portals that show a camera's view.

use fragbox_abi::cgame::{EntityKind, RefEntity};
use fragbox_assets::bsp::Plane;
use fragbox_assets::script::sort;
use glam::{Mat3, Quat, Vec3};

use super::Painter;
use crate::draw_list::Rect;
use crate::view::View;
use crate::world::{Face, Sight, World};

/// How far from a surface's plane its entity may stand.
const NEARBY: f32 = 64.0;
/// How many faces are tried, each against every entity.
const MAX_TRIES: usize = 256;

impl Painter<'_> {
    /// The view in the nearest portal that shows one. There is none within such a view.
    pub(super) fn view_through_portal(self, world: &World, sight: &Sight) -> Option<View> {
        let cameras = || self.scene.entities.iter().filter(|entity| entity.kind == EntityKind::PortalSurface as i32);
        if self.view.is_indirect || cameras().next().is_none() {
            return None;
        }
        let portals = sight.faces.iter().map(|&face| &world.faces[face]).filter(|face| {
            let material = self.content.materials.get(face.material);
            material.sort == sort::PORTAL && !self.is_turned_away(face, material) && self.view.may_see(face.bounds)
        });
        let (first, plane, camera) = portals.clone().take(MAX_TRIES).find_map(|face| {
            let plane = plane_of(world, face)?;
            let camera = cameras().find(|camera| plane.distance(camera.origin).abs() <= NEARBY)?;
            (is_mirror(camera) || self.is_in_range(world, face)).then_some((face, plane, camera))
        })?;
        let same_plane = portals
            .filter(|face| face.material == first.material && plane.distance(face.bounds.centre()).abs() <= NEARBY);
        let mut view = self.view_from(camera, plane);
        view.scissor = same_plane.map(|face| self.view.pixels_of(face.bounds)).fold(Rect::EMPTY, Rect::union);
        view.sees_from = camera.old_origin;
        (!view.scissor.is_empty()).then_some(view)
    }

    fn is_in_range(self, world: &World, face: &Face) -> bool {
        let range = self.content.materials.get(face.material).portal_range();
        world.vertices[face.vertices.clone()].iter().any(|corner| corner.position.distance(self.view.origin) <= range)
    }

    fn view_from(self, camera: &RefEntity, plane: Plane) -> View {
        let normal = plane.normal;
        let across = Vec3::AXES[normal.abs().min_position()].reject_from_normalized(normal).normalize_or_zero();
        let entrance = Mat3::from_cols(normal, across, normal.cross(across));
        let doorstep = camera.origin - normal * plane.distance(camera.origin);
        let (exit, arrival) = if is_mirror(camera) {
            (Mat3 { x_axis: -normal, ..entrance }, doorstep)
        } else {
            let back = -camera.axis[0].normalize_or(Vec3::X);
            let side = Quat::from_axis_angle(back, roll(camera, self.view.seconds).to_radians()) * -camera.axis[1];
            (Mat3::from_cols(back, side, back.cross(side)), camera.old_origin)
        };
        let carry = exit * entrance.transpose();
        let near = Plane { normal: -exit.x_axis, dist: -exit.x_axis.dot(arrival) };
        self.view.through(
            arrival + carry * (self.view.origin - doorstep),
            self.view.axis.map(|axis| carry * axis),
            near,
        )
    }
}

fn is_mirror(camera: &RefEntity) -> bool {
    camera.origin == camera.old_origin
}

/// In degrees. The frames say whether it moves and how fast it spins, and the skin's number where it rests.
fn roll(camera: &RefEntity, seconds: f64) -> f32 {
    match (camera.old_frame, camera.frame) {
        (0, _) => camera.skin_number as f32,
        (_, 0) => camera.skin_number as f32 + 4.0 * (3.0 * seconds).sin() as f32,
        (_, speed) => (seconds * f64::from(speed) % 360.0) as f32,
    }
}

fn plane_of(world: &World, face: &Face) -> Option<Plane> {
    face.plane.or_else(|| {
        let [a, b, c] = world.indices(face).first_chunk()?.map(|corner| world.vertices[corner as usize].position);
        let normal = (c - a).cross(b - a).try_normalize()?;
        Some(Plane { normal, dist: normal.dot(a) })
    })
}
