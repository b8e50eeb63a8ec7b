//! The player's keys, mouse and console. Keys have Quake III's numbers; a letter's is its lower-case ASCII.

use fragbox_abi::cgame::Catcher;

use crate::sys::cgame as sys;
use crate::text::CText;

/// The weapon for the usercmds to come, and a factor for the mouse, as when zoomed.
pub fn select(weapon: u8, sensitivity: f32) {
    // SAFETY: it takes no pointer.
    unsafe { sys::set_usercmd_value(weapon.into(), sensitivity) }
}

/// Offers a console command's name for completion.
pub fn add_command(name: &str) {
    // SAFETY: it is a text.
    unsafe { sys::add_command(CText::new(name).as_ptr()) }
}

/// Whether a key is held.
pub fn is_down(key: i32) -> bool {
    // SAFETY: it takes no pointer.
    unsafe { sys::key_is_down(key) != 0 }
}

/// A key that is bound to exactly this text.
pub fn key_for(binding: &str) -> Option<i32> {
    // SAFETY: it is a text.
    Some(unsafe { sys::key_for(CText::new(binding).as_ptr()) }).filter(|&key| key >= 0)
}

/// Takes the keys and the mouse from the bindings, or gives them back. Escape always takes them away.
pub fn catch_keys(catch: bool) {
    let catcher = if catch { Catcher::CGAME } else { Catcher::empty() };
    // SAFETY: it takes no pointer.
    unsafe { sys::set_catcher(catcher.bits() as i32) }
}
