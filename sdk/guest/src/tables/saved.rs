//! The tables in a saved state. The ABI freezes their layout, so they are saved as bytes, which is quick.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::Pod;
use fragbox_abi::{MAX_CLIENTS, MAX_ENTITIES, PlayerState, SharedEntity};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Tables;

/// The bytes of a record that mean something.
type Parts = [Range<usize>];

const ENTITY_PARTS: &Parts =
    &[0..offset_of!(SharedEntity, traits), offset_of!(SharedEntity, shared)..size_of::<SharedEntity>()];
const TRAIT_PARTS: &Parts =
    std::slice::from_ref(&(offset_of!(SharedEntity, traits)..offset_of!(SharedEntity, traits.serial)));
const PLAYER_PARTS: &Parts = std::slice::from_ref(&(0..size_of::<PlayerState>()));

/// Each table is a run of records that are not all zero, each after its slot as two bytes.
#[derive(Serialize, Deserialize)]
struct Saved {
    count: usize,
    #[serde(with = "serde_bytes")]
    entities: Vec<u8>,
    #[serde(with = "serde_bytes")]
    players: Vec<u8>,
    #[serde(with = "serde_bytes", default)]
    traits: Vec<u8>,
}

fn pack<T: Pod>(table: &[T], parts: &Parts) -> Vec<u8> {
    let mut packed = Vec::new();
    for (slot, record) in table.iter().enumerate() {
        let parts = parts.iter().map(|part| &bytemuck::bytes_of(record)[part.clone()]);
        if !parts.clone().all(is_zero) {
            packed.extend((slot as u16).to_le_bytes());
            for part in parts {
                packed.extend_from_slice(part);
            }
        }
    }
    packed
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.as_chunks().0.iter().fold(0, |bits, &word| bits | u32::from_ne_bytes(word)) == 0
}

fn unpack<T: Pod>(table: &mut [T], parts: &Parts, mut packed: &[u8]) -> Option<()> {
    while let Some((&slot, rest)) = packed.split_first_chunk() {
        packed = rest;
        let record = bytemuck::bytes_of_mut(table.get_mut(usize::from(u16::from_le_bytes(slot)))?);
        for part in parts {
            record[part.clone()].copy_from_slice(packed.split_off(..part.len())?);
        }
    }
    packed.is_empty().then_some(())
}

impl Serialize for Tables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entities = pack(self.entities(), ENTITY_PARTS);
        let players = pack(self.players(), PLAYER_PARTS);
        let traits = pack(self.entities(), TRAIT_PARTS);
        Saved { count: self.count.get(), entities, players, traits }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Tables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let mut tables = Self { count: saved.count.clamp(MAX_CLIENTS, MAX_ENTITIES).into(), ..Self::default() };
        let (entities, players) = tables.split_mut();
        unpack(entities, ENTITY_PARTS, &saved.entities).ok_or_else(|| Error::custom("the entities are damaged"))?;
        unpack(entities, TRAIT_PARTS, &saved.traits)
            .ok_or_else(|| Error::custom("the entities' traits are damaged"))?;
        unpack(players, PLAYER_PARTS, &saved.players).ok_or_else(|| Error::custom("the players are damaged"))?;
        Ok(tables)
    }
}

#[cfg(test)]
mod tests {
    use fragbox_abi::{ClientNum, EntityNum};

    use super::*;
    use crate::state;

    #[test]
    fn only_slots_in_use_are_saved_and_they_come_back() {
        let client = ClientNum::new(63).unwrap();
        let mut tables = Tables::default();
        tables[EntityNum::WORLD].shared.owner = 5;
        tables[client.entity()].state.generic1 = 6;
        tables[client.entity()].traits.hull = 2;
        tables[client].entity_event_sequence = 7;

        let saved = state::save(&tables);
        assert!(saved.len() < 1200, "{} bytes", saved.len());
        let restored: Tables = state::restore(&saved).unwrap();
        assert!(restored.entities() == tables.entities() && restored.players() == tables.players());
    }

    #[test]
    fn damaged_records_are_refused() {
        for players in [vec![0], vec![0, 0, 1], [vec![64, 0], vec![0; size_of::<PlayerState>()]].concat()] {
            let saved = state::save(&Saved { count: 64, entities: Vec::new(), players, traits: Vec::new() });
            assert!(state::restore::<Tables>(&saved).is_err());
        }
    }
}
