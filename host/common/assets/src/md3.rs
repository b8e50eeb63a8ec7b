//! MD3, the format of animated models.

use std::f32::consts::TAU;

use bstr::ByteSlice;
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::Vec3;

const MAGIC: [u8; 4] = *b"IDP3";
const VERSION: u32 = 15;
const MAX_FRAMES: u32 = 1024;
const MAX_TAGS: u32 = 64;
const MAX_SURFACES: u32 = 32;
const MAX_SHADERS: u32 = 256;
const MAX_VERTICES: u32 = 4096;
const MAX_TRIANGLES: u32 = 8192;
/// Positions are whole numbers of these.
const STEP: f32 = 1.0 / 64.0;

/// Why a file is not a usable model.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Md3Error {
    #[error("it is not an MD3 model of version {VERSION}")]
    NotMd3,
    #[error("it has no frame")]
    NoFrame,
    #[error("it has {count} {what}, and the limit is {limit}")]
    TooMany { what: &'static str, count: u32, limit: u32 },
    #[error("its {0} run past the end")]
    Truncated(&'static str),
    #[error("a triangle names a vertex that its surface does not have")]
    BadCorner,
}

/// A model. One that was parsed has at least one frame, and all its tables agree in length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Md3 {
    /// The extent of each frame.
    pub frames: Vec<Frame>,
    /// The first frame's tags, then the second's, and so on.
    pub tags: Vec<Tag>,
    /// Its parts.
    pub surfaces: Vec<Surface>,
}

/// The extent of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Frame {
    /// The low and the high corner.
    pub bounds: [Vec3; 2],
    /// The middle of a sphere around it.
    pub centre: Vec3,
    /// That sphere's radius.
    pub radius: f32,
    /// Unused.
    pub name: [u8; 16],
}

/// A place at which another model is attached.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Tag {
    /// What it is called.
    pub name: Name,
    /// Where it is.
    pub origin: Vec3,
    /// Forward, left and up.
    pub axis: [Vec3; 3],
}

/// Up to 64 bytes, padded with NULs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Name(pub [u8; 64]);

impl Name {
    /// Keeps the first 63 bytes.
    pub fn new(text: &str) -> Self {
        let mut name = [0; 64];
        for (to, byte) in name[..63].iter_mut().zip(text.bytes()) {
            *to = byte;
        }
        Self(name)
    }

    /// What comes before the padding.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0[..self.0.find_byte(0).unwrap_or(self.0.len())]
    }
}

/// A part that has one material.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// By which a skin knows it.
    pub name: Name,
    /// The materials that an entity may choose from.
    pub shaders: Vec<Name>,
    /// Clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// One for each vertex.
    pub texture: Vec<[f32; 2]>,
    /// The first frame's vertices, then the second's, and so on.
    pub points: Vec<Point>,
}

/// A vertex in one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Point {
    position: [i16; 3],
    /// In 256ths of a turn: from straight up, and around z.
    pub normal: [u8; 2],
}

impl Point {
    /// The nearest that the format can hold.
    pub fn new(position: Vec3, normal: Vec3) -> Self {
        let angles = [normal.z.clamp(-1.0, 1.0).acos(), normal.y.atan2(normal.x)];
        Self {
            position: (position / STEP).round().as_i16vec3().into(),
            normal: angles.map(|angle| (angle / TAU * 256.0).round() as i32 as u8),
        }
    }

    /// Where it is.
    #[inline]
    pub fn position(self) -> Vec3 {
        Vec3::from(self.position.map(f32::from)) * STEP
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    version: u32,
    name: Name,
    flags: u32,
    /// Frames, tags, surfaces and skins.
    counts: [u32; 4],
    /// Frames, tags, surfaces and the end.
    offsets: [u32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SurfaceHeader {
    magic: [u8; 4],
    name: Name,
    flags: u32,
    /// Frames, shaders, vertices and triangles.
    counts: [u32; 4],
    /// Triangles, shaders, texture coordinates, points and the end.
    offsets: [u32; 5],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ShaderRecord(Name, u32);

impl Md3 {
    /// The longest file that is taken for a model.
    pub const MAX_FILE_SIZE: usize = 32 << 20;

    /// Reads and checks an `.md3` file.
    pub fn parse(file: &[u8]) -> Result<Self, Md3Error> {
        let header = table::<Header>(file, 0, 1, "header").map_err(|_| Md3Error::NotMd3)?[0];
        if (header.magic, header.version) != (MAGIC, VERSION) {
            return Err(Md3Error::NotMd3);
        }
        let ([frames, tags, surfaces, _], [at_frames, at_tags, at_surfaces, _]) = (header.counts, header.offsets);
        if at_most(frames, MAX_FRAMES, "frames")? == 0 {
            return Err(Md3Error::NoFrame);
        }
        let mut rest = file.get(at_surfaces as usize..).unwrap_or_default();
        let surfaces = 0..at_most(surfaces, MAX_SURFACES, "surfaces")?;
        Ok(Self {
            frames: table(file, at_frames, frames, "frames")?,
            tags: table(file, at_tags, frames * at_most(tags, MAX_TAGS, "tags")?, "tags")?,
            surfaces: surfaces.map(|_| Surface::parse(&mut rest, frames)).collect::<Result<_, _>>()?,
        })
    }

    /// A tag in a frame. A frame that it lacks means the last.
    pub fn tag(&self, frame: usize, name: &[u8]) -> Option<&Tag> {
        let count = self.tags.len().checked_div(self.frames.len())?;
        self.tags[frame.min(self.frames.len() - 1) * count..][..count].iter().find(|tag| tag.name.as_bytes() == name)
    }

    /// The `.md3` file that holds this model.
    pub fn to_bytes(&self) -> Vec<u8> {
        let frames = self.frames.len();
        let surfaces: Vec<u8> = self.surfaces.iter().flat_map(|surface| surface.to_bytes(frames)).collect();
        let tables = [cast_slice(&self.frames), cast_slice(&self.tags), surfaces.as_slice(), &[]];
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            counts: [frames, self.tags.len() / frames.max(1), self.surfaces.len(), 0].map(|count| count as u32),
            offsets: offsets(size_of::<Header>(), tables),
            ..Header::zeroed()
        };
        [bytes_of(&header), &tables.concat()].concat()
    }
}

impl Surface {
    /// The vertices in a frame that the model has.
    pub fn frame(&self, frame: usize) -> &[Point] {
        &self.points[frame * self.texture.len()..][..self.texture.len()]
    }

    fn parse(rest: &mut &[u8], frames: u32) -> Result<Self, Md3Error> {
        let header = table::<SurfaceHeader>(rest, 0, 1, "surfaces")?[0];
        let [_, shaders, vertices, triangles] = header.counts;
        let [at_triangles, at_shaders, at_texture, at_points, end] = header.offsets;
        // Each keeps to its own bytes, so that a model is never much larger than its file.
        let own = rest.split_off(..end as usize).ok_or(Md3Error::Truncated("surfaces"))?;
        let shaders = table::<ShaderRecord>(own, at_shaders, at_most(shaders, MAX_SHADERS, "shaders")?, "shaders")?;
        let vertices = at_most(vertices, MAX_VERTICES, "vertices in a surface")?;
        let triangles = at_most(triangles, MAX_TRIANGLES, "triangles in a surface")?;
        let surface = Self {
            name: header.name,
            shaders: shaders.iter().map(|shader| shader.0).collect(),
            triangles: table(own, at_triangles, triangles, "triangles")?,
            texture: table(own, at_texture, vertices, "texture coordinates")?,
            points: table(own, at_points, vertices * frames, "vertices")?,
        };
        let is_whole = surface.triangles.as_flattened().iter().all(|&corner| corner < vertices);
        is_whole.then_some(surface).ok_or(Md3Error::BadCorner)
    }

    fn to_bytes(&self, frames: usize) -> Vec<u8> {
        let shaders: Vec<_> = self.shaders.iter().map(|&name| ShaderRecord(name, 0)).collect();
        let tables: [&[u8]; 5] = [
            cast_slice(&self.triangles),
            cast_slice(&shaders),
            cast_slice(&self.texture),
            cast_slice(&self.points),
            &[],
        ];
        let header = SurfaceHeader {
            magic: MAGIC,
            name: self.name,
            flags: 0,
            counts: [frames, shaders.len(), self.texture.len(), self.triangles.len()].map(|count| count as u32),
            offsets: offsets(size_of::<SurfaceHeader>(), tables),
        };
        [bytes_of(&header), &tables.concat()].concat()
    }
}

fn at_most(count: u32, limit: u32, what: &'static str) -> Result<u32, Md3Error> {
    if count <= limit { Ok(count) } else { Err(Md3Error::TooMany { what, count, limit }) }
}

fn table<T: Pod>(file: &[u8], offset: u32, count: u32, what: &'static str) -> Result<Vec<T>, Md3Error> {
    let rest = file.get(offset as usize..).unwrap_or_default();
    let bytes = rest.get(..count as usize * size_of::<T>()).ok_or(Md3Error::Truncated(what))?;
    Ok(bytemuck::pod_collect_to_vec(bytes))
}

/// Where tables start when they follow one another.
fn offsets<const N: usize>(mut next: usize, tables: [&[u8]; N]) -> [u32; N] {
    tables.map(|table| {
        next += table.len();
        (next - table.len()) as u32
    })
}
