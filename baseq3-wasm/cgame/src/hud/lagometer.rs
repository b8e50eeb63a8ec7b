//! The health of the connection.

use std::collections::VecDeque;

use fragbox_guest::cgame::SnapFlags;

use super::MARGIN;
use super::colour::{BLUE, GOLD, GREEN, RED, shade};
use crate::prelude::*;

const SAMPLES: usize = 48;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Arrival {
    Prompt(i32),
    HeldByRate(i32),
    Lost,
}

/// The newest samples come first.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lagometer {
    /// How far each frame was ahead of the newest snapshot. Above zero, it had to extrapolate.
    frames: VecDeque<i32>,
    snapshots: VecDeque<Arrival>,
}

impl Lagometer {
    pub fn note_frame(&mut self, lead: i32) {
        self.frames.truncate(SAMPLES - 1);
        self.frames.push_front(lead);
    }

    pub fn note_snapshot(&mut self, snapshot: Option<&Snapshot>) {
        self.snapshots.truncate(SAMPLES - 1);
        self.snapshots.push_front(match snapshot {
            Some(snapshot) if snapshot.flags.contains(SnapFlags::RATE_DELAYED) => Arrival::HeldByRate(snapshot.ping),
            Some(snapshot) => Arrival::Prompt(snapshot.ping),
            None => Arrival::Lost,
        });
    }

    fn draw(&self, canvas: &Canvas) {
        let size = SAMPLES as f32;
        let bottom = canvas.height - 4.0;
        canvas.fill([MARGIN, bottom - size, size, size], shade(0.4));
        let bar = |age: usize, base: f32, height: f32, colour| {
            canvas.fill([MARGIN + size - 1.0 - age as f32, base - height.max(0.0), 1.0, height.abs()], colour);
        };
        for (age, &lead) in self.frames.iter().enumerate() {
            bar(age, bottom - 34.0, lead.clamp(-150, 150) as f32 / 11.0, if lead > 0 { GOLD } else { BLUE });
        }
        for (age, arrival) in self.snapshots.iter().enumerate() {
            let (ping, colour) = match *arrival {
                Arrival::Prompt(ping) => (ping, GREEN),
                Arrival::HeldByRate(ping) => (ping, GOLD),
                Arrival::Lost => (i32::MAX, RED),
            };
            bar(age, bottom, ping.clamp(20, 400) as f32 / 20.0, colour);
        }
    }
}

impl Cgame {
    pub(super) fn draw_connection(&self, canvas: &Canvas) {
        if self.settings.lagometer.get() {
            self.hud.lagometer.draw(canvas);
        }
        if self.prediction.stalled {
            canvas.text(canvas.middle(), 100.0, Pen::BIG.centred().tinted(RED), "Connection interrupted");
        }
    }
}
