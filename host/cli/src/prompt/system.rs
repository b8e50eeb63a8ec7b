//! What the prompt asks of the terminal itself.
#![allow(unsafe_code, reason = "these calls are the system's, and rustyline does not offer them")]

use std::mem::MaybeUninit;

use libc::{STDIN_FILENO, STDOUT_FILENO};

/// The terminals on which rustyline edits nothing.
const INCAPABLE: [&str; 3] = ["dumb", "cons25", "emacs"];

/// The terminal's modes, which are put back on a drop. The editor cannot: it is still waiting for a key.
pub struct SavedModes(libc::termios);

impl SavedModes {
    /// `None` in a background job, which changing them would stop, and on a terminal that cannot move its cursor.
    pub fn of_foreground_terminal() -> Option<Self> {
        let mut modes = MaybeUninit::uninit();
        let is_capable =
            std::env::var_os("TERM").is_some_and(|name| !INCAPABLE.iter().any(|it| name.eq_ignore_ascii_case(it)));
        // SAFETY: the only pointer is to room for a `termios`, which is read only once `tcgetattr` has filled it.
        unsafe {
            let is_ours = is_capable && libc::tcgetpgrp(STDIN_FILENO) == libc::getpgrp();
            (is_ours && libc::tcgetattr(STDIN_FILENO, modes.as_mut_ptr()) == 0).then(|| Self(modes.assume_init()))
        }
    }
}

impl Drop for SavedModes {
    fn drop(&mut self) {
        // SAFETY: it only reads the `termios`.
        unsafe { libc::tcsetattr(STDIN_FILENO, libc::TCSANOW, &self.0) };
    }
}

/// Its width, and 80 if it names none, as rustyline takes it.
pub fn columns() -> usize {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request writes one `winsize`, or nothing.
    unsafe { libc::ioctl(STDOUT_FILENO, libc::TIOCGWINSZ, &mut size) };
    if size.ws_col == 0 { 80 } else { size.ws_col.into() }
}

/// A background job that reads its terminal is stopped, with its match. After this the read fails instead.
pub fn survive_reading_in_background() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGTTIN, libc::SIG_IGN) };
}
