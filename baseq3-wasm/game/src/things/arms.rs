//! The new weapons that players carry, and their taking turns in a slot.

use baseq3_rules::things::{Arm, Holster, MAX_WEAPONS, ThingNum};
use baseq3_rules::{Animation, MAX_AMMO, WeaponState};

use super::{NewThing, Role};
use crate::prelude::*;

/// What the game alone knows of a player's new weapons.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Stash {
    /// For each of them, the rounds that are not in the slot: its own while it waits, and its stand-in's while it is
    /// in there. -1 never runs out.
    rounds: [i32; MAX_WEAPONS],
    /// A copy, since `give ammo` and its like write over the player's.
    holster: Holster,
}

impl Game {
    /// Gives a living player a new weapon, and sets its ammunition; -1 never runs out. It takes its slot at once, and
    /// the player keeps whatever was there, to switch back to.
    pub fn give_new_weapon(&mut self, client: ClientNum, weapon: &NewWeapon, rounds: i32) {
        if let Some(weapon) = weapon.register(self) {
            self.grant(client, weapon, |_| rounds);
        }
    }

    /// Takes a new weapon and its ammunition away.
    pub fn take_new_weapon(&mut self, client: ClientNum, weapon: &NewWeapon) {
        if let Some(weapon) = self.resources.things.number_of(weapon.class) {
            self.revoke(client, weapon);
        }
    }

    /// A player's rounds for a new weapon; `None` if they lack it.
    pub fn rounds_for(&self, client: ClientNum, weapon: &NewWeapon) -> Option<i32> {
        self.rounds_of(client, self.resources.things.number_of(weapon.class)?)
    }

    /// Adds to those, up to 200, without a change of weapon. Returns whether the player had a use for them.
    pub fn add_rounds(&mut self, client: ClientNum, weapon: &NewWeapon, rounds: i32) -> bool {
        let Some(weapon) = self.resources.things.number_of(weapon.class) else { return false };
        let Some(held) = self.rounds_of(client, weapon).filter(|held| (0..MAX_AMMO).contains(held)) else {
            return false;
        };
        let total = held.saturating_add(rounds).clamp(0, MAX_AMMO);
        match self.resources.things.slot(weapon) {
            Some(slot) if self.new_weapon_in(client, slot) == Some(weapon) => {
                *self.tables[client].ammo_mut(slot) = total
            }
            _ => self.stash(client).rounds[weapon.index()] = total,
        }
        true
    }

    /// Whether a player has a new weapon in hand.
    pub fn holds(&self, client: ClientNum, weapon: &NewWeapon) -> bool {
        let in_hand = self.new_weapon_in(client, self.tables[client].weapon());
        in_hand.is_some_and(|in_hand| self.resources.things.class(in_hand) == weapon.class)
    }

    /// The numbers of what a player has in a slot: a new weapon's own, or else those of the [rules](Rules::weapons).
    pub fn weapon_stats(&self, client: ClientNum, slot: Weapon) -> WeaponStats {
        match self.new_weapon_in(client, slot).and_then(|weapon| self.resources.things.role(weapon)) {
            Some(Role::Weapon { table, .. }) => table[slot],
            _ => self.rules.weapons[slot],
        }
    }

    pub(crate) fn new_weapon_in(&self, client: ClientNum, slot: Weapon) -> Option<ThingNum> {
        self.holster(client).in_slots.iter().find(|&weapon| self.resources.things.slot(weapon) == Some(slot))
    }

    pub(crate) fn rounds_of(&self, client: ClientNum, weapon: ThingNum) -> Option<i32> {
        let (holster, things) = (self.holster(client), &self.resources.things);
        if holster.in_slots.contains(weapon) {
            return Some(self.rounds_in(client, things.slot(weapon)?));
        }
        things.stashes.get(&client).filter(|_| holster.owned.contains(weapon)).map(|stash| stash.rounds[weapon.index()])
    }

    fn rounds_in(&self, client: ClientNum, slot: Weapon) -> i32 {
        if self.clients[client].life.endless_weapons & slot.bit() != 0 { -1 } else { self.tables[client].ammo(slot) }
    }

    fn stash(&mut self, client: ClientNum) -> &mut Stash {
        self.resources.things.stashes.entry(client).or_default()
    }

    fn holster(&self, client: ClientNum) -> Holster {
        let copy = || self.resources.things.stashes.get(&client).map(|stash| stash.holster);
        Holster::read(&self.tables[client]).or_else(copy).unwrap_or_default()
    }

    fn set_holster(&mut self, client: ClientNum, holster: Holster) {
        holster.store(&mut self.tables[client]);
        self.stash(client).holster = holster;
    }

    fn change_holster(&mut self, client: ClientNum, change: impl FnOnce(&mut Holster)) {
        let mut holster = self.holster(client);
        change(&mut holster);
        self.set_holster(client, holster);
    }

    /// Gives a new weapon and puts it in its slot. `rounds` makes its ammunition from what the player had for it.
    pub(crate) fn grant(&mut self, client: ClientNum, weapon: ThingNum, rounds: impl FnOnce(i32) -> i32) {
        let Some(slot) = self.resources.things.slot(weapon).filter(|_| self.is_alive(client)) else { return };
        let rounds = rounds(self.rounds_of(client, weapon).unwrap_or(0));
        self.change_holster(client, |holster| holster.owned.set(weapon, true));
        self.switch_to(client, Arm { slot, new: Some(weapon) });
        if let Some(mut player) = self.player_mut(client) {
            player.give_weapon(slot, rounds);
        }
    }

    fn revoke(&mut self, client: ClientNum, weapon: ThingNum) {
        let Some(slot) = self.resources.things.slot(weapon).filter(|_| self.is_alive(client)) else { return };
        if self.new_weapon_in(client, slot) == Some(weapon) {
            let other = self.arms_for(client, slot).find(|&(arm, _)| arm.new != Some(weapon));
            self.switch_to(client, other.map_or(Arm { slot, new: None }, |(arm, _)| arm));
        }
        self.change_holster(client, |holster| holster.owned.set(weapon, false));
        let is_empty_handed =
            self.tables[client].weapon() == slot && !self.tables[client].has_weapon(self.dialect, slot);
        if is_empty_handed && let Some(mut player) = self.player_mut(client) {
            player.raise_best_weapon();
        }
    }

    pub(super) fn take_from_everybody(&mut self, weapon: ThingNum) {
        for client in self.living() {
            if self.holster(client).owned.contains(weapon) {
                self.revoke(client, weapon);
            }
        }
    }

    /// The weapons that a player has for a slot, each with its rounds.
    fn arms_for(&self, client: ClientNum, slot: Weapon) -> impl Iterator<Item = (Arm, i32)> + use<> {
        let (holster, things) = (self.holster(client), &self.resources.things);
        let stock = match (self.new_weapon_in(client, slot), things.stashes.get(&client)) {
            (Some(weapon), Some(stash)) => holster.covering.contains(weapon).then(|| stash.rounds[weapon.index()]),
            _ => self.tables[client].has_weapon(self.dialect, slot).then(|| self.rounds_in(client, slot)),
        };
        let new = holster.owned.iter().filter(|&weapon| things.slot(weapon) == Some(slot));
        let new = new.filter_map(|weapon| Some((Some(weapon), self.rounds_of(client, weapon)?)));
        let arms: Vec<_> = stock.map(|rounds| (None, rounds)).into_iter().chain(new).collect();
        arms.into_iter().map(move |(new, rounds)| (Arm { slot, new }, rounds))
    }

    /// Moves a new weapon into its slot or out of it, in exchange for the stand-in.
    fn exchange(&mut self, client: ClientNum, slot: Weapon, weapon: ThingNum) {
        let mut holster = self.holster(client);
        let goes_in = !holster.in_slots.contains(weapon);
        let is_slot_filled = goes_in || holster.covering.contains(weapon);
        holster.covering.set(weapon, goes_in && self.tables[client].has_weapon(self.dialect, slot));
        holster.in_slots.set(weapon, goes_in);
        self.set_holster(client, holster);

        let leaving = self.rounds_in(client, slot);
        let arriving = std::mem::replace(&mut self.stash(client).rounds[weapon.index()], leaving);
        if let Some(mut player) = self.player_mut(client) {
            player.give_weapon(slot, arriving);
        }
        if !is_slot_filled {
            *self.tables[client].stat_mut(self.dialect, Stat::Weapons) &= !slot.bit();
        }
    }

    /// Returns whether that was a change.
    fn put_in_slot(&mut self, client: ClientNum, arm: Arm) -> bool {
        let present = self.new_weapon_in(client, arm.slot);
        if present == arm.new {
            return false;
        }
        for weapon in present.into_iter().chain(arm.new) {
            self.exchange(client, arm.slot, weapon);
        }
        true
    }

    /// The same. If the slot is in hand, that takes as long as any change of weapon.
    pub(crate) fn switch_to(&mut self, client: ClientNum, arm: Arm) {
        let WeaponStats { lower_time, raise_time, .. } = self.rules.weapons[arm.slot];
        let is_change = self.put_in_slot(client, arm);
        let player = &mut self.tables[client];
        if is_change && player.weapon() == arm.slot && player.weapon_state() != WeaponState::Dropping {
            player.set_weapon_state(WeaponState::Raising);
            player.weapon_time = player.weapon_time.max(lower_time + raise_time);
            player.restart_torso(Animation::TorsoRaise);
        }
    }

    /// Does something to a stock weapon or its ammunition, whichever weapon is in its slot.
    pub(crate) fn with_stock_weapon(&mut self, client: ClientNum, slot: Weapon, act: impl FnOnce(&mut Game)) {
        let new = self.new_weapon_in(client, slot);
        self.put_in_slot(client, Arm { slot, new: None });
        act(self);
        self.put_in_slot(client, Arm { slot, new });
    }

    /// Once a frame: gives a player the weapon that their cgame asks for in a slot.
    pub(crate) fn update_slots(&mut self, client: ClientNum) {
        let holster = self.holster(client);
        if holster.owned.is_empty() || !self.is_alive(client) {
            self.resources.things.stashes.remove(&client);
            return;
        }
        self.set_holster(client, holster);
        for weapon in holster.owned.iter() {
            // A mod that takes a weapon away takes all that share its slot.
            if !self
                .resources
                .things
                .slot(weapon)
                .is_some_and(|slot| self.tables[client].has_weapon(self.dialect, slot))
            {
                self.change_holster(client, |holster| {
                    for part in [&mut holster.owned, &mut holster.in_slots, &mut holster.covering] {
                        part.set(weapon, false);
                    }
                });
            }
        }
        if let Some(wanted) = Arm::from_command(self.clients[client].input.weapon)
            && self.arms_for(client, wanted.slot).any(|(arm, _)| arm == wanted)
        {
            self.switch_to(client, wanted);
        }
    }

    /// A player has fired what is in a slot. The move has timed that as the stand-in's shot, which this puts right.
    pub(crate) fn time_shot(&mut self, client: ClientNum, slot: Weapon) {
        let player = &self.tables[client];
        let rate = match player.rune(self.dialect) {
            Some(Powerup::Scout) => 1.5,
            Some(Powerup::AmmoRegen) => 1.3,
            _ if player.has_powerup(Powerup::Haste) => 1.3,
            _ => 1.0,
        };
        let [own, timed] = [self.weapon_stats(client, slot), self.rules.weapons[slot]];
        let wait = |stats: WeaponStats| (f64::from(stats.refire) / rate) as i32;
        self.tables[client].weapon_time += wait(own) - wait(timed);
    }

    /// Switches an empty slot to another of its weapons, which is a stock client's only way to that.
    pub(crate) fn refill_slot(&mut self, client: ClientNum, slot: Weapon) {
        if self.tables[client].ammo(slot) == 0
            && self.is_alive(client)
            && let Some((arm, _)) = self.arms_for(client, slot).find(|&(_, rounds)| rounds != 0)
        {
            self.switch_to(client, arm);
        }
    }
}
