//! The graph as one byte string: a header, then its two arrays just as they lie in memory.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::graph::Graph;

/// Raise it when the layout or the meaning of a node or link changes.
const VERSION: u32 = 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    version: u32,
    nodes: u32,
    links: u32,
    explored: u32,
    planted: u32,
}

impl Graph {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let (nodes, links, explored) = self.parts();
        let header = Header {
            version: VERSION,
            nodes: nodes.len() as u32,
            links: links.len() as u32,
            explored: explored as u32,
            planted: self.planted as u32,
        };
        [bytes_of(&header), cast_slice(nodes), cast_slice(links)].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (header, mut rest) = bytes.split_at_checked(size_of::<Header>())?;
        let header = Some(pod_read_unaligned::<Header>(header)).filter(|header| header.version == VERSION)?;
        let (nodes, links) = (take(&mut rest, header.nodes)?, take(&mut rest, header.links)?);
        let mut graph = Self::from_parts(nodes, links, header.explored as usize)?;
        if !rest.is_empty() {
            return None;
        }
        graph.planted = header.planted as usize;
        Some(graph)
    }
}

fn take<T: Pod>(bytes: &mut &[u8], count: u32) -> Option<Vec<T>> {
    let taken = bytes.split_off(..size_of::<T>().checked_mul(count as usize)?)?;
    Some(pod_collect_to_vec(taken))
}

impl Serialize for Graph {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_bytes())
    }
}

/// A graph of another version, or a damaged one, is no reason to refuse a swap: the survey starts again.
impl<'de> Deserialize<'de> for Graph {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes: Cow<[u8]> = serde_bytes::deserialize(deserializer)?;
        Ok(Self::from_bytes(&bytes).unwrap_or_default())
    }
}
