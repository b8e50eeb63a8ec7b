//! Typed access to a player's state and commands.

use fragbox_abi::{EntityNum, PlayerState, UserCmd, Vec3};

use crate::math::{angle_to_short, short_to_angle};
use crate::things::SLOT_BITS;
use crate::{
    Animation, Buttons, Dialect, EntityFlags, Event, Holdable, Item, ItemKind, MoveFlags, Persistent, Powerup, Stat,
    Team, Weapon, WeaponState,
};

numbered! {
    /// How a player moves. From `Dead` on, input moves nothing.
    MoveType { Normal, Noclip, Spectator, Dead, Freeze, Intermission, SinglePlayerIntermission, }
}

extension! {
    /// The fields of a [`PlayerState`] as the game's own types. A number out of range reads as the default.
    PlayerStateExt for PlayerState {
        /// How the player moves.
        fn move_type(&self) -> MoveType { MoveType::from_raw(self.pm_type).unwrap_or_default() }
        /// Sets how the player moves.
        fn set_move_type(&mut self, move_type: MoveType) { self.pm_type = move_type.raw() }
        /// The movement's flags.
        fn move_flags(&self) -> MoveFlags { MoveFlags::from_bits_retain(self.pm_flags) }
        /// Sets or clears some of them.
        fn set_move_flag(&mut self, flag: MoveFlags, on: bool) {
            self.pm_flags = if on { self.pm_flags | flag.bits() } else { self.pm_flags & !flag.bits() };
        }
        /// Starts the movement's timer, which clears `flag` when it runs out.
        fn start_move_timer(&mut self, flag: MoveFlags, millis: i32) {
            self.set_move_flag(flag, true);
            self.pm_time = millis;
        }
        /// The flags of the player's entity.
        fn entity_flags(&self) -> EntityFlags { EntityFlags::from_bits_retain(self.flags) }
        /// Sets or clears some of them.
        fn set_entity_flag(&mut self, flag: EntityFlags, on: bool) {
            self.flags = if on { self.flags | flag.bits() } else { self.flags & !flag.bits() };
        }
        /// Tells clients not to interpolate from the last position.
        fn mark_teleported(&mut self) { self.flags ^= EntityFlags::TELEPORT_BIT.bits() }
        /// What the player stands on.
        fn ground(&self) -> Option<EntityNum> {
            EntityNum::new(self.ground_entity).filter(|&ground| ground != EntityNum::NONE)
        }
        /// Sets what the player stands on.
        fn set_ground(&mut self, ground: Option<EntityNum>) { self.ground_entity = ground.unwrap_or(EntityNum::NONE).raw() }
        /// Where the player looks from.
        fn eye(&self) -> Vec3 { self.origin + Vec3::Z * self.view_height as f32 }
        /// Turns the view, given the angles in the player's latest command.
        #[doc(alias = "SetClientViewAngle")]
        fn set_view_angles(&mut self, angles: Vec3, command: &UserCmd) {
            self.delta_angles = [0, 1, 2].map(|axis| angle_to_short(angles[axis]).wrapping_sub(command.angles[axis]));
            self.view_angles = angles;
        }

        /// A number that a respawn resets.
        fn stat(&self, dialect: Dialect, stat: Stat) -> i32 { self.stats[stat.index(dialect)] }
        /// The same, to change it.
        fn stat_mut(&mut self, dialect: Dialect, stat: Stat) -> &mut i32 { &mut self.stats[stat.index(dialect)] }
        /// A number that outlasts a respawn.
        fn persistent(&self, slot: Persistent) -> i32 { self.persistent[slot.index()] }
        /// The same, to change it.
        fn persistent_mut(&mut self, slot: Persistent) -> &mut i32 { &mut self.persistent[slot.index()] }
        /// [`Stat::Health`], whose slot is the same in both dialects.
        fn health(&self) -> i32 { self.stats[Stat::Health as usize] }
        /// Sets it.
        fn set_health(&mut self, health: i32) { self.stats[Stat::Health as usize] = health }
        /// [`Stat::MaxHealth`].
        fn max_health(&self, dialect: Dialect) -> i32 { self.stat(dialect, Stat::MaxHealth) }
        /// [`Stat::Armor`].
        fn armor(&self, dialect: Dialect) -> i32 { self.stat(dialect, Stat::Armor) }
        /// [`Persistent::Team`].
        fn team(&self) -> Team { Team::from_raw(self.persistent(Persistent::Team)).unwrap_or_default() }
        /// The holdable in hand.
        fn holdable(&self) -> Option<Holdable> {
            match Item::from_raw(self.stats[Stat::HoldableItem as usize])?.kind() {
                ItemKind::Holdable(holdable) => Some(holdable),
                _ => None,
            }
        }
        /// Gives a holdable, or takes it away.
        fn set_holdable(&mut self, holdable: Option<Holdable>) {
            let item = holdable.and_then(|holdable| Item::of_kind(ItemKind::Holdable(holdable)));
            self.stats[Stat::HoldableItem as usize] = item.map_or(0, Item::raw);
        }
        /// The rune held.
        fn rune(&self, dialect: Dialect) -> Option<Powerup> { Item::from_raw(self.stat(dialect, Stat::Rune))?.powerup() }

        /// The weapon in hand.
        fn weapon(&self) -> Weapon { Weapon::from_raw(self.weapon).unwrap_or_default() }
        /// Puts a weapon in hand at once.
        fn set_weapon(&mut self, weapon: Weapon) { self.weapon = weapon.raw() }
        /// What that weapon is doing.
        fn weapon_state(&self) -> WeaponState { WeaponState::from_raw(self.weapon_state).unwrap_or_default() }
        /// Sets what it is doing.
        fn set_weapon_state(&mut self, state: WeaponState) { self.weapon_state = state.raw() }
        /// Whether the player owns a weapon.
        fn has_weapon(&self, dialect: Dialect, weapon: Weapon) -> bool { self.stat(dialect, Stat::Weapons) & weapon.bit() != 0 }
        /// Gives a weapon, without ammunition.
        fn give_weapon(&mut self, dialect: Dialect, weapon: Weapon) { *self.stat_mut(dialect, Stat::Weapons) |= weapon.bit() }
        /// The ammunition for a weapon; -1 never runs out.
        fn ammo(&self, weapon: Weapon) -> i32 { self.ammo[weapon.index()] }
        /// The same, to change it.
        fn ammo_mut(&mut self, weapon: Weapon) -> &mut i32 { &mut self.ammo[weapon.index()] }

        /// Whether the player has a powerup, flag or rune.
        fn has_powerup(&self, powerup: Powerup) -> bool { self.powerup_end(powerup) != 0 }
        /// When a powerup ends; 0 if the player lacks it.
        fn powerup_end(&self, powerup: Powerup) -> i32 { self.powerups[powerup.index()] }
        /// Sets when it ends: 0 takes it away, and a flag has `i32::MAX`.
        fn set_powerup_end(&mut self, powerup: Powerup, end: i32) { self.powerups[powerup.index()] = end }
        /// A bit for each powerup that the player has.
        fn powerup_mask(&self) -> i32 {
            self.powerups.iter().enumerate().fold(0, |mask, (slot, &end)| mask | i32::from(end != 0) << slot)
        }
        /// The flag that the player carries.
        fn carried_flag(&self) -> Option<Powerup> { Powerup::FLAGS.into_iter().find(|&flag| self.has_powerup(flag)) }

        /// Starts an animation of the legs from its first frame.
        fn restart_legs(&mut self, animation: Animation) { self.legs_anim = animation.after(self.legs_anim) }
        /// Starts an animation of the torso from its first frame.
        fn restart_torso(&mut self, animation: Animation) { self.torso_anim = animation.after(self.torso_anim) }

        /// Raises an event that the player's own client raises too.
        ///
        /// The player state holds only the last two, so a client that misses more than that loses some.
        #[doc(alias = "BG_AddPredictableEventToPlayerstate")]
        fn add_predictable_event(&mut self, event: Event, parm: i32) {
            let slot = (self.event_sequence & 1) as usize;
            self.events[slot] = event.raw();
self.event_parms[slot] = parm;
            self.event_sequence = self.event_sequence.wrapping_add(1);
        }
        /// Raises an event that the player's own client cannot foresee.
        fn add_external_event(&mut self, event: Event, parm: i32, now: i32) {
            self.external_event = event.after(self.external_event);
            self.external_event_parm = parm;
self.external_event_time = now;
        }
        /// The predictable events since `event_sequence` was `sequence`, with their parameters. Only two are kept.
        fn events_since(&self, sequence: i32) -> impl Iterator<Item = (Event, i32)> + 'static {
            let (events, parms, end) = (self.events, self.event_parms, self.event_sequence);
            (sequence.max(end.saturating_sub(2))..end).filter_map(move |number| {
                let slot = (number & 1) as usize;
                Some((Event::from_raw(events[slot])?, parms[slot]))
            })
        }
        /// Takes the oldest predictable event that others have not been shown, as an entity's `event` and `event_parm`.
        fn take_unshown_event(&mut self) -> Option<(i32, i32)> {
            let number = self.entity_event_sequence.max(self.event_sequence.saturating_sub(2));
            if number >= self.event_sequence {
                return None;
            }
            self.entity_event_sequence = number + 1;
            let slot = (number & 1) as usize;
            Some((Event::from_raw(self.events[slot])?.numbered(number), self.event_parms[slot]))
        }
    }
}

extension! {
    /// The fields of a [`UserCmd`] as the game's own types.
    UserCmdExt for UserCmd {
        /// The buttons held.
        fn buttons(&self) -> Buttons { Buttons::from_bits_retain(self.buttons) }
        /// Sets the buttons held.
        fn set_buttons(&mut self, buttons: Buttons) { self.buttons = buttons.bits() }
        /// The weapon wanted, if the number is that of one.
        fn weapon(&self) -> Option<Weapon> { Weapon::from_raw((self.weapon & SLOT_BITS).into()) }
        /// Asks for a weapon.
        fn set_weapon(&mut self, weapon: Weapon) { self.weapon = weapon as u8 }
        /// The view, in degrees, that this command gives the player, before the pitch is limited.
        fn view_angles(&self, player: &PlayerState) -> Vec3 {
            Vec3::from([0, 1, 2].map(|axis| short_to_angle(self.angles[axis].wrapping_add(player.delta_angles[axis]) as i16)))
        }
        /// Sets the angles that give the player this view.
        fn aim(&mut self, view: Vec3, player: &PlayerState) {
            self.angles = [0, 1, 2].map(|axis| angle_to_short(view[axis]).wrapping_sub(player.delta_angles[axis]) & 0xffff);
        }
    }
}
