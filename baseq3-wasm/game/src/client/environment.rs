//! Drowning, lava and slime.

use baseq3_rules::movement::WaterLevel;

use crate::prelude::*;
use crate::team_arena;

/// How long a player can stay under water unharmed.
pub(super) const BREATH: i32 = 12_000;

/// The damage for each level of depth.
const HARMFUL: [(Contents, i32, MeansOfDeath); 2] =
    [(Contents::LAVA, 30, MeansOfDeath::Lava), (Contents::SLIME, 10, MeansOfDeath::Slime)];

impl Game {
    #[doc(alias = "P_WorldEffects")]
    pub(super) fn suffer_environment(&mut self, client: ClientNum) {
        let life = &mut self.clients[client].life;
        let has_suit = self.tables[client].has_powerup(Powerup::BattleSuit);
        if life.noclip || life.water_level != WaterLevel::Submerged {
            life.air_until = self.time + BREATH;
            life.choking = 2;
        } else if has_suit {
            life.air_until = self.time + 10_000;
        } else if life.air_until < self.time {
            self.choke(client);
        }
        self.burn(client, has_suit);
    }

    fn choke(&mut self, client: ClientNum) {
        let is_alive = self.is_alive(client);
        let life = &mut self.clients[client].life;
        life.air_until += 1000;
        if is_alive {
            life.choking = (life.choking + 2).min(15);
            let hit = Hit::new(client.entity(), life.choking, MeansOfDeath::Water);
            self.damage(Hit { flags: DamageFlags::IGNORES_ARMOR, ..hit });
        }
    }

    fn burn(&mut self, client: ClientNum, has_suit: bool) {
        for (liquid, damage, means) in HARMFUL {
            let life = &self.clients[client].life;
            let depth = life.water_level as i32;
            let is_in_it = depth > 0 && life.water_type.contains(liquid) && !life.noclip;
            if !is_in_it || life.quiet_until > self.time || !self.is_alive(client) {
                continue;
            }
            if has_suit {
                self.add_event(client.entity(), Event::PowerupBattleSuit, 0);
            } else {
                // Before a round, it is better to die and be back with full health.
                let damage = if self.is_between_rounds() { 1000 } else { damage * depth };
                self.damage(Hit::new(client.entity(), damage, means));
            }
        }
    }

    /// The sound that a player makes all the time; 0 for none.
    #[doc(alias = "G_SetClientSound")]
    pub(super) fn loop_sound(&mut self, client: ClientNum) -> i32 {
        let life = &self.clients[client].life;
        let is_frying =
            life.water_level > WaterLevel::Dry && life.water_type.intersects(Contents::LAVA | Contents::SLIME);
        if self.tables[client].entity_flags().contains(EntityFlags::TICKING) {
            return self.sound_index(team_arena::TICKING_SOUND);
        }
        if is_frying { self.resources.frying_sound } else { 0 }
    }
}
