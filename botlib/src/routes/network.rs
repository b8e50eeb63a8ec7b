//! What both searches work with. Only the areas that have links take part, about a third of all, and each has a row number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fragbox_abi::Vec3;

use crate::areas::{AreaNum, Areas, Link};
use crate::travel::TravelFlags;

const NO_ROW: u32 = u32::MAX;

/// What a search backwards needs of a link. A copy that lies beside the others into its area is much quicker to reach.
pub struct LinkIn {
    pub from_row: u32,
    pub demands: TravelFlags,
    pub end: Vec3,
    pub time: u16,
    /// Among the links of the area that it leaves.
    pub place: u16,
}

#[derive(Default)]
pub struct Network {
    /// By area.
    rows: Vec<u32>,
    /// By row.
    areas: Vec<AreaNum>,
    /// In the order of their destinations' rows.
    links_in: Vec<LinkIn>,
    /// Where each row's begin among those, and then where the last row's end.
    starts: Vec<u32>,
}

impl Network {
    pub fn new(areas: &Areas) -> Self {
        let mut network =
            Self { rows: vec![NO_ROW; areas.count()], areas: areas.with_links().collect(), ..Self::default() };
        for (row, area) in (0..).zip(&network.areas) {
            network.rows[area.index()] = row;
        }
        let mut links: Vec<_> =
            areas.all_links().filter(|&link| areas[link].is_routed && areas[areas[link].to].has_links()).collect();
        links.sort_by_key(|&link| areas[link].to);
        let start_of = |&area: &AreaNum| links.partition_point(|&link| areas[link].to < area) as u32;
        network.starts = network.areas.iter().map(start_of).chain([links.len() as u32]).collect();
        let link_in = |number| {
            let link: &Link = &areas[number];
            let (from_row, place) = (network.rows[link.from.index()], areas[link.from].place_of(number));
            LinkIn { from_row, place, demands: link.demands, end: link.end, time: link.time as u16 }
        };
        network.links_in = links.into_iter().map(link_in).collect();
        network
    }

    pub fn row_count(&self) -> usize {
        self.areas.len()
    }

    pub fn row(&self, area: AreaNum) -> Option<usize> {
        let row = *self.rows.get(area.index())?;
        (row != NO_ROW).then_some(row as usize)
    }

    pub fn area(&self, row: usize) -> AreaNum {
        self.areas[row]
    }

    pub fn links_into(&self, row: usize) -> &[LinkIn] {
        &self.links_in[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// The rows that a search has yet to spread from, each with its time. The time is the high half of one word.
#[derive(Default)]
pub struct Frontier(BinaryHeap<Reverse<u64>>);

impl Frontier {
    pub fn add(&mut self, time: u32, row: usize) {
        self.0.push(Reverse(u64::from(time) << 32 | row as u64));
    }

    /// The soonest, if its time is under a limit.
    pub fn take_before(&mut self, limit: u32) -> Option<(u32, usize)> {
        let Reverse(soonest) = *self.0.peek()?;
        let (time, row) = ((soonest >> 32) as u32, soonest as u32 as usize);
        if time >= limit {
            return None;
        }
        self.0.pop();
        Some((time, row))
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<u64>()
    }
}
