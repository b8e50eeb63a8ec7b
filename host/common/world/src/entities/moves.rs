//! Moves that choose what they are tested against: `trap_Move` and its kin.

use fragbox_abi::{Contents, EntityMarks, EntityNum, Impact, Move, MoveFlags, Trace};
use glam::Vec3;

use super::queries::passes_through;
use super::{EntityRef, EntitySet, EntityTable, World, WorldError};
use crate::sweep::clear_trace;
use crate::{Bounds, Map, ModelId, Placement, Shape, Sweep};

/// How far from its origin a missile meets a monster.
const MISSILE_REACH: f32 = 15.0;

impl World {
    /// `trap_Move`. `slots` is how many entities the table has.
    pub fn sweep(&self, map: &Map, entities: EntityTable, slots: usize, query: &Move) -> Result<Impact, WorldError> {
        let search = Search::new(self, map, entities, query)?;
        let mut nearest = search.in_map();
        search.among_entities(slots, |impact| nearest = merged(nearest, impact))?;
        Ok(search.finished(nearest))
    }

    /// `trap_MoveChain`: where the map stops a move, and the entities up to there, nearest first.
    pub fn sweep_through(
        &self,
        map: &Map,
        entities: EntityTable,
        slots: usize,
        query: &Move,
    ) -> Result<(Impact, Vec<Impact>), WorldError> {
        let search = Search::new(self, map, entities, query)?;
        let end = search.in_map();
        let mut chain = Vec::new();
        search.among_entities(slots, |mut impact| {
            // One that the move starts in is met at once, so that every link of the chain names its entity.
            if impact.trace.start_solid != 0 {
                impact.trace.fraction = 0.0;
                impact.trace.entity = impact.start_entity;
            }
            if impact.trace.start_solid != 0 || impact.trace.fraction < end.trace.fraction {
                chain.push(search.finished(impact));
            }
        })?;
        chain.sort_by(|a, b| a.trace.fraction.total_cmp(&b.trace.fraction));
        Ok((search.finished(end), chain))
    }

    /// `trap_EntityStuck`: what an entity's box, where it stands, is inside of.
    pub fn stuck(&self, map: &Map, entities: EntityTable, number: EntityNum) -> Result<Option<EntityNum>, WorldError> {
        let entity = entities.get(number)?;
        let Bounds { mins, maxs } = entity.local_bounds();
        let origin = entity.placement().origin;
        let still = Move::of_box(origin, mins, maxs, origin).by(number);
        let is_solid = !entity.contents().is_empty() && !entity.is_trigger();
        Ok(self.sweep(map, entities, 0, &if is_solid { still } else { still.no_monsters() })?.started_in())
    }
}

/// A trace as a [`Move`] reports it: what it is inside of does not stop it.
fn impact_on(entity: EntityNum, trace: Trace) -> Impact {
    // With no plane, a fraction of 0 says only that the box never gets out.
    let fraction = if trace.all_solid != 0 && trace.plane.normal == Vec3::ZERO { 1.0 } else { trace.fraction };
    let named_if = |is_so: bool| if is_so { entity } else { EntityNum::NONE }.raw();
    Impact {
        trace: Trace { fraction, entity: named_if(fraction < 1.0), ..trace },
        hitbox_index: -1,
        start_entity: named_if(trace.start_solid != 0),
    }
}

fn clear_impact() -> Impact {
    impact_on(EntityNum::NONE, clear_trace())
}

/// The nearer of two, with what either started in. The first wins a tie.
fn merged(first: Impact, second: Impact) -> Impact {
    let mut nearer = if second.trace.fraction < first.trace.fraction { second } else { first };
    nearer.start_entity = if first.trace.start_solid != 0 { first.start_entity } else { second.start_entity };
    nearer.trace.start_solid = first.trace.start_solid | second.trace.start_solid;
    nearer.trace.all_solid = first.trace.all_solid | second.trace.all_solid;
    nearer
}

/// What stops a move that gives no mask.
fn mask_for(query: &Move, mover: Option<EntityRef>) -> Contents {
    let traits = mover.map(EntityRef::traits).unwrap_or_default();
    let solid = Contents::SOLID | Contents::BODY;
    let ignores_clips = mover.is_some_and(|mover| mover.is_trigger() || mover.contents() == Contents::CORPSE);
    if !traits.hit_mask.is_empty() {
        traits.hit_mask
    } else if ignores_clips {
        solid
    } else if traits.marks.contains(EntityMarks::MONSTER) {
        solid | Contents::MONSTER_CLIP
    } else if query.maxs.x > query.mins.x {
        solid | Contents::PLAYER_CLIP
    } else {
        solid
    }
}

/// Why an entity is tested.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// It may be made of what stops the move.
    Obstacle,
    /// The move asks for it, whatever it is made of.
    Sought,
}

struct Search<'a> {
    world: &'a World,
    map: &'a Map,
    entities: EntityTable<'a>,
    flags: MoveFlags,
    mover: i32,
    only: Option<EntityNum>,
    sweep: Sweep,
    /// How the move meets monsters.
    monster_sweep: Sweep,
}

impl<'a> Search<'a> {
    fn new(world: &'a World, map: &'a Map, entities: EntityTable<'a>, query: &Move) -> Result<Self, WorldError> {
        let &Move { start, mins, maxs, end, mover, other, mask, flags } = query;
        let slot = EntityNum::new(mover).filter(|&mover| mover < EntityNum::WORLD);
        let record = slot.map(|mover| entities.get(mover)).transpose()?;
        let hull = record.and_then(|mover| mover.traits().forced_hull());
        let shape = match hull {
            Some(hull) if !flags.contains(MoveFlags::IGNORE_HULL) => Shape::Hull(hull),
            _ => Shape::Box,
        };
        let mask = if mask.is_empty() { mask_for(query, record) } else { mask };
        let sweep = Sweep { start, end, mins, maxs, shape, mask };
        let monster_sweep = match flags & MoveFlags::WORLD_ONLY {
            MoveFlags::MISSILE => {
                Sweep { mins: Vec3::splat(-MISSILE_REACH), maxs: Vec3::splat(MISSILE_REACH), ..sweep }
            }
            _ => sweep,
        };
        let only =
            flags.contains(MoveFlags::OTHER_ONLY).then(|| EntityNum::new(other).ok_or(WorldError::BadNumber(other)));
        Ok(Self { world, map, entities, flags, mover, only: only.transpose()?, sweep, monster_sweep })
    }

    fn in_map(&self) -> Impact {
        match self.only {
            None | Some(EntityNum::WORLD) => {
                impact_on(EntityNum::WORLD, self.map.trace_onward(ModelId::WORLD, Placement::default(), &self.sweep))
            }
            Some(_) => clear_impact(),
        }
    }

    /// Gives `visit` the impact on each entity that may count, in the order that they were linked.
    fn among_entities(&self, slots: usize, mut visit: impl FnMut(Impact)) -> Result<(), WorldError> {
        match self.only {
            Some(EntityNum::WORLD | EntityNum::NONE) => {}
            Some(only) => visit(self.impact(only, self.entities.get(only)?, Reason::Sought)?),
            None if self.flags.contains(MoveFlags::WORLD_ONLY) => {}
            None => {
                for number in self.world.order.oldest_first_of(&self.candidates(slots)?) {
                    let entity = self.entities.get(number)?;
                    if let Some(reason) = self.reason_to_test(number, entity)
                        && !passes_through(self.entities, self.mover, number, entity)?
                    {
                        visit(self.impact(number, entity, reason)?);
                    }
                }
            }
        }
        Ok(())
    }

    fn candidates(&self, slots: usize) -> Result<EntitySet, WorldError> {
        let mut found = self.world.filed_at(self.sweep.bounds().union(self.monster_sweep.bounds()).grown(1.0));
        if self.flags.contains(MoveFlags::HITBOXES) {
            // Hitboxes may stick out of the bounds that their entity is filed under.
            for &it in self.world.hitboxes.keys().filter(|&&it| self.world.is_linked(it)) {
                found.insert(it);
            }
        }
        if self.flags.contains(MoveFlags::EVERYTHING) {
            for number in EntityNum::all().take(slots.min(EntityNum::WORLD.index())) {
                if self.entities.get(number)?.traits().marks.contains(EntityMarks::FINDABLE) {
                    found.insert(number);
                }
            }
        }
        Ok(found)
    }

    fn reason_to_test(&self, number: EntityNum, entity: EntityRef) -> Option<Reason> {
        let is_asked_for = self.flags.contains(MoveFlags::EVERYTHING)
            || (self.flags.contains(MoveFlags::TRIGGERS) && entity.is_trigger());
        if self.flags.contains(MoveFlags::NO_MONSTERS) && !entity.has_inline_model() {
            None
        } else if is_asked_for && entity.traits().marks.contains(EntityMarks::FINDABLE) {
            Some(Reason::Sought)
        } else {
            let contents = entity.forced_contents().unwrap_or(entity.contents());
            (self.world.is_linked(number) && contents.intersects(self.sweep.mask)).then_some(Reason::Obstacle)
        }
    }

    fn impact(&self, number: EntityNum, entity: EntityRef, reason: Reason) -> Result<Impact, WorldError> {
        let is_monster = entity.traits().marks.contains(EntityMarks::MONSTER);
        let sweep = if is_monster { self.monster_sweep } else { self.sweep };
        let placement = entity.placement();
        let any_shape = Sweep { mask: Contents::all(), ..sweep };
        let made_of = |contents, trace: Trace| {
            let contents = if trace.fraction < 1.0 { contents } else { trace.contents };
            impact_on(number, Trace { contents, ..trace })
        };
        let hitboxes =
            if self.flags.contains(MoveFlags::HITBOXES) { self.world.hitboxes_of(number, entity) } else { None };
        if let Some(hitboxes) = hitboxes {
            let impacts = hitboxes.traces(placement, &sweep).map(|trace| made_of(entity.contents(), trace));
            let numbered = impacts.zip(0..).map(|(impact, hitbox_index)| Impact { hitbox_index, ..impact });
            return Ok(numbered.fold(clear_impact(), merged));
        }
        let Some(model) = entity.inline_model(self.map)? else {
            return Ok(made_of(entity.contents(), entity.local_bounds().trace(placement.origin, &any_shape)));
        };
        Ok(match (entity.forced_contents(), reason) {
            (Some(forced), _) => made_of(forced, self.map.trace_onward(model, placement, &any_shape)),
            (None, Reason::Sought) => impact_on(number, self.map.trace_onward(model, placement, &any_shape)),
            (None, Reason::Obstacle) => impact_on(number, self.map.trace_onward(model, placement, &sweep)),
        })
    }

    fn finished(&self, mut impact: Impact) -> Impact {
        let fraction = impact.trace.fraction;
        impact.trace.end_pos = if fraction < 1.0 { self.sweep.position_at(fraction) } else { self.sweep.end };
        impact
    }
}
