//! The match as a cgame reads it: numbered snapshots, commands and usercmds, each kept until newer ones push it out.

use std::collections::VecDeque;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::cgame::{COMMAND_BACKUP, SNAPSHOT_BACKUP};
use fragbox_abi::{ClientNum, MAX_CONFIGSTRINGS, StaticEntity, UserCmd};
use fragbox_connection::Level;
use fragbox_protocol::{Snapshot, Words};

/// The most server commands that wait for a cgame.
const MAX_COMMANDS: usize = 4096;
const UNKNOWN_PING: i32 = 999;

/// A snapshot, with what the host adds to it.
pub(crate) struct NumberedSnapshot {
    pub number: i32,
    pub snapshot: Snapshot,
    pub ping: i32,
    pub command_sequence: i32,
}

/// Every number in it counts from 0 at the gamestate, so none is the server's to choose.
#[derive(Default)]
pub(crate) struct Feed {
    pub client: Option<ClientNum>,
    /// As of the last command that was fetched.
    pub configstrings: Vec<BString>,
    pub fetched_command: i32,
    newest_command: i32,
    commands: VecDeque<Words>,
    snapshots: VecDeque<NumberedSnapshot>,
    last_message: Option<i32>,
    pub newest_usercmd: i32,
    /// Each with when it was made.
    usercmds: VecDeque<(UserCmd, Duration)>,
    pub statics: Vec<StaticEntity>,
    pub static_series: i32,
}

/// Drops the oldest of a full queue.
fn push_within<T>(queue: &mut VecDeque<T>, limit: usize, item: T) {
    if queue.len() == limit {
        queue.pop_front();
    }
    queue.push_back(item);
}

/// The item with a number, given that of the last. The error is for one that has yet to come.
fn numbered<T>(queue: &VecDeque<T>, newest: i32, number: i32) -> Result<Option<&T>, NotYet> {
    let age = usize::try_from(i64::from(newest) - i64::from(number)).map_err(|_| NotYet)?;
    Ok(queue.iter().rev().nth(age))
}

/// A number beyond the newest.
pub(crate) struct NotYet;

impl Feed {
    pub fn new(level: &Level) -> Self {
        let configstrings = (0..MAX_CONFIGSTRINGS).map(|index| level.configstring(index).into()).collect();
        Self { client: Some(level.client()), configstrings, ..Self::default() }
    }

    pub fn push_command(&mut self, words: Words) {
        if self.commands.len() == MAX_COMMANDS && self.newest_command - self.fetched_command >= MAX_COMMANDS as i32 {
            // The cgame loses this one, but its configstrings stay true.
            _ = self.fetch_command(self.fetched_command + 1);
        }
        push_within(&mut self.commands, MAX_COMMANDS, words);
        self.newest_command += 1;
    }

    pub fn push_configstring(&mut self, index: usize, text: &[u8]) {
        self.push_command(Words::new([format!("cs {index} \"").as_bytes(), text, b"\""].concat()));
    }

    /// Carries out the engine's part of a command.
    #[doc(alias = "CL_GetServerCommand")]
    pub fn fetch_command(&mut self, sequence: i32) -> Result<Option<Words>, NotYet> {
        let Some(words) = numbered(&self.commands, self.newest_command, sequence)?.cloned() else { return Ok(None) };
        self.fetched_command = self.fetched_command.max(sequence);
        if words.word(0) == "cs"
            && let Some(text) = self.configstrings.get_mut(words.number(1) as usize)
        {
            *text = words.join(2);
        } else if words.word(0) == "map_restart" {
            // Their times are the old level's, so prediction must not run them again.
            for (usercmd, _) in &mut self.usercmds {
                *usercmd = UserCmd::default();
            }
        }
        Ok(Some(words))
    }

    pub fn push_snapshot(&mut self, now: Duration, message: i32, snapshot: &Snapshot) {
        // A gap in the numbers is how a cgame learns of a lost snapshot.
        let gap =
            self.last_message.replace(message).map_or(1, |last| message.wrapping_sub(last).clamp(1, SNAPSHOT_BACKUP));
        let answered = self.usercmds.iter().rfind(|(usercmd, _)| usercmd.server_time <= snapshot.player.command_time);
        let ping = answered.map_or(UNKNOWN_PING, |(_, made)| now.saturating_sub(*made).as_millis().min(999) as i32);
        let number = self.newest_snapshot().0.saturating_add(gap);
        let held = NumberedSnapshot { number, snapshot: snapshot.clone(), ping, command_sequence: self.newest_command };
        push_within(&mut self.snapshots, SNAPSHOT_BACKUP as usize, held);
    }

    /// Its number and its time.
    pub fn newest_snapshot(&self) -> (i32, i32) {
        self.snapshots.back().map_or((0, 0), |held| (held.number, held.snapshot.header.server_time))
    }

    #[doc(alias = "CL_GetSnapshot")]
    pub fn snapshot(&self, number: i32) -> Result<Option<&NumberedSnapshot>, NotYet> {
        if number > self.newest_snapshot().0 {
            return Err(NotYet);
        }
        Ok(self.snapshots.iter().rfind(|held| held.number == number))
    }

    /// What a cgame that starts now is told was the gamestate's message: it then begins with the snapshot being shown.
    pub fn message_before(&self, time: i32) -> i32 {
        let shown = self.snapshots.iter().rfind(|held| held.snapshot.header.server_time <= time);
        shown.or(self.snapshots.back()).map_or(0, |held| held.number - 1)
    }

    pub fn push_usercmd(&mut self, now: Duration, usercmd: UserCmd) {
        push_within(&mut self.usercmds, COMMAND_BACKUP as usize, (usercmd, now));
        self.newest_usercmd += 1;
    }

    /// Those from before the first are empty, since old cgames do not look at the trap's result.
    #[doc(alias = "CL_GetUserCmd")]
    pub fn usercmd(&self, number: i32) -> Result<Option<UserCmd>, NotYet> {
        let is_recent = number > self.newest_usercmd - COMMAND_BACKUP;
        let held = numbered(&self.usercmds, self.newest_usercmd, number)?;
        Ok(held.map(|(usercmd, _)| *usercmd).or(is_recent.then(UserCmd::default)))
    }
}
