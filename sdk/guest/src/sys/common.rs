//! The traps that a game and a cgame both have, so that the console, cvars, files and state serve either.
//!
//! A module reaches only its own half's table, so the linker leaves the other half's imports out.

use std::cell::Cell;

use fragbox_abi::game::ExecWhen;
use fragbox_abi::{CalendarTime, VmCvar};

use super::{cgame, game};

thread_local! {
    static SELECTED: Cell<Option<&'static Half>> = const { Cell::new(None) };
}

impl Half {
    /// Says whose call is in progress.
    pub(crate) fn select(&'static self) {
        SELECTED.set(Some(self));
    }
}

fn selected() -> &'static Half {
    SELECTED.get().expect("the host can be reached only during a call; in a test, use the testkit")
}

macro_rules! common {
    ($($name:ident($($param:ident: $kind:ty),*) $(-> $result:ty)?;)*) => {
        pub(crate) struct Half {
            $($name: unsafe fn($($kind),*) $(-> $result)?,)*
            queue_command: unsafe fn(*const u8),
        }

        // SAFETY: these are called only through the functions below, whose callers vouch for the pointers.
        pub(crate) static GAME: Half = unsafe {
            Half {
                $($name: |$($param),*| game::$name($($param),*),)*
                queue_command: |text| game::send_console_command(ExecWhen::Append as i32, text),
            }
        };

        // SAFETY: as above.
        pub(crate) static CGAME: Half = unsafe {
            Half {
                $($name: |$($param),*| cgame::$name($($param),*),)*
                queue_command: |text| cgame::send_console_command(text),
            }
        };

        $(pub(crate) unsafe fn $name($($param: $kind),*) $(-> $result)? {
            // SAFETY: the caller vouches for the pointers.
            unsafe { (selected().$name)($($param),*) }
        })*
    };
}

common! {
    print(text: *const u8);
    error(text: *const u8);
    milliseconds() -> i32;
    real_time(out: *mut CalendarTime) -> i32;
    cvar_register(cvar: *mut VmCvar, name: *const u8, default: *const u8, flags: u32);
    cvar_update(cvar: *mut VmCvar);
    cvar_set(name: *const u8, value: *const u8);
    cvar_string(name: *const u8, out: *mut u8, size: i32);
    argc() -> i32;
    argv(index: i32, out: *mut u8, size: i32);
    file_open(path: *const u8, handle: *mut i32, mode: i32) -> i32;
    file_read(out: *mut u8, length: i32, handle: i32);
    file_write(data: *const u8, length: i32, handle: i32);
    file_close(handle: i32);
    file_finish(handle: i32) -> i32;
    save_state(data: *const u8, length: i32);
    load_state(out: *mut u8, size: i32) -> i32;
}

pub(crate) unsafe fn queue_command(text: *const u8) {
    // SAFETY: the caller vouches for the text.
    unsafe { (selected().queue_command)(text) }
}
