//! All that is drawn over the view.

pub(crate) mod canvas;
mod corners;
mod lagometer;
mod notices;
mod scoreboard;
mod status;

use std::collections::VecDeque;

use corners::FrameRate;
use lagometer::Lagometer;

use crate::prelude::*;
use crate::weapons::AmmoWarning;

/// The gap at the screen's edge.
const MARGIN: f32 = 8.0;
const CHAT_LINES: usize = 4;
const MOST_REWARDS: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hud {
    pub scores_held: bool,
    pub weapon_chosen: Moment,
    pub pickup: Item,
    pub picked_up: Moment,
    /// Who killed the viewer last.
    pub killer: Option<String>,
    pub lagometer: Lagometer,
    frame_rate: FrameRate,
    ammo_warning: Option<AmmoWarning>,
    centre_text: String,
    centre_printed: Moment,
    aimed_at: Option<ClientNum>,
    aimed: Moment,
    team_chat: VecDeque<(Moment, String)>,
    /// Each is an index into the awards, and how many of it the viewer has.
    rewards: VecDeque<(usize, i32)>,
    /// When the first of `rewards` came into view.
    reward_shown: Option<Moment>,
}

impl Hud {
    pub fn reward(&mut self, award: usize, count: i32) {
        if self.rewards.len() < MOST_REWARDS {
            self.rewards.push_back((award, count));
        }
    }

    pub fn add_team_chat(&mut self, line: String, time: i32) {
        self.team_chat.push_front((Moment::at(time), line));
        self.team_chat.truncate(CHAT_LINES);
    }

    pub fn is_new_ammo_warning(&mut self, warning: Option<AmmoWarning>) -> bool {
        std::mem::replace(&mut self.ammo_warning, warning) != warning && warning.is_some()
    }
}

impl Cgame {
    pub(crate) fn draw_hud(&mut self, canvas: &Canvas) {
        if !self.settings.hud.get() {
            return;
        }
        let is_dead = self.player.move_type() == MoveType::Dead;
        let only_scores = self.is_intermission() || self.player.move_flags().contains(MoveFlags::SCOREBOARD);
        if only_scores || self.hud.scores_held || (is_dead && self.level.warmup == 0) {
            self.draw_scoreboard(canvas);
        } else {
            if !is_dead {
                self.draw_crosshair(canvas);
            }
            if self.is_playing() {
                self.draw_status(canvas);
                self.draw_reward(canvas);
            }
            self.draw_corners(canvas);
            self.draw_notices(canvas);
        }
        self.draw_votes(canvas);
        self.draw_connection(canvas);
    }
}
