//! What time does to a player: health that grows or wears off, and being dropped for idling.

use fragbox_guest::client;

use crate::prelude::*;

const INACTIVITY_WARNING: i32 = 10_000;

impl Game {
    #[doc(alias = "ClientTimerActions")]
    pub(super) fn count_seconds(&mut self, client: ClientNum, elapsed: i32) {
        let part_second = &mut self.clients[client].life.part_second;
        *part_second += elapsed;
        if *part_second >= 1000 {
            *part_second -= 1000;
            self.each_second(client);
            self.warn_of_movement(client);
        }
    }

    fn each_second(&mut self, client: ClientNum) {
        let player = &mut self.tables[client];
        let health = player.health();
        let maximum = player.max_health(self.dialect);
        let armor = player.stat_mut(self.dialect, Stat::Armor);
        *armor -= i32::from(*armor > maximum && self.rules.decay);

        // A guard regenerates like the powerup, but from half its doubled maximum.
        let regenerates_to = match player.rune(self.dialect) {
            Some(Powerup::Guard) => Some(maximum / 2),
            _ => player.has_powerup(Powerup::Regeneration).then_some(maximum),
        };
        let new_health = match regenerates_to {
            Some(base) if health < base => (health + 15).min(base * 11 / 10),
            Some(base) if health < base * 2 => (health + 5).min(base * 2),
            Some(_) => health,
            None if health < maximum && !self.is_in_overtime() => self.regenerated(health, maximum),
            None => health - i32::from(health > maximum && self.rules.decay),
        };
        self.tables[client].set_health(new_health);
        if new_health > health && regenerates_to.is_some() {
            self.add_event(client.entity(), Event::PowerupRegen, 0);
        }
    }

    /// Warns an idle player and later drops them. Returns whether the player stays.
    #[doc(alias = "ClientInactivityTimer")]
    pub(super) fn check_activity(&mut self, client: ClientNum) -> bool {
        let allowed = self.settings.inactivity.get().saturating_mul(1000);
        let record = &mut self.clients[client];
        let input = record.input;
        let acts = [input.forward, input.right, input.up] != [0; 3] || input.buttons().contains(Buttons::ATTACK);
        if allowed <= 0 || acts || record.is_bot || record.profile.is_local {
            record.active_at = self.time;
            record.warned_of_inactivity = false;
            return true;
        }
        let left = allowed - (self.time - record.active_at);
        if left < 0 {
            client::drop(client, "Dropped due to inactivity");
        } else if left < INACTIVITY_WARNING && !std::mem::replace(&mut record.warned_of_inactivity, true) {
            self.centre_print(client, "Ten seconds until inactivity drop!\n");
        }
        left >= 0
    }
}
