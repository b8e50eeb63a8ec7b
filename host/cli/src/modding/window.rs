//! The `fragbox-client` of `fragbox dev --play`.

use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{env, thread};

use anyhow::{Context, Result};
use fragbox_native::log::{Level, Source};
use serde::Deserialize;

use crate::runner::Control;

/// Dropping it ends the client.
pub struct Window(Child);

/// A line of the client's log.
#[derive(Deserialize)]
struct Entry {
    level: String,
    source: String,
    message: String,
}

impl Window {
    /// Starts the client that lies beside this program. What it says of swaps and faults goes to the match's console.
    pub fn open(arguments: &[OsString], control: Control) -> Result<Self> {
        let program = env::current_exe()?.with_file_name("fragbox-client");
        let mut command = Command::new(&program);
        command.arg("--log-format=json").args(arguments).stdin(Stdio::null()).stdout(Stdio::piped());
        let mut client = command.spawn().with_context(|| format!("can't start {}", program.display()))?;
        let log = BufReader::new(client.stdout.take().expect("it was asked for"));
        thread::spawn(move || {
            for entry in log.lines().map_while(Result::ok).filter_map(|line| serde_json::from_str(&line).ok()) {
                relay(&entry, &control);
            }
        });
        Ok(Self(client))
    }
}

/// The rest stays in the client's own console, since its obituaries would scroll a compile error away.
fn relay(Entry { level, source, message }: &Entry, control: &Control) {
    let is_error = level == "error";
    if is_error || *source == Source::Swap.to_string() {
        control.report(if is_error { Level::Error } else { Level::Info }, Source::Host, format!("client: {message}"));
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
