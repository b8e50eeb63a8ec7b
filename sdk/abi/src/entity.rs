//! What the host reads of an entity, in place.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Contents, EntityTraits, SvFlags};

/// A position or orientation as a function of time, which clients evaluate for themselves.
#[doc(alias = "trajectory_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Trajectory {
    /// Which function. The game and its cgame agree on the numbers.
    pub kind: i32,
    /// When it starts, in level milliseconds.
    pub time: i32,
    /// How long it lasts, or its period.
    pub duration: i32,
    /// The value at `time`.
    pub base: Vec3,
    /// The velocity, or the amplitude.
    pub delta: Vec3,
}

/// The part of an entity that is sent to clients.
#[doc(alias = "entityState_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct EntityState {
    /// The entity's own slot.
    pub number: i32,
    /// What it is: a player, an item, a missile and so on.
    pub kind: i32,
    /// The game's flags, of which 19 bits are sent.
    pub flags: i32,
    /// Its position.
    pub pos: Trajectory,
    /// Its angles.
    pub apos: Trajectory,
    /// A time, or any number, for the cgame.
    pub time: i32,
    /// A second one.
    pub time2: i32,
    /// A point for the cgame.
    pub origin: Vec3,
    /// A second one; for a portal, the camera.
    pub origin2: Vec3,
    /// Angles for the cgame.
    pub angles: Vec3,
    /// A second set.
    pub angles2: Vec3,
    /// A related entity.
    pub other_entity: i32,
    /// A second one.
    pub other_entity2: i32,
    /// What it stands on.
    pub ground_entity: i32,
    /// The light that it gives: red, green, blue and strength, a byte each.
    pub constant_light: i32,
    /// The sound that it repeats.
    pub loop_sound: i32,
    /// Its model; for an inline model, the number in the map.
    pub model_index: i32,
    /// A second model.
    pub model_index2: i32,
    /// The player whom it shows.
    pub client_num: i32,
    /// Its model's frame.
    pub frame: i32,
    /// Its shape, packed for prediction. The host writes it when linking.
    pub solid: i32,
    /// Its present event, with a two-bit counter above it.
    pub event: i32,
    /// That event's parameter.
    pub event_parm: i32,
    /// A bit for each powerup.
    pub powerups: i32,
    /// The weapon that it holds or came from.
    pub weapon: i32,
    /// The animation of its legs.
    pub legs_anim: i32,
    /// The animation of its torso.
    pub torso_anim: i32,
    /// A byte for the cgame; for a portal, its range.
    pub generic1: i32,
}

/// The part of an entity that the host uses for collision and visibility.
#[doc(alias = "entityShared_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct EntityShared {
    /// Non-zero while it is in the world. The host writes it.
    pub linked: i32,
    /// How often it has been linked. The host writes it.
    pub link_count: i32,
    /// Who is sent it.
    pub sv_flags: SvFlags,
    /// The viewer, or the mask of viewers, that `sv_flags` speaks of.
    pub single_client: i32,
    /// Non-zero if its shape is the inline model `model_index`, and not a box.
    pub brush_model: i32,
    /// The low corner of its box, from its origin.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// What it is made of.
    pub contents: Contents,
    /// The low corner of its bounds in the world. The host writes it when linking.
    pub abs_min: Vec3,
    /// The high corner.
    pub abs_max: Vec3,
    /// Where it collides.
    pub current_origin: Vec3,
    /// How an inline model is turned.
    pub current_angles: Vec3,
    /// The entity whose traces pass through it. Mind that 0 is client 0, and 1023 is nobody.
    pub owner: i32,
}

/// The start of every record in a module's table of entities.
#[doc(alias = "sharedEntity_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct SharedEntity {
    /// What clients are sent.
    pub state: EntityState,
    /// What fragbox's own queries read, in room that Quake III leaves unused.
    #[serde(default)]
    pub traits: EntityTraits,
    /// The rest of that room.
    #[serde(skip)]
    pub unused: [[u32; 2]; 23],
    /// What the host uses.
    pub shared: EntityShared,
}

/// Scenery that a game spawns for the rest of the level. It has no slot, and nothing collides with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct StaticEntity {
    /// Its model, numbered as in [`EntityState::model_index`].
    pub model_index: i32,
    /// That model's frame.
    pub frame: i32,
    /// Where it stands.
    pub origin: Vec3,
    /// Pitch, yaw and roll, in degrees.
    pub angles: Vec3,
    /// Its size, with 1 for the model's own.
    pub scale: f32,
    /// Red, green, blue and alpha, for shaders that take the entity's colour.
    pub colour: [u8; 4],
}
