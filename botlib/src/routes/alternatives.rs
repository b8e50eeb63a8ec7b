//! Places to go by on the way to a goal, so that a team does not always attack along the same path.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Vec3;

use super::{Outward, Routes};
use crate::areas::{Area, AreaContents, AreaNum, Areas};
use crate::travel::TravelFlags;

flag_word! {
    WaypointKinds {
        ANY = 0x1;
        CLUSTER_PORTALS = 0x2;
        VIEW_PORTALS = 0x4;
    }
}

impl WaypointKinds {
    fn include(self, area: &Area) -> bool {
        self.contains(Self::ANY)
            || self.contains(Self::CLUSTER_PORTALS) && area.has(AreaContents::CLUSTER_PORTAL)
            || self.contains(Self::VIEW_PORTALS) && area.has(AreaContents::VIEW_PORTAL)
    }
}

#[doc(alias = "aas_altroutegoal_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Waypoint {
    origin: Vec3,
    area: AreaNum,
    time_from_start: u16,
    time_to_goal: u16,
    extra_time: u16,
    padding: u16,
}

impl Routes {
    #[doc(alias = "AAS_AlternativeRouteGoals")]
    pub fn waypoints(
        &mut self,
        areas: &Areas,
        from: AreaNum,
        origin: Vec3,
        goal: AreaNum,
        flags: TravelFlags,
        kinds: WaypointKinds,
    ) -> Vec<Waypoint> {
        let direct = self.time(areas, from, Some(origin), goal, flags);
        let mut outward = Outward::new(self, areas, from, origin, flags);
        let limit = (f32::from(direct) * 1.1) as u32 + 1;
        let mut candidates = BTreeMap::new();
        for area in areas.with_links().filter(|&area| kinds.include(&areas[area])) {
            // Asked first, since it is one search for all areas, even for those that are not to be entered.
            let time_to_goal = self.time(areas, area, None, goal, flags);
            if time_to_goal == 0 || f32::from(time_to_goal) > f32::from(direct) * 0.8 {
                continue;
            }
            let Some(time) = outward.time_to(self, area, limit) else { continue };
            let time_from_start = time.try_into().unwrap_or(u16::MAX);
            let extra_time = time_to_goal.saturating_add(time_from_start).saturating_sub(direct);
            let origin = areas[area].info.centre;
            candidates.insert(area, Waypoint { origin, area, time_from_start, time_to_goal, extra_time, padding: 0 });
        }
        groups(areas, candidates).iter().filter_map(|group| most_central(group)).collect()
    }
}

/// Gathers the candidates that share faces, in the order of each group's lowest area.
fn groups(areas: &Areas, mut candidates: BTreeMap<AreaNum, Waypoint>) -> Vec<Vec<Waypoint>> {
    let mut neighbours = BTreeMap::<_, Vec<_>>::new();
    for &[a, b] in areas.borders.iter().filter(|pair| pair.iter().all(|area| candidates.contains_key(area))) {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut groups = Vec::new();
    while let Some((_, first)) = candidates.pop_first() {
        let mut group = Vec::new();
        let mut waiting = vec![first];
        while let Some(member) = waiting.pop() {
            let beside = neighbours.get(&member.area).into_iter().flatten();
            waiting.extend(beside.filter_map(|area| candidates.remove(area)));
            group.push(member);
        }
        groups.push(group);
    }
    groups
}

fn most_central(group: &[Waypoint]) -> Option<Waypoint> {
    let mean = group.iter().map(|member| member.origin).sum::<Vec3>() / group.len() as f32;
    group.iter().min_by(|a, b| a.origin.distance(mean).total_cmp(&b.origin.distance(mean))).copied()
}
