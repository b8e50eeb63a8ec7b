//! A bounding-volume tree with eight children to a node, which finds the solids along a move.

use fragbox_abi::Contents;
use glam::Vec3A;

use crate::Bounds;
use crate::lanes::{EightBoxes, Lanes, Slabs};
use crate::sweep::Motion;

/// Children to a node. A search waits on each level in turn, so a wide, shallow tree is faster.
const WIDTH: usize = 8;
/// Marks a child that is a solid and not a node.
const IS_SOLID: u32 = 1 << 31;
/// The most items. With [`FREE_LEVELS`], it bounds the depth and so the stack.
pub(super) const MAX_ITEMS: usize = WIDTH.pow(7);
/// Below this many levels, nodes are split evenly.
const FREE_LEVELS: usize = 7;
const STACK_SIZE: usize = (WIDTH - 1) * (FREE_LEVELS + MAX_ITEMS.ilog(WIDTH) as usize);

/// A solid, as the tree knows it.
#[derive(Clone, Copy)]
pub(super) struct Item {
    mins: Vec3A,
    maxs: Vec3A,
    contents: Contents,
    solid: u32,
}

impl Item {
    pub fn new(solid: u32, bounds: Bounds, contents: Contents) -> Self {
        Self { mins: bounds.mins.into(), maxs: bounds.maxs.into(), contents, solid }
    }

    pub fn size(&self) -> Vec3A {
        self.maxs - self.mins
    }
}

#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
struct Node {
    boxes: EightBoxes,
    children: [u32; WIDTH],
}

#[derive(Debug)]
pub(super) struct Bvh {
    /// The first is the root.
    nodes: Vec<Node>,
}

impl Bvh {
    pub fn new(mut items: Vec<Item>) -> Self {
        let mut bvh = Self { nodes: Vec::with_capacity(items.len() / 2 + 1) };
        bvh.add_node(&mut items, 0);
        bvh.nodes.shrink_to_fit();
        bvh
    }

    fn add_node(&mut self, items: &mut [Item], level: usize) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::default());
        for (lane, part) in partition(items, level).into_iter().enumerate() {
            let child = match part {
                [] => continue,
                [item] => item.solid | IS_SOLID,
                _ => self.add_node(part, level + 1),
            };
            let extent = Extent::of(part);
            let node = &mut self.nodes[index];
            node.children[lane] = child;
            node.boxes.contents[lane] = part.iter().fold(0, |all, item| all | item.contents.bits());
            for axis in 0..3 {
                node.boxes.faces[2 * axis][lane] = extent.mins[axis];
                node.boxes.faces[2 * axis + 1][lane] = extent.maxs[axis];
            }
        }
        index as u32
    }

    /// Visits the solids whose bounds and contents the shape meets, roughly nearest first. `visit` answers with the
    /// fraction beyond which nothing more is wanted.
    #[inline(always)]
    pub fn sweep(&self, registers: impl Lanes, motion: &Motion, mut visit: impl FnMut(u32) -> f32) {
        let slabs = slabs(motion);
        let mut stack = [(0, 0.0); STACK_SIZE];
        let mut depth = 0;
        let mut limit = 1.0;
        let mut child = 0;
        loop {
            if child & IS_SOLID != 0 {
                limit = visit(child & !IS_SOLID);
            } else {
                let node = &self.nodes[child as usize];
                let (entries, mut lanes) = registers.cross(&slabs, &node.boxes, limit);
                if lanes != 0 {
                    let mut take_lane = || {
                        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % WIDTH)?;
                        lanes &= lanes - 1;
                        Some((node.children[lane], entries[lane]))
                    };
                    let mut nearest = take_lane().unwrap_or_default();
                    while let Some(other) = take_lane() {
                        let is_nearer = other.1 < nearest.1;
                        stack[depth] = std::hint::select_unpredictable(is_nearer, nearest, other);
                        nearest = std::hint::select_unpredictable(is_nearer, other, nearest);
                        depth += 1;
                    }
                    child = nearest.0;
                    continue;
                }
            }
            child = loop {
                let Some(top) = depth.checked_sub(1) else { return };
                depth = top;
                let (child, entry) = stack[top];
                if entry <= limit {
                    break child;
                }
            };
        }
    }
}

#[inline(always)]
fn slabs(motion: &Motion) -> Slabs {
    // Finite, so that nothing is multiplied into a NaN.
    let pace = (motion.end - motion.start).recip().min(Vec3A::splat(1e30)).max(Vec3A::splat(-1e30));
    let ahead = motion.reach().copysign(pace);
    let backward = pace.is_negative_bitmask() as usize;
    Slabs {
        near_faces: [backward & 1, 2 + (backward >> 1 & 1), 4 + (backward >> 2 & 1)],
        leading: motion.start + ahead,
        trailing: motion.start - ahead,
        pace,
        mask: motion.mask.bits(),
    }
}

/// Bounds in vector registers, with a count of what they hold.
#[derive(Clone, Copy)]
struct Extent {
    mins: Vec3A,
    maxs: Vec3A,
    count: usize,
}

impl Extent {
    const EMPTY: Self = Self { mins: Vec3A::MAX, maxs: Vec3A::MIN, count: 0 };

    fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::EMPTY, Self::with)
    }

    fn with(self, item: &Item) -> Self {
        self.union(Self { mins: item.mins, maxs: item.maxs, count: 1 })
    }

    fn union(self, other: Self) -> Self {
        Self { mins: self.mins.min(other.mins), maxs: self.maxs.max(other.maxs), count: self.count + other.count }
    }

    /// In proportion to the tests that a passing player would cause here.
    fn cost(self) -> f32 {
        let size = self.maxs - self.mins + 32.0;
        (size.x * size.y + size.y * size.z + size.z * size.x) * self.count as f32
    }
}

/// Divides items among a node's children.
fn partition(items: &mut [Item], level: usize) -> [&mut [Item]; WIDTH] {
    let mut parts: [&mut [Item]; WIDTH] = Default::default();
    if items.len() <= WIDTH || level >= FREE_LEVELS {
        let share = items.len().div_ceil(WIDTH).max(1);
        for (part, chunk) in parts.iter_mut().zip(items.chunks_mut(share)) {
            *part = chunk;
        }
        return parts;
    }
    parts[0] = items;
    // Positive floats sort as their bits do.
    let cost_of = |part: &[Item]| (part.len() > 1, Extent::of(part).cost().to_bits());
    let mut costs = [(true, 0); WIDTH];
    for spare in 1..WIDTH {
        let costliest = (0..spare).max_by_key(|&part| costs[part]).unwrap_or(0);
        let (first, second) = halve(std::mem::take(&mut parts[costliest]));
        parts[costliest] = first;
        parts[spare] = second;
        costs[costliest] = cost_of(parts[costliest]);
        costs[spare] = cost_of(parts[spare]);
    }
    parts
}

/// Splits two or more items where the surface-area heuristic says.
fn halve(items: &mut [Item]) -> (&mut [Item], &mut [Item]) {
    const BINS: usize = 8;

    let centre = |item: &Item| item.mins + item.maxs;
    let (low, high) =
        items.iter().map(centre).fold((Vec3A::MAX, Vec3A::MIN), |(low, high), c| (low.min(c), high.max(c)));
    let scale = BINS as f32 / (high - low + 1.0);
    let bin_of = |item: &Item| ((centre(item) - low) * scale).to_array().map(|bin| (bin as usize).min(BINS - 1));
    let mut bins = [[Extent::EMPTY; BINS]; 3];
    for item in items.iter() {
        for (row, bin) in bins.iter_mut().zip(bin_of(item)) {
            row[bin] = row[bin].with(item);
        }
    }

    let mut best = None;
    for (axis, row) in bins.iter().enumerate() {
        let mut above = *row;
        for bin in (1..BINS).rev() {
            above[bin - 1] = above[bin - 1].union(above[bin]);
        }
        let mut below = Extent::EMPTY;
        for cut in 1..BINS {
            below = below.union(row[cut - 1]);
            let cost = below.cost() + above[cut].cost();
            if below.count > 0 && above[cut].count > 0 && best.is_none_or(|(least, _, _)| cost < least) {
                best = Some((cost, axis, cut));
            }
        }
    }
    let Some((_, axis, cut)) = best else { return items.split_at_mut(items.len() / 2) };
    let mut below = 0;
    for index in 0..items.len() {
        if bin_of(&items[index])[axis] < cut {
            items.swap(below, index);
            below += 1;
        }
    }
    items.split_at_mut(below)
}
