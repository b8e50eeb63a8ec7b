//! What the server has said, and what goes back to it.

use std::mem::MaybeUninit;

use fragbox_abi::cgame::{self, MAX_SNAPSHOT_ENTITIES, SnapFlags};
use fragbox_abi::{EntityState, PlayerState, StaticEntity, UserCmd};
use serde::{Deserialize, Serialize};

use crate::Words;
use crate::sys::cgame as sys;
use crate::text::{self, CText};

/// What the player could see at one tic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Its circumstances.
    pub flags: SnapFlags,
    /// In milliseconds.
    pub ping: i32,
    /// The level time of the tic.
    pub server_time: i32,
    /// For [`RefDef::area_mask`](super::RefDef::area_mask).
    pub area_mask: [u8; 32],
    /// The viewer.
    pub player: PlayerState,
    /// In rising order of number, which is from 0 to 1022. The other fields are as the server sent them.
    pub entities: Vec<EntityState>,
    /// The last [server command](command) to run before this snapshot is shown.
    pub command_sequence: i32,
}

/// The number and the time of the newest snapshot.
pub fn latest_snapshot() -> (i32, i32) {
    let (mut number, mut time) = (0, 0);
    // SAFETY: the pointers are to live values.
    unsafe { sys::latest_snapshot(&mut number, &mut time) };
    (number, time)
}

/// `None` if it was lost, or is [`SNAPSHOT_BACKUP`](super::SNAPSHOT_BACKUP) or more behind. A future one is a fault.
pub fn snapshot(number: i32) -> Option<Snapshot> {
    let mut raw = MaybeUninit::<cgame::Snapshot>::zeroed();
    // SAFETY: the pointer is to a live value, for which any bytes are valid.
    let raw = unsafe { (sys::get_snapshot(number, raw.as_mut_ptr()) != 0).then(|| raw.assume_init_ref()) }?;
    Some(Snapshot {
        flags: raw.flags,
        ping: raw.ping,
        server_time: raw.server_time,
        area_mask: raw.area_mask,
        player: raw.player,
        entities: raw.entities[..(raw.entity_count as usize).min(MAX_SNAPSHOT_ENTITIES)].to_vec(),
        command_sequence: raw.command_sequence,
    })
}

/// A server command; `None` if it is not for the cgame. Fetch each once, in order: a `cs` command changes its
/// [`configstring`] only now.
pub fn command(sequence: i32) -> Option<Words> {
    // SAFETY: it takes no pointer.
    (unsafe { sys::get_server_command(sequence) } != 0).then(Words::fetch)
}

/// A configstring. An index from 1024 up is a fault.
pub fn configstring(index: usize) -> String {
    // SAFETY: the buffer and its size belong together.
    text::receive::<{ text::BIG }>(|out, size| unsafe { sys::get_configstring(index as i32, out, size) })
}

/// Sends a reliable command to the game.
pub fn send_command(command: &str) {
    // SAFETY: it is a text.
    unsafe { sys::send_client_command(CText::new(command).as_ptr()) }
}

/// The number of the newest usercmd.
pub fn latest_usercmd() -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { sys::latest_usercmd() }
}

/// `None` if it is [`COMMAND_BACKUP`](super::COMMAND_BACKUP) or more behind. A future one is a fault.
pub fn usercmd(number: i32) -> Option<UserCmd> {
    let mut usercmd = UserCmd::default();
    // SAFETY: the pointer is to a live value.
    (unsafe { sys::get_usercmd(number, &mut usercmd) } != 0).then_some(usercmd)
}

/// Follows the game's static entities, which arrive over the first moments of a level. Keep it in the state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StaticEntities {
    series: i32,
    taken: i32,
}

impl StaticEntities {
    /// Up to 4096 that are new; call it every frame. If the game has started its list afresh, this first calls
    /// [`scene::clear_static`](super::scene::clear_static).
    pub fn poll(&mut self) -> Vec<StaticEntity> {
        // SAFETY: it takes no pointer.
        let series = unsafe { sys::static_entity_series() };
        if series != self.series {
            *self = Self { series, taken: 0 };
            super::scene::clear_static();
        }
        let mut fresh = Vec::with_capacity(4096);
        // SAFETY: the host writes as many as it counts, and no more than the capacity.
        unsafe {
            let count = sys::get_static_entities(self.taken, fresh.as_mut_ptr(), fresh.capacity() as i32);
            fresh.set_len(count as usize);
            self.taken += count;
        }
        fresh
    }
}
