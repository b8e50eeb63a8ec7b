//! Snapshots, server commands, usercmds and static entities.

use std::mem::offset_of;

use bytemuck::Zeroable;
use fragbox_abi::cgame::MAX_SNAPSHOT_ENTITIES;
use fragbox_abi::cgame::types::*;
use fragbox_module::Fault;

use super::{Guest, Host, Trap};
use crate::feed::NotYet;

fn not_yet(what: &str, number: i32) -> impl FnOnce(NotYet) -> Fault {
    move |NotYet| Fault::bad_argument(format!("{what} {number} has yet to come"))
}

impl Host {
    pub(super) fn get_game_state(&mut self, guest: Guest, out: Out<GameState>) -> Trap {
        let mut state = GameState { used: 1, ..GameState::zeroed() };
        for (offset, text) in
            state.offsets.iter_mut().zip(&self.feed.configstrings).filter(|(_, text)| !text.is_empty())
        {
            let start = state.used as usize;
            if let Some(room) = state.data.get_mut(start..=start + text.len()) {
                room[..text.len()].copy_from_slice(text);
                *offset = state.used;
                state.used += room.len() as i32;
            }
        }
        guest.memory().write(out, &state)
    }

    pub(super) fn get_configstring(&mut self, guest: Guest, index: i32, out: OutArray<u8>, size: i32) -> Trap {
        let text = self.feed.configstrings.get(index as usize);
        guest.memory().write_text(
            out,
            size,
            text.ok_or_else(|| Fault::bad_argument(format!("there is no configstring {index}")))?,
        )
    }

    pub(super) fn latest_snapshot(&mut self, guest: Guest, number: Out<i32>, time: Out<i32>) -> Trap {
        let mut memory = guest.memory();
        let newest = self.feed.newest_snapshot();
        memory.write(number, &newest.0)?;
        memory.write(time, &newest.1)
    }

    pub(super) fn get_snapshot(&mut self, guest: Guest, number: i32, out: Out<Snapshot>) -> Trap<i32> {
        let Some(held) = self.feed.snapshot(number).map_err(not_yet("snapshot", number))? else { return Ok(0) };
        let source = &held.snapshot;
        let mut memory = guest.memory();
        let entities = &source.entities[..source.entities.len().min(MAX_SNAPSHOT_ENTITIES)];
        let mut area_mask = [0u8; 32];
        for (to, from) in area_mask.iter_mut().zip(&source.area_mask) {
            *to = *from;
        }
        let head = [source.header.flags.bits().into(), held.ping, source.header.server_time];
        // Most of the structure is room for entities that are not there, so it is written in pieces.
        let pieces: [(usize, &[u8]); 6] = [
            (offset_of!(Snapshot, flags), bytemuck::cast_slice(&head)),
            (offset_of!(Snapshot, area_mask), &area_mask),
            (offset_of!(Snapshot, player), bytemuck::bytes_of(&source.player)),
            (offset_of!(Snapshot, entity_count), &(entities.len() as i32).to_le_bytes()),
            (offset_of!(Snapshot, entities), bytemuck::cast_slice(entities)),
            (offset_of!(Snapshot, command_sequence), &held.command_sequence.to_le_bytes()),
        ];
        let target = memory.bytes_at(out.0, size_of::<Snapshot>())?;
        for (offset, bytes) in pieces {
            target[offset..][..bytes.len()].copy_from_slice(bytes);
        }
        Ok(1)
    }

    pub(super) fn get_server_command(&mut self, _: Guest, sequence: i32) -> Trap<i32> {
        let words = self.feed.fetch_command(sequence).map_err(not_yet("server command", sequence))?;
        let Some(words) = words else { return Ok(0) };
        self.call.set_words(&words);
        Ok(1)
    }

    pub(super) fn latest_usercmd(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.feed.newest_usercmd)
    }

    pub(super) fn get_usercmd(&mut self, guest: Guest, number: i32, out: Out<UserCmd>) -> Trap<i32> {
        let Some(usercmd) = self.feed.usercmd(number).map_err(not_yet("usercmd", number))? else { return Ok(0) };
        guest.memory().write(out, &usercmd).map(|()| 1)
    }

    pub(super) fn get_static_entities(
        &mut self,
        guest: Guest,
        first: i32,
        out: OutArray<StaticEntity>,
        capacity: i32,
    ) -> Trap<i32> {
        Ok(guest.memory().write_array(out, capacity, self.feed.statics.get(first as usize..).unwrap_or_default())?
            as i32)
    }

    pub(super) fn static_entity_series(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.feed.static_series)
    }
}
