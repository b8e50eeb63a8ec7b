//! Proximity mines, which stick to walls and to players.

use fragbox_guest::SurfaceFlags;

use super::{ArenaEntity, store};
use crate::prelude::*;
use crate::weapons::{Missile, lobbed};

pub const TICKING_SOUND: &str = "sound/weapons/proxmine/wstbtick.wav";
const ARMING_TIME: i32 = 2000;
/// From being tripped to the blast.
const WARNING_TIME: i32 = 500;
/// Mines this near their own flag last a fifteenth of the time, so that a base cannot be sealed.
const BASE_RANGE: f32 = 500.0;

/// A mine, from being thrown to its blast.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Mine {
    /// Whose it is, and its blast.
    pub missile: Missile,
    /// The side that it spares; `Free` spares nobody.
    team: Team,
    stage: Stage,
    /// The mover that it sticks to, and where from that one's origin.
    mount: Option<(Handle, Vec3)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Stage {
    Flying,
    Arming,
    Armed,
    Tripped,
    OnPlayer(ClientNum),
}

pub(super) fn throw(game: &mut Game, shot: &Shot) {
    let owner = shot.shooter.entity();
    let team = game.team(shot.shooter);
    let gun = game.rules.weapons[Weapon::ProxLauncher];
    let splash_damage = (gun.splash_damage as f32 * shot.strength) as i32;
    let ballistics = Ballistics { splash_damage, ..Ballistics::new(Weapon::ProxLauncher, &gun) };
    let mine = Mine {
        missile: Missile { owner: game.entities.handle(owner), ballistics },
        team,
        stage: Stage::Flying,
        mount: None,
    };
    let kind = Kind::TeamArena(ArenaEntity::Mine(mine));
    let velocity = lobbed(game.heading(shot, gun.spread)) * gun.speed;
    if let Some(number) = game.spawn_projectile(kind, Weapon::ProxLauncher, owner, shot.muzzle, velocity) {
        let state = &mut game.tables[number].state;
        state.pos.set_kind(TrajectoryKind::Gravity);
        // Clients paint it in this team's colour.
        state.generic1 = team.raw();
        game.entities[number].think_at = Some(game.time + gun.fuse);
    }
}

impl Mine {
    fn enter(self, game: &mut Game, number: EntityNum, stage: Stage, millis: i32) {
        store(game, number, ArenaEntity::Mine(Self { stage, ..self }));
        game.entities[number].think_at = Some(game.time.saturating_add(millis));
    }

    pub(super) fn run(self, game: &mut Game, number: EntityNum) {
        if let Some((mover, offset)) =
            self.mount.and_then(|(mover, offset)| Some((game.entities.resolve(mover)?, offset)))
        {
            game.set_origin(number, game.origin(mover) + offset);
            game.tables.link(number);
        }
        match self.stage {
            Stage::Flying => match game.fly(number) {
                Some(trace) if trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) => game.free_entity(number),
                Some(trace) => self.land(game, number, &trace),
                None => {}
            },
            Stage::Armed if game.living().any(|client| self.is_tripped_by(game, number, client)) => {
                game.tables[number].state.loop_sound = 0;
                game.add_event(number, Event::MineTrigger, 0);
                self.enter(game, number, Stage::Tripped, WARNING_TIME);
            }
            Stage::OnPlayer(bearer) if !is_ticking(game, bearer) => {
                game.tables[bearer].set_entity_flag(EntityFlags::TICKING, false);
                game.free_entity(number);
            }
            _ => {}
        }
    }

    fn is_tripped_by(self, game: &Game, number: EntityNum, client: ClientNum) -> bool {
        let origin = game.origin(number);
        game.tables[client].origin.distance(origin) <= self.missile.ballistics.splash_radius
            && (self.team == Team::Free || self.team != game.team(client))
            && game.is_exposed(client.entity(), origin)
    }

    fn land(mut self, game: &mut Game, number: EntityNum, trace: &Trace) {
        let surface = struck(trace);
        if let Some(bearer) = surface.client().filter(|&client| game.is_alive(client)) {
            return self.stick_to_player(game, number, bearer);
        }
        let place = math::snap_towards(trace.end_pos, game.tables[number].state.pos.base);
        game.set_origin(number, place);
        if game.tables[surface].state.kind() == EntityKind::Mover {
            self.mount = Some((game.entities.handle(surface), place - game.origin(surface)));
        }
        let entity = &mut game.tables[number];
        entity.state.angles = math::angles_of(trace.plane.normal) + Vec3::X * 90.0;
        entity.shared.mins = Vec3::splat(-4.0);
        entity.shared.maxs = Vec3::splat(4.0);
        game.tables.link(number);
        game.add_event(number, Event::MineStick, trace.surface_flags.bits() as i32);
        self.enter(game, number, Stage::Arming, ARMING_TIME);
    }

    /// A second mine on one player adds to the blast of the first.
    fn stick_to_player(self, game: &mut Game, number: EntityNum, bearer: ClientNum) {
        let flesh = SurfaceFlags::FLESH.bits() as i32;
        game.event_at(game.origin(number), Event::MineStick, |entity| entity.state.event_parm = flesh);
        let earlier = game.entities.iter().find_map(|(other, entity)| match entity.kind {
            Kind::TeamArena(ArenaEntity::Mine(mine)) if mine.stage == Stage::OnPlayer(bearer) => Some((other, mine)),
            _ => None,
        });
        if let Some((other, mut mine)) = earlier {
            let blast = &mut mine.missile.ballistics;
            blast.splash_damage = blast.splash_damage.saturating_add(self.missile.ballistics.splash_damage);
            blast.splash_radius = (blast.splash_radius * 1.5).min(65_536.0);
            store(game, other, ArenaEntity::Mine(mine));
            return game.free_entity(number);
        }
        game.tables[bearer].set_entity_flag(EntityFlags::TICKING, true);
        game.tables.unlink(number);
        let fuse = if game.is_invulnerable(bearer.entity()) { 2000 } else { 10_000 };
        self.enter(game, number, Stage::OnPlayer(bearer), fuse);
    }

    pub(super) fn think(self, game: &mut Game, number: EntityNum) {
        match self.stage {
            Stage::Arming => self.arm(game, number),
            Stage::OnPlayer(bearer) => self.explode_on(game, number, bearer),
            Stage::Flying | Stage::Armed | Stage::Tripped => self.explode(game, number),
        }
    }

    fn arm(self, game: &mut Game, number: EntityNum) {
        let own_flag = if self.team != Team::Free { game.flag_base(self.team) } else { None };
        let guards_flag = own_flag.is_some_and(|flag| game.origin(flag).distance(game.origin(number)) < BASE_RANGE);
        let timeout = game.team_arena.settings.mine_timeout.get() / if guards_flag { 15 } else { 1 };
        game.entities[number].takes_damage = true;
        game.tables[number].state.loop_sound = game.sound_index(TICKING_SOUND);
        self.enter(game, number, Stage::Armed, timeout);
    }

    fn explode(self, game: &mut Game, number: EntityNum) {
        game.tables[number].state.loop_sound = 0;
        game.explode_in_flight(number, self.missile);
    }

    /// Inside a sphere of invulnerability, the blast has nowhere to go.
    fn explode_on(self, game: &mut Game, number: EntityNum, bearer: ClientNum) {
        let origin = game.tables[bearer].origin;
        game.tables[bearer].set_entity_flag(EntityFlags::TICKING, false);
        if !game.is_invulnerable(bearer.entity()) {
            game.set_origin(number, origin);
            return self.explode(game, number);
        }
        game.free_entity(number);
        game.tables[bearer].set_powerup_end(Powerup::Invulnerability, 0);
        game.event_at(origin, Event::Juiced, |_| {});
        game.damage(Hit {
            attacker: game.player_behind(self.missile.owner),
            ..Hit::new(bearer.entity(), 1000, MeansOfDeath::Juiced)
        });
    }
}

fn is_ticking(game: &Game, client: ClientNum) -> bool {
    game.is_alive(client) && game.tables[client].entity_flags().contains(EntityFlags::TICKING)
}
