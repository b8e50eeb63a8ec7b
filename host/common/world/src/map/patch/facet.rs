//! One flat piece of a patch, fenced in by borders and bevels.

use fragbox_assets::bsp::Plane;
use glam::Vec3;
use smallvec::SmallVec;

use super::outline::{edges, outline};
use super::planes::{Facing, PlaneId, Planes, SAME_DIRECTION, matches};
use super::{NEAR, TooIntricate};
use crate::Bounds;

/// The surface and 26 borders.
const MAX_SIDES: usize = 27;
const AXES: [Vec3; 6] = [Vec3::NEG_X, Vec3::X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z];

#[doc(alias = "facet_t")]
pub(in crate::map) struct Facet {
    /// The surface, the borders, the bevels and last the back, all facing out.
    pub sides: Vec<Plane>,
    /// A bit for each side that faces the other way in the patch's list.
    pub reversed: u32,
    pub bounds: Bounds,
}

impl Facet {
    /// `None` if a plane is missing, or the borders do not enclose a piece of the surface.
    pub(super) fn new(
        planes: &mut Planes,
        surface: Option<PlaneId>,
        borders: &[Option<PlaneId>],
        corners: &[Vec3],
    ) -> Result<Option<Self>, TooIntricate> {
        let borders: Option<SmallVec<[_; 4]>> =
            borders.iter().map(|&border| facing_away(planes, border?, corners)).collect();
        let (Some(surface), Some(borders)) = (surface, borders) else { return Ok(None) };
        let Some(outline) = outline(planes[surface], borders.iter().map(|&border| planes.facing(border))) else {
            return Ok(None);
        };
        let bounds = Bounds::around(outline.iter().copied());
        let mut facet = Self { sides: Vec::with_capacity(MAX_SIDES), reversed: 0, bounds };
        facet.add(planes, Facing { plane: surface, is_reversed: false });
        for border in borders {
            facet.add(planes, border);
        }
        facet.add_bevels(planes, &outline)?;
        facet.add(planes, Facing { plane: surface, is_reversed: true });
        Ok(Some(facet))
    }

    fn add(&mut self, planes: &Planes, side: Facing) {
        if self.sides.len() < MAX_SIDES {
            self.reversed |= u32::from(side.is_reversed) << self.sides.len();
            self.sides.push(planes.facing(side));
        }
    }

    fn has(&self, plane: Plane) -> bool {
        self.sides.iter().any(|&side| matches(side, plane))
    }

    /// Bevels keep a box from catching on corners that grow long when the sides are pushed out.
    #[doc(alias = "CM_AddFacetBevels")]
    fn add_bevels(&mut self, planes: &mut Planes, outline: &[Vec3]) -> Result<(), TooIntricate> {
        for normal in AXES {
            let face = Plane { normal, dist: normal.dot(self.bounds.mins).max(normal.dot(self.bounds.maxs)) };
            if !self.has(face) {
                let bevel = planes.find_or_add(face)?;
                self.add(planes, bevel);
            }
        }
        for candidate in edges(outline).flat_map(edge_planes) {
            if outline.iter().all(|&corner| candidate.distance(corner) <= NEAR) && !self.has(candidate) {
                let bevel = planes.find_or_add(candidate)?;
                if outline.iter().any(|&corner| planes.facing(bevel).distance(corner) < -NEAR) {
                    self.add(planes, bevel);
                }
            }
        }
        Ok(())
    }
}

/// A border turned away from the facet; `None` if the whole facet lies on it.
fn facing_away(planes: &Planes, plane: PlaneId, corners: &[Vec3]) -> Option<Facing> {
    let mut distances = corners.iter().map(|&corner| planes[plane].distance(corner));
    let is_any_behind = distances.clone().any(|distance| distance < -NEAR);
    (is_any_behind || distances.any(|distance| distance > NEAR))
        .then_some(Facing { plane, is_reversed: !is_any_behind })
}

/// The planes that hold a slanting edge and lie along an axis.
fn edge_planes((corner, next): (Vec3, Vec3)) -> impl Iterator<Item = Plane> {
    let direction = |vector: Vec3| (vector.length() >= 0.5).then(|| vector.normalize());
    let along = direction(corner - next).filter(|along| (along.abs() - 1.0).abs().min_element() >= SAME_DIRECTION);
    let normals = AXES.into_iter().filter_map(move |axis| direction(along?.cross(axis)));
    normals.map(move |normal| Plane { normal, dist: corner.dot(normal) })
}
