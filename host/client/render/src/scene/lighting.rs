//! The light that falls on a model.

use fragbox_abi::cgame::{RefEntity, RenderFlags};
use glam::Vec3;

use super::Painter;
use crate::{Light, PointLight};

/// For models that stand in no map, or in one with no light grid.
const STUDIO: PointLight =
    PointLight { ambient: Vec3::splat(150.0), directed: Vec3::splat(150.0), direction: Vec3::new(0.429, 0.286, 0.857) };
/// Added to all ambient light, so that nothing is quite black.
const LEAST: f32 = 32.0;
/// A dynamic light is this strong at its radius, and no stronger than at this distance.
const FALLOFF: f32 = 16.0;

impl Painter<'_> {
    pub(super) fn light_on(self, entity: &RefEntity, lights: &[Light]) -> PointLight {
        let full = self.content.identity_light;
        let at =
            if entity.flags.contains(RenderFlags::LIGHTING_ORIGIN) { entity.lighting_origin } else { entity.origin };
        let studio = PointLight { ambient: STUDIO.ambient * full, directed: STUDIO.directed * full, ..STUDIO };
        let PointLight { ambient, mut directed, direction } =
            self.world.and_then(|world| world.grid.at(at)).unwrap_or(studio);
        let mut towards = direction * directed.length();
        for light in lights {
            let (direction, distance) = (light.origin - at).normalize_and_length();
            let strength = FALLOFF * (light.radius / distance.max(FALLOFF)).powi(2);
            directed += light.colour * strength;
            towards += direction * strength;
        }
        let ambient = (ambient + LEAST * full).min(Vec3::splat(255.0 * full));
        PointLight { ambient, directed, direction: towards.normalize_or_zero() }
    }
}
