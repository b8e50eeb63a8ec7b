//! The map's own BSP tree, which places points and boxes in leaves, and settles which solid a client meets first.

use std::ops::{ControlFlow, RangeInclusive};

use fragbox_assets::Bsp;
use fragbox_assets::bsp::{Child, Plane, Span};
use glam::Vec3;

use super::solids::positive_axis;
use crate::Bounds;
use crate::sweep::{GAP, Motion};

/// How far a client takes any moving box to reach across a plane that is not along an axis.
const OBLIQUE_REACH: f32 = 2048.0;

#[derive(Debug)]
struct Node {
    plane: Plane,
    /// Front and back, each a [`Child`].
    children: [i32; 2],
    /// Leaves under this node with lower numbers are in front.
    first_back_leaf: u32,
    axis: Option<u8>,
}

#[derive(Debug)]
pub(crate) struct Leaf {
    /// Its place in the file.
    pub number: u32,
    /// `None` in solid.
    pub cluster: Option<u16>,
    pub area: Option<u8>,
    /// Its brushes and then its patches, in [`Tree::listed`].
    solids: Span,
    brush_count: u32,
}

/// Nodes and leaves are numbered afresh, depth first, so that the leaves under a node are a range.
#[derive(Debug, Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    /// The solids of a brush or a patch.
    listed: Vec<Span>,
    /// For each solid, the first and last leaf that lists it.
    leaf_ranges: Vec<Option<(u32, u32)>>,
}

impl Tree {
    pub fn new(bsp: &Bsp, facets: &[Span], solid_count: usize) -> Self {
        let mut tree = Self { leaf_ranges: vec![None; solid_count], ..Self::default() };
        tree.add(bsp, facets, Child::Node(0));
        for patch in facets.iter().filter(|patch| patch.count > 0) {
            let leaf_range = tree.leaf_ranges[patch.first as usize];
            tree.leaf_ranges[patch.range()].fill(leaf_range);
        }
        tree.nodes.shrink_to_fit();
        tree.leaves.shrink_to_fit();
        tree.listed.shrink_to_fit();
        tree
    }

    fn add(&mut self, bsp: &Bsp, facets: &[Span], child: Child) -> Child {
        let node = match child {
            Child::Leaf(leaf) => return self.add_leaf(bsp, facets, leaf),
            Child::Node(node) => &bsp.nodes[node],
        };
        let index = self.nodes.len();
        let plane = bsp.planes[node.plane as usize];
        self.nodes.push(Node { plane, children: [0; 2], first_back_leaf: 0, axis: positive_axis(plane.normal) });
        self.nodes[index].children[0] = self.add(bsp, facets, node.children[0].into()).into();
        self.nodes[index].first_back_leaf = self.leaves.len() as u32;
        self.nodes[index].children[1] = self.add(bsp, facets, node.children[1].into()).into();
        Child::Node(index)
    }

    fn add_leaf(&mut self, bsp: &Bsp, facets: &[Span], index: usize) -> Child {
        let leaf = &bsp.leaves[index];
        let number = self.leaves.len() as u32;
        let first = self.listed.len();
        self.listed.extend(bsp.leaf_brushes[leaf.brushes.range()].iter().map(|&first| Span { first, count: 1 }));
        let surfaces = bsp.leaf_surfaces[leaf.surfaces.range()].iter();
        self.listed.extend(surfaces.map(|&surface| facets[surface as usize]).filter(|patch| patch.count > 0));
        for solids in &self.listed[first..] {
            self.leaf_ranges[solids.first as usize].get_or_insert((number, number)).1 = number;
        }
        // Without visibility data, all open leaves are one cluster.
        let cluster = if bsp.visibility.clusters == 0 { leaf.cluster.min(0) } else { leaf.cluster };
        self.leaves.push(Leaf {
            number: index as u32,
            cluster: cluster.try_into().ok(),
            area: leaf.area.try_into().ok(),
            solids: Span::from(first..self.listed.len()),
            brush_count: leaf.brushes.count,
        });
        Child::Leaf(number as usize)
    }

    /// Counting each as often as it is listed.
    pub fn listed_solids(&self) -> usize {
        self.listed.iter().map(|solids| solids.count as usize).sum()
    }

    /// The first and last leaf that lists a solid. One that none lists is no part of the world.
    pub fn leaf_range(&self, solid: u32) -> Option<(u32, u32)> {
        self.leaf_ranges[solid as usize]
    }

    #[inline]
    pub fn brushes(&self, leaf: &Leaf) -> &[Span] {
        &self.listed[leaf.solids.range()][..leaf.brush_count as usize]
    }

    #[inline]
    pub fn leaf_at(&self, point: Vec3) -> &Leaf {
        let mut child = Child::Node(0);
        loop {
            match child {
                Child::Leaf(leaf) => return &self.leaves[leaf],
                Child::Node(node) => {
                    let node = &self.nodes[node];
                    child = node.children[usize::from(node.plane.distance(point) < 0.0)].into();
                }
            }
        }
    }

    /// Visits the leaves under `child` that a box touches, front first.
    pub fn visit_leaves(
        &self,
        mut child: Child,
        bounds: &Bounds,
        visit: &mut impl FnMut(&Leaf) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        loop {
            let node = match child {
                Child::Leaf(leaf) => return visit(&self.leaves[leaf]),
                Child::Node(node) => &self.nodes[node],
            };
            let Plane { normal, dist } = node.plane;
            let (low, high) = (normal * bounds.mins, normal * bounds.maxs);
            let (nearest, farthest) = (low.min(high).element_sum(), low.max(high).element_sum());
            let is_behind = nearest < dist;
            if is_behind && (farthest > dist || (farthest == dist && node.axis.is_none())) {
                self.visit_leaves(node.children[0].into(), bounds, visit)?;
            }
            child = node.children[usize::from(is_behind)].into();
        }
    }

    /// Visits the brushes and patches along a move in the order that a client does, leaving out leaves that are not
    /// in `leaves`. `visit` is told the fraction at which the leaf is entered, and answers with the best so far.
    #[doc(alias = "CM_TraceThroughTree")]
    pub fn walk(&self, motion: &Motion, leaves: RangeInclusive<u32>, visit: impl FnMut(Span, f32) -> f32) {
        let piece = Piece { fractions: [0.0, 1.0], points: [motion.start.into(), motion.end.into()] };
        Walk { tree: self, motion, leaves, best: 1.0, visit }.descend(Child::Node(0), piece);
    }
}

/// Part of a move.
#[derive(Clone, Copy)]
struct Piece {
    fractions: [f32; 2],
    points: [Vec3; 2],
}

impl Piece {
    /// With one of its ends moved to a share of the way along.
    fn cut(mut self, end: usize, share: f32) -> Self {
        let [first, last] = self.fractions;
        let [from, to] = self.points;
        let share = share.clamp(0.0, 1.0);
        self.fractions[end] = first + (last - first) * share;
        self.points[end] = from + share * (to - from);
        self
    }
}

struct Walk<'a, Visit> {
    tree: &'a Tree,
    motion: &'a Motion,
    leaves: RangeInclusive<u32>,
    best: f32,
    visit: Visit,
}

impl<Visit: FnMut(Span, f32) -> f32> Walk<'_, Visit> {
    fn descend(&mut self, child: Child, piece: Piece) {
        if self.best <= piece.fractions[0] {
            return;
        }
        let node = match child {
            Child::Node(node) => &self.tree.nodes[node],
            Child::Leaf(leaf) => {
                for &solids in &self.tree.listed[self.tree.leaves[leaf].solids.range()] {
                    self.best = (self.visit)(solids, piece.fractions[0]);
                }
                return;
            }
        };
        let [from, to] = piece.points.map(|point| node.plane.distance(point));
        let reach = self.reach(node);
        if from.min(to) >= reach + 1.0 {
            return self.descend_side(node, 0, piece);
        }
        if from.max(to) < -reach - 1.0 {
            return self.descend_side(node, 1, piece);
        }
        let pace = (from - to).recip();
        let (near, near_end, far_start) = if from < to {
            (1, (from - reach + GAP) * pace, (from + reach + GAP) * pace)
        } else if from > to {
            (0, (from + reach + GAP) * pace, (from - reach - GAP) * pace)
        } else {
            (0, 1.0, 0.0)
        };
        self.descend_side(node, near, piece.cut(1, near_end));
        self.descend_side(node, near ^ 1, piece.cut(0, far_start));
    }

    #[inline]
    fn descend_side(&mut self, node: &Node, side: usize, piece: Piece) {
        let is_wanted = [*self.leaves.start() < node.first_back_leaf, *self.leaves.end() >= node.first_back_leaf];
        if is_wanted[side] {
            self.descend(node.children[side].into(), piece);
        }
    }

    fn reach(&self, node: &Node) -> f32 {
        let is_exact = node.axis.is_some() || self.motion.is_point() || self.motion.is_still();
        if is_exact { node.plane.normal.abs().dot(self.motion.half.into()) } else { OBLIQUE_REACH }
    }
}
