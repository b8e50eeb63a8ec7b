//! IBSP 46, the map format of Quake III and OpenArena. Quake's is in [`quake`].

mod check;
pub mod quake;
mod records;

use std::ops::Deref;

use bytemuck::Pod;
pub use check::{MAX_AREAS, MAX_MODELS};
pub use records::*;

use self::check::MAX_RECORDS;
use crate::checksum::folded_md4;

const MAGIC: [u8; 4] = *b"IBSP";
const VERSION: u32 = 46;

/// Why a file is not a usable map.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BspError(String);

/// Returns a [`BspError`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(BspError(format!($($message)*)));
        }
    };
}
use require;

#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 4],
    version: u32,
    lumps: [Span; 17],
}

/// The tables of a map, in the file's order. Nothing about them is promised until they are part of a [`Bsp`].
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each field is a list of the record that it is named after")]
pub struct Lumps {
    /// The entity text, with no NUL.
    pub entities: Vec<u8>,
    pub shaders: Vec<Shader>,
    pub planes: Vec<Plane>,
    pub nodes: Vec<Node>,
    pub leaves: Vec<Leaf>,
    pub leaf_surfaces: Vec<u32>,
    pub leaf_brushes: Vec<u32>,
    pub models: Vec<Model>,
    pub brushes: Vec<Brush>,
    pub brush_sides: Vec<BrushSide>,
    pub vertices: Vec<Vertex>,
    pub indexes: Vec<u32>,
    pub fogs: Vec<Fog>,
    pub surfaces: Vec<Surface>,
    pub lightmaps: Vec<Lightmap>,
    pub light_grid: Vec<GridLight>,
    pub visibility: Visibility,
}

/// A map in which every index is in range, the nodes form a tree, and all that collides is finite.
#[derive(Clone, Debug)]
pub struct Bsp(Lumps);

/// The value of `sv_mapChecksum` for a map's file.
pub fn checksum(file: &[u8]) -> i32 {
    folded_md4(&[file])
}

impl Bsp {
    /// The longest file that is taken for a map.
    pub const MAX_FILE_SIZE: usize = 256 << 20;

    /// Reads and checks a `.bsp` file.
    pub fn parse(file: &[u8]) -> Result<Self, BspError> {
        let at = lump_places(file)?;
        let shape = Lumps::read_shape(file, &at)?;
        Self::checked(Lumps {
            vertices: read_lump(file, at[10], "vertices")?,
            indexes: read_lump(file, at[11], "indexes")?,
            fogs: read_lump(file, at[12], "fogs")?,
            lightmaps: read_lump(file, at[14], "lightmaps")?,
            light_grid: read_lump(file, at[15], "light grid")?,
            ..shape
        })
    }

    /// The same, less what is only drawn, which is most of the file. Only patches keep their vertices.
    pub fn parse_shape(file: &[u8]) -> Result<Self, BspError> {
        let at = lump_places(file)?;
        let mut lumps = Lumps::read_shape(file, &at)?;
        let (all, _) = lump_bytes::<Vertex>(file, at[10], "vertices")?.as_chunks::<{ size_of::<Vertex>() }>();
        for (number, surface) in lumps.surfaces.iter_mut().enumerate() {
            let own = if surface.kind == SurfaceKind::PATCH { surface.vertices.range() } else { 0..0 };
            let kept = lumps.vertices.len()..lumps.vertices.len() + own.len();
            require!(own.end <= all.len(), "surface {number} names vertex {}, of {}", own.end - 1, all.len());
            require!(kept.end <= MAX_RECORDS, "its patches have over {MAX_RECORDS} control points");
            lumps.vertices.extend(all[own].iter().map(|bytes| bytemuck::pod_read_unaligned::<Vertex>(bytes)));
            surface.vertices = kept.into();
            surface.indexes = Span::default();
        }
        Self::checked(lumps)
    }

    fn checked(lumps: Lumps) -> Result<Self, BspError> {
        check::check(&lumps).map(|()| Self(lumps))
    }
}

impl Deref for Bsp {
    type Target = Lumps;

    fn deref(&self) -> &Lumps {
        &self.0
    }
}

fn lump_places(file: &[u8]) -> Result<[Span; 17], BspError> {
    require!(file.starts_with(&MAGIC), "it is not a Quake III map: it does not start with IBSP");
    let header: Header = read_header(file)?;
    require!(header.version == VERSION, "it is IBSP version {}, not {VERSION}", header.version);
    Ok(header.lumps)
}

impl Lumps {
    fn read_shape(file: &[u8], at: &[Span; 17]) -> Result<Self, BspError> {
        Ok(Self {
            entities: until_nul(&read_lump(file, at[0], "entities")?).to_vec(),
            shaders: read_lump(file, at[1], "shaders")?,
            planes: read_lump(file, at[2], "planes")?,
            nodes: read_lump(file, at[3], "nodes")?,
            leaves: read_lump(file, at[4], "leaves")?,
            leaf_surfaces: read_lump(file, at[5], "leaf surfaces")?,
            leaf_brushes: read_lump(file, at[6], "leaf brushes")?,
            models: read_lump(file, at[7], "models")?,
            brushes: read_lump(file, at[8], "brushes")?,
            brush_sides: read_lump(file, at[9], "brush sides")?,
            surfaces: read_lump(file, at[13], "surfaces")?,
            visibility: read_visibility(lump_bytes::<u8>(file, at[16], "visibility")?)?,
            ..Self::default()
        })
    }

    /// The `.bsp` file that holds these tables.
    pub fn to_bytes(&self) -> Vec<u8> {
        use bytemuck::cast_slice;

        let Visibility { clusters, row_bytes, rows } = &self.visibility;
        let sizes = [*clusters as u32, *row_bytes as u32];
        let lumps: [&[u8]; 17] = [
            &[self.entities.as_slice(), &[0]].concat(),
            cast_slice(&self.shaders),
            cast_slice(&self.planes),
            cast_slice(&self.nodes),
            cast_slice(&self.leaves),
            cast_slice(&self.leaf_surfaces),
            cast_slice(&self.leaf_brushes),
            cast_slice(&self.models),
            cast_slice(&self.brushes),
            cast_slice(&self.brush_sides),
            cast_slice(&self.vertices),
            cast_slice(&self.indexes),
            cast_slice(&self.fogs),
            cast_slice(&self.surfaces),
            cast_slice(&self.lightmaps),
            cast_slice(&self.light_grid),
            &if *clusters == 0 { Vec::new() } else { [cast_slice(&sizes), rows.as_slice()].concat() },
        ];
        pack_lumps(lumps, |lumps| Header { magic: MAGIC, version: VERSION, lumps })
    }
}

/// A file of lumps, after a header that says where each is.
fn pack_lumps<H: Pod, const N: usize>(lumps: [&[u8]; N], header: impl FnOnce([Span; N]) -> H) -> Vec<u8> {
    let mut file = vec![0; size_of::<H>()];
    let header = header(lumps.map(|lump| {
        let start = file.len();
        file.extend(lump);
        file.resize(file.len().next_multiple_of(4), 0);
        Span::from(start..start + lump.len())
    }));
    file[..size_of::<H>()].copy_from_slice(bytemuck::bytes_of(&header));
    file
}

fn read_header<H: Pod>(file: &[u8]) -> Result<H, BspError> {
    require!(file.len() <= Bsp::MAX_FILE_SIZE, "it is larger than {} MiB", Bsp::MAX_FILE_SIZE >> 20);
    require!(file.len() >= size_of::<H>(), "it ends inside its header");
    Ok(bytemuck::pod_read_unaligned(&file[..size_of::<H>()]))
}

fn lump_bytes<'a, T>(file: &'a [u8], place: Span, name: &str) -> Result<&'a [u8], BspError> {
    require!(place.range().end <= file.len(), "its {name} lump runs past the end of the file");
    let bytes = &file[place.range()];
    require!(bytes.len().is_multiple_of(size_of::<T>()), "its {name} lump ends inside a record");
    Ok(bytes)
}

fn read_lump<T: Pod>(file: &[u8], place: Span, name: &str) -> Result<Vec<T>, BspError> {
    let bytes = lump_bytes::<T>(file, place, name)?;
    let mut records = bytemuck::zeroed_vec(bytes.len() / size_of::<T>());
    bytemuck::cast_slice_mut(&mut records).copy_from_slice(bytes);
    Ok(records)
}

fn read_visibility(lump: &[u8]) -> Result<Visibility, BspError> {
    let Some((sizes, rows)) = lump.split_first_chunk::<8>() else {
        return Ok(Visibility::default());
    };
    let [clusters, row_bytes] = bytemuck::pod_read_unaligned::<[u32; 2]>(sizes).map(|size| size as usize);
    require!(
        row_bytes >= clusters.div_ceil(8) && clusters.saturating_mul(row_bytes) <= rows.len(),
        "its visibility lump is too short for {clusters} clusters"
    );
    Ok(Visibility { clusters, row_bytes, rows: rows[..clusters * row_bytes].to_vec() })
}
