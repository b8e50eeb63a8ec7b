//! A weapon in a player's hand, or in front of the camera.

use baseq3_rules::{Animation, movement};

use crate::effects::Debris;
use crate::entities::number;
use crate::place::Look;
use crate::prelude::*;

/// Milliseconds for which a muzzle flashes.
const FLASH_TIME: i32 = 30;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Gun {
    fired: Moment,
    barrel_angle: f32,
    /// From 0 to 1.
    barrel_speed: f32,
}

impl Gun {
    fn spin(&mut self, is_firing: bool, millis: i32) {
        self.barrel_speed = if is_firing { 1.0 } else { (self.barrel_speed - math::seconds(millis)).max(0.0) };
        self.barrel_angle = (self.barrel_angle + self.barrel_speed * 0.9 * millis as f32) % 360.0;
    }
}

fn is_firing(state: &EntityState) -> bool {
    state.flags().contains(EntityFlags::FIRING)
}

impl Cgame {
    /// `aim` is the player's origin and view. The viewer's own is only for mirrors, and gives off nothing.
    pub(crate) fn add_held_weapon(&mut self, torso: &RefEntity, state: &EntityState, aim: (Vec3, Vec3), is_seen: bool) {
        if state.weapon() == Weapon::None {
            return;
        }
        self.entities.of(state).gun.spin(is_firing(state), self.frame_time);
        let media = self.weapon_media(state);
        let firing_hum = if is_firing(state) { media.firing.found() } else { None };
        if let Some(hum) = firing_hum.or(media.idle.found()) {
            hum.add_loop(number(state), aim.0, Vec3::ZERO);
        }
        if let Some(muzzle) = self.add_weapon(torso, state)
            && is_seen
        {
            let is_crouching = matches!(
                Animation::from_field(state.legs_anim),
                Some(Animation::LegsWalkCrouched | Animation::LegsIdleCrouched)
            );
            let eye_height = if is_crouching { 12.0 } else { movement::VIEW_HEIGHT as f32 };
            self.add_discharge(state, muzzle, aim.0 + Vec3::Z * eye_height, aim.1);
        }
    }

    #[doc(alias = "CG_AddViewWeapon")]
    pub(crate) fn add_view_weapon(&mut self) {
        let state = self.own_state();
        if !self.is_playing() || self.camera.third_person || state.weapon() == Weapon::None {
            return;
        }
        let muzzle = if self.settings.gun.get() && !self.is_testing_gun() {
            let hand = self.hand(&state);
            self.add_weapon(&hand, &state)
        } else {
            self.is_flashing(&state).then_some(self.camera.origin - Vec3::Z * 8.0)
        };
        if let Some(muzzle) = muzzle {
            self.add_discharge(&state, muzzle, self.player.eye(), self.player.view_angles);
        }
    }

    fn hand(&mut self, state: &EntityState) -> RefEntity {
        let stride = self.stride();
        let bob = Vec3::new(0.005, 0.01 * stride.side, 0.005 * stride.side) * stride.speed * stride.lift;
        let drift = (stride.speed + 40.0) * 0.01 * self.oscillation(6283) * self.settings.bob.get();
        let settings = &self.settings;
        let offset = Vec3::new(settings.gun_x.get(), settings.gun_y.get(), settings.gun_z.get() - self.weapon_drop());
        let origin = place::at(self.camera.origin, self.camera.angles).transform_point3(offset)
            - Vec3::Z * self.sway.landing_dip(self.time) / 4.0;
        let mut hand = place::model(self.weapon_media(state).hand, place::at(origin, self.camera.angles + bob + drift));
        hand.flags = RenderFlags::DEPTH_HACK | RenderFlags::FIRST_PERSON | RenderFlags::MIN_LIGHT;

        // The hand's frames mirror the torso's: 1 to 6 attack, and 6 to 14 lower and raise the weapon.
        let torso = self.entities.of(state).pose.torso.frames;
        let Some(profile) = self.profile(state.client_num) else { return hand };
        let mirror = |frame: i32| {
            let spans =
                [(Animation::TorsoDrop, 9, 6), (Animation::TorsoAttack, 6, 1), (Animation::TorsoAttackGauntlet, 6, 1)];
            let within = |(animation, count, first)| {
                let step = frame - profile.figure.config.clip(animation).first;
                (0..count).contains(&step).then_some(first + step)
            };
            spans.into_iter().find_map(within).unwrap_or(0)
        };
        RefEntity { old_frame: mirror(torso.from), frame: mirror(torso.to), back_lerp: torso.back_lerp, ..hand }
    }

    fn is_flashing(&mut self, state: &EntityState) -> bool {
        let is_continuous = matches!(state.weapon(), Weapon::Lightning | Weapon::Gauntlet | Weapon::GrapplingHook);
        (is_continuous && is_firing(state)) || self.entities.of(state).gun.fired.within(self.time, FLASH_TIME)
    }

    /// Gives the muzzle, if it is flashing.
    #[doc(alias = "CG_AddPlayerWeapon")]
    fn add_weapon(&mut self, holder: &RefEntity, state: &EntityState) -> Option<Vec3> {
        let held = self.entities.of(state).gun;
        let is_flashing = self.is_flashing(state);
        let jitter = self.rng.signed() * 10.0;
        let media = self.weapon_media(state);
        let mut gun = place::part_of(holder, media.model, place::of_tag(holder, "tag_weapon"));
        if state.weapon() == Weapon::Railgun {
            let charge =
                held.fired.progress(self.time, self.weapon_stats(state, Weapon::Railgun).refire).unwrap_or(1.0);
            gun.colour = place::bytes((self.rail_colour(state.client_num) * charge).extend(1.0));
        }
        self.show_with_powerups(&gun, state, true);
        let rolled = |tag, roll| place::of_tag(&gun, tag) * place::turned(Vec3::Z * roll);
        if media.barrel != Model::NONE {
            self.show_with_powerups(
                &place::part_of(&gun, media.barrel, rolled("tag_barrel", held.barrel_angle)),
                state,
                true,
            );
        }
        is_flashing.then(|| {
            let flash = place::part_of(&gun, media.flash, rolled("tag_flash", jitter));
            let is_rail = state.weapon() == Weapon::Railgun;
            let colour = if is_rail { self.rail_colour(state.client_num) } else { Vec3::ONE };
            place::show(&RefEntity { colour: place::bytes(colour.extend(1.0)), ..flash });
            flash.origin
        })
    }

    /// The light of a flash, and the lightning gun's bolt.
    fn add_discharge(&mut self, state: &EntityState, muzzle: Vec3, eye: Vec3, view: Vec3) {
        scene::add_light(muzzle, 300.0 + 32.0 * self.rng.unit(), self.weapon_media(state).light);
        if state.weapon() != Weapon::Lightning {
            return;
        }
        let forward = math::forward(view);
        let range = self.weapon_stats(state, Weapon::Lightning).range;
        let trace = self.solids.line(eye, eye + forward * (14.0 + range), number(state), mask::SHOT);
        place::show(&place::beam(Look::Lightning, self.media.shaders.lightning, muzzle, trace.end_pos));
        if trace.fraction < 1.0 {
            let angles = self.scatter() * 180.0;
            place::show(&place::model(self.media.models.crackle, place::at(trace.end_pos - forward * 16.0, angles)));
        }
    }

    pub(crate) fn rail_colour(&self, client: i32) -> Vec3 {
        self.profile(client).map_or(Vec3::ONE, |profile| profile.colour)
    }

    #[doc(alias = "CG_FireWeapon")]
    pub(crate) fn fire_weapon(&mut self, state: &EntityState, origin: Vec3) {
        let before = std::mem::replace(&mut self.entities.of(state).gun.fired, Moment::at(self.time));
        // The lightning gun cracks once, and then hums.
        if state.weapon() == Weapon::Lightning && before.within(self.time, 150) {
            return;
        }
        let media = *self.weapon_media(state);
        media.shot.pick(&mut self.rng).play(None, number(state), Channel::Weapon);
        if state.powerups & Powerup::Quad.bit() != 0 {
            self.media.sounds.quad.play(None, number(state), Channel::Item);
        }
        let life = self.settings.brass_time.get().min(10_000);
        if media.casing != Model::NONE && life > 0 {
            let holder = place::at(origin, state.apos.base);
            let velocity = holder.transform_vector3(Vec3::new(10.0, -60.0, 100.0) + self.scatter() * 35.0);
            self.throw(
                Debris::Casing,
                media.casing,
                holder.transform_point3(Vec3::new(8.0, -4.0, 22.0)),
                velocity,
                life,
            );
        }
    }
}
