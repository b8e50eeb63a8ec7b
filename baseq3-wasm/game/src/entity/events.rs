//! Telling clients of things that happen once.

use baseq3_rules::{EVENT_LIFETIME, TeamSound};
use fragbox_guest::SharedEntity;

use crate::prelude::*;

impl Game {
    /// Raises an event on an entity or a player.
    #[doc(alias = "G_AddEvent")]
    pub fn add_event(&mut self, number: EntityNum, event: Event, parm: i32) {
        match number.client() {
            Some(client) => self.tables[client].add_external_event(event, parm, self.time),
            None => self.tables[number].state.add_event(event, parm),
        }
        self.keep_event(number);
    }

    /// Leaves an entity's present event on it for long enough that every client sees it.
    pub(crate) fn keep_event(&mut self, number: EntityNum) {
        self.entities[number].event_at = Some(self.time);
    }

    /// Raises an event at a place, for those who can see it. `describe` fills in the event's payload.
    ///
    /// Nothing happens if the world is full, or if the dialect's cgame would not know the event.
    #[doc(alias = "G_TempEntity")]
    pub fn event_at(&mut self, origin: Vec3, event: Event, describe: impl FnOnce(&mut SharedEntity)) {
        if !event.exists_in(self.dialect) {
            return;
        }
        let Some(number) = self.spawn_entity(Kind::Event, math::snap(origin)) else { return };
        self.tables[number].state.set_temporary_event(event);
        let things = self.cause().things();
        self.tables[number].state.set_things(things);
        describe(&mut self.tables[number]);
        self.keep_event(number);
        self.tables.link(number);
    }

    /// Raises an event for every client, wherever they are.
    pub fn global_event(&mut self, origin: Vec3, event: Event, parm: i32) {
        self.event_at(origin, event, |entity| {
            entity.state.event_parm = parm;
            entity.shared.sv_flags |= SvFlags::BROADCAST;
        });
    }

    /// Has the announcer speak.
    pub fn announce(&mut self, origin: Vec3, sound: TeamSound) {
        self.global_event(origin, Event::GlobalTeamSound, sound.raw());
    }

    /// Ends an entity with an event, as a missile ends with its explosion.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `show_explosion` and `free_entity`"]
    pub fn end_with_event(&mut self, number: EntityNum, event: Event, parm: i32) {
        let entity = &mut self.entities[number];
        entity.kind = Kind::Event;
        entity.think_at = None;
        entity.takes_damage = false;
        self.tables[number].state.set_kind(EntityKind::General);
        self.tables[number].shared.contents = Contents::empty();
        self.add_event(number, event, parm);
        self.tables.link(number);
    }

    pub(super) fn expire_event(&mut self, number: EntityNum) {
        let now = self.time;
        if self.entities[number].event_at.take_if(|&mut raised_at| now - raised_at > EVENT_LIFETIME).is_none() {
            return;
        }
        self.tables[number].state.event = 0;
        if let Some(client) = number.client() {
            self.tables[client].external_event = 0;
        } else if matches!(self.entities[number].kind, Kind::Event) {
            self.free_entity(number);
        }
    }
}
