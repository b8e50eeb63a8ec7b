//! Sounds and music.

use std::ptr;

use fragbox_abi::cgame::Channel;
use fragbox_abi::{EntityNum, Vec3};

use crate::sys::cgame as sys;
use crate::text::CText;

handle! {
    /// A WAV or Ogg file. Playing [`Sound::NONE`] does nothing.
    Sound
}

impl Sound {
    /// Loads a file.
    pub fn load(path: &str) -> Self {
        // SAFETY: it is a text.
        Self(unsafe { sys::register_sound(CText::new(path).as_ptr(), 0) })
    }

    /// Plays it at `origin`, or with `None` wherever the entity is [placed](place).
    pub fn play(self, origin: Option<Vec3>, entity: EntityNum, channel: Channel) {
        let origin = origin.as_ref().map_or(ptr::null(), ptr::from_ref);
        // SAFETY: the pointer is null, or to a live value.
        unsafe { sys::start_sound(origin, entity.raw(), channel as i32, self.0) }
    }

    /// Plays it in the listener's head.
    pub fn play_local(self, channel: Channel) {
        // SAFETY: it takes no pointer.
        unsafe { sys::start_local_sound(self.0, channel as i32) }
    }

    /// Makes it an entity's loop, until the next [`clear_loops`] that is not followed by this call.
    pub fn add_loop(self, entity: EntityNum, origin: Vec3, velocity: Vec3) {
        // SAFETY: the pointers are to live values.
        unsafe { sys::add_looping_sound(entity.raw(), &origin, &velocity, self.0) }
    }

    /// Makes it an entity's loop, until [`stop_loop`].
    pub fn add_lasting_loop(self, entity: EntityNum, origin: Vec3, velocity: Vec3) {
        // SAFETY: the pointers are to live values.
        unsafe { sys::add_lasting_sound(entity.raw(), &origin, &velocity, self.0) }
    }
}

/// Starts a frame's list of loops. With `lasting_too`, ends the lasting ones.
pub fn clear_loops(lasting_too: bool) {
    // SAFETY: it takes no pointer.
    unsafe { sys::clear_looping_sounds(lasting_too.into()) }
}

/// Ends an entity's loop.
pub fn stop_loop(entity: EntityNum) {
    // SAFETY: it takes no pointer.
    unsafe { sys::stop_looping_sound(entity.raw()) }
}

/// Says where an entity's sounds come from.
pub fn place(entity: EntityNum, origin: Vec3) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::update_entity_position(entity.raw(), &origin) }
}

/// Places the listener, once a frame. The sounds of its own entity come from no side.
pub fn listen(entity: EntityNum, origin: Vec3, axis: &[Vec3; 3], in_water: bool) {
    // SAFETY: the pointers are to live values.
    unsafe { sys::respatialize(entity.raw(), &origin, axis, in_water.into()) }
}

/// Plays `intro`, then repeats `repeat`, or `intro` if that is empty. An empty `intro` ends the music.
pub fn play_music(intro: &str, repeat: &str) {
    // SAFETY: two texts.
    unsafe { sys::start_music(CText::new(intro).as_ptr(), CText::new(repeat).as_ptr()) }
}
