//! Who the players are, and how they are drawn.

mod animation;
mod draw;
mod figure;
mod pose;

use std::collections::BTreeMap;
use std::rc::Rc;

use figure::{Figure, Outfit};
use fragbox_guest::Info;
pub(crate) use pose::Pose;

use crate::level::integer;
use crate::prelude::*;

/// What everybody is told of a player.
#[doc(alias = "clientInfo_t")]
pub struct Profile {
    /// With its colour codes.
    pub name: String,
    /// Their side.
    pub team: Team,
    /// The colour of their rail.
    pub colour: Vec3,
    /// From 1 to 5 for a bot, and otherwise 0.
    pub skill: i32,
    /// Their wins and losses in a tournament.
    pub record: [i32; 2],
    /// All that the game says of them, a mod's own keys included.
    pub info: Info,
    outfit: Outfit,
    /// Another's, while loading their own is deferred.
    pub(crate) figure: Rc<Figure>,
}

impl Profile {
    /// Whether it is that of a breed of monsters, which has borrowed an empty slot.
    pub fn is_monster(&self) -> bool {
        self.info.get(cs::MONSTER_KEY).is_some()
    }

    /// Their portrait, for [`Canvas::icon`].
    pub fn icon(&self) -> Shader {
        self.figure.icon
    }
}

#[derive(Default)]
pub(crate) struct Players {
    profiles: BTreeMap<ClientNum, Profile>,
}

impl Players {
    /// The figure for an outfit. If `defers`, any loaded figure of the same team stands in, so that nothing is loaded
    /// now.
    fn figure_for(&self, outfit: &Outfit, defers: bool) -> Rc<Figure> {
        let figures = || self.all().map(|profile| &profile.figure);
        let stand_in = || figures().find(|figure| defers && figure.outfit.team == outfit.team);
        let worn = figures().find(|figure| figure.outfit == *outfit).or_else(stand_in);
        worn.map_or_else(|| Rc::new(Figure::load(outfit.clone())), Rc::clone)
    }

    pub fn load_deferred(&mut self) {
        let waiting = self.profiles.iter().filter(|(_, profile)| profile.figure.outfit != profile.outfit);
        for client in waiting.map(|(&client, _)| client).collect::<Vec<_>>() {
            let figure = self.figure_for(&self.profiles[&client].outfit, false);
            self.profiles.entry(client).and_modify(|profile| profile.figure = figure);
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.values()
    }
}

impl Cgame {
    #[doc(alias = "CG_NewClientInfo")]
    pub(crate) fn read_profile(&mut self, client: ClientNum, defers: bool) {
        let text = server::configstring(cs::PLAYERS + client.index());
        if text.is_empty() {
            self.players.profiles.remove(&client);
            return;
        }
        let info = Info::parse(&text);
        let number = |key| integer(info.value(key));
        let team = Team::from_raw(number("t")).unwrap_or_default();
        let is_monster = info.get(cs::MONSTER_KEY).is_some();
        let [body, head] = if self.settings.force_model.get() && !is_monster {
            [self.settings.own_body.get(), self.settings.own_head.get()]
        } else {
            ["model", "hmodel"].map(|key| info.value(key))
        };
        let outfit = Outfit::new(body, head, if self.level.game_type.has_teams() { team } else { Team::Free });
        let bits = Some(number("c1")).filter(|bits| (1..=7).contains(bits)).unwrap_or(7);
        let profile = Profile {
            name: info.value("n").chars().take(64).collect(),
            team,
            colour: Vec3::from([4, 2, 1].map(|bit| f32::from(bits & bit != 0))),
            skill: number("skill"),
            record: ["w", "l"].map(number),
            figure: self.players.figure_for(&outfit, defers && !is_monster && client.entity() != self.viewer()),
            outfit,
            info,
        };
        self.players.profiles.insert(client, profile);
    }

    /// The player in a client slot, given as an entity or a player state holds it.
    pub fn profile(&self, client: i32) -> Option<&Profile> {
        self.players.profiles.get(&ClientNum::new(client)?)
    }
}
