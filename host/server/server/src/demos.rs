//! Server-side demos: what one player or bot sees, in a file that a stock client plays.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use fragbox_abi::ClientNum;
use fragbox_protocol::{Snapshot, SnapshotFlags, SnapshotHeader, demo};

use crate::Server;
use crate::game::state::Presence;
use crate::game::view::Scene;
use crate::net::Reliable;
use crate::text::without_colours;

/// A stock client keeps 63 bytes of a file's path.
const MAX_NAME_BYTES: usize = 44;
const MAX_NAMESAKES: usize = 10_000;

#[derive(Default)]
pub(crate) struct Demos {
    /// Who is to be recorded, by slot. With `None` the file is named after the date, the map and the player.
    wanted: BTreeMap<usize, Option<String>>,
    recordings: Vec<Recording>,
    /// What the folder holds, the open files included.
    bytes_used: u64,
    /// A demo could not be written, so `sv_autoDemo` starts no other on this map.
    has_failed: bool,
}

struct Recording {
    client: ClientNum,
    path: PathBuf,
    file: BufWriter<File>,
    writer: demo::Writer,
    /// A client that plays a demo keeps as few commands as one that is connected.
    commands: Reliable,
    last_time: i32,
}

impl Demos {
    /// Takes a server command for one client, or for all.
    pub fn push_command(&mut self, to: Option<ClientNum>, text: &[u8]) {
        for recording in self.recordings.iter_mut().filter(|it| to.is_none_or(|to| to == it.client)) {
            recording.commands.push(text);
        }
    }

    pub fn push_configstring(&mut self, index: u16) {
        self.recordings.iter_mut().for_each(|recording| recording.commands.push_configstring(index));
    }

    pub fn is_wanted(&self, client: ClientNum) -> bool {
        self.wanted.contains_key(&client.index())
    }

    fn is_recording(&self, client: ClientNum) -> bool {
        self.recordings.iter().any(|recording| recording.client == client)
    }
}

/// Text as part of a file's name, which no shell, client or file system reads as anything else.
fn file_safe(text: &[u8], limit: usize) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    without_colours(text).into_iter().filter(is_plain).take(limit).map(char::from).collect()
}

fn bytes_in(folder: &Path) -> u64 {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}

/// A number is added to a name that is taken.
fn create_new(folder: &Path, name: &str, extension: &str) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    for count in 1..=MAX_NAMESAKES {
        let number = if count == 1 { String::new() } else { format!("-{count}") };
        let path = folder.join(format!("{name}{number}.{extension}"));
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            outcome => return outcome.map(|file| (path, file)),
        }
    }
    Err(io::Error::other(format!("there are {MAX_NAMESAKES} demos named {name}")))
}

impl Server {
    /// Records a client from now on, in a file for each map, until it leaves.
    pub(crate) fn start_demo(&mut self, client: ClientNum, name: Option<&[u8]>) {
        if self.demos.is_wanted(client) {
            return self.say(format_args!("Client {client} is being recorded already"));
        }
        let name = name.map(|name| file_safe(name, MAX_NAME_BYTES)).filter(|name| !name.is_empty());
        self.demos.wanted.insert(client.index(), name);
        if self.game.state.slots[client].presence == Presence::Playing {
            self.open_demo(client);
        } else {
            self.say(format_args!("Client {client} will be recorded once it has entered the game"));
        }
    }

    /// False if it was not being recorded.
    pub(crate) fn stop_demo(&mut self, client: ClientNum) -> bool {
        self.close_demos(|recording| recording.client == client);
        self.demos.wanted.remove(&client.index()).is_some()
    }

    /// With `sv_autoDemo`, every person is recorded from the moment of joining.
    pub(crate) fn offer_demo(&mut self, client: ClientNum) {
        if self.game.state.cvars.integer("sv_autoDemo") != 0 && !self.demos.has_failed {
            self.demos.wanted.entry(client.index()).or_default();
        }
    }

    /// Ends every file. Those who stay for another map get a new one.
    pub(crate) fn end_demos_of_level(&mut self, is_last: bool) {
        self.close_demos(|_| true);
        self.demos.has_failed = false;
        if is_last {
            self.demos.wanted.clear();
        }
    }

    /// Adds the tic that has just ended to every demo.
    pub(crate) fn record_demos(&mut self) {
        if self.demos.wanted.is_empty() {
            return;
        }
        let scene = self.game.scene();
        for client in self.demos.wanted.keys().filter_map(|&slot| ClientNum::new(slot as i32)).collect::<Vec<_>>() {
            match self.game.state.slots[client].presence {
                Presence::Loading => {}
                Presence::Playing if !self.demos.is_recording(client) => self.open_demo(client),
                Presence::Playing => {
                    if let Err(error) = self.add_snapshot(client, &scene) {
                        self.give_demo_up(client, &error);
                    }
                }
                _ => _ = self.stop_demo(client),
            }
        }
    }

    fn give_demo_up(&mut self, client: ClientNum, error: &io::Error) {
        self.say(format_args!("warning: can't record client {client}: {error}; the match goes on without it"));
        self.demos.has_failed = true;
        self.stop_demo(client);
    }

    fn check_demo_quota(&self) -> io::Result<()> {
        match self.demos.bytes_used < (self.game.state.cvars.integer("sv_demoQuota").max(0) as u64) << 20 {
            true => Ok(()),
            false => Err(io::Error::other("the demos have used up sv_demoQuota")),
        }
    }

    fn demo_name(&mut self, client: ClientNum) -> String {
        self.demos.wanted.get(&client.index()).cloned().flatten().unwrap_or_else(|| {
            let (_, now) = self.game.outside.clock.calendar();
            let date = format!("{}{:02}{:02}", now.year + 1900, now.month + 1, now.day);
            let map = file_safe(self.cvar("mapname"), 14);
            let player = file_safe(self.game.state.slots[client].name(), 13);
            format!("{date}-{:02}{:02}{:02}-{map}-{player}", now.hour, now.minute, now.second)
        })
    }

    fn open_demo(&mut self, client: ClientNum) {
        match self.new_recording(client) {
            Ok(recording) => {
                let path = recording.path.as_os_str().as_encoded_bytes().as_bstr();
                self.say(format_args!("Recording client {client} to {path}"));
                self.demos.recordings.push(recording);
            }
            Err(error) => self.give_demo_up(client, &error),
        }
    }

    fn new_recording(&mut self, client: ClientNum) -> io::Result<Recording> {
        let folder = self.home_file(b"demos").map_err(io::Error::other)?;
        if self.demos.recordings.is_empty() {
            self.demos.bytes_used = bytes_in(&folder);
        }
        self.check_demo_quota()?;
        let (mut writer, feed) = (demo::Writer::default(), self.round.as_ref().map_or(0, |round| round.paks.feed));
        let gamestate =
            writer.gamestate(self.game.state.configstrings.all(), client, feed).map_err(io::Error::other)?;
        let extension = format!("dm_{}", self.game.state.cvars.integer("protocol"));
        let (path, file) = create_new(&folder, &self.demo_name(client), &extension)?;
        let mut file = BufWriter::new(file);
        file.write_all(&gamestate)?;
        self.demos.bytes_used += gamestate.len() as u64;
        Ok(Recording { client, path, file, writer, commands: Reliable::default(), last_time: i32::MIN })
    }

    fn add_snapshot(&mut self, client: ClientNum, scene: &Scene) -> io::Result<()> {
        self.check_demo_quota()?;
        let player = self.game.player(client);
        let recording = self.demos.recordings.iter_mut().find(|recording| recording.client == client);
        let (Some(round), Some(view), Some(recording)) = (&self.round, self.game.view(scene, &player), recording)
        else {
            return Ok(());
        };
        recording.commands.promote(&self.game.state.configstrings, self.now);
        recording.last_time = round.time.max(recording.last_time.saturating_add(1));
        let flags = if round.flipped { SnapshotFlags::SERVER_COUNT } else { SnapshotFlags::empty() };
        let header = SnapshotHeader { server_time: recording.last_time, distance: 0, flags };
        let mut count = view.seen.iter().count();
        let record = loop {
            let entities = view.seen.iter().take(count).map(|number| scene.states()[scene.place(number)]).collect();
            let snapshot = Snapshot { header, area_mask: view.area_mask.as_bytes().to_vec(), player, entities };
            match recording.writer.snapshot(recording.commands.unacknowledged().map(|(_, text)| text), snapshot, 1) {
                // What is left out now arrives with a later snapshot.
                Err(_) if count > 0 => count /= 2,
                outcome => break outcome.map_err(io::Error::other)?,
            }
        };
        recording.commands.acknowledge(recording.commands.newest(), self.now);
        self.demos.bytes_used += record.len() as u64;
        recording.file.write_all(&record)
    }

    fn close_demos(&mut self, ends: impl Fn(&Recording) -> bool) {
        for Recording { client, path, mut file, writer, .. } in self.demos.recordings.extract_if(.., |it| ends(it)) {
            let (output, path) = (&mut self.game.outside.output, path.display());
            match file.write_all(&writer.finish(&self.game.state.statics)).and_then(|()| file.flush()) {
                Ok(()) => output.line(format_args!("Recorded client {client} in {path}")),
                Err(error) => output.line(format_args!("warning: {path} ends early: {error}")),
            }
        }
    }
}
