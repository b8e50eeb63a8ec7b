//! BSP 29, the map format of Quake, as far as a server needs it. Half-Life's version 30 differs only in its hulls.

mod hulls;
mod records;

use bytemuck::{Pod, Zeroable, cast_slice};
pub use hulls::{Branch, Fork, Hulls};
pub use records::*;

use super::{Bsp, BspError, MAX_MODELS, Span, Visibility, pack_lumps, read_header, read_lump, require, until_nul};
use crate::bsp;

/// The version of Quake's maps.
pub const QUAKE: u32 = 29;
/// The version of Half-Life's.
pub const HALF_LIFE: u32 = 30;
/// All that 16 bits can number.
const MAX_NODES: usize = 0xffff;
/// In a map with more leaves, all see all. Unpacked, the rows of this many take 32 MiB.
const MAX_LEAVES_WITH_SIGHT: usize = 1 << 14;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    version: u32,
    lumps: [Span; 15],
}

/// The tables of a Quake map that a server needs. Nothing about them is promised until they are part of a [`QuakeBsp`].
#[derive(Clone, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "each field is a list of the record that it is named after")]
pub struct Lumps {
    /// [`QUAKE`] or [`HALF_LIFE`].
    pub version: u32,
    /// The entity text, with no NUL.
    pub entities: Vec<u8>,
    pub planes: Vec<Plane>,
    /// A row of bits for each leaf from 1, in which a zero byte is followed by how many of them there are.
    pub visibility: Vec<u8>,
    pub nodes: Vec<Node>,
    pub clip_nodes: Vec<ClipNode>,
    pub leaves: Vec<Leaf>,
    pub models: Vec<Model>,
}

/// A Quake map that has been checked.
#[derive(Clone, Debug)]
pub struct QuakeBsp {
    /// Its tree, visibility, entities and models' bounds, as those of a Quake III map with no brushes and one area.
    pub layout: Bsp,
    /// What it collides as.
    pub hulls: Hulls,
}

impl QuakeBsp {
    /// Whether a file starts as such a map does.
    pub fn is_format_of(file: &[u8]) -> bool {
        [QUAKE, HALF_LIFE].iter().any(|version| file.starts_with(&version.to_le_bytes()))
    }

    /// Reads and checks a `.bsp` file.
    pub fn parse(file: &[u8]) -> Result<Self, BspError> {
        let lumps = Lumps::read(file)?;
        let counts = [
            ("nodes", lumps.nodes.len(), MAX_NODES),
            ("clip nodes", lumps.clip_nodes.len(), MAX_NODES),
            ("leaves", lumps.leaves.len(), MAX_NODES),
            ("models", lumps.models.len(), MAX_MODELS),
        ];
        for (name, count, most) in counts {
            require!(count <= most, "it has {count} {name}, and the limit is {most}");
        }
        require!(
            lumps.models.first().is_some_and(|world| world.roots[0] == 0),
            "it has no world that starts at node 0"
        );
        Ok(Self { hulls: Hulls::new(&lumps)?, layout: Bsp::checked(lumps.layout())? })
    }
}

impl Lumps {
    fn read(file: &[u8]) -> Result<Self, BspError> {
        require!(QuakeBsp::is_format_of(file), "it is not a Quake map: its version is not {QUAKE} or {HALF_LIFE}");
        let Header { version, lumps: at } = read_header(file)?;
        Ok(Self {
            version,
            entities: until_nul(&read_lump(file, at[0], "entities")?).to_vec(),
            planes: read_lump(file, at[1], "planes")?,
            visibility: read_lump(file, at[4], "visibility")?,
            nodes: read_lump(file, at[5], "nodes")?,
            clip_nodes: read_lump(file, at[9], "clip nodes")?,
            leaves: read_lump(file, at[10], "leaves")?,
            models: read_lump(file, at[14], "models")?,
        })
    }

    /// The `.bsp` file that holds these tables, and nothing to draw.
    pub fn to_bytes(&self) -> Vec<u8> {
        let entities = [self.entities.as_slice(), &[0]].concat();
        let mut lumps: [&[u8]; 15] = [&[]; 15];
        lumps[0] = &entities;
        lumps[1] = cast_slice(&self.planes);
        lumps[4] = &self.visibility;
        lumps[5] = cast_slice(&self.nodes);
        lumps[9] = cast_slice(&self.clip_nodes);
        lumps[10] = cast_slice(&self.leaves);
        lumps[14] = cast_slice(&self.models);
        pack_lumps(lumps, |lumps| Header { version: self.version, lumps })
    }

    /// Leaf `n` is cluster `n - 1`.
    fn layout(&self) -> bsp::Lumps {
        let clusters = (self.models[0].leaf_count as usize).min(self.leaves.len().saturating_sub(1));
        let node = |node: &Node| bsp::Node {
            plane: node.plane,
            children: node.children.map(|child| self.child(child).into()),
            ..Zeroable::zeroed()
        };
        let leaf = |(number, leaf): (usize, &Leaf)| {
            let is_open = leaf.filling != Filling::SOLID && (1..=clusters).contains(&number);
            let (cluster, area) = if is_open { (number as i32 - 1, 0) } else { (-1, -1) };
            bsp::Leaf { cluster, area, ..Zeroable::zeroed() }
        };
        let model = |model: &Model| bsp::Model { mins: model.mins, maxs: model.maxs, ..Zeroable::zeroed() };
        bsp::Lumps {
            entities: self.entities.clone(),
            planes: self.planes.iter().map(|plane| plane.plane).collect(),
            nodes: self.nodes.iter().map(node).collect(),
            leaves: self.leaves.iter().enumerate().map(leaf).collect(),
            models: self.models.iter().map(model).collect(),
            visibility: self.unpacked_visibility(clusters),
            ..bsp::Lumps::default()
        }
    }

    fn unpacked_visibility(&self, clusters: usize) -> Visibility {
        if self.visibility.is_empty() || !(1..=MAX_LEAVES_WITH_SIGHT).contains(&clusters) {
            return Visibility::default();
        }
        let row_bytes = clusters.div_ceil(8);
        let mut rows = vec![u8::MAX; clusters * row_bytes];
        for (row, leaf) in rows.chunks_mut(row_bytes).zip(&self.leaves[1..]) {
            let packed = usize::try_from(leaf.sight).ok().and_then(|start| self.visibility.get(start..));
            unpack_row(packed.unwrap_or_default(), row);
        }
        Visibility { clusters, row_bytes, rows }
    }
}

/// Stops where the data ends or makes no sense, and leaves the rest of the row as it is.
fn unpack_row(mut packed: &[u8], mut row: &mut [u8]) {
    while !row.is_empty() {
        let (byte, count);
        (byte, count, packed) = match packed {
            [0, count @ 1..=u8::MAX, rest @ ..] => (0, usize::from(*count), rest),
            [byte @ 1..=u8::MAX, rest @ ..] => (*byte, 1, rest),
            _ => return,
        };
        let run;
        (run, row) = row.split_at_mut(count.min(row.len()));
        run.fill(byte);
    }
}
