//! The console.

use fragbox_abi::game::ExecWhen;

use crate::deferred::{self, Request};
use crate::sys;
use crate::text::CText;

/// Writes to the console, and to any rcon reply in progress. No newline is added; [`log!`](crate::log) adds one.
pub fn print(text: &str) {
    // SAFETY: it is a text.
    unsafe { sys::print(CText::readable(text).as_ptr()) }
}

/// Faults with a message, as a panic does.
pub fn error(message: &str) -> ! {
    // SAFETY: it is a text.
    unsafe { sys::error(CText::readable(message).as_ptr()) };
    std::process::abort()
}

/// Declines to start a level, for a reason that the operator can mend, such as a setting. The running match goes on.
pub fn decline_level(reason: &str) -> ! {
    error(&format!("{}{reason}", fragbox_abi::game::DECLINING))
}

/// Runs a line, with the module's rights, after all that is queued. `;` separates commands in it.
pub fn run(line: &str) {
    // SAFETY: it is a text.
    unsafe { sys::queue_command(CText::new(&format!("{line}\n")).as_ptr()) }
}

/// As [`run`], before all that is queued.
pub fn run_next(line: &str) {
    // SAFETY: it is a text.
    unsafe { sys::send_console_command(ExecWhen::Insert as i32, CText::new(line).as_ptr()) }
}

/// Runs one command as soon as the present handler has returned.
pub fn run_now(command: &str) {
    deferred::push(Request::RunNow(CText::new(command)));
}

/// Writes a line to the console, with the arguments of `println!`.
#[macro_export]
macro_rules! log {
    ($($format:tt)*) => {
        $crate::console::print(&::std::format!("{}\n", ::std::format_args!($($format)*)))
    };
}
