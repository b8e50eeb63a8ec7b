//! Choosing a weapon.

use crate::prelude::*;

/// Less ammunition than this many milliseconds of fire is low.
const LOW_AMMO: i32 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum AmmoWarning {
    Low,
    Out,
}

impl Cgame {
    pub(crate) fn owned_weapons(&self) -> impl DoubleEndedIterator<Item = Weapon> + Clone {
        let dialect = self.level.dialect;
        Weapon::all(dialect).filter(move |&weapon| self.player.has_weapon(dialect, weapon))
    }

    fn usable_weapons(&self) -> impl DoubleEndedIterator<Item = Weapon> + Clone {
        self.owned_weapons().filter(|&weapon| self.player.ammo(weapon) != 0)
    }

    /// Switches to a weapon, and shows the choice.
    pub fn choose_weapon(&mut self, weapon: Weapon) {
        self.selected = weapon;
        self.hud.weapon_chosen = self.now();
    }

    pub(crate) fn ask_for_weapon(&mut self, number: i32) {
        let wanted = self.owned_weapons().find(|weapon| weapon.raw() == number);
        self.choose_weapon(wanted.unwrap_or(self.selected));
    }

    /// Goes up or down the weapons that have ammunition, and past the gauntlet.
    pub(crate) fn cycle_weapon(&mut self, direction: i32) {
        let steps_to = |weapon: &Weapon| ((weapon.raw() - self.selected.raw()) * direction - 1).rem_euclid(16);
        let next = self.usable_weapons().filter(|&weapon| weapon != Weapon::Gauntlet).min_by_key(steps_to);
        self.choose_weapon(next.unwrap_or(self.selected));
    }

    pub(crate) fn choose_best_weapon(&mut self) {
        let best = self.usable_weapons().rfind(|&weapon| weapon != Weapon::GrapplingHook);
        self.choose_weapon(best.unwrap_or(self.selected));
    }

    pub(crate) fn ammo_warning(&self) -> Option<AmmoWarning> {
        let guns = self.owned_weapons().filter(|weapon| !matches!(weapon, Weapon::Gauntlet | Weapon::GrapplingHook));
        let lasts = |weapon: Weapon| match self.player.ammo(weapon) {
            ..0 => LOW_AMMO,
            rounds => rounds.min(999) * self.level.weapons[weapon].refire.max(200),
        };
        match guns.map(lasts).reduce(|total, more| total + more)? {
            0 => Some(AmmoWarning::Out),
            ..LOW_AMMO => Some(AmmoWarning::Low),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn armed(weapons: &[(Weapon, i32)]) -> Cgame {
        let mut cgame = Cgame { selected: Weapon::Machinegun, ..Cgame::default() };
        for &(weapon, ammo) in weapons {
            cgame.player.give_weapon(Dialect::Baseq3, weapon);
            *cgame.player.ammo_mut(weapon) = ammo;
        }
        cgame
    }

    #[test]
    fn cycling_wraps_and_skips_the_gauntlet_and_the_empty() {
        let mut cgame = armed(&[
            (Weapon::Gauntlet, -1),
            (Weapon::Machinegun, 9),
            (Weapon::Shotgun, 0),
            (Weapon::Railgun, 1),
            (Weapon::Bfg, 1),
        ]);
        let chosen = [1, 1, 1, -1, -1].map(|direction| {
            cgame.cycle_weapon(direction);
            cgame.selected
        });
        assert_eq!(chosen, [Weapon::Railgun, Weapon::Bfg, Weapon::Machinegun, Weapon::Bfg, Weapon::Railgun]);
    }

    #[test]
    fn the_warning_goes_by_the_time_that_the_ammunition_lasts() {
        let warning = |bullets| armed(&[(Weapon::Gauntlet, -1), (Weapon::Machinegun, bullets)]).ammo_warning();
        assert_eq!([0, 24, 25, -1].map(warning), [Some(AmmoWarning::Out), Some(AmmoWarning::Low), None, None]);
    }
}
