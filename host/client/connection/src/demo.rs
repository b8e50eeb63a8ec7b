//! Recording what a client is sent, and playing it back.

use std::collections::VecDeque;

use fragbox_abi::{MAX_CONFIGSTRINGS, StaticEntity};
use fragbox_protocol::demo::{END, STATICS_HEADING, Writer};
use fragbox_protocol::{Framing, MAX_DELTA_DISTANCE, Overflow, Snapshot, configstring, statics};

use crate::established::Established;
use crate::{Error, Event, Level};

const MAX_RECORD: usize = 16384;

/// Turns a client's events into a demo, starting at any moment.
#[derive(Debug, Default)]
pub struct Recorder {
    writer: Writer,
    /// The commands for the next snapshot's message.
    commands: Vec<Vec<u8>>,
    /// The number that the server gave the last snapshot's message.
    previous: i32,
}

impl Recorder {
    /// The bytes that an event adds to the file. Begin with [`Event::Gamestate`], however long ago the level came.
    pub fn record(&mut self, event: &Event, level: &Level) -> Result<Vec<u8>, Overflow> {
        match event {
            Event::Gamestate => return self.gamestate(level),
            Event::Snapshot(_) => return level.snapshot().map_or(Ok(Vec::new()), |it| self.snapshot(it, level)),
            Event::Configstring(index) => {
                self.commands.extend(configstring::update_commands(*index, level.configstring(*index)).map(Vec::from));
            }
            Event::MapRestart => self.commands.push(b"map_restart\n".to_vec()),
            Event::Command(words) if statics::Offer::parse(words).is_none() => {
                self.commands.push(words.line().to_vec())
            }
            Event::Command(_) | Event::Print(_) | Event::Download(_) => {}
        }
        Ok(Vec::new())
    }

    /// The last bytes of the file.
    pub fn finish(self, statics: &[StaticEntity]) -> Vec<u8> {
        self.writer.finish(statics)
    }

    fn gamestate(&mut self, level: &Level) -> Result<Vec<u8>, Overflow> {
        self.commands.clear();
        let configstrings = (0..MAX_CONFIGSTRINGS).map(|index| level.configstring(index));
        self.writer.gamestate(configstrings, level.client(), level.checksum_feed())
    }

    fn snapshot(&mut self, snapshot: &Snapshot, level: &Level) -> Result<Vec<u8>, Overflow> {
        let previous = std::mem::replace(&mut self.previous, level.snapshot_message());
        // Gaps are kept, so that lost snapshots still show as such.
        let gap = self.previous.wrapping_sub(previous).clamp(1, MAX_DELTA_DISTANCE.into());
        self.writer.snapshot(self.commands.drain(..), snapshot.clone(), gap as u8)
    }
}

/// Reads a demo as a [`Connection`](crate::Connection) reads a server.
#[derive(Debug)]
pub struct Playback {
    file: Vec<u8>,
    read: usize,
    connection: Established,
    events: VecDeque<Event>,
}

impl Playback {
    /// Starts before the first message.
    pub fn new(file: Vec<u8>) -> Self {
        Self { file, read: 0, connection: Established::new(Framing::Old, 0, 0), events: VecDeque::new() }
    }

    /// What is known of the map being shown.
    pub fn level(&self) -> Option<&Level> {
        self.connection.level()
    }

    /// The next thing that the server said; `None` at the end. A file that stops short just ends.
    #[doc(alias = "CL_ReadDemoMessage")]
    pub fn next_event(&mut self) -> Result<Option<Event>, Error> {
        while self.events.is_empty() {
            let Some((message, payload)) = record_at(&self.file, self.read)? else { break };
            self.read += END.len() + payload.len();
            self.connection.play_message(message, payload, &mut self.events)?;
        }
        Ok(self.events.pop_front())
    }

    /// The present level's static entities. Only those of a demo's last level are stored.
    pub fn statics(&self) -> Vec<StaticEntity> {
        let mut at = self.read;
        while let Ok(Some((_, payload))) = record_at(&self.file, at) {
            at += END.len() + payload.len();
        }
        let feed = self.level().map_or(0, Level::checksum_feed).to_le_bytes();
        let stored = self.file[at..].strip_prefix(&*[&END, STATICS_HEADING, &feed].concat());
        statics::decode(stored.unwrap_or_default()).collect()
    }
}

fn record_at(file: &[u8], at: usize) -> Result<Option<(i32, &[u8])>, Error> {
    let Some((head, rest)) = file[at..].split_first_chunk::<8>().filter(|(head, _)| **head != END) else {
        return Ok(None);
    };
    let [message, length]: [i32; 2] = bytemuck::cast(*head);
    if length as usize > MAX_RECORD {
        return Err(Error::DamagedDemo(at));
    }
    Ok(rest.get(..length as usize).map(|payload| (message, payload)))
}
