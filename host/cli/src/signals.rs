//! Catching signals.

use std::mem::MaybeUninit;

use anyhow::{Context, Result};
use signal_hook::iterator::Signals;

/// Gives `caught` each of these signals as it comes, on another thread.
pub fn on(signals: &[i32], mut caught: impl FnMut(i32) + Send + 'static) -> Result<()> {
    let mut signals = Signals::new(signals).context("can't catch signals")?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || {
        for signal in signals.forever() {
            caught(signal);
        }
    })?;
    Ok(())
}

/// Whether this process was started with a signal ignored, as `nohup` leaves SIGHUP.
#[allow(unsafe_code, reason = "signal-hook cannot read a signal's disposition")]
pub fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action it only fills in the present one, and all zeros are a valid `sigaction` too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
