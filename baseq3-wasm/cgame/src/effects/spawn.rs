//! Smoke, bubbles, blood and flashes.

use super::{Debris, Motion};
use crate::place::Look;
use crate::prelude::*;

const MOST_BUBBLES: usize = 48;

impl Cgame {
    /// From -1 to 1 along each axis.
    pub(crate) fn scatter(&mut self) -> Vec3 {
        Vec3::new(self.rng.signed(), self.rng.signed(), self.rng.signed())
    }

    fn turned_sprite(&mut self, shader: Shader, origin: Vec3, radius: f32) -> RefEntity {
        RefEntity { rotation: self.rng.unit() * 360.0, ..place::sprite(shader, origin, radius) }
    }

    /// A puff that grows by `growth` units over `life` milliseconds.
    #[doc(alias = "CG_SmokePuff")]
    pub fn smoke(&mut self, origin: Vec3, growth: f32, life: i32, opacity: f32) {
        let puff = self.turned_sprite(self.media.shaders.smoke, origin, 8.0);
        let colour = place::bytes(Vec3::ONE.extend(opacity));
        self.add_effect(RefEntity { colour, ..puff }, life, Motion::Puff { growth, velocity: Vec3::Z * 2.0 });
    }

    #[doc(alias = "CG_BubbleTrail")]
    pub(crate) fn bubble_trail(&mut self, from: Vec3, to: Vec3, spacing: f32) {
        let count = ((from.distance(to) / spacing) as usize).min(MOST_BUBBLES);
        for index in 0..count {
            let origin = from.lerp(to, (index as f32 + self.rng.unit()) / count as f32);
            let velocity = self.scatter() * 5.0 + Vec3::Z * 6.0;
            let life = 1000 + self.rng.below(250) as i32;
            self.add_effect(
                place::sprite(self.media.shaders.bubble, origin, 3.0),
                life,
                Motion::Puff { growth: 0.0, velocity },
            );
        }
    }

    #[doc(alias = "CG_Bleed")]
    pub(crate) fn bleed(&mut self, origin: Vec3, victim: i32) {
        if self.settings.blood.get() {
            let mut burst = self.turned_sprite(self.media.shaders.blood_burst, origin, 24.0);
            burst.flags.set(RenderFlags::THIRD_PERSON, victim == self.player.client_num);
            self.add_effect(burst, 500, Motion::Still);
        }
    }

    pub(super) fn drip(&mut self, origin: Vec3) {
        let drop = self.turned_sprite(self.media.shaders.blood_trail, origin, 16.0);
        self.add_effect(drop, 2000, Motion::Puff { growth: 20.0, velocity: Vec3::Z * -20.0 });
    }

    #[doc(alias = "CG_GibPlayer")]
    pub(crate) fn gib(&mut self, origin: Vec3) {
        if !self.settings.blood.get() {
            return;
        }
        let count = if self.settings.gibs.get() { usize::MAX } else { 1 };
        for model in self.media.models.gibs.into_iter().take(count) {
            let velocity = (self.scatter() + Vec3::Z) * 250.0;
            let life = 5000 + self.rng.below(3000) as i32;
            self.throw(Debris::Gib, model, origin, velocity, life);
        }
    }

    #[doc(alias = "CG_SpawnEffect")]
    pub(crate) fn teleport_flash(&mut self, origin: Vec3) {
        let column = place::model(self.media.models.teleport, place::at(origin - Vec3::Z * 24.0, Vec3::ZERO));
        self.add_effect(RefEntity { shader: self.media.shaders.teleport.0, ..column }, 500, Motion::Dim);
    }

    pub(crate) fn flash_beam(&mut self, look: Look, shader: Shader, from: Vec3, to: Vec3) {
        self.add_effect(place::beam(look, shader, from, to), 50, Motion::Still);
    }

    #[doc(alias = "CG_ScorePlum")]
    pub(crate) fn score_plum(&mut self, origin: Vec3, points: i32) {
        if self.settings.score_plums.get() {
            let colour = if points < 0 { [255, 20, 20, 255] } else { [255; 4] };
            self.add_effect(
                RefEntity { colour, ..place::sprite(Shader::NONE, origin, 4.0) },
                4000,
                Motion::Score(points),
            );
        }
    }
}
