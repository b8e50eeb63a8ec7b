//! The structures in which traps give their answers.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Contents, SurfaceFlags};

/// The surface that a trace hit.
#[doc(alias = "cplane_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Plane {
    /// Points out of the surface.
    pub normal: Vec3,
    /// From the origin, along the normal.
    pub dist: f32,
    /// 0, 1 or 2 if the normal is +x, +y or +z; otherwise 3 or more.
    pub kind: u8,
    /// A bit for each negative component of the normal.
    pub sign_bits: u8,
    /// Unused.
    pub padding: [u8; 2],
}

/// What a moving box ran into.
#[doc(alias = "trace_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Trace {
    /// Non-zero if the box never left a solid. The plane then means nothing.
    pub all_solid: i32,
    /// Non-zero if it began inside one.
    pub start_solid: i32,
    /// How much of the move was made; 1 if nothing was hit.
    pub fraction: f32,
    /// Where it stopped.
    pub end_pos: Vec3,
    /// The surface that stopped it.
    pub plane: Plane,
    /// That surface's flags.
    pub surface_flags: SurfaceFlags,
    /// What lies behind that surface.
    pub contents: Contents,
    /// The entity hit: 1022 for the world, 1023 for none.
    pub entity: i32,
}

/// A date and time in the server's own zone.
#[doc(alias = "qtime_t")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct CalendarTime {
    /// 0 to 60.
    pub second: i32,
    /// 0 to 59.
    pub minute: i32,
    /// 0 to 23.
    pub hour: i32,
    /// Of the month, from 1.
    pub day: i32,
    /// From 0.
    pub month: i32,
    /// Since 1900.
    pub year: i32,
    /// From 0 for Sunday.
    pub weekday: i32,
    /// From 0.
    pub day_of_year: i32,
    /// Non-zero in summer time.
    pub daylight_saving: i32,
}

/// A module's copy of a cvar.
#[doc(alias = "vmCvar_t")]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct VmCvar {
    /// Names the cvar to the host, for the life of the match.
    pub handle: i32,
    /// Rises whenever the value changes.
    pub modification_count: i32,
    /// The value as a number.
    pub value: f32,
    /// The value's leading integer.
    pub integer: i32,
    /// The value, up to a NUL.
    pub string: [u8; 256],
}
