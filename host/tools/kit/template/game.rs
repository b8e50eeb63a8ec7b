//! The rules: baseq3, with the hooks below changed.

use baseq3::prelude::*;
{cgame}use shared::{TOLL, Toll};

const ROCKETS: i32 = 10;

/// The mod's state. It starts from `Default` on each level, and carries on through a swap.
#[derive(Default, Serialize, Deserialize)]
pub struct NewMod {
    deaths: u32,
}

impl Mod for NewMod {
    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        if let Some(mut player) = game.player_mut(client) {
            player.give_weapon(Weapon::RocketLauncher, ROCKETS);
        }
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, _hit: &Hit) {
        self.deaths += 1;
        game.print(victim, &format!("Deaths so far: {}", self.deaths));
{cgame}        TOLL.broadcast(&Toll { deaths: self.deaths });
    }
}

baseq3::export!(NewMod);

#[cfg(test)]
mod tests;
