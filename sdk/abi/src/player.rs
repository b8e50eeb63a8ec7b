//! A player's own state, and the input that drives it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// All that a client needs to predict and draw its own player.
#[doc(alias = "playerState_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct PlayerState {
    /// The time of the last command that was run.
    pub command_time: i32,
    /// The kind of movement: normal, spectator, dead and so on.
    pub pm_type: i32,
    /// The phase of the footsteps.
    pub bob_cycle: i32,
    /// The movement's flags.
    pub pm_flags: i32,
    /// Milliseconds left on the movement's timer.
    pub pm_time: i32,
    /// Where the player is.
    pub origin: Vec3,
    /// In units a second.
    pub velocity: Vec3,
    /// Milliseconds until the weapon can act again.
    pub weapon_time: i32,
    /// In units a second squared.
    pub gravity: i32,
    /// The running speed.
    pub speed: i32,
    /// Added to a command's angles to give the view; 65536 to a turn.
    pub delta_angles: [i32; 3],
    /// What the player stands on.
    pub ground_entity: i32,
    /// Milliseconds for which the legs keep their animation.
    pub legs_timer: i32,
    /// The animation of the legs.
    pub legs_anim: i32,
    /// Milliseconds for which the torso keeps its animation.
    pub torso_timer: i32,
    /// The animation of the torso.
    pub torso_anim: i32,
    /// The direction of the legs from the view, in eighths of a turn.
    pub movement_dir: i32,
    /// Where the grapple pulls to.
    pub grapple_point: Vec3,
    /// The flags of the player's entity, of which 16 bits are sent.
    pub flags: i32,
    /// How many predictable events there have been.
    pub event_sequence: i32,
    /// The last two of them.
    pub events: [i32; 2],
    /// Their parameters.
    pub event_parms: [i32; 2],
    /// An event that the client cannot predict.
    pub external_event: i32,
    /// Its parameter.
    pub external_event_parm: i32,
    /// When it was raised. Not sent.
    pub external_event_time: i32,
    /// Whose view this is; for a spectator who follows, the one followed.
    pub client_num: i32,
    /// The weapon in hand.
    pub weapon: i32,
    /// What that weapon is doing.
    pub weapon_state: i32,
    /// Pitch, yaw and roll, in degrees.
    pub view_angles: Vec3,
    /// The eye's height over the origin.
    pub view_height: i32,
    /// Counts the hits taken.
    pub damage_event: i32,
    /// Where the last came from, in 256ths of a turn.
    pub damage_yaw: i32,
    /// Likewise.
    pub damage_pitch: i32,
    /// How hard it was.
    pub damage_count: i32,
    /// The game's numbers that a respawn resets; 16 bits of each are sent.
    pub stats: [i32; 16],
    /// Those that it keeps. The host shows the first as the score.
    pub persistent: [i32; 16],
    /// When each powerup ends.
    pub powerups: [i32; 16],
    /// By weapon.
    pub ammo: [i32; 16],
    /// A byte for the cgame.
    pub generic1: i32,
    /// The sound that the player repeats.
    pub loop_sound: i32,
    /// The jump pad being touched.
    pub jump_pad_entity: i32,
    /// In milliseconds. The host writes it. Not sent.
    pub ping: i32,
    /// Counts moves. Not sent.
    pub pmove_frame_count: i32,
    /// The move in which the jump pad was last touched. Not sent.
    pub jump_pad_frame: i32,
    /// How many predictable events have been copied to the entity. Not sent.
    pub entity_event_sequence: i32,
}

/// A player's input for one step.
#[doc(alias = "usercmd_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct UserCmd {
    /// The level time up to which it moves the player.
    pub server_time: i32,
    /// Pitch, yaw and roll; 65536 to a turn.
    pub angles: [i32; 3],
    /// The buttons held.
    pub buttons: i32,
    /// The weapon wanted.
    pub weapon: u8,
    /// Forward movement, -127 to 127.
    pub forward: i8,
    /// Movement to the right.
    pub right: i8,
    /// Jumping, or below zero crouching.
    pub up: i8,
}
