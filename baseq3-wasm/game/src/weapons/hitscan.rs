//! The weapons that hit at once.

use std::f32::consts::TAU;

use baseq3_rules::{direction, shotgun};
use fragbox_guest::SurfaceFlags;

use crate::prelude::*;

const RAIL_VICTIMS: usize = 4;

/// What [`Game::fire_bullet`] fires.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    /// Before the shot's strength.
    pub damage: i32,
    /// How far it may stray to a side, over 8192 units.
    pub spread: f32,
    /// How far it reaches.
    pub range: f32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
}

impl Bullet {
    /// Quake III's machinegun's.
    pub const MACHINEGUN: Self = Self::new(&WeaponStats::stock(Weapon::Machinegun), MeansOfDeath::Machinegun);

    /// The bullet of a weapon with these numbers.
    pub const fn new(gun: &WeaponStats, means: MeansOfDeath) -> Self {
        Self { damage: gun.damage, spread: gun.spread, range: gun.range, means }
    }
}

/// Whether a trace ended on something that shows an impact, and not in the air or the sky.
fn leaves_mark(trace: &Trace) -> bool {
    trace.fraction < 1.0 && !trace.surface_flags.contains(SurfaceFlags::NO_IMPACT)
}

/// The direction of a bullet, by the generator that OpenArena's client uses.
fn seeded_heading(shot: &Shot, spread: f32, mut seed: i32) -> Vec3 {
    let mut draw = || {
        seed = seed.wrapping_mul(69069).wrapping_add(1);
        (seed & 0xffff) as f32 / 65536.0
    };
    let (sin, cos) = libm::sincosf(draw() * TAU);
    let up = sin * (2.0 * draw() - 1.0);
    let right = cos * (2.0 * draw() - 1.0);
    math::normalize(shot.aim.forward * 8192.0 + (shot.aim.up * up + shot.aim.right * right) * spread)
}

impl Game {
    fn trace_ahead(&mut self, shot: &Shot, spread: f32, range: f32) -> Trace {
        let heading = self.heading(shot, spread);
        self.trace_shot(shot, shot.muzzle + heading * range)
    }

    /// Whether hitting this draws blood.
    pub(super) fn is_flesh(&self, target: EntityNum) -> bool {
        let has_body = target.client().is_some() || self.is_monster(target);
        has_body && self.entities[target].takes_damage && !self.is_invulnerable(target)
    }

    /// Deals a shot's damage. Returns whether it hit an enemy.
    fn strike(&mut self, shot: &Shot, target: EntityNum, damage: i32, means: MeansOfDeath) -> bool {
        let is_enemy = self.is_living_enemy(target, shot.shooter);
        self.damage(shot.hit(target, damage, means));
        is_enemy
    }

    fn count_hit_if(&mut self, hit_enemy: bool, shot: &Shot) {
        if hit_enemy {
            self.clients[shot.shooter].accuracy.count_hit(shot.weapon);
        }
    }

    fn spray_blood(&mut self, shot: &Shot, trace: &Trace) {
        self.event_at(trace.end_pos, Event::MissileHit, |entity| {
            entity.state.other_entity = trace.entity;
            entity.state.weapon = shot.weapon.raw();
            entity.state.event_parm = direction::encode(trace.plane.normal);
        });
    }

    /// The gauntlet fires only when it hits, so this comes before the move. Returns whether it did.
    #[doc(alias = "CheckGauntletAttack")]
    pub(crate) fn swing_gauntlet(&mut self, client: ClientNum) -> bool {
        let (record, player) = (&self.clients[client], &self.tables[client]);
        let attacks = record.input.buttons() & (Buttons::ATTACK | Buttons::TALK) == Buttons::ATTACK;
        let is_ready = player.weapon() == Weapon::Gauntlet && player.weapon_time <= 0;
        if !attacks || !is_ready || record.life.noclip || !self.is_alive(client) {
            return false;
        }
        let shot = self.aim(client);
        let gun = self.weapon_stats(client, Weapon::Gauntlet);
        let trace = self.trace_ahead(&shot, gun.spread, gun.range);
        let target = struck(&trace);
        if !leaves_mark(&trace) || !self.entities[target].takes_damage {
            return false;
        }
        if self.is_flesh(target) {
            self.spray_blood(&shot, &trace);
        }
        if self.tables[client].has_powerup(Powerup::Quad) {
            self.add_event(client.entity(), Event::PowerupQuad, 0);
        }
        self.with_weapon(client, Weapon::Gauntlet, |game| {
            game.strike(&shot, target, gun.damage, MeansOfDeath::Gauntlet)
        });
        true
    }

    /// Fires one bullet, which leaves a hole or draws blood, and counts as a hit with the shot's weapon.
    #[doc(alias = "Bullet_Fire")]
    pub fn fire_bullet(&mut self, shot: &Shot, bullet: &Bullet) {
        let heading = self.heading(shot, bullet.spread);
        self.send_bullet(shot, bullet, heading);
    }

    /// A bullet of the machinegun or the chaingun goes where its shooter's client has drawn it, if that has.
    pub(super) fn fire_gun(&mut self, shot: &Shot, gun: &WeaponStats, means: MeansOfDeath) {
        let heading = match self.predicted_seed(shot.shooter).filter(|_| gun.pellets == 1) {
            Some(seed) => seeded_heading(shot, gun.spread, seed),
            None => self.heading(shot, gun.spread),
        };
        self.send_bullet(shot, &Bullet::new(gun, means), heading);
    }

    fn send_bullet(&mut self, shot: &Shot, bullet: &Bullet, heading: Vec3) {
        let trace = self.trace_shot(shot, shot.muzzle + heading * bullet.range);
        if !leaves_mark(&trace) {
            return;
        }
        let target = struck(&trace);
        let (event, parm) = if self.is_flesh(target) {
            (Event::BulletHitFlesh, target.raw())
        } else {
            (Event::BulletHitWall, direction::encode(trace.plane.normal))
        };
        // By this, OpenArena's client knows the bullets that it has drawn already.
        let drawn_by = if self.is_openarena() { shot.shooter.raw() } else { 0 };
        self.event_at(math::snap_towards(trace.end_pos, shot.muzzle), event, |entity| {
            entity.state.event_parm = parm;
            entity.state.client_num = drawn_by;
            entity.state.other_entity = shot.shooter.raw();
        });
        let hit_enemy = self.strike(shot, target, bullet.damage, bullet.means);
        self.count_hit_if(hit_enemy, shot);
    }

    /// Clients are sent only the aim and a seed, and work the pellets out for themselves.
    #[doc(alias = "weapon_supershotgun_fire")]
    pub(super) fn fire_shotgun(&mut self, shot: &Shot, gun: &WeaponStats) {
        let aim = math::snap(shot.aim.forward * 4096.0);
        let seed = self.predicted_seed(shot.shooter).unwrap_or_else(|| self.rng.below(256) as i32);
        self.event_at(shot.muzzle, Event::Shotgun, |entity| {
            entity.state.origin2 = aim;
            entity.state.event_parm = seed;
            entity.state.other_entity = shot.shooter.raw();
        });
        let mut hit_enemy = false;
        for end in shotgun::pattern(shot.muzzle, aim, seed, *gun) {
            let trace = self.trace_shot(shot, end);
            hit_enemy |= leaves_mark(&trace) && self.strike(shot, struck(&trace), gun.damage, MeansOfDeath::Shotgun);
        }
        self.count_hit_if(hit_enemy, shot);
    }

    #[doc(alias = "Weapon_LightningFire")]
    pub(super) fn fire_lightning(&mut self, shot: &Shot, gun: &WeaponStats) {
        let trace = self.trace_ahead(shot, gun.spread, gun.range);
        let target = struck(&trace);
        if self.is_flesh(target) {
            self.spray_blood(shot, &trace);
        } else if leaves_mark(&trace) {
            let facing = direction::encode(trace.plane.normal);
            self.event_at(trace.end_pos, Event::MissileMiss, |entity| entity.state.event_parm = facing);
        }
        let hit_enemy = self.strike(shot, target, gun.damage, MeansOfDeath::Lightning);
        self.count_hit_if(hit_enemy, shot);
    }

    #[doc(alias = "weapon_railgun_fire")]
    pub(super) fn fire_rail(&mut self, shot: &Shot, gun: &WeaponStats) {
        let end = shot.muzzle + self.heading(shot, gun.spread) * gun.range;
        let (targets, trace) = self.trace_rail(shot, end);
        let enemies =
            targets.into_iter().filter(|&target| self.strike(shot, target, gun.damage, MeansOfDeath::Railgun)).count();
        self.event_at(math::snap_towards(trace.end_pos, shot.muzzle), Event::RailTrail, |entity| {
            // The trail starts at the drawn gun, not at the eye.
            entity.state.origin2 = shot.muzzle + shot.aim.right * 4.0 - shot.aim.up;
            entity.state.client_num = shot.shooter.raw();
            entity.state.event_parm =
                if leaves_mark(&trace) { direction::encode(trace.plane.normal) } else { direction::NONE };
        });

        self.count_hit_if(enemies > 0, shot);
        let streak = &mut self.clients[shot.shooter].life.rail_streak;
        *streak = if enemies == 0 { 0 } else { *streak + enemies as i32 };
        if *streak >= 2 {
            *streak -= 2;
            self.award(shot.shooter, Award::Impressive);
        }
    }

    /// All that a slug goes through or into, and the trace that ends it.
    fn trace_rail(&mut self, shot: &Shot, end: Vec3) -> (Vec<EntityNum>, Trace) {
        let mut pierced = Vec::new();
        let last = loop {
            let trace = self.trace_shot(shot, end);
            let is_body = struck(&trace) < EntityNum::WORLD && !trace.contents.contains(Contents::SOLID);
            if !is_body || self.is_invulnerable(struck(&trace)) || pierced.len() + 1 == RAIL_VICTIMS {
                break trace;
            }
            self.tables.unlink(struck(&trace));
            pierced.push(struck(&trace));
        };
        for &body in pierced.iter() {
            self.tables.link(body);
        }
        pierced.push(struck(&last));
        (pierced, last)
    }
}
