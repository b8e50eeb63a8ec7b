//! Traces, contents and box queries that take in the linked entities.

use fragbox_abi::{Contents, EntityNum, MAX_ENTITIES, Trace};
use glam::Vec3;
use smallvec::SmallVec;

use super::order::Sorter;
use super::{EntityRef, EntityTable, World, WorldError};
use crate::lanes::with_lanes;
use crate::{Bounds, Map, Shape, Sweep};

// The grid knows where entities were linked. Each query then tests their present bounds, which a module may have
// changed since.
impl World {
    /// `trap_EntitiesInBox`: the numbers of the entities whose bounds touch a box, newest link first, in `room`.
    #[doc(alias = "SV_AreaEntities")]
    pub fn entities_in_box<'a>(
        &'a self,
        map: &Map,
        entities: EntityTable,
        bounds: Bounds,
        room: &'a mut [i32; MAX_ENTITIES],
    ) -> Result<&'a [i32], WorldError> {
        with_lanes!(map.wide, |_lanes| {
            let mut touched = Sorter::new(&self.order, room);
            self.grid.try_each_near(
                bounds,
                &self.linked,
                None,
                #[inline(always)]
                |number| {
                    entities.get(number).map(|entity| touched.add_if(number, entity.absolute_bounds().touches(bounds)))
                },
            )?;
            Ok(touched.finish())
        })
    }

    /// `trap_Trace` and `trap_TraceCapsule`.
    ///
    /// Unless `pass` is 1023, the trace passes through that entity, those that it owns, and those with its owner.
    /// A `pass` that is no slot, such as -1, has no owner.
    #[doc(alias = "SV_Trace")]
    pub fn trace(&self, map: &Map, entities: EntityTable, sweep: &Sweep, pass: i32) -> Result<Trace, WorldError> {
        with_lanes!(map.wide, |lanes| {
            let mut trace = map.trace_with(lanes, sweep);
            if trace.fraction != 0.0 {
                self.trace_entities(map, entities, sweep, pass, &mut trace)?;
            }
            Ok(trace)
        })
    }

    #[inline(always)]
    fn trace_entities(
        &self,
        map: &Map,
        entities: EntityTable,
        sweep: &Sweep,
        pass: i32,
        trace: &mut Trace,
    ) -> Result<(), WorldError> {
        let bounds = sweep.bounds().grown(1.0);
        let mut hits = Hits::new();
        let passed = EntityNum::new(pass).filter(|&pass| pass != EntityNum::NONE);
        self.grid.try_each_near(
            bounds,
            &self.linked,
            passed,
            #[inline(always)]
            |number| {
                let entity = entities.get(number)?;
                if entity.contents().intersects(sweep.mask) & entity.absolute_bounds().touches(bounds)
                    && !passes_through(entities, pass, number, entity)?
                {
                    let hit = map.trace_entity(entity, sweep)?;
                    if hit.start_solid != 0 || hit.fraction < trace.fraction {
                        hits.push((Turn::default(), number, hit));
                    }
                }
                Ok(())
            },
        )?;
        if !hits.is_empty() {
            self.add_hits(&mut hits, trace);
        }
        Ok(())
    }

    /// Takes the hits in the order that ioquake3 does, since the first wins a tie.
    fn add_hits(&self, hits: &mut Hits, trace: &mut Trace) {
        let sector = |number: EntityNum| self.bounds[number.index()].map(|bounds| sector(self.grid.extent(), bounds));
        if hits.len() > 1 {
            hits.iter_mut().for_each(|(turn, number, _)| *turn = (sector(*number), self.order.age(*number)));
            hits.sort_unstable_by_key(|&(turn, ..)| turn);
        }
        for &(_, number, hit) in hits.iter() {
            if hit.fraction < trace.fraction {
                *trace = Trace { entity: number.raw(), start_solid: trace.start_solid | hit.start_solid, ..hit };
            } else if hit.all_solid != 0 {
                trace.all_solid = 1;
            } else {
                trace.start_solid |= hit.start_solid;
            }
            if trace.all_solid != 0 {
                return;
            }
        }
    }

    /// `trap_PointContents`: the contents of the world and of every entity but `pass` at a point.
    #[doc(alias = "SV_PointContents")]
    pub fn point_contents(
        &self,
        map: &Map,
        entities: EntityTable,
        point: Vec3,
        pass: i32,
    ) -> Result<Contents, WorldError> {
        with_lanes!(map.wide, |lanes| {
            let mut contents = map.contents_with(lanes, point);
            self.grid.try_each_near(
                Bounds::point(point),
                &self.linked,
                EntityNum::new(pass),
                #[inline(always)]
                |number| {
                    let entity = entities.get(number)?;
                    if entity.absolute_bounds().touches(Bounds::point(point)) {
                        contents |= map.entity_contents(entity, point)?;
                    }
                    Ok(())
                },
            )?;
            Ok(contents)
        })
    }
}

/// An entity's sector and the age of its link. They are worked out only if there are several hits.
type Turn = (Option<u8>, usize);
type Hits = SmallVec<[(Turn, EntityNum, Trace); 4]>;

/// The place of an entity in the order in which ioquake3 tests entities, which decides ties.
///
/// ioquake3 halves the world four times, and keeps an entity in the smallest part that holds it. It searches a part,
/// then that part's upper half, then its lower.
fn sector(mut part: Bounds, bounds: Bounds) -> u8 {
    let mut place = 0;
    for parts_in_each_half in [15, 7, 3, 1] {
        let axis = usize::from(part.size().x <= part.size().y);
        let middle = part.centre()[axis];
        if bounds.mins[axis] > middle {
            part.mins[axis] = middle;
            place += 1;
        } else if bounds.maxs[axis] < middle {
            part.maxs[axis] = middle;
            place += 1 + parts_in_each_half;
        } else {
            break;
        }
    }
    place
}

#[inline]
pub(super) fn passes_through(
    entities: EntityTable,
    pass: i32,
    number: EntityNum,
    entity: EntityRef,
) -> Result<bool, WorldError> {
    let nobody = EntityNum::NONE.raw();
    let owner = entity.owner();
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
    #[inline(always)]
    pub fn trace_entity(&self, entity: EntityRef, sweep: &Sweep) -> Result<Trace, WorldError> {
        Ok(match entity.inline_model(self)? {
            Some(model) => self.trace_model(model, entity.placement(), sweep),
            None => entity.local_bounds().trace(entity.placement().origin, sweep),
        })
    }

    /// `trap_EntityContact` and `trap_EntityContactCapsule`: whether a shape in the world touches an entity's.
    #[doc(alias = "SV_EntityContact")]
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
