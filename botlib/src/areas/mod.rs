//! A map's areas and the links between them.
//!
//! The walls have been pushed out by a player's box, so every query treats a player as a point.

mod file;
pub mod records;
mod tree;

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
pub use file::AreaFileError;
use fragbox_abi::Vec3;
pub use tree::BodyTrace;

use crate::geometry::Bounds;
use crate::travel::{Travel, TravelFlags, TravelType};

/// An area's number in the file. The game passes these, so one may be out of range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct AreaNum(pub u32);

impl AreaNum {
    /// Solid, or outside the map.
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The number of a link that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LinkNum(u32);

flag_word! {
    /// Its top byte is the model number of the mover, if there is one.
    AreaContents {
        WATER = 0x1;
        LAVA = 0x2;
        SLIME = 0x4;
        CLUSTER_PORTAL = 0x8;
        TELEPORTER = 0x40;
        JUMP_PAD = 0x80;
        DO_NOT_ENTER = 0x100;
        VIEW_PORTAL = 0x200;
        NOT_TEAM_1 = 0x800;
        NOT_TEAM_2 = 0x1000;
    }
}

flag_word! {
    AreaFlags {
        GROUND = 0x1;
        LADDER = 0x2;
        LIQUID = 0x4;
        DISABLED = 0x8;
        BRIDGE = 0x10;
    }
}

flag_word! {
    /// How a body is held, or the ways in which one fits in an area.
    Presence {
        STANDING = 0x2;
        CROUCHING = 0x4;
    }
}

impl Presence {
    pub fn bounds(self) -> Bounds {
        let top = if self == Self::STANDING { 32.0 } else { 8.0 };
        Bounds::new(Vec3::new(-15.0, -15.0, -24.0), Vec3::new(15.0, 15.0, top))
    }
}

/// What the game can learn of an area.
#[doc(alias = "aas_areainfo_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct AreaInfo {
    pub contents: AreaContents,
    pub flags: AreaFlags,
    pub presence: Presence,
    /// Negative for a portal between two clusters.
    pub cluster: i32,
    pub bounds: Bounds,
    pub centre: Vec3,
}

#[derive(Clone, Default)]
pub struct Area {
    pub info: AreaInfo,
    links: Range<u32>,
    /// Its place among the areas that have links, by cluster.
    pub dense_index: i32,
}

impl Area {
    pub fn has(&self, contents: AreaContents) -> bool {
        self.info.contents.intersects(contents)
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// Those that leave it.
    pub fn links(&self) -> impl DoubleEndedIterator<Item = LinkNum> + use<> {
        self.links.clone().map(LinkNum)
    }

    /// The link at a place among its own.
    pub fn link(&self, place: u16) -> Option<LinkNum> {
        self.links.clone().nth(place.into()).map(LinkNum)
    }

    pub fn place_of(&self, link: LinkNum) -> u16 {
        (link.0 - self.links.start) as u16
    }

    pub fn is_disabled(&self) -> bool {
        self.info.flags.contains(AreaFlags::DISABLED)
    }

    /// The flags that a route needs to enter it.
    pub fn demands(&self) -> TravelFlags {
        let mut flags = if self.has(AreaContents::WATER) {
            TravelFlags::WATER
        } else if self.has(AreaContents::SLIME) {
            TravelFlags::SLIME
        } else if self.has(AreaContents::LAVA) {
            TravelFlags::LAVA
        } else {
            TravelFlags::AIR
        };
        flags.set(TravelFlags::DO_NOT_ENTER, self.has(AreaContents::DO_NOT_ENTER));
        flags.set(TravelFlags::NOT_TEAM_1, self.has(AreaContents::NOT_TEAM_1));
        flags.set(TravelFlags::NOT_TEAM_2, self.has(AreaContents::NOT_TEAM_2));
        flags.set(TravelFlags::BRIDGE, self.info.flags.contains(AreaFlags::BRIDGE));
        flags
    }

    /// The travel time between two points in it.
    #[doc(alias = "AAS_AreaTravelTime")]
    pub fn crossing(&self, from: Vec3, to: Vec3) -> u32 {
        let slowness = if !self.info.presence.contains(Presence::STANDING) {
            1.3
        } else if self.info.flags.contains(AreaFlags::LIQUID) {
            1.0
        } else {
            0.33
        };
        ((from.distance(to) * slowness) as u16).max(1).into()
    }
}

#[doc(alias = "aas_reachability_t")]
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: AreaNum,
    pub to: AreaNum,
    pub start: Vec3,
    pub end: Vec3,
    pub kind: TravelType,
    pub time: u32,
    /// False for one that leaves a portal for a cluster on neither side of it. id's routing overlooks those, and maps
    /// were tried with that: oa_dm2 has one that leads bots over lava.
    pub is_routed: bool,
    /// The flags that its type and its destination demand. The area that it leaves has no say, so a bot can walk out of lava.
    pub demands: TravelFlags,
    /// For a platform, its model in the low half. A bobbing one has its spawnflags in the high half.
    face: i32,
    /// For a bobbing platform, where its ride starts and ends.
    edge: i32,
}

/// The way that a bobbing platform carries a bot, along one axis.
pub struct Ride {
    pub axis: usize,
    pub start: f32,
    pub end: f32,
}

impl Link {
    pub fn travel(&self) -> Travel {
        self.kind.travel()
    }

    /// The inline model of the elevator or bobbing platform that it uses.
    pub fn platform(&self) -> Option<i32> {
        matches!(self.travel(), Travel::Elevator | Travel::Bobbing).then_some(self.face & 0xFFFF)
    }

    pub fn ride(&self) -> Ride {
        let axis = match self.face >> 16 {
            flags if flags & 1 != 0 => 0,
            flags if flags & 2 != 0 => 1,
            _ => 2,
        };
        Ride { axis, start: ((self.edge >> 16) as i16).into(), end: (self.edge as i16).into() }
    }
}

/// A face that can be climbed.
struct Ladder {
    areas: [AreaNum; 2],
    plane: records::Plane,
    corners: Vec<Vec3>,
}

/// A checked `.aas` file. The default has no areas.
#[doc(alias = "aas_t")]
#[derive(Default)]
pub struct Areas {
    areas: Vec<Area>,
    /// What a number that is out of range stands for.
    nowhere: Area,
    links: Vec<Link>,
    nodes: Vec<tree::Node>,
    /// By portal, the clusters in front of it and behind it.
    portals: Vec<[i32; 2]>,
    ladders: Vec<Ladder>,
    /// The pairs of areas with links that share a face. An optimised file has none.
    pub borders: Vec<[AreaNum; 2]>,
    pub dense_count: i32,
}

impl std::ops::Index<AreaNum> for Areas {
    type Output = Area;

    fn index(&self, area: AreaNum) -> &Area {
        self.areas.get(area.index()).unwrap_or(&self.nowhere)
    }
}

impl std::ops::Index<LinkNum> for Areas {
    type Output = Link;

    fn index(&self, link: LinkNum) -> &Link {
        &self.links[link.0 as usize]
    }
}

impl Areas {
    /// One more than the highest number.
    pub fn count(&self) -> usize {
        self.areas.len()
    }

    pub fn exists(&self, area: AreaNum) -> bool {
        area != AreaNum::NONE && area.index() < self.areas.len()
    }

    pub fn with_links(&self) -> impl Iterator<Item = AreaNum> {
        (0..self.areas.len() as u32).map(AreaNum).filter(|&area| self[area].has_links())
    }

    pub fn all_links(&self) -> impl Iterator<Item = LinkNum> {
        self.areas.iter().flat_map(Area::links)
    }

    /// The clusters in front of a portal and behind it. `None` for any other area.
    pub fn sides_of(&self, area: AreaNum) -> Option<[i32; 2]> {
        let cluster = self[area].info.cluster;
        if cluster < 0 { self.portals.get(cluster.unsigned_abs() as usize).copied() } else { None }
    }

    fn clusters_of(&self, area: AreaNum) -> [i32; 2] {
        self.sides_of(area).unwrap_or([self[area].info.cluster; 2])
    }

    /// A portal is in both of its clusters.
    pub fn is_in_cluster(&self, area: AreaNum, cluster: i32) -> bool {
        self.clusters_of(area).contains(&cluster)
    }

    pub fn set_disabled(&mut self, area: AreaNum, disabled: bool) {
        if let Some(area) = self.areas.get_mut(area.index()) {
            area.info.flags.set(AreaFlags::DISABLED, disabled);
        }
    }

    #[doc(alias = "AAS_AgainstLadder")]
    pub fn is_against_ladder(&self, point: Vec3) -> bool {
        if self.ladders.is_empty() {
            return false;
        }
        let nudges = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let mut areas = nudges.into_iter().map(|(x, y)| self.at(point + Vec3::new(x, y, 0.0)));
        let Some(area) = areas.find(|&area| area != AreaNum::NONE) else { return false };
        let AreaInfo { flags, presence, .. } = self[area].info;
        flags.contains(AreaFlags::LADDER)
            && presence.contains(Presence::STANDING)
            && self.ladders.iter().any(|ladder| ladder.areas.contains(&area) && ladder.is_beside(point))
    }
}

impl Ladder {
    fn is_beside(&self, point: Vec3) -> bool {
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let sides = edges.map(|(&a, &b)| (b - a).cross(self.plane.normal).normalize_or_zero().dot(point - a));
        // The corners may go round either way.
        let is_inside = sides.clone().all(|side| side >= -0.1) || sides.clone().all(|side| side <= 0.1);
        self.plane.distance_to(point).abs() < 3.0 && is_inside
    }
}
