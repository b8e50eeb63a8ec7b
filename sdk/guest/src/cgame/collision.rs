//! Traces against one shape at a time. The cgame knows where the entities are; the host does not.

use fragbox_abi::{Contents, Trace, Vec3};

use crate::sys::cgame as sys;
use crate::text::CText;

/// Something to collide with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The map.
    World,
    /// The map's model `*index`. An index from [`inline_model_count`] up is a fault.
    Inline {
        /// Which.
        index: i32,
        /// Where it is.
        origin: Vec3,
        /// How it is turned.
        angles: Vec3,
    },
    /// A box made of [`Contents::BODY`].
    Box {
        /// Its low corner, from its origin.
        mins: Vec3,
        /// Its high corner.
        maxs: Vec3,
        /// Where it is.
        origin: Vec3,
    },
}

/// Loads `maps/NAME.bsp` for collision.
pub fn load_map(path: &str) {
    // SAFETY: it is a text.
    unsafe { sys::load_collision_map(CText::new(path).as_ptr()) }
}

/// The number of the map's models, the world included.
pub fn inline_model_count() -> i32 {
    // SAFETY: it takes no pointer.
    unsafe { sys::inline_model_count() }
}

impl Shape {
    /// Its handle, origin and angles; `None` for the world.
    fn placed(self) -> Option<(i32, Vec3, Vec3)> {
        match self {
            Self::World => None,
            Self::Inline { index, origin, angles } => Some((index, origin, angles)),
            // SAFETY: the pointers are to live values.
            Self::Box { mins, maxs, origin } => Some((unsafe { sys::box_model(&mins, &maxs) }, origin, Vec3::ZERO)),
        }
    }

    /// Sweeps a box through it. The result's entity is 0.
    pub fn trace(self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, mask: Contents) -> Trace {
        let mut trace = Trace::default();
        let mask = mask.bits();
        // SAFETY: the pointers are to live values.
        unsafe {
            match self.placed() {
                None => sys::trace(&mut trace, &start, &end, &mins, &maxs, 0, mask),
                Some((model, origin, angles)) => {
                    sys::placed_trace(&mut trace, &start, &end, &mins, &maxs, model, mask, &origin, &angles);
                }
            }
        }
        trace
    }

    /// What it is made of at a point.
    pub fn contents(self, point: Vec3) -> Contents {
        // SAFETY: the pointers are to live values.
        let bits = unsafe {
            match self.placed() {
                None => sys::point_contents(&point, 0),
                Some((model, origin, angles)) => sys::placed_point_contents(&point, model, &origin, &angles),
            }
        };
        Contents::from_bits_retain(bits as u32)
    }
}
