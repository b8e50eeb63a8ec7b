//! Queries against models and boxes that have been moved or turned.

use fragbox_abi::{Contents, Trace};
use glam::{Vec3, Vec3A};

use super::hull::{BoxSides, Hull};
use super::solids::{record, reported_plane};
use super::{Map, ModelId};
use crate::sweep::{Motion, clear_trace};
use crate::{Bounds, Sweep};

/// Where an inline model stands. The default is where the map has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    /// How far it is moved.
    pub origin: Vec3,
    /// How it is turned: pitch, yaw and roll, in degrees.
    pub angles: Vec3,
}

/// A turned model's x, y and z, as the world sees them.
#[derive(Clone, Copy)]
struct Axes([Vec3; 3]);

impl Axes {
    fn new(angles: Vec3) -> Option<Self> {
        if angles == Vec3::ZERO {
            return None;
        }
        let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(|degrees| {
            let radians = (f64::from(degrees) * (std::f64::consts::TAU / 360.0)) as f32;
            // Not the system's library, so that every machine gets the same bits.
            let (sin, cos) = libm::sincos(radians.into());
            (sin as f32, cos as f32)
        });
        Some(Self([
            Vec3::new(cp * cy, cp * sy, -sp),
            Vec3::new(sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, sr * cp),
            Vec3::new(cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp),
        ]))
    }

    fn to_model(self, vector: Vec3A) -> Vec3A {
        self.0.map(|axis| axis.dot(vector.into())).into()
    }

    fn to_world(self, vector: Vec3) -> Vec3 {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }
}

impl Placement {
    /// Makes a trace in the space of what stands here, and turns its normal back.
    #[inline]
    pub(crate) fn trace(self, motion: &Motion, trace: impl FnOnce(&Motion) -> Trace) -> Trace {
        let mut motion = motion.measured_from(self.origin);
        let axes = Axes::new(self.angles);
        if let Some(axes) = axes {
            motion.start = axes.to_model(motion.start);
            motion.end = axes.to_model(motion.end);
            if let Some(capsule) = &mut motion.capsule {
                // Flipping y is wrong, but stock clients do it, and prediction needs the same result as theirs.
                capsule.arm = axes.to_model(capsule.arm) * Vec3A::new(1.0, -1.0, 1.0);
            }
        }
        let mut trace = trace(&motion);
        if let Some(axes) = axes
            && trace.fraction < 1.0
        {
            trace.plane.normal = axes.to_world(trace.plane.normal);
        }
        trace
    }
}

impl Map {
    /// Traces against one model where it stands. `entity` is left 0.
    ///
    /// The swept box turns with the model. The plane's normal is turned back, but its distance is the model's own.
    #[doc(alias = "CM_TransformedBoxTrace")]
    pub fn trace_model(&self, model: ModelId, placement: Placement, sweep: &Sweep) -> Trace {
        let trace = placement.trace(&Motion::new(sweep), |motion| self.trace_with_best_lanes(model, motion));
        Trace { end_pos: sweep.position_at(trace.fraction), ..trace }
    }

    /// As [`Map::trace_model`], but a solid that the shape never leaves does not stop it, and `end_pos` is unset.
    pub(crate) fn trace_onward(&self, model: ModelId, placement: Placement, sweep: &Sweep) -> Trace {
        placement.trace(&Motion::new(sweep), |motion| self.trace_motion_onward(model, motion))
    }

    /// The contents of one model, where it stands, at a point.
    #[doc(alias = "CM_TransformedPointContents")]
    pub fn model_contents(&self, model: ModelId, placement: Placement, point: Vec3) -> Contents {
        let point = point - placement.origin;
        let point = Axes::new(placement.angles).map_or(point, |axes| axes.to_model(point.into()).into());
        if model == ModelId::WORLD {
            return self.contents(point);
        }
        match &self.quake {
            Some(quake) => quake.contents(model, Bounds::point(point)),
            None => self.solids.contents_at(self.models[model.index()].brushes.range(), point),
        }
    }
}

impl Bounds {
    /// Traces against this box, moved by `origin`, as against an entity's: it is made of [`Contents::BODY`].
    #[inline(always)]
    pub fn trace(self, origin: Vec3, sweep: &Sweep) -> Trace {
        let is_met = sweep.mask.contains(Contents::BODY);
        let trace = if is_met { self.meet(&Motion::new(sweep).measured_from(origin)) } else { clear_trace() };
        Trace { end_pos: sweep.position_at(trace.fraction), ..trace }
    }

    /// The same where it is, whatever the mask, and with `end_pos` unset.
    #[inline(always)]
    pub(crate) fn meet(self, motion: &Motion) -> Trace {
        let sides = BoxSides::new(self);
        let mut trace = clear_trace();
        if let Some(meeting) = sides.sweep(Hull(&[]), motion)
            && let Some(side) = record(meeting, Contents::BODY, &mut trace)
        {
            trace.plane = reported_plane(sides.side(side));
            trace.plane.kind = (side / 2 + (1 - side % 2) * 3) as u8;
        }
        trace
    }
}
