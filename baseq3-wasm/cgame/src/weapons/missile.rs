//! Missiles in flight, and their trails.

use crate::collision::is_wet;
use crate::entities::number;
use crate::place::Look;
use crate::prelude::*;

/// Milliseconds between the puffs of a trail.
const PUFF_INTERVAL: i32 = 50;
/// However long a frame takes, it lays no more than this many puffs of a trail.
const MOST_PUFFS: i32 = 8;

impl Cgame {
    /// Where to draw a missile that is at `origin`, so that it is seen to meet the players whom it will hit.
    pub(crate) fn lead_missile(&self, state: &EntityState, origin: Vec3) -> Vec3 {
        // Another's grenade may be about to bounce.
        let stays = match state.weapon() {
            Weapon::GrenadeLauncher => state.other_entity != self.player.client_num,
            weapon => weapon == Weapon::GrapplingHook,
        };
        if stays || self.level.missile_lead == 0 {
            return origin;
        }
        let later = self.time.saturating_add(self.level.missile_lead);
        let ahead = origin + (state.pos.position_at(later) - state.pos.position_at(self.time));
        let owner = EntityNum::new(state.other_entity).unwrap_or(EntityNum::NONE);
        self.solids.line(origin, ahead, owner, mask::SHOT).end_pos
    }

    #[doc(alias = "CG_Missile")]
    pub(crate) fn add_missile(&mut self, state: &EntityState, origin: Vec3) {
        let weapon = state.weapon();
        let media = *self.weapon_media(state);
        let has_own_model = self.new_weapon(state, weapon).is_some_and(|weapon| weapon.has_own_missile);
        let is_flying = state.pos.kind() != TrajectoryKind::Stationary;
        if media.flight != Sound::NONE {
            media.flight.add_loop(number(state), origin, state.pos.velocity_at(self.time));
        }
        let model = match weapon {
            Weapon::Plasmagun if !has_own_model => {
                return place::show(&place::sprite(self.media.shaders.plasma, origin, 16.0));
            }
            Weapon::ProxLauncher if state.generic1 == Team::Blue.raw() => self.media.arena().blue_mine,
            _ => media.missile,
        };
        let place = match weapon {
            Weapon::ProxLauncher if !is_flying => place::at(origin, state.angles),
            _ => place::facing(origin, state.pos.delta, if is_flying { self.cycle(1440) * 360.0 } else { 0.0 }),
        };
        place::show(&RefEntity { flags: RenderFlags::NO_SHADOW, ..place::model(model, place) });

        match weapon {
            Weapon::RocketLauncher => {
                scene::add_light(origin, 200.0, media.light);
                self.lay_trail(state, 64.0, 2000);
            }
            Weapon::GrenadeLauncher if is_flying => self.lay_trail(state, 32.0, 700),
            Weapon::Nailgun => self.lay_trail(state, 16.0, 250),
            Weapon::GrapplingHook => {
                if let Some(owner) = self.player_origin(state.other_entity) {
                    place::show(&place::beam(
                        Look::Lightning,
                        self.media.shaders.lightning,
                        owner + Vec3::Z * 20.0,
                        origin,
                    ));
                }
            }
            _ => {}
        }
    }

    /// The multiples of `interval` that have passed since the entity's trail was last laid.
    pub(crate) fn trail_times(&mut self, state: &EntityState, interval: i32) -> impl Iterator<Item = i32> + use<> {
        let laid = std::mem::replace(&mut self.entities.of(state).trail_time, self.time);
        let last = self.time / interval;
        ((laid / interval).max(last - MOST_PUFFS) + 1..=last).map(move |step| step * interval)
    }

    fn lay_trail(&mut self, state: &EntityState, radius: f32, life: i32) {
        for time in self.trail_times(state, PUFF_INTERVAL) {
            let origin = state.pos.position_at(time);
            if is_wet(origin) {
                self.bubble_trail(state.pos.position_at(time.saturating_sub(PUFF_INTERVAL)), origin, 8.0);
            } else {
                self.smoke(origin, radius, life, 0.33);
            }
        }
    }
}
