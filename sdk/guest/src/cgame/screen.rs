//! Drawing in two dimensions, in pixels from the top left.

use super::Shader;
use crate::sys::cgame as sys;

/// All of a texture, for [`draw`].
pub const WHOLE: [f32; 4] = [0.0, 0.0, 1.0, 1.0];

/// The width and height. They change with the window, so ask in every frame.
pub fn size() -> [i32; 2] {
    let mut size = [0; 2];
    // SAFETY: the pointer is to a live value.
    unsafe { sys::screen_size(&mut size) };
    size
}

/// The red, green, blue and alpha of the pictures that follow.
pub fn set_colour(colour: [f32; 4]) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::set_colour(&colour) }
}

/// Fills a rectangle with the part of a shader between two corners. The shader `white` always exists.
pub fn draw([x, y, width, height]: [f32; 4], [s1, t1, s2, t2]: [f32; 4], shader: Shader) {
    // SAFETY: it takes no pointer.
    unsafe { sys::draw_picture(x, y, width, height, s1, t1, s2, t2, shader.0) }
}

/// While the level loads, shows what has been drawn since the last picture. A frame is shown without it.
pub fn present() {
    // SAFETY: it takes no pointer, and the slot answers the nested call itself.
    unsafe { sys::update_screen() }
}
