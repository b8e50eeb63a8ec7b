//! The world queries that fragbox adds to Quake III's.

use fragbox_abi::game::types::*;
use fragbox_abi::{EntityNum, MAX_HITBOXES};
use fragbox_module::{Fault, Memory};
use fragbox_world::{Bounds, EntityMut, WorldError};

use super::world::{Entity, Point, fault};
use super::{Call, Guest, Trap};

fn slot(number: i32) -> Trap<EntityNum> {
    EntityNum::new(number).ok_or(WorldError::BadNumber(number)).map_err(fault)
}

fn read_move(memory: &Memory, query: In<Move>) -> Trap<Move> {
    let query = memory.read(query)?;
    let is_finite = [query.start, query.mins, query.maxs, query.end].iter().all(|vector| vector.is_finite());
    if is_finite { Ok(query) } else { Err(Fault::bad_argument("a vector of the move is not finite")) }
}

fn read_box(memory: &Memory, mins: Point, maxs: Point) -> Trap<Bounds> {
    Ok(Bounds::new(memory.vector(mins)?, memory.vector(maxs)?))
}

/// Writes as many as there is room for, and counts them all.
fn write_numbers(
    memory: &mut Memory,
    out: OutArray<i32>,
    capacity: i32,
    numbers: impl Iterator<Item = i32>,
) -> Trap<i32> {
    let numbers: Vec<_> = numbers.collect();
    memory.write_array(out, capacity, &numbers).map(|_| numbers.len() as i32)
}

fn word(contents: Contents) -> i32 {
    contents.bits().cast_signed()
}

impl Call<'_> {
    pub(super) fn sweep_move(&mut self, guest: Guest, out: Out<Impact>, query: In<Move>) -> Trap {
        let tables = self.tables();
        let mut memory = guest.memory();
        let query = read_move(&memory, query)?;
        let entities = tables.entity_table(memory.bytes());
        let impact = self.state.world.sweep(&self.map.collision, entities, tables.entity_count(), &query);
        memory.write(out, &impact.map_err(fault)?)
    }

    pub(super) fn move_chain(
        &mut self,
        guest: Guest,
        out: Out<Impact>,
        query: In<Move>,
        chain: OutArray<Impact>,
        capacity: i32,
    ) -> Trap<i32> {
        let tables = self.tables();
        let mut memory = guest.memory();
        let query = read_move(&memory, query)?;
        let entities = tables.entity_table(memory.bytes());
        let found = self.state.world.sweep_through(&self.map.collision, entities, tables.entity_count(), &query);
        let (end, impacts) = found.map_err(fault)?;
        memory.write(out, &end)?;
        memory.write_array(chain, capacity, &impacts).map(|_| impacts.len() as i32)
    }

    pub(super) fn set_hitboxes(&mut self, guest: Guest, entity: Entity, count: i32, boxes: InCounted<Hitbox>) -> Trap {
        let mut memory = guest.memory();
        // One too many is enough to be refused.
        let boxes: Vec<_> = memory.counted(boxes, count)?.take(MAX_HITBOXES + 1).collect();
        let entity = EntityMut::at(memory.bytes_mut(), entity.0);
        entity.and_then(|entity| self.state.world.set_hitboxes(entity, &boxes)).map_err(fault)
    }

    pub(super) fn entity_bounds(&mut self, guest: Guest, entity: i32, mins: Out<Vec3>, maxs: Out<Vec3>) -> Trap {
        self.require_tables()?;
        let mut memory = guest.memory();
        let bounds = self.tables().entity_table(memory.bytes()).get(slot(entity)?).map_err(fault)?.bounds_to_link();
        memory.write(mins, &bounds.mins)?;
        memory.write(maxs, &bounds.maxs)
    }

    pub(super) fn entity_leaves(&mut self, guest: Guest, entity: i32, out: OutArray<i32>, capacity: i32) -> Trap<i32> {
        let leaves = self.state.world.leaves(&self.map.collision, slot(entity)?);
        write_numbers(&mut guest.memory(), out, capacity, leaves.into_iter().map(u32::cast_signed))
    }

    pub(super) fn entities_near(
        &mut self,
        guest: Guest,
        mins: Point,
        maxs: Point,
        out: OutArray<i32>,
        capacity: i32,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let near = self.state.world.near(read_box(&memory, mins, maxs)?);
        write_numbers(&mut memory, out, capacity, near.into_iter().map(EntityNum::raw))
    }

    pub(super) fn triggers_touched(&mut self, guest: Guest, entity: i32, out: OutArray<i32>, room: i32) -> Trap<i32> {
        let mut memory = guest.memory();
        let triggers = self.state.world.triggers_touched(self.tables().entity_table(memory.bytes()), slot(entity)?);
        write_numbers(&mut memory, out, room, triggers.map_err(fault)?.into_iter().map(EntityNum::raw))
    }

    pub(super) fn entity_stuck(&mut self, guest: Guest, entity: i32) -> Trap<i32> {
        self.require_tables()?;
        let memory = guest.memory();
        let inside =
            self.state.world.stuck(&self.map.collision, self.tables().entity_table(memory.bytes()), slot(entity)?);
        Ok(inside.map_err(fault)?.unwrap_or(EntityNum::NONE).raw())
    }

    pub(super) fn world_contents(&mut self, guest: Guest, point: Point) -> Trap<i32> {
        Ok(word(self.map.collision.contents(guest.memory().vector(point)?)))
    }

    pub(super) fn world_box_contents(&mut self, guest: Guest, origin: Point, mins: Point, maxs: Point) -> Trap<i32> {
        let memory = guest.memory();
        Ok(word(self.map.collision.box_contents(memory.vector(origin)?, read_box(&memory, mins, maxs)?)))
    }

    pub(super) fn all_contents(&mut self, guest: Guest, point: Point) -> Trap<i32> {
        let memory = guest.memory();
        let entities = self.tables().entity_table(memory.bytes());
        self.state.world.all_contents(&self.map.collision, entities, memory.vector(point)?).map(word).map_err(fault)
    }

    pub(super) fn box_contents(
        &mut self,
        guest: Guest,
        origin: Point,
        mins: Point,
        maxs: Point,
        pass: i32,
    ) -> Trap<i32> {
        let memory = guest.memory();
        let origin = memory.vector(origin)?;
        let bounds = read_box(&memory, mins, maxs)?;
        let entities = self.tables().entity_table(memory.bytes());
        self.state.world.box_contents(&self.map.collision, entities, origin, bounds, pass).map(word).map_err(fault)
    }

    pub(super) fn choose_hull(&mut self, guest: Guest, size: Point) -> Trap<i32> {
        Ok(self.map.collision.choose_hull(guest.memory().vector(size)?).map_or(-1, |hull| hull as i32))
    }
}
