//! The bytes that come with a call or from a trap, and those that a module answers with.

use crate::{sys, text};

/// What came with the present call, until a trap leaves something else.
pub fn bytes() -> Vec<u8> {
    // SAFETY: the pointer and the length are one slice's.
    let copy = |buffer: &mut [u8]| unsafe { sys::payload(buffer.as_mut_ptr(), buffer.len() as i32) } as usize;
    let mut bytes = vec![0; 256];
    let length = copy(&mut bytes);
    let is_whole = length <= bytes.len();
    bytes.resize(length, 0);
    if !is_whole {
        copy(&mut bytes);
    }
    bytes
}

/// The same, with a `char` for each byte.
pub fn text() -> String {
    text::decode(&bytes())
}

/// Answers the present call.
pub fn reply(bytes: &[u8]) {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { sys::set_reply(bytes.as_ptr(), bytes.len() as i32) }
}
