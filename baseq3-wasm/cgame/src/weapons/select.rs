//! Choosing a weapon.

use baseq3_rules::things::{Arm, Holster};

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

    /// The weapon that is in one of the viewer's slots.
    pub(crate) fn arm_in(&self, slot: Weapon) -> Arm {
        let new = self.things.for_slot(Holster::of(&self.player).in_slots, slot).next();
        Arm { slot, new: new.map(|(thing, _)| thing) }
    }

    /// The viewer's weapons in order, each stock one before the new ones that share its slot.
    pub(crate) fn owned_arms(&self) -> Vec<Arm> {
        let holster = Holster::of(&self.player);
        let mut arms = Vec::new();
        for slot in self.owned_weapons() {
            if self.arm_in(slot).new.is_none_or(|thing| holster.covering.contains(thing)) {
                arms.push(Arm { slot, new: None });
            }
            arms.extend(self.things.for_slot(holster.owned, slot).map(|(thing, _)| Arm { slot, new: Some(thing) }));
        }
        arms
    }

    /// Of a weapon that is not in its slot, only the game knows.
    pub(crate) fn is_empty(&self, arm: Arm) -> bool {
        arm == self.arm_in(arm.slot) && self.player.ammo(arm.slot) == 0
    }

    pub(crate) fn selected_arm(&self) -> Arm {
        self.wanted_arm.unwrap_or_else(|| self.arm_in(self.selected))
    }

    /// The `weapon` for the commands to come.
    pub(crate) fn weapon_to_ask_for(&mut self) -> u8 {
        let is_pending =
            |arm: &Arm| arm.slot == self.selected && *arm != self.arm_in(arm.slot) && self.owned_arms().contains(arm);
        self.wanted_arm = self.wanted_arm.filter(is_pending);
        self.wanted_arm.map_or(self.selected as u8, Arm::to_command)
    }

    /// Switches to a weapon, or to the new one that is in its slot, and shows the choice.
    pub fn choose_weapon(&mut self, weapon: Weapon) {
        self.selected = weapon;
        self.wanted_arm = None;
        self.hud.weapon_chosen = self.now();
    }

    /// With `None` it only shows the present choice.
    fn choose_arm(&mut self, arm: Option<Arm>) {
        let arm = arm.unwrap_or_else(|| self.selected_arm());
        self.choose_weapon(arm.slot);
        self.wanted_arm = Some(arm);
    }

    /// Asking again for the slot that is chosen goes through the weapons that share it.
    pub(crate) fn ask_for_weapon(&mut self, number: i32) {
        let arms = self.owned_arms().into_iter().filter(|arm| arm.slot.raw() == number);
        let present = self.selected_arm();
        self.choose_arm(if present.slot.raw() == number {
            arms.min_by_key(|&arm| (arm <= present, arm))
        } else {
            arms.map(|arm| self.arm_in(arm.slot)).next()
        });
    }

    /// Goes up or down the weapons that have ammunition, and past the gauntlet.
    pub(crate) fn cycle_weapon(&mut self, direction: i32) {
        let gauntlet = Arm { slot: Weapon::Gauntlet, new: None };
        let usable = self.owned_arms().into_iter().filter(|&arm| arm != gauntlet && !self.is_empty(arm));
        let present = self.selected_arm();
        self.choose_arm(if direction > 0 {
            usable.min_by_key(|&arm| (arm <= present, arm))
        } else {
            usable.max_by_key(|&arm| (arm < present, arm))
        });
    }

    pub(crate) fn choose_best_weapon(&mut self) {
        let best =
            self.owned_weapons().rfind(|&weapon| weapon != Weapon::GrapplingHook && self.player.ammo(weapon) != 0);
        self.choose_weapon(best.unwrap_or(self.selected));
    }

    pub(crate) fn ammo_warning(&self) -> Option<AmmoWarning> {
        // There is none to be fetched.
        if self.level.switches.fixed_loadout {
            return None;
        }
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
