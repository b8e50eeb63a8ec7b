//! The items of the level, those that the map has and those that have been dropped.

use super::config::{ItemKind, ItemKinds};
use super::placing::Place;
use super::{Goal, GoalFlags};
use crate::areas::{AreaContents, AreaNum};
use crate::entities::{self, Entity};
use crate::geometry::Bounds;
use crate::level::World;
use crate::map_entities::MapEntity;

const DROPPED_SECONDS: f32 = 30.0;
/// How far an entity may be from an item of the map, and still be taken for it.
const MATCH_DISTANCE: f32 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Map,
    /// An `item_botroam`: a place to visit, with no entity.
    Roam {
        weight: f32,
    },
    Dropped {
        until: f32,
    },
}

#[doc(alias = "levelitem_t")]
pub struct Item {
    pub number: i32,
    /// Its place in the item config.
    pub kind: usize,
    pub source: Source,
    pub place: Place,
    /// It keeps this while it is taken, so a bot does not know what is there until it looks.
    pub entity: Option<i32>,
    is_in_game_type: bool,
    is_for_bots: bool,
}

impl Item {
    pub fn is_hidden(&self) -> bool {
        !self.is_in_game_type || !self.is_for_bots
    }

    pub fn is_dropped(&self) -> bool {
        matches!(self.source, Source::Dropped { .. })
    }
}

#[derive(Default)]
pub struct Items {
    pub kinds: ItemKinds,
    /// Oldest first. Games see them newest first.
    list: Vec<Item>,
    from_map: i32,
}

impl Items {
    pub fn new(kinds: ItemKinds) -> Self {
        Self { kinds, ..Self::default() }
    }

    #[doc(alias = "BotInitLevelItems")]
    pub fn find_in_map(&mut self, world: World, game_type: i32) {
        let barred_by = match game_type {
            2 => "notsingle",
            3.. => "notteam",
            _ => "notfree",
        };
        self.list.clear();
        for entity in &world.level.map_entities {
            let kind = self.kinds.0.iter().position(|kind| kind.class == entity.class());
            let (Some(kind), Some(origin)) = (kind, entity.vector("origin")) else { continue };
            let (bounds, number) = (self.kinds.0[kind].bounds, |key| entity.integer(key).unwrap_or(0));
            let place = match number("spawnflags") & 1 {
                0 => Some(Place::dropped(world, origin, bounds)),
                _ => Place::hanging(world, origin, bounds),
            };
            let Some(place) = place else { continue };
            let source = match entity.class() {
                b"item_botroam" => Source::Roam { weight: entity.float("weight").unwrap_or(0.0) },
                _ => Source::Map,
            };
            self.list.push(Item {
                number: self.list.len() as i32 + 1,
                kind,
                source,
                place,
                entity: None,
                is_in_game_type: number(barred_by) == 0,
                is_for_bots: number("notbot") == 0,
            });
        }
        self.from_map = self.list.len() as i32;
    }

    /// Ties items to the entities that lie still, and notices those that have been dropped.
    #[doc(alias = "BotUpdateEntityItems")]
    pub fn update(&mut self, world: World) {
        self.list.retain(|item| !matches!(item.source, Source::Dropped { until } if until < world.now));
        for entity in world.level.entities.valid() {
            let is_item = entity.kind == entities::ITEM && entity.number != 0 && entity.details.model != 0;
            if is_item && entity.origin == entity.previous_origin {
                self.account_for(world, entity);
            }
        }
    }

    fn account_for(&mut self, world: World, entity: &Entity) {
        let kinds = &self.kinds.0;
        let looks_alike = |item: &Item| kinds[item.kind].model_index == entity.details.model;
        let mut known = self.list.iter().rposition(|item| item.entity == Some(entity.number));
        // The game has given the entity's number to something else.
        if let Some(stale) = known.take_if(|index| !looks_alike(&self.list[*index])) {
            self.list.remove(stale);
        }
        let is_waiting_for_it = |item: &Item| {
            item.entity.is_none()
                && item.is_in_game_type
                && looks_alike(item)
                && item.place.origin.distance(entity.origin) < MATCH_DISTANCE
        };
        if let Some(index) = known.or_else(|| self.list.iter().rposition(is_waiting_for_it)) {
            let item = &mut self.list[index];
            item.entity = Some(entity.number);
            if item.place.origin != entity.origin {
                item.place = Place::at(world.areas, entity.origin, kinds[item.kind].bounds);
            }
        } else if let Some(kind) = kinds.iter().position(|kind| kind.model_index == entity.details.model) {
            let place = Place::at(world.areas, entity.origin, kinds[kind].bounds);
            if !world.areas[place.area].has(AreaContents::JUMP_PAD) {
                self.list.push(Item {
                    number: self.from_map + entity.number,
                    kind,
                    source: Source::Dropped { until: world.now + DROPPED_SECONDS },
                    place,
                    entity: Some(entity.number),
                    is_in_game_type: true,
                    is_for_bots: true,
                });
            }
        }
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Item> {
        self.list.iter().rev()
    }

    pub fn kind_of(&self, number: i32) -> Option<&ItemKind> {
        self.newest_first().find(|item| item.number == number).map(|item| &self.kinds.0[item.kind])
    }

    pub fn goal(&self, item: &Item) -> Goal {
        let flags = match item.source {
            Source::Map => GoalFlags::ITEM,
            Source::Roam { .. } => GoalFlags::ITEM | GoalFlags::ROAM,
            Source::Dropped { .. } => GoalFlags::ITEM | GoalFlags::DROPPED,
        };
        Goal {
            origin: item.place.goal_point,
            area: item.place.area,
            bounds: self.kinds.0[item.kind].bounds,
            entity: item.entity.unwrap_or(0),
            number: item.number,
            flags,
            kind: item.kind as i32,
        }
    }

    /// The first item of a name after the one numbered `previous`, or with a negative number the very first.
    #[doc(alias = "BotGetLevelItemGoal")]
    pub fn next_named(&self, previous: i32, name: &[u8]) -> Option<Goal> {
        let mut items = self.newest_first();
        if previous >= 0 {
            items.find(|item| item.number == previous)?;
        }
        let item = items.find(|item| !item.is_hidden() && self.kinds.0[item.kind].name.eq_ignore_ascii_case(name))?;
        Some(self.goal(item))
    }
}

impl World<'_> {
    fn marker(self, entity: &MapEntity) -> Goal {
        let origin = entity.vector("origin").unwrap_or_default();
        Goal { origin, area: self.areas.at(origin), bounds: Bounds::cube(8.0), ..Goal::default() }
    }

    /// The last in the map comes first.
    pub fn camp_spots(self) -> impl Iterator<Item = Goal> {
        let spots = self.level.map_entities.iter().rev().filter(|entity| entity.class() == b"info_camp");
        spots.map(move |spot| self.marker(spot)).filter(|goal| goal.area != AreaNum::NONE)
    }

    pub fn location(self, name: &[u8]) -> Option<Goal> {
        let is_named = |entity: &&MapEntity| {
            entity.class() == b"target_location"
                && entity.text("message").unwrap_or_default().eq_ignore_ascii_case(name)
        };
        self.level.map_entities.iter().rfind(is_named).map(|location| self.marker(location))
    }
}
