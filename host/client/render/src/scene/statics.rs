//! Entities that are added once and never move.
//!
//! Each is listed in the leaves that it touches, and each leaf keeps its list as a tree of boxes. So a frame meets only
//! those that it may see, however many the map or the leaf holds. Those that look alike are instances of one draw.

use std::collections::HashMap;

use fragbox_abi::cgame::{EntityKind, RefEntity};
use fragbox_assets::bsp::Child;
use fragbox_world::Bounds;
use glam::Vec3;

use super::Painter;
use super::gather::Seen;
use super::queue::EntityRef;
use crate::draw_list::{DrawList, Instance};
use crate::view::{Sides, View};
use crate::world::{Cell, FogId, Met, World};

/// A bound on memory, at about 200 bytes each.
pub const MAX_STATICS: usize = 1 << 22;
/// One that touches more leaves is listed once, in the lowest node that holds them all.
const MAX_LINKS: usize = 16;
/// So is one that touches more solid leaves than this, which bounds the search.
const MAX_SOLID_LEAVES: usize = 256;
/// How many are tested one by one.
const HANDFUL: usize = 8;

#[derive(Default)]
pub struct Statics {
    /// Those that have yet to be lit and listed, which needs the map.
    waiting: Vec<RefEntity>,
    placed: Vec<Placed>,
    /// The first of each set that differ only in where they stand.
    kinds: Vec<RefEntity>,
    kind_numbers: HashMap<([u32; size_of::<RefEntity>() / 4], Option<FogId>), u32>,
    /// One for each of the map's cells.
    lists: Vec<List>,
    met: Met,
    /// The kind, level of detail and number of each that is in view.
    seen: Vec<[u32; 3]>,
}

struct Placed {
    kind: u32,
    bounds: Bounds,
    instance: Instance,
}

#[derive(Default)]
struct List {
    members: Vec<u32>,
    /// Box `n` holds boxes `2n + 1` and `2n + 2`, each with half its members. Empty until the list is next looked at.
    boxes: Vec<Bounds>,
}

impl Statics {
    /// False if there is no room.
    pub fn add(&mut self, entity: &RefEntity) -> bool {
        let fits = self.waiting.len() + self.placed.len() < MAX_STATICS;
        if fits && entity.origin.is_finite() {
            self.waiting.push(*entity);
        }
        fits
    }

    pub(super) fn kind(&self, number: usize) -> &RefEntity {
        &self.kinds[number]
    }

    /// Hands over each kind that is in view, with an instance for each of its entities there.
    pub(super) fn visit(
        &mut self,
        painter: Painter,
        world: &World,
        cells: &[Cell],
        list: &mut DrawList,
        mut visit: impl FnMut(Seen),
    ) {
        for entity in std::mem::take(&mut self.waiting) {
            self.place(painter, world, &entity);
        }
        if self.placed.is_empty() {
            return;
        }
        let Self { placed, kinds, lists, met, seen, .. } = self;
        met.forget(placed.len());
        seen.clear();
        for cell in cells {
            lists[cell.0].find(placed, painter.view, &mut |number| {
                let Placed { kind, bounds, .. } = placed[number as usize];
                if met.is_first_meeting(number as usize) && painter.shows(&kinds[kind as usize]) {
                    seen.push([kind, painter.level_of_detail(&kinds[kind as usize], bounds) as u32, number]);
                }
            });
        }
        seen.sort_unstable_by_key(|&[kind, level, _]| (kind, level));
        for alike in seen.chunk_by(|a, b| a[..2] == b[..2]) {
            let [kind, level, first] = alike[0].map(|number| number as usize);
            let instances = list.add_instances(alike.iter().map(|&[.., number]| placed[number as usize].instance));
            visit(Seen {
                entity: &kinds[kind],
                reference: EntityRef::StaticKind(kind),
                bounds: placed[first].bounds,
                level,
                instances,
            });
        }
    }

    fn place(&mut self, painter: Painter, world: &World, entity: &RefEntity) {
        let number = self.placed.len() as u32;
        let bounds = painter.bounds(entity);
        // Only a model's triangles can be moved by an instance.
        let is_model = entity.kind == EntityKind::Model as i32 && painter.content.models.get(entity.model).is_some();
        let anywhere = RefEntity {
            origin: Vec3::ZERO,
            old_origin: Vec3::ZERO,
            lighting_origin: Vec3::ZERO,
            axis: [Vec3::ZERO; 3],
            ..*entity
        };
        let look = (bytemuck::cast(if is_model { anywhere } else { *entity }), world.fog_around(bounds));
        let kind = *self.kind_numbers.entry(look).or_insert_with(|| {
            self.kinds.push(*entity);
            self.kinds.len() as u32 - 1
        });
        self.placed.push(Placed { kind, bounds, instance: Instance::new(entity, painter.light_on(entity, &[])) });
        self.lists.resize_with(world.cell_count(), List::default);
        for cell in cells_holding(world, bounds).into_iter().flatten() {
            let list = &mut self.lists[cell.0];
            list.members.push(number);
            list.boxes.clear();
        }
    }
}

fn cells_holding(world: &World, bounds: Bounds) -> [Option<Cell>; MAX_LINKS] {
    let mut top = Child::Node(0);
    while let Child::Node(node) = top
        && let [Some(only), None] | [None, Some(only)] = world.children_touching(node, bounds)
    {
        top = only;
    }
    let mut cells = [None; MAX_LINKS];
    let mut free = cells.iter_mut();
    let mut solid_leaves = 0;
    let mut link = |leaf| {
        if world.is_solid(leaf) {
            solid_leaves += 1;
            return solid_leaves <= MAX_SOLID_LEAVES;
        }
        free.next().map(|cell| *cell = Some(world.cell(Child::Leaf(leaf)))).is_some()
    };
    if !world.leaves_touching(top, bounds, &mut link) {
        cells = [None; MAX_LINKS];
        cells[0] = Some(world.cell(top));
    }
    cells
}

impl List {
    fn find(&mut self, placed: &[Placed], view: &View, found: &mut impl FnMut(u32)) {
        if self.members.is_empty() {
            return;
        }
        if self.boxes.is_empty() {
            self.boxes.resize(2 * self.members.len().div_ceil(HANDFUL).next_power_of_two(), Bounds::EMPTY);
            build(&mut self.members, 0, &mut self.boxes, placed);
        }
        self.search((&self.members, 0), Sides::ALL, placed, view, found);
    }

    fn search(
        &self,
        (members, at): (&[u32], usize),
        sides: Sides,
        placed: &[Placed],
        view: &View,
        found: &mut impl FnMut(u32),
    ) {
        let Some(sides) = view.crossed(self.boxes[at], sides) else { return };
        if members.len() <= HANDFUL {
            let in_view =
                members.iter().filter(|&&member| view.crossed(placed[member as usize].bounds, sides).is_some());
            return in_view.copied().for_each(found);
        }
        let (low, high) = members.split_at(members.len() / 2);
        self.search((low, 2 * at + 1), sides, placed, view, found);
        self.search((high, 2 * at + 2), sides, placed, view, found);
    }
}

fn build(members: &mut [u32], at: usize, boxes: &mut [Bounds], placed: &[Placed]) {
    let bounds = |member: &u32| placed[*member as usize].bounds;
    boxes[at] = members.iter().map(bounds).fold(Bounds::EMPTY, Bounds::union);
    if members.len() > HANDFUL {
        let longest = boxes[at].size().max_position();
        let half = members.len() / 2;
        members.select_nth_unstable_by(half, |a, b| bounds(a).mins[longest].total_cmp(&bounds(b).mins[longest]));
        let (low, high) = members.split_at_mut(half);
        build(low, 2 * at + 1, boxes, placed);
        build(high, 2 * at + 2, boxes, placed);
    }
}
