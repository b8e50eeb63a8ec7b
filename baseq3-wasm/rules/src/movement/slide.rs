//! Moving the box through the world: along walls, into corners and up stairs.

use fragbox_abi::Vec3;

use super::step::Stepper;
use super::{Collision, MIN_WALK_NORMAL};
use crate::Event;
use crate::math::normalize;

/// Clipping takes away slightly more than all of the speed into a plane. That leaves the player drifting off it, so
/// rounding cannot make the next trace hit the same plane again.
const OVERCLIP: f32 = 1.001;
/// Sweeps in one slide.
const ATTEMPTS: usize = 4;
const MAX_PLANES: usize = 5;
/// A velocity that leaves a plane more slowly than this is clipped by it.
const CLEARANCE: f32 = 0.1;
/// Normals at least this alike are the same plane.
const SAME_PLANE: f32 = 0.99;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gravity {
    Off,
    On,
}

/// The velocity without its part into or out of the plane.
#[doc(alias = "PM_ClipVelocity")]
pub(super) fn clip(velocity: Vec3, normal: Vec3) -> Vec3 {
    let outward = velocity.dot(normal);
    velocity - normal * if outward < 0.0 { outward * OVERCLIP } else { outward / OVERCLIP }
}

/// The planes that a slide may not move into.
#[derive(Default)]
struct Planes {
    normals: [Vec3; MAX_PLANES],
    count: usize,
}

impl Planes {
    fn add(&mut self, normal: Vec3) {
        self.normals[self.count] = normal;
        self.count += 1;
    }

    fn all(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.normals[..self.count].iter().copied().enumerate()
    }

    /// Clips the velocity so that it enters none of the planes: along one plane, or along the crease between two.
    /// `None` if a third plane blocks that too, which stops the player dead.
    ///
    /// `velocities` are the one to move with, and the one to end the step with. They differ by half a step's gravity.
    fn deflect(&self, velocities: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let enters = |[velocity, _]: [Vec3; 2], normal: Vec3| velocity.dot(normal) < CLEARANCE;
        let Some((first, wall)) = self.all().find(|&(_, normal)| enters(velocities, normal)) else {
            return Some(velocities);
        };
        let mut clipped = velocities.map(|velocity| clip(velocity, wall));
        for (second, other) in self.all() {
            if second == first || !enters(clipped, other) {
                continue;
            }
            clipped = clipped.map(|velocity| clip(velocity, other));
            if clipped[0].dot(wall) >= 0.0 {
                continue;
            }
            let crease = normalize(wall.cross(other));
            clipped = velocities.map(|velocity| crease * crease.dot(velocity));
            if self.all().any(|(third, normal)| third != first && third != second && enters(clipped, normal)) {
                return None;
            }
        }
        Some(clipped)
    }
}

impl<W: Collision> Stepper<'_, W> {
    /// Moves for the whole step, along whatever is in the way. True if something was.
    #[doc(alias = "PM_SlideMove")]
    pub(super) fn slide(&mut self, gravity: Gravity) -> bool {
        let mut unhindered = self.player.velocity;
        if gravity == Gravity::On {
            // Moving at the mean of the first and last speeds makes a fall independent of the frame rate.
            unhindered.z -= self.fall();
            self.player.velocity.z = (self.player.velocity.z + unhindered.z) * 0.5;
            if let Some(ground) = self.ground {
                self.player.velocity = clip(self.player.velocity, ground.normal);
            }
        }
        let mut last = unhindered;
        let Some(blocked) = self.sweep(&mut last) else { return true };
        // While a timer runs, as after knockback or a teleport, walls block the player but take no speed away.
        if self.player.pm_time != 0 {
            self.player.velocity = unhindered;
        } else if gravity == Gravity::On {
            self.player.velocity = last;
        }
        blocked
    }

    /// Moves the player with up to [`ATTEMPTS`] traces, turning at each thing that is hit. `last`, the velocity to end
    /// the step with, is clipped by the same planes. Tells whether anything was hit, or `None` if the player is stuck.
    fn sweep(&mut self, last: &mut Vec3) -> Option<bool> {
        let mut planes = Planes::default();
        if let Some(ground) = self.ground {
            planes.add(ground.normal);
        }
        // The direction of travel counts as a plane too, so that no clipping can send the player backwards.
        planes.add(normalize(self.player.velocity));

        let mut seconds = self.seconds;
        for attempt in 0..ATTEMPTS {
            let trace = self.trace(self.player.origin, self.player.origin + self.player.velocity * seconds);
            if trace.all_solid != 0 {
                // No falling damage builds up, and the player can still work loose sideways.
                self.player.velocity.z = 0.0;
                return None;
            }
            if trace.fraction > 0.0 {
                self.player.origin = trace.end_pos;
            }
            if trace.fraction == 1.0 {
                return Some(attempt > 0);
            }
            self.note_touch(&trace);
            seconds -= seconds * trace.fraction;

            let normal = trace.plane.normal;
            let velocity = self.player.velocity;
            let clipped = if planes.count == MAX_PLANES {
                None
            } else if planes.all().any(|(_, known)| normal.dot(known) >= SAME_PLANE) {
                // The same plane again, which only rounding can cause. A nudge along its normal frees the player.
                Some([velocity + normal, *last])
            } else {
                planes.add(normal);
                planes.deflect([velocity, *last])
            };
            let Some([moving, ending]) = clipped else {
                self.player.velocity = Vec3::ZERO;
                *last = Vec3::ZERO;
                return None;
            };
            self.player.velocity = moving;
            *last = ending;
        }
        Some(true)
    }

    /// Slides. If that is blocked, lifts the player by the height of a step, slides again from there, and puts them back
    /// down. That is all there is to climbing stairs.
    #[doc(alias = "PM_StepSlideMove")]
    pub(super) fn slide_and_climb(&mut self, gravity: Gravity) {
        let (origin, velocity) = (self.player.origin, self.player.velocity);
        if !self.slide(gravity) || (self.player.velocity.z > 0.0 && !self.has_floor_near(origin)) {
            return;
        }
        let raised = self.trace(origin, origin.with_z(origin.z + self.settings.physics.step_height));
        if raised.all_solid != 0 {
            return;
        }
        self.player.origin = raised.end_pos;
        self.player.velocity = velocity;
        self.slide(gravity);

        let settled = self.trace_down(self.player.origin, raised.end_pos.z - origin.z);
        if settled.all_solid == 0 {
            self.player.origin = settled.end_pos;
        }
        if settled.fraction < 1.0 {
            self.player.velocity = clip(self.player.velocity, settled.plane.normal);
        }
        // The player has jumped up in an instant. The event tells the cgame by how much to smooth the camera.
        match self.player.origin.z - origin.z {
            15.0.. => self.raise(Event::Step16),
            11.0.. => self.raise(Event::Step12),
            7.0.. => self.raise(Event::Step8),
            rise if rise > 2.0 => self.raise(Event::Step4),
            _ => {}
        }
    }

    fn has_floor_near(&mut self, origin: Vec3) -> bool {
        let below = self.trace_down(origin, self.settings.physics.step_height);
        below.fraction != 1.0 && below.plane.normal.z > MIN_WALK_NORMAL
    }
}
