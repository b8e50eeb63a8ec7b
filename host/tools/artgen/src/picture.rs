//! Pictures, each a function of place.

use glam::{UVec2, Vec2, Vec3, Vec4};

/// Four bits each of red, green and blue, as in `0xf80` for orange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u16);

impl Colour {
    /// From 0 to 1.
    pub fn rgb(self) -> Vec3 {
        Vec3::from([8, 4, 0].map(|shift| f32::from(self.0 >> shift & 15) / 15.0))
    }
}

/// Red, green, blue and alpha, from 0 to 1, for each pixel.
pub struct Picture {
    size: UVec2,
    /// Row by row from the top.
    pixels: Vec<Vec4>,
}

impl Picture {
    /// From the colour at the middle of each pixel, counted in pixels from the top left.
    pub fn by_pixel(size: [u32; 2], colour: impl Fn(Vec2) -> Vec4) -> Self {
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
        Self { size: size.into(), pixels: places.map(colour).collect() }
    }

    /// A square whose places run from -1 to 1.
    pub fn square(side: u32, colour: impl Fn(Vec2) -> Vec4) -> Self {
        Self::by_pixel([side; 2], |pixel| colour(pixel * 2.0 / side as f32 - 1.0))
    }

    /// A coloured shape with a dark rim, from the distance to its edge, which is negative inside.
    pub fn badge(side: u32, colour: Colour, distance: impl Fn(Vec2) -> f32) -> Self {
        Self::square(side, |at| {
            let pixels = distance(at) * side as f32 / 2.0;
            (colour.rgb() * cover(pixels)).extend(cover(pixels).max(0.7 * cover(pixels - 1.5)))
        })
    }

    /// Uncompressed, from the bottom row up.
    pub(crate) fn to_tga(&self) -> Vec<u8> {
        let [[width, wide], [height, high]] = self.size.as_u16vec2().to_array().map(u16::to_le_bytes);
        let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, wide, height, high, 32, 8];
        let pixels = self.pixels.chunks(self.size.x as usize).rev().flatten();
        let bytes =
            pixels.flat_map(|pixel| [pixel.z, pixel.y, pixel.x, pixel.w].map(|channel| (channel * 255.0 + 0.5) as u8));
        header.into_iter().chain(bytes).collect()
    }
}

pub fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// How much of a pixel lies inside an edge that is so many pixels away.
pub fn cover(distance: f32) -> f32 {
    saturate(0.5 - distance)
}

pub fn to_segment(at: Vec2, from: Vec2, to: Vec2) -> f32 {
    at.distance(from.lerp(to, saturate((at - from).dot(to - from) / from.distance_squared(to).max(1e-9))))
}

/// Negative inside the square or rectangle around the origin.
pub fn to_box(at: Vec2, half: [f32; 2]) -> f32 {
    (at.abs() - Vec2::from(half)).max_element()
}

/// An arbitrary number from 0 to 1 for each whole place.
pub fn scatter(cell: UVec2) -> f32 {
    let mixed = (cell.x.wrapping_mul(0x9e37_79b1) ^ cell.y.wrapping_mul(0x85eb_ca77)).wrapping_add(0x1234_5679);
    ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae3d) >> 16) as f32 / 65535.0
}

/// Soft blotches from 0 to 1 that tile over places from -1 to 1, the largest `cells` to a side.
pub fn clouds(at: Vec2, cells: u32) -> f32 {
    let octave = |cells: u32| {
        let place = (at + 1.0) / 2.0 * cells as f32;
        let cell = place.as_uvec2();
        let within = place.fract().map(|t| t * t * (3.0 - 2.0 * t));
        let corner = |x, y| scatter((cell + UVec2::new(x, y)) % cells + cells);
        let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * within.x;
        row(0) + (row(1) - row(0)) * within.y
    };
    (4.0 * octave(cells) + 2.0 * octave(2 * cells) + octave(4 * cells)) / 7.0
}
