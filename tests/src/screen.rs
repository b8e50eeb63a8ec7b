//! An X server of a test's own.

use std::path::Path;
use std::process::Command;

use crate::{Process, words};

/// Xvfb, at 640 by 480.
pub struct Screen {
    /// The value for `DISPLAY`.
    pub display: String,
    _server: Process,
}

impl Screen {
    /// Starts one.
    pub fn start() -> Self {
        // With only an abstract socket, the display is private to the network namespace.
        let arguments = words("-displayfd 1 -screen 0 640x480x24 -nolisten tcp -nolisten unix -noreset");
        let mut server = Process::spawn(Command::new("Xvfb").args(arguments));
        let number = |server: &mut Process| server.output().lines().find_map(|line| line.parse::<u32>().ok());
        Self { display: format!(":{}", server.wait_until("name its display", number)), _server: server }
    }

    #[track_caller]
    fn run(&self, command: &mut Command) {
        let (status, output) = Process::spawn(command.env("DISPLAY", &self.display)).finish();
        assert!(status.success(), "{command:?}: {output}");
    }

    /// Writes what it shows to a file.
    pub fn save(&self, file: &Path) {
        self.run(Command::new("import").args(["-silent", "-window", "root"]).arg(file));
    }

    /// Presses keys and moves the mouse, as xdotool's arguments say.
    pub fn xdotool(&self, actions: &str) {
        self.run(Command::new("xdotool").args(words(actions)));
    }
}
