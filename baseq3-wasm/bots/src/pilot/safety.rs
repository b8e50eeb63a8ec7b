//! Keeps a bot out of lava and the void when it has no link to trust.

use glam::{Vec2, Vec3};

use super::Course;
use super::gaits::glide;
use crate::body::Motion;
use crate::nav::flight::{Flight, time_to_land};
use crate::nav::graph::Terrain;
use crate::nav::probe::Walk;

/// Whether a motion would shortly take the bot over an edge, or into something that hurts.
pub(crate) fn is_headed_off(course: &Course, motion: &Motion) -> bool {
    let body = course.body;
    let velocity = body.velocity.truncate() * 0.7 + motion.wish.truncate() * 160.0;
    let ahead = velocity.normalize_or_zero() * (8.0 + velocity.length() * 0.08);
    matches!(course.probe.walk(body.at, body.at.truncate() + ahead), Walk::Ledge { .. } | Walk::Peril)
}

/// The motion if it is safe, and otherwise a stop.
pub(crate) fn guard(course: &Course, motion: Motion) -> Motion {
    if course.body.grounded && is_headed_off(course, &motion) { Motion::brake(course.body) } else { motion }
}

/// Whether there is free floor for some way in a direction.
pub(crate) fn has_room(course: &Course, way: Vec2, distance: f32) -> bool {
    let from = course.body.at;
    let to = course.body.at.truncate() + way * distance;
    matches!(course.probe.walk(from, to), Walk::Arrived(_))
}

/// In the air by accident: makes for `wanted`, unless that would end badly and other ground is in reach.
pub(crate) fn fall(course: &Course, wanted: Vec3) -> Motion {
    let body = course.body;
    let gravity = body.state.gravity as f32;
    let way = body.way_to(wanted).normalize_or_zero();
    if course.probe.fly(Flight { from: body.at, velocity: body.velocity, steer: way, pad: None }).is_some() {
        return Motion::along(way);
    }
    // The part of its steering that the bot would need to land on a place.
    let effort = |place: Vec3| {
        let seconds = time_to_land(body.velocity.z, place.z - body.at.z, gravity)?;
        Some((body.way_to(place) - body.velocity.truncate() * seconds).length() / (seconds * seconds))
    };
    let centre = body.at + body.velocity.with_z(0.0) * 0.3;
    let ground = course.nav.graph.near(centre, 200.0, 600.0).filter(|(_, node)| !node.is(Terrain::RAISED));
    let efforts =
        ground.filter_map(|(_, node)| Some((effort(node.at)? + f32::from(node.is(Terrain::PERIL)) * 40.0, node.at)));
    glide(body, efforts.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(wanted, |(_, place)| place), false)
}

/// In the air with nowhere to go: leaves the flight alone if it ends well.
pub(crate) fn coast(course: &Course, foothold: Vec3) -> Motion {
    let flight = Flight { from: course.body.at, velocity: course.body.velocity, ..Flight::default() };
    if course.probe.fly(flight).is_some() { Motion::default() } else { fall(course, foothold) }
}
