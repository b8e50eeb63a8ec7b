//! Which sounds play, how loudly and from which side.

use std::collections::{BTreeMap, HashMap};

use bstr::{BString, ByteSlice};
use fragbox_abi::cgame::Channel;
use fragbox_abi::{EntityNum, MAX_ENTITIES, Vec3};
use fragbox_assets::SearchPath;
use fragbox_console::{Level, Output};

use crate::content::find;
use crate::{DeviceError, Mix, Speakers, Voice};

const MAX_SOUNDS: usize = 4096;
const MAX_SHOTS: usize = 64;
const MAX_FILE_BYTES: usize = 32 << 20;
/// A sound is at its loudest up to the first distance, and fades to nothing over the second.
const FULL_VOLUME: f32 = 80.0;
const FADE: f32 = 1250.0;

/// A sound that plays once.
struct Shot {
    voice: Box<dyn Voice>,
    source: Source,
    channel: i32,
}

/// Where a sound comes from. Without an origin it follows the entity.
#[derive(Clone, Copy)]
pub(crate) struct Source {
    pub entity: EntityNum,
    pub origin: Option<Vec3>,
}

pub(crate) struct Loop {
    pub sound: i32,
    pub is_lasting: bool,
}

pub(crate) struct Listener {
    pub entity: EntityNum,
    pub origin: Vec3,
    pub left: Vec3,
}

/// All that decides a sound's [`Mix`].
pub(crate) struct Stage {
    pub listener: Listener,
    pub positions: Vec<Vec3>,
    volume: f32,
}

impl Stage {
    #[doc(alias = "S_SpatializeOrigin")]
    fn mix(&self, source: Source) -> Mix {
        if source.entity == self.listener.entity {
            return Mix { gain: self.volume, pan: 0.0 };
        }
        let offset = source.origin.unwrap_or(self.positions[source.entity.index()]) - self.listener.origin;
        let gain = (1.0 - (offset.length() - FULL_VOLUME) / FADE).clamp(0.0, 1.0);
        Mix { gain: gain * self.volume, pan: -offset.normalize_or_zero().dot(self.listener.left) }
    }
}

pub(crate) struct Mixer {
    speakers: Option<Box<dyn Speakers>>,
    /// 0 for those that are missing.
    handles: HashMap<BString, i32>,
    /// The speakers' number for handle 1, and so on.
    clips: Vec<usize>,
    shots: Vec<Shot>,
    pub loops: BTreeMap<EntityNum, Loop>,
    /// One for each sound, however many entities repeat it.
    loop_voices: HashMap<i32, Box<dyn Voice>>,
    music: Option<Box<dyn Voice>>,
    /// The tracks to come, the last of which repeats.
    playlist: Vec<BString>,
    pub stage: Stage,
}

/// Content names a WAV where it ships an Ogg, and the reverse.
fn read(content: &SearchPath, name: &[u8]) -> Result<Vec<u8>, DeviceError> {
    let stem = name.rsplit_once_str(".").map_or(name, |(stem, _)| stem);
    let names = [name.to_vec(), [stem, b".wav"].concat(), [stem, b".ogg"].concat()];
    let file = names.iter().find_map(|name| find(content, name)).ok_or("it is missing")?;
    file.read(MAX_FILE_BYTES).map_err(|error| error.cause.into())
}

fn warn_of_silence(output: &mut Output, kind: &str, name: &BString, why: &DeviceError) {
    let line = format_args!("[skipnotify]warning: the {kind} {name} stays silent: {why}");
    output.report(Level::Warning, fragbox_console::Source::Files, line);
}

impl Mixer {
    pub fn new(speakers: Option<Box<dyn Speakers>>) -> Self {
        let listener = Listener { entity: EntityNum::NONE, origin: Vec3::ZERO, left: Vec3::Y };
        Self {
            speakers,
            handles: HashMap::new(),
            clips: Vec::new(),
            shots: Vec::new(),
            loops: BTreeMap::new(),
            loop_voices: HashMap::new(),
            music: None,
            playlist: Vec::new(),
            stage: Stage { listener, positions: vec![Vec3::ZERO; MAX_ENTITIES], volume: 0.0 },
        }
    }

    /// Ends every sound, and forgets every handle.
    pub fn reset(&mut self) {
        *self = Self::new(self.speakers.take());
        if let Some(speakers) = &mut self.speakers {
            speakers.reset();
        }
    }

    #[doc(alias = "S_RegisterSound")]
    pub fn register(&mut self, name: &[u8], content: &SearchPath, output: &mut Output) -> i32 {
        let key = BString::from(name[..name.len().min(256)].to_ascii_lowercase());
        if self.handles.contains_key(&key) || self.handles.len() == MAX_SOUNDS {
            return self.handles.get(&key).copied().unwrap_or(0);
        }
        let clip = read(content, &key).and_then(|file| self.speakers.as_mut().map_or(Ok(0), |it| it.load(file)));
        let handle = match clip {
            Ok(clip) => {
                self.clips.push(clip);
                self.clips.len() as i32
            }
            Err(why) => {
                warn_of_silence(output, "sound", &key, &why);
                0
            }
        };
        *self.handles.entry(key).or_insert(handle)
    }

    fn play(&mut self, sound: i32, repeat: bool, mix: Mix) -> Option<Box<dyn Voice>> {
        self.speakers.as_mut()?.play(*self.clips.get((sound as usize).wrapping_sub(1))?, repeat, mix)
    }

    #[doc(alias = "S_StartSound")]
    pub fn start(&mut self, sound: i32, source: Source, channel: i32) {
        if channel != Channel::Auto as i32 {
            self.shots.retain(|shot| (shot.source.entity, shot.channel) != (source.entity, channel));
        }
        if self.shots.len() == MAX_SHOTS {
            self.shots.remove(0);
        }
        if let Some(voice) = self.play(sound, false, self.stage.mix(source)) {
            self.shots.push(Shot { voice, source, channel });
        }
    }

    /// The first track plays once, and the second repeats. With two empty names the music stops.
    #[doc(alias = "S_StartBackgroundTrack")]
    pub fn start_music(&mut self, tracks: [&[u8]; 2]) {
        self.music = None;
        self.playlist =
            tracks.iter().take_while(|name| (1..256).contains(&name.len())).map(|&name| name.into()).collect();
        self.playlist.dedup();
    }

    /// Once a picture.
    #[doc(alias = "S_Update")]
    pub fn update(&mut self, [volume, music_volume]: [f32; 2], content: &SearchPath, output: &mut Output) {
        self.stage.volume = volume.clamp(0.0, 1.0);
        self.shots.retain_mut(|shot| shot.voice.adjust(self.stage.mix(shot.source)));
        self.update_loops();
        let mix = Mix { gain: music_volume.clamp(0.0, 1.0), pan: 0.0 };
        self.music.take_if(|music| !music.adjust(mix));
        if self.music.is_none()
            && !self.playlist.is_empty()
            && let Some(speakers) = &mut self.speakers
        {
            let name = self.playlist.remove(0);
            match read(content, &name).and_then(|file| speakers.stream(file, self.playlist.is_empty(), mix)) {
                Ok(music) => self.music = Some(music),
                Err(why) => warn_of_silence(output, "music", &name, &why),
            }
        }
    }

    #[doc(alias = "S_AddLoopSounds")]
    fn update_loops(&mut self) {
        let mut sums: BTreeMap<i32, Mix> = BTreeMap::new();
        for (&entity, repeated) in &self.loops {
            let Mix { gain, pan } = self.stage.mix(Source { entity, origin: None });
            let sum = sums.entry(repeated.sound).or_default();
            sum.gain += gain;
            sum.pan += pan * gain;
        }
        sums.retain(|_, sum| sum.gain > 0.0);
        self.loop_voices.retain(|sound, _| sums.contains_key(sound));
        for (sound, sum) in sums {
            let mix = Mix { gain: sum.gain.min(self.stage.volume), pan: sum.pan / sum.gain };
            if let Some(voice) = self.loop_voices.get_mut(&sound) {
                voice.adjust(mix);
            } else if let Some(voice) = self.play(sound, true, mix) {
                self.loop_voices.insert(sound, voice);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};
    use std::rc::{Rc, Weak};

    use super::*;

    /// The mix of each voice that has been started.
    #[derive(Clone, Default)]
    struct FakeSpeakers(Rc<RefCell<Vec<Weak<Cell<Mix>>>>>);

    impl Voice for Rc<Cell<Mix>> {
        fn adjust(&mut self, mix: Mix) -> bool {
            self.set(mix);
            true
        }
    }

    impl Speakers for FakeSpeakers {
        fn load(&mut self, _: Vec<u8>) -> Result<usize, DeviceError> {
            Ok(0)
        }

        fn reset(&mut self) {}

        fn play(&mut self, _: usize, _: bool, mix: Mix) -> Option<Box<dyn Voice>> {
            let voice = Rc::new(Cell::new(mix));
            self.0.borrow_mut().push(Rc::downgrade(&voice));
            Some(Box::new(voice))
        }

        fn stream(&mut self, _: Vec<u8>, _: bool, _: Mix) -> Result<Box<dyn Voice>, DeviceError> {
            Err("no music".into())
        }
    }

    /// The gain and pan of what plays after `act`, which is given a sound.
    fn heard(act: impl FnOnce(&mut Mixer, i32)) -> Vec<(f32, f32)> {
        let speakers = FakeSpeakers::default();
        let mut output = Output::default();
        let content = SearchPath::default().with_file("a.ogg".parse().unwrap(), *b"ogg");
        let mut mixer = Mixer::new(Some(Box::new(speakers.clone())));
        let sound = mixer.register(b"a.wav", &content, &mut output);
        act(&mut mixer, sound);
        mixer.update([1.0; 2], &content, &mut output);
        let rounded = |value: f32| (value * 1000.0).round() / 1000.0;
        speakers
            .0
            .borrow()
            .iter()
            .filter_map(Weak::upgrade)
            .map(|mix| (rounded(mix.get().gain), rounded(mix.get().pan)))
            .collect()
    }

    fn at(entity: i32, y: f32) -> Source {
        Source { entity: EntityNum::new(entity).unwrap(), origin: Some(Vec3::Y * y) }
    }

    #[test]
    fn a_sound_fades_with_distance_and_comes_from_its_side() {
        let mixes = heard(|mixer, sound| {
            for y in [64.0, -705.0, 2048.0] {
                mixer.start(sound, at(1, y), 0);
            }
        });
        assert_eq!(mixes, [(1.0, -1.0), (0.5, 1.0), (0.0, -1.0)]);
    }

    #[test]
    fn a_channel_holds_one_sound_for_each_entity() {
        let sources = [at(1, 64.0), at(1, -64.0), at(2, 64.0)];
        let mixes = heard(|mixer, sound| {
            for source in sources {
                mixer.start(sound, source, Channel::Weapon as i32);
            }
        });
        assert_eq!(mixes, [(1.0, 1.0), (1.0, -1.0)]);
    }

    #[test]
    fn loops_of_one_sound_share_a_voice() {
        let mixes = heard(|mixer, sound| {
            for source in [at(1, 705.0), at(2, -705.0)] {
                mixer.stage.positions[source.entity.index()] = source.origin.unwrap();
                mixer.loops.insert(source.entity, Loop { sound, is_lasting: false });
            }
        });
        assert_eq!(mixes, [(1.0, 0.0)]);
    }
}
