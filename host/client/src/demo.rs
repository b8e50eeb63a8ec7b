//! Demos in the stock format: the server's messages, each after its number and length.
//!
//! Static entities follow the end mark, where a stock client does not look.

use std::collections::VecDeque;

use fragbox_abi::{MAX_CONFIGSTRINGS, StaticEntity};
use fragbox_protocol::entity::{self, Baselines};
use fragbox_protocol::{
    BitWriter, Framing, MAX_DELTA_DISTANCE, Overflow, ServerWriter, Snapshot, SnapshotHeader, configstring, statics,
};

use crate::connection::Connection;
use crate::{Error, Event, Level};

const END: [u8; 8] = [0xFF; 8];
const STATICS_HEADING: &[u8] = b"fragbox statics 1\n";
const MAX_RECORD: usize = 16384;

/// Turns a client's events into a demo. It codes each snapshot afresh, so it can start at any moment.
#[derive(Debug, Default)]
pub struct Recorder {
    buffer: BitWriter,
    message: i32,
    newest_command: i32,
    /// Tells the last level from the others.
    checksum_feed: i32,
    /// The commands for the next snapshot's message.
    commands: Vec<Vec<u8>>,
    /// The last snapshot, and the number that the server gave its message.
    previous: Option<(i32, Snapshot)>,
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
        let trailer = [STATICS_HEADING, &self.checksum_feed.to_le_bytes(), bytemuck::cast_slice(statics)].concat();
        [&END[..], if statics.is_empty() { &[] } else { &trailer }].concat()
    }

    fn gamestate(&mut self, level: &Level) -> Result<Vec<u8>, Overflow> {
        self.commands.clear();
        (self.previous, self.checksum_feed) = (None, level.checksum_feed());
        self.message += 1;
        let mut writer = ServerWriter::new(&mut self.buffer, 0);
        let configstrings = (0..MAX_CONFIGSTRINGS).map(|index| level.configstring(index));
        let (client, feed) = (level.client(), level.checksum_feed());
        writer.gamestate(self.newest_command, configstrings, &Baselines::default(), client, feed);
        Ok(framed(self.message, writer.finish()?))
    }

    fn snapshot(&mut self, snapshot: &Snapshot, level: &Level) -> Result<Vec<u8>, Overflow> {
        let mut writer = ServerWriter::new(&mut self.buffer, 0);
        for text in self.commands.drain(..) {
            self.newest_command += 1;
            writer.command(self.newest_command, &text);
        }
        // Gaps are kept, so that lost snapshots still show as such.
        let gap = |message: i32| level.snapshot_message().wrapping_sub(message).clamp(1, MAX_DELTA_DISTANCE.into());
        let distance = self.previous.as_ref().map_or(0, |(message, _)| gap(*message));
        self.message += distance.max(1);
        let reference = self.previous.as_ref().map(|(_, snapshot)| snapshot);
        let header = SnapshotHeader { distance: distance as u8, ..snapshot.header };
        writer.snapshot(header, &snapshot.area_mask, reference.map(|it| &it.player), &snapshot.player, |bits| {
            let before = reference.map_or(&[][..], |it| &it.entities);
            entity::write_list(bits, before, &snapshot.entities, &Baselines::default());
        });
        self.previous = Some((level.snapshot_message(), snapshot.clone()));
        Ok(framed(self.message, writer.finish()?))
    }
}

fn framed(message: i32, payload: &[u8]) -> Vec<u8> {
    [&message.to_le_bytes(), &(payload.len() as i32).to_le_bytes(), payload].concat()
}

/// Reads a demo as a [`Client`](crate::Client) reads a server.
#[derive(Debug)]
pub struct Playback {
    file: Vec<u8>,
    read: usize,
    connection: Connection,
    events: VecDeque<Event>,
}

impl Playback {
    /// Starts before the first message.
    pub fn new(file: Vec<u8>) -> Self {
        Self { file, read: 0, connection: Connection::new(Framing::Old, 0, 0), events: VecDeque::new() }
    }

    /// What is known of the map being shown.
    pub fn level(&self) -> Option<&Level> {
        self.connection.level()
    }

    /// The next thing that the server said; `None` at the end. A file that stops short just ends.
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
