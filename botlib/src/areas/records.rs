//! An `.aas` file as it is stored: a header, then lumps of little-endian records. Entry 0 of most lumps is a dummy.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Vec3;

use super::{AreaContents, AreaFlags, AreaNum, Presence};
use crate::geometry::Bounds;
use crate::travel::TravelType;

pub const MAGIC: [u8; 4] = *b"EAAS";
pub const LADDER_FACE: u32 = 0x2;

/// The lumps that are read, by their places in the header.
#[derive(Clone, Copy, Debug)]
pub enum Lump {
    Vertexes = 1,
    Planes = 2,
    Edges = 3,
    EdgeIndex = 4,
    Faces = 5,
    Areas = 7,
    Settings = 8,
    Links = 9,
    Nodes = 10,
    Portals = 11,
    Clusters = 13,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 4],
    pub version: i32,
    pub map_checksum: i32,
    /// An offset and a length, in bytes.
    pub lumps: [[u32; 2]; 14],
}

impl Header {
    /// Version 5 hides all that follows the version. Doing this twice undoes it.
    pub fn scramble(&mut self) {
        for (place, byte) in bytemuck::bytes_of_mut(self)[8..].iter_mut().enumerate() {
            *byte ^= (place * 119) as u8;
        }
    }
}

/// Planes 2n and 2n + 1 are opposites.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
    pub kind: i32,
}

impl Plane {
    pub fn distance_to(&self, point: Vec3) -> f32 {
        point.dot(self.normal) - self.distance
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Face {
    pub plane: u32,
    pub flags: u32,
    pub edge_count: u32,
    pub first_edge: u32,
    pub areas: [AreaNum; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Area {
    pub number: u32,
    pub face_count: u32,
    pub first_face: u32,
    pub bounds: Bounds,
    pub centre: Vec3,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub contents: AreaContents,
    pub flags: AreaFlags,
    pub presence: Presence,
    pub cluster: i32,
    pub number_in_cluster: i32,
    pub link_count: u32,
    pub first_link: u32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Link {
    pub to: AreaNum,
    pub face: i32,
    pub edge: i32,
    pub start: Vec3,
    pub end: Vec3,
    pub kind: TravelType,
    pub time: u16,
    pub padding: u16,
}

/// The root is node 1.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Node {
    pub plane: u32,
    /// In front and behind. Positive is a node, negative an area, and 0 solid.
    pub children: [i32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Portal {
    pub area: AreaNum,
    pub clusters: [i32; 2],
    pub numbers_in_clusters: [i32; 2],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Cluster {
    pub area_count: i32,
    pub areas_with_links: i32,
    pub portal_count: i32,
    pub first_portal: i32,
}
