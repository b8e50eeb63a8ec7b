//! OpenArena's two modes with points to hold, which a player takes by touching them.

mod double;
mod many;

use baseq3_rules::{PointMarker, touches_item};

use crate::entity::Spawned;
use crate::items::ITEM_RADIUS;
use crate::prelude::*;

/// A place to hold.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Point {
    name: String,
    /// Where it is touched.
    origin: Vec3,
    /// Where its marker stands.
    floor: Vec3,
    /// [`Team::Free`] for nobody.
    holder: Team,
    marker: Option<Handle>,
}

/// What these modes keep for the level.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Domination {
    /// In double domination: A and B, or none if the map lacks either.
    points: Vec<Point>,
    /// In double domination: since when one team has held both.
    dominated_since: Option<i32>,
    /// In double domination: whether the points are gone after a score.
    are_absent: bool,
    /// When they are back, or last came back.
    return_time: Option<i32>,
}

impl Game {
    /// Keeps the map's entities that these modes are played with.
    pub(crate) fn spawn_for_domination(&mut self, number: EntityNum, args: &SpawnArgs) -> Spawned {
        match (self.game_type, args.classname()) {
            (GameType::Domination, "domination_point") => {
                self.add_named_point(number, &args.text("message"));
                Spawned::Removed
            }
            (GameType::DoubleDomination, "team_CTF_redflag" | "team_CTF_blueflag") => {
                if !args.has_flag(1) {
                    self.set_origin(number, self.floor_under(number));
                }
                Spawned::Kept
            }
            (GameType::DoubleDomination, "info_player_dd" | "info_player_dd_red" | "info_player_dd_blue") => {
                Spawned::Kept
            }
            _ => Spawned::Unknown,
        }
    }

    /// Where an item in an entity's place would come to rest.
    fn floor_under(&self, number: EntityNum) -> Vec3 {
        let (origin, half) = (self.origin(number), Vec3::splat(ITEM_RADIUS));
        let trace = self.tables.trace(origin, -half, half, origin - Vec3::Z * 4096.0, number, mask::SOLID);
        if trace.start_solid == 0 && trace.fraction < 1.0 { trace.end_pos } else { origin }
    }

    pub(crate) fn start_domination(&mut self) {
        match self.game_type {
            GameType::DoubleDomination => self.find_double_points(),
            GameType::Domination if self.domination.points.is_empty() => {
                log!("WARNING: the map has no domination_point")
            }
            _ => {}
        }
        self.show_points();
    }

    pub(crate) fn run_domination(&mut self) {
        if self.phase.is_over() || self.domination.points.is_empty() {
            return;
        }
        let is_double = self.game_type == GameType::DoubleDomination;
        for index in 0..self.domination.points.len() {
            match self.taker_of(&self.domination.points[index]) {
                Some(client) if is_double => self.take_double_point(index, client),
                Some(client) => self.take_named_point(index, client),
                None => {}
            }
        }
        if is_double { self.run_double_domination() } else { self.score_held_points() }
    }

    fn taker_of(&self, point: &Point) -> Option<ClientNum> {
        let takes = |&client: &ClientNum| {
            self.team(client) != point.holder && touches_item(self.tables[client].origin, point.origin)
        };
        self.living().find(takes).filter(|_| !self.domination.are_absent)
    }

    /// Where each point that can be taken is, and who holds it.
    pub(crate) fn points_in_play(&self) -> Vec<(Vec3, Team)> {
        self.domination.points.iter().map(|point| (point.origin, point.holder)).collect()
    }

    pub(crate) fn tell_of_points(&self, client: ClientNum) {
        let commands = match self.game_type {
            GameType::Domination => vec![self.point_names_command(), self.point_status_command()],
            GameType::DoubleDomination => self.dominated_command().into_iter().collect(),
            _ => Vec::new(),
        };
        for command in commands {
            self.send(client, &command);
        }
    }

    /// Whether clients must load the marker with this number.
    pub(crate) fn shows_marker(&self, number: i32) -> bool {
        PointMarker::from_raw(number).is_some_and(|marker| {
            self.game_type
                == if marker < PointMarker::Neutral { GameType::DoubleDomination } else { GameType::Domination }
        })
    }

    fn show_points(&mut self) {
        for index in 0..self.domination.points.len() {
            self.show_point(index);
        }
    }

    /// Each holder gets a new entity, since a client that has predicted taking the old one hides it.
    fn show_point(&mut self, index: usize) {
        use PointMarker::{Blue, BlueA, BlueB, Neutral, NeutralA, NeutralB, Red, RedA, RedB};
        if let Some(old) = self.domination.points[index].marker.take().and_then(|old| self.entities.resolve(old)) {
            self.free_entity(old);
        }
        let looks = match self.game_type {
            GameType::DoubleDomination if index == 0 => [NeutralA, RedA, BlueA],
            GameType::DoubleDomination => [NeutralB, RedB, BlueB],
            _ => [Neutral, Red, Blue],
        };
        let Point { floor, holder, .. } = self.domination.points[index];
        if !self.domination.are_absent
            && let Some(look) = looks.into_iter().find(|look| look.holder() == holder)
            && let Some(marker) = self.spawn_entity(Kind::Marker, floor)
        {
            self.show_as_item(marker, look.raw());
            self.domination.points[index].marker = Some(self.entities.handle(marker));
        }
    }

    fn show_as_item(&mut self, number: EntityNum, model_index: i32) {
        let entity = &mut self.tables[number];
        entity.state.set_kind(EntityKind::Item);
        entity.state.model_index = model_index;
        entity.shared.mins = Vec3::splat(-ITEM_RADIUS);
        entity.shared.maxs = Vec3::splat(ITEM_RADIUS);
        self.tables.link(number);
    }
}
