//! Writing a demo of the game being played.

use std::io::Write;
use std::path::PathBuf;

use bstr::BStr;
use fragbox_connection::Event as ServerEvent;
use fragbox_connection::demo::Recorder;
use fragbox_hosting::setup::BASE_FOLDER;
use fragbox_storage::IfTaken;

use crate::error::CommandError;
use crate::{Client, Source};

pub(super) struct Recording {
    recorder: Recorder,
    file: Box<dyn Write>,
    path: PathBuf,
}

impl Client {
    #[doc(alias = "CL_Record_f")]
    pub(crate) fn start_recording(&mut self, name: &BStr) -> Result<(), CommandError> {
        if self.level_time().is_none() || self.live().is_none_or(|live| live.recording.is_some()) {
            return Err(CommandError::CannotRecord);
        }
        // Each stock client lists only the demos that bear its own number.
        let extension = if BASE_FOLDER.get(&self.host.cvars) == "baseoa" { "dm_71" } else { "dm_68" };
        let path = self.own_file("demos", name, extension)?;
        let file =
            self.storage.create(&path, IfTaken::Empty).map_err(|error| CommandError::Write(path.clone(), error))?;
        self.say(format_args!("Recording to {}", path.display()));
        if let Some(live) = self.live() {
            live.recording = Some(Recording { recorder: Recorder::default(), file, path });
        }
        self.record(&ServerEvent::Gamestate);
        Ok(())
    }

    pub(super) fn record(&mut self, event: &ServerEvent) {
        let Some(live) = self.live() else { return };
        let (Some(recording), Some(level)) = (&mut live.recording, live.connection.level()) else { return };
        let bytes = recording.recorder.record(event, level).map_err(std::io::Error::other);
        if let Err(error) = bytes.and_then(|bytes| recording.file.write_all(&bytes)) {
            let warning = CommandError::Write(recording.path.clone(), error);
            live.recording = None;
            self.host.output.error(Source::Files, warning);
        }
    }

    #[doc(alias = "CL_StopRecord_f")]
    pub(crate) fn stop_recording(&mut self) -> Result<(), CommandError> {
        let recording = self.live().and_then(|live| live.recording.take());
        let Recording { recorder, mut file, path } = recording.ok_or(CommandError::NotRecording)?;
        let outcome = file.write_all(&recorder.finish(&self.host.feed.statics)).and_then(|()| file.flush());
        match outcome {
            Ok(()) => self.host.output.info(Source::Files, format_args!("Wrote {}", path.display())),
            Err(error) => self.host.output.error(Source::Files, CommandError::Write(path, error)),
        }
        Ok(())
    }
}
