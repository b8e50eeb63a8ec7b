//! Where a bot looks, and whether it pulls the trigger.

use baseq3_rules::prelude::*;
use baseq3_rules::{Rng, TRAJECTORY_GRAVITY, mask, math};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::arsenal::{Traits, in_hand};
use super::senses::Foe;
use crate::Skill;
use crate::body::Body;
use crate::nav::probe::STANDING;

/// The unsteadiness of a bot's hand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Hand {
    drift: Vec3,
    drifting_to: Vec3,
    redraw_at: i32,
}

impl Hand {
    /// The direction in which the bot believes that it has to shoot to hit a place.
    pub fn direction(&mut self, body: &Body, mark: Vec3, skill: Skill, seconds: f32, rng: &mut Rng) -> Vec3 {
        if body.now() >= self.redraw_at {
            self.drifting_to = Vec3::new(rng.signed(), rng.signed(), rng.signed() * 0.7);
            self.redraw_at = body.now() + 200 + rng.below(200) as i32;
        }
        self.drift = self.drift.lerp(self.drifting_to, (seconds * 8.0).min(1.0));
        let way = mark - next_eye(body, seconds);
        // The error shrinks less than the distance does: a near target looks larger, but also crosses the view faster.
        way + self.drift * skill.wobble() * (way.length() * 0.8 + 250.0).min(way.length() * 3.0)
    }
}

/// A shot leaves after the move that the same command makes.
fn next_eye(body: &Body, seconds: f32) -> Vec3 {
    body.state.eye() + body.velocity * seconds
}

/// The place to shoot at in order to hit a foe with a weapon.
pub(crate) fn mark(body: &Body, foe: &Foe, weapon: &Traits, skill: Skill) -> Vec3 {
    let Some(actual) = body.scene.player(foe.entity) else { return foe.at };
    // When the foe changes course, the bot's aim follows the old course for a moment, as a person's would.
    let seen = foe.at + (foe.velocity - actual.velocity) * skill.tracking_lag() * 0.7;
    let Some(speed) = weapon.speed else { return visible_part(body, foe.at, seen, 6.0) };
    let eye = body.state.eye();
    let grounded = actual.ground().is_some();
    let course = |seconds: f32| {
        if grounded {
            seen + foe.velocity.with_z(0.0) * seconds.min(1.0) * skill.lead()
        } else {
            seen + (actual.velocity - Vec3::Z * actual.gravity as f32 * seconds / 2.0) * seconds * skill.lead()
        }
    };
    let flight = |to: Vec3| (to.distance(eye) / speed - 0.05).max(0.0);
    let ahead = course(flight(course(flight(seen))));
    let met = body.scene.arena.trace(foe.at, ahead, STANDING, foe.entity, mask::DEAD);
    if weapon.lobbed {
        return lob(eye, met.end_pos, speed);
    }
    let on_floor = grounded || met.plane.normal.z > 0.7;
    let feet = met.end_pos - Vec3::Z * 20.0;
    if weapon.splash > 100.0 && on_floor && feet.z < eye.z - 16.0 && body.has_sight_of(feet) {
        feet
    } else if body.has_sight_of(met.end_pos) {
        met.end_pos
    } else {
        visible_part(body, foe.at, seen, 0.0)
    }
}

/// The chest if that shows, and otherwise the head.
fn visible_part(body: &Body, actual: Vec3, seen: Vec3, chest: f32) -> Vec3 {
    seen + Vec3::Z * if body.has_sight_of(actual + Vec3::Z * chest) { chest } else { 26.0 }
}

/// Allows for a grenade's fall, and for the launcher throwing it a little above the aim.
fn lob(eye: Vec3, to: Vec3, speed: f32) -> Vec3 {
    let seconds = to.distance(eye) / speed * 1.05;
    to + Vec3::Z * (TRAJECTORY_GRAVITY * seconds * seconds / 2.0 - 0.2 * to.distance(eye))
}

/// The view after turning toward a direction for some time: quickly at first, then settling.
pub(crate) fn turn(view: Vec3, toward: Vec3, degrees: f32) -> Vec3 {
    let wanted = math::angles_of(toward);
    let change = Vec3::new(math::wrap_angle(wanted.x - view.x), math::wrap_angle(wanted.y - view.y), 0.0);
    let eased = change.length().min(degrees).min(degrees / 3.0 + change.length() / 2.0);
    let view = view + change.clamp_length_max(eased);
    Vec3::new(math::wrap_angle(view.x).clamp(-85.0, 85.0), math::wrap_angle(view.y), 0.0)
}

/// Whether to fire along `view`, when `wanted` is thought to hit something `distance` away.
pub(crate) fn should_fire(body: &Body, view: Vec3, wanted: Vec3, distance: f32) -> bool {
    let weapon = in_hand(body);
    let gaze = math::forward(view);
    let leeway = if body.state.weapon().refire_time() > 500 { 24.0 } else { 56.0 };
    let on_target = gaze.distance(wanted.normalize_or_zero()) * distance < leeway;
    distance < weapon.reach && on_target && is_safe(body, &weapon, gaze, distance)
}

/// Whether a shot would spare the bot itself and its friends.
fn is_safe(body: &Body, weapon: &Traits, gaze: Vec3, distance: f32) -> bool {
    if weapon.splash == 0.0 && !body.scene.game_type.has_teams() && !body.scene.united {
        return true;
    }
    let closing = body.velocity.dot(gaze).max(0.0) * 0.2;
    let clearance = if weapon.splash > 0.0 { weapon.splash + 25.0 + closing * weapon.splash / 120.0 } else { 0.0 };
    let length = distance.max(clearance);
    let (free, hit) = body.ray(body.state.eye() + gaze * length, mask::SHOT);
    let friend = hit.and_then(|entity| body.scene.player(entity));
    if friend.is_some_and(|other| body.is_friend(other)) || (free < 1.0 && free * length < clearance) {
        return false;
    }
    // By the time that the shot leaves, the bot has moved, perhaps behind the corner that it was looking past.
    let muzzle = next_eye(body, 0.05);
    let girth = crate::Bounds { min: Vec3::splat(-6.0), max: Vec3::splat(6.0) };
    weapon.splash < 100.0
        || body.scene.arena.trace(muzzle, muzzle + gaze * weapon.splash, girth, body.entity, mask::SOLID).fraction
            >= 1.0
}
