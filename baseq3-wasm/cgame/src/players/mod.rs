//! Who the players are, and how they are drawn.

mod animation;
mod draw;
mod figure;
mod pose;

use std::collections::BTreeMap;
use std::rc::Rc;

use baseq3_rules::cs;
use figure::Figure;
use fragbox_guest::Info;
use fragbox_guest::cgame::server;
pub(crate) use pose::Pose;

use crate::level::integer;
use crate::prelude::*;

/// What everybody is told of a player.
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
    pub(crate) figure: Rc<Figure>,
}

#[derive(Default)]
pub(crate) struct Players {
    profiles: BTreeMap<ClientNum, Profile>,
}

impl Players {
    pub fn read(&mut self, client: ClientNum, game_type: GameType) {
        let text = server::configstring(cs::PLAYERS + client.index());
        if text.is_empty() {
            self.profiles.remove(&client);
            return;
        }
        let info = Info::parse(&text);
        let number = |key| integer(info.value(key));
        let team = Team::from_raw(number("t")).unwrap_or_default();
        let outfit = figure::Outfit::new(
            info.value("model"),
            info.value("hmodel"),
            if game_type.has_teams() { team } else { Team::Free },
        );
        let worn = self.all().find(|profile| profile.figure.outfit == outfit).map(|profile| Rc::clone(&profile.figure));
        let bits = Some(number("c1")).filter(|bits| (1..=7).contains(bits)).unwrap_or(7);
        let profile = Profile {
            name: info.value("n").chars().take(64).collect(),
            team,
            colour: Vec3::from([4, 2, 1].map(|bit| f32::from(bits & bit != 0))),
            skill: number("skill"),
            record: ["w", "l"].map(number),
            figure: worn.unwrap_or_else(|| Rc::new(Figure::load(outfit))),
        };
        self.profiles.insert(client, profile);
    }

    pub fn all(&self) -> impl Iterator<Item = &Profile> {
        self.profiles.values()
    }
}

impl Cgame {
    /// The player in a client slot, given as an entity or a player state holds it.
    pub fn profile(&self, client: i32) -> Option<&Profile> {
        self.players.profiles.get(&ClientNum::new(client)?)
    }
}
