//! Grenades, rockets, plasma and the BFG.

use baseq3_rules::direction;
use fragbox_guest::SurfaceFlags;

use crate::prelude::*;
use crate::team_arena;

/// A missile starts this far into its flight, so that it is seen to move at once.
const HEAD_START: i32 = 50;
const GRENADE_ELASTICITY: f32 = 0.65;

/// How a kind of missile flies and hurts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ballistics {
    /// Whose missile clients draw.
    pub weapon: Weapon,
    /// In units a second.
    pub speed: f32,
    /// Whether it falls, and bounces off what it cannot hurt.
    pub is_thrown: bool,
    /// Milliseconds after which it explodes by itself.
    pub fuse: i32,
    /// Of a direct hit.
    pub damage: i32,
    /// What the obituary blames for that.
    pub means: MeansOfDeath,
    /// At the centre of its blast; 0 for no blast.
    pub splash_damage: i32,
    /// How far that reaches.
    pub splash_radius: f32,
    /// What the obituary blames for it.
    pub splash_means: MeansOfDeath,
}

impl Ballistics {
    /// Quake III's rocket.
    pub const ROCKET: Self = Self::stock(Weapon::RocketLauncher);
    /// Quake III's grenade.
    pub const GRENADE: Self = Self::stock(Weapon::GrenadeLauncher);
    /// Quake III's ball of plasma.
    pub const PLASMA: Self = Self::stock(Weapon::Plasmagun);
    /// Quake III's shot of the BFG.
    pub const BFG: Self = Self::stock(Weapon::Bfg);

    const fn stock(weapon: Weapon) -> Self {
        Self::new(weapon, &WeaponStats::stock(weapon))
    }

    /// A weapon's missile with these numbers, such as those in `game.rules().weapons`. One that has no missile of its
    /// own is blamed as a rocket.
    pub const fn new(weapon: Weapon, gun: &WeaponStats) -> Self {
        let (means, splash_means) = match weapon {
            Weapon::GrenadeLauncher => (MeansOfDeath::Grenade, MeansOfDeath::GrenadeSplash),
            Weapon::Plasmagun => (MeansOfDeath::Plasma, MeansOfDeath::PlasmaSplash),
            Weapon::Bfg => (MeansOfDeath::Bfg, MeansOfDeath::BfgSplash),
            Weapon::Nailgun => (MeansOfDeath::Nail, MeansOfDeath::Nail),
            Weapon::ProxLauncher => (MeansOfDeath::ProximityMine, MeansOfDeath::ProximityMine),
            _ => (MeansOfDeath::Rocket, MeansOfDeath::RocketSplash),
        };
        let WeaponStats { speed, fuse, damage, splash_damage, splash_radius, .. } = *gun;
        let is_thrown = matches!(weapon, Weapon::GrenadeLauncher | Weapon::ProxLauncher);
        Self { weapon, speed, is_thrown, fuse, damage, means, splash_damage, splash_radius, splash_means }
    }
}

/// A missile in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Missile {
    /// The player or the shooter that it came from.
    pub owner: Handle,
    /// Its damage already has the quad in it.
    pub ballistics: Ballistics,
}

/// The end of a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explosion {
    /// Where it was.
    pub origin: Vec3,
    /// The player who fired it.
    pub attacker: Option<ClientNum>,
    /// What it hit, which may be the world; `None` if its fuse ran out.
    pub struck: Option<EntityNum>,
    /// What kind of missile it was.
    pub ballistics: Ballistics,
}

impl Game {
    /// Sends a missile from `start` along the unit vector `direction`, with its damage multiplied by `strength`.
    pub fn launch(
        &mut self,
        ballistics: &Ballistics,
        owner: EntityNum,
        start: Vec3,
        direction: Vec3,
        strength: f32,
    ) -> Option<EntityNum> {
        let scaled = |damage: i32| (damage as f32 * strength) as i32;
        let ballistics = Ballistics {
            damage: scaled(ballistics.damage),
            splash_damage: scaled(ballistics.splash_damage),
            ..*ballistics
        };
        let kind = Kind::Missile(Missile { owner: self.entities.handle(owner), ballistics });
        let number = self.spawn_projectile(kind, ballistics.weapon, owner, start, direction * ballistics.speed)?;
        let cause = self.cause();
        self.entities[number].cause = cause;
        self.tables[number].state.set_things(cause.things());
        if self.is_openarena() {
            // Its client draws a missile further along its way, by how much depending on whose it is.
            self.tables[number].state.other_entity = owner.raw();
        }
        if ballistics.is_thrown {
            let state = &mut self.tables[number].state;
            state.pos.set_kind(TrajectoryKind::Gravity);
            state.set_flag(EntityFlags::BOUNCE_HALF, true);
        }
        self.entities[number].think_at = Some(self.time.saturating_add(ballistics.fuse));
        self.tell_mods(move |running, game| running.missile_launched(game, number));
        Some(number)
    }

    /// An entity of any kind that looks like a weapon's missile and flies straight, through its owner.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `launch`, or `spawn` with a `Blueprint`"]
    pub fn spawn_projectile(
        &mut self,
        kind: Kind,
        weapon: Weapon,
        owner: EntityNum,
        start: Vec3,
        velocity: Vec3,
    ) -> Option<EntityNum> {
        let number = self.spawn_entity(kind, start)?;
        let entity = &mut self.tables[number];
        entity.state.set_kind(EntityKind::Missile);
        entity.state.weapon = weapon.raw();
        entity.state.pos = TrajectoryKind::Linear.starting(self.time - HEAD_START, start, math::snap(velocity));
        entity.shared.owner = owner.raw();
        Some(number)
    }

    /// Moves a projectile to where it is now. Gives the trace if something is in the way.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `launch`, or `spawn` with a `Blueprint`"]
    pub fn fly(&mut self, number: EntityNum) -> Option<Trace> {
        self.fly_until(number, mask::SHOT)
    }

    pub(crate) fn fly_until(&mut self, number: EntityNum, mask: Contents) -> Option<Trace> {
        let shared = self.tables[number].shared;
        let end = self.tables[number].state.pos.position_at(self.time);
        let owner = EntityNum::new(shared.owner).filter(|&owner| owner != EntityNum::NONE).unwrap_or(number);
        let sweep = |end| self.tables.trace(shared.current_origin, shared.mins, shared.maxs, end, owner, mask);
        let mut trace = sweep(end);
        if trace.start_solid != 0 || trace.all_solid != 0 {
            // A moving trace does not say which entity it started inside. One of no length does.
            trace = Trace { fraction: 0.0, ..sweep(shared.current_origin) };
        }
        self.tables[number].shared.current_origin = trace.end_pos;
        self.tables.link(number);
        Some(trace).filter(|trace| trace.fraction < 1.0)
    }

    #[doc(alias = "G_RunMissile")]
    pub(crate) fn run_missile(&mut self, number: EntityNum, missile: Missile) {
        let Some(trace) = self.fly(number) else { return };
        if team_arena::deflects(self, number, &trace) {
            return;
        }
        if trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) {
            self.free_entity(number);
        } else if missile.ballistics.is_thrown && !self.entities[struck(&trace)].takes_damage {
            if self.bounce(number, &trace, GRENADE_ELASTICITY) {
                self.set_origin(number, trace.end_pos);
                // Clients stop its spin at this time.
                self.tables[number].state.time = self.time / 4;
            }
            self.add_event(number, Event::GrenadeBounce, 0);
        } else {
            self.impact(number, missile, &trace);
        }
    }

    #[doc(alias = "G_MissileImpact")]
    fn impact(&mut self, number: EntityNum, missile: Missile, trace: &Trace) {
        let target = struck(trace);
        let attacker = self.player_behind(missile.owner);
        let flight = self.tables[number].state.pos;
        let hit_enemy = attacker.is_some_and(|attacker| self.is_living_enemy(target, attacker));
        let event = self.impact_event(trace);
        let velocity = flight.velocity_at(self.time);
        self.damage(Hit {
            attacker,
            inflictor: self.monster_that_fired(missile).or(Some(number)),
            direction: Some(if velocity == Vec3::ZERO { Vec3::Z } else { velocity }),
            ..Hit::new(target, missile.ballistics.damage, missile.ballistics.means)
        });
        // A mod may have removed it meanwhile.
        if !matches!(self.entities[number].kind, Kind::Missile(_)) {
            return;
        }
        self.tables[number].state.other_entity = target.raw();
        self.set_origin(number, math::snap_towards(trace.end_pos, flight.base));
        self.end_with_event(number, event, direction::encode(trace.plane.normal));
        self.spread_blast(number, missile, Some(target), hit_enemy);
    }

    fn monster_that_fired(&self, missile: Missile) -> Option<EntityNum> {
        self.entities.resolve(missile.owner).filter(|&owner| self.is_monster(owner))
    }

    /// How clients are to show a projectile's hitting something.
    pub(super) fn impact_event(&self, trace: &Trace) -> Event {
        if self.is_flesh(struck(trace)) {
            Event::MissileHit
        } else if trace.surface_flags.contains(SurfaceFlags::METAL_STEPS) {
            Event::MissileMissMetal
        } else {
            Event::MissileMiss
        }
    }

    /// Sets a missile off where it is, as when its fuse has run out.
    #[doc(alias = "G_ExplodeMissile")]
    pub fn explode_in_flight(&mut self, number: EntityNum, missile: Missile) {
        self.set_origin(number, math::snap(self.tables[number].state.pos.position_at(self.time)));
        self.end_with_event(number, Event::MissileMiss, direction::encode(Vec3::Z));
        self.with_cause(self.entities[number].cause, |game| game.spread_blast(number, missile, None, false));
    }

    fn spread_blast(&mut self, number: EntityNum, missile: Missile, spared: Option<EntityNum>, hit_enemy: bool) {
        let Ballistics { weapon, splash_damage: damage, splash_radius: radius, splash_means: means, .. } =
            missile.ballistics;
        let origin = self.origin(number);
        let attacker = self.player_behind(missile.owner);
        let splashed_enemy = damage > 0
            && self.blast_from(
                self.monster_that_fired(missile),
                Blast { origin, attacker, damage, radius, spared, means },
            );
        if let Some(attacker) = attacker
            && (hit_enemy || splashed_enemy)
        {
            self.clients[attacker].accuracy.count_hit(weapon);
        }
        let explosion = Explosion { origin, attacker, struck: spared, ballistics: missile.ballistics };
        self.tell_mods(move |running, game| running.missile_exploded(game, &explosion));
    }
}
