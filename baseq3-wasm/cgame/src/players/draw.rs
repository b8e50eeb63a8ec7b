//! A player in the scene.

use std::rc::Rc;

use baseq3_rules::DmFlags;
use fragbox_guest::cgame::collision::Shape;

use super::figure::Part;
use crate::collision::is_wet;
use crate::effects::Decal;
use crate::entities::number;
use crate::media::AWARDS;
use crate::prelude::*;

const SHADOW_REACH: f32 = 128.0;

fn has(state: &EntityState, powerup: Powerup) -> bool {
    state.powerups & powerup.bit() != 0
}

impl Cgame {
    #[doc(alias = "CG_Player")]
    pub(crate) fn add_player(&mut self, state: &EntityState, origin: Vec3, view: Vec3) {
        let Some(profile) = self.profile(state.client_num) else { return };
        let figure = Rc::clone(&profile.figure);
        let team = profile.team;
        let is_own_body = number(state) == self.viewer() && !self.camera.third_person;
        let hidden = if is_own_body { RenderFlags::THIRD_PERSON } else { RenderFlags::empty() };

        let seconds = math::seconds(self.frame_time);
        let pose = &mut self.entities.of(state).pose;
        let [legs_angles, torso_angles, head_angles] = pose.turn(&figure.config, state, view, self.time, seconds);
        let pace = if has(state, Powerup::Haste) { seconds * 1.5 } else { seconds };
        let legs_frames = pose.legs.advance(&figure.config, pose.legs_animation(state), pace);
        let torso_frames = pose.torso.advance(&figure.config, state.torso_anim, pace);

        let part_at = |part: Part, place| RefEntity {
            skin: part.skin.0,
            flags: hidden | RenderFlags::LIGHTING_ORIGIN,
            lighting_origin: origin,
            ..place::model(part.model, place)
        };
        let legs = legs_frames.on(part_at(figure.legs, place::at(origin, legs_angles)));
        let torso =
            torso_frames.on(part_at(figure.torso, place::of_tag(&legs, "tag_torso") * place::turned(torso_angles)));
        let head = part_at(figure.head, place::of_tag(&torso, "tag_head") * place::turned(head_angles));
        for part in [&legs, &torso, &head] {
            self.show_with_powerups(part, state, false);
        }
        self.add_held_weapon(&torso, state, (origin, view), !is_own_body);
        self.add_powerups(state, &torso, origin);
        self.add_ground_marks(state, origin, legs_angles.y);
        if let Some(sign) = self.sign_over(state, team) {
            place::show(&RefEntity { flags: hidden, ..place::sprite(sign, origin + Vec3::Z * 48.0, 10.0) });
        }
        if self.level.dialect.has_team_arena() && self.has_arena_gear(state) {
            self.add_arena_gear(state, &torso, origin, team);
        }
    }

    fn has_arena_gear(&self, state: &EntityState) -> bool {
        state.powerups >= Powerup::Scout.bit()
            || state.generic1 > 0
            || state.flags().intersects(EntityFlags::KAMIKAZE | EntityFlags::TICKING)
    }

    /// Adds a part of a player or of their weapon, and the glow that their powerups give it.
    pub(crate) fn show_with_powerups(&self, part: &RefEntity, state: &EntityState, is_weapon: bool) {
        let shaders = &self.media.shaders;
        let coat = |shader: Shader| {
            if shader != Shader::NONE {
                place::show(&RefEntity { shader: shader.0, ..*part });
            }
        };
        if has(state, Powerup::Invisibility) {
            if !self.level.dm_flags.contains(DmFlags::FULL_INVISIBILITY) || number(state) == self.viewer() {
                coat(shaders.invisibility);
            }
            return;
        }
        place::show(part);
        if has(state, Powerup::Quad) {
            coat(shaders.quad[usize::from(is_weapon)]);
        }
        if has(state, Powerup::BattleSuit) {
            coat(shaders.battle_suit[usize::from(is_weapon)]);
        }
        if has(state, Powerup::Regeneration) && !is_weapon && self.cycle(1000) < 0.1 {
            coat(shaders.regeneration);
        }
    }

    fn add_powerups(&mut self, state: &EntityState, torso: &RefEntity, origin: Vec3) {
        let red = Vec3::new(1.0, 0.2, 0.2);
        let blue = Vec3::new(0.2, 0.2, 1.0);
        let lights = [
            (Powerup::Quad, blue),
            (Powerup::RedFlag, red),
            (Powerup::BlueFlag, blue),
            (Powerup::NeutralFlag, Vec3::ONE),
        ];
        for (powerup, colour) in lights.into_iter().filter(|&(powerup, _)| has(state, powerup)) {
            scene::add_light(origin, 200.0 + 32.0 * self.rng.unit(), colour);
            if let Some(flag) = Item::for_powerup(powerup)
                && powerup != Powerup::Quad
            {
                let back = place::at(
                    origin - torso.axis[0] * 16.0 + Vec3::Z * 16.0,
                    Vec3::Y * (math::angles_of(torso.axis[0]).y + 90.0),
                );
                place::show(&place::part_of(torso, self.media.item(flag).model, back));
            }
        }
        if has(state, Powerup::Flight) {
            self.media.sounds.flight.add_loop(number(state), origin, Vec3::ZERO);
        }
        if has(state, Powerup::Haste) && state.ground().is_some() && state.pos.delta != Vec3::ZERO {
            for _ in self.trail_times(state, 100) {
                self.smoke(origin - Vec3::Z * 16.0, 8.0, 500, 1.0);
            }
        }
    }

    /// The shadow, and the wake of one who wades.
    fn add_ground_marks(&self, state: &EntityState, origin: Vec3, yaw: f32) {
        if !self.settings.shadows.get() || has(state, Powerup::Invisibility) {
            return;
        }
        let mins = Vec3::new(-15.0, -15.0, 0.0);
        let maxs = Vec3::new(15.0, 15.0, 2.0);
        let floor = Shape::World.trace(origin, mins, maxs, origin - Vec3::Z * SHADOW_REACH, mask::PLAYER);
        if floor.fraction < 1.0 && floor.start_solid == 0 {
            let shadow = Decal { origin: floor.end_pos, normal: floor.plane.normal, radius: 24.0, roll: yaw };
            shadow.show(self.media.shaders.shadow, Vec3::splat(1.0 - floor.fraction).extend(1.0));
        }
        let head = origin + Vec3::Z * 32.0;
        let feet = origin - Vec3::Z * 24.0;
        if is_wet(feet) && !is_wet(head) {
            let surface = Shape::World.trace(head, Vec3::ZERO, Vec3::ZERO, feet, mask::LIQUID).end_pos;
            Decal { origin: surface, normal: Vec3::Z, radius: 32.0, roll: 0.0 }.show_flat(self.media.shaders.wake);
        }
    }

    fn sign_over(&self, state: &EntityState, team: Team) -> Option<Shader> {
        let flags = state.flags();
        let shaders = &self.media.shaders;
        let medals = AWARDS.iter().zip(self.media.awards).map(|(award, (medal, _))| (award.flag, medal));
        let mut signs = [(EntityFlags::CONNECTION, shaders.disconnected), (EntityFlags::TALK, shaders.talking)]
            .into_iter()
            .chain(medals);
        let is_friend = number(state) != self.viewer()
            && self.level.game_type.has_teams()
            && team == self.player.team()
            && !flags.contains(EntityFlags::DEAD);
        signs.find(|&(flag, _)| flags.contains(flag)).map(|(_, sign)| sign).or(is_friend.then_some(shaders.friend))
    }
}
