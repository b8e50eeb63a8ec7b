//! kira, as a session's speakers.

#[cfg(target_os = "linux")]
mod alsa;

use std::io::Cursor;
use std::sync::Arc;

#[cfg(target_os = "linux")]
use alsa::Alsa as Backend;
use fragbox_session::{Mix, Speakers, Voice};
#[cfg(not(target_os = "linux"))]
use kira::DefaultBackend as Backend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{FromFileError, PlaybackState, Region};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

/// For all of a level's sounds together: 512 MiB once they are decoded.
const MAX_FRAMES: usize = 64 << 20;

struct Card {
    manager: AudioManager<Backend>,
    clips: Vec<StaticSoundData>,
}

/// `None` if there is no sound card.
pub fn open() -> Option<Box<dyn Speakers>> {
    let opened = AudioManager::<Backend>::new(AudioManagerSettings::default());
    let manager = opened.map_err(|why| fragbox::show(format!("Playing without sound: {why}\n").as_bytes())).ok()?;
    Some(Box::new(Card { manager, clips: Vec::new() }))
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn whole(repeat: bool) -> Option<Region> {
    repeat.then(|| (..).into())
}

/// A file's header, which says how long it is.
fn probe(file: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<StreamingSoundData<FromFileError>, String> {
    let stream = StreamingSoundData::from_cursor(Cursor::new(file)).map_err(|error| error.to_string())?;
    if stream.num_frames() == 0 { Err("it is empty".to_owned()) } else { Ok(stream) }
}

impl Speakers for Card {
    fn load(&mut self, file: Vec<u8>) -> Result<usize, String> {
        let (file, held) = (Arc::<[u8]>::from(file), self.clips.iter().map(StaticSoundData::num_frames).sum::<usize>());
        if held.saturating_add(probe(file.clone())?.num_frames()) > MAX_FRAMES {
            return Err("the level's sounds take too much memory".to_owned());
        }
        let clip = StaticSoundData::from_cursor(Cursor::new(file)).map_err(|error| error.to_string())?;
        // A loop of nothing, or at an absurd rate, would keep the sound card's thread for ever.
        if clip.num_frames() == 0 || !(1000..=192_000).contains(&clip.sample_rate) {
            return Err(format!("it has {} samples at {} Hz", clip.num_frames(), clip.sample_rate));
        }
        self.clips.push(clip);
        Ok(self.clips.len() - 1)
    }

    fn reset(&mut self) {
        self.clips.clear();
    }

    fn play(&mut self, clip: usize, repeat: bool, mix: Mix) -> Option<Box<dyn Voice>> {
        let sound = self.clips.get(clip)?.volume(decibels(mix.gain)).panning(mix.pan).loop_region(whole(repeat));
        Some(Box::new(Clip(self.manager.play(sound).ok()?)))
    }

    fn stream(&mut self, file: Vec<u8>, repeat: bool, mix: Mix) -> Result<Box<dyn Voice>, String> {
        let sound = probe(file)?.volume(decibels(mix.gain)).loop_region(whole(repeat));
        Ok(Box::new(Stream(self.manager.play(sound).map_err(|error| error.to_string())?)))
    }
}

/// kira's two kinds of handle have the same methods, but no trait for them.
macro_rules! voices {
    ($($voice:ident($handle:ty);)*) => {$(
        struct $voice($handle);

        impl Voice for $voice {
            fn adjust(&mut self, mix: Mix) -> bool {
                self.0.set_volume(decibels(mix.gain), Tween::default());
                self.0.set_panning(mix.pan, Tween::default());
                self.0.state() != PlaybackState::Stopped
            }
        }

        impl Drop for $voice {
            fn drop(&mut self) {
                self.0.stop(Tween::default());
            }
        }
    )*};
}

voices! {
    Clip(StaticSoundHandle);
    Stream(StreamingSoundHandle<FromFileError>);
}
