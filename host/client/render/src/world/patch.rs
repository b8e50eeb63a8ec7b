//! Cuts curved patches into triangles, with no cracks between neighbours.
//!
//! A patch is a grid of quadratic curves. The curves that lie side by side in a patch must be cut alike, and so must
//! a curve that two patches share. Each such family is cut as finely as its most bent member needs.

use std::collections::HashMap;

use fragbox_assets::bsp::{Lumps, SurfaceKind, Vertex};
use glam::{IVec3, Vec2, Vec3, Vec4};

/// How far a curve may stray from its chord before it is cut further, as with `r_subdivisions 4`.
const TOLERANCE: f32 = 4.0;
/// A curve that strays less than this is straight.
const STRAIGHT: f32 = 0.1;
const MAX_SEGMENTS: usize = 16;

type Curve = [Vec3; 3];

/// How finely each curve is cut.
#[derive(Default)]
pub struct Subdivisions {
    numbers: HashMap<[IVec3; 3], usize>,
    /// For each curve, a lower-numbered one of its family, or itself.
    parents: Vec<usize>,
    /// Right for the curves that are their own parents.
    segments: Vec<usize>,
}

/// The control points of a patch, read along its rows or along its columns.
#[derive(Clone, Copy)]
struct Grid<'a> {
    points: &'a [Vertex],
    /// The number of points, and the step from one to the next.
    along: (usize, usize),
    across: (usize, usize),
}

impl<'a> Grid<'a> {
    fn both_ways(points: &'a [Vertex], size: [u32; 2]) -> [Self; 2] {
        let row = (size[0] as usize, 1);
        let column = (size[1] as usize, size[0] as usize);
        [Self { points, along: row, across: column }, Self { points, along: column, across: row }]
    }

    fn span_count(self) -> usize {
        self.along.0 / 2
    }

    /// The curves that lie side by side in one span.
    fn curves(self, span: usize) -> impl Iterator<Item = Curve> {
        let point =
            move |along: usize, across: usize| self.points[along * self.along.1 + across * self.across.1].position;
        (0..self.across.0).map(move |across| [0, 1, 2].map(|step| point(2 * span + step, across)))
    }
}

/// The same for a curve and its reverse. `None` for a mere point, which joins nothing.
fn identity(curve: Curve) -> Option<[IVec3; 3]> {
    let [a, b, c] = curve.map(|point| (point * 4.0).round().as_ivec3());
    (a != b || b != c).then_some(if a.to_array() <= c.to_array() { [a, b, c] } else { [c, b, a] })
}

fn segments_needed([a, b, c]: Curve) -> usize {
    let middle = (b - a) / 2.0 + (c - a) / 4.0;
    let mut stray = middle.reject_from_normalized((c - a).normalize_or_zero()).length();
    if stray < STRAIGHT {
        return 1;
    }
    let mut segments = 2;
    while stray > TOLERANCE && segments < MAX_SEGMENTS {
        stray /= 4.0;
        segments *= 2;
    }
    segments
}

impl Subdivisions {
    pub fn new(map: &Lumps) -> Self {
        let mut this = Self::default();
        for patch in map.surfaces.iter().filter(|surface| surface.kind == SurfaceKind::PATCH) {
            for grid in Grid::both_ways(&map.vertices[patch.vertices.range()], patch.patch_size) {
                for span in 0..grid.span_count() {
                    this.join(grid.curves(span));
                }
            }
        }
        for number in 0..this.parents.len() {
            this.segments[number] = this.segments[this.parents[number]];
        }
        this
    }

    fn join(&mut self, curves: impl Iterator<Item = Curve>) {
        let mut family = None;
        for (curve, identity) in curves.filter_map(|curve| Some((curve, identity(curve)?))) {
            let number = *self.numbers.entry(identity).or_insert_with(|| {
                self.parents.push(self.parents.len());
                self.segments.push(segments_needed(curve));
                self.parents.len() - 1
            });
            let own = self.root(number);
            let other = family.unwrap_or(own);
            let (root, joined) = (own.min(other), own.max(other));
            self.parents[joined] = root;
            self.segments[root] = self.segments[root].max(self.segments[joined]);
            family = Some(root);
        }
    }

    fn root(&mut self, mut number: usize) -> usize {
        while self.parents[number] != number {
            self.parents[number] = self.parents[self.parents[number]];
            number = self.parents[number];
        }
        number
    }

    /// Where a patch is cut in one direction: the span, and how far through it.
    fn cuts(&self, grid: Grid) -> Vec<(usize, f32)> {
        let within = |span| {
            let segments = grid.curves(span).find_map(identity).map_or(1, |curve| self.segments[self.numbers[&curve]]);
            (0..segments).map(move |step| (span, step as f32 / segments as f32))
        };
        (0..grid.span_count()).flat_map(within).chain([(grid.span_count() - 1, 1.0)]).collect()
    }

    /// Adds the triangles of one of the map's patches.
    pub fn tessellate(&self, points: &[Vertex], size: [u32; 2], vertices: &mut Vec<Vertex>, indices: &mut Vec<u32>) {
        let [columns, rows] = Grid::both_ways(points, size).map(|grid| self.cuts(grid));
        let first = vertices.len() as u32;
        for &(row, down) in &rows {
            vertices.extend(columns.iter().map(|&(column, right)| {
                let start = |step: usize| (2 * row + step) * size[0] as usize + 2 * column;
                on_curve(&[0, 1, 2].map(|step| on_curve(&points[start(step)..][..3], right)), down)
            }));
        }
        indices.extend(grid_indices(columns.len() as u32, rows.len() as u32).map(|index| first + index));
    }
}

/// The triangles between the points of a grid that is listed row by row.
pub fn grid_indices(width: u32, height: u32) -> impl ExactSizeIterator<Item = u32> {
    (0..(width - 1) * (height - 1) * 6).map(move |number| {
        let cell = number / 6;
        let corner = number as usize % 6;
        cell + cell / (width - 1) + [0, width, 1, 1, width, width + 1][corner]
    })
}

fn on_curve(points: &[Vertex], at: f32) -> Vertex {
    let weighted = || points.iter().zip([(1.0 - at) * (1.0 - at), 2.0 * at * (1.0 - at), at * at]);
    let colour: Vec4 = weighted().map(|(point, weight)| Vec4::from(point.colour.map(f32::from)) * weight).sum();
    Vertex {
        position: weighted().map(|(point, weight)| point.position * weight).sum(),
        texture: weighted().map(|(point, weight)| Vec2::from(point.texture) * weight).sum::<Vec2>().into(),
        lightmap: weighted().map(|(point, weight)| Vec2::from(point.lightmap) * weight).sum::<Vec2>().into(),
        normal: weighted().map(|(point, weight)| point.normal * weight).sum::<Vec3>().normalize_or_zero(),
        colour: colour.round().as_u8vec4().into(),
    }
}

#[cfg(test)]
mod tests {
    use fragbox_assets::bsp::Surface;

    use super::*;

    /// Patches of three arches each, side by side along y. Gives the x of each point on y = 0, for each patch.
    fn seams(patches: &[[(f32, f32); 3]]) -> Vec<Vec<f32>> {
        let mut map = Lumps::default();
        for arches in patches {
            let first = map.vertices.len();
            let points = arches.iter().flat_map(|&(y, rise)| [[0.0, y, 0.0], [64.0, y, rise], [128.0, y, 0.0]]);
            map.vertices.extend(points.map(|point| Vertex { position: point.into(), ..Vertex::default() }));
            let vertices = (first..first + 9).into();
            map.surfaces.push(Surface { kind: SurfaceKind::PATCH, vertices, patch_size: [3, 3], ..Surface::default() });
        }
        let subdivisions = Subdivisions::new(&map);
        let seam = |points| {
            let mut vertices = Vec::new();
            subdivisions.tessellate(points, [3, 3], &mut vertices, &mut Vec::new());
            vertices.iter().filter(|vertex| vertex.position.y == 0.0).map(|vertex| vertex.position.x).collect()
        };
        map.vertices.chunks(9).map(seam).collect()
    }

    #[test]
    fn a_gentle_patch_is_cut_as_finely_as_the_steep_one_that_it_meets() {
        let gentle = [(-64.0, 4.0), (-32.0, 4.0), (0.0, 4.0)];
        let steep = [(0.0, 4.0), (32.0, 64.0), (64.0, 128.0)];
        assert_eq!(seams(&[gentle]), [[0.0, 64.0, 128.0]]);
        let both = seams(&[gentle, steep]);
        assert_eq!((both[0].len(), &both[0]), (9, &both[1]));
    }
}
