//! The camera.

use std::f32::consts::PI;

use baseq3_rules::DmFlags;
use baseq3_rules::math::Axes;
use fragbox_guest::cgame::{RefDef, ViewFlags, sound};

use crate::prelude::*;

const ZOOM_TIME: i32 = 150;
const STEP_TIME: i32 = 200;
const DUCK_TIME: i32 = 100;
const HURT_TIME: i32 = 500;
const DEFAULT_FOV: f32 = 90.0;

/// Where the scene is seen from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// The eye.
    pub origin: Vec3,
    /// Pitch, yaw and roll.
    pub angles: Vec3,
    /// From side to side, in degrees.
    pub fov: f32,
    /// Whether the viewer's own body is seen.
    pub third_person: bool,
}

/// A sudden change in the eye's height, which the camera follows gradually.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Jolt {
    size: f32,
    began: Moment,
}

impl Jolt {
    pub fn start(&mut self, size: f32, time: i32) {
        *self = Self { size, began: Moment::at(time) };
    }

    fn left(self, time: i32, duration: i32) -> f32 {
        self.size * self.began.decay(time, duration)
    }
}

/// All that moves the camera away from the player's eye.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Sway {
    pub duck: Jolt,
    pub landing: Jolt,
    step: Jolt,
    pub hurt: Moment,
    kick: Vec3,
    /// Where the last hit came from, to the left and up, from -1 to 1.
    hurt_from: [f32; 2],
    zoomed: bool,
    /// From 0 to 1.
    zoom: f32,
}

impl Sway {
    pub fn step_up(&mut self, height: f32, time: i32) {
        self.step.start((self.step.left(time, STEP_TIME) + height).min(32.0), time);
    }

    pub fn set_zoom(&mut self, zoomed: bool) {
        self.zoomed = zoomed;
    }

    pub fn landing_dip(&self, time: i32) -> f32 {
        self.landing.size * self.landing.began.pulse(time, 150, 300)
    }
}

/// Where the player is in their stride.
pub(crate) struct Stride {
    /// The speed over the ground.
    pub speed: f32,
    /// From 0 as a foot lands to 1 between steps.
    pub lift: f32,
    /// 1 or -1, by the foot.
    pub side: f32,
}

impl Cgame {
    pub(crate) fn stride(&self) -> Stride {
        Stride {
            speed: self.speed(),
            lift: ((self.player.bob_cycle & 127) as f32 / 127.0 * PI).sin() * self.settings.bob.get(),
            side: if self.player.bob_cycle & 128 == 0 { 1.0 } else { -1.0 },
        }
    }

    #[doc(alias = "CG_CalcViewValues")]
    pub(crate) fn place_camera(&mut self) -> Camera {
        let player = self.player;
        if self.is_intermission() {
            return Camera { origin: player.origin, angles: player.view_angles, fov: DEFAULT_FOV, third_person: false };
        }
        let third_person =
            player.team() != Team::Spectator && (player.health() <= 0 || self.settings.third_person.get());
        let eye = player.eye() + self.prediction_error();
        let (origin, angles) = if third_person { self.chase(eye) } else { self.bob(eye) };
        Camera { origin, angles, fov: self.zoom(), third_person }
    }

    fn plain_fov(&self) -> f32 {
        if self.level.dm_flags.contains(DmFlags::FIXED_FOV) {
            DEFAULT_FOV
        } else {
            self.settings.fov.get().clamp(1.0, 160.0)
        }
    }

    fn zoom(&mut self) -> f32 {
        let change = self.frame_time as f32 / ZOOM_TIME as f32;
        self.sway.zoom = (self.sway.zoom + if self.sway.zoomed { change } else { -change }).clamp(0.0, 1.0);
        self.plain_fov() + (self.settings.zoom_fov.get().clamp(1.0, 160.0) - self.plain_fov()) * self.sway.zoom
    }

    pub(crate) fn mouse_scale(&self) -> f32 {
        if self.sway.zoomed { self.camera.fov / self.plain_fov() } else { 1.0 }
    }

    /// How far to lower the weapon, of which a wide view would show too much.
    pub(crate) fn weapon_drop(&self) -> f32 {
        (self.plain_fov() - DEFAULT_FOV).max(0.0) * 0.2
    }

    #[doc(alias = "CG_OffsetFirstPersonView")]
    fn bob(&self, eye: Vec3) -> (Vec3, Vec3) {
        let player = &self.player;
        let sway = &self.sway;
        let stride = self.stride();
        let axes = Axes::from_angles(player.view_angles);
        let lean = Vec3::new(player.velocity.dot(axes.forward) * 0.002, 0.0, player.velocity.dot(axes.right) * 0.005);
        let crouch = if player.move_flags().contains(MoveFlags::DUCKED) { 3.0 } else { 1.0 };
        let rock = Vec3::new(1.0, 0.0, stride.side) * stride.lift * stride.speed.max(200.0) * 0.002 * crouch;
        let is_steady = self.level.game_type.has_rounds();
        let kick = if is_steady { Vec3::ZERO } else { sway.kick * sway.hurt.pulse(self.time, 100, 400) };

        let rise = (stride.lift * stride.speed * 0.005).min(6.0) + sway.duck.left(self.time, DUCK_TIME)
            - sway.landing_dip(self.time)
            - sway.step.left(self.time, STEP_TIME);
        (eye + Vec3::Z * rise, player.view_angles + lean * self.settings.bob.get() + rock + kick)
    }

    /// From behind the player, as far back as the walls allow. The dead look at their killer, except in rounds.
    #[doc(alias = "CG_OffsetThirdPersonView")]
    fn chase(&self, eye: Vec3) -> (Vec3, Vec3) {
        let mut angles = self.player.view_angles;
        if self.player.health() <= 0 && !self.level.game_type.has_rounds() {
            angles.y = self.player.stat(self.level.dialect, Stat::DeadYaw) as f32;
        }
        let turns = f64::from(self.time) / f64::from(self.settings.orbit_delay.get().max(1));
        angles.y -=
            self.settings.third_person_angle.get() + (turns * f64::from(self.settings.orbit.get()) % 360.0) as f32;
        let focus = eye + math::forward(angles.with_x(angles.x.min(45.0))) * 512.0;
        let back = math::forward(angles.with_x(angles.x / 2.0)) * self.settings.third_person_range.get();
        let reach =
            |goal| self.solids.sweep(eye, Vec3::splat(-4.0), Vec3::splat(4.0), goal, self.viewer(), mask::SOLID);
        let first = reach(eye + Vec3::Z * 8.0 - back);
        // Pressed against a wall, it looks over the player's head.
        let origin = reach(first.end_pos + Vec3::Z * 32.0 * (1.0 - first.fraction)).end_pos;
        (origin, angles.with_x(math::angles_of(focus - origin).x))
    }

    #[doc(alias = "CG_DamageFeedback")]
    pub(crate) fn feel_damage(&mut self) {
        let player = &self.player;
        let strength = (player.damage_count as f32 * 40.0 / player.health().max(40) as f32).clamp(5.0, 10.0);
        let (push, from) = if (player.damage_pitch, player.damage_yaw) == (255, 255) {
            (Vec3::NEG_X, [0.0; 2])
        } else {
            let heading = Vec3::new(player.damage_pitch as f32, player.damage_yaw as f32, 0.0) * (360.0 / 255.0);
            let heading = math::forward(heading);
            let axes = Axes::from_angles(player.view_angles);
            let [ahead, right, up] = [axes.forward, axes.right, axes.up].map(|axis| heading.dot(axis));
            (Vec3::new(ahead, 0.0, right), [(right / (-ahead).max(0.1)).clamp(-1.0, 1.0), -up])
        };
        self.sway.kick = push * strength;
        self.sway.hurt_from = from;
        self.sway.hurt = self.now();
    }

    /// A splash of blood on the side that a hit came from.
    pub(crate) fn add_damage_blob(&self) {
        let strength = self.sway.hurt.decay(self.time, HURT_TIME);
        if strength > 0.0 && self.settings.blood.get() && !self.camera.third_person {
            let [left, up] = self.sway.hurt_from;
            let origin =
                place::at(self.camera.origin, self.camera.angles).transform_point3(Vec3::new(1.0, left, up) * 8.0);
            let blob = place::sprite(self.media.shaders.view_blood, origin, self.sway.kick.length());
            let colour = place::bytes(Vec3::ONE.extend(0.7 * strength));
            place::show(&RefEntity { flags: RenderFlags::FIRST_PERSON | RenderFlags::DEPTH_HACK, colour, ..blob });
        }
    }

    /// The client who last hurt the viewer.
    pub fn last_attacker(&self) -> Option<ClientNum> {
        self.sway.hurt.age(self.time).and(ClientNum::new(self.player.persistent(Persistent::Attacker)))
    }

    fn flash(&self, liquid: Contents) -> Vec4 {
        let tints = [
            (Contents::WATER, Vec4::new(0.1, 0.25, 0.4, 0.2)),
            (Contents::SLIME, Vec4::new(0.1, 0.4, 0.05, 0.4)),
            (Contents::LAVA, Vec4::new(1.0, 0.3, 0.0, 0.55)),
        ];
        let flashes = [
            Vec4::new(1.0, 0.85, 0.4, 0.08 * self.hud.picked_up.decay(self.time, 250)),
            Vec4::new(0.8, 0.0, 0.0, 0.03 * self.sway.kick.length() * self.sway.hurt.decay(self.time, HURT_TIME)),
        ];
        let layers = tints.into_iter().filter(|&(contents, _)| liquid.contains(contents)).map(|(_, tint)| tint);
        layers.chain(flashes).filter(|layer| layer.w > 0.0).fold(Vec4::ZERO, |under, over| {
            let alpha = under.w + (1.0 - under.w) * over.w;
            under.lerp(over, over.w / alpha).with_w(alpha)
        })
    }

    pub(crate) fn render_view(&self) {
        let Camera { origin, angles, fov, .. } = self.camera;
        let [x, y, width, height] = self.view_rectangle();
        let liquid = self.solids.contents(origin) & mask::LIQUID;
        let axis = place::axis(place::at(origin, angles));
        if self.settings.post_effects.get() {
            scene::set_post_effects(self.flash(liquid).into(), if liquid.is_empty() { 0.0 } else { 1.0 });
        }
        scene::render(&RefDef {
            x,
            y,
            width,
            height,
            fov_x: fov,
            fov_y: 2.0 * ((fov / 2.0).to_radians().tan() * height as f32 / width.max(1) as f32).atan().to_degrees(),
            origin,
            axis,
            time: self.time,
            flags: if self.prediction.in_teleporter {
                ViewFlags::HYPERSPACE | ViewFlags::NO_WORLD
            } else {
                ViewFlags::empty()
            },
            area_mask: self.snapshot().area_mask,
            ..RefDef::default()
        });
        sound::listen(self.viewer(), origin, &axis, !liquid.is_empty());
    }
}
