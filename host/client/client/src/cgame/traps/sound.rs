//! Sounds and music.

use fragbox_abi::EntityNum;
use fragbox_abi::cgame::types::*;
use fragbox_module::Fault;

use super::{Guest, Host, Trap};
use crate::mixer::{Listener, Loop, Source};

fn entity_number(raw: i32) -> Trap<EntityNum> {
    EntityNum::new(raw).ok_or_else(|| Fault::bad_argument(format!("there is no entity {raw}")))
}

impl Host {
    pub(super) fn register_sound(&mut self, guest: Guest, path: Text, _compressed: i32) -> Trap<i32> {
        Ok(self.mixer.register(guest.memory().text(path)?, &self.content, &mut self.output))
    }

    pub(super) fn start_sound(
        &mut self,
        guest: Guest,
        origin: In<Vec3>,
        entity: i32,
        channel: i32,
        sound: i32,
    ) -> Trap {
        let source = match origin.0 {
            0 => Source { entity: entity_number(entity)?, origin: None },
            _ => Source {
                entity: EntityNum::new(entity).unwrap_or(EntityNum::WORLD),
                origin: Some(guest.memory().vector(origin)?),
            },
        };
        self.mixer.start(sound, source, channel);
        Ok(())
    }

    pub(super) fn start_local_sound(&mut self, _: Guest, sound: i32, channel: i32) -> Trap {
        self.mixer.start(sound, Source { entity: self.mixer.stage.listener.entity, origin: None }, channel);
        Ok(())
    }

    pub(super) fn clear_looping_sounds(&mut self, _: Guest, all: i32) -> Trap {
        self.mixer.loops.retain(|_, repeated| repeated.is_lasting && all == 0);
        Ok(())
    }

    fn add_loop(&mut self, guest: Guest, entity: i32, origin: In<Vec3>, repeated: Loop) -> Trap {
        self.mixer.loops.insert(entity_number(entity)?, repeated);
        self.update_entity_position(guest, entity, origin)
    }

    pub(super) fn add_looping_sound(
        &mut self,
        guest: Guest,
        entity: i32,
        origin: In<Vec3>,
        _velocity: In<Vec3>,
        sound: i32,
    ) -> Trap {
        self.add_loop(guest, entity, origin, Loop { sound, is_lasting: false })
    }

    pub(super) fn add_lasting_sound(
        &mut self,
        guest: Guest,
        entity: i32,
        origin: In<Vec3>,
        _velocity: In<Vec3>,
        sound: i32,
    ) -> Trap {
        self.add_loop(guest, entity, origin, Loop { sound, is_lasting: true })
    }

    pub(super) fn stop_looping_sound(&mut self, _: Guest, entity: i32) -> Trap {
        self.mixer.loops.remove(&entity_number(entity)?);
        Ok(())
    }

    pub(super) fn update_entity_position(&mut self, guest: Guest, entity: i32, origin: In<Vec3>) -> Trap {
        self.mixer.stage.positions[entity_number(entity)?.index()] = guest.memory().vector(origin)?;
        Ok(())
    }

    pub(super) fn respatialize(
        &mut self,
        guest: Guest,
        entity: i32,
        origin: In<Vec3>,
        axis: In<[Vec3; 3]>,
        _in_water: i32,
    ) -> Trap {
        let memory = guest.memory();
        let left = memory.read(axis)?[1].normalize_or_zero();
        self.mixer.stage.listener = Listener { entity: entity_number(entity)?, origin: memory.vector(origin)?, left };
        Ok(())
    }

    pub(super) fn start_music(&mut self, guest: Guest, intro: Text, repeat: Text) -> Trap {
        let memory = guest.memory();
        self.mixer.start_music([memory.text_or_empty(intro)?, memory.text_or_empty(repeat)?]);
        Ok(())
    }

    pub(super) fn stop_music(&mut self, _: Guest) -> Trap {
        self.mixer.start_music([&[]; 2]);
        Ok(())
    }
}
