//! Turns a description into a Quake map: a tree for each size of box, with nothing to draw.

use fragbox_abi::{Contents, SurfaceFlags};
use fragbox_assets::bsp::quake::{self, ClipNode, Filling, Leaf, Lumps, Model, Node};
use fragbox_assets::bsp::{Plane, Span};
use fragbox_world::Bounds;
use glam::Vec3;

use crate::compile::{Layout, number_models};
use crate::space::{Space, best_split, cuts_into};
use crate::{Brush, MapBuilder, Material};

/// The box that each hull is made for.
const HULL_BOXES: [Bounds; 3] = [
    Bounds::point(Vec3::ZERO),
    Bounds::new(Vec3::new(-16.0, -16.0, -24.0), Vec3::new(16.0, 16.0, 32.0)),
    Bounds::new(Vec3::new(-32.0, -32.0, -24.0), Vec3::new(32.0, 32.0, 64.0)),
];
/// More than any hull grows a model by.
const MARGIN: f32 = 128.0;

/// A brush as one hull has it.
#[derive(Clone)]
struct Piece {
    bounds: Bounds,
    cuts: Vec<Plane>,
    filling: Filling,
}

impl Piece {
    /// `None` if the hull leaves it out: liquids are only in the first, and clips only in the others.
    fn new(brush: &Brush, hull: usize) -> Option<Self> {
        let Bounds { mins, maxs } = HULL_BOXES[hull];
        let pushed_out = |&Plane { normal, dist }: &Plane| Plane {
            normal,
            dist: dist - (normal * mins).min(normal * maxs).element_sum(),
        };
        Some(Self {
            bounds: Bounds::new(brush.bounds.mins - maxs, brush.bounds.maxs - mins),
            cuts: brush.cuts.iter().map(pushed_out).collect(),
            filling: filling(brush.material, hull)?,
        })
    }
}

fn filling(material: Material, hull: usize) -> Option<Filling> {
    let is = |contents| material.contents.intersects(contents);
    if hull > 0 {
        return is(Contents::SOLID | Contents::TRIGGER | Contents::PLAYER_CLIP).then_some(Filling::SOLID);
    }
    let kinds = [
        (material.surface.contains(SurfaceFlags::SKY), Filling::SKY),
        (is(Contents::SOLID | Contents::TRIGGER), Filling::SOLID),
        (is(Contents::LAVA), Filling::LAVA),
        (is(Contents::SLIME), Filling::SLIME),
        (is(Contents::WATER), Filling::WATER),
    ];
    kinds.into_iter().find_map(|(is_so, filling)| is_so.then_some(filling))
}

pub(crate) fn compile(map: &MapBuilder) -> Lumps {
    let Layout { space, brushes } = Layout::of(map);
    let solid = Leaf { filling: Filling::SOLID, sight: -1, ..bytemuck::Zeroable::zeroed() };
    let lumps = Lumps { version: quake::QUAKE, leaves: vec![solid], ..Lumps::default() };
    let mut compiled = Compiled { lumps, leaf_bounds: Vec::new() };
    compiled.add_model(&brushes, space.bounds(), space.bounds());
    compiled.add_visibility(&space);
    let text = number_models(map, &map.world, |entity, bounds| {
        compiled.add_model(&entity.brushes, bounds, bounds.grown(MARGIN));
    });
    Lumps { entities: text.into(), ..compiled.lumps }
}

struct Compiled {
    lumps: Lumps,
    /// The bounds of each leaf from 1.
    leaf_bounds: Vec<Bounds>,
}

impl Compiled {
    /// What lies at the edge of `extent` goes on for ever.
    fn add_model(&mut self, brushes: &[Brush], bounds: Bounds, extent: Bounds) {
        let (mut roots, first_leaf) = ([0; 4], self.lumps.leaves.len());
        for (hull, root) in roots.iter_mut().enumerate().take(HULL_BOXES.len()) {
            let pieces: Vec<_> = brushes.iter().filter_map(|brush| Piece::new(brush, hull)).collect();
            // A tree must have a fork, even if it is all of one filling.
            *root = self.add_axial_fork(hull, extent, &pieces, (0, extent.centre().x)).into();
        }
        let (Bounds { mins, maxs }, leaf_count) = (bounds, (self.lumps.leaves.len() - first_leaf) as u32);
        self.lumps.models.push(Model { mins, maxs, origin: Vec3::ZERO, roots, leaf_count, faces: Span::default() });
    }

    /// Divides a cell along the faces of the pieces' bounds until each fills it, and then along their cuts.
    fn divide(&mut self, hull: usize, cell: Bounds, pieces: &[Piece]) -> u16 {
        let pieces: Vec<_> = pieces.iter().filter(|piece| cuts_into(piece.bounds, cell)).cloned().collect();
        let bounds: Vec<_> = pieces.iter().map(|piece| piece.bounds).collect();
        if let Some(split) = best_split(cell, &bounds) {
            return self.add_axial_fork(hull, cell, &pieces, split);
        }
        let Some(cut_one) = pieces.iter().position(|piece| !piece.cuts.is_empty()) else {
            let filling = pieces.iter().map(|piece| piece.filling).min_by_key(|it| (*it != Filling::SOLID, it.0));
            return self.add_leaf(hull, cell, filling.unwrap_or(Filling::EMPTY));
        };
        let (mut outside, mut inside) = (pieces.clone(), pieces);
        outside.remove(cut_one);
        let cut = inside[cut_one].cuts.remove(0);
        self.add_fork(hull, cut, [(cell, &outside), (cell, &inside)])
    }

    fn add_axial_fork(&mut self, hull: usize, cell: Bounds, pieces: &[Piece], (axis, at): (usize, f32)) -> u16 {
        let (mut above, mut below) = (cell, cell);
        above.mins[axis] = at;
        below.maxs[axis] = at;
        self.add_fork(hull, Plane { normal: Vec3::AXES[axis], dist: at }, [(above, pieces), (below, pieces)])
    }

    fn add_fork(&mut self, hull: usize, plane: Plane, sides: [(Bounds, &[Piece]); 2]) -> u16 {
        let Lumps { planes, nodes, clip_nodes, .. } = &mut self.lumps;
        let kind = plane.normal.abs().max_position() as u32 + if plane.normal.max_element() == 1.0 { 0 } else { 3 };
        let known = planes.iter().position(|known| known.plane == plane);
        let number = known.unwrap_or(planes.len()) as u32;
        planes.extend(known.is_none().then_some(quake::Plane { plane, kind }));
        let index = if hull == 0 { nodes.len() } else { clip_nodes.len() };
        match hull {
            0 => nodes.push(Node { plane: number, ..bytemuck::Zeroable::zeroed() }),
            _ => clip_nodes.push(ClipNode { plane: number, children: [0; 2] }),
        }
        let children = sides.map(|(cell, pieces)| self.divide(hull, cell, pieces));
        match hull {
            0 => self.lumps.nodes[index].children = children,
            _ => self.lumps.clip_nodes[index].children = children,
        }
        i16::try_from(index).expect("a Quake map has at most 32,767 nodes").cast_unsigned()
    }

    fn add_leaf(&mut self, hull: usize, cell: Bounds, filling: Filling) -> u16 {
        if hull > 0 {
            return filling.0 as u16;
        } else if filling == Filling::SOLID {
            return !0;
        }
        let bounds = [cell.mins.floor(), cell.maxs.ceil()].map(|corner| corner.as_i16vec3().into());
        self.lumps.leaves.push(Leaf { filling, bounds, ..self.lumps.leaves[0] });
        self.leaf_bounds.push(cell);
        !(self.leaf_bounds.len() as u16)
    }

    /// A leaf sees another if any cell that it lies in sees any that the other does.
    fn add_visibility(&mut self, space: &Space) {
        let sight = space.visibility();
        let sees = |a: usize, b: usize| sight.rows[a * sight.row_bytes + b / 8] >> (b % 8) & 1 != 0;
        let cells_of =
            |&leaf: &Bounds| (0..space.cells.len()).filter(|&it| cuts_into(space.cells[it].bounds, leaf)).collect();
        let cells: Vec<Vec<usize>> = self.leaf_bounds.iter().map(cells_of).collect();
        for (leaf, own) in self.lumps.leaves[1..].iter_mut().zip(&cells) {
            let is_seen = |other: &Vec<usize>| own.iter().any(|&a| other.iter().any(|&b| sees(a, b)));
            let byte = |eight: &[Vec<usize>]| eight.iter().rfold(0, |byte, other| byte << 1 | u8::from(is_seen(other)));
            let row: Vec<u8> = cells.chunks(8).map(byte).collect();
            leaf.sight = self.lumps.visibility.len() as i32;
            for run in row.chunk_by(|a, b| (a | b) == 0).flat_map(|run| run.chunks(u8::MAX.into())) {
                self.lumps.visibility.push(run[0]);
                self.lumps.visibility.extend((run[0] == 0).then_some(run.len() as u8));
            }
        }
    }
}
