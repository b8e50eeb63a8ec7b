//! What players see in `fragbox-client`: baseq3's cgame, with the hooks below changed.

use baseq3_cgame::prelude::*;
use shared::{TOLL, Toll};

/// It starts from `Default` on each level, and carries on through a swap.
#[derive(Default, Serialize, Deserialize)]
pub struct Hud {
    top_speed: f32,
    toll: Toll,
}

impl Mod for Hud {
    fn server_command(&mut self, _: &mut Cgame, words: &Words) -> Verdict {
        let Some(toll) = TOLL.receive(words) else { return Verdict::Allow };
        self.toll = toll;
        Verdict::Deny
    }

    fn after_hud(&mut self, cgame: &mut Cgame, canvas: &Canvas) {
        let speed = cgame.player.velocity.truncate().length();
        self.top_speed = self.top_speed.max(speed);
        let text = format!("speed {speed:.0}, top {:.0}, deaths {}", self.top_speed, self.toll.deaths);
        canvas.text(canvas.middle(), 320.0, Pen::BIG.centred(), &text);
    }
}

baseq3_cgame::export!(Hud);

#[cfg(test)]
mod tests;
