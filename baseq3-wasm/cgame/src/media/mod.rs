//! The stock models, pictures and sounds. What not every level needs is loaded when it is first asked for.

mod items;
mod stock;
mod weapons;

use std::cell::OnceCell;

use baseq3_rules::{PointMarker, Rng};
use fragbox_guest::cgame::collision;
use fragbox_guest::files;
pub(crate) use items::ItemMedia;
pub(crate) use stock::AWARDS;
use stock::{Arena, Models, Pictures, PointMedia, Shaders, Sounds};
pub(crate) use weapons::{Blast, WeaponMedia};

use crate::Level;
use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Media {
    pub font: Shader,
    pub white: Shader,
    pub level_shot: Shader,
    pub sounds: Sounds,
    pub shaders: Shaders,
    pub pictures: Pictures,
    pub models: Models,
    /// The medal and the announcement for each of [`AWARDS`].
    pub awards: [(Shader, Sound); AWARDS.len()],
    /// With the middle of each, from model 1 on.
    inline_models: Vec<(Model, Vec3)>,
    items: Vec<OnceCell<ItemMedia>>,
    weapons: [OnceCell<WeaponMedia>; Weapon::ALL.len()],
    arena: OnceCell<Arena>,
    points: OnceCell<PointMedia>,
}

impl Media {
    /// Just what the loading screen needs.
    pub fn load_screen(&mut self, level: &Level) {
        self.font = Shader::load_picture("gfx/2d/bigchars");
        self.white = Shader::load_picture("white");
        let shot = format!("levelshots/{}", level.info.value("mapname"));
        self.level_shot = Shader::load_picture(if has_image(&shot) { &shot } else { "menu/art/unknownmap" });
    }

    pub fn load(level: &Level) -> Self {
        let inline = (1..collision::inline_model_count()).map(|index| Model::load(&format!("*{index}")));
        let mut media = Self {
            sounds: Sounds::load(),
            shaders: Shaders::load(),
            pictures: Pictures::load(),
            models: Models::load(),
            awards: AWARDS.map(|award| (Shader::load_picture(award.medal), sound(award.sound))),
            inline_models: inline.map(|model| (model, middle(model))).collect(),
            items: vec![OnceCell::new(); Item::ALL.len() + 1],
            ..Self::default()
        };
        media.load_screen(level);
        if matches!(level.game_type, GameType::DoubleDomination | GameType::Domination) {
            for &marker in PointMarker::ALL {
                media.marker(marker);
            }
        }
        media
    }

    pub fn inline_model(&self, index: i32) -> Option<(Model, Vec3)> {
        self.inline_models.get((index as usize).checked_sub(1)?).copied()
    }

    pub fn item(&self, item: Item) -> ItemMedia {
        *self.items[item.index()].get_or_init(|| ItemMedia::load(item))
    }

    /// Those of the items that have been loaded so far.
    pub fn item_icons(&self) -> impl Iterator<Item = Shader> {
        self.items.iter().filter_map(|item| item.get()?.icon.found())
    }

    pub fn weapon(&self, weapon: Weapon) -> &WeaponMedia {
        self.weapons[weapon.index()].get_or_init(|| WeaponMedia::load(weapon))
    }

    pub fn arena(&self) -> &Arena {
        self.arena.get_or_init(Arena::load)
    }

    pub fn points(&self) -> &PointMedia {
        self.points.get_or_init(PointMedia::load)
    }

    pub fn marker(&self, marker: PointMarker) -> ItemMedia {
        let letter = |point: usize| self.points().letters[point][marker.holder().index()];
        match marker {
            PointMarker::NeutralA | PointMarker::RedA | PointMarker::BlueA => letter(0),
            PointMarker::NeutralB | PointMarker::RedB | PointMarker::BlueB => letter(1),
            PointMarker::Neutral => self.item(Item::NeutralFlag),
            PointMarker::Red => self.item(Item::RedFlag),
            PointMarker::Blue => self.item(Item::BlueFlag),
        }
    }

    pub fn icon(&self, item: Option<Item>) -> Shader {
        item.map_or(Shader::NONE, |item| self.item(item).icon)
    }
}

/// A sound with up to four takes, so that it does not tire the ear.
#[derive(Clone, Copy, Default)]
pub(crate) struct Takes {
    sounds: [Sound; 4],
    count: usize,
}

impl Takes {
    /// A `#` in the name stands for the take's number.
    pub fn load(name: &str) -> Self {
        let mut takes = Self::default();
        let numbers = &["1", "2", "3", "4"][..if name.contains('#') { 4 } else { 1 }];
        for found in numbers.iter().filter_map(|number| sound(&name.replace('#', number)).found()) {
            takes.sounds[takes.count] = found;
            takes.count += 1;
        }
        takes
    }

    pub fn one(sound: Sound) -> Self {
        Self { sounds: [sound; 4], count: 1 }
    }

    pub fn pick(self, rng: &mut Rng) -> Sound {
        self.sounds[rng.below(self.count)]
    }
}

/// One under `sound/`. No set of game data has them all, so a missing one is silence without a warning.
pub(crate) fn sound(name: &str) -> Sound {
    if name.is_empty() { Sound::NONE } else { sound_file(&format!("sound/{name}")) }
}

pub(crate) fn sound_file(path: &str) -> Sound {
    let stem = path.trim_end_matches(".wav").trim_end_matches(".ogg");
    let mut paths = ["wav", "ogg"].into_iter().map(|format| format!("{stem}.{format}"));
    paths.find(|path| !stem.is_empty() && files::exists(path)).map_or(Sound::NONE, |path| Sound::load(&path))
}

/// One under `models/`, which may be missing likewise.
pub(crate) fn model(name: &str) -> Model {
    model_file(&format!("models/{name}.md3"))
}

pub(crate) fn model_file(path: &str) -> Model {
    if !path.is_empty() && files::exists(path) { Model::load(path) } else { Model::NONE }
}

fn shader(name: &str) -> Shader {
    if name.is_empty() { Shader::NONE } else { Shader::load(name) }
}

pub(crate) fn has_image(name: &str) -> bool {
    ["tga", "jpg", "png"].iter().any(|format| files::exists(&format!("{name}.{format}")))
}

fn middle(model: Model) -> Vec3 {
    let (mins, maxs) = model.bounds();
    mins.midpoint(maxs)
}

pub(crate) fn mode_name(game_type: GameType) -> &'static str {
    match game_type {
        GameType::FreeForAll | GameType::SinglePlayer => "Free for all",
        GameType::Tournament => "Tournament",
        GameType::TeamDeathmatch => "Team deathmatch",
        GameType::CaptureTheFlag => "Capture the flag",
        GameType::OneFlag => "One flag",
        GameType::Overload => "Overload",
        GameType::Harvester => "Harvester",
        GameType::Elimination => "Elimination",
        GameType::CtfElimination => "CTF Elimination",
        GameType::LastManStanding => "Last Man Standing",
        GameType::DoubleDomination => "Double Domination",
        GameType::Domination => "Domination",
    }
}
