//! A world as it is stored. All else is rebuilt from this, so a file cannot hold tables that disagree.

use fragbox_abi::EntityNum;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::World;
use super::hitboxes::Hitboxes;
use super::portals::Portals;
use crate::Bounds;

#[derive(Serialize, Deserialize)]
enum Saved {
    V1(Filed),
    V2(Filed, Vec<(EntityNum, Hitboxes)>),
}

#[derive(Serialize, Deserialize)]
struct Filed {
    extent: Bounds,
    /// Oldest first.
    links: Vec<Link>,
    portals: Vec<((u8, u8), u32)>,
}

#[derive(Serialize, Deserialize)]
struct Link {
    entity: EntityNum,
    bounds: Bounds,
    is_linked: bool,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let link = |entity: EntityNum| {
            Some(Link { entity, bounds: self.bounds[entity.index()]?, is_linked: self.is_linked(entity) })
        };
        let links = self.order.oldest_first().filter_map(link).collect();
        let portals = self.portals.open_counts().clone().into_iter().collect();
        let filed = Filed { extent: self.grid.extent(), links, portals };
        // A journal's hashes are of these bytes, so the first version is kept wherever it will do.
        let hitboxes: Vec<_> = self.hitboxes.clone().into_iter().collect();
        if hitboxes.is_empty() { Saved::V1(filed) } else { Saved::V2(filed, hitboxes) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (Filed { extent, links, portals }, hitboxes) = match Saved::deserialize(deserializer)? {
            Saved::V1(filed) => (filed, Vec::new()),
            Saved::V2(filed, hitboxes) => (filed, hitboxes),
        };
        let portals = Portals::new(portals.into_iter().collect());
        let hitboxes = hitboxes.into_iter().collect();
        let mut world = Self { portals, hitboxes, ..Self::spanning(extent) };
        for Link { entity, bounds, is_linked } in links {
            world.file(entity, bounds);
            if !is_linked {
                world.unlink_slot(entity);
            }
        }
        Ok(world)
    }
}
