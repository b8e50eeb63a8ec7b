//! The right-hand side: clocks, the team, scores and what the viewer carries.

use baseq3_rules::RANK_TIED;
use fragbox_guest::clock;

use super::MARGIN;
use super::colour::{BLUE, GOLD, GREY, RED, WHITE, shade, team_colour};
use crate::prelude::*;

const OVERLAY_ROWS: usize = 8;
const ATTACKER_TIME: i32 = 10_000;

/// Counts frames in real time.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct FrameRate {
    since: i32,
    frames: i32,
    per_second: i32,
}

impl FrameRate {
    fn count(&mut self, now: i32) -> i32 {
        self.frames += 1;
        let elapsed = now.wrapping_sub(self.since);
        if !(0..500).contains(&elapsed) {
            *self = Self { since: now, frames: 0, per_second: self.frames * 1000 / elapsed };
        }
        self.per_second
    }
}

impl Cgame {
    pub(super) fn draw_corner(&mut self, canvas: &Canvas) {
        let seconds = self.time.saturating_sub(self.level.started_at).max(0) / 1000;
        let timer = self.settings.timer.get().then(|| format!("{}:{:02}", seconds / 60, seconds % 60));
        let rate =
            self.settings.frame_rate.get().then(|| format!("{} fps", self.hud.frame_rate.count(clock::milliseconds())));
        let snapshot = self.settings.snapshot.get().then(|| self.snapshots.describe());
        let mut top = MARGIN;
        for line in [snapshot, timer, rate].into_iter().flatten() {
            canvas.text(canvas.width - MARGIN, top, Pen::BIG.right(), &line);
            top += 22.0;
        }
        top = self.draw_mode_lines(canvas, top);
        if self.settings.team_overlay.get() && self.player.team().opponent().is_some() {
            top = self.draw_team_overlay(canvas, top);
        }
        if self.settings.attacker.get() && self.is_playing() {
            self.draw_attacker(canvas, top + 4.0);
        }
    }

    fn draw_attacker(&self, canvas: &Canvas, top: f32) {
        let attacker = self.last_attacker().filter(|client| client.entity() != self.viewer());
        if let Some(opacity) = self.sway.hurt.fade(self.time, ATTACKER_TIME)
            && let Some(profile) = attacker.and_then(|client| self.profile(client.raw()))
        {
            let right = canvas.width - MARGIN;
            canvas.picture([right - 32.0, top, 32.0, 32.0], profile.figure.icon, WHITE.with_w(opacity));
            canvas.text(right, top + 34.0, Pen::SMALL.right().faded(0.6 * opacity), &profile.name);
        }
    }

    /// Gives where it ends.
    fn draw_team_overlay(&self, canvas: &Canvas, mut top: f32) -> f32 {
        let left = canvas.width - MARGIN - 236.0;
        let team = self.player.team();
        let pen = Pen { letter: [6.0, 9.0], ..Pen::SMALL };
        let members = self.scores.teammates.iter().filter_map(|mate| Some((mate, self.profile(mate.client.raw())?)));
        for (mate, profile) in members.filter(|(_, profile)| profile.team == team).take(OVERLAY_ROWS) {
            canvas.fill([left, top, 236.0, 12.0], team_colour(team).with_w(0.25));
            canvas.text(left + 2.0, top + 1.5, pen.within(72.0), &profile.name);
            if let Some(place) =
                usize::try_from(mate.location).ok().filter(|place| (1..cs::MAX_LOCATIONS).contains(place))
            {
                canvas.text(left + 78.0, top + 1.5, pen.within(84.0), &server::configstring(cs::LOCATIONS + place));
            }
            let vigour = pen.right().tinted(if mate.health < 40 { GOLD } else { WHITE });
            canvas.text(
                left + 208.0,
                top + 1.5,
                vigour,
                &format!("{:3} {:3}", mate.health.min(999), mate.armor.min(999)),
            );
            canvas.icon(left + 211.0, top + 0.5, 11.0, self.media.icon(Item::for_weapon(mate.weapon)));
            canvas.icon(left + 224.0, top + 0.5, 11.0, self.best_powerup_icon(mate.powerups));
            top += 12.0;
        }
        top
    }

    /// A flag counts for more than a powerup, and that for more than a rune.
    pub(super) fn best_powerup_icon(&self, powerups: i32) -> Shader {
        let mut ranked = Powerup::FLAGS.iter().chain(Powerup::ALL).copied();
        self.media.icon(ranked.find(|powerup| powerups & powerup.bit() != 0).and_then(Item::for_powerup))
    }

    /// The two teams' scores; or the leader's and the viewer's, or the runner-up's if the viewer leads.
    pub(super) fn draw_standings(&self, canvas: &Canvas) {
        let level = &self.level;
        let [first, second] = self.level.scores;
        let own = self.player.persistent(Persistent::Score);
        let team = self.player.team();
        let leads = self.player.persistent(Persistent::Rank) & !RANK_TIED == 0;
        let boxes = match team {
            _ if level.game_type.has_teams() => [(first, RED, team == Team::Red), (second, BLUE, team == Team::Blue)],
            Team::Spectator => [(first, shade(1.0), false), (second, shade(1.0), false)],
            _ => [(first, shade(1.0), leads), (if leads { second } else { own }, shade(1.0), !leads)],
        };
        let left = canvas.width - MARGIN - 96.0;
        let top = canvas.height - MARGIN - 22.0;
        for (index, (score, colour, is_own)) in
            boxes.into_iter().enumerate().filter(|(_, (score, ..))| *score != cs::NO_SCORE)
        {
            let x = left + 50.0 * index as f32;
            canvas.fill([x, top, 46.0, 26.0], colour.with_w(0.4));
            canvas.text(
                x + 23.0,
                top + 4.0,
                Pen::BIG.centred().tinted(if is_own { GOLD } else { WHITE }),
                &score.to_string(),
            );
        }
        if level.score_limit > 0 {
            canvas.text(
                left + 48.0,
                top - 14.0,
                Pen::SMALL.centred().tinted(GREY),
                &format!("to {}", level.score_limit),
            );
        }
        let flag = |x: f32, team: Team, state: usize| {
            canvas.icon(left + x, top - 42.0, 24.0, self.media.pictures.flags[team.index()][state])
        };
        let state = |digit: u8| usize::from(digit.saturating_sub(b'0')).min(2);
        match (level.game_type, level.flag_status.as_bytes()) {
            (GameType::DoubleDomination, _) => self.draw_letters(canvas, [left + 7.0, left + 57.0], top - 50.0),
            (GameType::CaptureTheFlag | GameType::CtfElimination, &[red, blue, ..]) => {
                flag(11.0, Team::Red, state(red));
                flag(61.0, Team::Blue, state(blue));
            }
            (GameType::OneFlag, [b'2', ..]) => flag(11.0, Team::Red, 1),
            (GameType::OneFlag, [b'3', ..]) => flag(61.0, Team::Blue, 1),
            (GameType::OneFlag, &[neutral, ..]) => flag(36.0, Team::Free, state(neutral)),
            _ => {}
        }
    }

    pub(super) fn draw_possessions(&self, canvas: &Canvas) {
        let player = &self.player;
        let held = player.holdable().and_then(|holdable| Item::of_kind(ItemKind::Holdable(holdable)));
        let skulls = (self.level.game_type == GameType::Harvester && player.generic1 > 0)
            .then(|| (if player.team() == Team::Blue { Item::RedCube } else { Item::BlueCube }, Some(player.generic1)));
        let powerups = Powerup::ALL.iter().filter(|&&powerup| player.has_powerup(powerup)).filter_map(|&powerup| {
            let item = Item::for_powerup(powerup)?;
            let seconds = player.powerup_end(powerup).saturating_sub(self.time).max(0) / 1000;
            let is_timed = matches!(item.kind(), ItemKind::Powerup(_));
            Some((item, is_timed.then_some(seconds)))
        });
        for (index, (item, count)) in
            held.map(|item| (item, None)).into_iter().chain(skulls).chain(powerups).enumerate()
        {
            let x = canvas.width - MARGIN - 32.0;
            let y = canvas.height - 116.0 - 36.0 * index as f32;
            canvas.icon(x, y, 32.0, self.media.item(item).icon);
            if let Some(count) = count {
                canvas.text(x - 4.0, y + 7.0, Pen::BIG.right(), &count.to_string());
            }
        }
    }
}
