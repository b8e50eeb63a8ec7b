//! Where the match comes from, a server or a demo, and the way from its gamestate into the game.

mod demo;
mod download;
mod live;
mod recording;
mod statics;

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::cgame::{Catcher, CgameCall};
use fragbox_connection::{Event as ServerEvent, Level};
use fragbox_console::ModuleName;
use fragbox_hosting::disk::Disk;
use fragbox_hosting::setup::{MOD_FOLDER, roots};
use fragbox_protocol::{Words, configstring};

use crate::content::{self, LevelContent};
use crate::error::Failure;
use crate::feed::Feed;
use crate::{Client, Event, settings};

pub(crate) struct Link {
    source: Source,
    /// The level time of the last tic, once the player is in the game.
    time: Option<i32>,
    has_had_level: bool,
    /// The player's own `fs_game`, which a server's replaces for a while.
    own_game: bstr::BString,
}

enum Source {
    /// The way to a server is being opened. A local match has no address.
    Awaited(Option<String>),
    Live(Box<live::Live>),
    Demo(Box<demo::Demo>),
}

impl Link {
    fn level(&self) -> Option<&Level> {
        match &self.source {
            Source::Awaited(_) => None,
            Source::Live(live) => live.connection.level(),
            Source::Demo(demo) => demo.playback.level(),
        }
    }
}

impl Client {
    fn open_link(&mut self, source: Source) {
        self.link =
            Some(Link { source, time: None, has_had_level: false, own_game: MOD_FOLDER.get(&self.host.cvars).into() });
    }

    /// What is happening, while there is no cgame to show it.
    pub(crate) fn status(&self) -> Option<String> {
        let Some(link) = &self.link else {
            return Some("Type  map NAME,  connect ADDRESS,  demo NAME  or  quit.  Tab completes.".to_owned());
        };
        match &link.source {
            Source::Awaited(None) => Some("Starting the match...".to_owned()),
            Source::Live(live) => live.status(),
            Source::Awaited(_) | Source::Demo(_) => None,
        }
    }

    /// Ends the game or the demo, if there is one.
    #[doc(alias = "CL_Disconnect")]
    pub(crate) fn leave(&mut self) {
        self.stop_cgame();
        self.hang_up();
        let Some(link) = self.link.take() else { return };
        self.is_local = false;
        MOD_FOLDER.publish(&mut self.host.cvars, link.own_game);
        settings::CHEATS.publish(&mut self.host.cvars, true);
        settings::SERVER_RUNNING.publish(&mut self.host.cvars, false);
        self.host.for_server.clear();
        self.host.feed = Feed::default();
        self.use_content(self.scanner.installed());
        self.announce(Event::HungUp);
    }

    /// Ends the game for a reason, which [`Event::Failed`] repeats.
    pub fn fail(&mut self, reason: impl std::fmt::Display) {
        self.leave();
        self.after_entering.clear();
        self.host.output.error(crate::Source::Network, format_args!("^1{reason}"));
        self.announce(Event::Failed(reason.to_string()));
    }

    /// Every handle of the screen's and the mixer's is void after this.
    pub(crate) fn use_content(&mut self, files: LevelContent) {
        self.host.account.disk = Disk::new(Arc::new(files.all), ModuleName::CGAME);
        self.host.content = files.allowed;
        self.forget_media();
    }

    /// Voids every handle of the screen's and the mixer's, so that each file is read again when it is next asked for.
    pub(crate) fn forget_media(&mut self) {
        let host = &mut self.host;
        host.screen.reset(host.content.clone());
        host.mixer.reset();
        self.console.art = ["gfx/2d/bigchars", "white"].map(|name| host.screen.register_picture(name.as_bytes()));
    }

    /// One tic.
    pub(crate) fn run_link(&mut self, length: Duration) {
        let outcome = match self.link.as_ref().map(|link| &link.source) {
            Some(Source::Live(_)) => self.run_live(length),
            Some(Source::Demo(_)) => self.run_demo(),
            Some(Source::Awaited(_)) | None => Ok(()),
        };
        if let Err(reason) = outcome {
            self.fail(reason);
        }
    }

    /// Whether a cgame is showing a match or a demo.
    pub fn is_in_game(&self) -> bool {
        self.level_time().is_some() && self.cgame.is_running()
    }

    /// Whether it is on its way to that.
    pub fn is_loading(&self) -> bool {
        self.link.is_some() && self.level_time().is_none()
    }

    pub(crate) fn level_time(&self) -> Option<i32> {
        self.link.as_ref()?.time
    }

    pub(crate) fn frame_call(&self) -> CgameCall {
        CgameCall::DrawFrame { time: self.level_time().unwrap_or(0), demo: self.is_playing_demo() }
    }

    fn set_level_time(&mut self, time: i32) {
        if self.link.as_mut().is_some_and(|link| link.time.replace(time).is_none()) {
            self.flush_output();
            self.console.scrollback.hide_from_game();
            for line in std::mem::take(&mut self.after_entering) {
                self.host.queue_line(&line);
            }
            self.announce(Event::Entered);
        }
    }

    /// Passes on what a server and a demo both say.
    fn handle_server_event(&mut self, event: ServerEvent) -> Result<(), Failure> {
        let Some(level) = self.link.as_ref().and_then(Link::level) else { return Ok(()) };
        let host = &mut self.host;
        match event {
            ServerEvent::Gamestate => return self.begin_level(),
            ServerEvent::Configstring(index) => {
                host.feed.push_configstring(index, level.configstring(index));
                if index == configstring::SYSTEMINFO {
                    self.apply_systeminfo();
                }
            }
            ServerEvent::MapRestart => host.feed.push_command(Words::new("map_restart")),
            ServerEvent::Command(words) => host.feed.push_command(words),
            ServerEvent::Snapshot(_) => {
                if let Some(snapshot) = level.snapshot() {
                    host.feed.push_snapshot(self.now, level.snapshot_message(), snapshot);
                }
            }
            ServerEvent::Print(_) | ServerEvent::Download(_) => {}
        }
        Ok(())
    }

    fn apply_systeminfo(&mut self) {
        let Some(level) = self.link.as_ref().and_then(Link::level) else { return };
        settings::apply_systeminfo(&mut self.host.cvars, level.configstring(configstring::SYSTEMINFO));
        if self.is_playing_demo() {
            settings::CHEATS.publish(&mut self.host.cvars, true);
        }
    }

    fn begin_level(&mut self) -> Result<(), Failure> {
        self.stop_cgame();
        self.apply_systeminfo();
        let Some(link) = &mut self.link else { return Ok(()) };
        link.time = None;
        // Only the first level shuts the console, or a server could keep it shut.
        if !std::mem::replace(&mut link.has_had_level, true) {
            self.host.catcher = Catcher::empty();
        }
        let Some(level) = link.level() else { return Ok(()) };
        MOD_FOLDER.publish(&mut self.host.cvars, level.systeminfo("fs_game"));
        let roots = roots(&self.host.cvars).map_err(Failure::ServersFolder)?;
        let files = self.scanner.for_level(roots, level);
        let map = format!("maps/{}.bsp", level.serverinfo("mapname"));
        self.host.feed = Feed::new(level);
        if self.start_downloads(&files.missing)? {
            return Ok(());
        }
        let missing = files.missing.iter().map(content::Reference::remote_name).collect::<Vec<_>>().join(" ");
        let lacking = if missing.is_empty() { missing } else { format!("; the server uses {missing}, which you lack") };
        if content::find(&files.allowed, &map).is_none() {
            return Err(Failure::NoMap { map, lacking });
        } else if !lacking.is_empty() {
            self.host.output.warn(crate::Source::Map, format_args!("some things may not show{lacking}"));
        }
        self.use_content(files);
        self.host.input.reset_view();
        Ok(self.load_cgame()?)
    }

    /// The cgame has loaded the level.
    pub(crate) fn finish_level(&mut self) {
        match self.link.as_mut().map(|link| &mut link.source) {
            Some(Source::Live(live)) => live.finish_loading(&self.host.content),
            Some(Source::Demo(demo)) => self.host.feed.statics = demo.playback.statics(),
            Some(Source::Awaited(_)) | None => {}
        }
    }
}
