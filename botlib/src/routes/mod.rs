//! Routes between areas.
//!
//! Two searches serve every question, and each goes only as far as it is asked to. One spreads backwards from a goal,
//! and is kept for whoever heads there next. The other spreads outwards from a bot, and times all items at once.

mod alternatives;
mod follow;
mod network;
mod outward;
mod table;

pub use follow::RouteQuery;
use fragbox_abi::Vec3;
use network::Network;
pub use outward::Outward;
use table::{Approach, Destination, Table};

use crate::areas::{AreaContents, AreaNum, Areas, LinkNum};
use crate::travel::TravelFlags;

/// The tables that were used longest ago are dropped to stay under both of these.
const MAX_TABLE_BYTES: usize = 2 << 20;
const MAX_TABLES: usize = 256;

/// How a route begins, and what it costs.
#[derive(Clone, Copy)]
pub struct Route {
    /// `None` in the goal's own area.
    pub first_link: Option<LinkNum>,
    pub time: u32,
}

impl Route {
    fn short_time(self) -> u16 {
        self.time.try_into().unwrap_or(u16::MAX)
    }
}

#[derive(Default)]
pub struct Routes {
    network: Network,
    /// The one that was used last is last.
    tables: Vec<Table>,
}

/// The flags for a route between two areas. To leave or reach an area that says "do not enter", a bot must enter such.
pub fn flags_between(areas: &Areas, from: AreaNum, goal: AreaNum, flags: TravelFlags) -> TravelFlags {
    let is_forbidden = |area: AreaNum| areas[area].has(AreaContents::DO_NOT_ENTER);
    if is_forbidden(from) || is_forbidden(goal) { flags | TravelFlags::DO_NOT_ENTER } else { flags }
}

impl Routes {
    pub fn new(areas: &Areas) -> Self {
        Self { network: Network::new(areas), tables: Vec::new() }
    }

    /// For when an area has been disabled or enabled.
    pub fn forget(&mut self) {
        self.tables.clear();
    }

    /// Without an `origin`, the way to the start of the first link is not counted.
    #[doc(alias = "AAS_AreaRouteToGoalArea")]
    pub fn find(
        &mut self,
        areas: &Areas,
        from: AreaNum,
        origin: Option<Vec3>,
        goal: AreaNum,
        flags: TravelFlags,
    ) -> Option<Route> {
        self.find_to(areas, from, origin, Destination { goal, flags, approach: Approach::Any })
    }

    fn find_to(&mut self, areas: &Areas, from: AreaNum, origin: Option<Vec3>, to: Destination) -> Option<Route> {
        let goal = to.goal;
        if from == goal {
            return Some(Route { first_link: None, time: 1 });
        } else if !areas[from].has_links() || !areas[goal].has_links() {
            return None;
        }
        self.bring_forward(Destination { flags: flags_between(areas, from, goal, to.flags), ..to });
        let (link, time) = self.tables.last_mut()?.best_from(areas, &self.network, from)?;
        let first_leg = origin.map_or(0, |origin| areas[from].crossing(origin, areas[link].start));
        Some(Route { first_link: Some(link), time: time.saturating_add(first_leg) })
    }

    /// The travel time in 16 bits, with 0 for no route.
    pub fn time(
        &mut self,
        areas: &Areas,
        from: AreaNum,
        origin: Option<Vec3>,
        goal: AreaNum,
        flags: TravelFlags,
    ) -> u16 {
        self.find(areas, from, origin, goal, flags).map_or(0, Route::short_time)
    }

    /// The same as games have always been told it. id's routing reaches a portal from afar only by its front, and
    /// mods' decisions were tuned on that. Steering has no such blind spot.
    #[doc(alias = "AAS_AreaTravelTimeToGoalArea")]
    pub fn time_for_game(
        &mut self,
        areas: &Areas,
        from: AreaNum,
        origin: Option<Vec3>,
        goal: AreaNum,
        flags: TravelFlags,
    ) -> u16 {
        let Some([front, back]) = areas.sides_of(goal) else { return self.time(areas, from, origin, goal, flags) };
        let mut by = |approach| self.find_to(areas, from, origin, Destination { goal, flags, approach });
        let from_behind = if areas[from].info.cluster == back { by(Approach::Within(back)) } else { None };
        from_behind.or_else(|| by(Approach::LastFrom(front))).map_or(0, Route::short_time)
    }

    /// Makes the table for a destination the last one.
    fn bring_forward(&mut self, destination: Destination) {
        if let Some(place) = self.tables.iter().rposition(|table| table.destination == destination) {
            return self.tables[place..].rotate_left(1);
        }
        let mut bytes: usize = self.tables.iter().map(Table::bytes).sum();
        while bytes > MAX_TABLE_BYTES || self.tables.len() == MAX_TABLES {
            bytes -= self.tables.remove(0).bytes();
        }
        self.tables.push(Table::new(&self.network, destination));
    }
}
