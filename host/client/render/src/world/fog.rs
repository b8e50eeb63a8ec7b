//! Volumes of fog.

use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Fog, Plane};
use fragbox_assets::md3::Name;
use fragbox_world::Bounds;
use glam::{Vec3, Vec4};

use super::{FogId, World};
use crate::content::{Content, Usage};

const MAX_FOGS: usize = 255;

pub struct FogVolume {
    bounds: Bounds,
    pub colour: Vec3,
    pub opaque_depth: f32,
    /// Its dot product with a point and a 1 is how deep that point lies below the surface.
    pub depth: Vec4,
}

pub(super) fn volumes(bsp: &Bsp, content: &mut Content) -> Vec<Option<FogVolume>> {
    bsp.fogs.iter().take(MAX_FOGS).map(|fog| volume(bsp, fog, content)).collect()
}

fn volume(bsp: &Bsp, fog: &Fog, content: &mut Content) -> Option<FogVolume> {
    let material = content.register_material(Name(fog.shader).as_bytes(), Usage::VertexLit);
    let look = content.materials.get(material).script.fog?;
    let sides = usize::try_from(fog.brush).map_or(&[][..], |brush| &bsp.brush_sides[bsp.brushes[brush].sides.range()]);
    let plane = |side: usize| sides.get(side).map(|side| bsp.planes[side.plane as usize]);
    let extent =
        |first: usize| Vec3::from([0, 2, 4].map(|axis| plane(first + axis).map_or(f32::MAX, |plane| plane.dist)));
    let surface = usize::try_from(fog.visible_side).ok().and_then(plane);
    Some(FogVolume {
        bounds: Bounds::new(-extent(0), extent(1)),
        colour: look.colour * content.identity_light,
        opaque_depth: look.opaque_depth.max(1.0),
        depth: surface.map_or(Vec4::W, |Plane { normal, dist }| (-normal).extend(dist)),
    })
}

impl World {
    pub fn has_fog(&self) -> bool {
        self.fogs.iter().any(Option::is_some)
    }

    pub fn fog(&self, id: FogId) -> Option<&FogVolume> {
        self.fogs.get(usize::from(id.0))?.as_ref()
    }

    pub(super) fn fog_numbered(&self, number: i32) -> Option<FogId> {
        u8::try_from(number).ok().map(FogId).filter(|&id| self.fog(id).is_some())
    }

    /// The first fog that a box reaches into.
    pub fn fog_around(&self, bounds: Bounds) -> Option<FogId> {
        let number = self.fogs.iter().position(|fog| fog.as_ref().is_some_and(|fog| fog.bounds.touches(bounds)))?;
        Some(FogId(number as u8))
    }
}
