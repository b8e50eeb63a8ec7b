//! Hurting an enemy heals you.

use baseq3::prelude::*;

/// How much of the damage comes back as health.
const SHARE: Setting<f32> = Setting::new("vampire_share", 0.5).within(0.0, 10.0);

#[derive(Default, Serialize, Deserialize)]
pub struct Vampire {
    /// The health that has changed hands on this level.
    pub drained: i32,
}

impl Mod for Vampire {
    fn settings(&self) -> &[&dyn AnySetting] {
        &[&SHARE]
    }

    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
        let is_enemy = |&attacker: &ClientNum| game.is_enemy(hit.target, attacker);
        if let Some(mut attacker) = game.player_mut(hit.attacker.filter(is_enemy)) {
            let blood = (hit.damage as f32 * SHARE.get()) as i32;
            attacker.heal(blood);
            self.drained += blood;
        }
    }

    fn match_ended(&mut self, game: &mut Game) {
        game.print_all(&format!("The vampires have drunk {} health.", self.drained));
    }
}

baseq3::export!(Vampire, name = "vampire");
