//! The map and its entities.

use std::mem::offset_of;
use std::sync::Arc;

use fragbox_abi::EntityNum;
use fragbox_abi::game::types::*;
use fragbox_assets::next_entity_token;
use fragbox_hosting::text::quotable;
use fragbox_module::{Fault, FaultKind};
use fragbox_world::{Bounds, EntityMut, EntityRef, Shape, Sweep, WorldError};

use super::{Call, Guest, Trap};
use crate::holdings::max_static_entities;
use crate::tables::Tables;

pub(super) type Entity = InPlace<SharedEntity>;
pub(super) type Point = In<Vec3>;

#[cold]
pub(super) fn fault(error: WorldError) -> Fault {
    Fault::bad_argument(error.to_string())
}

/// The arguments of a trace.
struct Query {
    out: Out<Trace>,
    points: [Point; 4],
    pass: i32,
    mask: Contents,
}

impl Call<'_> {
    #[inline]
    pub(super) fn tables(&self) -> Tables {
        // Nothing can be linked before there are tables, so these are never read through.
        self.state.tables.unwrap_or_default()
    }

    pub(super) fn require_tables(&self) -> Trap {
        if self.state.tables.is_none() {
            return Err(Fault::bad_argument("trap_LocateGameData has not been called"));
        }
        Ok(())
    }

    pub(super) fn locate_game_data(
        &mut self,
        guest: Guest,
        entities: Entity,
        count: i32,
        entity_stride: i32,
        clients: InPlace<PlayerState>,
        client_stride: i32,
    ) -> Trap {
        self.state.tables =
            Some(Tables::locate(&guest.memory(), (entities.0, entity_stride), count, (clients.0, client_stride))?);
        Ok(())
    }

    /// After a swap, makes the world agree with the new module on which entities are linked. The rest keep
    /// their links, and so their order.
    pub fn mend_links(&mut self, guest: Guest) -> Trap {
        let Some(tables) = self.state.tables else { return Ok(()) };
        let mut memory = guest.memory();
        for number in EntityNum::all() {
            let flag = memory.read_at(tables.entity_address(number, offset_of!(SharedEntity, shared.linked)));
            match (flag.is_ok_and(|linked: i32| linked != 0), self.state.world.is_linked(number)) {
                (false, true) => self.state.world.unlink_slot(number),
                (true, false) if tables.counts(number) => {
                    let entity = EntityMut::at(memory.bytes_mut(), tables.entity_address(number, 0));
                    entity.and_then(|entity| self.state.world.link(entity)).map_err(fault)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn link_entity(&mut self, guest: Guest, entity: Entity) -> Trap {
        self.require_tables()?;
        EntityMut::at(guest.memory().bytes_mut(), entity.0)
            .and_then(|entity| self.state.world.link(entity))
            .map_err(fault)
    }

    #[inline]
    pub(super) fn unlink_entity(&mut self, guest: Guest, entity: Entity) -> Trap {
        EntityMut::at(guest.memory().bytes_mut(), entity.0)
            .and_then(|entity| self.state.world.unlink(entity))
            .map_err(fault)
    }

    pub(super) fn set_brush_model(&mut self, guest: Guest, entity: Entity, name: Text) -> Trap {
        self.require_tables()?;
        let mut memory = guest.memory();
        let name = quotable(memory.text(name)?, 64);
        let entity = EntityMut::at(memory.bytes_mut(), entity.0).map_err(fault)?;
        self.state.world.set_brush_model(&self.map.collision, entity, &name).map_err(fault)
    }

    #[inline]
    fn sweep(&mut self, guest: Guest, query: Query, shape: Shape) -> Trap {
        let mut memory = guest.memory();
        let Query { out, points: [start, mins, maxs, end], pass, mask } = query;
        let (start, end) = (memory.vector(start)?, memory.vector(end)?);
        let sweep =
            Sweep { start, end, mins: memory.vector_or_zero(mins)?, maxs: memory.vector_or_zero(maxs)?, shape, mask };
        let entities = self.tables().entity_table(if self.is_game() { memory.bytes() } else { self.game_memory });
        let trace = self.state.world.trace(&self.map.collision, entities, &sweep, pass);
        memory.write(out, &trace.map_err(fault)?)
    }

    #[expect(clippy::too_many_arguments, reason = "the ABI's")]
    pub(super) fn trace(
        &mut self,
        guest: Guest,
        out: Out<Trace>,
        start: Point,
        mins: Point,
        maxs: Point,
        end: Point,
        pass: i32,
        mask: Contents,
    ) -> Trap {
        self.sweep(guest, Query { out, points: [start, mins, maxs, end], pass, mask }, Shape::Box)
    }

    #[expect(clippy::too_many_arguments, reason = "the ABI's")]
    pub(super) fn trace_capsule(
        &mut self,
        guest: Guest,
        out: Out<Trace>,
        start: Point,
        mins: Point,
        maxs: Point,
        end: Point,
        pass: i32,
        mask: Contents,
    ) -> Trap {
        self.sweep(guest, Query { out, points: [start, mins, maxs, end], pass, mask }, Shape::Capsule)
    }

    pub(super) fn point_contents(&mut self, guest: Guest, point: Point, pass: i32) -> Trap<i32> {
        let memory = guest.memory();
        let entities = self.tables().entity_table(if self.is_game() { memory.bytes() } else { self.game_memory });
        let contents = self.state.world.point_contents(&self.map.collision, entities, memory.vector(point)?, pass);
        Ok(contents.map_err(fault)?.bits() as i32)
    }

    #[inline]
    pub(super) fn entities_in_box(
        &mut self,
        guest: Guest,
        mins: Point,
        maxs: Point,
        out: OutArray<i32>,
        capacity: i32,
    ) -> Trap<i32> {
        let mut memory = guest.memory();
        let bounds = Bounds::new(memory.vector(mins)?, memory.vector(maxs)?);
        let entities = self.tables().entity_table(memory.bytes());
        let found = self.state.world.entities_in_box(&self.map.collision, entities, bounds, self.found);
        Ok(memory.write_array(out, capacity, found.map_err(fault)?)? as i32)
    }

    fn contact(&mut self, guest: Guest, mins: Point, maxs: Point, entity: Entity, shape: Shape) -> Trap<i32> {
        let memory = guest.memory();
        let bounds = Bounds::new(memory.vector(mins)?, memory.vector(maxs)?);
        let touches =
            EntityRef::at(memory.bytes(), entity.0).and_then(|it| self.map.collision.entity_contact(it, bounds, shape));
        Ok(touches.map_err(fault)?.into())
    }

    pub(super) fn entity_contact(&mut self, guest: Guest, mins: Point, maxs: Point, entity: Entity) -> Trap<i32> {
        self.contact(guest, mins, maxs, entity, Shape::Box)
    }

    pub(super) fn entity_contact_capsule(
        &mut self,
        guest: Guest,
        mins: Point,
        maxs: Point,
        entity: Entity,
    ) -> Trap<i32> {
        self.contact(guest, mins, maxs, entity, Shape::Capsule)
    }

    pub(super) fn in_pvs(&mut self, guest: Guest, a: Point, b: Point) -> Trap<i32> {
        let memory = guest.memory();
        Ok(self.state.world.in_pvs(&self.map.collision, memory.vector(a)?, memory.vector(b)?).into())
    }

    pub(super) fn in_pvs_ignore_portals(&mut self, guest: Guest, a: Point, b: Point) -> Trap<i32> {
        let memory = guest.memory();
        Ok(self.map.collision.in_pvs(memory.vector(a)?, memory.vector(b)?).into())
    }

    pub(super) fn adjust_area_portal(&mut self, guest: Guest, entity: Entity, open: i32) -> Trap {
        let memory = guest.memory();
        let entity = EntityRef::at(memory.bytes(), entity.0).map_err(fault)?;
        self.state.world.adjust_area_portal(&self.map.collision, entity, open != 0).map_err(fault)
    }

    pub(super) fn areas_connected(&mut self, _: Guest, a: i32, b: i32) -> Trap<i32> {
        Ok(self.state.world.areas_connected(&self.map.collision, a, b).map_err(fault)?.into())
    }

    pub(super) fn spawn_static(&mut self, guest: Guest, entity: In<StaticEntity>) -> Trap {
        let entity = guest.memory().read(entity)?;
        if !(entity.origin.is_finite() && entity.angles.is_finite() && entity.scale.is_finite()) {
            return Err(Fault::bad_argument("its origin, angles or scale is not finite"));
        } else if self.state.statics.len() >= max_static_entities(self.account.limits.memory_limit) {
            return Err(Fault::new(FaultKind::OutOfMemory, "its static entities take over a third of sv_memoryLimit"));
        }
        Arc::make_mut(&mut self.state.statics).push(entity);
        Ok(())
    }

    pub(super) fn get_entity_token(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let next = next_entity_token(self.map.collision.entity_text(), self.state.entity_text_read);
        guest.memory().write_text(out, size, next.map_or(&[], |(token, _)| token))?;
        if let Some((_, read)) = next {
            self.state.entity_text_read = read;
        }
        Ok(next.is_some().into())
    }
}
