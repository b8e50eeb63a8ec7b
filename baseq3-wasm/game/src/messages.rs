//! Text for the players' screens.

use fragbox_guest::client;

use crate::prelude::*;
use crate::text::plain;

/// The host discards a command that is any longer.
pub(crate) const MAX_COMMAND: usize = 1022;

fn quoted(command: &str, text: &str, ending: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(plain).collect();
    let text: String = lines.join("\n").chars().take(MAX_COMMAND - 16).collect();
    format!("{command} \"{text}{ending}\"")
}

pub(crate) fn print_command(line: &str) -> String {
    quoted("print", line, "\n")
}

pub(crate) fn centre_command(text: &str) -> String {
    quoted("cp", text, "")
}

impl Game {
    /// Sends a command to a client's cgame. Bots have none.
    pub fn send(&self, client: ClientNum, command: &str) {
        if !self.clients[client].is_bot {
            client::send(client, command);
        }
    }

    /// Writes a line to a client's console.
    pub fn print(&self, client: ClientNum, line: &str) {
        self.send(client, &print_command(line));
    }

    /// Writes a line to every console.
    pub fn print_all(&self, line: &str) {
        client::broadcast(&print_command(line));
    }

    /// Shows text in the centre of a client's screen.
    pub fn centre_print(&self, client: ClientNum, text: &str) {
        self.clients[client].banner.covered_at.set(Some(self.server_time()));
        self.send(client, &centre_command(text));
    }

    /// Shows text in the centre of every screen.
    pub fn centre_print_all(&self, text: &str) {
        for client in self.clients.in_game() {
            self.clients[client].banner.covered_at.set(Some(self.server_time()));
        }
        client::broadcast(&centre_command(text));
    }
}
