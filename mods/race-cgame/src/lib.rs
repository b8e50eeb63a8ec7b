//! The client side of the race mod: a speedometer and a timer.

use baseq3_cgame::prelude::*;
use mod_race::news::{HAS_HUD, PROGRESS, Progress};

/// The speed that fills the bar, in units a second.
const FULL_SCALE: f32 = 1200.0;
const BAR_WIDTH: f32 = 160.0;
const GREETING_INTERVAL: i32 = 1500;

#[derive(Default, Serialize, Deserialize)]
pub struct RaceHud {
    progress: Progress,
    greeted: Moment,
}

fn draw_speedometer(player: &PlayerState, canvas: &Canvas) {
    let speed = player.velocity.truncate().length();
    let left = canvas.middle() - BAR_WIDTH / 2.0;
    let top = 340.0;
    let is_past_running = speed > player.speed as f32 + 1.0;
    let colour = if is_past_running { Vec4::new(0.3, 1.0, 0.3, 0.9) } else { Vec4::new(1.0, 1.0, 1.0, 0.9) };
    canvas.text(canvas.middle(), top - 22.0, Pen::BIG.centred().tinted(colour), &format!("{speed:.0} ups"));
    canvas.fill([left, top, BAR_WIDTH, 6.0], Vec4::new(0.0, 0.0, 0.0, 0.5));
    canvas.fill([left, top, BAR_WIDTH * (speed / FULL_SCALE).min(1.0), 6.0], colour);
}

impl RaceHud {
    fn draw_timer(&self, player: &PlayerState, canvas: &Canvas) {
        let Progress { started_at, gates: (passed, all), last, best, record, .. } = self.progress;
        let elapsed = started_at.map_or(0, |start| player.command_time.saturating_sub(start).max(0));
        canvas.text(canvas.middle(), 60.0, Pen::BIG.centred(), &stopwatch(elapsed));
        canvas.text(canvas.middle(), 82.0, Pen::SMALL.centred(), &format!("gate {passed} of {all}"));
        let times = [("last  ", last), ("best  ", best), ("record", record)];
        for (row, (label, time)) in times.into_iter().filter_map(|(label, time)| Some((label, time?))).enumerate() {
            canvas.text(8.0, 200.0 + 14.0 * row as f32, Pen::SMALL, &format!("{label} {}", stopwatch(time)));
        }
    }
}

impl Mod for RaceHud {
    fn server_command(&mut self, _: &mut Cgame, words: &Words) -> Verdict {
        let Some(progress) = PROGRESS.receive(words) else { return Verdict::Allow };
        self.progress = progress;
        Verdict::Deny
    }

    /// Flood protection may discard the greeting, so it is repeated until the game has heard it.
    fn frame(&mut self, cgame: &mut Cgame) {
        let is_unheard = self.progress != Progress::default() && !self.progress.has_hud;
        if is_unheard && !cgame.demo && !self.greeted.within(cgame.time, GREETING_INTERVAL) {
            self.greeted = cgame.now();
            HAS_HUD.send_to_game(&());
        }
    }

    fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {
        if cgame.is_playing() {
            draw_speedometer(&cgame.player, canvas);
        }
        // The game reports a player's own race, and not that of whom it follows.
        if cgame.is_playing() && !cgame.is_following() {
            self.draw_timer(&cgame.player, canvas);
        }
    }
}

baseq3_cgame::export!(RaceHud, name = "race-cgame");
