//! Short-lived things that only this client knows of.

mod debris;
mod marks;
mod spawn;

use std::collections::VecDeque;
use std::mem;

pub(crate) use debris::Debris;
use debris::Fragment;
use fragbox_guest::cgame::PolyVert;
use marks::Mark;
pub(crate) use marks::{Decal, Fading};

use crate::hud::canvas::digits;
use crate::prelude::*;

/// One more replaces the oldest.
const MOST_EFFECTS: usize = 512;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Effects {
    live: VecDeque<Effect>,
    marks: VecDeque<Mark>,
}

#[doc(alias = "localEntity_t")]
#[derive(Serialize, Deserialize)]
pub(crate) struct Effect {
    entity: RefEntity,
    born: Moment,
    life: i32,
    motion: Motion,
    /// A radius and a colour.
    pub light: Option<(f32, Vec3)>,
}

/// How an effect changes over its life.
#[derive(Serialize, Deserialize)]
pub(crate) enum Motion {
    /// Only as its shader does.
    Still,
    /// Its colour goes to black.
    Dim,
    /// It drifts, its radius grows and it turns clear.
    Puff {
        growth: f32,
        velocity: Vec3,
    },
    /// It grows from nothing to this scale, and dims.
    Swell(f32),
    /// A thin ribbon between the ends of a beam.
    Streak,
    /// A number that floats up.
    Score(i32),
    Fragment(Fragment),
}

impl Cgame {
    pub(crate) fn add_effect(&mut self, entity: RefEntity, life: i32, motion: Motion) -> &mut Effect {
        let entity = RefEntity { shader_time: math::seconds(self.time), ..entity };
        let live = &mut self.effects.live;
        live.drain(..live.len().saturating_sub(MOST_EFFECTS - 1));
        live.push_back(Effect { entity, born: Moment::at(self.time), life, motion, light: None });
        live.back_mut().expect("one has just been added")
    }

    #[doc(alias = "CG_AddLocalEntities")]
    pub(crate) fn add_effects(&mut self) {
        // An effect may give rise to others.
        let mut older = mem::take(&mut self.effects.live);
        older.retain_mut(|effect| {
            effect.born.progress(self.time, effect.life).is_some_and(|age| self.show_effect(effect, age))
        });
        older.append(&mut self.effects.live);
        self.effects.live = older;
        self.add_marks();
    }

    /// `age` is from 0 to 1. Tells whether the effect goes on.
    fn show_effect(&mut self, effect: &mut Effect, age: f32) -> bool {
        let mut entity = effect.entity;
        let faded = |part: u8| (f32::from(part) * (1.0 - age)) as u8;
        if let Some((radius, colour)) = effect.light {
            scene::add_light(entity.origin, radius * (2.0 - 2.0 * age).min(1.0), colour);
        }
        match &mut effect.motion {
            Motion::Still => {}
            Motion::Dim => entity.colour = entity.colour.map(faded),
            Motion::Puff { growth, velocity } => {
                entity.origin += *velocity * age * math::seconds(effect.life);
                entity.radius += *growth * age;
                entity.colour[3] = faded(entity.colour[3]);
                // From inside, smoke would only blind the player and cost a screenful of drawing.
                if effect.light.is_none() && entity.origin.distance(self.camera.origin) < entity.radius {
                    return false;
                }
            }
            Motion::Swell(scale) => {
                entity.axis = entity.axis.map(|axis| axis * (*scale * age).max(0.01));
                entity.scaled_axes = 1;
                entity.colour = entity.colour.map(faded);
            }
            Motion::Streak => {
                self.show_streak(&entity);
                return true;
            }
            Motion::Score(points) => {
                self.show_score(entity, *points, age);
                return true;
            }
            Motion::Fragment(fragment) => {
                return self.show_fragment(&mut effect.entity, fragment, (1.0 - age) * effect.life as f32);
            }
        }
        place::show(&entity);
        true
    }

    fn show_streak(&self, beam: &RefEntity) {
        let (from, to) = (beam.origin, beam.old_origin);
        let side = (to - from).cross(self.camera.origin - from).normalize_or_zero();
        let corners =
            [(to + side, [0.0, 1.0]), (to - side, [0.0, 0.0]), (from - side, [1.0, 0.0]), (from + side, [1.0, 1.0])];
        marks::show_polygon(
            Shader(beam.shader),
            &corners.map(|(position, tex_coord)| PolyVert { position, tex_coord, colour: beam.colour }),
        );
    }

    fn show_score(&self, mut sprite: RefEntity, points: i32, age: f32) {
        let right = math::Axes::from_angles(self.camera.angles).right * sprite.radius * 1.5;
        let middle = sprite.origin + Vec3::Z * (10.0 + 100.0 * age);
        if middle.distance(self.camera.origin) < 40.0 {
            return;
        }
        sprite.colour[3] = (255.0 * (4.0 - 4.0 * age).min(1.0)) as u8;
        let digits = digits(points);
        for (index, &digit) in digits.iter().enumerate() {
            let origin = middle + right * (index as f32 - (digits.len() - 1) as f32 / 2.0);
            place::show(&RefEntity { origin, shader: self.media.pictures.digits[digit].0, ..sprite });
        }
    }
}
