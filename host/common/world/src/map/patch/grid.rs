//! Divides a patch until its points are near enough to the curve.

use fragbox_assets::bsp::Vertex;
use glam::Vec3;

use super::{NEAR, TooIntricate};

/// How far the curve may stray from a straight line before that is halved.
const MAX_ERROR: f32 = 16.0;
const MAX_LINES: usize = 129;

type Line = Vec<Vec3>;

/// Points on the curve. The first direction runs along the file's height, which decides the side that is solid.
pub(super) struct Grid {
    lines: Vec<Line>,
    /// For each direction, whether the patch closes on itself.
    wraps: [bool; 2],
}

impl Grid {
    pub fn new(controls: &[Vertex], [width, height]: [u32; 2]) -> Result<Self, TooIntricate> {
        let rows = controls.chunks(width as usize).take(height as usize);
        let rows: Vec<Line> = rows.map(|row| row.iter().map(|control| control.position).collect()).collect();
        let (columns, wraps_across) = flatten(transpose(&rows))?;
        let (lines, wraps_along) = flatten(transpose(&columns))?;
        Ok(Self { lines, wraps: [wraps_along, wraps_across] })
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.lines.iter().flatten().copied()
    }

    fn cell_counts(&self) -> [usize; 2] {
        [self.lines.len() - 1, self.lines[0].len() - 1]
    }

    pub fn cells(&self) -> impl Iterator<Item = [usize; 2]> {
        let [along, across] = self.cell_counts();
        (0..along).flat_map(move |i| (0..across).map(move |j| [i, j]))
    }

    /// A cell's place in [`Grid::cells`].
    pub fn cell_number(&self, [i, j]: [usize; 2]) -> usize {
        i * self.cell_counts()[1] + j
    }

    pub fn corners(&self, [i, j]: [usize; 2]) -> [Vec3; 4] {
        [self.lines[i][j], self.lines[i + 1][j], self.lines[i + 1][j + 1], self.lines[i][j + 1]]
    }

    /// The next cell in a direction, across the seam if need be.
    pub fn neighbour(&self, mut cell: [usize; 2], direction: usize, step: isize) -> Option<[usize; 2]> {
        let count = self.cell_counts()[direction] as isize;
        let next = cell[direction] as isize + step;
        cell[direction] = next.rem_euclid(count) as usize;
        (self.wraps[direction] || (0..count).contains(&next)).then_some(cell)
    }
}

fn transpose(lines: &[Line]) -> Vec<Line> {
    (0..lines[0].len()).map(|index| lines.iter().map(|line| line[index]).collect()).collect()
}

/// Replaces an odd number of lines of control points by lines on the curve, and tells whether they close.
fn flatten(mut lines: Vec<Line>) -> Result<(Vec<Line>, bool), TooIntricate> {
    let wraps = coincide(&lines[0], &lines[lines.len() - 1]);
    let mut first = 0;
    while let [a, b, c, ..] = &lines[first..] {
        let before = halfway(a, b);
        let after = halfway(b, c);
        let curve = halfway(&before, &after);
        if curve.iter().zip(halfway(a, c)).all(|(curve, chord)| curve.distance(chord) < MAX_ERROR) {
            lines.remove(first + 1);
            first += 1;
        } else if lines.len() + 2 <= MAX_LINES {
            lines.splice(first + 1..first + 2, [before, curve, after]);
        } else {
            return Err(TooIntricate::Bends);
        }
    }
    lines.dedup_by(|line, kept| coincide(line, kept));
    Ok((lines, wraps))
}

fn halfway(a: &Line, b: &Line) -> Line {
    a.iter().zip(b).map(|(a, b)| a.midpoint(*b)).collect()
}

fn coincide(a: &Line, b: &Line) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff_eq(*b, NEAR))
}
