//! Finding areas by place, in the tree of planes.

use fragbox_abi::Vec3;

use super::{AreaNum, Areas, Presence};
use crate::geometry::Bounds;

const ROOT: i32 = 1;
/// How far short of a plane a body stops.
const MARGIN: f32 = 0.125;

/// What a moving body ran into.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyTrace {
    pub starts_solid: bool,
    /// How much of the move was made.
    pub fraction: f32,
    pub end: Vec3,
    /// Of the surface that was hit, or else zero.
    pub normal: Vec3,
    pub plane: u32,
    /// The entity that was hit, or else 0.
    pub entity: i32,
    /// The last one passed.
    pub last_area: AreaNum,
    /// The area that the body does not fit in, if that is what stopped it.
    pub blocking_area: AreaNum,
}

impl BodyTrace {
    pub fn is_hit(&self) -> bool {
        self.fraction < 1.0
    }
}

/// A node with a copy of its plane, so that each step down the tree reads one line of the processor's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Node {
    pub normal: Vec3,
    pub distance: f32,
    /// The plane's number in the file.
    pub plane: u32,
    /// In front and behind. Positive is a node, negative an area, and 0 solid.
    pub children: [i32; 2],
}

impl Node {
    fn distance_to(&self, point: Vec3) -> f32 {
        point.dot(self.normal) - self.distance
    }
}

/// A part of a segment, and the subtree that it lies in.
#[derive(Clone, Copy)]
struct Piece {
    child: i32,
    start: Vec3,
    end: Vec3,
    /// The node at whose plane it starts.
    cut_by: i32,
}

fn leaf_area(child: i32) -> AreaNum {
    AreaNum(child.unsigned_abs())
}

impl Areas {
    fn root(&self) -> i32 {
        if self.nodes.is_empty() { 0 } else { ROOT }
    }

    #[doc(alias = "AAS_PointAreaNum")]
    pub fn at(&self, point: Vec3) -> AreaNum {
        let mut child = self.root();
        while child > 0 {
            let node @ Node { children: [front, back], .. } = self.nodes[child as usize];
            child = if node.distance_to(point) > 0.0 { front } else { back };
        }
        leaf_area(child)
    }

    /// The leaves that a segment passes through, solid ones too, in order.
    ///
    /// `is_in_front` judges a distance from a plane. `cut` gives the share of a piece that lies before the plane, from
    /// the distances of its ends.
    fn leaves(
        &self,
        start: Vec3,
        end: Vec3,
        is_in_front: impl Fn(f32) -> bool,
        cut: impl Fn(f32, f32) -> f32,
    ) -> impl Iterator<Item = Piece> {
        let mut first = Some(Piece { child: self.root(), start, end, cut_by: 0 });
        let mut farther = Vec::new();
        std::iter::from_fn(move || {
            let mut piece = first.take().or_else(|| farther.pop())?;
            while piece.child > 0 {
                let node = &self.nodes[piece.child as usize];
                let (near, far) = (node.distance_to(piece.start), node.distance_to(piece.end));
                let side = usize::from(!is_in_front(near));
                if is_in_front(near) != is_in_front(far) {
                    let middle = piece.start + (piece.end - piece.start) * cut(near, far);
                    let child = node.children[1 - side];
                    farther.push(Piece { child, start: middle, end: piece.end, cut_by: piece.child });
                    piece.end = middle;
                }
                piece.child = node.children[side];
            }
            Some(piece)
        })
    }

    /// The areas that a segment passes through, each with the point where it enters. Solid does not stop it, and an
    /// area can come more than once.
    #[doc(alias = "AAS_TraceAreas")]
    pub fn along(&self, start: Vec3, end: Vec3) -> impl Iterator<Item = (AreaNum, Vec3)> {
        let leaves =
            self.leaves(start, end, |distance| distance > 0.0, |near, far| (near / (near - far)).clamp(0.0, 1.0));
        leaves.filter(|piece| piece.child != 0).map(|piece| (leaf_area(piece.child), piece.start))
    }

    /// Each area that a box reaches, once, in the order that games have always had them in.
    #[doc(alias = "AAS_BBoxAreas")]
    pub fn in_box(&self, bounds: Bounds) -> Vec<AreaNum> {
        let mut found = Vec::new();
        let mut waiting = vec![self.root()];
        while let Some(child) = waiting.pop() {
            if child > 0 {
                let node @ Node { children: [front, back], .. } = self.nodes[child as usize];
                let faces_down = node.normal.cmplt(Vec3::ZERO);
                if node.distance_to(Vec3::select(faces_down, bounds.mins, bounds.maxs)) >= 0.0 {
                    waiting.push(front);
                }
                if node.distance_to(Vec3::select(faces_down, bounds.maxs, bounds.mins)) < 0.0 {
                    waiting.push(back);
                }
            } else if child < 0 && !found.contains(&leaf_area(child)) {
                found.push(leaf_area(child));
            }
        }
        found.reverse();
        found
    }

    /// Moves a body until it meets solid, or an area that it does not fit in. Entities are not considered.
    #[doc(alias = "AAS_TraceClientBBox")]
    pub fn trace_body(&self, start: Vec3, end: Vec3, presence: Presence) -> BodyTrace {
        let cut_short = |near: f32, far: f32| match (near + if near < 0.0 { MARGIN } else { -MARGIN }) / (near - far) {
            share if share < 0.0 => 0.001,
            share if share > 1.0 => 0.999,
            share => share,
        };
        let mut trace = BodyTrace { fraction: 1.0, end, ..BodyTrace::default() };
        for piece in self.leaves(start, end, |distance| distance >= 0.0, cut_short) {
            let area = leaf_area(piece.child);
            if self[area].info.presence.intersects(presence) {
                trace.last_area = area;
                continue;
            }
            trace.blocking_area = area;
            if piece.start == start {
                return BodyTrace { starts_solid: true, fraction: 0.0, end: start, ..trace };
            }
            let direction = (end - start).normalize_or_zero();
            let Node { normal, plane, .. } = self.nodes.get(piece.cut_by as usize).copied().unwrap_or_default();
            let faces_away = direction.dot(normal) > 0.0;
            return BodyTrace {
                fraction: piece.start.distance(start) / end.distance(start),
                end: piece.start - direction * MARGIN,
                normal: if faces_away { -normal } else { normal },
                plane: plane ^ u32::from(faces_away),
                ..trace
            };
        }
        trace
    }

    /// An area at or close to a point, with links if possible. A player can stand a little outside all areas.
    #[doc(alias = "BotFuzzyPointReachabilityArea")]
    pub fn nearby(&self, point: Vec3) -> AreaNum {
        const LEAVES_TRIED: usize = 10;
        let mut fallback = self.at(point);
        if self[fallback].has_links() {
            return fallback;
        }
        let mut above = self.along(point, point + Vec3::Z * 4.0).take(LEAVES_TRIED);
        if let Some((area, _)) = above.find(|&(area, _)| self[area].has_links()) {
            return area;
        }
        for z in [12.0, 0.0, -12.0] {
            let offsets = [8.0, 0.0, -8.0].into_iter().flat_map(|x| [8.0, 0.0, -8.0].map(|y| Vec3::new(x, y, z)));
            let met: Vec<_> = offsets.flat_map(|offset| self.along(point, point + offset).take(LEAVES_TRIED)).collect();
            let linked = met.iter().filter(|&&(area, _)| self[area].has_links());
            if let Some(&(area, _)) = linked.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))) {
                return area;
            } else if let (AreaNum::NONE, Some(&(area, _))) = (fallback, met.first()) {
                fallback = area;
            }
        }
        fallback
    }
}
