//! A model's `animation.cfg`, and playing what it describes.

use baseq3_rules::Animation;

use crate::prelude::*;

/// The lines that every model has. The gestures to the team may follow.
const REQUIRED: usize = Animation::LegsTurn.index() + 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clip {
    pub first: i32,
    count: i32,
    /// How many of the last frames repeat.
    looping: i32,
    per_second: f32,
    reversed: bool,
}

impl Clip {
    fn new(&[first, count, looping, per_second]: &[i16; 4]) -> Self {
        let length = i32::from(count).abs().max(1);
        let looping = i32::from(looping).clamp(0, length);
        Self { first: first.into(), count: length, looping, per_second: per_second.max(1).into(), reversed: count < 0 }
    }

    fn frame(self, step: i32) -> i32 {
        let step = match (step - self.count, self.looping) {
            (..0, _) => step,
            (_, 0) => self.count - 1,
            (beyond, looping) => self.count - looping + beyond % looping,
        };
        self.first + if self.reversed { self.count - 1 - step } else { step }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    clips: Vec<Clip>,
    /// The name of the sounds.
    pub footsteps: &'static str,
    pub fixed_legs: bool,
    pub fixed_torso: bool,
}

impl Config {
    #[doc(alias = "CG_ParseAnimationFile")]
    pub fn parse(text: &str) -> Option<Self> {
        let mut config = Self { footsteps: "step", ..Self::default() };
        let mut words = text.lines().flat_map(|line| line.split("//").next().unwrap_or_default().split_whitespace());
        let mut numbers = Vec::new();
        while let Some(word) = words.next() {
            match word.to_ascii_lowercase().as_str() {
                "footsteps" => {
                    let kind = words.next()?;
                    let mut known = ["boot", "flesh", "mech", "energy"].into_iter();
                    config.footsteps = known.find(|known| known.eq_ignore_ascii_case(kind)).unwrap_or("step");
                }
                "headoffset" => _ = words.nth(2),
                "fixedlegs" => config.fixed_legs = true,
                "fixedtorso" => config.fixed_torso = true,
                other => numbers.extend(other.parse::<f32>().map(|number| number as i16)),
            }
        }
        config.clips = numbers.as_chunks().0.iter().map(Clip::new).collect();

        // The file counts the torso's frames, which the legs' model does not have.
        let skipped =
            config.clips.get(Animation::LegsWalkCrouched.index())?.first - config.clip(Animation::TorsoGesture).first;
        for clip in config.clips.get_mut(Animation::LegsWalkCrouched.index()..REQUIRED)? {
            clip.first -= skipped;
        }
        Some(config)
    }

    pub fn clip(&self, animation: Animation) -> Clip {
        let line = |animation: Animation| self.clips.get(animation.index()).copied();
        let backwards = |animation| line(animation).map(|clip| Clip { reversed: true, ..clip });
        let clip = match animation {
            Animation::LegsBackCrouched => backwards(Animation::LegsWalkCrouched),
            Animation::LegsBackWalk => backwards(Animation::LegsWalk),
            _ => line(animation).or(line(Animation::TorsoGesture)),
        };
        clip.unwrap_or(Clip::new(&[0; 4]))
    }
}

/// Two frames of a model, and how much is left of the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frames {
    pub from: i32,
    pub to: i32,
    pub back_lerp: f32,
}

impl Frames {
    pub fn on(self, entity: RefEntity) -> RefEntity {
        RefEntity { old_frame: self.from, frame: self.to, back_lerp: self.back_lerp, ..entity }
    }
}

/// How far the legs or the torso are in their animation.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Playhead {
    /// The entity's field, whose every change starts an animation.
    playing: Option<i32>,
    /// In frames. The first is spent on blending in from the last animation.
    position: f32,
    pub frames: Frames,
}

impl Playhead {
    #[doc(alias = "CG_RunLerpFrame")]
    pub fn advance(&mut self, config: &Config, field: i32, seconds: f32) -> Frames {
        let clip = config.clip(Animation::from_field(field).unwrap_or_default());
        match self.playing.replace(field) {
            Some(before) if before == field => self.position += seconds * clip.per_second,
            Some(_) => {
                self.position = 0.0;
                self.frames.from = if self.frames.back_lerp > 0.5 { self.frames.from } else { self.frames.to };
            }
            None => self.position = 1.0,
        }
        let step = (self.position as i32).min(1 << 24);
        let from = if step == 0 { self.frames.from } else { clip.frame(step - 1) };
        self.frames = Frames { from, to: clip.frame(step), back_lerp: 1.0 - self.position.fract() };
        self.frames
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Animation `n` starts at frame `10 n` and has four frames, of which two loop, at 20 a second.
    fn config(header: &str, lines: usize) -> Option<Config> {
        let lines: String = (0..lines).map(|line| format!("{}\t4 2 20 // number {line}\r\n", line * 10)).collect();
        Config::parse(&format!("{header}\n{lines}"))
    }

    #[test]
    fn the_legs_skip_the_torso_and_the_header_is_no_clip() {
        let config = config("sex f\nheadoffset -3 0 1\nfootsteps BOOT\nfixedlegs", 25).unwrap();
        let first = |animation| config.clip(animation).first;
        assert_eq!(
            [Animation::Death2, Animation::TorsoStand, Animation::LegsWalkCrouched, Animation::LegsRun].map(first),
            [20, 110, 60, 80]
        );
        assert_eq!(first(Animation::TorsoPatrol), first(Animation::TorsoGesture));
        assert_eq!((config.footsteps, config.fixed_legs, config.fixed_torso), ("boot", true, false));
    }

    #[test]
    fn a_short_file_is_refused() {
        assert!(config("", 24).is_none() && Config::parse("footsteps").is_none());
    }

    #[test]
    fn clips_loop_hold_and_run_backwards() {
        let frames = |line| [0, 1, 2, 3, 4, 5].map(|step| Clip::new(&line).frame(step));
        assert_eq!(frames([10, 4, 2, 20]), [10, 11, 12, 13, 12, 13]);
        assert_eq!(frames([10, 3, 0, 20]), [10, 11, 12, 12, 12, 12]);
        assert_eq!(frames([10, -3, 99, 0]), [12, 11, 10, 12, 11, 10]);
    }

    #[test]
    fn a_new_animation_blends_in_from_the_old() {
        let config = config("", 25).unwrap();
        let mut playhead = Playhead::default();
        playhead.advance(&config, Animation::TorsoStand.raw(), 0.0);
        playhead.advance(&config, Animation::TorsoAttack.raw(), 0.0);
        let mut play = |seconds| playhead.advance(&config, Animation::TorsoAttack.raw(), seconds);
        assert_eq!(play(0.025), Frames { from: 110, to: 70, back_lerp: 0.5 });
        assert_eq!(play(0.0625), Frames { from: 70, to: 71, back_lerp: 0.25 });
    }
}
