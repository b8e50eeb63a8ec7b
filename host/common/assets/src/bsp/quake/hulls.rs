//! The trees that a Quake map collides as.

use fragbox_abi::Contents;
use glam::Vec3;

use super::{Filling, HALF_LIFE, Lumps};
use crate::bsp::check::{MAX_RECORDS, MAX_TREE_DEPTH};
use crate::bsp::{BspError, Child, Plane, require};

/// One trace may meet a model in each of a thousand entities.
const MAX_INLINE_FORKS: usize = 1 << 16;
/// The low corner of the box that each hull was made for.
const QUAKE_CORNERS: [Vec3; 3] = [Vec3::ZERO, Vec3::new(-16.0, -16.0, -24.0), Vec3::new(-32.0, -32.0, -24.0)];
const HALF_LIFE_CORNERS: [Vec3; 4] =
    [Vec3::ZERO, Vec3::new(-16.0, -16.0, -36.0), Vec3::splat(-32.0), Vec3::new(-16.0, -16.0, -18.0)];

/// What lies on one side of a [`Fork`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// Another fork.
    Fork(u32),
    /// A convex piece of space that is made of this.
    Leaf(Contents),
}

/// A plane that divides part of a hull.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    /// What is on it counts as in front.
    pub plane: Plane,
    /// In front and behind.
    pub branches: [Branch; 2],
}

/// Each model's shape, grown by each size of box, so that a box can move as a point.
///
/// Forks may be shared. But none leads back to itself, and a walk of a whole hull is of bounded depth and length.
#[derive(Clone, Debug)]
pub struct Hulls {
    /// For each hull that the map has, the low corner of its box.
    pub corners: &'static [Vec3],
    /// For each model, where each hull starts.
    pub roots: Vec<[Branch; 4]>,
    /// The nodes, and then the clip nodes.
    pub forks: Vec<Fork>,
}

impl Hulls {
    pub(super) fn new(map: &Lumps) -> Result<Self, BspError> {
        let corners: &[Vec3] = if map.version == HALF_LIFE { &HALF_LIFE_CORNERS } else { &QUAKE_CORNERS };
        let corners = if map.clip_nodes.is_empty() { &corners[..1] } else { corners };
        let fork = |plane: u32, [front, back]: [Result<Branch, BspError>; 2]| {
            let count = map.planes.len();
            require!((plane as usize) < count, "a node names plane {plane}, of {count}");
            Ok(Fork { plane: map.planes[plane as usize].plane, branches: [front?, back?] })
        };
        let nodes = map.nodes.iter().map(|node| fork(node.plane, node.children.map(|it| map.point_branch(it))));
        let clips = map.clip_nodes.iter().map(|node| fork(node.plane, node.children.map(|it| map.box_branch(it))));
        let forks: Vec<_> = nodes.chain(clips).collect::<Result<_, _>>()?;

        let mut survey = Survey { forks: &forks, marks: vec![Mark::New; forks.len()] };
        let mut roots = vec![[Branch::Leaf(Contents::empty()); 4]; map.models.len()];
        for (number, (model, roots)) in map.models.iter().zip(&mut roots).enumerate() {
            for (hull, &root) in model.roots.iter().enumerate().take(corners.len()) {
                require!((-0x8000..=0xffff).contains(&root), "a model's hull {hull} starts at node {root}");
                roots[hull] = if hull == 0 { map.point_branch(root as u16) } else { map.box_branch(root as u16) }?;
                let forks = survey.measure(roots[hull], 0)?.forks;
                require!(
                    number == 0 || forks <= MAX_INLINE_FORKS,
                    "a hull of model {number} has over {MAX_INLINE_FORKS} nodes"
                );
            }
        }
        Ok(Self { corners, roots, forks })
    }
}

impl Lumps {
    /// Later compilers use all 16 bits, so only the count of nodes tells a node from a leaf.
    pub(super) fn child(&self, number: u16) -> Child {
        if usize::from(number) < self.nodes.len() { Child::Node(number.into()) } else { Child::Leaf((!number).into()) }
    }

    fn point_branch(&self, number: u16) -> Result<Branch, BspError> {
        let leaf = match self.child(number) {
            Child::Node(node) => return Ok(Branch::Fork(node as u32)),
            Child::Leaf(leaf) => leaf,
        };
        require!(leaf < self.leaves.len(), "a node names leaf {leaf}, of {}", self.leaves.len());
        let filling = self.leaves[leaf].filling;
        let unknown = || BspError(format!("leaf {leaf} is made of {}, which means nothing", filling.0));
        filling.contents().map(Branch::Leaf).ok_or_else(unknown)
    }

    fn box_branch(&self, number: u16) -> Result<Branch, BspError> {
        let count = self.clip_nodes.len();
        if usize::from(number) < count {
            return Ok(Branch::Fork(self.nodes.len() as u32 + u32::from(number)));
        }
        let unknown = || BspError(format!("a hull names clip node {number}, of {count}"));
        Filling(i32::from(number) - 0x1_0000).contents().map(Branch::Leaf).ok_or_else(unknown)
    }
}

#[derive(Clone, Copy, Default)]
struct Size {
    depth: usize,
    /// Counting each as often as it is reached.
    forks: usize,
}

#[derive(Clone, Copy)]
enum Mark {
    New,
    Entered,
    Measured(Size),
}

struct Survey<'a> {
    forks: &'a [Fork],
    marks: Vec<Mark>,
}

impl Survey<'_> {
    fn measure(&mut self, branch: Branch, above: usize) -> Result<Size, BspError> {
        let Branch::Fork(fork) = branch else { return Ok(Size::default()) };
        let fork = fork as usize;
        let size = match self.marks[fork] {
            Mark::Measured(size) => size,
            Mark::Entered => return Err(BspError("the nodes of a hull form a cycle".to_owned())),
            Mark::New if above == MAX_TREE_DEPTH => Size { depth: 1, forks: 1 },
            Mark::New => {
                self.marks[fork] = Mark::Entered;
                let [front, back] = self.forks[fork].branches;
                let (front, back) = (self.measure(front, above + 1)?, self.measure(back, above + 1)?);
                Size { depth: 1 + front.depth.max(back.depth), forks: 1 + front.forks + back.forks }
            }
        };
        require!(above + size.depth <= MAX_TREE_DEPTH, "a hull is over {MAX_TREE_DEPTH} nodes deep");
        require!(
            size.forks <= MAX_RECORDS,
            "a hull has over {MAX_RECORDS} nodes, counting each as often as it is shared"
        );
        self.marks[fork] = Mark::Measured(size);
        Ok(size)
    }
}
