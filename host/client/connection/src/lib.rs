//! One connection to a server, as a state machine: datagrams and time go in, datagrams and events come out.
//!
//! It behaves as a stock client does, and closes with an [`Error`] on anything that would make one drop. It draws
//! nothing and loads nothing: after [`Event::Gamestate`] the caller does that, then calls
//! [`Connection::finish_loading`].
#![warn(missing_docs)]

mod config;
pub mod demo;
mod error;
mod established;
mod handshake;
mod level;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::UserCmd;
use fragbox_protocol::{Download, Info, SnapshotHeader, Words, oob};

pub use config::{Config, Dialect, PakChecksums};
pub use error::Error;
use established::Established;
use handshake::Handshake;
pub use level::Level;

/// How far a client has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// It is asking for a challenge, or for a slot.
    Connecting,
    /// It has a slot, and waits for a gamestate.
    Connected,
    /// It has a gamestate, and waits for [`Connection::finish_loading`].
    Loading,
    /// It waits for its first snapshot in the game.
    Primed,
    /// It is in the game.
    Active,
    /// It has left, or [failed](Connection::error).
    Closed,
}

/// Something that the server has said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// An out-of-band text: why it refuses to connect, or its answer to `rcon`.
    Print(BString),
    /// There is a new [`Level`] to load.
    Gamestate,
    /// This configstring has changed.
    Configstring(usize),
    /// The level has started again, with no new gamestate.
    MapRestart,
    /// A command for the cgame.
    Command(Words),
    /// There is a new [snapshot](Level::snapshot) of the game. The commands that came with it precede it.
    Snapshot(SnapshotHeader),
    /// The next step of a [download](Connection::download). Blocks come once each, in order.
    Download(Download),
}

#[derive(Debug)]
enum Link {
    Handshake(Handshake),
    Open(Box<Established>),
}

/// A client. Each `now` is the time since any fixed moment.
#[derive(Debug)]
pub struct Connection {
    config: Config,
    link: Link,
    events: VecDeque<Event>,
    last_heard: Duration,
    next_send: Duration,
    /// `Ok` if it left of its own accord.
    outcome: Option<Result<(), Error>>,
}

impl Connection {
    /// Starts to connect.
    pub fn new(config: Config, now: Duration) -> Self {
        let link = Link::Handshake(Handshake::default());
        Self { config, link, events: VecDeque::new(), last_heard: now, next_send: now, outcome: None }
    }

    /// How far it has come.
    pub fn stage(&self) -> Stage {
        match &self.link {
            _ if self.outcome.is_some() => Stage::Closed,
            Link::Handshake(_) => Stage::Connecting,
            Link::Open(connection) => connection.level().map_or(Stage::Connected, Level::stage),
        }
    }

    /// Why it closed, unless it is open or left of its own accord.
    pub fn error(&self) -> Option<&Error> {
        self.outcome.as_ref()?.as_ref().err()
    }

    /// What it knows of the map being played.
    pub fn level(&self) -> Option<&Level> {
        match &self.link {
            Link::Handshake(_) => None,
            Link::Open(connection) => connection.level(),
        }
    }

    /// Takes a datagram from the server.
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        if self.outcome.is_some() {
            return;
        }
        match (oob::words(datagram), &mut self.link) {
            (Some(words), _) if words.word(0).eq_ignore_ascii_case(b"print") => {
                self.events.push_back(Event::Print(oob::after_first_line(datagram).unwrap_or_default().into()));
            }
            (Some(words), Link::Handshake(handshake)) => {
                let step = handshake.handle_reply(&self.config, &words);
                if step != handshake::Step::Ignored {
                    self.last_heard = now;
                    self.next_send = now;
                }
                if let handshake::Step::Accepted(framing, challenge) = step {
                    self.link = Link::Open(Box::new(Established::new(framing, challenge, self.config.qport)));
                }
            }
            (None, Link::Open(connection)) => match connection.handle_datagram(now, datagram, &mut self.events) {
                Ok(true) => {
                    self.last_heard = now;
                    // The server sends no more of a file until it hears of the last blocks.
                    if matches!(self.events.back(), Some(Event::Download(_))) {
                        self.next_send = now;
                    }
                }
                Ok(false) => {}
                Err(error) => self.close(Err(error)),
            },
            _ => {}
        }
    }

    /// The next datagram that is due. Call it until it gives `None`, and at least every packet interval.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<Vec<u8>> {
        if now.saturating_sub(self.last_heard) > self.config.timeout {
            self.close(Err(Error::TimedOut));
        }
        let due = now >= self.next_send && self.outcome.is_none();
        if due {
            self.next_send = now + self.send_interval();
        }
        match &mut self.link {
            Link::Handshake(handshake) if due => match handshake.request(&self.config) {
                Ok(request) => Some(request),
                Err(error) => {
                    self.close(Err(error.into()));
                    None
                }
            },
            Link::Handshake(_) => None,
            Link::Open(connection) => {
                if due {
                    connection.send_message();
                }
                connection.poll_datagram()
            }
        }
    }

    /// The next thing that the server has said.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Says that the level is loaded, and from which pk3s. A pure server accepts no `None`.
    pub fn finish_loading(&mut self, paks: Option<PakChecksums>) {
        self.next_send = Duration::ZERO;
        self.with_connection(|connection| connection.finish_loading(paks.unwrap_or_default()));
    }

    /// Asks for a pk3, as `GAME/NAME.pk3`, in place of loading. It comes as [`Event::Download`]s.
    pub fn download(&mut self, name: &str) {
        self.next_send = Duration::ZERO;
        self.with_connection(|connection| connection.start_download(name));
    }

    /// Says that there is no more to download. The server answers with a fresh gamestate.
    pub fn finish_downloads(&mut self) {
        self.next_send = Duration::ZERO;
        self.send_command("donedl");
    }

    /// Queues a reliable command. Before the client has a slot, it is discarded.
    pub fn send_command(&mut self, text: impl AsRef<[u8]>) {
        self.with_connection(|connection| connection.queue_command(text.as_ref()));
    }

    /// Changes one key of the userinfo, and tells the server.
    pub fn set_userinfo(&mut self, key: &str, value: impl AsRef<[u8]>) -> Result<(), Error> {
        self.config.userinfo.set(key, value)?;
        self.send_userinfo();
        Ok(())
    }

    /// Replaces the whole userinfo, and tells the server if that changes it.
    pub fn replace_userinfo(&mut self, userinfo: Info) {
        if userinfo != self.config.userinfo {
            self.config.userinfo = userinfo;
            self.send_userinfo();
        }
    }

    fn send_userinfo(&mut self) {
        self.send_command([b"userinfo \"", self.config.userinfo.as_ref(), b"\""].concat());
    }

    /// Queues input for the next two messages. Outside the game, it is discarded.
    pub fn send_usercmd(&mut self, usercmd: UserCmd) {
        if let Link::Open(connection) = &mut self.link {
            connection.queue_usercmd(usercmd);
        }
    }

    /// Leaves. [`poll_datagram`](Self::poll_datagram) still gives the datagrams that say so.
    pub fn disconnect(&mut self) {
        self.close(Ok(()));
    }

    fn with_connection(&mut self, act: impl FnOnce(&mut Established) -> Result<(), Error>) {
        if self.outcome.is_none()
            && let Link::Open(connection) = &mut self.link
            && let Err(error) = act(connection)
        {
            self.close(Err(error));
        }
    }

    fn close(&mut self, outcome: Result<(), Error>) {
        if self.outcome.is_none()
            && let Link::Open(connection) = &mut self.link
        {
            connection.say_goodbye();
        }
        self.outcome.get_or_insert(outcome);
    }

    fn send_interval(&self) -> Duration {
        match self.stage() {
            Stage::Connecting => Duration::from_secs(3),
            Stage::Connected | Stage::Loading => Duration::from_secs(1),
            _ => self.config.packet_interval.max(Duration::from_millis(1)),
        }
    }
}
