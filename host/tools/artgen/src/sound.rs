//! Sounds, each a function of time.

use std::f32::consts::TAU;

use glam::UVec2;

use crate::Art;
use crate::picture::scatter;

/// Samples a second, as Quake III's own sounds have.
const RATE: u32 = 22_050;

/// A sine whose pitch, in hertz, starts at `from` and changes by `slide` in each second.
pub fn tone(seconds: f32, from: f32, slide: f32) -> f32 {
    (TAU * seconds * (from + slide * seconds / 2.0)).sin()
}

/// Noise from -1 to 1, which changes `pitch` times a second.
pub fn hiss(seconds: f32, pitch: f32) -> f32 {
    2.0 * scatter(UVec2::X * (seconds * pitch) as u32) - 1.0
}

impl Art {
    /// A WAV file, from its level between -1 and 1 at each time in seconds. It dies away over its length.
    pub fn sound(&mut self, name: &str, length: f32, level: impl Fn(f32) -> f32) {
        let count = (length * RATE as f32) as u32;
        let sample = |index: u32| {
            let seconds = index as f32 / RATE as f32;
            // The short rise keeps it from starting with a click.
            let loudness = (seconds * 200.0).min(1.0 - seconds / length);
            (level(seconds).clamp(-1.0, 1.0) * loudness * f32::from(i16::MAX)) as i16
        };
        let mut bytes = b"RIFF".to_vec();
        bytes.extend((36 + 2 * count).to_le_bytes());
        bytes.extend(b"WAVEfmt ");
        // The format's length; plain samples in one channel; samples and bytes a second; 2 bytes and 16 bits a sample.
        bytes.extend([16, 1 | 1 << 16, RATE, 2 * RATE, 2 | 16 << 16].into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(b"data");
        bytes.extend((2 * count).to_le_bytes());
        bytes.extend((0..count).flat_map(|index| sample(index).to_le_bytes()));
        self.file(format!("{name}.wav"), bytes);
    }
}
