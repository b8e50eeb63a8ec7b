//! Questions about areas, entities and the map's text.

use bstr::BString;
use fragbox_abi::Vec3;
use fragbox_abi::bots::BotTrap;

use super::{Answer, DONE, flag, float};
use crate::areas::{AreaInfo, AreaNum, Presence};
use crate::geometry::Bounds;
use crate::host::{Arguments, Host};
use crate::library::{Library, Phase};
use crate::map_entities::MapEntity;
use crate::prediction::Move;

impl Library {
    pub(super) fn serve_areas(&self, host: &dyn Host, trap: BotTrap, args: &dyn Arguments) -> Answer {
        let areas = &self.level.areas;
        match trap {
            BotTrap::IsReady => flag(self.phase == Phase::Ready),
            BotTrap::Time => float(self.now),
            BotTrap::PointArea => Some(areas.at(args.read(0)).0 as i32),
            BotTrap::PointContents => Some(host.point_contents(args.read(0)).bits() as i32),
            BotTrap::IsSwimming => flag(self.world(host).is_swimming(args.read(0))),
            BotTrap::BoxAreas => {
                let mut found = areas.in_box(Bounds::new(args.read(0), args.read(1)));
                found.truncate(args.count(3));
                Some(args.write_all(2, &found))
            }
            BotTrap::SegmentAreas => {
                let passed = areas.along(args.read(0), args.read(1)).take(args.count(4).max(1));
                let (passed, entries): (Vec<AreaNum>, Vec<Vec3>) = passed.unzip();
                args.write(2, &AreaNum::NONE);
                if !args.is_null(3) {
                    args.write_all(3, &entries);
                }
                Some(args.write_all(2, &passed))
            }
            BotTrap::AreaInfo if areas.exists(args.word(0)) && !args.is_null(1) => {
                args.write(1, &areas[args.word::<AreaNum>(0)].info);
                Some(size_of::<AreaInfo>() as i32)
            }
            BotTrap::PointAreaIndex => match args.read_unless_null(0).map(|point| &areas[areas.at(point)]) {
                Some(area) => area.has_links().then_some(area.dense_index),
                None => Some(areas.dense_count),
            },
            BotTrap::EntityInfo => {
                let entity = self.level.entities.get(args.int(0)).filter(|_| self.phase == Phase::Ready);
                args.write(1, &entity.copied().unwrap_or_default());
                DONE
            }
            BotTrap::PresenceBounds => {
                let bounds = args.word::<Presence>(0).bounds();
                args.write(1, &bounds.mins);
                args.write(2, &bounds.maxs);
                DONE
            }
            BotTrap::PredictMovement => {
                let prediction = self.world(host).predict(&move_of(args));
                args.write(0, &prediction.unwrap_or_default());
                flag(prediction.is_some())
            }
            BotTrap::NextMapEntity => {
                let next = args.int(0).wrapping_add(1);
                self.map_entity(next).map(|_| next)
            }
            BotTrap::KeyText => {
                let text = self.map_entity(args.int(0)).and_then(|entity| entity.text(args.text(1)));
                args.write_text(2, text.unwrap_or_default());
                flag(text.is_some())
            }
            BotTrap::KeyVector => self.write_key(args, MapEntity::vector),
            BotTrap::KeyFloat => self.write_key(args, MapEntity::float),
            BotTrap::KeyInteger => self.write_key(args, MapEntity::integer),
            _ => None,
        }
    }

    /// They count from 1.
    fn map_entity(&self, number: i32) -> Option<&MapEntity> {
        self.level.map_entities.get((number as usize).checked_sub(1)?)
    }

    fn write_key<T: bytemuck::Pod>(&self, args: &dyn Arguments, read: fn(&MapEntity, BString) -> Option<T>) -> Answer {
        let value = self.map_entity(args.int(0)).and_then(|entity| read(entity, args.text(1)));
        args.write(2, &value.unwrap_or_else(T::zeroed));
        flag(value.is_some())
    }
}

fn move_of(args: &dyn Arguments) -> Move {
    Move {
        pass: args.int(1),
        origin: args.read(2),
        presence: args.word(3),
        is_on_ground: args.int(4) != 0,
        velocity: args.read(5),
        command: args.read(6),
        command_steps: args.int(7),
        steps: args.int(8),
        step_seconds: args.float(9),
        stop_at: args.word(10),
        stop_area: args.word(11),
        stop_box: None,
    }
}
