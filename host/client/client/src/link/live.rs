//! Playing on a server.

use std::time::Duration;

use bstr::BString;
use fragbox_assets::SearchPath;
use fragbox_connection::{Config, Connection, Dialect, Error, Event as ServerEvent, Stage};
use fragbox_console::{Cvars, Setting};
use fragbox_hosting::setup::BASE_FOLDER;
use fragbox_protocol::Info;
use fragbox_protocol::statics::{Offer, Page};

use super::Source;
use super::download::Downloads;
use super::recording::Recording;
use super::statics::Fetcher;
use crate::clock::ServerClock;
use crate::error::{CommandError, Failure, ServerError};
use crate::{Client, Event, content, settings};

/// A server that has given a slot and then says nothing readable for so long speaks the other framing.
const FRAMING_PATIENCE: Duration = Duration::from_secs(4);

pub(super) struct Live {
    pub connection: Connection,
    /// `None` for a local match.
    address: Option<String>,
    /// OpenArena and ioquake3 both call their protocol 71, so a wrong guess shows only after the handshake.
    other_dialect: Option<Dialect>,
    /// The connection's stage, and when it was reached.
    stage: (Stage, Duration),
    /// The server's last out-of-band text, which is how it refuses a client.
    last_print: BString,
    clock: ServerClock,
    statics: Fetcher,
    pub downloads: Downloads,
    pub recording: Option<Recording>,
}

fn seconds(cvars: &Cvars, setting: Setting<u64>) -> Duration {
    Duration::from_secs(setting.get(cvars).max(1))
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
        if self.connection.stage() == Stage::Loading
            && let Some(level) = self.connection.level()
        {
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

    fn check(&mut self, now: Duration, cvars: &Cvars) -> Result<(), Failure> {
        let waited = self.waited(now);
        let why = match (self.connection.error(), self.connection.stage()) {
            (Some(error), _) => ServerError::Closed(error.clone()),
            (_, Stage::Connecting) if waited > seconds(cvars, settings::CONNECT_TIMEOUT) => {
                match self.last_print.trim_ascii() {
                    [] => ServerError::Silent,
                    refusal => ServerError::Refuses(refusal.into()),
                }
            }
            (_, Stage::Connected | Stage::Primed) if waited > seconds(cvars, settings::TIMEOUT) => {
                ServerError::NeverAdmits
            }
            _ => return self.downloads.check(now, seconds(cvars, settings::TIMEOUT)),
        };
        let has_joined = self.connection.level().is_some_and(|level| level.snapshot().is_some());
        let server = self.name().to_owned();
        Err(if has_joined { Failure::Disconnected(server, why) } else { Failure::NotJoined(server, why) })
    }

    /// The dialect to try next, if the present one has proved wrong.
    fn better_dialect(&mut self, now: Duration) -> Option<Dialect> {
        let is_garbled =
            self.connection.error().is_some_and(|error| !matches!(error, Error::TimedOut | Error::Userinfo(_)));
        let is_silent = self.connection.stage() == Stage::Connected && self.waited(now) > FRAMING_PATIENCE;
        let is_refused = self.last_print.starts_with(b"Server uses protocol version");
        if self.connection.level().is_none() && (is_garbled || is_silent || is_refused) {
            self.other_dialect.take()
        } else {
            None
        }
    }
}

impl Client {
    pub(super) fn live(&mut self) -> Option<&mut Live> {
        if let Source::Live(live) = &mut self.link.as_mut()?.source { Some(live) } else { None }
    }

    pub(crate) fn has_server(&mut self) -> bool {
        self.live().is_some_and(|live| live.connection.stage() != Stage::Connecting)
    }

    #[doc(alias = "CL_Connect_f")]
    pub(crate) fn dial(&mut self, address: String) {
        self.leave();
        self.expect_server(Some(address.clone()));
        self.announce(Event::Dial(address));
    }

    pub(crate) fn expect_server(&mut self, address: Option<String>) {
        self.is_local = address.is_none();
        settings::SERVER_RUNNING.publish(&mut self.host.cvars, self.is_local);
        if address.is_some() {
            self.console.last_address.clone_from(&address);
        }
        self.open_link(Source::Awaited(address));
    }

    pub(crate) fn reconnect(&mut self) -> Result<(), CommandError> {
        self.dial(self.console.last_address.clone().ok_or(CommandError::NeverConnected)?);
        Ok(())
    }

    fn userinfo(&self) -> Info {
        let server = if self.is_local { None } else { self.console.last_address.as_deref() };
        settings::userinfo(&self.host.cvars, &self.identity.guid(server.unwrap_or_default()))
    }

    fn new_connection(&self, dialect: Dialect) -> Connection {
        let cvars = &self.host.cvars;
        let config = Config {
            dialect,
            userinfo: self.userinfo(),
            qport: self.identity.qport,
            nonce: self.identity.nonce,
            packet_interval: Duration::from_millis(1000 / settings::PACKETS_A_SECOND.get(cvars).clamp(15, 500) as u64),
            timeout: seconds(cvars, settings::TIMEOUT).max(seconds(cvars, settings::CONNECT_TIMEOUT) * 2),
        };
        Connection::new(config, self.now)
    }

    /// The way to the server is open.
    pub fn connect(&mut self, now: Duration) {
        self.now = self.now.max(now);
        let mut dialects = [Dialect::Ioquake3, Dialect::OpenArena];
        let legacy = settings::LEGACY_PROTOCOL.get(&self.host.cvars);
        if !self.is_local && (legacy == "71" || (legacy.is_empty() && BASE_FOLDER.get(&self.host.cvars) == "baseoa")) {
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
            last_print: BString::default(),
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
    #[doc(alias = "CL_PacketEvent")]
    pub fn handle_datagram(&mut self, now: Duration, datagram: &[u8]) {
        self.now = self.now.max(now);
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return };
        if let Some((page, entities)) = Page::parse_reply(datagram) {
            return live.statics.take_page(page, entities, &mut self.host.feed.statics);
        }
        live.connection.handle_datagram(self.now, datagram);
        while let Some(event) = self.live().and_then(|live| live.connection.poll_event()) {
            self.record(&event);
            if let Err(reason) = self.handle_live_event(event) {
                self.fail(reason);
            }
        }
    }

    fn handle_live_event(&mut self, event: ServerEvent) -> Result<(), Failure> {
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        match &event {
            ServerEvent::Print(text) if live.last_print == *text && live.connection.stage() == Stage::Connecting => {}
            ServerEvent::Print(text) => {
                self.host.output.write(crate::Source::Network, text);
                live.last_print = text.clone();
            }
            ServerEvent::Gamestate => {
                live.clock = ServerClock::default();
                live.statics = Fetcher::default();
            }
            ServerEvent::Snapshot(header) => live.clock.note_snapshot(self.now, header.server_time),
            ServerEvent::Download(step) => return self.take_download_step(step),
            ServerEvent::Command(words) => {
                if let Some(offer) = Offer::parse(words) {
                    live.statics.take_offer(offer, self.host.account.limits.memory_limit, &mut self.host.feed);
                    return Ok(());
                }
            }
            ServerEvent::Configstring(_) | ServerEvent::MapRestart => {}
        }
        self.handle_server_event(event)
    }

    pub(super) fn run_live(&mut self, length: Duration) -> Result<(), Failure> {
        let now = self.now;
        let tic = self.last_tic;
        let is_typing = self.is_typing() || !self.host.catcher.is_empty();
        if let Some(dialect) = self.live().and_then(|live| live.better_dialect(now)) {
            let connection = self.new_connection(dialect);
            let Some(live) = self.live() else { return Ok(()) };
            live.connection = connection;
            live.last_print.clear();
        }
        let Some(Source::Live(live)) = self.link.as_mut().map(|link| &mut link.source) else { return Ok(()) };
        let host = &mut self.host;
        for command in host.for_server.drain(..) {
            live.connection.send_command(command);
        }
        let time = (live.connection.stage() == Stage::Active)
            .then(|| live.clock.advance(tic, settings::TIME_NUDGE.get(&host.cvars)));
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
