//! Where team-mates are and how they fare.

use fragbox_guest::{configstring, map};

use super::scoreboard::{fitting, spaced};
use crate::entity::Spawned;
use crate::prelude::*;
use crate::text;

const INTERVAL: i32 = 1000;
/// A stock client disconnects with an error if it is sent more.
const MAX_ENTRIES: usize = 32;

/// A named part of the map.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Location {
    /// What clients know it by; 0 is nowhere.
    number: i32,
    /// Its name in team chat, with its colour.
    name: String,
}

impl Game {
    pub(crate) fn spawn_location(&mut self, entity: EntityNum, args: &SpawnArgs) -> Spawned {
        let number = self.locations().count() + 1;
        if number >= cs::MAX_LOCATIONS {
            return Spawned::Kept;
        }
        let name = format!("{:.63}", text::plain(&args.text("message")));
        configstring::set(cs::LOCATIONS + number, &name);
        let name = match args.integer("count").unwrap_or_default().clamp(0, 7) {
            0 => name,
            colour => format!("^{colour}{name}^7"),
        };
        self.entities[entity].kind = Kind::Location(Location { number: number as i32, name });
        Spawned::Kept
    }

    fn locations(&self) -> impl Iterator<Item = (Vec3, &Location)> {
        self.entities.iter().filter_map(|(number, entity)| match &entity.kind {
            Kind::Location(location) => Some((self.origin(number), location)),
            _ => None,
        })
    }

    /// The nearest location that is in sight of a player.
    fn location_of(&self, client: ClientNum) -> Option<&Location> {
        let origin = self.tables[client].origin;
        let mut locations: Vec<_> = self.locations().collect();
        locations.sort_by(|a, b| a.0.distance_squared(origin).total_cmp(&b.0.distance_squared(origin)));
        locations.into_iter().find(|&(place, _)| map::in_pvs(origin, place)).map(|(_, location)| location)
    }

    /// What the map calls the place where a player is.
    pub fn location_name(&self, client: ClientNum) -> Option<&str> {
        self.location_of(client).map(|location| location.name.as_str())
    }

    pub(crate) fn send_team_overlays(&mut self) {
        if !self.game_type.has_teams() || self.within(INTERVAL, Some(self.overlay_sent_at)) {
            return;
        }
        self.overlay_sent_at = self.time;
        for team in Team::SIDES {
            let wants_it = |&client: &ClientNum| {
                let record = &self.clients[client];
                record.profile.wants_overlay
                    && !record.is_bot
                    && self.team(self.followed_by(client).unwrap_or(client)) == team
            };
            let mut command = None;
            for client in self.clients.in_game().filter(wants_it) {
                self.send(client, command.get_or_insert_with(|| self.overlay_command(team)));
            }
        }
    }

    fn overlay_command(&self, team: Team) -> String {
        let members = self.clients.playing().filter(|&member| self.team(member) == team);
        let (count, entries) = fitting(members.take(MAX_ENTRIES).map(|member| {
            if self.is_out(member) {
                return spaced([member.raw(), 0, 0, 0, 0, 0]);
            }
            let player = &self.tables[member];
            let place = self.location_of(member).map_or(0, |location| location.number);
            let health = player.health().max(0);
            let armor = player.armor(self.dialect).max(0);
            spaced([member.raw(), place, health, armor, player.weapon, player.powerup_mask()])
        }));
        format!("tinfo {count} {entries}")
    }
}
