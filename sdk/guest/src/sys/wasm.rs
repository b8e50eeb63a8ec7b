//! The back end of a real module.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;

use super::SharedArena;
use crate::console;
use crate::text::CText;

thread_local! {
    static PINNED: Cell<Option<SharedArena>> = const { Cell::new(None) };
    static REPLY: Cell<Option<CText>> = const { Cell::new(None) };
}

/// Prepares a fresh instance.
pub(crate) fn start() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.payload_as_str().unwrap_or("no message");
        match panic.location() {
            Some(place) => console::error(&format!("panicked at {place}: {message}")),
            None => console::error(&format!("panicked: {message}")),
        }
    }));
}

/// Takes the text of `println!`, `eprintln!` and `dbg!`, which the standard library throws away on this target.
///
/// `fragbox build`, `dev` and `pack` find it by this name, and point the library's `_print` and `_eprint` at it. So it
/// must keep their type.
#[unsafe(no_mangle)]
pub fn fragbox_print(text: std::fmt::Arguments) {
    console::print(&std::fmt::format(text));
}

/// Keeps the arena alive, since the host is about to be given its address.
pub(crate) fn pin(arena: &SharedArena) {
    PINNED.set(Some(arena.clone()));
}

/// The address of a text that outlives the call.
pub(crate) fn reply(text: &str) -> i32 {
    let text = CText::new(text);
    let address = text.as_ptr() as i32;
    REPLY.set(Some(text));
    address
}

/// The standard allocator, except that a failure says so; the standard library would only trap.
pub struct ReportingAllocator;

#[inline]
fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { report_failure(size) } else { block }
}

#[cold]
fn report_failure(size: usize) -> ! {
    let mut message = [0; 64];
    _ = write!(&mut message[..63], "an allocation of {size} bytes failed");
    // SAFETY: the last byte is still a NUL.
    unsafe { super::error(message.as_ptr()) };
    std::process::abort()
}

// SAFETY: every method hands its arguments to `System`, and gives back its answer.
unsafe impl GlobalAlloc for ReportingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
