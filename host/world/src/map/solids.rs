//! Everything that collides: brushes, and the facets of patches.

use std::ops::Range;

use fragbox_abi::{self as abi, Contents, SurfaceFlags, Trace};
use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Brush, Plane, Span, SurfaceKind};
use glam::Vec3;

use super::MapError;
use super::bvh::Item;
use super::hull::{Hull, Meeting, Sides};
use super::patch::{self, Budget, Facet};
use crate::Bounds;
use crate::sweep::{GAP, Motion};

#[derive(Debug)]
struct Solid {
    /// Its hull, in [`Solids::sides`].
    groups: Span,
    contents: Contents,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Brush,
    Facet(FacetInfo),
}

/// Side 0 of a facet is its surface.
#[derive(Debug)]
struct FacetInfo {
    back: u8,
    /// As [`Hull::pierce`] takes it.
    reversed: u32,
    /// In [`Solids::patch_bounds`].
    patch: u32,
}

/// The solids of all models. Brushes keep their numbers, and facets follow in the order of their surfaces.
#[derive(Debug, Default)]
pub(super) struct Solids {
    solids: Vec<Solid>,
    sides: Vec<Sides>,
    /// One for each lane of `sides`.
    side_flags: Vec<SurfaceFlags>,
    patch_bounds: Vec<Bounds>,
}

/// What is needed of the solids only while the map is being built.
#[derive(Default)]
pub(super) struct Inventory {
    /// One for each solid.
    pub items: Vec<Item>,
    /// The solids of each surface.
    pub facets: Vec<Span>,
}

impl Solids {
    pub fn new(bsp: &Bsp) -> Result<(Self, Inventory), MapError> {
        let (mut solids, mut inventory) = (Self::default(), Inventory::default());
        let mut planes = Vec::new();
        for brush in &bsp.brushes {
            inventory.items.push(solids.add_brush(bsp, brush, &mut planes));
        }
        let mut budget = Budget::default();
        for (number, surface) in bsp.surfaces.iter().enumerate() {
            let (first, shader) = (solids.len(), &bsp.shaders[surface.shader as usize]);
            if surface.kind == SurfaceKind::PATCH && !shader.contents.is_empty() {
                let patch = patch::build(&bsp.vertices[surface.vertices.range()], surface.patch_size, &mut budget)
                    .map_err(|cause| MapError(format!("patch {number} {cause}")))?;
                for facet in &patch.facets {
                    inventory.items.push(solids.add_facet(facet, shader.contents, shader.surface_flags));
                }
                solids.patch_bounds.push(patch.bounds);
            }
            inventory.facets.push(Span::from(first..solids.len()));
        }
        Ok((solids, inventory))
    }

    fn add_brush(&mut self, bsp: &Bsp, brush: &Brush, planes: &mut Vec<Plane>) -> Item {
        let sides = &bsp.brush_sides[brush.sides.range()];
        planes.clear();
        planes.extend(sides.iter().map(|side| bsp.planes[side.plane as usize]));
        self.side_flags.extend(sides.iter().map(|side| bsp.shaders[side.shader as usize].surface_flags));
        let (bounds, contents) = match planes[..] {
            [left, right, near, far, bottom, top, ..] => (
                Bounds::new(-Vec3::new(left.dist, near.dist, bottom.dist), Vec3::new(right.dist, far.dist, top.dist)),
                bsp.shaders[brush.shader as usize].contents,
            ),
            _ => (Bounds::default(), Contents::empty()),
        };
        // The gap, and as much again for rounding.
        self.add(planes, bounds.grown(2.0 * GAP), contents, Kind::Brush)
    }

    fn add_facet(&mut self, facet: &Facet, contents: Contents, flags: SurfaceFlags) -> Item {
        self.side_flags.extend(facet.sides.iter().map(|_| flags));
        let (back, patch) = (facet.sides.len() as u8 - 1, self.patch_bounds.len() as u32);
        // A facet's bevels may be merged with planes that are slightly off its outline.
        self.add(
            &facet.sides,
            facet.bounds.grown(1.0),
            contents,
            Kind::Facet(FacetInfo { back, reversed: facet.reversed, patch }),
        )
    }

    fn add(&mut self, planes: &[Plane], bounds: Bounds, contents: Contents, kind: Kind) -> Item {
        let first = self.sides.len();
        self.sides.extend(planes.chunks(4).map(Sides::new));
        self.side_flags.resize(4 * self.sides.len(), SurfaceFlags::empty());
        self.solids.push(Solid { groups: Span::from(first..self.sides.len()), contents, kind });
        Item::new(self.len() as u32 - 1, bounds, contents)
    }

    pub fn len(&self) -> usize {
        self.solids.len()
    }

    #[inline]
    pub fn is_facet(&self, solid: u32) -> bool {
        matches!(self.solids[solid as usize].kind, Kind::Facet(_))
    }

    #[inline]
    fn hull(&self, solid: &Solid) -> Hull<'_> {
        Hull(&self.sides[solid.groups.first as usize..][..solid.groups.count as usize])
    }

    /// The contents of those of some brushes that hold a point.
    #[inline]
    pub fn contents_at(&self, brushes: Range<usize>, point: Vec3) -> Contents {
        let holding = self.solids[brushes].iter().filter(|brush| self.hull(brush).contains(point));
        holding.map(|brush| brush.contents).collect()
    }

    /// How a shape meets one solid, whatever else is in its way.
    #[inline]
    pub fn meet(&self, solid: u32, motion: &Motion) -> Option<Meeting> {
        let solid = &self.solids[solid as usize];
        match &solid.kind {
            Kind::Brush => self.hull(solid).sweep(motion),
            Kind::Facet(facet) => self.meet_facet(self.hull(solid), facet, motion),
        }
    }

    // Inlined, its set-up would be hoisted into every trace.
    #[inline(never)]
    fn meet_facet(
        &self,
        hull: Hull,
        &FacetInfo { back, reversed, patch }: &FacetInfo,
        motion: &Motion,
    ) -> Option<Meeting> {
        let is_ray = motion.is_point() && !motion.is_still();
        let meeting = if is_ray { hull.pierce(motion, reversed) } else { hull.sweep(motion) }?;
        // A facet has one face: a shape that moves from behind it or within it passes through.
        let counts = match meeting {
            Meeting::Enters { side, .. } => side != u32::from(back),
            Meeting::Stuck => motion.is_still(),
            Meeting::Leaves => false,
        };
        (counts && self.patch_bounds[patch as usize].grown(GAP).touches(motion.bounds())).then_some(meeting)
    }

    /// Adds a meeting to the result so far.
    #[inline(always)]
    pub fn record(&self, solid: u32, meeting: Meeting, motion: &Motion, trace: &mut Trace) {
        let solid = &self.solids[solid as usize];
        let Some(side) = record(meeting, solid.contents, trace) else { return };
        let hull = self.hull(solid);
        trace.surface_flags = self.side_flags[4 * solid.groups.first as usize + side as usize];
        trace.plane = reported_plane(hull.side(side));
        if let Kind::Facet(_) = solid.kind {
            trace.plane.dist = hull.pushed_out_dist(side, motion);
        }
    }
}

/// Adds all of a meeting to the result but its face. Gives the side that was hit, if that is now the nearest.
#[inline(always)]
pub(super) fn record(meeting: Meeting, contents: Contents, trace: &mut Trace) -> Option<u32> {
    match meeting {
        Meeting::Enters { side, fraction, crossing } if fraction < trace.fraction && crossing <= trace.fraction => {
            (trace.fraction, trace.contents) = (fraction, contents);
            return Some(side);
        }
        Meeting::Enters { .. } => {}
        Meeting::Leaves => trace.start_solid = 1,
        Meeting::Stuck => *trace = Trace { all_solid: 1, start_solid: 1, fraction: 0.0, contents, ..*trace },
    }
    None
}

#[inline]
pub(super) fn reported_plane(Plane { normal, dist }: Plane) -> abi::Plane {
    let sign_bits = normal.cmplt(Vec3::ZERO).bitmask() as u8;
    abi::Plane { normal, dist, kind: positive_axis(normal).unwrap_or(3), sign_bits, padding: [0; 2] }
}

/// Which of +x, +y and +z a normal is.
#[inline]
pub(super) fn positive_axis(normal: Vec3) -> Option<u8> {
    let axes = normal.cmpeq(Vec3::ONE).bitmask();
    (axes != 0).then(|| axes.trailing_zeros() as u8)
}
