//! Following a route to see what lies on it. Games look for doors this way.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Vec3;

use super::Routes;
use crate::areas::{AreaContents, AreaNum, Areas, Link};
use crate::travel::{Travel, TravelFlags};

const MAX_AREAS_ON_A_LINK: usize = 32;

flag_word! {
    #[doc(alias = "RSE_NONE")]
    RouteEvents {
        NO_ROUTE = 0x1;
        USES_TRAVEL = 0x2;
        ENTERS_CONTENTS = 0x4;
        ENTERS_AREA = 0x8;
    }
}

pub struct RouteQuery {
    pub from: AreaNum,
    pub origin: Vec3,
    pub goal: AreaNum,
    pub flags: TravelFlags,
    /// 0 is no limit, for this and the next.
    pub most_links: usize,
    pub most_time: i32,
    pub stop_at: RouteEvents,
    pub stop_contents: AreaContents,
    pub stop_travel: TravelFlags,
    pub stop_area: AreaNum,
}

#[doc(alias = "aas_predictroute_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct RouteEnd {
    point: Vec3,
    area: AreaNum,
    event: RouteEvents,
    contents: AreaContents,
    travel: TravelFlags,
    link_count: i32,
    time: i32,
}

/// The areas that a bot passes through on a link, ending with its destination.
fn areas_on(areas: &Areas, link: &Link) -> impl Iterator<Item = AreaNum> {
    let segment = match link.travel() {
        Travel::BarrierJump | Travel::WaterJump => Some((link.start, link.start.with_z(link.end.z))),
        Travel::Ledge => Some((link.end.with_z(link.start.z), link.end)),
        Travel::Grapple => Some((link.start, link.end)),
        _ => None,
    };
    let passed = segment.into_iter().flat_map(|(start, end)| areas.along(start, end).take(MAX_AREAS_ON_A_LINK));
    passed.map(|(area, _)| area).chain([link.to])
}

impl RouteQuery {
    /// How the route ends on a link, if it does. `before` is its end ahead of the link, and `time` the link's cost.
    fn event_on(&self, areas: &Areas, link: &Link, before: RouteEnd, time: i32) -> Option<RouteEnd> {
        let at_start = |event, area: AreaNum| RouteEnd {
            event,
            area,
            contents: areas[area].info.contents,
            point: link.start,
            ..before
        };
        let at_end =
            |event, area| RouteEnd { point: link.end, time: before.time.saturating_add(time), ..at_start(event, area) };
        if self.stop_at.contains(RouteEvents::USES_TRAVEL) {
            let (of_link, of_area) = (link.kind.demands(), areas[link.to].demands());
            if of_link.intersects(self.stop_travel) {
                return Some(RouteEnd { travel: of_link, ..at_start(RouteEvents::USES_TRAVEL, link.from) });
            } else if of_area.intersects(self.stop_travel) {
                return Some(RouteEnd { travel: of_area, ..at_end(RouteEvents::USES_TRAVEL, link.to) });
            }
        }
        areas_on(areas, link).find_map(|area| {
            if self.stop_at.contains(RouteEvents::ENTERS_CONTENTS) && areas[area].has(self.stop_contents) {
                Some(at_end(RouteEvents::ENTERS_CONTENTS, area))
            } else if self.stop_at.contains(RouteEvents::ENTERS_AREA) && area == self.stop_area {
                Some(at_start(RouteEvents::ENTERS_AREA, area))
            } else {
                None
            }
        })
    }
}

impl Routes {
    /// Where the route ends, and whether that is at the goal or an event.
    #[doc(alias = "AAS_PredictRoute")]
    pub fn follow(&mut self, areas: &Areas, query: &RouteQuery) -> (RouteEnd, bool) {
        let mut end = RouteEnd { point: query.origin, area: query.goal, ..RouteEnd::default() };
        let mut here = query.from;
        let most_links = if query.most_links == 0 { areas.count() } else { query.most_links.min(areas.count()) };
        for _ in 0..most_links {
            let Some(route) = self.find(areas, here, None, query.goal, query.flags) else {
                return (RouteEnd { event: RouteEvents::NO_ROUTE, ..end }, false);
            };
            let Some(link) = route.first_link.map(|link| &areas[link]) else { break };
            // Measuring each crossing from the first origin inflates the time, but games' limits were tuned on that.
            let time = (areas[query.from].crossing(query.origin, link.start) + link.time) as i32;
            if let Some(stop) = query.event_on(areas, link, end, time) {
                return (stop, true);
            }
            here = link.to;
            end = RouteEnd {
                point: link.end,
                area: here,
                contents: areas[here].info.contents,
                travel: link.kind.demands(),
                time: end.time.saturating_add(time),
                ..end
            };
            if query.most_time != 0 && end.time > query.most_time {
                break;
            }
        }
        (end, here == query.goal)
    }
}
