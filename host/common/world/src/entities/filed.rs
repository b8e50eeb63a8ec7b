//! The queries that go by the bounds with which entities were last linked, even if they have moved since.

use std::convert::Infallible;
use std::ops::ControlFlow;

use fragbox_abi::{Contents, EntityNum};
use glam::Vec3;

use super::visibility::MAX_LEAVES;
use super::{EntityRef, EntitySet, EntityTable, World, WorldError};
use crate::{Bounds, Map, ModelId, Sweep};

impl World {
    pub(super) fn filed_at(&self, bounds: Bounds) -> EntitySet {
        let mut found = EntitySet::default();
        let Ok(()) = self.grid.try_each_near::<Infallible>(bounds, &self.linked, None, |number| {
            if self.bounds[number.index()].is_some_and(|filed| filed.touches(bounds)) {
                found.insert(number);
            }
            Ok(())
        });
        found
    }

    /// `trap_EntitiesNear`: the entities that are linked where a box lies, oldest link first.
    pub fn near(&self, bounds: Bounds) -> Vec<EntityNum> {
        self.order.oldest_first_of(&self.filed_at(bounds))
    }

    /// `trap_TriggersTouched`: the triggers that an entity's last link overlaps, newest link first.
    pub fn triggers_touched(&self, entities: EntityTable, entity: EntityNum) -> Result<Vec<EntityNum>, WorldError> {
        let mut triggers = Vec::new();
        for other in self.bounds[entity.index()].into_iter().flat_map(|bounds| self.near(bounds)).rev() {
            if other != entity && entities.get(other)?.is_trigger() {
                triggers.push(other);
            }
        }
        Ok(triggers)
    }

    /// `trap_EntityLeaves`: the open leaves that an entity's last link touched, as the map's file numbers them.
    pub fn leaves(&self, map: &Map, entity: EntityNum) -> Vec<u32> {
        let (Some(bounds), mut leaves) = (self.bounds[entity.index()], Vec::new()) else { return Vec::new() };
        _ = map.visit_leaves(bounds, |leaf| {
            if leaf.cluster.is_some() {
                leaves.push(leaf.number);
            }
            if leaves.len() < MAX_LEAVES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        leaves
    }

    /// `trap_AllContents`: the contents at a point of the map and of the inline models.
    pub fn all_contents(&self, map: &Map, entities: EntityTable, point: Vec3) -> Result<Contents, WorldError> {
        let of_models =
            self.model_contents(map, entities, Bounds::point(point), EntityNum::NONE.raw(), |model, entity| {
                Some(map.model_contents(model, entity.placement(), point)).filter(|own| !own.is_empty())
            });
        Ok(map.contents(point) | of_models?)
    }

    /// `trap_BoxContents`: the contents of the map at `origin`, and of each inline model that a box there overlaps.
    pub fn box_contents(
        &self,
        map: &Map,
        entities: EntityTable,
        origin: Vec3,
        Bounds { mins, maxs }: Bounds,
        pass: i32,
    ) -> Result<Contents, WorldError> {
        let still = Sweep { mins, maxs, ..Sweep::ray(origin, origin, Contents::all()) };
        let of_models = self.model_contents(map, entities, still.bounds(), pass, |model, entity| {
            (map.trace_model(model, entity.placement(), &still).start_solid != 0).then_some(Contents::SOLID)
        });
        Ok(map.contents(origin) | of_models?)
    }

    /// The contents that `own` finds in each inline model that is linked at `bounds`. Where it finds any, an entity's
    /// forced contents replace them.
    fn model_contents(
        &self,
        map: &Map,
        entities: EntityTable,
        bounds: Bounds,
        pass: i32,
        own: impl Fn(ModelId, EntityRef) -> Option<Contents>,
    ) -> Result<Contents, WorldError> {
        let mut contents = Contents::empty();
        for number in self.filed_at(bounds).iter().filter(|number| number.raw() != pass) {
            let entity = entities.get(number)?;
            let forced = entity.forced_contents();
            let counts = forced.is_some() || !(entity.is_trigger() || entity.contents().is_empty());
            if let Some(model) = entity.inline_model(map)?
                && counts
                && let Some(own) = own(model, entity)
            {
                contents |= forced.unwrap_or(own);
            }
        }
        Ok(contents)
    }
}
