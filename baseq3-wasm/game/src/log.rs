//! `games.log`, which admin bots and statistics tools parse.

use std::fmt::Display;

use fragbox_guest::{File, cvar};

use crate::prelude::*;

const RULE: &str = "------------------------------------------------------------";

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Log(Option<File>);

impl Game {
    /// Writes one line to the log and to the console, whatever line ends `line` holds.
    #[doc(alias = "G_LogPrintf")]
    pub fn log(&self, line: impl Display) {
        let mut line = line.to_string();
        line.retain(|char| !char.is_ascii_control());
        if self.settings.log_echo.get() {
            log!("{line}");
        }
        if let Some(file) = &self.log.0 {
            let now = self.server_time();
            let seconds = if self.is_openarena() { now } else { now - self.start_time } / 1000;
            // Parsers skip seven bytes, so from 1000 minutes on the stamp is cut short.
            let stamp = format!("{:3}:{:02} ", seconds / 60, seconds % 60);
            file.write_text(&format!("{stamp:.7}{line}\n"));
        }
    }

    /// As [`Game::log`], for the lines that only OpenArena writes.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: use `log`"]
    pub fn log_openarena(&self, line: impl Display) {
        if self.is_openarena() {
            self.log(line);
        }
    }

    pub(crate) fn open_log(&mut self) {
        let path = self.settings.log_file.get();
        if !path.is_empty() && self.game_type != GameType::SinglePlayer {
            self.log.0 = File::append(path);
            if self.log.0.is_none() {
                log!("WARNING: Couldn't open logfile: {path}");
            }
        }
        let serverinfo = cvar::serverinfo().to_string();
        self.log(RULE);
        self.log(format_args!("InitGame: {serverinfo}"));
        self.log_openarena(format_args!("Info: ServerInfo length: {} of 1024", serverinfo.chars().count()));
    }

    pub(crate) fn close_log(&mut self) {
        self.log("ShutdownGame:");
        self.log(RULE);
        if let Some(file) = self.log.0.take() {
            file.close();
        }
    }
}
