//! Writing a demo of the game being played.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use bstr::BStr;
use fragbox_connection::Event as Said;
use fragbox_connection::demo::Recorder;

use crate::Client;

pub(super) struct Recording {
    recorder: Recorder,
    file: BufWriter<File>,
    path: PathBuf,
}

impl Client {
    pub(crate) fn start_recording(&mut self, name: &BStr) -> Result<(), String> {
        if self.level_time().is_none() || self.live().is_none_or(|live| live.recording.is_some()) {
            return Err("record needs a game that is not being recorded".to_owned());
        }
        // Each stock client lists only the demos that bear its own number.
        let extension = if self.cvar("com_basegame") == "baseoa" { "dm_71" } else { "dm_68" };
        let path = self.own_file("demos", name, extension)?;
        let file = BufWriter::new(File::create(&path).map_err(|error| cannot_write(&path, error))?);
        self.say(format_args!("Recording to {}", path.display()));
        if let Some(live) = self.live() {
            live.recording = Some(Recording { recorder: Recorder::default(), file, path });
        }
        self.record(&Said::Gamestate);
        Ok(())
    }

    pub(super) fn record(&mut self, said: &Said) {
        let Some(live) = self.live() else { return };
        let (Some(recording), Some(level)) = (&mut live.recording, live.connection.level()) else { return };
        let bytes = recording.recorder.record(said, level).map_err(std::io::Error::other);
        if let Err(error) = bytes.and_then(|bytes| recording.file.write_all(&bytes)) {
            let warning = cannot_write(&recording.path, error);
            live.recording = None;
            self.say(warning);
        }
    }

    pub(crate) fn stop_recording(&mut self) -> Result<(), String> {
        let recording = self.live().and_then(|live| live.recording.take());
        let Recording { recorder, mut file, path } = recording.ok_or("Nothing is being recorded")?;
        let outcome = file.write_all(&recorder.finish(&self.host.feed.statics)).and_then(|()| file.flush());
        self.say(outcome.map_or_else(|error| cannot_write(&path, error), |()| format!("Wrote {}", path.display())));
        Ok(())
    }
}

fn cannot_write(path: &Path, error: std::io::Error) -> String {
    format!("can't write {}: {error}", path.display())
}
