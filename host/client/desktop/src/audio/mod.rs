//! kira, as a client's speakers.

#[cfg(target_os = "linux")]
mod alsa;
mod codebooks;
mod decode;

#[cfg(target_os = "linux")]
use alsa::Alsa as Backend;
use decode::Reader;
use fragbox_client::{DeviceError, Mix, Speakers, Voice};
use fragbox_native::log::{self, Level, Source};
#[cfg(not(target_os = "linux"))]
use kira::DefaultBackend as Backend;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{PlaybackState, Region};
use kira::{AudioManager, AudioManagerSettings, Decibels, Tween};

/// For all of a level's sounds together: 512 MiB once they are decoded.
const MAX_FRAMES: usize = 64 << 20;

struct SoundCard {
    manager: AudioManager<Backend>,
    clips: Vec<StaticSoundData>,
}

/// `None` if there is no sound card.
pub fn open() -> Option<Box<dyn Speakers>> {
    match AudioManager::<Backend>::new(AudioManagerSettings::default()) {
        Ok(manager) => Some(Box::new(SoundCard { manager, clips: Vec::new() })),
        Err(why) => {
            log::line(Level::Warning, Source::Host, format_args!("Playing without sound: {why}"));
            None
        }
    }
}

fn decibels(gain: f32) -> Decibels {
    Decibels((20.0 * gain.log10()).max(Decibels::SILENCE.0))
}

fn whole(repeat: bool) -> Option<Region> {
    repeat.then(|| (..).into())
}

impl Speakers for SoundCard {
    fn load(&mut self, file: Vec<u8>) -> Result<usize, DeviceError> {
        let room = MAX_FRAMES - self.clips.iter().map(StaticSoundData::num_frames).sum::<usize>();
        let clip = Reader::open(file.into()).and_then(|reader| reader.into_clip(room));
        self.clips.push(clip?);
        Ok(self.clips.len() - 1)
    }

    fn reset(&mut self) {
        self.clips.clear();
    }

    fn play(&mut self, clip: usize, repeat: bool, mix: Mix) -> Option<Box<dyn Voice>> {
        let sound = self.clips.get(clip)?.volume(decibels(mix.gain)).panning(mix.pan).loop_region(whole(repeat));
        Some(Box::new(Clip(self.manager.play(sound).ok()?)))
    }

    fn stream(&mut self, file: Vec<u8>, repeat: bool, mix: Mix) -> Result<Box<dyn Voice>, DeviceError> {
        // kira starts a stream's thread before it looks for room, and never ends it if there is none.
        let track = self.manager.main_track();
        if track.num_sounds() >= track.sound_capacity() {
            return Err("too many sounds are playing".into());
        }
        let reader = Reader::open(file.into())?;
        let sound = StreamingSoundData::from_decoder(reader).volume(decibels(mix.gain)).loop_region(whole(repeat));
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
    Stream(StreamingSoundHandle<DeviceError>);
}
