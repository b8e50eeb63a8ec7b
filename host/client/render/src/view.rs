//! A camera, and what it can see.

use fragbox_abi::cgame::RefDef;
use fragbox_assets::bsp::Plane;
use fragbox_world::Bounds;
use glam::{BVec3, IVec2, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::draw_list::Rect;

/// Nothing nearer is drawn. Nothing is too far.
const NEAR: f32 = 4.0;
/// The share of all depths that the view weapon is squeezed into.
const SQUEEZED_DEPTH: f32 = 0.3;
/// Behind anything within 400,000 units.
const SKY_DEPTH: f32 = 0.99999;

/// Some of the planes around a view, a bit for each.
#[derive(Clone, Copy)]
pub struct Sides(u8);

impl Sides {
    pub const ALL: Self = Self(0b1_1111);
}

/// Where in the depth buffer something goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Depth {
    #[default]
    True,
    Squeezed,
    Sky,
}

#[derive(Clone, Debug)]
pub struct View {
    pub origin: Vec3,
    /// Forward, left and up.
    pub axis: [Vec3; 3],
    /// The point whose visibility data counts.
    pub sees_from: Vec3,
    pub area_mask: [u8; 32],
    pub seconds: f64,
    /// All that it may draw on.
    pub scissor: Rect,
    /// It is seen in a mirror or portal.
    pub is_indirect: bool,
    /// Of half the field of view, across and up.
    tangents: Vec2,
    /// Where its picture lies in the screen's clip space: the middle, and half the size.
    window: [Vec2; 2],
    screen: Vec2,
    /// They face inwards. The last is the near one.
    planes: [Plane; 5],
}

fn plane_through(point: Vec3, normal: Vec3) -> Plane {
    Plane { normal, dist: normal.dot(point) }
}

fn row(Plane { normal, dist }: Plane) -> Vec4 {
    normal.extend(-dist)
}

impl View {
    /// `None` if it could show nothing.
    pub fn new(given: &RefDef, screen: [u32; 2]) -> Option<Self> {
        let low = IVec2::new(given.x, given.y);
        let size = IVec2::new(given.width, given.height);
        let fov = Vec2::new(given.fov_x, given.fov_y);
        let screen = Rect::of_size(screen);
        let area = Rect { low, high: low.saturating_add(size) };
        let is_sane = fov.cmpgt(Vec2::ZERO).all()
            && fov.cmplt(Vec2::splat(180.0)).all()
            && (given.origin + given.axis.iter().sum::<Vec3>()).is_finite();
        let half = size.as_vec2() / 2.0;
        let pixels = screen.high.as_vec2();
        let view = Self {
            origin: given.origin,
            axis: given.axis,
            sees_from: given.origin,
            area_mask: given.area_mask,
            seconds: f64::from(given.time) / 1000.0,
            scissor: area.within(screen),
            is_indirect: false,
            tangents: fov.map(|degrees| (degrees / 2.0).to_radians().tan()),
            window: [((low.as_vec2() + half) / pixels * 2.0 - 1.0) * Vec2::new(1.0, -1.0), half / pixels * 2.0],
            screen: pixels,
            planes: [Plane::default(); 5],
        };
        (is_sane && !view.scissor.is_empty())
            .then(|| view.bounded(plane_through(given.origin + given.axis[0] * NEAR, given.axis[0])))
    }

    /// The view from another place, of what lies in front of a plane.
    pub fn through(&self, origin: Vec3, axis: [Vec3; 3], near: Plane) -> Self {
        // Depths are measured from that plane, and lose their precision as the eye comes up to it.
        let near = Plane { dist: near.dist.max(near.normal.dot(origin) + 1.0), ..near };
        Self { origin, axis, is_indirect: true, ..self.clone() }.bounded(near)
    }

    fn bounded(self, near: Plane) -> Self {
        let [forward, left, up] = self.axis;
        let side =
            |tangent: f32, inwards: Vec3| plane_through(self.origin, (forward * tangent + inwards).normalize_or_zero());
        let Vec2 { x, y } = self.tangents;
        Self { planes: [side(x, left), side(x, -left), side(y, up), side(y, -up), near], ..self }
    }

    /// Left and right are swapped, and so are the sides of each triangle.
    pub fn is_mirrored(&self) -> bool {
        self.axis[0].cross(self.axis[1]).dot(self.axis[2]) < 0.0
    }

    /// Its dot product with a point and a 1 is how far ahead that point is.
    pub fn ahead(&self) -> Vec4 {
        row(plane_through(self.origin, self.axis[0]))
    }

    pub fn clip_from_world(&self, depth: Depth) -> Mat4 {
        let [middle, half] = self.window;
        let w = self.ahead();
        let [left, up] = [1, 2].map(|axis| row(plane_through(self.origin, self.axis[axis])));
        // A slanted near plane may be further from a point than the eye's own plane is.
        let slant = if self.is_indirect { self.tangents.extend(1.0).length_recip() * SKY_DEPTH } else { 1.0 };
        let z = match depth {
            Depth::True => row(self.planes[4]) * slant,
            Depth::Squeezed => row(self.planes[4]) * slant * SQUEEZED_DEPTH,
            Depth::Sky => w * SKY_DEPTH,
        };
        let scale = half / self.tangents;
        Mat4::from_cols(w * middle.x - left * scale.x, w * middle.y + up * scale.y, z, w).transpose()
    }

    /// Those of some planes that a box crosses; `None` if it lies outside one.
    #[inline]
    pub fn crossed(&self, bounds: Bounds, mut sides: Sides) -> Option<Sides> {
        let centre = bounds.centre();
        let half = bounds.size() / 2.0;
        for (number, plane) in self.planes.iter().enumerate() {
            if sides.0 & (1 << number) != 0 {
                let distance = plane.distance(centre);
                let reach = plane.normal.abs().dot(half);
                if distance < -reach {
                    return None;
                }
                sides.0 &= !(u8::from(distance > reach) << number);
            }
        }
        Some(sides)
    }

    pub fn may_see(&self, bounds: Bounds) -> bool {
        self.crossed(bounds, Sides::ALL).is_some()
    }

    /// How much of half the view's height a sphere's radius takes.
    pub fn apparent_radius(&self, centre: Vec3, radius: f32) -> f32 {
        radius / (self.ahead().dot(centre.extend(1.0)).max(1.0) * self.tangents.y)
    }

    /// The pixels that a box may cover.
    pub fn pixels_of(&self, bounds: Bounds) -> Rect {
        const NEAREST: f32 = 0.01;
        let matrix = self.clip_from_world(Depth::True);
        let corners: [Vec4; 8] = std::array::from_fn(|at| {
            matrix
                * Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), bounds.maxs, bounds.mins).extend(1.0)
        });
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for (at, &corner) in corners.iter().enumerate().filter(|(_, corner)| corner.w >= NEAREST) {
            let behind = [1, 2, 4].map(|edge| corners[at ^ edge]).into_iter().filter(|other| other.w < NEAREST);
            for point in
                behind.map(|other| corner.lerp(other, (corner.w - NEAREST) / (corner.w - other.w))).chain([corner])
            {
                let pixel = (point.xy() / point.w.max(NEAREST) * Vec2::new(0.5, -0.5) + 0.5) * self.screen;
                low = low.min(pixel);
                high = high.max(pixel);
            }
        }
        Rect { low: low.floor().as_ivec2(), high: high.ceil().as_ivec2() }.within(self.scissor)
    }
}
