//! Area files of a simple shape.

use fragbox_abi::Vec3;

use crate::areas::records::{self, Header, Lump};
use crate::areas::{AreaContents, AreaFlags, AreaNum, Presence};
use crate::geometry::Bounds;
use crate::travel::TravelType;

const HALF_WIDTH: f32 = 100.0;
const CEILING: f32 = 1000.0;

/// Areas in a row along x, each 100 long. Area 1 is from x = 0 to 100, area 2 from 100 to 200, and so on.
#[derive(Clone)]
pub struct Corridor {
    /// The height of a standing player's origin in each.
    floors: Vec<f32>,
    settings: Vec<records::Settings>,
    links: Vec<Vec<records::Link>>,
    portals: Vec<records::Portal>,
}

impl Corridor {
    /// It has no links yet.
    pub fn new(floors: &[f32]) -> Self {
        let presence = Presence::STANDING | Presence::CROUCHING;
        let settings = (0..floors.len() as i32).map(|number_in_cluster| records::Settings {
            flags: AreaFlags::GROUND,
            presence,
            cluster: 1,
            number_in_cluster,
            ..Default::default()
        });
        let (links, portals) = (vec![Vec::new(); floors.len()], vec![records::Portal::default()]);
        Self { floors: floors.to_vec(), settings: settings.collect(), links, portals }
    }

    /// A level one that can be walked both ways.
    pub fn level(areas: usize) -> Self {
        (1..areas)
            .fold(Self::new(&vec![0.0; areas]), |it, area| it.link(area, area + 1, 2, 1).link(area + 1, area, 2, 1))
    }

    /// Just above the middle of an area's floor.
    pub fn centre(&self, area: usize) -> Vec3 {
        Vec3::new(100.0 * area as f32 - 50.0, 0.0, self.floors[area - 1] + 0.25)
    }

    /// Adds a link of a travel type, between the nearest ends of two areas. A platform's model is 1.
    pub fn link(mut self, from: usize, to: usize, kind: u32, time: u16) -> Self {
        let forwards = Vec3::X * if to > from { 1.0 } else { -1.0 };
        let (start, end) = (self.centre(from) + forwards * 49.0, self.centre(to) - forwards * 45.0);
        let (to, kind) = (AreaNum(to as u32), TravelType(kind));
        self.links[from - 1].push(records::Link { to, start, end, kind, time, face: 1, ..Default::default() });
        self
    }

    pub fn contents(mut self, area: usize, contents: u32) -> Self {
        self.settings[area - 1].contents = AreaContents::from_bits_retain(contents);
        self
    }

    pub fn crouching_only(mut self, area: usize) -> Self {
        self.settings[area - 1].presence = Presence::CROUCHING;
        self
    }

    /// Makes an area a portal, and moves all that lie beyond it to the next cluster. Its front is the near side.
    pub fn portal(mut self, area: usize) -> Self {
        let near = self.settings[area - 1].cluster;
        self.settings[area - 1].cluster = -(self.portals.len() as i32);
        self.settings[area..].iter_mut().for_each(|beyond| beyond.cluster = near + 1);
        let clusters = [near, near + 1];
        self.portals.push(records::Portal { area: AreaNum(area as u32), clusters, ..Default::default() });
        self
    }

    /// The file, in version 5.
    pub fn build(&self, map_checksum: i32) -> Vec<u8> {
        let mut areas = vec![records::Area::default()];
        let mut all_settings = vec![records::Settings::default()];
        let mut links = vec![records::Link::default()];
        let mut planes = Vec::new();
        let mut nodes = vec![records::Node::default()];
        let mut split = |normal: Vec3, distance: f32, children: &dyn Fn(i32) -> [i32; 2]| {
            nodes.push(records::Node { plane: planes.len() as u32, children: children(nodes.len() as i32) });
            planes.extend([1.0, -1.0].map(|sign| records::Plane {
                normal: normal * sign,
                distance: distance * sign,
                kind: 0,
            }));
        };
        let in_front = |node: i32| [node + 1, 0];
        split(Vec3::X, 0.0, &in_front);
        split(Vec3::Y, -HALF_WIDTH, &in_front);
        split(-Vec3::Y, -HALF_WIDTH, &in_front);
        split(-Vec3::Z, -CEILING, &in_front);
        for (index, &floor) in self.floors.iter().enumerate() {
            let (number, far_end) = (index as i32 + 1, 100.0 * (index + 1) as f32);
            let is_last = index + 1 == self.floors.len();
            split(Vec3::X, far_end, &|node| [if is_last { 0 } else { node + 2 }, node + 1]);
            split(Vec3::Z, floor, &|_| [-number, 0]);
            let bounds =
                Bounds::new(Vec3::new(far_end - 100.0, -HALF_WIDTH, floor), Vec3::new(far_end, HALF_WIDTH, CEILING));
            areas.push(records::Area {
                number: number as u32,
                bounds,
                centre: self.centre(index + 1),
                ..Default::default()
            });
            let (first_link, link_count) = (links.len() as u32, self.links[index].len() as u32);
            all_settings.push(records::Settings { first_link, link_count, ..self.settings[index] });
            links.extend(&self.links[index]);
        }
        let cluster = records::Cluster { areas_with_links: self.floors.len() as i32, ..Default::default() };
        let clusters = [records::Cluster::default(), cluster];
        let lumps: [(Lump, &[u8]); 7] = [
            (Lump::Planes, bytemuck::cast_slice(&planes)),
            (Lump::Areas, bytemuck::cast_slice(&areas)),
            (Lump::Settings, bytemuck::cast_slice(&all_settings)),
            (Lump::Links, bytemuck::cast_slice(&links)),
            (Lump::Portals, bytemuck::cast_slice(&self.portals)),
            (Lump::Nodes, bytemuck::cast_slice(&nodes)),
            (Lump::Clusters, bytemuck::cast_slice(&clusters)),
        ];
        let mut header = Header { magic: records::MAGIC, version: 5, map_checksum, lumps: [[0; 2]; 14] };
        let mut body = Vec::new();
        for (lump, bytes) in lumps {
            header.lumps[lump as usize] = [(size_of::<Header>() + body.len()) as u32, bytes.len() as u32];
            body.extend_from_slice(bytes);
        }
        header.scramble();
        [bytemuck::bytes_of(&header), &body].concat()
    }
}
