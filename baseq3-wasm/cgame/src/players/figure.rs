//! A player's three models, with their skins, animations and voice.

use baseq3_rules::VOICE;
use fragbox_guest::cgame::Skin;
use fragbox_guest::files;

use super::animation::Config;
use crate::media::{self, Takes};
use crate::prelude::*;

/// Every set of game data has this one.
const FALLBACK: &str = "sarge";

/// A model's folder, and one of its skins.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Choice {
    model: String,
    skin: String,
}

impl Choice {
    /// From `model` or `model/skin`. A team's colour overrides the skin.
    fn new(text: &str, team: Team) -> Self {
        let (model, skin) = text.split_once('/').unwrap_or((text, "default"));
        let skin = match team {
            Team::Red => "red",
            Team::Blue => "blue",
            Team::Free | Team::Spectator => skin,
        };
        let is_name = |char: &char| char.is_ascii_alphanumeric() || "_-".contains(*char);
        let [model, skin] = [model, skin].map(|name| name.chars().filter(is_name).take(32).collect());
        Self { model, skin }
    }

    /// Itself, or the nearest that has these parts.
    fn available(&self, parts: &[&str], team: Team) -> Self {
        let exists = |choice: &Self| {
            let has = |part: &&str| {
                files::exists(&choice.path(&format!("{part}.md3"))) && files::exists(&choice.skin_path(part))
            };
            parts.iter().all(has)
        };
        [self.clone(), Self::new(&self.model, team)]
            .into_iter()
            .find(exists)
            .unwrap_or_else(|| Self::new(FALLBACK, team))
    }

    fn path(&self, file: &str) -> String {
        format!("models/players/{}/{file}", self.model)
    }

    fn skin_path(&self, part: &str) -> String {
        self.path(&format!("{part}_{}.skin", self.skin))
    }

    fn load(&self, part: &str) -> Part {
        Part { model: Model::load(&self.path(&format!("{part}.md3"))), skin: Skin::load(&self.skin_path(part)) }
    }
}

/// What a player has asked to look like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Outfit {
    body: Choice,
    head: Choice,
    pub team: Team,
}

impl Outfit {
    pub fn new(body: &str, head: &str, team: Team) -> Self {
        Self { body: Choice::new(body, team), head: Choice::new(head, team), team }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub model: Model,
    pub skin: Skin,
}

pub(crate) struct Figure {
    pub(super) outfit: Outfit,
    pub legs: Part,
    pub torso: Part,
    pub head: Part,
    pub icon: Shader,
    pub config: Config,
    pub footsteps: Takes,
    voice: [Sound; VOICE.len()],
}

impl Figure {
    pub(super) fn load(outfit: Outfit) -> Self {
        let read = |body: Choice| Some((Config::parse(&files::read_text(&body.path("animation.cfg"))?)?, body));
        let fallback = Choice::new(FALLBACK, outfit.team);
        let (config, body) = read(outfit.body.available(&["lower", "upper", "head"], outfit.team))
            .or_else(|| read(fallback.clone()))
            .unwrap_or((Config::default(), fallback));
        let head = Some(outfit.head.available(&["head"], outfit.team)).filter(|head| *head == outfit.head);
        let head = head.as_ref().unwrap_or(&body);
        let mut icons = [head.path(&format!("icon_{}", head.skin)), head.path("icon_default")].into_iter();
        let say = |model: &str, line: &str| media::sound(&format!("player/{model}/{line}")).found();
        Self {
            legs: body.load("lower"),
            torso: body.load("upper"),
            head: head.load("head"),
            icon: icons.find(|icon| media::has_image(icon)).map_or(Shader::NONE, |icon| Shader::load_picture(&icon)),
            footsteps: Takes::load(&format!("player/footsteps/{}#", config.footsteps)),
            voice: VOICE.map(|line| say(&body.model, line).or_else(|| say(FALLBACK, line)).unwrap_or_default()),
            config,
            outfit,
        }
    }

    pub fn voice(&self, name: &str) -> Sound {
        VOICE.iter().position(|&line| line == name).map_or(Sound::NONE, |index| self.voice[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_team_overrides_the_skin_and_a_name_stays_in_its_folder() {
        let path = |text, team| Choice::new(text, team).skin_path("head");
        assert_eq!(path("major", Team::Free), "models/players/major/head_default.skin");
        assert_eq!(path("major/gold", Team::Blue), "models/players/major/head_blue.skin");
        assert_eq!(path("*x/../../y", Team::Free), "models/players/x/head_y.skin");
    }
}
