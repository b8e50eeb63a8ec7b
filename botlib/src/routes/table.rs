//! The best way to one goal from every area: Dijkstra's search backwards, which stops as soon as it has the answer and
//! goes on from there for the next question.

use super::network::{Frontier, Network};
use crate::areas::{AreaNum, Areas, LinkNum};
use crate::travel::TravelFlags;

#[derive(Clone, Copy)]
struct Row {
    /// From the start of the link.
    time: u16,
    /// Which of the area's links is best.
    link: u16,
}

impl Row {
    const UNREACHED: Self = Self { time: u16::MAX, link: 0 };
    /// Longer routes, of over ten minutes, all count as this.
    const LONGEST: u32 = u16::MAX as u32 - 1;
}

/// Which ways to a goal count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approach {
    Any,
    /// Those whose last link starts in this cluster.
    LastFrom(i32),
    /// Those that never leave it.
    Within(i32),
}

/// What a table answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Destination {
    pub goal: AreaNum,
    pub flags: TravelFlags,
    pub approach: Approach,
}

#[doc(alias = "aas_routingcache_t")]
pub struct Table {
    pub destination: Destination,
    rows: Vec<Row>,
    frontier: Frontier,
}

impl Table {
    pub fn new(network: &Network, destination: Destination) -> Self {
        let mut rows = vec![Row::UNREACHED; network.row_count()];
        let mut frontier = Frontier::default();
        if let Some(row) = network.row(destination.goal) {
            rows[row].time = 1;
            frontier.add(1, row);
        }
        Self { destination, rows, frontier }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.rows[..]) + self.frontier.bytes()
    }

    /// The best link out of an area, and the time from that link's start.
    pub fn best_from(&mut self, areas: &Areas, network: &Network, from: AreaNum) -> Option<(LinkNum, u32)> {
        let wanted = network.row(from)?;
        while let Some((time, row)) = self.frontier.take_before(self.rows[wanted].time.into()) {
            if time == self.rows[row].time.into() {
                self.spread(areas, network, row);
            }
        }
        let best = self.rows[wanted];
        if best.time == Row::UNREACHED.time { None } else { Some((areas[from].link(best.link)?, best.time.into())) }
    }

    fn spread(&mut self, areas: &Areas, network: &Network, row: usize) {
        let (here, number) = (self.rows[row], network.area(row));
        let area = &areas[number];
        if area.is_disabled() {
            return;
        }
        let Destination { goal, flags, approach } = self.destination;
        let only_from = match approach {
            Approach::LastFrom(cluster) if number == goal => Some(cluster),
            Approach::Within(cluster) => Some(cluster),
            _ => None,
        };
        let exit = if number == goal { None } else { area.link(here.link).map(|link| areas[link].start) };
        for link in network.links_into(row).iter().filter(|link| flags.contains(link.demands)) {
            let there = &mut self.rows[link.from_row as usize];
            let is_barred = |cluster| !areas.is_in_cluster(network.area(link.from_row as usize), cluster);
            if there.time <= here.time || only_from.is_some_and(is_barred) {
                continue;
            }
            let crossing = exit.map_or(0, |exit| area.crossing(link.end, exit));
            let time = (u32::from(here.time) + crossing + u32::from(link.time)).min(Row::LONGEST) as u16;
            if time < there.time {
                *there = Row { time, link: link.place };
                self.frontier.add(time.into(), link.from_row as usize);
            }
        }
    }
}
