//! Burns, holes, stains and shadows on the map's surfaces.

use fragbox_guest::cgame::PolyVert;

use crate::prelude::*;

/// In polygons. One more replaces the oldest.
const MOST_MARKS: usize = 256;
const LIFE: i32 = 10_000;
const FADE_TIME: f32 = 1000.0;
/// How far behind a mark's origin a surface takes it.
const DEPTH: f32 = 20.0;

/// A square picture, projected against `normal`.
#[derive(Clone, Copy)]
pub(crate) struct Decal {
    pub origin: Vec3,
    pub normal: Vec3,
    pub radius: f32,
    pub roll: f32,
}

/// What has to go to zero for a mark's shader to show nothing.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Fading {
    Colour,
    Alpha,
    /// As `Alpha`, after it has cooled to black.
    Glow,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mark {
    made: Moment,
    shader: Shader,
    colour: Vec4,
    fading: Fading,
    corners: Vec<PolyVert>,
}

pub(super) fn show_polygon(shader: Shader, corners: &[PolyVert]) {
    if shader != Shader::NONE {
        scene::add_polygon(shader, corners);
    }
}

impl Decal {
    /// Its corners, and the vertex for any point of its plane.
    fn square(self, colour: Vec4) -> ([Vec3; 4], impl Fn(Vec3) -> PolyVert) {
        let [_, left, up] = place::axis(place::facing(self.origin, self.normal, self.roll));
        let corners = [-left - up, -left + up, left + up, left - up].map(|corner| self.origin + corner * self.radius);
        let vertex = move |position: Vec3| {
            let tex_coord = [left, up].map(|axis| 0.5 + 0.5 * (position - self.origin).dot(axis) / self.radius);
            PolyVert { position, tex_coord, colour: place::bytes(colour) }
        };
        (corners, vertex)
    }

    fn project(self, colour: Vec4, mut each: impl FnMut(Vec<PolyVert>)) {
        if self.radius > 0.0 && self.normal != Vec3::ZERO {
            let (corners, vertex) = self.square(colour);
            scene::mark_fragments(&corners, self.normal * -DEPTH, |piece| {
                each(piece.iter().copied().map(&vertex).collect())
            });
        }
    }

    /// On the map, for this frame.
    pub fn show(self, shader: Shader, colour: Vec4) {
        self.project(colour, |corners| show_polygon(shader, &corners));
    }

    /// In the air, for this frame.
    pub fn show_flat(self, shader: Shader) {
        let (corners, vertex) = self.square(Vec4::ONE);
        show_polygon(shader, &corners.map(vertex));
    }
}

impl Cgame {
    #[doc(alias = "CG_ImpactMark")]
    pub(crate) fn leave_mark(&mut self, decal: Decal, shader: Shader, colour: Vec4, fading: Fading) {
        if self.settings.marks.get() {
            let made = self.now();
            let marks = &mut self.effects.marks;
            decal.project(colour, |corners| marks.push_back(Mark { made, shader, colour, fading, corners }));
            marks.drain(..marks.len().saturating_sub(MOST_MARKS));
        }
    }

    #[doc(alias = "CG_AddMarks")]
    pub(super) fn add_marks(&mut self) {
        self.effects.marks.retain(|mark| mark.made.within(self.time, LIFE));
        for mark in &mut self.effects.marks {
            let left = (mark.made.decay(self.time, LIFE) * LIFE as f32 / FADE_TIME).min(1.0);
            let strength = match mark.fading {
                Fading::Colour => Vec4::splat(left),
                Fading::Alpha => Vec3::ONE.extend(left),
                Fading::Glow => Vec3::splat((1.75 * mark.made.decay(self.time, 3000)).min(1.0)).extend(left),
            };
            let colour = place::bytes(mark.colour * strength);
            for corner in &mut mark.corners {
                corner.colour = colour;
            }
            show_polygon(mark.shader, &mark.corners);
        }
    }
}
