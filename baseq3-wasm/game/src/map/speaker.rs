//! `target_speaker`.

use super::{Flaw, MapEntity};
use crate::prelude::*;
use baseq3_rules::VOICE;

/// A source of sound. Clients play it by themselves if it has a `wait` and a `random`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Speaker {
    sound: i32,
    style: Style,
}

/// What setting a speaker off does.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Style {
    ToggleLoop,
    PlayOnActivator,
    PlayEverywhere,
    PlayHere,
}

pub(super) fn spawn(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let noise = args.get("noise").ok_or("has no noise")?;
    let voice = noise.strip_prefix('*').map(|name| name.strip_suffix(".wav").unwrap_or(name));
    if voice.is_some_and(|name| !VOICE.contains(&name)) {
        return Err("names a sound that players do not have");
    }
    let sound = game.sound_index(&if noise.contains(".wav") { noise.to_owned() } else { format!("{noise}.wav") });
    let (starts_looping, is_global) = (args.has_flag(1), args.has_flag(4));
    let style = if starts_looping || args.has_flag(2) {
        Style::ToggleLoop
    } else if voice.is_some() || args.has_flag(8) {
        Style::PlayOnActivator
    } else if is_global {
        Style::PlayEverywhere
    } else {
        Style::PlayHere
    };

    let entity = &mut game.tables[number];
    let tenths = |key| (args.number_or(key, 0.0) * 10.0) as i32;
    entity.state.set_kind(EntityKind::Speaker);
    entity.state.event_parm = sound;
    entity.state.frame = tenths("wait");
    entity.state.client_num = tenths("random");
    entity.state.loop_sound = if starts_looping { sound } else { 0 };
    entity.shared.sv_flags.set(SvFlags::BROADCAST, is_global);
    game.tables.link(number);
    Ok(MapEntity::Speaker(Speaker { sound, style }))
}

impl Speaker {
    pub(super) fn play(self, game: &mut Game, number: EntityNum, activator: EntityNum) {
        match self.style {
            Style::ToggleLoop => {
                let looping = &mut game.tables[number].state.loop_sound;
                *looping = if *looping == 0 { self.sound } else { 0 };
            }
            Style::PlayOnActivator => game.add_event(activator, Event::GeneralSound, self.sound),
            Style::PlayEverywhere => game.add_event(number, Event::GlobalSound, self.sound),
            Style::PlayHere => game.add_event(number, Event::GeneralSound, self.sound),
        }
    }
}
