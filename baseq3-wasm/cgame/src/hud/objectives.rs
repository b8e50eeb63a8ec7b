//! The clocks, countdowns and points of OpenArena's modes.

use super::MARGIN;
use super::colour::{GOLD, GREEN, RED, WHITE, team_colour};
use crate::modes::RoundClock;
use crate::prelude::*;

fn ink(team: Team) -> Vec4 {
    if Team::SIDES.contains(&team) { team_colour(team) } else { WHITE }
}

fn side(team: Team) -> &'static str {
    if team == Team::Red { "Red" } else { "Blue" }
}

fn clock_face(clock: RoundClock) -> (String, Vec4) {
    let (seconds, colour) = match clock {
        RoundClock::StartsIn(seconds) => (seconds, GREEN),
        RoundClock::EndsIn(seconds @ ..=10) => (seconds, RED),
        RoundClock::EndsIn(seconds @ ..=30) => (seconds, GOLD),
        RoundClock::EndsIn(seconds) => (seconds, WHITE),
        RoundClock::Overtime => return ("Overtime".to_owned(), RED),
    };
    (format!("{}:{:02}", seconds / 60, seconds % 60), colour)
}

fn respawn_notice(wait: i32) -> (String, Vec4) {
    if wait > 0 {
        (format!("Respawn in {:.1}", math::seconds(wait)), GOLD)
    } else {
        ("Fire to respawn".to_owned(), GREEN)
    }
}

impl Cgame {
    /// The mode's lines in the top right corner. Gives where they end.
    pub(super) fn draw_mode_lines(&self, canvas: &Canvas, mut top: f32) -> f32 {
        let right = canvas.width - MARGIN;
        if let Some((time, colour)) = self.round_clock().map(clock_face) {
            canvas.text(right, top, Pen::BIG.right().tinted(colour), &time);
            top += 22.0;
        }
        for (line, team) in self.mode_lines() {
            canvas.text(right, top, Pen::SMALL.right().tinted(ink(team)), &line);
            top += 14.0;
        }
        top
    }

    /// Each with the team whose colour it has.
    fn mode_lines(&self) -> Vec<(String, Team)> {
        let level = &self.level;
        let mut lines = match (level.game_type, self.modes.rounds.attackers) {
            (GameType::Domination, _) => self.modes.points.list().collect(),
            (GameType::CtfElimination, Some(team)) if level.switches.one_way => {
                vec![(format!("{} attacks", side(team)), team)]
            }
            _ => Vec::new(),
        };
        let is_bound = level.switches.must_follow && self.player.team() != Team::Spectator;
        if self.is_following() && level.game_type.has_rounds() && !is_bound {
            lines.push(("Use an item to stop following".to_owned(), Team::Free));
        }
        lines
    }

    /// A and B of double domination, each with its left edge.
    pub(super) fn draw_letters(&self, canvas: &Canvas, lefts: [f32; 2], top: f32) {
        for (point, owner) in self.letter_owners().into_iter().enumerate() {
            let icon = owner.map(|owner| self.media.points().letters[point][owner.index()].icon);
            canvas.icon(lefts[point], top, 32.0, icon.unwrap_or(self.media.pictures.no_ammo));
        }
    }

    pub(super) fn draw_countdowns(&self, canvas: &Canvas) {
        if self.player.move_type() == MoveType::Dead
            && !self.level.game_type.has_rounds()
            && let Some(time) = self.modes.respawn_at
        {
            let (notice, colour) = respawn_notice(time.saturating_sub(self.time));
            canvas.text(canvas.middle(), 36.0, Pen::SMALL.centred().tinted(colour), &notice);
        }
        let (event, seconds, colour) = match (self.round_clock(), self.dominating()) {
            _ if self.shows_scoreboard() => return,
            (Some(RoundClock::StartsIn(seconds)), _) => ("Round".to_owned(), seconds, WHITE),
            (_, Some((team, seconds))) => (format!("{} scores", side(team)), seconds.into(), ink(team)),
            _ => return,
        };
        // It grows in the last three seconds.
        let height = 18.0 + 4.0 * (4 - seconds).max(0) as f32;
        let pen = Pen::BIG.centred().tinted(colour).sized(height);
        canvas.text(canvas.middle(), canvas.height / 2.0 + 84.0, pen, &format!("{event} in {seconds}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_changes_colour_as_the_round_runs_out() {
        let faces = [RoundClock::StartsIn(5), RoundClock::EndsIn(120), RoundClock::EndsIn(29), RoundClock::EndsIn(9)];
        let expected = [("0:05", GREEN), ("2:00", WHITE), ("0:29", GOLD), ("0:09", RED)];
        assert_eq!(faces.map(clock_face), expected.map(|(time, colour)| (time.to_owned(), colour)));
    }
}
