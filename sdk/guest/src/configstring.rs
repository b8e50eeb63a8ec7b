//! The numbered strings of which every client has a copy. An index from 1024 up is a fault.

use crate::sys;
use crate::text::{self, CText};

/// Sets one. Clients are told only of a change.
pub fn set(index: usize, text: &str) {
    // SAFETY: it is a text.
    unsafe { sys::set_configstring(index as i32, CText::new(text).as_ptr()) }
}

/// Reads one.
pub fn get(index: usize) -> String {
    // SAFETY: the buffer and its size belong together.
    text::receive::<{ text::BIG }>(|out, size| unsafe { sys::get_configstring(index as i32, out, size) })
}
