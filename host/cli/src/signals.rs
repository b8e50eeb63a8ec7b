//! Catching signals.

use anyhow::{Context, Result};
use signal_hook::iterator::Signals;

/// Gives `caught` each of these signals as it comes, on another thread.
pub fn on(signals: &[i32], caught: impl FnMut(i32) + Send + 'static) -> Result<()> {
    let mut signals = Signals::new(signals).context("can't catch signals")?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || signals.forever().for_each(caught))?;
    Ok(())
}
