//! Traces, contents and box queries that take in the linked entities.

use std::ops::ControlFlow;

use fragbox_abi::{Contents, EntityNum, Trace};
use glam::Vec3;

use super::{EntityRef, EntityTable, World, WorldError};
use crate::{Bounds, Map, Shape, Sweep};

const GO_ON: Result<ControlFlow<()>, WorldError> = Ok(ControlFlow::Continue(()));

impl World {
    /// Visits the linked entities that may touch a box, newest link first. Their present bounds have the last word,
    /// and are left for `visit` to test.
    #[inline]
    fn visit_near(
        &self,
        entities: EntityTable,
        bounds: Bounds,
        mut visit: impl FnMut(EntityNum, EntityRef) -> Result<ControlFlow<()>, WorldError>,
    ) -> Result<(), WorldError> {
        let near = self.grid.near(bounds, &self.linked);
        let flow = self.order.visit_newest_first(&near, |number| {
            match entities.get(number).and_then(|entity| visit(number, entity)) {
                Ok(flow) => flow.map_break(Ok),
                Err(error) => ControlFlow::Break(Err(error)),
            }
        });
        flow.break_value().unwrap_or(Ok(()))
    }

    /// `trap_EntitiesInBox`. Fills `found` with the numbers of the entities whose bounds touch a box, newest link
    /// first, and counts them. Those that do not fit are left out.
    pub fn entities_in_box(
        &self,
        entities: EntityTable,
        bounds: Bounds,
        found: &mut [i32],
    ) -> Result<usize, WorldError> {
        let mut count = 0;
        self.visit_near(entities, bounds, |number, entity| {
            let Some(next) = found.get_mut(count) else { return Ok(ControlFlow::Break(())) };
            // Written either way, since a branch here would be a guess.
            *next = number.raw();
            count += usize::from(entity.absolute_bounds().touches(bounds));
            GO_ON
        })?;
        Ok(count)
    }

    /// `trap_Trace` and `trap_TraceCapsule`.
    ///
    /// Unless `pass` is 1023, the trace passes through that entity, those that it owns, and those with its owner.
    /// A `pass` that is no slot, such as -1, has no owner.
    pub fn trace(&self, map: &Map, entities: EntityTable, sweep: &Sweep, pass: i32) -> Result<Trace, WorldError> {
        let mut nearest = map.trace(sweep);
        if nearest.fraction == 0.0 {
            return Ok(nearest);
        }
        let bounds = sweep.bounds().grown(1.0);
        self.visit_near(entities, bounds, |number, entity| {
            let is_in_the_way = entity.contents().intersects(sweep.mask) && entity.absolute_bounds().touches(bounds);
            if !is_in_the_way || passes_through(entities, pass, number, entity)? {
                return GO_ON;
            }
            let trace = map.trace_entity(entity, sweep)?;
            if trace.fraction < nearest.fraction {
                let start_solid = nearest.start_solid | trace.start_solid;
                nearest = Trace { entity: number.raw(), start_solid, ..trace };
            } else if trace.all_solid != 0 {
                nearest.all_solid = 1;
            } else {
                nearest.start_solid |= trace.start_solid;
            }
            if nearest.all_solid != 0 { Ok(ControlFlow::Break(())) } else { GO_ON }
        })?;
        Ok(nearest)
    }

    /// `trap_PointContents`: the contents of the world and of every entity but `pass` at a point.
    pub fn point_contents(
        &self,
        map: &Map,
        entities: EntityTable,
        point: Vec3,
        pass: i32,
    ) -> Result<Contents, WorldError> {
        let mut contents = map.contents(point);
        self.visit_near(entities, Bounds::point(point), |number, entity| {
            if number.raw() != pass && entity.absolute_bounds().touches(Bounds::point(point)) {
                contents |= map.entity_contents(entity, point)?;
            }
            GO_ON
        })?;
        Ok(contents)
    }
}

#[inline]
fn passes_through(entities: EntityTable, pass: i32, number: EntityNum, entity: EntityRef) -> Result<bool, WorldError> {
    let (nobody, owner) = (EntityNum::NONE.raw(), entity.owner());
    if pass == nobody || number.raw() == pass || owner == pass {
        return Ok(pass != nobody);
    }
    match EntityNum::new(pass) {
        Some(pass) if owner != nobody => Ok(entities.get(pass)?.owner() == owner),
        _ => Ok(false),
    }
}

impl Map {
    /// Traces against one entity's shape, linked or not, whatever its `contents` say. `entity` is left 0.
    #[inline]
    pub fn trace_entity(&self, entity: EntityRef, sweep: &Sweep) -> Result<Trace, WorldError> {
        Ok(match entity.inline_model(self)? {
            Some(model) => self.trace_model(model, entity.placement(), sweep),
            None => entity.local_bounds().trace(entity.placement().origin, sweep),
        })
    }

    /// `trap_EntityContact` and `trap_EntityContactCapsule`: whether a shape in the world touches an entity's.
    pub fn entity_contact(&self, entity: EntityRef, bounds: Bounds, shape: Shape) -> Result<bool, WorldError> {
        let Bounds { mins, maxs } = bounds;
        let sweep = Sweep { start: Vec3::ZERO, end: Vec3::ZERO, mins, maxs, shape, mask: Contents::all() };
        Ok(self.trace_entity(entity, &sweep)?.start_solid != 0)
    }

    fn entity_contents(&self, entity: EntityRef, point: Vec3) -> Result<Contents, WorldError> {
        let placement = entity.placement();
        Ok(match entity.inline_model(self)? {
            Some(model) => self.model_contents(model, placement, point),
            None if entity.local_bounds().touches(Bounds::point(point - placement.origin)) => Contents::BODY,
            None => Contents::empty(),
        })
    }
}
