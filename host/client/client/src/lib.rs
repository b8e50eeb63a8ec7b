//! One player's side of a match: console, input, connection or demo, and the cgame with its traps.
//!
//! A [`Client`] touches no socket and no window. Datagrams, keys and time go in; datagrams and [`Event`]s come out;
//! pictures and sounds go to a [`Screen`] and to [`Speakers`].
//!
//! Its loop is: hand in what has arrived, [`Client::tick`], send, and if that ran a tic, [`Client::draw`].

mod archive;
mod cgame;
mod clock;
mod commands;
mod console;
mod content;
mod devices;
mod error;
mod feed;
mod frame;
mod host;
mod identity;
mod input;
mod link;
mod mixer;
mod settings;
mod startup;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bstr::{BStr, BString};
pub use cgame::{CompileJob, Compiled};
pub use devices::{DeviceError, Light, Mix, Screen, Speakers, Voice};
pub use error::StartError;
pub use fragbox_console::{Level, Printed, Source};
pub use fragbox_hosting::{Choice, Clock, CountingClock, LoadError};
use fragbox_storage::Storage;
pub use frame::Show;
pub use input::Key;
pub use startup::{Config, Devices, Setup};

/// What a client asks of whoever runs it.
pub enum Event {
    /// Console text. It may hold any bytes, since servers and modules write into it.
    Output(Printed),
    /// Open a way to this server, then call [`Client::connect`] or [`Client::fail`].
    Dial(String),
    /// Start a server with these console commands, then do the same.
    StartMatch(Vec<BString>),
    /// A line for that server's console.
    MatchCommand(BString),
    /// Once the last datagrams are sent, the way to the server can be closed, and a local match stopped.
    HungUp,
    /// Run this off the client's thread, and give the result to [`Client::handle_compiled`].
    Compile(CompileJob),
    /// The player is in the game, or a demo has begun.
    Entered,
    /// The game has ended, or could not begin, for a reason that has been printed.
    Failed(String),
    /// The player wants to go. The configuration has been saved.
    Quit,
}

/// One player. Times are measured from any fixed moment, and never go back.
pub struct Client {
    host: host::Host,
    cgame: cgame::Cgame,
    scanner: content::ContentScanner,
    storage: Arc<dyn Storage>,
    link: Option<link::Link>,
    /// Whether the server is one that this client started.
    is_local: bool,
    console: console::Console,
    archive: archive::Archive,
    /// The rest of a command line that began with `connect`, `demo` or `map`.
    after_entering: Vec<BString>,
    /// Where to save the next picture.
    screenshot: Option<std::path::PathBuf>,
    events: VecDeque<Event>,
    outbox: VecDeque<Vec<u8>>,
    identity: identity::Identity,
    now: Duration,
    last_tic: Duration,
}

impl Client {
    /// The next datagram for the server.
    pub fn poll_datagram(&mut self) -> Option<Vec<u8>> {
        self.outbox.pop_front()
    }

    pub fn poll_event(&mut self) -> Option<Event> {
        self.flush_output();
        self.events.pop_front()
    }

    /// Takes a console line, as if the player had typed it.
    pub fn handle_console(&mut self, line: &[u8]) {
        self.host.queue_line(line);
    }

    /// Adds text from elsewhere to the console.
    pub fn print(&mut self, text: &[u8]) {
        self.host.output.write(Source::Console, text);
    }

    /// Adds a line from elsewhere, such as a local match, and keeps its level and source.
    pub fn relay_line(&mut self, level: Level, source: Source, line: &[u8]) {
        match level {
            // A module's text, which may hold any bytes, has this level.
            Level::Info => self.host.output.write(source, &[line, b"\n"].concat()),
            _ => self.host.output.report(level, source, BStr::new(line)),
        }
    }

    /// Empty if there is no such cvar.
    pub fn cvar(&self, name: &str) -> &BStr {
        self.host.cvars.text(name)
    }

    /// A cvar's value; 0 if there is no such cvar.
    pub fn number(&self, name: &str) -> f32 {
        fragbox_console::leading_float(self.cvar(name))
    }

    /// The window has a new size.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.host.screen.resize(size);
        self.cgame.resized_at = self.now;
    }

    fn say(&mut self, line: impl std::fmt::Display) {
        self.host.output.line(line);
    }

    fn flush_output(&mut self) {
        for printed in self.host.output.take() {
            self.console.scrollback.write(&printed.text, self.now);
            self.events.push_back(Event::Output(printed));
        }
    }

    /// Keeps an event behind the text that led to it.
    fn announce(&mut self, event: Event) {
        self.flush_output();
        self.events.push_back(event);
    }
}
