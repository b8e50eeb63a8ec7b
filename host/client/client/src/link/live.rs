//! Playing on a server.

use std::time::Duration;

use bstr::{BString, ByteSlice};
use fragbox_assets::SearchPath;
use fragbox_connection::{Config, Connection, Dialect, Error, Event as Said, Stage};
use fragbox_console::Cvars;
use fragbox_protocol::Info;
use fragbox_protocol::statics::{Offer, Page};
use fragbox_sandbox::setup::publish;

use super::Source;
use super::download::Downloads;
use super::recording::Recording;
use super::statics::Fetcher;
use crate::clock::ServerClock;
use crate::{Client, Event, content, settings};

/// A server that has given a slot and then says nothing readable for so long speaks the other framing.
const FRAMING_PATIENCE: Duration = Duration::from_secs(4);

pub(super) struct Live {
    pub connection: Connection,
    /// `None` for a local match.
    address: Option<String>,
    /// OpenArena and ioquake3 both call their protocol 71, so a wrong guess shows only after the handshake.
    other_dialect: Option<Dialect>,
    stage: (Stage, Duration),
    /// The server's last out-of-band text, which is how it refuses a client.
    last_words: BString,
    clock: ServerClock,
    statics: Fetcher,
    pub downloads: Downloads,
    pub recording: Option<Recording>,
}

fn seconds(cvars: &Cvars, name: &str) -> Duration {
    Duration::from_secs(cvars.integer(name).max(1) as u64)
}

impl Live {
    fn name(&self) -> &str {
        self.address.as_deref().unwrap_or("the local match")
    }

    pub fn status(&self) -> Option<String> {
        self.downloads.status().or_else(|| match self.connection.stage() {
            Stage::Connecting | Stage::Connected => Some(format!("Connecting to {}...", self.name())),
            Stage::Loading => Some("Loading...".to_owned()),
            _ => None,
        })
    }

    pub fn finish_loading(&mut self, content: &SearchPath) {
        if let (Stage::Loading, Some(level)) = (self.connection.stage(), self.connection.level()) {
            self.connection.finish_loading(Some(content::claim(content, level)));
        }
    }

    /// How long it has been at its present stage.
    fn waited(&mut self, now: Duration) -> Duration {
        if self.stage.0 != self.connection.stage() {
            self.stage = (self.connection.stage(), now);
        }
        now.saturating_sub(self.stage.1)
    }

    fn check(&mut self, now: Duration, cvars: &Cvars) -> Result<(), String> {
        let waited = self.waited(now);
        let why = match (self.connection.error(), self.connection.stage()) {
            (Some(error), _) => error.to_string(),
            (_, Stage::Connecting) if waited > seconds(cvars, "cl_connectTimeout") => {
                match self.last_words.trim_ascii() {
                    [] => "there is no answer".to_owned(),
                    refusal => format!("it refuses: {}", refusal.as_bstr()),
                }
            }
            (_, Stage::Connected | Stage::Primed) if waited > seconds(cvars, "cl_timeout") => {
                "it does not let the client into the game".to_owned()
            }
            _ => return self.downloads.check(now, seconds(cvars, "cl_timeout")),
        };
        let has_joined = self.connection.level().is_some_and(|level| level.snapshot().is_some());
        Err(format!("{} {}: {why}", if has_joined { "disconnected from" } else { "can't join" }, self.name()))
    }

    /// The dialect to try next, if the present one has proved wrong.
    fn better_dialect(&mut self, now: Duration) -> Option<Dialect> {
        let is_garbled =
            self.connection.error().is_some_and(|error| !matches!(error, Error::TimedOut | Error::Userinfo(_)));
        let is_silent = self.connection.stage() == Stage::Connected && self.waited(now) > FRAMING_PATIENCE;
        let is_refused = self.last_words.starts_with(b"Server uses protocol version");
        self.other_dialect.take_if(|_| self.connection.level().is_none() && (is_garbled || is_silent || is_refused))
    }
}

impl Client {
    pub(super) fn live(&mut self) -> Option<&mut Live> {
        if let Source::Live(live) = &mut self.link.as_mut()?.source { Some(live) } else { None }
    }

    pub(crate) fn has_server(&mut self) -> bool {
        self.live().is_some_and(|live| live.connection.stage() != Stage::Connecting)
    }

    pub(crate) fn dial(&mut self, address: String) {
        self.leave();
        self.expect_server(Some(address.clone()));
        self.announce(Event::Dial(address));
    }

    pub(crate) fn expect_server(&mut self, address: Option<String>) {
        self.is_local = address.is_none();
        publish(&mut self.host.cvars, "sv_running", if self.is_local { "1" } else { "0" });
        self.console.last_address = address.clone().or(self.console.last_address.take());
        self.open_link(Source::Awaited(address));
    }

    pub(crate) fn reconnect(&mut self) -> Result<(), String> {
        self.dial(self.console.last_address.clone().ok_or("There has been no connect yet")?);
        Ok(())
    }

    fn userinfo(&self) -> Info {
        let server = self.console.last_address.as_deref().filter(|_| !self.is_local);
        settings::userinfo(&self.host.cvars, &self.identity.guid(server.unwrap_or_default()))
    }

    fn new_connection(&self, dialect: Dialect) -> Connection {
        let cvars = &self.host.cvars;
        let config = Config {
            dialect,
            userinfo: self.userinfo(),
            qport: self.identity.qport,
            nonce: self.identity.nonce,
            packet_interval: Duration::from_millis(1000 / cvars.integer("cl_maxpackets").clamp(15, 500) as u64),
            timeout: seconds(cvars, "cl_timeout").max(seconds(cvars, "cl_connectTimeout") * 2),
        };
        Connection::new(config, self.now)
    }

    /// The way to the server is open.
    pub fn connect(&mut self, now: Duration) {
        self.now = self.now.max(now);
        let mut dialects = [Dialect::Ioquake3, Dialect::OpenArena];
        let legacy = self.cvar("com_legacyprotocol");
        if !self.is_local && (legacy == "71" || (legacy.is_empty() && self.cvar("com_basegame") == "baseoa")) {
            dialects.reverse();
        }
        let connection = self.new_connection(dialects[0]);
        let Some(link) = &mut self.link else { return };
        let Source::Awaited(address) = &mut link.source else { return };
        link.source = Source::Live(Box::new(Live {
            connection,
            address: address.take(),
            other_dialect: Some(dialects[1]),
            stage: (Stage::Connecting, self.now),
            last_words: BString::default(),
            clock: ServerClock::default(),
            statics: Fetcher::default(),
            downloads: Downloads::default(),
            recording: None,
        }));
    }

    pub(super) fn hang_up(&mut self) {
        _ = self.stop_recording();
        let now = self.now;
        let Some(live) = self.live() else { return };
        live.connection.disconnect();
        let goodbyes: Vec<_> = std::iter::from_fn(|| live.connection.poll_datagram(now)).collect();
        self.outbox.extend(goodbyes);
    }

    pub(crate) fn update_userinfo(&mut self) {
        let userinfo = self.userinfo();
        if let Some(live) = self.live() {
            live.connection.replace_userinfo(userinfo);
        }
    }

    pub(crate) fn adjust_clock(&mut self) {
        let now = self.now;
        if let Some(live) = self.live() {
            live.clock.adjust(now);
        }
    }

    /// Takes a datagram from the server.
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        self.now = self.now.max(now);
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return };
        if let Some((page, entities)) = Page::parse_reply(datagram) {
            return live.statics.take_page(page, entities, &mut self.host.feed.statics);
        }
        live.connection.handle_datagram(self.now, datagram);
        while let Some(said) = self.live().and_then(|live| live.connection.poll_event()) {
            self.record(&said);
            self.hear_live(said).unwrap_or_else(|reason| self.fail(reason));
        }
    }

    fn hear_live(&mut self, said: Said) -> Result<(), String> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        match &said {
            Said::Print(text) if live.last_words == *text && live.connection.stage() == Stage::Connecting => {}
            Said::Print(text) => {
                self.host.output.write(text);
                live.last_words = text.clone();
            }
            Said::Gamestate => (live.clock, live.statics) = Default::default(),
            Said::Snapshot(header) => live.clock.note_snapshot(self.now, header.server_time),
            Said::Download(step) => return self.take_download_step(step),
            Said::Command(words) => {
                if let Some(offer) = Offer::parse(words) {
                    live.statics.take_offer(offer, self.host.limits.memory_limit, &mut self.host.feed);
                    return Ok(());
                }
            }
            Said::Configstring(_) | Said::MapRestart => {}
        }
        self.hear(said)
    }

    pub(super) fn run_live(&mut self, length: Duration) -> Result<(), String> {
        let (now, tic, is_typing) = (self.now, self.last_tic, self.is_typing() || !self.host.catcher.is_empty());
        if let Some(dialect) = self.live().and_then(|live| live.better_dialect(now)) {
            let connection = self.new_connection(dialect);
            let Some(live) = self.live() else { return Ok(()) };
            (live.connection, live.last_words) = (connection, BString::default());
        }
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let host = &mut self.host;
        host.for_server.drain(..).for_each(|command| live.connection.send_command(command));
        let time = (live.connection.stage() == Stage::Active)
            .then(|| live.clock.advance(tic, host.cvars.integer("cl_timeNudge")));
        let usercmd = host.input.usercmd(time.unwrap_or(0), length, is_typing, &host.cvars);
        if time.is_some() {
            host.feed.push_usercmd(now, usercmd);
            live.connection.send_usercmd(usercmd);
        }
        // A tic that is run late sends what it would have sent on time, so that no usercmd is crowded out.
        self.outbox.extend(std::iter::from_fn(|| live.connection.poll_datagram(tic)));
        self.outbox.extend(live.statics.requests(now, host.feed.statics.len()));
        live.check(now, &host.cvars)?;
        if let Some(time) = time {
            self.set_level_time(time);
        }
        Ok(())
    }
}
