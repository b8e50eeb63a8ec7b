//! Reading an `.aas` file. Every index that is kept is checked here, so that no query has to.

use bytemuck::Pod;
use fragbox_abi::Vec3;

use super::records::{self, Header, Lump};
use super::tree::Node;
use super::{Area, AreaInfo, AreaNum, Areas, Ladder, Link};
use crate::travel::TravelType;

const MAX_LINKS_FROM_AN_AREA: u32 = 1024;
const MAX_LADDER_CORNERS: u32 = 256;

#[derive(Debug, thiserror::Error)]
pub enum AreaFileError {
    #[error("is missing")]
    Missing,
    #[error("is not an area file")]
    NotAreas,
    #[error("is of version {0}, not 4 or 5")]
    Version(i32),
    #[error("was made for another version of the map")]
    OtherMap,
    #[error("has no links between its areas; bspc -reach adds them")]
    NoLinks,
    #[error("is damaged in its lump of {0:?}")]
    Damaged(Lump),
}

use AreaFileError::Damaged;

type Checked<T> = Result<T, AreaFileError>;

struct File<'a> {
    header: Header,
    bytes: &'a [u8],
}

impl File<'_> {
    fn records<T: Pod>(&self, lump: Lump) -> Checked<impl ExactSizeIterator<Item = T>> {
        let [offset, length] = self.header.lumps[lump as usize].map(|word| word as usize);
        let bytes = if length == 0 { Some(&[][..]) } else { self.bytes.get(offset..offset.saturating_add(length)) };
        Ok(bytes.ok_or(Damaged(lump))?.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned))
    }

    fn record<T: Pod>(&self, lump: Lump, index: u32) -> Checked<T> {
        let [offset, length] = self.header.lumps[lump as usize].map(|word| word as usize);
        let bytes = self.bytes.get(offset..offset.saturating_add(length)).ok_or(Damaged(lump))?;
        bytes.chunks_exact(size_of::<T>()).nth(index as usize).map(bytemuck::pod_read_unaligned).ok_or(Damaged(lump))
    }
}

impl Areas {
    #[doc(alias = "AAS_LoadAASFile")]
    pub fn parse(bytes: &[u8], map_checksum: i32) -> Checked<Self> {
        let mut header: Header =
            bytemuck::pod_read_unaligned(bytes.get(..size_of::<Header>()).ok_or(AreaFileError::NotAreas)?);
        match (header.magic, header.version) {
            (records::MAGIC, 4) => {}
            (records::MAGIC, 5) => header.scramble(),
            (records::MAGIC, version) => return Err(AreaFileError::Version(version)),
            _ => return Err(AreaFileError::NotAreas),
        }
        if header.map_checksum != map_checksum {
            return Err(AreaFileError::OtherMap);
        }
        let file = File { header, bytes };
        let planes: Vec<_> = file.records(Lump::Planes)?.collect();
        let mut areas = Self::default();
        areas.read_areas(&file)?;
        areas.read_links(&file)?;
        areas.read_tree(&file, &planes)?;
        areas.read_faces(&file, &planes)?;
        Ok(areas)
    }

    fn read_areas(&mut self, file: &File) -> Checked<()> {
        let mut cluster_starts = Vec::new();
        for cluster in file.records::<records::Cluster>(Lump::Clusters)? {
            cluster_starts.push(self.dense_count);
            self.dense_count = self.dense_count.wrapping_add(cluster.areas_with_links);
        }
        let shapes = file.records::<records::Area>(Lump::Areas)?;
        let settings = file.records::<records::Settings>(Lump::Settings)?;
        if shapes.len() != settings.len() {
            return Err(Damaged(Lump::Settings));
        }
        self.portals = file.records::<records::Portal>(Lump::Portals)?.map(|portal| portal.clusters).collect();
        self.areas.reserve_exact(shapes.len());
        self.areas.push(Area::default());
        for (shape, settings) in shapes.zip(settings).skip(1) {
            let records::Settings { contents, flags, presence, cluster, link_count, first_link, .. } = settings;
            if link_count > MAX_LINKS_FROM_AN_AREA {
                return Err(Damaged(Lump::Settings));
            }
            let (home, number) = if cluster < 0 {
                let portal: records::Portal = file.record(Lump::Portals, cluster.unsigned_abs())?;
                (portal.clusters[0], portal.numbers_in_clusters[0])
            } else {
                (cluster, settings.number_in_cluster)
            };
            self.areas.push(Area {
                info: AreaInfo { contents, flags, presence, cluster, bounds: shape.bounds, centre: shape.centre },
                links: first_link..first_link.checked_add(link_count).ok_or(Damaged(Lump::Settings))?,
                dense_index: cluster_starts.get(home as usize).map_or(0, |start| start.wrapping_add(number)),
            });
        }
        Ok(())
    }

    fn read_links(&mut self, file: &File) -> Checked<()> {
        let link = |stored: records::Link| {
            let records::Link { to, face, edge, start, end, kind, time, .. } = stored;
            let demands = TravelType::demands(kind) | self[to].demands();
            Link { from: AreaNum::NONE, to, start, end, kind, time: time.into(), is_routed: true, demands, face, edge }
        };
        self.links = file.records(Lump::Links)?.map(link).collect();
        if self.links.is_empty() {
            return Err(AreaFileError::NoLinks);
        }
        for (number, area) in (0..).zip(&self.areas) {
            for link in area.links.clone() {
                let link = self.links.get_mut(link as usize).ok_or(Damaged(Lump::Settings))?;
                let is_taken = std::mem::replace(&mut link.from, AreaNum(number)) != AreaNum::NONE;
                if is_taken || link.to.index() >= self.areas.len() || !(link.start + link.end).is_finite() {
                    return Err(Damaged(Lump::Links));
                }
            }
        }
        for index in 0..self.links.len() {
            let Link { from, to, .. } = self.links[index];
            self.links[index].is_routed = self.clusters_of(from).iter().any(|&cluster| self.is_in_cluster(to, cluster));
        }
        Ok(())
    }

    /// No node may have two parents, and the root none. So a search ends, and meets each node once.
    fn read_tree(&mut self, file: &File, planes: &[records::Plane]) -> Checked<()> {
        let stored = file.records::<records::Node>(Lump::Nodes)?;
        let mut has_parent = vec![false; stored.len()];
        *has_parent.get_mut(1).ok_or(Damaged(Lump::Nodes))? = true;
        self.nodes.reserve_exact(stored.len());
        self.nodes.push(Node::default());
        for records::Node { plane, children } in stored.skip(1) {
            let mut is_sound = |child: i32| match child {
                ..=0 => (child.unsigned_abs() as usize) < self.areas.len(),
                _ => has_parent.get_mut(child as usize).is_some_and(|seen| !std::mem::replace(seen, true)),
            };
            match planes.get(plane as usize) {
                Some(&records::Plane { normal, distance, .. }) if children.into_iter().all(&mut is_sound) => {
                    self.nodes.push(Node { normal, distance, plane, children });
                }
                _ => return Err(Damaged(Lump::Nodes)),
            }
        }
        Ok(())
    }

    fn read_faces(&mut self, file: &File, planes: &[records::Plane]) -> Checked<()> {
        for face in file.records::<records::Face>(Lump::Faces)?.skip(1) {
            if face.areas.iter().all(|&area| self[area].has_links()) {
                self.borders.push(face.areas);
            }
            if face.flags & records::LADDER_FACE == 0 {
                continue;
            } else if face.edge_count > MAX_LADDER_CORNERS {
                return Err(Damaged(Lump::Faces));
            }
            let corner = |place: u32| {
                let edge: i32 = file.record(Lump::EdgeIndex, face.first_edge.saturating_add(place))?;
                let ends: [u32; 2] = file.record(Lump::Edges, edge.unsigned_abs())?;
                file.record::<Vec3>(Lump::Vertexes, ends[usize::from(edge < 0)])
            };
            self.ladders.push(Ladder {
                areas: face.areas,
                plane: *planes.get(face.plane as usize).ok_or(Damaged(Lump::Faces))?,
                corners: (0..face.edge_count).map(corner).collect::<Checked<_>>()?,
            });
        }
        Ok(())
    }
}
