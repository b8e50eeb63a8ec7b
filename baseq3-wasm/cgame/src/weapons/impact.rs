//! Where shots go, and where they land.

use baseq3_rules::{direction, shotgun};
use fragbox_guest::SurfaceFlags;
use fragbox_guest::cgame::collision::Shape;

use crate::collision::is_wet;
use crate::effects::{Decal, Fading, Motion};
use crate::media::Blast;
use crate::place::Look;
use crate::prelude::*;
use crate::snapshots;

const TRACER_CHANCE: f32 = 0.4;
const TRACER_LENGTH: f32 = 100.0;

impl Cgame {
    /// Where a player is, if they are in the snapshot.
    pub fn player_origin(&self, client: i32) -> Option<Vec3> {
        if client == self.player.client_num {
            return Some(self.player.origin);
        }
        snapshots::find(self.snapshot(), client).map(|state| self.snapshots.entity_at(state, self.time).0)
    }

    #[doc(alias = "CG_MissileHitWall")]
    pub(crate) fn hit_wall(&mut self, weapon: Weapon, origin: Vec3, normal: Vec3, tint: Option<Vec3>) {
        let (impact, light) = (self.media.weapon(weapon).impact, self.media.weapon(weapon).light);
        let roll = self.rng.unit() * 360.0;
        let colour = tint.unwrap_or(Vec3::ONE).extend(1.0);
        impact.sound.pick(&mut self.rng).play(Some(origin), EntityNum::WORLD, Channel::Auto);
        match impact.blast {
            Blast::None => {}
            Blast::Flat(model, shader) => {
                let flat = place::model(model, place::facing(origin, normal, roll));
                self.add_effect(
                    RefEntity { shader: shader.0, colour: place::bytes(colour), ..flat },
                    600,
                    Motion::Still,
                );
            }
            Blast::Ball { shader, duration } => {
                let ball = RefEntity { rotation: roll, ..place::sprite(shader, origin + normal * 16.0, 30.0) };
                self.add_effect(ball, duration, Motion::Puff { growth: 42.0, velocity: Vec3::ZERO }).light =
                    Some((300.0, light));
            }
        }
        let fading = if matches!(weapon, Weapon::Railgun | Weapon::Plasmagun) { Fading::Glow } else { Fading::Colour };
        self.leave_mark(Decal { origin, normal, radius: impact.mark_radius, roll }, impact.mark, colour, fading);
    }

    #[doc(alias = "CG_MissileHitPlayer")]
    pub(crate) fn hit_flesh(&mut self, state: &EntityState, origin: Vec3, normal: Vec3) {
        self.bleed(origin, state.other_entity);
        if !matches!(state.weapon(), Weapon::None | Weapon::Gauntlet | Weapon::Lightning) {
            self.hit_wall(state.weapon(), origin, normal, None);
        }
    }

    /// `wall` is the normal of what it hit, unless that was flesh.
    #[doc(alias = "CG_Bullet")]
    pub(crate) fn show_bullet(&mut self, shooter: i32, end: Vec3, wall: Option<Vec3>) {
        if let Some(start) = self.player_origin(shooter).map(|origin| origin + Vec3::Z * 24.0) {
            self.bubble_wake(start, end);
            let (heading, length) = math::normalize_and_length(end - start);
            if length > 2.0 * TRACER_LENGTH && self.rng.chance(TRACER_CHANCE) {
                let tail = start + heading * (50.0 + self.rng.unit() * (length - 50.0 - TRACER_LENGTH));
                self.add_effect(
                    place::beam(Look::Beam, self.media.shaders.tracer, tail, tail + heading * TRACER_LENGTH),
                    30,
                    Motion::Streak,
                );
                self.media.sounds.tracer.play(Some(tail), EntityNum::WORLD, Channel::Auto);
            }
        }
        if let Some(normal) = wall {
            self.hit_wall(Weapon::Machinegun, end, normal, None);
        }
    }

    /// Bubbles along the part of a shot that is under water.
    fn bubble_wake(&mut self, start: Vec3, end: Vec3) {
        let surface = |dry, wet| Shape::World.trace(dry, Vec3::ZERO, Vec3::ZERO, wet, mask::LIQUID).end_pos;
        match (is_wet(start), is_wet(end)) {
            (true, true) => self.bubble_trail(start, end, 32.0),
            (true, false) => self.bubble_trail(start, surface(end, start), 32.0),
            (false, true) => self.bubble_trail(surface(start, end), end, 32.0),
            (false, false) => {}
        }
    }

    pub(crate) fn show_pellets(&mut self, state: &EntityState, muzzle: Vec3) {
        if !is_wet(muzzle) {
            self.smoke(muzzle + math::normalize(state.origin2) * 32.0, 32.0, 900, 0.33);
        }
        let shooter = EntityNum::new(state.other_entity).unwrap_or(EntityNum::NONE);
        for end in shotgun::pattern(muzzle, state.origin2, state.event_parm, self.weapon_stats(state, Weapon::Shotgun))
        {
            let trace = self.solids.line(muzzle, end, shooter, mask::SHOT);
            self.bubble_wake(muzzle, trace.end_pos);
            let struck = snapshots::find(self.snapshot(), trace.entity);
            if struck.is_some_and(|state| state.kind() == EntityKind::Player) {
                self.bleed(trace.end_pos, trace.entity);
            } else if trace.fraction < 1.0 && !trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) {
                self.hit_wall(Weapon::Shotgun, trace.end_pos, trace.plane.normal, None);
            }
        }
    }

    #[doc(alias = "CG_RailTrail")]
    pub(crate) fn show_rail(&mut self, state: &EntityState, end: Vec3) {
        let colour = self.rail_colour(state.client_num);
        let core = place::beam(Look::RailCore, self.media.shaders.rail_core, state.origin2 - Vec3::Z * 4.0, end);
        self.add_effect(
            RefEntity { colour: place::bytes((colour * 0.75).extend(1.0)), ..core },
            self.settings.rail_time.get(),
            Motion::Dim,
        );
        if state.event_parm != direction::NONE {
            self.hit_wall(Weapon::Railgun, end, direction::decode(state.event_parm), Some(colour));
        }
    }
}
