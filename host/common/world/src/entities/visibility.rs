//! What can be seen from where.

use std::ops::ControlFlow;

use fragbox_abi::EntityNum;
use glam::Vec3;

use super::{AreaMask, EntityRef, EntitySet, World, WorldError};
use crate::map::{Clusters, Leaf};
use crate::{Bounds, Map};

/// The most leaves that an entity's areas are taken from.
pub(super) const MAX_LEAVES: usize = 128;

/// The clusters and areas that an entity's bounds touch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Place {
    clusters: Clusters,
    /// The first area met, and the last other one.
    areas: [Option<u8>; 2],
}

impl Place {
    fn of(map: &Map, bounds: Bounds) -> Self {
        let mut place = Self::default();
        let mut leaves = 0;
        let flow = map.visit_leaves(bounds, |leaf| {
            place.add(leaf);
            leaves += 1;
            if leaves < MAX_LEAVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        place.clusters.is_full |= flow.is_break();
        place
    }

    fn add(&mut self, leaf: &Leaf) {
        if leaf.area.is_some() && leaf.area != self.areas[0] {
            self.areas[usize::from(self.areas[0].is_some())] = leaf.area;
        }
        if let Some(cluster) = leaf.cluster {
            self.clusters.insert(cluster);
        }
    }
}

/// What one eye may see, as of the moment that it was taken.
#[derive(Clone, Debug)]
pub struct Viewpoint {
    /// The linked entities in a visible cluster and a connected area. An eye in solid has none.
    pub visible: EntitySet,
    /// The areas that are not connected to the eye's. An eye in solid hides none.
    pub area_mask: AreaMask,
}

impl Viewpoint {
    /// Whether an entity is linked and may be seen.
    #[inline]
    pub fn sees(&self, entity: EntityNum) -> bool {
        self.visible.contains(entity)
    }
}

impl World {
    /// Looks from an eye. `self` is mutable only so that entities that have moved can be placed in their clusters.
    pub fn viewpoint(&mut self, map: &Map, eye: Vec3) -> Viewpoint {
        for entity in std::mem::take(&mut self.moved).iter() {
            self.places[entity.index()] = self.place(map, entity);
        }
        let leaf = map.leaf_at(eye);
        let sight = map.sight_from(leaf);
        let is_visible = |entity: EntityNum| {
            let Place { clusters, areas: [first, other] } = &self.places[entity.index()];
            sight.includes_any(clusters)
                & (self.portals.connect(leaf.area, *first) | self.portals.connect(leaf.area, *other))
        };
        Viewpoint {
            visible: self.linked.filtered(is_visible),
            area_mask: self.portals.hidden_from(leaf.area, map.area_count()),
        }
    }

    fn place(&self, map: &Map, entity: EntityNum) -> Place {
        self.bounds[entity.index()].map(|bounds| Place::of(map, bounds)).unwrap_or_default()
    }

    /// `trap_InPVS`: whether anything at `to` may be visible from `from`, through the doors that are open.
    #[doc(alias = "SV_inPVS")]
    pub fn in_pvs(&self, map: &Map, from: Vec3, to: Vec3) -> bool {
        let (from, to) = (map.leaf_at(from), map.leaf_at(to));
        map.may_see(from, to) && self.portals.connect(from.area, to.area)
    }

    /// `trap_AdjustAreaPortalState`. Counts a door between the two areas of an entity's last link as opened or as
    /// closed. It does nothing if the entity was not in two areas.
    #[doc(alias = "SV_AdjustAreaPortalState")]
    pub fn adjust_area_portal(&mut self, map: &Map, entity: EntityRef, open: bool) -> Result<(), WorldError> {
        let [Some(a), Some(b)] = self.place(map, entity.number()?).areas else { return Ok(()) };
        self.portals.adjust(a, b, open)
    }

    /// `trap_AreasConnected`. A negative area is connected to nothing.
    #[doc(alias = "CM_AreasConnected")]
    pub fn areas_connected(&self, map: &Map, a: i32, b: i32) -> Result<bool, WorldError> {
        if a.min(b) >= 0 && a.max(b) as usize >= map.area_count() {
            return Err(WorldError::NoSuchArea(a.max(b)));
        }
        Ok(self.portals.connect(a.try_into().ok(), b.try_into().ok()))
    }
}
