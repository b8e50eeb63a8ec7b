//! Reading a stranger's WAV or Ogg file.
//!
//! kira's own readers believe a file's header: one decodes without limit, and the other never stops at an early end.

use std::io::{Cursor, ErrorKind};
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fragbox_client::DeviceError;
use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::Decoder;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;
use symphonia::core::errors::Error::IoError;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::codebooks;

/// At an absurd rate a sound would keep the sound card's thread busy.
const RATES: RangeInclusive<u32> = 1000..=192_000;
/// How many frames stand in at a time for those that a header promises and the file lacks.
const SILENCE: usize = 1024;

pub struct Reader {
    file: Arc<[u8]>,
    packets: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    stated_frames: usize,
}

/// symphonia indexes by numbers that it has not checked, such as the length of a Vorbis codeword.
fn surviving_panics<T>(read: impl FnOnce() -> Result<T, DeviceError>) -> Result<T, DeviceError> {
    catch_unwind(AssertUnwindSafe(read))
        .unwrap_or_else(|_| Err("it is damaged in a way that breaks the decoder".into()))
}

impl Reader {
    pub fn open(file: Arc<[u8]>) -> Result<Self, DeviceError> {
        surviving_panics(|| Self::read_headers(file))
    }

    fn read_headers(file: Arc<[u8]>) -> Result<Self, DeviceError> {
        let source = MediaSourceStream::new(Box::new(Cursor::new(file.clone())), Default::default());
        let packets = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;
        let track = packets.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let format = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("it holds no sound")?;
        let rate = format.sample_rate.filter(|rate| RATES.contains(rate)).ok_or("its rate is not from 1 to 192 kHz")?;
        let stated_frames = track.num_frames.filter(|&frames| frames > 0).ok_or("it is empty")? as usize;
        if format.codec == CODEC_ID_VORBIS {
            codebooks::check(format.extra_data.as_deref().unwrap_or_default())?;
        }
        let decoder = symphonia::default::get_codecs().make_audio_decoder(format, &Default::default())?;
        Ok(Self { track: track.id, file, packets, decoder, rate, stated_frames })
    }

    /// `None` at the end.
    fn next_frames(&mut self) -> Result<Option<Vec<Frame>>, DeviceError> {
        surviving_panics(|| self.read_packet())
    }

    fn read_packet(&mut self) -> Result<Option<Vec<Frame>>, DeviceError> {
        let packet = match self.packets.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track => packet,
            Ok(Some(_)) => return Ok(Some(Vec::new())),
            Ok(None) => return Ok(None),
            Err(IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let mut channels: Vec<Vec<f32>> = Vec::new();
        self.decoder.decode(&packet)?.copy_to_vecs_planar(&mut channels);
        let ([left @ right] | [left, right]) = &channels[..] else {
            return Err("it is neither mono nor stereo".into());
        };
        Ok(Some(left.iter().zip(right).map(|(&left, &right)| Frame::new(left, right)).collect()))
    }

    /// All of it, unless that is more than `room` frames.
    pub fn into_clip(mut self, room: usize) -> Result<StaticSoundData, DeviceError> {
        let mut frames = Vec::new();
        while let Some(more) = self.next_frames()? {
            if frames.len() + more.len() > room {
                return Err("the level's sounds take too much memory".into());
            }
            frames.extend(more);
        }
        // A loop of nothing would keep the sound card's thread for ever.
        if frames.is_empty() {
            return Err("it is empty".into());
        }
        Ok(StaticSoundData { sample_rate: self.rate, frames: frames.into(), settings: Default::default(), slice: None })
    }
}

impl Decoder for Reader {
    type Error = DeviceError;

    fn sample_rate(&self) -> u32 {
        self.rate
    }

    fn num_frames(&self) -> usize {
        self.stated_frames
    }

    fn decode(&mut self) -> Result<Vec<Frame>, DeviceError> {
        Ok(self.next_frames()?.unwrap_or_else(|| vec![Frame::ZERO; SILENCE]))
    }

    /// It may land before the place, and music only ever goes back to its start.
    fn seek(&mut self, _: usize) -> Result<usize, DeviceError> {
        *self = Self::open(self.file.clone())?;
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: usize = 44;

    /// 100 frames of 16-bit mono, all at half of full scale.
    fn wav(rate: u32) -> Vec<u8> {
        let [whole, format_size, rate, bytes_a_second, data] = [236, 16, rate, 2 * rate, 200].map(u32::to_le_bytes);
        let format = [[1, 0, 1, 0], rate, bytes_a_second, [2, 0, 16, 0]].concat();
        [&b"RIFF"[..], &whole, b"WAVEfmt ", &format_size, &format, b"data", &data, &[0, 64].repeat(100)].concat()
    }

    fn clip(file: &[u8], room: usize) -> Result<StaticSoundData, DeviceError> {
        Reader::open(file.into())?.into_clip(room)
    }

    #[test]
    fn a_clip_needs_room_and_a_sane_rate() {
        let whole = clip(&wav(22_050), 100).unwrap();
        assert_eq!((whole.sample_rate, &*whole.frames), (22_050, &[Frame::from_mono(0.5); 100][..]));
        for (rate, room) in [(22_050, 99), (0, 100), (1 << 30, 100)] {
            assert!(clip(&wav(rate), room).is_err(), "{rate}, {room}");
        }
    }

    #[test]
    fn music_that_ends_early_goes_on_in_silence_and_starts_again() {
        let mut music = Reader::open(wav(22_050)[..HEADER + 20].into()).unwrap();
        for _ in 0..2 {
            assert_eq!(music.decode().unwrap(), [Frame::from_mono(0.5); 10]);
            assert_eq!(music.decode().unwrap(), [Frame::ZERO; SILENCE]);
            assert_eq!(music.seek(0).unwrap(), 0);
        }
    }

    #[test]
    fn a_header_with_any_byte_changed_is_refused_or_plays() {
        for (at, value) in (0..HEADER).flat_map(|at| [0, 1, 3, 0x80, 0xff].map(|value| (at, value))) {
            let mut file = wav(22_050);
            file[at] = value;
            assert!(clip(&file, 1000).map_or(true, |clip| (1..=200).contains(&clip.num_frames())), "{at}, {value}");
        }
    }
}
