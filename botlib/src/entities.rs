//! The library's copies of the game's entities, as the game last described them.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::{EntityNum, MAX_ENTITIES, Vec3};

use crate::geometry::Bounds;
use crate::host::Host;

/// The two kinds of entity that the library knows, whatever a mod means by their numbers.
pub const ITEM: i32 = 2;
const MOVER: i32 = 4;

const SOLID_BOX: i32 = 2;
const SOLID_MODEL: i32 = 3;

/// The fields that are copied as they are.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Details {
    ground_entity: i32,
    solid: i32,
    pub model: i32,
    second_model: i32,
    frame: i32,
    event: i32,
    event_parameter: i32,
    powerups: i32,
    pub weapon: i32,
    legs_animation: i32,
    torso_animation: i32,
}

#[doc(alias = "bot_entitystate_t")]
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct EntityState {
    kind: i32,
    flags: i32,
    origin: Vec3,
    angles: Vec3,
    old_origin: Vec3,
    bounds: Bounds,
    details: Details,
}

#[doc(alias = "aas_entityinfo_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Entity {
    /// Whether it has been updated in this frame. The other fields outlast that.
    valid: i32,
    pub kind: i32,
    flags: i32,
    pub updated_at: f32,
    /// The time between its last two updates.
    update_interval: f32,
    pub number: i32,
    pub origin: Vec3,
    angles: Vec3,
    old_origin: Vec3,
    pub previous_origin: Vec3,
    bounds: Bounds,
    pub details: Details,
}

const _: () = assert!(size_of::<EntityState>() == 112 && size_of::<Entity>() == 140);

pub struct Entities {
    all: Vec<Entity>,
    /// The numbers of the valid ones, in order.
    valid: Vec<usize>,
    /// Those that might stop a body, with their bounds in the world.
    obstacles: Vec<(i32, Bounds)>,
}

impl Default for Entities {
    fn default() -> Self {
        let all = (0..MAX_ENTITIES as i32).map(|number| Entity { number, ..Entity::default() }).collect();
        Self { all, valid: Vec::new(), obstacles: Vec::new() }
    }
}

impl Entities {
    pub fn start_frame(&mut self) {
        for number in self.valid.drain(..) {
            self.all[number].valid = 0;
        }
        self.obstacles.clear();
    }

    /// False for a bad number.
    pub fn update(&mut self, host: &dyn Host, number: i32, state: &EntityState, now: f32) -> bool {
        let Some(entity) = self.all.get_mut(number as usize) else { return false };
        let (angles, bounds) = match state.details.solid {
            SOLID_BOX => (state.angles, state.bounds),
            SOLID_MODEL => (state.angles, turned(host.model_bounds(state.details.model), state.angles)),
            _ => (entity.angles, entity.bounds),
        };
        if entity.valid == 0 {
            self.valid.insert(self.valid.partition_point(|&other| other < number as usize), number as usize);
        } else {
            self.obstacles.retain(|&(other, _)| other != number);
        }
        *entity = Entity {
            valid: 1,
            kind: state.kind,
            flags: state.flags,
            updated_at: now,
            update_interval: now - entity.updated_at,
            number,
            origin: state.origin,
            angles,
            old_origin: state.old_origin,
            previous_origin: entity.origin,
            bounds,
            details: state.details,
        };
        if state.kind != ITEM && number != EntityNum::WORLD.raw() {
            self.obstacles.push((number, bounds.at(state.origin)));
        }
        true
    }

    pub fn get(&self, number: i32) -> Option<&Entity> {
        self.all.get(number as usize)
    }

    pub fn valid(&self) -> impl Iterator<Item = &Entity> {
        self.valid.iter().map(|&number| &self.all[number])
    }

    pub fn obstacles_in(&self, space: Bounds) -> impl Iterator<Item = i32> {
        self.obstacles.iter().filter(move |(_, bounds)| bounds.touches(space)).map(|&(number, _)| number)
    }

    /// Where the mover with an inline model was last seen.
    pub fn mover_origin(&self, model: i32) -> Option<Vec3> {
        self.all.iter().find(|entity| entity.kind == MOVER && entity.details.model == model).map(|mover| mover.origin)
    }
}

/// Bounds that hold a model at any angles but zero.
fn turned(bounds: Bounds, angles: Vec3) -> Bounds {
    if angles == Vec3::ZERO { bounds } else { Bounds::cube(bounds.mins.abs().max(bounds.maxs.abs()).length()) }
}
