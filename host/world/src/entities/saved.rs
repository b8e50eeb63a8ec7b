//! A world as it is stored. All else is rebuilt from this, so a file cannot hold tables that disagree.

use fragbox_abi::EntityNum;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::World;
use super::portals::Portals;
use crate::Bounds;

#[derive(Serialize, Deserialize)]
enum Saved {
    V1 {
        extent: Bounds,
        /// Oldest first.
        links: Vec<Link>,
        portals: Vec<((u8, u8), u32)>,
    },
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
        Saved::V1 { extent: self.grid.extent(), links, portals }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Saved::V1 { extent, links, portals } = Saved::deserialize(deserializer)?;
        let mut world = Self { portals: Portals::new(portals.into_iter().collect()), ..Self::spanning(extent) };
        for Link { entity, bounds, is_linked } in links {
            world.file(entity, bounds);
            if !is_linked {
                world.unlink_slot(entity);
            }
        }
        Ok(world)
    }
}
