//! Moving the box through the world: along walls, into corners and up stairs.

use fragbox_abi::Vec3;

use super::step::Step;
use super::{Collision, MIN_WALK_NORMAL, STEP_HEIGHT};
use crate::Event;
use crate::math::normalize;

/// Clipping leaves a little speed away from the plane, so that rounding does not hit it again.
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

    /// Bends the mean and the final velocity so that the first enters no plane. `None` in a corner of three.
    fn deflect(&self, velocities: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let enters = |[velocity, _]: [Vec3; 2], normal: Vec3| velocity.dot(normal) < CLEARANCE;
        let Some((first, wall)) = self.all().find(|&(_, normal)| enters(velocities, normal)) else {
            return Some(velocities);
        };
        let mut bent = velocities.map(|velocity| clip(velocity, wall));
        for (second, other) in self.all() {
            if second == first || !enters(bent, other) {
                continue;
            }
            bent = bent.map(|velocity| clip(velocity, other));
            if bent[0].dot(wall) >= 0.0 {
                continue;
            }
            let crease = normalize(wall.cross(other));
            bent = velocities.map(|velocity| crease * crease.dot(velocity));
            if self.all().any(|(third, normal)| third != first && third != second && enters(bent, normal)) {
                return None;
            }
        }
        Some(bent)
    }
}

impl<W: Collision> Step<'_, W> {
    /// Moves for the whole step, along whatever is in the way. True if something was.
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
        if self.player.pm_time != 0 {
            self.player.velocity = unhindered;
        } else if gravity == Gravity::On {
            self.player.velocity = last;
        }
        blocked
    }

    /// Bends `last` with the velocity. Tells whether anything was hit, or `None` if the player is wedged.
    fn sweep(&mut self, last: &mut Vec3) -> Option<bool> {
        let mut planes = Planes::default();
        if let Some(ground) = self.ground {
            planes.add(ground.normal);
        }
        // As a plane, the heading keeps the player from being turned back.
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

            let (normal, velocity) = (trace.plane.normal, self.player.velocity);
            let bent = if planes.count == MAX_PLANES {
                None
            } else if planes.all().any(|(_, known)| normal.dot(known) >= SAME_PLANE) {
                Some([velocity + normal, *last])
            } else {
                planes.add(normal);
                planes.deflect([velocity, *last])
            };
            [self.player.velocity, *last] = bent.unwrap_or_default();
            bent?;
        }
        Some(true)
    }

    /// Slides; if blocked, tries the same from a stair's height, and settles from there.
    pub(super) fn slide_and_climb(&mut self, gravity: Gravity) {
        let (origin, velocity) = (self.player.origin, self.player.velocity);
        if !self.slide(gravity) || (self.player.velocity.z > 0.0 && !self.has_floor_near(origin)) {
            return;
        }
        let raised = self.trace(origin, origin.with_z(origin.z + STEP_HEIGHT));
        if raised.all_solid != 0 {
            return;
        }
        (self.player.origin, self.player.velocity) = (raised.end_pos, velocity);
        self.slide(gravity);

        let settled = self.trace_down(self.player.origin, raised.end_pos.z - origin.z);
        if settled.all_solid == 0 {
            self.player.origin = settled.end_pos;
        }
        if settled.fraction < 1.0 {
            self.player.velocity = clip(self.player.velocity, settled.plane.normal);
        }
        match self.player.origin.z - origin.z {
            15.0.. => self.raise(Event::Step16),
            11.0.. => self.raise(Event::Step12),
            7.0.. => self.raise(Event::Step8),
            rise if rise > 2.0 => self.raise(Event::Step4),
            _ => {}
        }
    }

    fn has_floor_near(&mut self, origin: Vec3) -> bool {
        let below = self.trace_down(origin, STEP_HEIGHT);
        below.fraction != 1.0 && below.plane.normal.z > MIN_WALK_NORMAL
    }
}
