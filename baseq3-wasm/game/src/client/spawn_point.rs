//! Choosing where a player appears.

use baseq3_rules::movement::{MAXS, MINS};

use crate::prelude::*;

/// A player appears this far over the point, and drops.
const LIFT: Vec3 = Vec3::new(0.0, 0.0, 9.0);

/// Whom a spawn point is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum SpawnRole {
    /// Anybody, in a game without bases.
    #[default]
    Deathmatch,
    /// Members of a team who have just entered.
    Entry(Team),
    /// Members of a team who have died.
    Respawn(Team),
}

sparse! {
    /// A place where players appear, at its entity's `origin` and `angles`.
    #[derive(Clone, Copy)]
    pub struct SpawnPoint {
        /// Whom it is for.
        pub role: SpawnRole,
        /// The map's choice for a local player's first view.
        initial: bool,
        no_bots: bool,
        no_humans: bool,
    }
}

impl SpawnPoint {
    pub(crate) fn from_map(args: &SpawnArgs) -> Option<Self> {
        let role = match args.classname() {
            "info_player_deathmatch" | "info_player_start" => SpawnRole::Deathmatch,
            "team_CTF_redplayer" => SpawnRole::Entry(Team::Red),
            "team_CTF_blueplayer" => SpawnRole::Entry(Team::Blue),
            "team_CTF_redspawn" => SpawnRole::Respawn(Team::Red),
            "team_CTF_bluespawn" => SpawnRole::Respawn(Team::Blue),
            _ => return None,
        };
        Some(Self {
            role,
            initial: args.has_flag(1),
            no_bots: args.is_set("nobots"),
            no_humans: args.is_set("nohumans"),
        })
    }
}

/// Where somebody is put, and which way they face.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// A standing player's is 24 units over the floor.
    pub origin: Vec3,
    /// Pitch, yaw and roll, in degrees.
    pub angles: Vec3,
    /// The spawn point, whose targets are set off.
    pub point: Option<EntityNum>,
}

impl Placement {
    /// A place that is no spawn point.
    pub fn new(origin: Vec3, angles: Vec3) -> Self {
        Self { origin, angles, point: None }
    }
}

impl Game {
    fn spawn_points(&self, test: impl Fn(&SpawnPoint) -> bool) -> Vec<EntityNum> {
        self.entities.matching(|entity| matches!(&entity.kind, Kind::SpawnPoint(point) if test(point)))
    }

    /// Every spawn point of the map, in its order there.
    pub fn spawn_places(&self) -> Vec<Placement> {
        self.spawn_points(|_| true).into_iter().map(|point| self.placement_at(Some(point))).collect()
    }

    #[doc(alias = "SpotWouldTelefrag")]
    fn is_occupied(&self, point: EntityNum) -> bool {
        self.has_player_at(self.origin(point))
    }

    fn has_player_at(&self, origin: Vec3) -> bool {
        self.tables.entities_in_box(origin + MINS, origin + MAXS).iter().any(|entity| entity.client().is_some())
    }

    /// Those of `points` where nobody stands; all of them if that leaves none.
    fn prefer_vacant(&self, points: Vec<EntityNum>) -> Vec<EntityNum> {
        let vacant: Vec<_> = points.iter().copied().filter(|&point| !self.is_occupied(point)).collect();
        if vacant.is_empty() { points } else { vacant }
    }

    /// A map with no spawn point at all gets its players at its origin.
    fn placement_at(&self, point: Option<EntityNum>) -> Placement {
        point.map_or_else(Placement::default, |point| Placement {
            origin: self.origin(point) + LIFT,
            angles: self.tables[point].state.angles,
            point: Some(point),
        })
    }

    #[doc(alias = "SelectSpawnPoint")]
    pub(super) fn choose_spawn_point(&mut self, client: ClientNum) -> Placement {
        let record = &self.clients[client];
        let team = self.end_of(self.team(client));
        let in_rounds = self.rules.rounds.is_some();
        let at_bases = self.game_type.has_bases() && self.game_type != GameType::Domination;
        let preferred = if self.game_type == GameType::DoubleDomination {
            self.prefer_vacant(self.double_domination_spawn_points(team))
        } else if at_bases || (self.game_type.has_teams() && in_rounds) {
            let role = if record.has_spawned { SpawnRole::Respawn(team) } else { SpawnRole::Entry(team) };
            let mut points = self.spawn_points(|point| point.role == role);
            if points.is_empty() {
                points = self.spawn_points(|point| point.role == SpawnRole::Respawn(team));
            }
            self.prefer_vacant(points)
        } else if record.profile.is_local && !record.has_spawned {
            let mut points = self.spawn_points(|point| point.role == SpawnRole::Deathmatch && point.initial);
            points.retain(|&point| !self.is_occupied(point));
            points
        } else {
            Vec::new()
        };
        let place = match self.rng.pick(&preferred) {
            Some(&point) => self.placement_at(Some(point)),
            None if self.is_openarena() => self.any_spawn_point(client),
            None => self.far_spawn_point(client),
        };
        // A round spawns everybody at once, and they may be more than the map has points for.
        let vacancy = if in_rounds { self.vacancy_near(place.origin) } else { None };
        Placement { origin: vacancy.unwrap_or(place.origin), ..place }
    }

    fn double_domination_spawn_points(&self, team: Team) -> Vec<EntityNum> {
        let of_class = |class: &str| self.entities.matching(|entity| entity.classname == class);
        let own = of_class(if team == Team::Red { "info_player_dd_red" } else { "info_player_dd_blue" });
        if own.is_empty() { of_class("info_player_dd") } else { own }
    }

    /// The nearest place, in plain reach of `origin` and over a floor, where no player is. That may be `origin`.
    fn vacancy_near(&self, origin: Vec3) -> Option<Vec3> {
        const SPACING: f32 = 40.0;
        let is_clear = |from, to| self.tables.trace(from, MINS, MAXS, to, EntityNum::NONE, mask::DEAD).fraction == 1.0;
        let is_safe = |spot: Vec3| is_clear(origin, spot) && !is_clear(spot, spot - Vec3::Z * 64.0);
        let mut steps: Vec<(i32, i32)> = (-4..=4).flat_map(|x| (-4..=4).map(move |y| (x, y))).collect();
        steps.sort_by_key(|&(x, y)| x * x + y * y);
        let mut spots = steps.into_iter().map(|(x, y)| origin + Vec3::new(x as f32, y as f32, 0.0) * SPACING);
        spots.find(|&spot| !self.has_player_at(spot) && (spot == origin || is_safe(spot)))
    }

    /// At random, one of the half of the deathmatch points that are farthest from where the client is.
    #[doc(alias = "SelectRandomFurthestSpawnPoint")]
    pub fn far_spawn_point(&mut self, client: ClientNum) -> Placement {
        let points = self.deathmatch_points(client);
        let point = self.rng.pick(&points[..points.len().div_ceil(2)]).copied();
        self.placement_at(point)
    }

    /// OpenArena's choice: any deathmatch point, drawn up to twice more if it is the nearest to where the client is.
    fn any_spawn_point(&mut self, client: ClientNum) -> Placement {
        let points = self.deathmatch_points(client);
        let nearest = points.last().copied();
        let point = (0..3).filter_map(|_| self.rng.pick(&points).copied()).find(|&point| Some(point) != nearest);
        self.placement_at(point.or(nearest))
    }

    /// The vacant ones that suit a client, the farthest from it first.
    fn deathmatch_points(&self, client: ClientNum) -> Vec<EntityNum> {
        let is_bot = self.clients[client].is_bot;
        let suits = |point: &SpawnPoint| !if is_bot { point.no_bots } else { point.no_humans };
        let mut points = self.spawn_points(|point| point.role == SpawnRole::Deathmatch && suits(point));
        if points.is_empty() {
            points = self.spawn_points(|_| true);
        }
        let mut points = self.prefer_vacant(points);
        let distance = |point| self.origin(point).distance(self.tables[client].origin);
        points.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
        points
    }

    /// Where spectators start, and where everybody looks from during the intermission.
    pub(crate) fn viewpoint(&self) -> Placement {
        let cameras = self.entities.matching(|entity| entity.classname == "info_player_intermission");
        let Some(&camera) = cameras.first() else {
            return Placement { point: None, ..self.placement_at(self.spawn_points(|_| true).first().copied()) };
        };
        let origin = self.origin(camera);
        let aimed =
            self.entities.targets_of(camera).first().map(|&target| math::angles_of(self.origin(target) - origin));
        Placement { origin, angles: aimed.unwrap_or(self.tables[camera].state.angles), point: None }
    }
}
