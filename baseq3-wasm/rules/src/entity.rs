//! Typed access to what clients are sent of an entity.

use fragbox_abi::{EntityNum, EntityState, PlayerState};

use crate::prelude::*;
use crate::things::{Holster, ThingSet};
use crate::{EntityFlags, Event, MoveType, TrajectoryKind, Weapon};

/// At this health or less, a body bursts.
pub const GIB_HEALTH: i32 = -40;

numbered! {
    /// How the cgame treats an entity. A temporary entity's kind is `Events` plus its event.
    EntityKind {
        General, Player, Item, Missile, Mover, Beam, Portal, Speaker, PushTrigger, TeleportTrigger, Invisible, Grapple,
        Team, Events,
    }
}

extension! {
    /// The fields of an [`EntityState`] as the game's own types.
    EntityStateExt for EntityState {
        /// What it is; `Events` for every temporary entity.
        fn kind(&self) -> EntityKind { EntityKind::from_raw(self.kind).unwrap_or(EntityKind::Events) }
        /// Sets what it is.
        fn set_kind(&mut self, kind: EntityKind) { self.kind = kind.raw() }
        /// The event that a temporary entity stands for.
        fn temporary_event(&self) -> Option<Event> { Event::from_field(self.kind.checked_sub(EntityKind::Events.raw())?) }
        /// Makes it a temporary entity.
        fn set_temporary_event(&mut self, event: Event) { self.kind = EntityKind::Events.raw() + event.raw() }
        /// Its flags.
        fn flags(&self) -> EntityFlags { EntityFlags::from_bits_retain(self.flags) }
        /// Sets or clears some of them.
        fn set_flag(&mut self, flag: EntityFlags, on: bool) {
            self.flags = if on { self.flags | flag.bits() } else { self.flags & !flag.bits() };
        }
        /// Its present event.
        fn event(&self) -> Option<Event> { Event::from_field(self.event) }
        /// Raises an event. A player's events go into the player state instead.
        fn add_event(&mut self, event: Event, parm: i32) {
            self.event = event.after(self.event);
            self.event_parm = parm;
        }
        /// The weapon that it holds or came from.
        fn weapon(&self) -> Weapon { Weapon::from_raw(self.weapon).unwrap_or_default() }
        /// The new weapons that a player has in their slots, or the new things that any other entity stands in for.
        fn things(&self) -> ThingSet { ThingSet::from_bits(self.time2) }
        /// Sets those.
        fn set_things(&mut self, things: ThingSet) { self.time2 = things.bits() }
        /// What it stands on.
        fn ground(&self) -> Option<EntityNum> {
            EntityNum::new(self.ground_entity).filter(|&ground| ground != EntityNum::NONE)
        }

        /// Fills in the entity that other clients see of a player, and moves the player's oldest unshown event to it.
        /// The server passes `snap`, which drops the fractions, since whole numbers take fewer bits to send.
        #[doc(alias = "BG_PlayerStateToEntityState")]
        fn show_player(&mut self, player: &mut PlayerState, snap: bool) {
            let unseen = matches!(player.move_type(), MoveType::Intermission | MoveType::Spectator);
            self.set_kind(if unseen || player.health() <= GIB_HEALTH { EntityKind::Invisible } else { EntityKind::Player });
            self.number = player.client_num;
self.client_num = player.client_num;

            self.pos.set_kind(TrajectoryKind::Interpolate);
            self.pos.base = if snap { crate::math::snap(player.origin) } else { player.origin };
            self.pos.delta = player.velocity;
            self.apos.set_kind(TrajectoryKind::Interpolate);
            self.apos.base = if snap { crate::math::snap(player.view_angles) } else { player.view_angles };
            self.angles2.y = player.movement_dir as f32;
            self.legs_anim = player.legs_anim;
self.torso_anim = player.torso_anim;

            self.flags = player.flags;
            self.set_flag(EntityFlags::DEAD, player.health() <= 0);
            if player.external_event != 0 {
                self.event = player.external_event;
self.event_parm = player.external_event_parm;
            } else if let Some((event, parm)) = player.take_unshown_event() {
                self.event = event;
                self.event_parm = parm;
            }

            self.weapon = player.weapon;
            self.ground_entity = player.ground_entity;
            self.powerups = player.powerup_mask();
            self.loop_sound = player.loop_sound;
            self.generic1 = player.generic1;
            self.set_things(Holster::of(player).in_slots);
        }
        /// After [`show_player`](Self::show_player), lets clients carry the player on from `time` for 50 ms.
        fn extrapolate_from(&mut self, time: i32) {
            self.pos.set_kind(TrajectoryKind::LinearStop);
            self.pos.time = time;
self.pos.duration = 50;
        }
    }
}
