//! The switches that change weapons, damage, health, gravity and respawning.

use crate::prelude::*;

const AMMO: i32 = 999;
/// A lead of up to this many points costs no damage.
const FREE_LEAD: i32 = 5;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Switches;

impl Game {
    pub(crate) fn is_instagib(&self) -> bool {
        self.options.instant_gib.get() != 0 && self.game_type != GameType::SinglePlayer
    }

    /// The one weapon that everybody has, if a switch says so.
    fn only_weapon(&self) -> Option<Weapon> {
        if self.options.rockets.get() && self.game_type != GameType::SinglePlayer {
            Some(Weapon::RocketLauncher)
        } else {
            self.is_instagib().then_some(Weapon::Railgun)
        }
    }

    /// The pull on players and monsters: `g_gravity` times `g_gravityModifier`.
    pub fn gravity(&self) -> f32 {
        (self.settings.gravity.get() * self.options.gravity_factor.get()).clamp(-1e6, 1e6)
    }

    /// What `g_catchup` and `g_damageModifier` make of the damage to a player. They leave its knockback alone.
    pub(crate) fn scaled_damage(&self, damage: i32, attacker: Option<ClientNum>, victim: ClientNum) -> i32 {
        let lead = attacker.map_or(0, |attacker| self.score(attacker).saturating_sub(self.score(victim)));
        let percent_off = lead.saturating_sub(FREE_LEAD).max(0).saturating_mul(self.options.catch_up.get());
        let damage = damage * (100 - percent_off.clamp(0, 50)) / 100;
        let factor = self.options.damage_factor.get();
        if factor > 0.01 { (damage as f32 * factor.min(1000.0)) as i32 } else { damage }
    }

    /// What `g_regen` makes of a player's health in one second.
    pub(crate) fn regenerated(&self, health: i32, maximum: i32) -> i32 {
        health.saturating_add(self.options.regeneration.get().max(0)).min(maximum)
    }
}

impl Mod for Switches {
    fn name() -> String {
        "(switches)".to_owned()
    }

    fn started(&mut self, game: &mut Game) {
        if let Some(weapon) = game.only_weapon() {
            game.preload_weapon(weapon);
        }
    }

    fn item(&self, game: &Game, item: Item) -> Option<Item> {
        game.only_weapon().is_none().then_some(item)
    }

    fn load_out(&mut self, game: &mut Game, client: ClientNum) {
        let has_gauntlet = game.options.instant_gib.get() > 1 && !game.options.rockets.get();
        let Some(weapon) = game.only_weapon() else { return };
        let Some(mut player) = game.player_mut(client) else { return };
        player.disarm();
        player.give_weapon(weapon, AMMO);
        if has_gauntlet {
            player.give_weapon(Weapon::Gauntlet, -1);
        }
    }

    fn before_damage(&mut self, game: &mut Game, hit: &mut Hit) -> Verdict {
        match hit.means {
            MeansOfDeath::Railgun if game.is_instagib() => hit.damage = 800,
            MeansOfDeath::Gauntlet if game.is_instagib() => hit.damage = 500,
            _ => {}
        }
        Verdict::Allow
    }

    fn after_damage(&mut self, game: &mut Game, hit: &Hit) {
        let blood = (hit.damage as f32 * game.options.vampire.get()) as i32;
        let (Some(attacker), Some(victim)) = (hit.attacker, hit.target.client()) else { return };
        let is_enemy = attacker != victim && !game.are_allies(attacker, victim);
        if blood <= 0 || !is_enemy || game.game_type == GameType::SinglePlayer {
            return;
        }
        let limit = game.options.vampire_limit.get();
        if let Some(mut player) = game.player_mut(attacker) {
            let health = player.state.health();
            player.set_health(health.saturating_add(blood).min(limit).max(health));
        }
    }

    fn after_death(&mut self, game: &mut Game, victim: ClientNum, _: &Hit) {
        let wave = game.options.wave_seconds.get().clamp(0, 3600) * 1000;
        if wave == 0 || game.is_alive(victim) || game.rules.rounds.is_some() {
            return;
        }
        let earliest = game.to_server_time(game.clients[victim].life.respawn_at);
        let wait = (wave - earliest.rem_euclid(wave)) % wave;
        let life = &mut game.clients[victim].life;
        life.respawn_at = life.respawn_at.saturating_add(wait);
        if game.is_openarena() {
            game.send(victim, &format!("respawn {}", earliest.saturating_add(wait)));
        }
    }
}
