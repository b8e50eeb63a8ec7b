//! The kamikaze: a shock wave and a fireball that grow for two seconds, through walls and team-mates.

use baseq3_rules::TeamSound;

use super::{ArenaEntity, store};
use crate::prelude::*;

const FUSE_TIME: i32 = 5000;
const DURATION: i32 = 2000;
/// Milliseconds between the steps of the growth.
const TICK: i32 = 100;

/// One of the two fronts, with the sizes and times at which clients draw it.
struct Front {
    starts_at: i32,
    final_radius: f32,
    damage: i32,
}

const SHOCK_WAVE: Front = Front { starts_at: 0, final_radius: 1320.0, damage: 25 };
const FIREBALL: Front = Front { starts_at: 250, final_radius: 720.0, damage: 400 };

/// Goes off a while after its bearer's death, unless the body is first shot to pieces.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fuse {
    bearer: Handle,
    /// The dead player, or later their corpse.
    body: Handle,
}

/// A kamikaze that is going off.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detonation {
    bearer: Handle,
    age: i32,
    /// What each front has reached, since it hits nothing twice.
    reached: [Vec<EntityNum>; 2],
    /// By how much the quake has turned every view in pitch and yaw, in 65536ths of a turn.
    tremor: [i32; 2],
}

pub(super) fn set_off(game: &mut Game, client: ClientNum) {
    game.tables[client].set_entity_flag(EntityFlags::KAMIKAZE, false);
    detonate(game, game.entities.handle(client.entity()), game.tables[client].origin);
    game.damage(Hit { attacker: Some(client), ..Hit::fatal(client.entity(), MeansOfDeath::Kamikaze) });
}

pub(super) fn light_fuse(game: &mut Game, victim: ClientNum) {
    let bearer = game.entities.handle(victim.entity());
    let fuse = Kind::TeamArena(ArenaEntity::Fuse(Fuse { bearer, body: bearer }));
    if game.tables[victim].entity_flags().contains(EntityFlags::KAMIKAZE)
        && let Some(number) = game.spawn_entity(fuse, game.tables[victim].origin)
    {
        game.entities[number].think_at = Some(game.time + FUSE_TIME);
    }
}

/// A dead player's body has become a corpse, which takes the kamikaze over.
pub fn body_moved(game: &mut Game, client: ClientNum, corpse: EntityNum) {
    let old = game.entities.handle(client.entity());
    let new = game.entities.handle(corpse);
    for number in game
        .entities
        .matching(|entity| matches!(entity.kind, Kind::TeamArena(ArenaEntity::Fuse(fuse)) if fuse.body == old))
    {
        store(game, number, ArenaEntity::Fuse(Fuse { bearer: old, body: new }));
        game.tables[corpse].state.set_flag(EntityFlags::KAMIKAZE, true);
    }
}

impl Fuse {
    /// The body, while it is whole and still has the kamikaze.
    fn body(self, game: &Game) -> Option<EntityNum> {
        let is_armed = |body: EntityNum| game.tables[body].state.flags().contains(EntityFlags::KAMIKAZE);
        game.entities.resolve(self.body).filter(|&body| game.entities[body].takes_damage && is_armed(body))
    }

    pub(super) fn follow_body(self, game: &mut Game, number: EntityNum) {
        match self.body(game) {
            Some(body) => game.set_origin(number, game.origin(body)),
            None => game.free_entity(number),
        }
    }

    pub(super) fn burn_out(self, game: &mut Game, number: EntityNum) {
        detonate(game, self.bearer, game.origin(number));
        game.free_entity(number);
    }
}

fn detonate(game: &mut Game, bearer: Handle, origin: Vec3) {
    game.global_event(origin, Event::Kamikaze, 0);
    game.announce(origin, TeamSound::Kamikaze);
    let detonation = Detonation { bearer, age: 0, reached: Default::default(), tremor: [0; 2] };
    if let Some(number) = game.spawn_entity(Kind::TeamArena(ArenaEntity::Detonation(detonation)), origin) {
        game.entities[number].think_at = Some(game.time + TICK);
    }
    let bearer = game.player_behind(bearer);
    game.tell_mods(move |running, game| running.kamikaze_exploded(game, bearer, origin));
}

impl Detonation {
    pub(super) fn spread(mut self, game: &mut Game, number: EntityNum) {
        self.age += TICK;
        self.shake_ground(game);
        let origin = game.origin(number);
        let attacker = game.player_behind(self.bearer);
        let [shocked, burnt] = &mut self.reached;
        for target in SHOCK_WAVE.advance(game, origin, self.age, attacker, shocked) {
            if let Some(client) = target.client()
                && !game.is_invulnerable(target)
            {
                let outward = math::normalize((game.origin(target) - origin).with_z(0.0));
                game.tables[client].velocity = (outward * 400.0).with_z(100.0);
            }
        }
        FIREBALL.advance(game, origin, self.age, attacker, burnt);
        if self.age >= DURATION {
            return game.free_entity(number);
        }
        store(game, number, ArenaEntity::Detonation(self));
        game.entities[number].think_at = Some(game.time + TICK);
    }

    fn shake_ground(&mut self, game: &mut Game) {
        let degrees = if self.age < DURATION { 2.0 } else { 0.0 };
        let tremor = [(); 2].map(|()| math::angle_to_short(game.rng.signed() * degrees));
        for client in game.living() {
            let jolt = Vec3::new(game.rng.signed() * 120.0, game.rng.signed() * 120.0, 30.0 + game.rng.unit() * 25.0);
            let player = &mut game.tables[client];
            if player.ground().is_some() {
                player.velocity = player.velocity.with_z(0.0) + jolt;
            }
            for (axis, angle) in player.delta_angles.iter_mut().take(2).enumerate() {
                *angle = angle.wrapping_add(tremor[axis] - self.tremor[axis]);
            }
        }
        self.tremor = tremor;
    }
}

impl Front {
    /// Hurts what the front has newly reached, and gives that.
    fn advance(
        &self,
        game: &mut Game,
        origin: Vec3,
        age: i32,
        attacker: Option<ClientNum>,
        reached: &mut Vec<EntityNum>,
    ) -> Vec<EntityNum> {
        let radius = self.final_radius * (age - self.starts_at).max(0) as f32 / (DURATION - self.starts_at) as f32;
        let mut targets = game.tables.entities_in_box(origin - radius, origin + radius);
        targets.retain(|target| {
            game.entities[*target].takes_damage
                && !reached.contains(target)
                && game.distance_to_bounds(*target, origin) < radius
        });
        reached.extend(&targets);
        for &target in &targets {
            game.damage(Hit {
                attacker,
                direction: Some(game.origin(target) - origin + Vec3::Z * 24.0),
                flags: DamageFlags::SPLASH | DamageFlags::IGNORES_TEAM,
                ..Hit::new(target, self.damage, MeansOfDeath::Kamikaze)
            });
        }
        targets
    }
}
