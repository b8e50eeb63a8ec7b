//! All that is drawn over the view.

pub(crate) mod canvas;
pub mod colour;
mod corners;
mod kill_feed;
mod lagometer;
mod notices;
mod objectives;
pub(crate) mod pen;
mod scoreboard;
mod status;

use std::collections::VecDeque;

use baseq3_rules::things::ThingNum;
use corners::FrameRate;
use kill_feed::KillFeed;
use lagometer::Lagometer;

use crate::prelude::*;
use crate::weapons::AmmoWarning;

/// The gap at the screen's edge.
const MARGIN: f32 = 8.0;
const CHAT_LINES: usize = 4;
const MOST_REWARDS: usize = 8;

/// The parts of the stock HUD, for [`Mod::hud_part`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HudPart {
    /// The crosshair, and the name of the player under it.
    Crosshair,
    /// Ammunition, health and armor, the choice of weapons, and the warning of low ammunition.
    Status,
    /// Medals.
    Rewards,
    /// At the top right: the timer, the frame rate, the round's clock, domination's points, the team overlay and the
    /// last attacker.
    Corner,
    /// At the bottom right: the two leading scores, and the flags or the points A and B.
    Standings,
    /// Powerups, and the item that the viewer holds.
    Possessions,
    /// Centre prints, the warm-up, whom the viewer follows, pickups and team chat.
    Notices,
    /// The scoreboard, which takes the place of all the above while it shows.
    Scoreboard,
    /// The votes in progress.
    Votes,
    /// The lagometer, and the warning that the connection has stalled.
    Connection,
    /// The latest deaths by a mod's new weapons and means, with their icons.
    KillFeed,
    /// The seconds until a round starts, a team scores in double domination, or the viewer may respawn.
    Countdowns,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hud {
    pub scores_held: bool,
    /// The game has asked for a bare picture of the level.
    pub level_shot: bool,
    pub weapon_chosen: Moment,
    pub pickup: Item,
    /// What that stands in for.
    pub new_pickup: Option<ThingNum>,
    pub picked_up: Moment,
    pub kill_feed: KillFeed,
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
    /// Whether it is the scoreboard's turn: it is asked for, the viewer is dead, or the match is over.
    pub fn shows_scoreboard(&self) -> bool {
        let is_dead = self.player.move_type() == MoveType::Dead && self.level.warmup == 0;
        is_dead || self.is_intermission() || self.wants_scores()
    }

    fn wants_scores(&self) -> bool {
        self.hud.scores_held || self.player.move_flags().contains(MoveFlags::SCOREBOARD)
    }

    #[doc(alias = "CG_Draw2D")]
    pub(crate) fn draw_hud(&mut self, hooks: &mut dyn Mod) {
        if !self.settings.hud.get() || self.hud.level_shot {
            return;
        }
        let canvas = self.canvas();
        self.request_scores();
        if hooks.before_hud(self, &canvas) == Verdict::Allow {
            self.draw_parts(&canvas, hooks);
        }
        hooks.after_hud(self, &canvas);
    }

    fn draw_parts(&mut self, canvas: &Canvas, hooks: &mut dyn Mod) {
        type Draw = fn(&mut Cgame, &Canvas);
        let in_view = !self.shows_scoreboard();
        let in_play = in_view && self.is_playing();
        let is_dead = self.player.move_type() == MoveType::Dead;
        let parts: [(HudPart, bool, Draw); 12] = [
            (HudPart::Crosshair, in_view && !is_dead, Self::draw_crosshair),
            (HudPart::Status, in_play, |cgame, canvas| cgame.draw_status(canvas)),
            (HudPart::Rewards, in_play, Self::draw_reward),
            (HudPart::Corner, in_view, Self::draw_corner),
            (HudPart::Standings, in_view, |cgame, canvas| cgame.draw_standings(canvas)),
            (HudPart::Possessions, in_play, |cgame, canvas| cgame.draw_possessions(canvas)),
            (HudPart::Notices, in_view, |cgame, canvas| cgame.draw_notices(canvas)),
            (HudPart::Scoreboard, !in_view, |cgame, canvas| cgame.draw_scoreboard(canvas)),
            (HudPart::Countdowns, true, |cgame, canvas| cgame.draw_countdowns(canvas)),
            (HudPart::KillFeed, true, |cgame, canvas| cgame.hud.kill_feed.draw(canvas, cgame.time)),
            (HudPart::Votes, true, |cgame, canvas| cgame.draw_votes(canvas)),
            (HudPart::Connection, true, |cgame, canvas| cgame.draw_connection(canvas)),
        ];
        for (part, is_due, draw) in parts {
            if is_due && hooks.hud_part(self, canvas, part) == Verdict::Allow {
                draw(self, canvas);
            }
        }
    }
}
