//! All that lasts from one gamestate to the next.

use std::time::Duration;

use bstr::{BStr, BString, ByteSlice};
use fragbox_abi::{ClientNum, UserCmd};
use fragbox_protocol::entity::Baselines;
use fragbox_protocol::{Gamestate, MAX_USERCMDS, MESSAGE_WINDOW, Snapshot, SnapshotFlags, configstring, info, text};

use crate::{Error, Stage};

/// What a client knows of the map being played.
#[derive(Debug)]
pub struct Level {
    gamestate: Gamestate,
    server_id: i32,
    stage: Stage,
    /// Each with its message's number, and filed by that.
    snapshots: [Option<(i32, Box<Snapshot>)>; MESSAGE_WINDOW],
    /// The number of the last message with a usable snapshot, and when it came.
    latest: (i32, Duration),
    usercmds: Vec<UserCmd>,
    /// How many of them have been sent once already.
    repeats: usize,
}

impl Level {
    pub(crate) fn new(gamestate: Gamestate) -> Result<Self, Error> {
        let mut level = Self {
            gamestate,
            server_id: 0,
            stage: Stage::Loading,
            snapshots: Default::default(),
            latest: Default::default(),
            usercmds: Vec::new(),
            repeats: 0,
        };
        level.configstrings_changed()?;
        Ok(level)
    }

    /// The client's own slot.
    pub fn client(&self) -> ClientNum {
        self.gamestate.client
    }

    /// What pure checksums are to be made with.
    pub fn checksum_feed(&self) -> i32 {
        self.gamestate.checksum_feed
    }

    /// The number that rises at each map load and restart.
    pub fn server_id(&self) -> i32 {
        self.server_id
    }

    /// A configstring; empty if there is none.
    pub fn configstring(&self, index: usize) -> &BStr {
        self.gamestate.configstrings.get(index).map(|text| text.as_bstr()).unwrap_or_default()
    }

    /// A key of the serverinfo; empty if there is none.
    pub fn serverinfo(&self, key: &str) -> &BStr {
        info::get(self.configstring(configstring::SERVERINFO), key).unwrap_or_default()
    }

    /// A key of the systeminfo; empty if there is none.
    pub fn systeminfo(&self, key: &str) -> &BStr {
        info::get(self.configstring(configstring::SYSTEMINFO), key).unwrap_or_default()
    }

    /// The latest snapshot.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.snapshot_of(self.latest.0)
    }

    /// The number of the message that held the latest snapshot.
    pub fn snapshot_message(&self) -> i32 {
        self.latest.0
    }

    /// The server's time, as far as the latest snapshot and the time since tell.
    pub fn server_time(&self, now: Duration) -> i32 {
        let since = self.snapshot_age(now).as_millis() as i32;
        self.snapshot().map_or(0, |snapshot| snapshot.header.server_time.wrapping_add(since))
    }

    pub(crate) fn snapshot_age(&self, now: Duration) -> Duration {
        now.saturating_sub(self.latest.1)
    }

    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    pub(crate) fn baselines(&self) -> &Baselines {
        &self.gamestate.baselines
    }

    pub(crate) fn snapshot_of(&self, message: i32) -> Option<&Snapshot> {
        let (number, snapshot) = self.snapshots[message as usize % MESSAGE_WINDOW].as_ref()?;
        (*number == message).then_some(snapshot)
    }

    pub(crate) fn finish_loading(&mut self) {
        if self.stage == Stage::Loading {
            self.stage = Stage::Primed;
        }
    }

    #[doc(alias = "CL_ConfigstringModified")]
    pub(crate) fn set_configstring(&mut self, index: usize, text: BString) -> Result<(), Error> {
        self.gamestate.configstrings[index] = text;
        self.configstrings_changed()
    }

    fn configstrings_changed(&mut self) -> Result<(), Error> {
        self.server_id = text::number(self.systeminfo("sv_serverid"));
        let size = configstring::total_size(&self.gamestate.configstrings);
        if size > configstring::MAX_TOTAL { Err(Error::ConfigstringsTooBig(size)) } else { Ok(()) }
    }

    pub(crate) fn add_snapshot(&mut self, now: Duration, message: i32, snapshot: Box<Snapshot>) -> Result<(), Error> {
        let header = snapshot.header;
        match (self.stage, self.snapshot()) {
            (Stage::Active, Some(last)) if header.server_time < last.header.server_time => {
                return Err(Error::TimeWentBack { from: last.header.server_time, to: header.server_time });
            }
            (Stage::Primed, _) if !header.flags.contains(SnapshotFlags::NOT_ACTIVE) => self.stage = Stage::Active,
            _ => {}
        }
        self.snapshots[message as usize % MESSAGE_WINDOW] = Some((message, snapshot));
        self.latest = (message, now);
        Ok(())
    }

    pub(crate) fn queue_usercmd(&mut self, usercmd: UserCmd) {
        if self.stage != Stage::Active {
            return;
        }
        if self.usercmds.len() == MAX_USERCMDS {
            self.usercmds.remove(0);
            self.repeats = self.repeats.saturating_sub(1);
        }
        self.usercmds.push(usercmd);
    }

    pub(crate) fn forget_usercmds(&mut self) {
        self.usercmds.clear();
        self.repeats = 0;
    }

    /// Hands `write` the usercmds of the next message: the new ones, after those that were new in the one before.
    pub(crate) fn send_usercmds(&mut self, write: impl FnOnce(&[UserCmd])) {
        match self.stage {
            Stage::Loading => {}
            // Only a usercmd lets a client in, or acknowledges a snapshot, so there is always one.
            _ if self.usercmds.is_empty() => write(&[UserCmd::default()]),
            _ => {
                write(&self.usercmds);
                self.usercmds.drain(..self.repeats.min(self.usercmds.len() - 1));
                self.repeats = self.usercmds.len();
            }
        }
    }
}
