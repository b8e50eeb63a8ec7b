//! Server-side demos: what one player or bot sees, in a file that a stock client plays.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::ClientNum;
use fragbox_console::{Cvars, Source};
use fragbox_hosting::setup::home_file;
use fragbox_hosting::text::without_colours;
use fragbox_machine::{Machine, Presence, Scene};
use fragbox_protocol::{Snapshot, SnapshotHeader, demo};
use fragbox_storage::{Entry, IfTaken, Storage};

use crate::level::LoadedLevel;
use crate::net::Reliable;
use crate::settings::{ADVERTISED_PROTOCOL, AUTO_DEMO, DEMO_QUOTA_MIB, MAP_NAME};

/// A stock client keeps 63 bytes of a file's path.
const MAX_NAME_BYTES: usize = 44;
const MAX_NAMESAKES: usize = 10_000;

pub struct Demos {
    storage: Arc<dyn Storage>,
    /// Who is to be recorded. With `None` the file is named after the date, the map and the player.
    wanted: BTreeMap<ClientNum, Option<String>>,
    recordings: Vec<Recording>,
    /// What the folder holds, the open files included.
    bytes_used: u64,
    /// A demo could not be written, so `sv_autoDemo` starts no other on this map.
    has_failed: bool,
}

struct Recording {
    client: ClientNum,
    path: PathBuf,
    file: Box<dyn Write>,
    writer: demo::Writer,
    /// A client that plays a demo keeps as few commands as one that is connected.
    commands: Reliable,
    last_time: i32,
}

/// Text as part of a file's name, which no shell, client or file system reads as anything else.
fn file_safe(text: &[u8], limit: usize) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    without_colours(text).into_iter().filter(is_plain).take(limit).map(char::from).collect()
}

fn bytes_in(storage: &dyn Storage, folder: &Path) -> u64 {
    let size = |path: &PathBuf| if let Some(Entry::File { bytes }) = storage.entry(path) { bytes } else { 0 };
    storage.list(folder).iter().map(size).sum()
}

/// A number is added to a name that is taken.
fn create_new(
    storage: &dyn Storage,
    folder: &Path,
    name: &str,
    extension: &str,
) -> io::Result<(PathBuf, Box<dyn Write>)> {
    storage.create_folder(folder)?;
    for count in 1..=MAX_NAMESAKES {
        let number = if count == 1 { String::new() } else { format!("-{count}") };
        let path = folder.join(format!("{name}{number}.{extension}"));
        match storage.create(&path, IfTaken::Fail) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            outcome => return outcome.map(|file| (path, file)),
        }
    }
    Err(io::Error::other(format!("there are {MAX_NAMESAKES} demos named {name}")))
}

fn automatic_name(client: ClientNum, machine: &mut Machine) -> String {
    let (_, now) = machine.clock().calendar();
    let date = format!("{}{:02}{:02}", now.year + 1900, now.month + 1, now.day);
    let map = file_safe(MAP_NAME.get(machine.cvars()), 14);
    let player = file_safe(machine.state().slots[client].name(), 13);
    format!("{date}-{:02}{:02}{:02}-{map}-{player}", now.hour, now.minute, now.second)
}

impl Recording {
    /// Gives how many bytes it has added.
    fn add_snapshot(
        &mut self,
        scene: &Scene,
        machine: &mut Machine,
        level: &LoadedLevel,
        now: Duration,
    ) -> io::Result<usize> {
        let player = machine.player(self.client);
        let Some(view) = machine.view(scene, &player) else { return Ok(0) };
        self.commands.promote(&machine.state().configstrings, now);
        self.last_time = level.time.max(self.last_time.saturating_add(1));
        let header = SnapshotHeader { server_time: self.last_time, distance: 0, flags: level.snapshot_flags() };
        let mut count = view.seen.iter().count();
        let record = loop {
            let entities = view.seen.iter().take(count).map(|number| scene.states()[scene.place(number)]).collect();
            let snapshot = Snapshot { header, area_mask: view.area_mask.as_bytes().to_vec(), player, entities };
            match self.writer.snapshot(self.commands.unacknowledged().map(|(_, text)| text), snapshot, 1) {
                // What is left out now arrives with a later snapshot.
                Err(_) if count > 0 => count /= 2,
                outcome => break outcome.map_err(io::Error::other)?,
            }
        };
        self.commands.acknowledge(self.commands.newest(), now);
        self.file.write_all(&record)?;
        Ok(record.len())
    }

    fn finish(self, machine: &mut Machine) {
        let Self { client, path, mut file, writer, .. } = self;
        let path = path.display();
        match file.write_all(&writer.finish(&machine.state().statics)).and_then(|()| file.flush()) {
            Ok(()) => machine.output().info(Source::Files, format_args!("Recorded client {client} in {path}")),
            Err(error) => machine.output().warn(Source::Files, format_args!("{path} ends early: {error}")),
        }
    }
}

impl Demos {
    pub fn new(storage: Arc<dyn Storage>) -> Self {
        Self { storage, wanted: BTreeMap::new(), recordings: Vec::new(), bytes_used: 0, has_failed: false }
    }

    /// Takes a server command for one client, or for all.
    pub fn push_command(&mut self, to: Option<ClientNum>, text: &[u8]) {
        for recording in self.recordings.iter_mut().filter(|it| to.is_none_or(|to| to == it.client)) {
            recording.commands.push(text);
        }
    }

    pub fn push_configstring(&mut self, index: u16) {
        for recording in &mut self.recordings {
            recording.commands.push_configstring(index);
        }
    }

    /// Records a client from now on, in a file for each map, until it leaves.
    pub fn start(&mut self, client: ClientNum, name: Option<&[u8]>, machine: &mut Machine, level: &LoadedLevel) {
        if self.wanted.contains_key(&client) {
            return machine.output().line(format_args!("Client {client} is being recorded already"));
        }
        let name = name.map(|name| file_safe(name, MAX_NAME_BYTES)).filter(|name| !name.is_empty());
        self.wanted.insert(client, name);
        if machine.state().slots[client].presence != Presence::Playing {
            machine.output().line(format_args!("Client {client} will be recorded once it has entered the game"));
        } else if let Err(error) = self.open(client, machine, level) {
            self.give_up(client, &error, machine);
        }
    }

    /// False if it was not being recorded.
    pub fn stop(&mut self, client: ClientNum, machine: &mut Machine) -> bool {
        if let Some(place) = self.recordings.iter().position(|recording| recording.client == client) {
            self.recordings.remove(place).finish(machine);
        }
        self.wanted.remove(&client).is_some()
    }

    /// With `sv_autoDemo`, every person is recorded from the moment of joining.
    pub fn offer(&mut self, client: ClientNum, cvars: &Cvars) {
        if AUTO_DEMO.get(cvars) && !self.has_failed {
            self.wanted.entry(client).or_default();
        }
    }

    /// Ends every file. Those who stay for another map get a new one.
    pub fn end_level(&mut self, machine: &mut Machine) {
        for recording in self.recordings.drain(..) {
            recording.finish(machine);
        }
        self.has_failed = false;
    }

    pub fn end_match(&mut self, machine: &mut Machine) {
        self.end_level(machine);
        self.wanted.clear();
    }

    /// Adds the tic that has just ended to every demo.
    pub fn record(&mut self, machine: &mut Machine, level: &LoadedLevel, now: Duration) {
        if self.wanted.is_empty() {
            return;
        }
        let scene = machine.scene();
        for client in self.wanted.keys().copied().collect::<Vec<_>>() {
            let place = self.recordings.iter().position(|recording| recording.client == client);
            let outcome = match (machine.state().slots[client].presence, place) {
                (Presence::Loading, _) => continue,
                (Presence::Playing, None) => self.open(client, machine, level),
                (Presence::Playing, Some(place)) => self.check_quota(machine.cvars()).and_then(|()| {
                    self.bytes_used += self.recordings[place].add_snapshot(&scene, machine, level, now)? as u64;
                    Ok(())
                }),
                _ => {
                    self.stop(client, machine);
                    continue;
                }
            };
            if let Err(error) = outcome {
                self.give_up(client, &error, machine);
            }
        }
    }

    fn give_up(&mut self, client: ClientNum, error: &io::Error, machine: &mut Machine) {
        let warning = format_args!("can't record client {client}: {error}; the match goes on without it");
        machine.output().warn(Source::Files, warning);
        self.has_failed = true;
        self.stop(client, machine);
    }

    fn check_quota(&self, cvars: &Cvars) -> io::Result<()> {
        if self.bytes_used >= DEMO_QUOTA_MIB.get(cvars) << 20 {
            return Err(io::Error::other("the demos have used up sv_demoQuota"));
        }
        Ok(())
    }

    fn open(&mut self, client: ClientNum, machine: &mut Machine, level: &LoadedLevel) -> io::Result<()> {
        let folder = home_file(machine.content().roots(), b"demos").map_err(io::Error::other)?;
        if self.recordings.is_empty() {
            self.bytes_used = bytes_in(&*self.storage, &folder);
        }
        self.check_quota(machine.cvars())?;
        let mut writer = demo::Writer::default();
        let gamestate = writer.gamestate(machine.state().configstrings.all(), client, level.paks.feed);
        let gamestate = gamestate.map_err(io::Error::other)?;
        let name = self.wanted.get(&client).cloned().flatten().unwrap_or_else(|| automatic_name(client, machine));
        let extension = format!("dm_{}", ADVERTISED_PROTOCOL.get(machine.cvars()));
        let (path, mut file) = create_new(&*self.storage, &folder, &name, &extension)?;
        file.write_all(&gamestate)?;
        self.bytes_used += gamestate.len() as u64;
        machine.output().info(Source::Files, format_args!("Recording client {client} to {}", path.display()));
        self.recordings.push(Recording {
            client,
            path,
            file,
            writer,
            commands: Reliable::default(),
            last_time: i32::MIN,
        });
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fragbox_storage::InMemory;

    use super::*;
    use crate::net::paks::PakList;
    use crate::testing::machine;

    #[test]
    fn a_players_name_cannot_leave_the_folder() {
        assert_eq!(file_safe(b"^1../a b;$(c)-d", 9), "abc-d");
    }

    #[test]
    fn no_demo_replaces_another_or_goes_past_the_quota() {
        let (storage, mut machine, client) = (InMemory::default(), machine(), ClientNum::new(3).unwrap());
        let content = machine.content().clone();
        let paks = PakList::publish(&content, &"maps/a.bsp".parse().unwrap(), 0, machine.cvars_mut());
        let level = LoadedLevel::new(0, 1, paks);
        ADVERTISED_PROTOCOL.publish(machine.cvars_mut(), 68);
        machine.cvars_mut().publish("sv_demoQuota", "1");
        let folder = Path::new("/nowhere/home/baseq3/demos");
        let mut demos = Demos::new(Arc::new(storage.clone()));
        demos.wanted.insert(client, Some("final".to_owned()));
        for _ in 0..2 {
            demos.open(client, &mut machine, &level).unwrap();
            demos.end_level(&mut machine);
        }
        assert_eq!(storage.list(folder), [folder.join("final-2.dm_68"), folder.join("final.dm_68")]);
        storage.replace(&folder.join("old"), &vec![0; 1 << 20]).unwrap();
        assert!(demos.open(client, &mut machine, &level).unwrap_err().to_string().contains("sv_demoQuota"));
    }
}
