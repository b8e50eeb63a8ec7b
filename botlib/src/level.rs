//! What the library knows of the map that is being played.

use fragbox_abi::Vec3;

use crate::areas::{Areas, LinkNum};
use crate::entities::Entities;
use crate::geometry::Bounds;
use crate::host::Host;
use crate::map_entities::MapEntity;
use crate::prediction::Physics;

/// What an inline model is, by its class in the map's text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ModelKind {
    /// An elevator or a bobbing platform, and the file's first link that uses it.
    Platform(Option<LinkNum>),
    /// A door or a fixture, which areas may lie on top of.
    Floor,
    Other,
}

/// The default is no map: everywhere is solid.
#[derive(Default)]
pub struct Level {
    pub areas: Areas,
    pub map_entities: Vec<MapEntity>,
    pub entities: Entities,
    pub physics: Physics,
    models: Vec<(i32, ModelKind)>,
}

impl Level {
    pub fn new(areas: Areas, map_entities: Vec<MapEntity>, physics: Physics) -> Self {
        let platform_links: Vec<_> = areas.all_links().filter(|&link| areas[link].platform().is_some()).collect();
        let kind = |entity: &MapEntity| {
            let model = entity.model()?;
            match &entity.class().to_ascii_lowercase()[..] {
                b"func_plat" | b"func_bobbing" => {
                    let link = platform_links.iter().find(|&&link| areas[link].platform() == Some(model));
                    Some((model, ModelKind::Platform(link.copied())))
                }
                b"func_door" | b"func_static" => Some((model, ModelKind::Floor)),
                _ => None,
            }
        };
        let models = map_entities.iter().filter_map(kind).collect();
        Self { areas, map_entities, entities: Entities::default(), physics, models }
    }

    /// An entity's model number, and what that is.
    pub fn model_of(&self, entity: i32) -> (i32, ModelKind) {
        let model = self.entities.get(entity).map_or(0, |entity| entity.details.model);
        self.models.iter().copied().find(|&(known, _)| known == model).unwrap_or((model, ModelKind::Other))
    }
}

/// The level, the live world and the time, for the length of one trap.
#[derive(Clone, Copy)]
pub struct World<'a> {
    pub host: &'a dyn Host,
    pub level: &'a Level,
    pub areas: &'a Areas,
    pub now: f32,
}

impl<'a> World<'a> {
    pub fn new(host: &'a dyn Host, level: &'a Level, now: f32) -> Self {
        Self { host, level, areas: &level.areas, now }
    }

    /// Where a mover is now.
    pub fn mover_bounds(self, model: i32) -> Bounds {
        self.host.model_bounds(model).at(self.level.entities.mover_origin(model).unwrap_or(Vec3::ZERO))
    }
}
