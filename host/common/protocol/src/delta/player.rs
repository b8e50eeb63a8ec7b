//! The player state of a snapshot.

use bytemuck::{cast_mut, cast_ref};
use fragbox_abi::PlayerState;

use super::field::Kind::{self, Float, Signed, Unsigned};
use super::field::{Layout, fields, set_bits};
use crate::{BitReader, BitWriter, Malformed};

static LAYOUT: Layout<{ size_of::<PlayerState>() / 4 }> = Layout::new(fields!(PlayerState {
    command_time: Unsigned(32),
    origin[0]: Float,
    origin[1]: Float,
    bob_cycle: Unsigned(8),
    velocity[0]: Float,
    velocity[1]: Float,
    view_angles[1]: Float,
    view_angles[0]: Float,
    weapon_time: Signed(16),
    origin[2]: Float,
    velocity[2]: Float,
    legs_timer: Unsigned(8),
    pm_time: Signed(16),
    event_sequence: Unsigned(16),
    torso_anim: Unsigned(8),
    movement_dir: Unsigned(4),
    events[0]: Unsigned(8),
    legs_anim: Unsigned(8),
    events[1]: Unsigned(8),
    pm_flags: Unsigned(16),
    ground_entity: Unsigned(10),
    weapon_state: Unsigned(4),
    flags: Unsigned(16),
    external_event: Unsigned(10),
    gravity: Unsigned(16),
    speed: Unsigned(16),
    delta_angles[1]: Unsigned(16),
    external_event_parm: Unsigned(8),
    view_height: Signed(8),
    damage_event: Unsigned(8),
    damage_yaw: Unsigned(8),
    damage_pitch: Unsigned(8),
    damage_count: Unsigned(8),
    generic1: Unsigned(8),
    pm_type: Unsigned(8),
    delta_angles[0]: Unsigned(16),
    delta_angles[2]: Unsigned(16),
    torso_timer: Unsigned(12),
    event_parms[0]: Unsigned(8),
    event_parms[1]: Unsigned(8),
    client_num: Unsigned(8),
    weapon: Unsigned(5),
    view_angles[2]: Float,
    grapple_point[0]: Float,
    grapple_point[1]: Float,
    grapple_point[2]: Float,
    jump_pad_entity: Unsigned(10),
    loop_sound: Unsigned(16),
}));

/// How the elements of each of the four arrays are sent.
const ELEMENTS: [Kind; 4] = [Signed(16), Signed(16), Signed(16), Unsigned(32)];

fn arrays(state: &PlayerState) -> [&[i32; 16]; 4] {
    [&state.stats, &state.persistent, &state.ammo, &state.powerups]
}

/// Writes a state as its difference from another, which for a full snapshot is all zeros.
#[doc(alias = "MSG_WriteDeltaPlayerstate")]
pub fn write(out: &mut BitWriter, from: &PlayerState, to: &PlayerState) {
    LAYOUT.write(out, LAYOUT.changed(cast_ref(from), cast_ref(to)), cast_ref(to), Kind::encode);

    let (from, to) = (arrays(from), arrays(to));
    let changed: [u16; 4] = std::array::from_fn(|array| {
        (0..16).fold(0, |mask, element| mask | u16::from(from[array][element] != to[array][element]) << element)
    });
    out.flag(changed != [0; 4]);
    if changed == [0; 4] {
        return;
    }
    for ((mask, values), kind) in changed.into_iter().zip(to).zip(ELEMENTS) {
        out.flag(mask != 0);
        if mask != 0 {
            out.short(mask);
            for element in set_bits(mask.into()) {
                out.put(kind.encode(values[element as usize] as u32));
            }
        }
    }
}

/// Reads what [`write()`] wrote.
#[doc(alias = "MSG_ReadDeltaPlayerstate")]
pub fn read(bits: &mut BitReader, from: &PlayerState) -> Result<PlayerState, Malformed> {
    let mut state = *from;
    LAYOUT.read(bits, cast_mut(&mut state), Kind::read)?;
    if bits.flag()? {
        let arrays = [&mut state.stats, &mut state.persistent, &mut state.ammo, &mut state.powerups];
        for (values, kind) in arrays.into_iter().zip(ELEMENTS) {
            let mask = if bits.flag()? { bits.short()? } else { 0 };
            for element in set_bits(mask.into()) {
                values[element as usize] = kind.read(bits)? as i32;
            }
        }
    }
    Ok(state)
}
