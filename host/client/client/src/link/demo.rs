//! Playing demos, and timing them.

use std::time::Duration;

use bstr::{BStr, ByteSlice};
use fragbox_connection::Event as Said;
use fragbox_connection::demo::Playback;

use super::Source;
use crate::{Client, content};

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
        self.is_playing_demo() && self.cgame.is_running() && self.host.cvars.integer("timedemo") != 0
    }

    /// A path on disk, or a name in `demos/`.
    fn read_demo(&self, name: &BStr) -> Result<Vec<u8>, String> {
        let path = name.to_path_lossy();
        if path.is_file() {
            return std::fs::read(&path).map_err(|error| format!("can't read {name}: {error}"));
        }
        let file =
            EXTENSIONS.iter().find_map(|end| content::find(&self.host.disk.content, format!("demos/{name}{end}")));
        file.ok_or_else(|| format!("can't find the demo {name}"))?
            .read(MAX_DEMO_BYTES)
            .map_err(|error| error.to_string())
    }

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

    /// How far the level's time moves in a tic. A stretched one moves it no further, so a stall skips nothing.
    fn demo_step(&mut self) -> i32 {
        let length = self.tic_length();
        let (is_timed, is_frozen) = (self.is_timing_demo(), self.host.cvars.integer("cl_freezeDemo") != 0);
        let scale = self.number("timescale").clamp(0.0, 20.0);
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
    pub(super) fn run_demo(&mut self) -> Result<(), String> {
        self.host.for_server.clear();
        if let Some(time) = self.level_time() {
            let step = self.demo_step();
            self.set_level_time(time.saturating_add(step));
        }
        while !self.cgame.is_loading()
            && self.level_time().is_none_or(|time| self.host.feed.newest_snapshot().1 <= time)
        {
            let Some(demo) = self.demo() else { break };
            let Some(said) = demo.playback.next_event().or_else(demo_error)? else { return self.end_demo() };
            let first = if let Said::Snapshot(header) = &said { Some(header.server_time) } else { None };
            self.hear(said)?;
            if let (Some(time), None) = (first, self.level_time()) {
                self.set_level_time(time);
            }
        }
        Ok(())
    }

    pub(crate) fn count_demo_frame(&mut self, in_cgame: Duration) {
        let (now, is_playing) = (self.host.clock.milliseconds(), self.level_time().is_some());
        let rendering = i64::from(self.host.call.rendering);
        let Some(Demo { timing, .. }) = self.demo().filter(|_| is_playing) else { return };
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

    fn end_demo(&mut self) -> Result<(), String> {
        self.level_time().ok_or("the demo holds no game")?;
        let (now, is_timed) = (self.host.clock.milliseconds(), self.is_timing_demo());
        if let (true, Some(Demo { timing: Timing { frames, started: Some(started), in_cgame, rendering, .. }, .. })) =
            (is_timed, self.demo())
        {
            let (seconds, count) = (now.wrapping_sub(*started).max(1) as f32 / 1000.0, *frames as f32);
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
fn demo_error(error: fragbox_connection::Error) -> Result<Option<Said>, String> {
    match error {
        fragbox_connection::Error::Dropped(_) => Ok(None),
        other => Err(format!("can't play the demo: {other}")),
    }
}
