//! Green, yellow and red armor.

use baseq3::prelude::*;
use mod_promode_shared::{Armor, Tier};

#[derive(Default, Serialize, Deserialize)]
pub struct TieredArmor;

fn armor_of(game: &Game, client: ClientNum) -> Armor {
    Armor::of(game.player(client), game.dialect)
}

fn put_on(game: &mut Game, client: ClientNum, tier: Tier) {
    if let Some(player) = game.player_mut(client) {
        tier.put_on(player.state);
    }
}

impl Mod for TieredArmor {
    /// In mid-match, the armor that players have is Quake III's, which protects as yellow does.
    fn started(&mut self, game: &mut Game) {
        for client in game.living() {
            put_on(game, client, Tier::Yellow);
        }
    }

    fn before_pickup(&mut self, game: &mut Game, client: ClientNum, item: Item) -> Verdict {
        Verdict::allow_if(item.kind() != ItemKind::Armor || armor_of(game, client).with(item).is_some())
    }

    fn pickup(&mut self, game: &mut Game, pickup: &mut ItemPickup) {
        let old = armor_of(game, pickup.client);
        if pickup.item.kind() == ItemKind::Armor
            && let Some(new) = old.with(pickup.item)
        {
            pickup.quantity = new.points - old.points;
            pickup.limit = new.points;
            put_on(game, pickup.client, new.tier);
        }
    }

    fn absorb(&mut self, game: &Game, victim: ClientNum, hit: &Hit, _: i32) -> i32 {
        (hit.damage * armor_of(game, victim).tier.protection() + 99) / 100
    }
}
