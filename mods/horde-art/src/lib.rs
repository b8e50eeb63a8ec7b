//! Makes the horde mod's models, icons and sounds.

mod flak;
mod monsters;

use fragbox_artgen::Art;

/// Every file, with its path in the game's folder.
pub fn files() -> Vec<(String, Vec<u8>)> {
    let mut art = Art::for_mod();
    monsters::add(&mut art);
    flak::add(&mut art);
    art.into_files("horde")
}
