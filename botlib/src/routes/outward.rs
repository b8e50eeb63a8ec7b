//! The travel times from one place to many: Dijkstra's search forwards, as far as it is asked to go.

use fragbox_abi::Vec3;

use super::network::{Frontier, Network};
use super::{Routes, flags_between};
use crate::areas::{AreaNum, Areas, LinkNum};
use crate::travel::TravelFlags;

#[derive(Clone, Copy)]
struct Arrival {
    time: u32,
    /// `None` at the start.
    by: Option<LinkNum>,
}

pub struct Outward<'a> {
    areas: &'a Areas,
    from: AreaNum,
    origin: Vec3,
    flags: TravelFlags,
    /// By row.
    arrivals: Vec<Arrival>,
    frontier: Frontier,
}

impl<'a> Outward<'a> {
    pub fn new(routes: &Routes, areas: &'a Areas, from: AreaNum, origin: Vec3, flags: TravelFlags) -> Self {
        let mut arrivals = vec![Arrival { time: u32::MAX, by: None }; routes.network.row_count()];
        let mut frontier = Frontier::default();
        if let Some(row) = routes.network.row(from) {
            arrivals[row].time = 1;
            frontier.add(1, row);
        }
        Self { areas, from, origin, flags: flags_between(areas, from, from, flags), arrivals, frontier }
    }

    /// The time to an area, if that is under a limit. The lower the limit, the less there is to search.
    pub fn time_to(&mut self, routes: &mut Routes, goal: AreaNum, limit: u32) -> Option<u32> {
        let wanted = routes.network.row(goal)?;
        if flags_between(self.areas, self.from, goal, self.flags) != self.flags {
            let time = routes.find(self.areas, self.from, Some(self.origin), goal, self.flags)?.time;
            return (time < limit).then_some(time);
        }
        while let Some((time, row)) = self.frontier.take_before(self.arrivals[wanted].time.min(limit)) {
            if time == self.arrivals[row].time {
                self.spread(&routes.network, row);
            }
        }
        let time = self.arrivals[wanted].time;
        (time < limit).then_some(time)
    }

    fn spread(&mut self, network: &Network, row: usize) {
        let (areas, here) = (self.areas, self.arrivals[row]);
        let area = &areas[network.area(row)];
        let entry = here.by.map_or(self.origin, |link| areas[link].end);
        for number in area.links().filter(|&link| areas[link].is_routed && self.flags.contains(areas[link].demands)) {
            let link = &areas[number];
            let Some(next) = network.row(link.to) else { continue };
            if self.arrivals[next].time <= here.time {
                continue;
            }
            let time = here.time.saturating_add(area.crossing(entry, link.start) + link.time);
            if time < self.arrivals[next].time && !areas[link.to].is_disabled() {
                self.arrivals[next] = Arrival { time, by: Some(number) };
                self.frontier.add(time, next);
            }
        }
    }
}
