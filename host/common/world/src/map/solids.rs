//! Everything that collides: brushes, and the facets of patches.

use std::ops::Range;

use fragbox_abi::{self as abi, Contents, SurfaceFlags, Trace};
use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Brush, BrushSide, Plane, Span, SurfaceKind};
use glam::{Vec3, Vec3A};

use super::MapError;
use super::bvh::Item;
use super::hull::{BoxSides, Hull, Meeting, Sides};
use super::patch::{self, Budget, Facet};
use crate::Bounds;
use crate::sweep::{GAP, Motion};

/// It fills a cache line, and for a brush that is a plain box that is all there is to read.
#[derive(Debug)]
#[repr(align(64))]
struct Solid {
    /// A brush's first six sides, or a facet's bounds.
    outer: BoxSides,
    /// Its other sides, in [`Solids::sides`].
    groups: Span,
    /// In [`Solids::side_flags`]: one for each side of a brush, or one for all of a facet.
    flags: u32,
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
        // Room that is never used costs nothing, and a copy as the lists grow would touch every page twice.
        let guess = bsp.brushes.len() + 2 * bsp.vertices.len();
        solids.solids.reserve(guess);
        solids.sides.reserve(3 * guess);
        inventory.items.reserve(guess);
        for brush in &bsp.brushes {
            inventory.items.push(solids.add_brush(bsp, brush, &mut planes));
        }
        let mut budget = Budget::default();
        for (number, surface) in bsp.surfaces.iter().enumerate() {
            let first = solids.len();
            let shader = &bsp.shaders[surface.shader as usize];
            if surface.kind == SurfaceKind::PATCH && !shader.contents.is_empty() {
                let patch = patch::build(&bsp.vertices[surface.vertices.range()], surface.patch_size, &mut budget)
                    .map_err(|cause| MapError(format!("patch {number} {cause}")))?;
                solids.side_flags.push(shader.surface_flags);
                for facet in &patch.facets {
                    inventory.items.push(solids.add_facet(facet, shader.contents));
                }
                solids.patch_bounds.push(patch.bounds);
            }
            inventory.facets.push(Span::from(first..solids.len()));
        }
        solids.solids.shrink_to_fit();
        solids.sides.shrink_to_fit();
        Ok((solids, inventory))
    }

    fn add_brush(&mut self, bsp: &Bsp, brush: &Brush, planes: &mut Vec<Plane>) -> Item {
        let sides = &bsp.brush_sides[brush.sides.range()];
        let flags = self.side_flags.len();
        planes.clear();
        planes.extend(sides.iter().map(|side| bsp.planes[side.plane as usize]));
        let [left, right, near, far, bottom, top, ref others @ ..] = planes[..] else {
            return self.add(Bounds::default(), &[], flags, Contents::empty(), Kind::Brush);
        };
        let mins = -Vec3::new(left.dist, near.dist, bottom.dist);
        let mut bounds = Bounds::new(mins, Vec3::new(right.dist, far.dist, top.dist));
        let mut others = others;
        let flags_of = |side: &BrushSide| bsp.shaders[side.shader as usize].surface_flags;
        if (0..BoxSides::COUNT).any(|side| BoxSides::new(bounds).side(side) != planes[side as usize]) {
            // They are not quite along the axes, so all are kept as they are, in a box that never decides anything.
            bounds = bounds.grown(1.0);
            others = planes;
            self.side_flags.extend(sides[..BoxSides::COUNT as usize].iter().map(flags_of));
        }
        self.side_flags.extend(sides.iter().map(flags_of));
        self.add(bounds, others, flags, bsp.shaders[brush.shader as usize].contents, Kind::Brush)
    }

    fn add_facet(&mut self, facet: &Facet, contents: Contents) -> Item {
        let back = facet.sides.len() as u8 - 1;
        let patch = self.patch_bounds.len() as u32;
        let kind = Kind::Facet(FacetInfo { back, reversed: facet.reversed, patch });
        self.add(facet.bounds, &facet.sides, self.side_flags.len() - 1, contents, kind)
    }

    fn add(&mut self, bounds: Bounds, planes: &[Plane], flags: usize, contents: Contents, kind: Kind) -> Item {
        let first = self.sides.len();
        let number = self.len() as u32;
        self.sides.extend(planes.chunks(4).map(Sides::new));
        let groups = Span::from(first..self.sides.len());
        self.solids.push(Solid { outer: BoxSides::new(bounds), groups, flags: flags as u32, contents, kind });
        Item::new(number, self.reach_of(number), contents)
    }

    /// A shape that stays outside these bounds does not meet the solid.
    pub fn reach_of(&self, solid: u32) -> Bounds {
        let solid = &self.solids[solid as usize];
        solid.outer.bounds().grown(match solid.kind {
            // The gap, and as much again for rounding.
            Kind::Brush => 2.0 * GAP,
            // Its bevels may be merged with planes that are slightly off its outline.
            Kind::Facet(_) => 1.0,
        })
    }

    pub fn len(&self) -> usize {
        self.solids.len()
    }

    /// Spare ones included.
    pub fn side_count(&self, solid: usize) -> usize {
        BoxSides::COUNT as usize + 4 * self.solids[solid].groups.count as usize
    }

    #[inline]
    pub fn is_facet(&self, solid: u32) -> bool {
        matches!(self.solids[solid as usize].kind, Kind::Facet(_))
    }

    #[inline(always)]
    fn hull(&self, solid: &Solid) -> Hull<'_> {
        Hull(&self.sides[solid.groups.first as usize..][..solid.groups.count as usize])
    }

    /// Whether a solid is a brush that holds a point.
    #[inline(always)]
    pub fn holds(&self, solid: u32, point: Vec3A) -> bool {
        let solid = &self.solids[solid as usize];
        matches!(solid.kind, Kind::Brush) && solid.outer.contains(point) && self.hull(solid).contains(point)
    }

    /// The contents of those of some brushes that hold a point.
    #[inline]
    pub fn contents_at(&self, brushes: Range<usize>, point: Vec3) -> Contents {
        let holding = brushes.filter(|&brush| self.holds(brush as u32, point.into()));
        holding.map(|brush| self.solids[brush].contents).collect()
    }

    /// How a shape meets one solid, whatever else is in its way.
    #[doc(alias = "CM_TraceThroughBrush")]
    #[inline(always)]
    pub fn meet(&self, solid: u32, motion: &Motion) -> Option<Meeting> {
        let solid = &self.solids[solid as usize];
        match &solid.kind {
            _ if !solid.contents.intersects(motion.mask) => None,
            Kind::Brush => solid.outer.sweep(self.hull(solid), motion),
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
        let (plane, flags) = match (&solid.kind, side.checked_sub(BoxSides::COUNT)) {
            (Kind::Brush, None) => (solid.outer.side(side), solid.flags + side),
            (Kind::Brush, Some(other)) => (hull.side(other), solid.flags + side),
            (Kind::Facet(_), _) => (Plane { dist: hull.pushed_out_dist(side, motion), ..hull.side(side) }, solid.flags),
        };
        // Only a move that is not finite can stop at a spare side.
        trace.surface_flags = self.side_flags.get(flags as usize).copied().unwrap_or_default();
        trace.plane = reported_plane(plane);
    }
}

/// Adds all of a meeting to the result but its face. Gives the side that was hit, if that is now the nearest.
#[inline(always)]
pub(super) fn record(meeting: Meeting, contents: Contents, trace: &mut Trace) -> Option<u32> {
    match meeting {
        Meeting::Enters { side, fraction, crossing } if fraction < trace.fraction && crossing <= trace.fraction => {
            trace.fraction = fraction;
            trace.contents = contents;
            return Some(side);
        }
        Meeting::Enters { .. } => {}
        Meeting::Leaves => trace.start_solid = 1,
        Meeting::Stuck => *trace = Trace { all_solid: 1, start_solid: 1, fraction: 0.0, contents, ..*trace },
    }
    None
}

#[inline(always)]
pub(super) fn reported_plane(Plane { normal, dist }: Plane) -> abi::Plane {
    let sign_bits = normal.cmplt(Vec3::ZERO).bitmask() as u8;
    abi::Plane { normal, dist, kind: positive_axis(normal).unwrap_or(3), sign_bits, padding: [0; 2] }
}

/// Which of +x, +y and +z a normal is.
#[inline(always)]
pub(super) fn positive_axis(normal: Vec3) -> Option<u8> {
    let axes = normal.cmpeq(Vec3::ONE).bitmask();
    (axes != 0).then(|| axes.trailing_zeros() as u8)
}
