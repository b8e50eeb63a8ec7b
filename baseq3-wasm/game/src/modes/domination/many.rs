//! Domination: up to six points, each of which scores for its holder every few seconds.

use fragbox_guest::client;

use super::Point;
use crate::modes::{Phase, spaced, title_case};
use crate::prelude::*;
use crate::text;

const MAX_POINTS: usize = 6;
/// The cgame reads this much of a name, from a field of `NAME_FIELD`.
const NAME_LENGTH: usize = 18;
const NAME_FIELD: usize = 20;

impl Game {
    pub(super) fn add_named_point(&mut self, number: EntityNum, name: &str) {
        let index = self.domination.points.len();
        if index < MAX_POINTS {
            let name = if name.is_empty() { format!("Point {index}") } else { text::plain(name) };
            let name = name.chars().take(NAME_LENGTH).collect();
            let floor = self.floor_under(number);
            self.domination.points.push(Point { name, origin: floor, floor, ..Point::default() });
        }
    }

    pub(super) fn take_named_point(&mut self, index: usize, client: ClientNum) {
        let team = self.team(client);
        let touched = match std::mem::replace(&mut self.domination.points[index].holder, team) {
            Team::Red => "team_dom_pointRed",
            Team::Blue => "team_dom_pointBlue",
            _ => "team_dom_pointWhite",
        };
        self.show_point(index);
        let name = &self.domination.points[index].name;
        self.log(format_args!("Item: {client} {touched}"));
        self.print_all(&format!("{} took '{name}'", title_case(team)));
        self.log(format_args!("DOM: {client} {index} 0 {}: {} takes point {name}!", team.raw(), team.name()));
        client::broadcast(&self.point_status_command());
    }

    pub(super) fn score_held_points(&mut self) {
        let interval = if self.domination.points.len() > 3 { 4000 } else { 2000 };
        let is_due = self.time / interval != self.previous_time / interval;
        if !is_due || self.phase != Phase::Playing || self.clients.playing().len() == 0 {
            return;
        }
        for (index, Point { name, holder, .. }) in self.domination.points.iter().enumerate() {
            if *holder != Team::Free {
                self.standings.add(*holder, 1);
                let (number, team) = (holder.raw(), holder.name());
                self.log(format_args!("DOM: -1 {index} 1 {number}: {team} holds point {name} for 1 point!"));
            }
        }
        self.update_standings();
    }

    pub(super) fn point_names_command(&self) -> String {
        let name = |index: usize| self.domination.points.get(index).map_or("", |point| point.name.as_str());
        let padded: String = (0..MAX_POINTS - 1).map(|index| format!("{:NAME_FIELD$}", name(index))).collect();
        format!("dompointnames {} \"{padded}{}\"", self.domination.points.len(), name(MAX_POINTS - 1))
    }

    pub(super) fn point_status_command(&self) -> String {
        let status = |point: &Point| if point.holder == Team::Free { 3 } else { point.holder.raw() };
        format!("domStatus {}{}", self.domination.points.len(), spaced(self.domination.points.iter().map(status)))
    }
}
