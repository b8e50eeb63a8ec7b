//! Where a module keeps its entities and players, which the host reads in place.

use std::mem::offset_of;

use fragbox_abi::{ClientNum, EntityNum, MAX_ENTITIES, PlayerState, SharedEntity, SvFlags};
use fragbox_module::{Fault, Memory};
use fragbox_world::EntityTable;

/// What `trap_LocateGameData` gave. Nothing in it is trusted: every access is checked again.
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "SV_LocateGameData")]
pub(crate) struct Tables {
    pub entities: u32,
    pub entity_count: u32,
    pub entity_stride: u32,
    pub clients: u32,
    pub client_stride: u32,
}

/// An address past the end of any memory, for an offset that overflows.
const NOWHERE: u32 = u32::MAX;

fn element(base: u32, stride: u32, index: usize, field: usize) -> u32 {
    u32::try_from(u64::from(base) + u64::from(stride) * index as u64 + field as u64).unwrap_or(NOWHERE)
}

impl Tables {
    pub fn locate(memory: &Memory, entities: (u32, i32), count: i32, clients: (u32, i32)) -> Result<Self, Fault> {
        let stride = |stride: i32, least: usize, what: &str| match u32::try_from(stride) {
            Ok(stride) if stride as usize >= least => Ok(stride),
            _ => {
                Err(Fault::bad_argument(format!("a stride of {stride} cannot hold {what}, which takes {least} bytes")))
            }
        };
        let tables = Self {
            entities: entities.0,
            entity_count: u32::try_from(count)
                .ok()
                .filter(|&count| count as usize <= MAX_ENTITIES)
                .ok_or_else(|| Fault::bad_argument(format!("there cannot be {count} entities")))?,
            entity_stride: stride(entities.1, size_of::<SharedEntity>(), "an entity")?,
            clients: clients.0,
            client_stride: stride(clients.1, size_of::<PlayerState>(), "a player")?,
        };
        let last = (tables.entity_count as usize).saturating_sub(1);
        memory.read_at::<SharedEntity>(element(tables.entities, tables.entity_stride, last, 0))?;
        memory.read_at::<PlayerState>(tables.clients)?;
        Ok(tables)
    }

    /// For the world's queries, which also reach entities past the count.
    #[inline]
    pub fn entity_table(self, memory: &[u8]) -> EntityTable<'_> {
        EntityTable::new(memory, self.entities, self.entity_stride)
    }

    #[inline]
    #[doc(alias = "SV_GentityNum")]
    pub fn entity_address(self, number: EntityNum, field: usize) -> u32 {
        element(self.entities, self.entity_stride, number.index(), field)
    }

    pub fn entity_count(self) -> usize {
        self.entity_count as usize
    }

    #[inline]
    pub fn counts(self, number: EntityNum) -> bool {
        number.index() < self.entity_count as usize
    }

    /// All zeros if the table does not reach that far.
    #[doc(alias = "SV_GameClientNum")]
    pub fn player(self, memory: &Memory, client: ClientNum) -> PlayerState {
        memory.read_at(element(self.clients, self.client_stride, client.index(), 0)).unwrap_or_default()
    }

    pub fn write_ping(self, memory: &mut Memory, client: ClientNum, ping: i32) {
        _ = memory
            .write_at(element(self.clients, self.client_stride, client.index(), offset_of!(PlayerState, ping)), &ping);
    }

    pub fn number_client_entity(self, memory: &mut Memory, client: ClientNum) {
        _ = memory
            .write_at(self.entity_address(client.entity(), offset_of!(SharedEntity, state.number)), &client.raw());
    }

    pub fn clear_bot_flag(self, memory: &mut Memory, client: ClientNum) {
        let address = self.entity_address(client.entity(), offset_of!(SharedEntity, shared.sv_flags));
        _ = memory.read_at(address).and_then(|flags: SvFlags| memory.write_at(address, &(flags - SvFlags::BOT)));
    }
}
