//! Hurting an enemy heals you.

use baseq3_service::{AFTER_DAMAGE, Action, Hit, Moment};
use fragbox_plugin::prelude::*;

/// How much of the damage comes back as health.
const PERCENT: Setting<i32> = Setting::new("vampire_percent", 50).within(0, 1000);

#[derive(Default, Serialize, Deserialize)]
pub struct Vampire {
    /// The health that has changed hands on this level.
    drained: i32,
}

impl Plugin for Vampire {
    fn register(&self, registry: &mut Registry<Self>) {
        registry.setting(&PERCENT);
        registry.on(&AFTER_DAMAGE, Self::drink);
    }

    fn level_started(&mut self, _: &mut Server, _restart: bool) {
        self.drained = 0;
    }

    fn match_ended(&mut self, server: &mut Server, _reason: &str) {
        server.print(To::Everyone, format_args!("The vampires have drunk {} health.", self.drained));
    }
}

impl Vampire {
    fn drink(&mut self, _: &mut Server, hit: &mut Moment<Hit>) {
        if let (Some(attacker), true) = (hit.attacker, hit.is_by_enemy) {
            let blood = hit.damage.saturating_mul(PERCENT.get()) / 100;
            hit.act(attacker, Action::Heal(blood));
            self.drained = self.drained.saturating_add(blood);
        }
    }
}

fragbox_plugin::export!(Vampire, name = "vampire", rights = ["service:baseq3"]);
