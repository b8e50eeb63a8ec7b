//! Playing demos, and timing them.

use std::time::Duration;

use bstr::{BStr, ByteSlice};
use fragbox_connection::Event as ServerEvent;
use fragbox_connection::demo::Playback;

use super::Source;
use crate::error::Failure;
use crate::{Client, content, settings};

const MAX_DEMO_BYTES: usize = 1 << 30;
const EXTENSIONS: [&str; 3] = ["", ".dm_71", ".dm_68"];
/// The level time between the pictures of a timedemo, as in the stock client.
const TIMED_STEP: i32 = 50;

pub(super) struct Demo {
    pub playback: Playback,
    /// The part of a millisecond that `timescale` has left over.
    spare: f32,
    timing: Timing,
}

#[derive(Default)]
struct Timing {
    frames: u32,
    /// When the first of them was drawn. It is not counted, since it loads what is left.
    started: Option<i32>,
    in_cgame: Duration,
    /// The milliseconds of that which went to `trap_R_RenderScene`.
    rendering: i64,
    is_drawn: bool,
}

impl Client {
    fn demo(&mut self) -> Option<&mut Demo> {
        if let Source::Demo(demo) = &mut self.link.as_mut()?.source { Some(demo) } else { None }
    }

    /// Whether what is shown is a demo, whose time can be run as fast as one likes.
    pub fn is_playing_demo(&self) -> bool {
        self.link.as_ref().is_some_and(|link| matches!(link.source, Source::Demo(_)))
    }

    pub(crate) fn is_timing_demo(&self) -> bool {
        self.is_playing_demo() && self.cgame.is_running() && settings::TIMEDEMO.get(&self.host.cvars)
    }

    /// A path on disk, or a name in `demos/`.
    fn read_demo(&self, name: &BStr) -> Result<Vec<u8>, Failure> {
        let path = name.to_path_lossy();
        if self.storage.is_file(&path) {
            return self
                .storage
                .read(&path, MAX_DEMO_BYTES)
                .map_err(|error| Failure::UnreadableDemo(name.into(), error));
        }
        let file = EXTENSIONS
            .iter()
            .find_map(|end| content::find(&self.host.account.disk.content, format!("demos/{name}{end}")));
        file.ok_or_else(|| Failure::NoDemo(name.into()))?.read(MAX_DEMO_BYTES).map_err(Failure::from)
    }

    #[doc(alias = "CL_PlayDemo_f")]
    pub(crate) fn play_demo(&mut self, name: &BStr) {
        // It may be the very demo that is being recorded, which is not whole until then.
        _ = self.stop_recording();
        let file = self.read_demo(name);
        self.leave();
        match file.map(Playback::new) {
            Ok(playback) => {
                self.open_link(Source::Demo(Box::new(Demo { playback, spare: 0.0, timing: Timing::default() })))
            }
            Err(reason) => self.fail(reason),
        }
    }

    /// How far the level's time moves in a tic. A tic that is late counts no more, so a stall skips nothing.
    fn demo_step(&mut self) -> i32 {
        let length = self.tic_length();
        let is_timed = self.is_timing_demo();
        let is_frozen = settings::FREEZE_DEMO.get(&self.host.cvars);
        let scale = settings::TIMESCALE.get(&self.host.cvars).clamp(0.0, 20.0);
        match self.demo() {
            Some(demo) if is_timed => TIMED_STEP * i32::from(std::mem::take(&mut demo.timing.is_drawn)),
            Some(demo) if !is_frozen => {
                let due = demo.spare + length.as_micros() as f32 / 1000.0 * scale;
                demo.spare = due.fract();
                due as i32
            }
            _ => 0,
        }
    }

    /// Reads on until there is a snapshot later than the time that is shown, or a cgame to wait for.
    pub(super) fn run_demo(&mut self) -> Result<(), Failure> {
        self.host.for_server.clear();
        if let Some(time) = self.level_time() {
            let step = self.demo_step();
            self.set_level_time(time.saturating_add(step));
        }
        while !self.cgame.is_loading()
            && self.level_time().is_none_or(|time| self.host.feed.newest_snapshot().1 <= time)
        {
            let Some(demo) = self.demo() else { break };
            let Some(event) = demo.playback.next_event().or_else(demo_error)? else { return self.end_demo() };
            let first = if let ServerEvent::Snapshot(header) = &event { Some(header.server_time) } else { None };
            self.handle_server_event(event)?;
            if self.level_time().is_none()
                && let Some(time) = first
            {
                self.set_level_time(time);
            }
        }
        Ok(())
    }

    pub(crate) fn count_demo_frame(&mut self, in_cgame: Duration) {
        let now = self.host.clock.milliseconds();
        if self.level_time().is_none() {
            return;
        }
        let rendering = i64::from(self.host.call.rendering);
        let Some(Demo { timing, .. }) = self.demo() else { return };
        timing.is_drawn = true;
        match timing.started {
            Some(_) => {
                timing.frames += 1;
                timing.in_cgame += in_cgame;
                timing.rendering += rendering;
            }
            None => timing.started = Some(now),
        }
    }

    #[doc(alias = "CL_DemoCompleted")]
    fn end_demo(&mut self) -> Result<(), Failure> {
        if self.level_time().is_none() {
            return Err(Failure::EmptyDemo);
        }
        let now = self.host.clock.milliseconds();
        if self.is_timing_demo()
            && let Some(Demo { timing: Timing { frames, started: Some(started), in_cgame, rendering, .. }, .. }) =
                self.demo()
        {
            let seconds = now.wrapping_sub(*started).max(1) as f32 / 1000.0;
            let count = *frames as f32;
            let [cgame, scenes] =
                [in_cgame.as_millis() as i64 - *rendering, *rendering].map(|ms| ms as f32 / count.max(1.0));
            self.say(format_args!(
                "{count} frames {seconds:.1} seconds {:.1} fps, {cgame:.3} ms a frame in the cgame, {scenes:.3} in its scenes",
                count / seconds
            ));
        }
        self.say("The demo has ended");
        self.leave();
        self.host.queue_line(b"vstr nextdemo");
        Ok(())
    }
}

/// A demo that ends with the server's goodbye has simply ended.
fn demo_error(error: fragbox_connection::Error) -> Result<Option<ServerEvent>, Failure> {
    match error {
        fragbox_connection::Error::Dropped(_) => Ok(None),
        other => Err(Failure::DamagedDemo(other)),
    }
}
