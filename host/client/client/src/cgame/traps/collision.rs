//! The map, as one model at a time.

use bstr::ByteSlice;
use fragbox_abi::cgame::types::*;
use fragbox_abi::cgame::{BOX_MODEL, CAPSULE_MODEL};
use fragbox_assets::{Bsp, next_entity_token};
use fragbox_module::{Fault, FaultKind, Memory};
use fragbox_world::{Bounds, Map, ModelId, Placement, Shape, Sweep};

use super::{Guest, Host, Trap};
use crate::content::find;

type Point = In<Vec3>;

enum Solid<'a> {
    Box(Bounds),
    Model(&'a Map, ModelId),
}

fn sweep(memory: &Memory, [start, end, mins, maxs]: [Point; 4], shape: Shape, mask: Contents) -> Trap<Sweep> {
    let mins = memory.vector_or_zero(mins)?;
    let maxs = memory.vector_or_zero(maxs)?;
    Ok(Sweep { start: memory.vector(start)?, end: memory.vector(end)?, mins, maxs, shape, mask })
}

fn placement(memory: &Memory, [origin, angles]: [Point; 2]) -> Trap<Placement> {
    Ok(Placement { origin: memory.vector(origin)?, angles: memory.vector(angles)? })
}

macro_rules! traces {
    ($($plain:ident, $placed:ident: $shape:expr;)*) => {$(
        pub(super) fn $plain(
            &mut self, guest: Guest, out: Out<Trace>, start: Point, end: Point, mins: Point, maxs: Point,
            model: i32, mask: Contents,
        ) -> Trap {
            let mut memory = guest.memory();
            let trace = self.sweep_through(model, None, &sweep(&memory, [start, end, mins, maxs], $shape, mask)?)?;
            memory.write(out, &trace)
        }

        pub(super) fn $placed(
            &mut self, guest: Guest, out: Out<Trace>, start: Point, end: Point, mins: Point, maxs: Point,
            model: i32, mask: Contents, origin: Point, angles: Point,
        ) -> Trap {
            let mut memory = guest.memory();
            let sweep = sweep(&memory, [start, end, mins, maxs], $shape, mask)?;
            let trace = self.sweep_through(model, Some(placement(&memory, [origin, angles])?), &sweep)?;
            memory.write(out, &trace)
        }
    )*};
}

impl Host {
    fn map(&self) -> Trap<&Map> {
        self.resources.map.as_ref().ok_or_else(|| Fault::bad_argument("no map is loaded"))
    }

    fn model(&self, index: i32) -> Trap<ModelId> {
        self.map()?.model(index).ok_or_else(|| Fault::bad_argument(format!("the map has no model {index}")))
    }

    fn solid(&self, handle: i32) -> Trap<Solid<'_>> {
        match self.model(handle) {
            Ok(model) if handle != BOX_MODEL => Ok(Solid::Model(self.map()?, model)),
            Err(fault) if handle != BOX_MODEL && handle != CAPSULE_MODEL => Err(fault),
            _ => Ok(Solid::Box(self.resources.temporary_box)),
        }
    }

    fn sweep_through(&self, model: i32, placement: Option<Placement>, sweep: &Sweep) -> Trap<Trace> {
        let trace = match (self.solid(model)?, placement) {
            (Solid::Box(bounds), _) => bounds.trace(placement.unwrap_or_default().origin, sweep),
            (Solid::Model(map, ModelId::WORLD), None) => map.trace(sweep),
            (Solid::Model(map, model), _) => map.trace_model(model, placement.unwrap_or_default(), sweep),
        };
        Ok(Trace { entity: 0, ..trace })
    }

    fn contents_at(&self, model: i32, placement: Placement, point: Vec3) -> Trap<i32> {
        let contents = match self.solid(model)? {
            Solid::Box(bounds) if bounds.touches(Bounds::around([point - placement.origin])) => Contents::BODY,
            Solid::Box(_) => Contents::empty(),
            Solid::Model(map, model) => map.model_contents(model, placement, point),
        };
        Ok(contents.bits() as i32)
    }

    traces! {
        trace, placed_trace: Shape::Box;
        trace_capsule, placed_trace_capsule: Shape::Capsule;
    }

    pub(super) fn load_collision_map(&mut self, guest: Guest, path: Text) -> Trap {
        let memory = guest.memory();
        let path = memory.text(path)?;
        let failed = |why: &dyn std::fmt::Display| {
            Fault::new(FaultKind::Error, format!("can't load {:.80}: {why}", path.as_bstr()))
        };
        let file = find(&self.content, path).ok_or_else(|| failed(&"there is no such file"))?;
        let bytes = file.read(Bsp::MAX_FILE_SIZE).map_err(|error| failed(&error.cause))?;
        self.resources.map = Some(Map::parse(&bytes).map_err(|error| failed(&error))?);
        Ok(())
    }

    pub(super) fn inline_model_count(&mut self, _: Guest) -> Trap<i32> {
        Ok(self.map()?.model_count() as i32)
    }

    pub(super) fn inline_model(&mut self, _: Guest, index: i32) -> Trap<i32> {
        self.model(index).map(|_| index)
    }

    pub(super) fn box_model(&mut self, guest: Guest, mins: Point, maxs: Point) -> Trap<i32> {
        let memory = guest.memory();
        self.resources.temporary_box = Bounds { mins: memory.vector(mins)?, maxs: memory.vector(maxs)? };
        Ok(BOX_MODEL)
    }

    pub(super) fn capsule_model(&mut self, guest: Guest, mins: Point, maxs: Point) -> Trap<i32> {
        self.box_model(guest, mins, maxs).map(|_| CAPSULE_MODEL)
    }

    pub(super) fn point_contents(&mut self, guest: Guest, point: Point, model: i32) -> Trap<i32> {
        self.contents_at(model, Placement::default(), guest.memory().vector(point)?)
    }

    pub(super) fn placed_point_contents(
        &mut self,
        guest: Guest,
        point: Point,
        model: i32,
        origin: Point,
        angles: Point,
    ) -> Trap<i32> {
        let memory = guest.memory();
        self.contents_at(model, placement(&memory, [origin, angles])?, memory.vector(point)?)
    }

    pub(super) fn in_pvs(&mut self, guest: Guest, a: Point, b: Point) -> Trap<i32> {
        let memory = guest.memory();
        Ok(self.map()?.in_pvs(memory.vector(a)?, memory.vector(b)?).into())
    }

    pub(super) fn get_entity_token(&mut self, guest: Guest, out: OutArray<u8>, size: i32) -> Trap<i32> {
        let (token, next) =
            next_entity_token(self.map()?.entity_text(), self.resources.entity_text_read).unwrap_or_default();
        guest.memory().write_text(out, size, token)?;
        self.resources.entity_text_read = next;
        Ok((next != 0).into())
    }
}
