//! Railguns that kill in one hit and never run dry, and nothing to pick up.

use baseq3::prelude::*;

#[derive(Default, Serialize, Deserialize)]
pub struct Instagib;

impl Mod for Instagib {
    fn item(&self, _: &Game, _: Item) -> Option<Item> {
        None
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        let Some(mut player) = game.player_mut(client) else { return };
        player.disarm();
        player.strip_items();
        player.give_weapon(Weapon::Railgun, 10);
    }

    fn before_fire(&mut self, game: &mut Game, shot: &mut Shot) -> Verdict {
        *game.tables[shot.shooter].ammo_mut(Weapon::Railgun) = 10;
        shot.strength = 1000.0;
        Verdict::Allow
    }

    fn started(&mut self, game: &mut Game) {
        game.preload_weapon(Weapon::Railgun);
        for client in game.living() {
            game.rearm(client);
        }
    }
}

baseq3::export!(Instagib, name = "instagib");
