//! Motion as a function of time, which game and cgame evaluate alike.

use std::f64::consts::PI;

use fragbox_abi::{Trajectory, Vec3};

use crate::math::seconds;

/// The pull on a [`TrajectoryKind::Gravity`], whatever `g_gravity` is.
pub const TRAJECTORY_GRAVITY: f32 = 800.0;

numbered! {
    /// The function that a trajectory follows.
    TrajectoryKind {
        Stationary,
        /// Stays at `base`; clients blend between snapshots.
        Interpolate,
        Linear,
        /// Linear for `duration`.
        LinearStop,
        /// Swings about `base` by `delta`, with the period `duration`.
        Sine,
        Gravity,
    }
}

impl TrajectoryKind {
    /// A trajectory of this kind that leaves `base` at `time`.
    pub const fn starting(self, time: i32, base: Vec3, delta: Vec3) -> Trajectory {
        Trajectory { kind: self.raw(), time, duration: 0, base, delta }
    }
}

/// How far round a sine is, in radians. Without a period it does not move.
fn phase(elapsed: i32, period: i32) -> f64 {
    if period == 0 { 0.0 } else { f64::from(elapsed as f32 / period as f32) * PI * 2.0 }
}

extension! {
    /// Evaluates a [`Trajectory`].
    TrajectoryExt for Trajectory {
        /// Which function it follows.
        fn kind(&self) -> TrajectoryKind { TrajectoryKind::from_raw(self.kind).unwrap_or_default() }
        /// Sets which function it follows.
        fn set_kind(&mut self, kind: TrajectoryKind) { self.kind = kind.raw() }
        /// Stops it at `base`.
        fn rest_at(&mut self, base: Vec3) { *self = TrajectoryKind::Stationary.starting(0, base, Vec3::ZERO) }

        /// Its value at a level time.
        #[doc(alias = "BG_EvaluateTrajectory")]
        fn position_at(&self, time: i32) -> Vec3 {
            let elapsed = time.wrapping_sub(self.time);
            match self.kind() {
                TrajectoryKind::Stationary | TrajectoryKind::Interpolate => self.base,
                TrajectoryKind::Linear => self.base + self.delta * seconds(elapsed),
                TrajectoryKind::LinearStop => self.base + self.delta * seconds(elapsed.min(self.duration).max(0)),
                TrajectoryKind::Sine => self.base + self.delta * libm::sin(phase(elapsed, self.duration)) as f32,
                TrajectoryKind::Gravity => {
                    let flown = seconds(elapsed);
                    let straight = self.base + self.delta * flown;
                    let drop = 0.5 * f64::from(TRAJECTORY_GRAVITY) * f64::from(flown) * f64::from(flown);
                    straight.with_z((f64::from(straight.z) - drop) as f32)
                }
            }
        }

        /// Its velocity at a level time. That of a sine has the right sign, but not the right scale.
        #[doc(alias = "BG_EvaluateTrajectoryDelta")]
        fn velocity_at(&self, time: i32) -> Vec3 {
            let elapsed = time.wrapping_sub(self.time);
            match self.kind() {
                TrajectoryKind::Stationary | TrajectoryKind::Interpolate => Vec3::ZERO,
                TrajectoryKind::LinearStop if elapsed > self.duration => Vec3::ZERO,
                TrajectoryKind::Linear | TrajectoryKind::LinearStop => self.delta,
                TrajectoryKind::Sine => self.delta * (libm::cos(phase(elapsed, self.duration)) as f32 * 0.5),
                TrajectoryKind::Gravity => self.delta.with_z(self.delta.z - TRAJECTORY_GRAVITY * seconds(elapsed)),
            }
        }
    }
}
