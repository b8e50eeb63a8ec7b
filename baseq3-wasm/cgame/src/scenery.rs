//! Static entities, which go to the renderer once.

use fragbox_guest::StaticEntity;
use fragbox_guest::cgame::server::StaticEntities;

use crate::Level;
use crate::prelude::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scenery {
    source: StaticEntities,
    /// Those that have arrived before the name of their model.
    waiting: Vec<StaticEntity>,
}

impl Scenery {
    pub fn receive(&mut self, level: &Level) {
        self.waiting.extend(self.source.poll().into_iter().filter(|entity| !add(entity, level)));
    }

    pub fn place_waiting(&mut self, level: &Level) {
        self.waiting.retain(|entity| !add(entity, level));
    }
}

fn add(entity: &StaticEntity, level: &Level) -> bool {
    let Some(model) = level.model(entity.model_index) else { return false };
    let place = place::at(entity.origin, entity.angles) * place::scaled(entity.scale);
    if place.is_finite() {
        let (frame, colour) = (entity.frame, entity.colour);
        scene::add_static(&RefEntity { frame, old_frame: frame, colour, ..place::model(model, place) });
    }
    true
}
