//! The scoreboard: one table, or one for each team side by side.

use super::colour::{GOLD, GREY, WHITE, shade, team_colour};
use crate::Profile;
use crate::prelude::*;
use crate::scores::Score;

/// Milliseconds between requests while it is open. A server ignores commands that come within a second.
const REFRESH: i32 = 2000;
const TOP: f32 = 112.0;
/// The headings of the columns, each with the distance of its right edge from the table's.
const COLUMNS: [(&str, f32); 4] = [("Score", 110.0), ("Acc", 74.0), ("Min", 42.0), ("Ping", 4.0)];

impl Cgame {
    /// Asks for the scores while the player holds the scoreboard open. The game sends them unasked on a death.
    /// They also tell a newcomer when the round began, which OpenArena's game does not.
    pub(super) fn request_scores(&mut self) {
        let lacks_clock = self.level.game_type.has_rounds() && self.modes.rounds.start.is_none();
        if (self.wants_scores() || lacks_clock) && !self.demo && !self.scores.requested.within(self.time, REFRESH) {
            server::send_command("score");
            self.scores.requested = self.now();
        }
    }

    pub(super) fn draw_scoreboard(&self, canvas: &Canvas) {
        let middle = canvas.middle();
        if let Some(killer) = self.hud.killer.as_ref()
            && self.player.move_type() == MoveType::Dead
        {
            canvas.text(middle, TOP - 56.0, Pen::BIG.centred(), &format!("Fragged by {killer}"));
        }
        canvas.text(middle, TOP - 30.0, Pen::BIG.centred().tinted(GOLD), &self.summary());
        if self.level.game_type == GameType::LastManStanding {
            canvas.text(middle, TOP - 76.0, Pen::SMALL.centred().tinted(GREY), self.level.switches.lms_scoring());
        }
        if self.level.game_type.has_teams() {
            self.draw_table(canvas, Team::Red, middle - 314.0, 310.0);
            self.draw_table(canvas, Team::Blue, middle + 4.0, 310.0);
        } else {
            self.draw_table(canvas, Team::Free, middle - 220.0, 440.0);
        }
        let watching: Vec<_> = self
            .players
            .all()
            .filter(|profile| profile.team == Team::Spectator)
            .map(|profile| &*profile.name)
            .collect();
        if !watching.is_empty() {
            canvas.text(
                middle,
                canvas.height - 28.0,
                Pen::SMALL.centred(),
                &format!("Watching: {}", watching.join("^7, ")),
            );
        }
    }

    fn summary(&self) -> String {
        let [red, blue] = self.level.scores;
        match red.cmp(&blue) {
            _ if !self.level.game_type.has_teams() && self.player.team() == Team::Spectator => String::new(),
            _ if !self.level.game_type.has_teams() => self.standing(),
            std::cmp::Ordering::Greater => format!("Red leads {red} to {blue}"),
            std::cmp::Ordering::Less => format!("Blue leads {blue} to {red}"),
            std::cmp::Ordering::Equal => format!("Teams are tied at {red}"),
        }
    }

    fn draw_table(&self, canvas: &Canvas, team: Team, left: f32, width: f32) {
        let rows = self.scores.rows.iter().filter_map(|score| Some((score, self.profile(score.client.raw())?)));
        let mut rows: Vec<_> = rows.filter(|(_, profile)| profile.team == team).collect();
        let room = canvas.height - TOP - 60.0;
        let pitch = (room / rows.len().max(1) as f32).clamp(13.0, 24.0);
        let fitting = (room / pitch).round() as usize;
        // However long the table is, the viewer is in it.
        if let Some(own) =
            rows.iter().position(|(score, _)| score.client.entity() == self.viewer()).filter(|&own| own >= fitting)
        {
            rows.swap(own, fitting - 1);
        }
        rows.truncate(fitting);

        canvas.fill([left, TOP, width, 22.0 + pitch * rows.len() as f32], shade(0.6));
        canvas.fill([left, TOP, width, 20.0], team_colour(team).with_w(0.5));
        let heading = Pen { letter: [7.0, 11.0], ..Pen::SMALL.tinted(GREY) };
        canvas.text(left + 6.0, TOP + 5.0, heading, "Player");
        for (title, inset) in COLUMNS {
            canvas.text(left + width - inset, TOP + 5.0, heading.right(), title);
        }
        for (index, (score, profile)) in rows.into_iter().enumerate() {
            self.draw_row(canvas, [left, TOP + 21.0 + pitch * index as f32, width, pitch], score, profile);
        }
    }

    fn draw_row(&self, canvas: &Canvas, row: [f32; 4], score: &Score, profile: &Profile) {
        let [left, top, width, height] = row;
        if score.client.entity() == self.viewer() {
            canvas.fill(row, GOLD.with_w(0.25));
        }
        let icon = self.best_powerup_icon(score.powerups).found().unwrap_or(profile.figure.icon);
        canvas.icon(left + 4.0, top + 1.0, height - 2.0, icon);

        let y = top + (height - Pen::SMALL.letter[1]) / 2.0;
        let ready = self.player.stat(self.level.dialect, Stat::ClientsReady);
        let name = match (profile.record, self.lives_of(score.client)) {
            _ if self.is_intermission() && score.client.index() < 16 && ready >> score.client.index() & 1 == 1 => {
                format!("^2Ready ^7{}", profile.name)
            }
            ([wins, losses], _) if self.level.game_type == GameType::Tournament => {
                format!("{} ^7({wins}-{losses})", profile.name)
            }
            (_, Some(0)) => format!("^3Out ^7{}", profile.name),
            (_, Some(lives)) if self.level.game_type == GameType::LastManStanding => {
                format!("^3x{lives} ^7{}", profile.name)
            }
            _ => profile.name.clone(),
        };
        canvas.text(left + height + 8.0, y, Pen::SMALL.within(width - height - 148.0), &name);
        let ping = match score.ping {
            _ if profile.skill > 0 => "bot".to_owned(),
            ..0 => "...".to_owned(),
            ping => ping.to_string(),
        };
        let cells = [score.points.to_string(), format!("{}%", score.accuracy), score.minutes.to_string(), ping];
        for ((cell, (_, inset)), colour) in cells.iter().zip(COLUMNS).zip([WHITE, GREY, GREY, GREY]) {
            canvas.text(left + width - inset, y, Pen::SMALL.right().tinted(colour).within(32.0), cell);
        }
    }
}
