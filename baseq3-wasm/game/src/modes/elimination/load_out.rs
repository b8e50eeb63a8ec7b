//! Spawning fully armed on a map without pickups: in the modes with rounds, and in any other with `g_elimination`.

use fragbox_guest::cvars;

use crate::prelude::*;

cvars! {
    /// Each weapon's cvar is its ammunition, and 0 withholds it.
    pub(super) struct LoadOutSettings {
        /// Whether the modes without rounds have the load-out too.
        everywhere: bool = ("g_elimination", "0", LATCH),
        /// At 1 one's own weapons and falls hurt. At 2, in a team game with rounds, so do team-mates.
        self_damage: i32 = ("elimination_selfdamage", "0"),
        health: i32 = ("elimination_startHealth", "200", ARCHIVE),
        armor: i32 = ("elimination_startArmor", "150", ARCHIVE),
        machinegun: i32 = ("elimination_machinegun", "500", ARCHIVE),
        shotgun: i32 = ("elimination_shotgun", "500", ARCHIVE),
        grenades: i32 = ("elimination_grenade", "100", ARCHIVE),
        rockets: i32 = ("elimination_rocket", "50", ARCHIVE),
        lightning: i32 = ("elimination_lightning", "300", ARCHIVE),
        railgun: i32 = ("elimination_railgun", "20", ARCHIVE),
        plasmagun: i32 = ("elimination_plasmagun", "200", ARCHIVE),
        bfg: i32 = ("elimination_bfg", "0", ARCHIVE),
        nailgun: i32 = ("elimination_nail", "0", ARCHIVE),
        mines: i32 = ("elimination_mine", "0", ARCHIVE),
        chaingun: i32 = ("elimination_chain", "0", ARCHIVE),
        grapple: bool = ("elimination_grapple", "0", ARCHIVE),
    }
}

impl LoadOutSettings {
    fn ammunition(&self) -> [(Weapon, i32); 11] {
        [
            (Weapon::Machinegun, self.machinegun.get()),
            (Weapon::Shotgun, self.shotgun.get()),
            (Weapon::GrenadeLauncher, self.grenades.get()),
            (Weapon::RocketLauncher, self.rockets.get()),
            (Weapon::Lightning, self.lightning.get()),
            (Weapon::Railgun, self.railgun.get()),
            (Weapon::Plasmagun, self.plasmagun.get()),
            (Weapon::Bfg, self.bfg.get()),
            (Weapon::Nailgun, self.nailgun.get()),
            (Weapon::ProxLauncher, self.mines.get()),
            (Weapon::Chaingun, self.chaingun.get()),
        ]
    }
}

impl Game {
    pub(crate) fn has_full_load_out(&self) -> bool {
        self.game_type.has_rounds() || self.elimination.load_out.everywhere.get()
    }

    /// Every gun is loaded with the map, since its cvar may be raised at any time.
    pub(super) fn preload_load_out(&mut self) {
        if !self.has_full_load_out() {
            return;
        }
        for (weapon, _) in self.elimination.load_out.ammunition() {
            self.preload_weapon(weapon);
        }
        if self.elimination.load_out.grapple.get() {
            self.preload_weapon(Weapon::GrapplingHook);
        }
    }

    pub(crate) fn give_full_health(&mut self, client: ClientNum) {
        let (health, armor) = (self.elimination.load_out.health.get(), self.elimination.load_out.armor.get());
        if let Some(mut player) = self.player_mut(client) {
            player.set_health(health);
            player.set_armor(armor);
        }
    }

    pub(crate) fn give_full_arsenal(&mut self, client: ClientNum) {
        let ammunition = self.elimination.load_out.ammunition();
        let has_grapple = self.elimination.load_out.grapple.get();
        let Some(mut player) = self.player_mut(client) else { return };
        for (weapon, rounds) in ammunition.into_iter().filter(|&(_, rounds)| rounds > 0) {
            player.give_weapon(weapon, rounds.min(i16::MAX.into()));
        }
        if has_grapple {
            player.give_weapon(Weapon::GrapplingHook, -1);
        }
    }

    /// Whether `elimination_selfdamage` leaves this hit only its push.
    pub(crate) fn forgives_self_damage(&self, victim: ClientNum, hit: &Hit) -> bool {
        let is_own_doing = hit.attacker == Some(victim) || hit.means == MeansOfDeath::Falling;
        is_own_doing && self.has_full_load_out() && self.elimination.load_out.self_damage.get() < 1
    }

    pub(crate) fn has_friendly_fire(&self) -> bool {
        if self.has_team_rounds() {
            self.elimination.load_out.self_damage.get() >= 2
        } else {
            self.settings.friendly_fire.get()
        }
    }
}
