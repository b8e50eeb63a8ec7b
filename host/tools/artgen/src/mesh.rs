//! Models, built from blocks and turned shapes in plain colours.

use std::f32::consts::{PI, TAU};

use fragbox_assets::md3::{Frame, Md3, Name, Point, Surface, Tag};
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

use crate::Art;
use crate::picture::{Colour, Picture};

/// Every colour has a texel in this picture, so a texture coordinate is a colour.
const PALETTE: &str = "models/fragbox/palette";
const PALETTE_SIDE: u16 = 64;
const TURNED_SIDES: usize = 10;
/// A stock client refuses a model with a thousand in one surface. This is a whole number of quads.
const SURFACE_CORNERS: usize = 996;

/// What a surface is made of. A model has one surface for each that it uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// Lit by its surroundings.
    #[default]
    Paint,
    /// Bright in the dark.
    Glow,
    /// Faint, and seen through.
    Aura,
    /// A burst of light on a card.
    Flash,
    /// Painted as a skin says.
    Livery,
}

impl Finish {
    const ALL: [Self; 5] = [Self::Paint, Self::Glow, Self::Aura, Self::Flash, Self::Livery];

    /// The names of its surface and of its shader.
    pub(crate) fn names(self) -> [&'static str; 2] {
        match self {
            Self::Paint => ["paint", "models/fragbox/paint"],
            Self::Glow => ["glow", "models/fragbox/glow"],
            Self::Aura => ["aura", "models/fragbox/aura"],
            Self::Flash => ["flash", "gfx/fragbox/flash"],
            Self::Livery => ["livery", "models/fragbox/paint"],
        }
    }
}

pub fn add(art: &mut Art) {
    let colour = |pixel: Vec2| Colour(pixel.y as u16 * PALETTE_SIDE + pixel.x as u16).rgb().extend(1.0);
    art.picture(PALETTE, &Picture::by_pixel([PALETTE_SIDE.into(); 2], colour));
    for (finish, rest) in [
        (Finish::Paint, "rgbGen lightingDiffuse"),
        (Finish::Glow, ""),
        (Finish::Aura, "blendFunc add; rgbGen wave sin .3 .08 0 1"),
    ] {
        art.shader(finish.names()[1], &format!("noMipmaps; {{ clampMap {PALETTE}; {rest} }}"));
    }
}

#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    normal: Vec3,
    texture: [f32; 2],
}

/// Its corners go clockwise.
#[derive(Clone)]
struct Quad {
    finish: Finish,
    colour: Colour,
    corners: [Corner; 4],
}

/// One frame of a model. Shapes take the finish, colour and placement that were set last.
#[derive(Clone, Default)]
pub struct Mesh {
    quads: Vec<Quad>,
    tags: Vec<Tag>,
    brush: (Finish, u16),
    placement: Affine3A,
}

impl Mesh {
    /// Sets the finish, and a [`Colour`].
    pub fn finish(&mut self, finish: Finish, colour: u16) -> &mut Self {
        self.brush = (finish, colour);
        self
    }

    /// Sets a colour of plain paint.
    pub fn paint(&mut self, colour: u16) -> &mut Self {
        self.finish(Finish::Paint, colour)
    }

    /// Sets a colour that glows.
    pub fn glow(&mut self, colour: u16) -> &mut Self {
        self.finish(Finish::Glow, colour)
    }

    /// Sets the placement.
    pub fn place(&mut self, placement: Affine3A) -> &mut Self {
        self.placement = placement;
        self
    }

    /// Adds shapes at a placement that is relative to the present one.
    pub fn within(&mut self, placement: Affine3A, shapes: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let outer = self.placement;
        shapes(self.place(outer * placement)).place(outer)
    }

    /// Makes what is turned about x stand upright.
    pub fn upright(&mut self) -> &mut Self {
        self.place(Affine3A::from_rotation_y(-PI / 2.0))
    }

    /// A place to which a cgame attaches another model.
    pub fn tag(&mut self, name: &str, at: [f32; 3]) -> &mut Self {
        let axis = Vec3::AXES.map(|axis| self.placement.transform_vector3(axis));
        self.tags.push(Tag { name: Name::new(name), origin: self.placement.transform_point3(at.into()), axis });
        self
    }

    /// From each corner's position and normal.
    fn quad(&mut self, corners: [(Vec3, Vec3); 4]) {
        let (finish, colour) = self.brush;
        let texel =
            [colour % PALETTE_SIDE, colour / PALETTE_SIDE].map(|at| (f32::from(at) + 0.5) / f32::from(PALETTE_SIDE));
        let corners = std::array::from_fn(|at| Corner {
            position: self.placement.transform_point3(corners[at].0),
            normal: self.placement.transform_vector3(corners[at].1).normalize_or(Vec3::Z),
            texture: if finish == Finish::Flash { [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]][at] } else { texel },
        });
        self.quads.push(Quad { finish, colour: Colour(colour), corners });
    }

    /// A flat rectangle that shows a whole picture.
    pub(crate) fn card(&mut self, centre: Vec3, sides: [Vec3; 2]) -> &mut Self {
        self.finish(Finish::Flash, 0xfff).quad(rectangle(centre, sides).map(|corner| (corner, Vec3::X)));
        self
    }

    /// Its normals lean towards its corners, which makes it look rounded.
    pub fn block(&mut self, centre: [f32; 3], size: [f32; 3]) -> &mut Self {
        let half = Vec3::from(size) / 2.0;
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [normal, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
            let corners = rectangle(normal * sign, [right * sign, up]);
            self.quad(corners.map(|corner| (Vec3::from(centre) + corner * half, normal * sign * 2.5 + corner)));
        }
        self
    }

    /// A closed shape turned about x, from its radius at each of some places along the way.
    pub fn tube(&mut self, centre: [f32; 3], profile: &[(f32, f32)]) -> &mut Self {
        let ends = [profile[0], profile[profile.len() - 1]].map(|(x, _)| (x, 0.0));
        self.turned(centre, &[&ends[..1], profile, &ends[1..]].concat())
    }

    /// A band about x.
    pub fn ring(&mut self, centre: [f32; 3], radius: f32, thickness: f32) -> &mut Self {
        let half = thickness / 2.0;
        self.turned(
            centre,
            &[(-half, radius), (0.0, radius + half), (half, radius), (0.0, radius - half), (-half, radius)],
        )
    }

    /// A sphere.
    pub fn ball(&mut self, centre: [f32; 3], radius: f32) -> &mut Self {
        let profile = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(|step| Vec2::from_angle(step * PI / 6.0) * radius);
        self.turned(centre, &profile.map(|point| (-point.x, point.y)))
    }

    fn turned(&mut self, centre: [f32; 3], profile: &[(f32, f32)]) -> &mut Self {
        for (&[from, to], side) in
            profile.array_windows().flat_map(|pair| (0..TURNED_SIDES).map(move |side| (pair, side)))
        {
            self.quad([(from, side), (to, side), (to, side + 1), (from, side + 1)].map(|((x, radius), side)| {
                let (sine, cosine) = (side as f32 * TAU / TURNED_SIDES as f32).sin_cos();
                let outwards = Vec3::new(0.0, cosine, sine);
                (
                    Vec3::from(centre) + Vec3::X * x + outwards * radius,
                    outwards * (to.0 - from.0) - Vec3::X * (to.1 - from.1),
                )
            }));
        }
        self
    }

    fn positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.quads.iter().flat_map(|quad| quad.corners.map(|corner| corner.position))
    }

    fn frame(&self) -> Frame {
        let bounds =
            [self.positions().reduce(Vec3::min), self.positions().reduce(Vec3::max)].map(Option::unwrap_or_default);
        Frame {
            bounds,
            centre: bounds[0].midpoint(bounds[1]),
            radius: bounds[0].distance(bounds[1]) / 2.0,
            ..Frame::default()
        }
    }

    fn corners(&self, finish: Finish) -> impl Iterator<Item = Corner> {
        self.quads.iter().filter(move |quad| quad.finish == finish).flat_map(|quad| quad.corners)
    }

    /// A small picture of it, seen from a bearing in degrees.
    pub fn icon(&self, bearing: f32) -> Picture {
        const SIDE: usize = 64;
        let turn = Mat3::from_rotation_y(0.25) * Mat3::from_rotation_z(-bearing.to_radians());
        let turned = self.positions().map(|point| turn * point);
        let low = turned.clone().fold(Vec3::MAX, Vec3::min);
        let high = turned.fold(Vec3::MIN, Vec3::max);
        let scale = (SIDE - 4) as f32 / (high.y - low.y).max(high.z - low.z);
        let mut nearest = vec![f32::MIN; SIDE * SIDE];
        let mut pixels = vec![Vec4::ZERO; SIDE * SIDE];
        for quad in &self.quads {
            let [a, b, c, d] = quad.corners.map(|corner| (turn * corner.position - low.midpoint(high)) * scale);
            let facing = turn * quad.corners.iter().map(|corner| corner.normal).sum::<Vec3>().normalize_or_zero();
            let light =
                if quad.finish == Finish::Glow { 1.0 } else { 1.0 + 0.45 * facing.dot(Vec3::new(0.5, -0.3, 0.8)) };
            // Dots closer together than the pixels fill it.
            let steps = |length: f32| {
                (0..=(1.5 * length) as usize + 1).map(move |step| (step as f32 / (1.5 * length + 1.0).floor()).min(1.0))
            };
            for (across, down) in steps(a.distance(b).max(d.distance(c)))
                .flat_map(|s| steps(a.distance(d).max(b.distance(c))).map(move |t| (s, t)))
            {
                let dot = a.lerp(b, across).lerp(d.lerp(c, across), down);
                let at = (SIDE as f32 / 2.0 - dot.z) as usize * SIDE + (SIDE as f32 / 2.0 + dot.y) as usize;
                if dot.x > nearest[at] {
                    nearest[at] = dot.x;
                    pixels[at] = (quad.colour.rgb() * light + 0.05).extend(1.0);
                }
            }
        }
        Picture::by_pixel([SIDE as u32; 2], |pixel| pixels[pixel.y as usize * SIDE + pixel.x as usize])
    }
}

/// Clockwise, as seen from where `right` crossed with `up` points.
fn rectangle(centre: Vec3, [right, up]: [Vec3; 2]) -> [Vec3; 4] {
    [centre - right + up, centre + right + up, centre + right - up, centre - right - up]
}

impl Art {
    /// A model with one frame.
    pub fn model(&mut self, name: &str, mesh: &Mesh) {
        self.animated_model(name, std::slice::from_ref(mesh));
    }

    /// Every frame must be built from the same shapes in the same order.
    pub fn animated_model(&mut self, name: &str, frames: &[Mesh]) {
        let surface = |(finish, first): (Finish, usize)| {
            let share = |frame| Mesh::corners(frame, finish).skip(first).take(SURFACE_CORNERS);
            let texture: Vec<_> = share(&frames[0]).map(|corner| corner.texture).collect();
            let corners = frames.iter().flat_map(share);
            Surface {
                name: Name::new(finish.names()[0]),
                shaders: vec![Name::new(finish.names()[1])],
                triangles: (0..texture.len() as u32)
                    .step_by(4)
                    .flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]])
                    .collect(),
                points: corners.map(|corner| Point::new(corner.position, corner.normal)).collect(),
                texture,
            }
        };
        let starts =
            |finish| (0..frames[0].corners(finish).count()).step_by(SURFACE_CORNERS).map(move |at| (finish, at));
        let model = Md3 {
            frames: frames.iter().map(Mesh::frame).collect(),
            tags: frames.iter().flat_map(|frame| frame.tags.clone()).collect(),
            surfaces: Finish::ALL.into_iter().flat_map(starts).map(surface).collect(),
        };
        self.file(format!("{name}.md3"), model.to_bytes());
    }
}
