//! Turning the map's list of entities into the level.

use std::collections::BTreeMap;

use fragbox_guest::{StaticEntity, configstring, cvar};

use crate::client::SpawnPoint;
use crate::level::StartError;
use crate::prelude::*;
use crate::{map, team_arena, text};

/// What came of offering an entity of the map to a part of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spawned {
    /// It is in the level.
    Kept,
    /// Its class is known, but it has no part in this level.
    Removed,
    /// Its class is for another part of the game.
    Unknown,
}

/// Each is given a [`Kind::Marker`] that has its names, origin and angles, and makes of it what the class calls for.
type Spawner = fn(&mut Game, EntityNum, &SpawnArgs) -> Spawned;

const SPAWNERS: [Spawner; 5] =
    [Game::spawn_for_domination, Game::spawn_place, Game::spawn_item, map::spawn, team_arena::spawn];

impl Game {
    #[doc(alias = "G_SpawnEntitiesFromString")]
    pub(crate) fn spawn_map(&mut self) -> Result<(), StartError> {
        let mut entities =
            fragbox_guest::map::entities().map_err(StartError::BadEntityText)?.into_iter().map(SpawnArgs);
        let world = entities.next().filter(|args| args.classname().eq_ignore_ascii_case("worldspawn"));
        self.spawn_world(&world.ok_or(StartError::NoWorldspawn)?);

        self.forget_old_breeds();
        self.forget_old_things();
        let (dialect, game_type) = (self.dialect, self.game_type);
        let mut models = BTreeMap::new();
        for args in entities.filter(|args| args.applies_to(dialect, game_type)) {
            if args.classname().eq_ignore_ascii_case("misc_static") {
                self.spawn_static(&args, &mut models);
                continue;
            }
            if let Some(taker) = self.offer_to_mods(&args) {
                self.spares.keep(args, Some(taker));
                continue;
            }
            let Some(number) = self.spawn_entity(Kind::Marker, args.origin()) else {
                log!("WARNING: the map has more entities than fit, and the rest are left out");
                break;
            };
            if self.spawn_from(number, &args) == Spawned::Unknown {
                self.spares.keep(args, None);
            }
        }
        self.name_group_leaders();
        map::level_started(self);
        Ok(())
    }

    #[doc(alias = "SP_worldspawn")]
    fn spawn_world(&mut self, args: &SpawnArgs) {
        configstring::set(cs::MUSIC, &text::plain(&args.text("music")));
        configstring::set(cs::MESSAGE, &text::plain(&args.text("message")));
        configstring::set(cs::LOCATIONS, "unknown");
        self.settings.gravity.set(args.number("gravity").unwrap_or(800.0));
        cvar::set("g_enableDust", i32::from(args.is_set("enableDust")));
        cvar::set("g_enableBreath", i32::from(args.is_set("enableBreath")));
        self.tables[EntityNum::WORLD].shared.owner = EntityNum::NONE.raw();
        self.tables[EntityNum::NONE].shared.owner = EntityNum::NONE.raw();
    }

    /// Scenery takes no slot. `models` spares a search of the configstrings for each of many thousands.
    fn spawn_static(&mut self, args: &SpawnArgs, models: &mut BTreeMap<String, i32>) {
        let model_index =
            *models.entry(args.text("model")).or_insert_with_key(|path| self.model_index(&text::plain(path)));
        let colour = args.vector("color").unwrap_or(Vec3::ONE).extend(1.0).to_array().map(|part| (part * 255.0) as u8);
        fragbox_guest::map::spawn_static(&StaticEntity {
            model_index,
            frame: args.integer("frame").unwrap_or(0),
            origin: args.origin(),
            angles: args.angles(),
            scale: args.number_or("modelscale", 1.0),
            colour,
        });
    }

    #[doc(alias = "G_SpawnGEntityFromSpawnVars")]
    fn spawn_from(&mut self, number: EntityNum, args: &SpawnArgs) -> Spawned {
        let entity = &mut self.entities[number];
        entity.classname = args.classname().to_owned();
        entity.name = args.text("targetname");
        entity.target = args.text("target");
        entity.group = args.text("team");
        let remap = args.get("targetShaderName").zip(args.get("targetShaderNewName"));
        entity.shader_remap = remap.map(|(old, new)| Box::new((old.to_owned(), new.to_owned())));
        let state = &mut self.tables[number].state;
        state.origin = args.origin();
        state.angles = args.angles();

        let outcome = SPAWNERS.iter().map(|spawn| spawn(self, number, args)).find(|&made| made != Spawned::Unknown);
        if outcome.is_none() {
            log!("{} doesn't have a spawn function", text::plain(args.classname()));
        }
        if outcome != Some(Spawned::Kept) {
            self.free_entity(number);
        }
        outcome.unwrap_or(Spawned::Unknown)
    }

    /// The classes that only mark a place.
    fn spawn_place(&mut self, number: EntityNum, args: &SpawnArgs) -> Spawned {
        if let Some(point) = SpawnPoint::from_map(args) {
            self.entities[number].kind = Kind::SpawnPoint(point);
            return Spawned::Kept;
        }
        match args.classname() {
            "target_location" => self.spawn_location(number, args),
            "info_player_intermission"
            | "info_notnull"
            | "info_camp"
            | "item_botroam"
            | "target_position"
            | "misc_teleporter_dest" => Spawned::Kept,
            "info_null" | "light" | "misc_model" | "func_group" => Spawned::Removed,
            "domination_point" | "info_player_dd" | "info_player_dd_red" | "info_player_dd_blue"
                if self.is_openarena() =>
            {
                Spawned::Removed
            }
            _ => Spawned::Unknown,
        }
    }

    /// Setting off any member of a group sets off its leader.
    #[doc(alias = "G_FindTeams")]
    fn name_group_leaders(&mut self) {
        for member in self.entities.matching(|entity| !entity.group.is_empty() && !entity.name.is_empty()) {
            let leader = self.entities.group_of(member)[0];
            self.entities[leader].name = std::mem::take(&mut self.entities[member].name);
        }
    }
}
