//! Keeps the mods' text in the centre of the screen, where a stock client shows each message for three seconds.

use std::cell::Cell;

use crate::messages::centre_command;
use crate::prelude::*;

const ASKED_EVERY: i32 = 250;
const RENEWED_AFTER: i32 = 2000;

/// What is in the centre of one client's screen. Its times are on the server's clock.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Banner {
    text: String,
    sent_at: Option<i32>,
    /// When an ordinary message last took its place. It is a `Cell` so that printing needs only `&Game`.
    pub covered_at: Cell<Option<i32>>,
}

impl Game {
    pub(crate) fn update_banners(&mut self, elapsed: i32) {
        let now = self.server_time();
        if now / ASKED_EVERY == (now - elapsed) / ASKED_EVERY || self.phase.is_intermission() {
            return;
        }
        for client in self.clients.in_game() {
            let record = &self.clients[client];
            if !record.is_bot && !self.within_server_time(RENEWED_AFTER, record.banner.covered_at.get()) {
                self.update_banner(client);
            }
        }
    }

    fn update_banner(&mut self, client: ClientNum) {
        let mut lines = Vec::new();
        self.show_mods(|running| lines.extend(running.banner(self, client)));
        let text = lines.join("\n");
        let shown = std::mem::take(&mut self.clients[client].banner);
        let old_text = if shown.covered_at.get().is_some() { "" } else { &shown.text };
        let is_due = text != old_text || (!text.is_empty() && !self.within_server_time(RENEWED_AFTER, shown.sent_at));
        if is_due {
            self.send(client, &centre_command(&text));
        }
        let sent_at = if is_due { Some(self.server_time()) } else { shown.sent_at };
        self.clients[client].banner = Banner { text, sent_at, ..Banner::default() };
    }
}
