//! The latest deaths by a mod's new weapons and means, each as a killer, an icon and a victim.

use std::collections::VecDeque;

use super::MARGIN;
use super::colour::{WHITE, shade};
use crate::prelude::*;

const LINES: usize = 4;
const SHOWN_FOR: i32 = 5000;
const ICON: f32 = 20.0;
/// Under the clocks, the team overlay and the last attacker.
const TOP: f32 = 190.0;

#[derive(Serialize, Deserialize)]
struct Line {
    at: Moment,
    killer: String,
    icon: Shader,
    victim: String,
}

/// The newest comes first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct KillFeed(VecDeque<Line>);

impl KillFeed {
    /// `killer` is empty for an accident.
    pub fn add(&mut self, at: Moment, killer: String, icon: Shader, victim: String) {
        self.0.push_front(Line { at, killer, icon, victim });
        self.0.truncate(LINES);
    }

    pub(super) fn draw(&self, canvas: &Canvas, time: i32) {
        for (index, line) in self.0.iter().enumerate() {
            let Some(opacity) = line.at.fade(time, SHOWN_FOR) else { continue };
            let pen = Pen::SMALL.right().within(120.0).faded(opacity);
            let (right, top) = (canvas.width - MARGIN, TOP + (ICON + 4.0) * index as f32);
            let icon_left = right - pen.width_of(&line.victim) - ICON - 8.0;
            let left = icon_left - pen.width_of(&line.killer) - 8.0;
            canvas.fill([left, top - 1.0, right - left, ICON + 2.0], shade(0.4 * opacity));
            canvas.text(icon_left - 4.0, top + 4.0, pen, &line.killer);
            canvas.picture([icon_left, top, ICON, ICON], line.icon, WHITE.with_w(opacity));
            canvas.text(right - 4.0, top + 4.0, pen, &line.victim);
        }
    }
}
