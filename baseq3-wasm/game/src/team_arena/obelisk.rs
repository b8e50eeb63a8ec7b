//! Obelisks: the bases of overload, in which each team shoots at the other's, and of harvester.

use baseq3_rules::TeamSound;
use fragbox_guest::client;

use super::{ArenaEntity, store};
use crate::entity::Spawned;
use crate::prelude::*;

const MINS: Vec3 = Vec3::new(-15.0, -15.0, 0.0);
const MAXS: Vec3 = Vec3::new(15.0, 15.0, 87.0);
/// For destroying an obelisk, and for each skull brought to one.
pub(super) const CAPTURE_POINTS: i32 = 5;
/// A team is told of an attack no more often than this.
const ALARM_INTERVAL: i32 = 20_000;

/// How clients draw an obelisk, as its `frame`.
#[derive(Clone, Copy, PartialEq)]
enum Look {
    Calm,
    Hit,
    Destroyed,
}

/// A team's obelisk; that of `Free` is where skulls come from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Obelisk {
    /// Whose it is.
    pub team: Team,
    /// In overload, what is left of it.
    pub health: i32,
    alarmed_at: Option<i32>,
}

impl Game {
    /// A team's obelisk, in overload and harvester.
    pub fn obelisk(&self, team: Team) -> Option<(EntityNum, Obelisk)> {
        self.entities.iter().find_map(|(number, entity)| match entity.kind {
            Kind::TeamArena(ArenaEntity::Obelisk(obelisk)) if obelisk.team == team => Some((number, obelisk)),
            _ => None,
        })
    }
}

/// In the modes with flags, an obelisk is only the plate under one.
pub fn spawn(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Spawned {
    let team = match args.classname() {
        _ if !game.dialect.has_team_arena() => return Spawned::Unknown,
        "team_redobelisk" => Team::Red,
        "team_blueobelisk" => Team::Blue,
        "team_neutralobelisk" => Team::Free,
        _ => return Spawned::Unknown,
    };
    match (game.game_type, team) {
        (GameType::CaptureTheFlag, Team::Red | Team::Blue) | (GameType::OneFlag, _) => {}
        (GameType::Overload, Team::Red | Team::Blue) | (GameType::Harvester, _) => erect(game, number, team, args),
        _ => return Spawned::Removed,
    }
    let state = &mut game.tables[number].state;
    state.set_kind(EntityKind::Team);
    state.model_index = team.raw();
    game.tables.link(number);
    Spawned::Kept
}

fn erect(game: &mut Game, number: EntityNum, team: Team, args: &SpawnArgs) {
    let start = args.origin() + Vec3::Z;
    let floor = game.tables.trace(start, MINS, MAXS, start - Vec3::Z * 4096.0, number, mask::SOLID);
    if !args.has_flag(1) && floor.start_solid == 0 {
        game.set_origin(number, floor.end_pos);
    }
    let is_target = game.game_type == GameType::Overload;
    let shared = &mut game.tables[number].shared;
    shared.mins = MINS;
    shared.maxs = MAXS;
    shared.contents = if is_target { Contents::SOLID } else { Contents::TRIGGER };
    game.entities[number].think_at = is_target.then_some(game.time);
    store(game, number, ArenaEntity::Obelisk(Obelisk { team, health: 0, alarmed_at: None }));
}

pub(super) fn report_missing(game: &Game) {
    let needed: &[Team] = match game.game_type {
        GameType::Overload => &Team::SIDES,
        GameType::Harvester => &[Team::Red, Team::Blue, Team::Free],
        _ => &[],
    };
    for team in needed.iter().filter(|&&team| game.obelisk(team).is_none()) {
        log!("WARNING: the map has no {} obelisk", if *team == Team::Free { "neutral" } else { team.name() });
    }
}

fn full_health(game: &Game) -> i32 {
    game.team_arena.settings.obelisk_health.get().max(1)
}

impl Obelisk {
    /// Health on a scale up to `top`.
    fn share(self, game: &Game, top: i32) -> i32 {
        (i64::from(self.health.max(0)) * i64::from(top) / i64::from(full_health(game))).min(top.into()) as i32
    }

    /// Mends some damage, or stands a destroyed obelisk up again.
    pub(super) fn repair(mut self, game: &mut Game, number: EntityNum) {
        let settings = &game.team_arena.settings;
        let full = full_health(game);
        let amount = settings.obelisk_repair.get().max(0);
        let period = settings.obelisk_repair_period.get();
        if (1..full).contains(&self.health) {
            game.add_event(number, Event::PowerupRegen, 0);
        }
        self.health = if self.health > 0 { self.health.saturating_add(amount).min(full) } else { full };
        game.entities[number].think_at = Some(game.after(period));
        self.show(game, number, Look::Calm);
    }

    pub(super) fn suffer(mut self, game: &mut Game, hit: &Hit) {
        let Some(attacker) = hit.attacker.filter(|&attacker| game.team(attacker) != self.team) else { return };
        let number = hit.target;
        let origin = game.origin(hit.target);
        let team = game.team(attacker);
        if !game.within(ALARM_INTERVAL, self.alarmed_at) {
            self.alarmed_at = Some(game.time);
            game.announce(
                origin,
                if self.team == Team::Red { TeamSound::RedObeliskAttacked } else { TeamSound::BlueObeliskAttacked },
            );
        }
        self.health -= hit.damage.max(1);
        if self.health <= 0 {
            return self.fall(game, number, attacker);
        }
        if game.tables[number].state.frame == Look::Calm as i32 {
            game.add_event(number, Event::ObeliskPain, 0);
        }
        self.show(game, number, Look::Hit);
        let points = (hit.damage / 10).max(1);
        game.add_score(attacker, origin, points);
        let team = team.raw();
        let name = game.name(attacker);
        game.log(format_args!(
            "OBELISK: {attacker} {team} 1 {points}: {name} dealt {points} damage to the enemy obelisk."
        ));
    }

    fn fall(self, game: &mut Game, number: EntityNum, attacker: ClientNum) {
        Self { alarmed_at: None, ..self }.show(game, number, Look::Destroyed);
        game.add_event(number, Event::ObeliskExplode, 0);
        game.entities[number].think_at = Some(game.after(game.team_arena.settings.obelisk_respawn.get()));
        let origin = game.origin(number);
        let team = game.team(attacker);
        game.add_team_score(team, origin, 1);
        game.award(attacker, Award::Capture);
        game.log(format_args!(
            "OBELISK: {attacker} {} 3 0: {} destroyed the enemy obelisk.",
            team.raw(),
            game.name(attacker)
        ));
        game.add_score(attacker, origin, CAPTURE_POINTS);
    }

    /// Stores the obelisk, and tells clients how it is doing.
    fn show(self, game: &mut Game, number: EntityNum, look: Look) {
        let before = gauges(game);
        store(game, number, ArenaEntity::Obelisk(self));
        game.entities[number].takes_damage = look != Look::Destroyed;
        let glow = if look == Look::Destroyed { 255 } else { self.share(game, 255) };
        game.tables[number].state.frame = look as i32;
        game.tables[number].state.model_index2 = glow;
        if gauges(game) != before {
            client::broadcast(&gauges(game));
        }
    }
}

/// The command that sets the percentages on the screen.
fn gauges(game: &Game) -> String {
    let [red, blue] = Team::SIDES.map(|team| game.obelisk(team).map_or(0, |(_, obelisk)| obelisk.share(game, 100)));
    format!("oh {red} {blue}")
}

/// Tells a client that has just entered how the obelisks are doing.
pub fn greet(game: &Game, client: ClientNum) {
    if game.game_type == GameType::Overload {
        game.send(client, &gauges(game));
    }
}
