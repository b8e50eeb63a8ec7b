//! Turns a curved patch into the flat facets that it collides as.
//!
//! The facets are coarse, and every client builds the same ones, so each tolerance here is part of the game.

mod facet;
mod grid;
mod outline;
mod planes;

use fragbox_assets::bsp::Vertex;
use glam::Vec3;

pub(super) use self::facet::Facet;
use self::grid::Grid;
use self::planes::{PlaneId, Planes};
use crate::Bounds;

/// Within this, a point is on a plane, or is the same as another.
const NEAR: f32 = 0.1;
const MAX_FACETS: usize = 1024;

/// Why a patch cannot be built.
#[derive(Debug, thiserror::Error)]
pub(super) enum TooIntricate {
    #[error("bends too much to be divided into facets")]
    Bends,
    #[error("has over {MAX_FACETS} facets")]
    Facets,
    #[error("has over {} planes", planes::MAX_PLANES)]
    Planes,
    #[error("brings the map's curves past the work that loading may take")]
    Work,
}

/// The work that the patches of one map may still take, counted in comparisons of planes.
pub(super) struct Budget(usize);

impl Default for Budget {
    /// A second or two.
    fn default() -> Self {
        Self(1 << 30)
    }
}

impl Budget {
    /// What a grid's point costs besides comparisons. It also bounds the facets, and so the memory.
    const POINT: usize = 2000;

    fn spend(&mut self, work: usize) -> Result<(), TooIntricate> {
        self.0 = self.0.checked_sub(work).ok_or(TooIntricate::Work)?;
        Ok(())
    }
}

#[doc(alias = "patchCollide_t")]
pub(super) struct Patch {
    pub bounds: Bounds,
    pub facets: Vec<Facet>,
}

#[doc(alias = "CM_GeneratePatchCollide")]
pub(super) fn build(controls: &[Vertex], size: [u32; 2], budget: &mut Budget) -> Result<Patch, TooIntricate> {
    let grid = Grid::new(controls, size)?;
    budget.spend(grid.points().count() * Budget::POINT)?;
    let mut planes = Planes::new(budget);
    let triangles = grid.cells().map(|cell| {
        let [p, q, r, s] = grid.corners(cell);
        Ok([planes.through([p, q, r])?, planes.through([r, s, p])?])
    });
    let triangles = triangles.collect::<Result<_, _>>()?;
    let mut builder = Builder { grid: &grid, triangles, planes, facets: Vec::new() };
    grid.cells().try_for_each(|cell| builder.add_cell(cell))?;
    Ok(Patch { facets: builder.facets, bounds: Bounds::around(grid.points()).grown(1.0) })
}

struct Builder<'a> {
    grid: &'a Grid,
    /// For each cell with corners P, Q, R and S, the planes of PQR and RSP.
    triangles: Vec<[Option<PlaneId>; 2]>,
    planes: Planes<'a>,
    facets: Vec<Facet>,
}

impl Builder<'_> {
    fn add_cell(&mut self, cell: [usize; 2]) -> Result<(), TooIntricate> {
        let [p, q, r, s] = self.grid.corners(cell);
        let own @ [first, second] = self.triangles[self.grid.cell_number(cell)];
        let pq = self.border(cell, 0, (1, -1), [p, q, p])?;
        let sr = self.border(cell, 1, (1, 1), [r, s, s])?;
        let ps = self.border(cell, 1, (0, -1), [s, p, p])?;
        let qr = self.border(cell, 0, (0, 1), [q, r, q])?;
        if first == second {
            return self.add_facet(first, &[pq, qr, sr, ps], &[p, q, r, s]);
        }
        let diagonal = self.or_upright(second.or(sr), own, 0, [r, p, r])?;
        self.add_facet(first, &[pq, qr, diagonal], &[p, q, r])?;
        let diagonal = self.or_upright(first.or(pq), own, 1, [p, r, p])?;
        self.add_facet(second, &[sr, ps, diagonal], &[r, s, p])
    }

    /// The plane that fences a triangle on one edge: that of the triangle across the edge, if it has another.
    fn border(
        &mut self,
        cell: [usize; 2],
        triangle: usize,
        (direction, step): (usize, isize),
        edge: [Vec3; 3],
    ) -> Result<Option<PlaneId>, TooIntricate> {
        let own = self.triangles[self.grid.cell_number(cell)];
        let neighbour = self.grid.neighbour(cell, direction, step);
        let across = neighbour.and_then(|cell| self.triangles[self.grid.cell_number(cell)][triangle ^ 1]);
        self.or_upright(across.filter(|&plane| Some(plane) != own[triangle]), own, triangle, edge)
    }

    /// `plane`, or else one that stands on a triangle, through `a`, `b` and a point above `foot`.
    fn or_upright(
        &mut self,
        plane: Option<PlaneId>,
        own: [Option<PlaneId>; 2],
        triangle: usize,
        [a, b, foot]: [Vec3; 3],
    ) -> Result<Option<PlaneId>, TooIntricate> {
        let (None, Some(ground)) = (plane, own[triangle].or(own[triangle ^ 1])) else { return Ok(plane) };
        self.planes.through([a, b, foot + 4.0 * self.planes[ground].normal])
    }

    fn add_facet(
        &mut self,
        surface: Option<PlaneId>,
        borders: &[Option<PlaneId>],
        corners: &[Vec3],
    ) -> Result<(), TooIntricate> {
        self.facets.extend(Facet::new(&mut self.planes, surface, borders, corners)?);
        if self.facets.len() > MAX_FACETS { Err(TooIntricate::Facets) } else { Ok(()) }
    }
}
