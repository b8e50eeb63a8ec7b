//! The motion for each kind of link.

use baseq3_rules::movement::{JUMP_SPEED, STEP_HEIGHT};
use glam::{Vec2, Vec3};

use super::{Course, Progress, Route, displacement, is_out_of_reach, keep_clear_of, safety};
use crate::body::{Body, Motion};
use crate::nav::flight::time_to_land;
use crate::nav::graph::{Gait, Node, Terrain};
use crate::nav::layout::Opener;
use crate::nav::probe::{Footing, RUN_SPEED};

/// In radians. A swimmer who touches a wall then feels for it 2 units in.
const SLANT: f32 = 0.96;

impl Route {
    pub(super) fn steer(&mut self, course: &mut Course) -> Progress {
        let body = course.body;
        let graph = &course.nav.graph;
        let head = graph.node(self.head);
        let gait = self.gait(graph);
        let leaps = matches!(gait, Gait::Drop | Gait::Jump | Gait::Launch);
        if gait == Gait::Ride {
            return Progress::Waiting(self.ride(course, head));
        }
        if body.floating && !(leaps && self.flew) {
            return Progress::Moving(swim(body, head, gait, body.now() - self.since));
        }
        if body.is_airborne() {
            self.flew = true;
            return Progress::Moving(match gait {
                Gait::Hop | Gait::Swim => Motion::along(body.way_to(head.at).normalize_or_zero()),
                _ if leaps => glide(body, head.at, gait == Gait::Launch),
                _ => safety::fall(course, head.at),
            });
        }
        if leaps && self.flew {
            return self.land(course, head);
        }
        if !leaps && self.has_strayed(body, head) {
            return Progress::Lost;
        }
        Progress::Moving(match gait {
            Gait::Jump => self.take_off(course, head),
            Gait::Drop => step_off(body, self.from, head),
            Gait::Hop => {
                let way = body.way_to(head.at);
                let is_up = head.at.z - body.at.z < STEP_HEIGHT;
                Motion { jump: way.length() < 64.0 && !is_up, ..Motion::run(body, way, 260.0) }
            }
            _ => self.walk(course, head, gait),
        })
    }

    fn has_strayed(&self, body: &Body, head: &Node) -> bool {
        let leg = (head.at - self.from).truncate().length();
        let left = body.way_to(head.at).length();
        left > leg + 96.0 || body.at.z < head.at.z.min(self.from.z) - 64.0
    }

    fn walk(&self, course: &Course, head: &Node, gait: Gait) -> Motion {
        let body = course.body;
        let graph = &course.nav.graph;
        let way = body.way_to(head.at);
        let turns_sharply = self.ahead(graph).next().is_some_and(|next| {
            (graph.node(next.to).at - head.at).truncate().normalize_or_zero().dot(way.normalize_or_zero()) < 0.6
        });
        let slow = self.needs_care(graph) && turns_sharply && way.length() < 40.0;
        let mut motion = Motion::run(body, way, if slow { 170.0 } else { RUN_SPEED });
        motion.crouch = gait == Gait::Crouch || head.is(Terrain::LOW);
        let held_up = body.speed() < 40.0 && body.now() - self.since > 300 && !motion.crouch;
        if held_up && self.gate(course).is_none() {
            // Most often another player is in the way. If both keep right, both get by.
            let right = -way.normalize_or_zero().perp();
            let aside = if (body.now() - self.since) / 500 % 2 == 0 { right } else { -right };
            return safety::guard(course, Motion::along((aside + way.normalize_or_zero() * 0.2).normalize_or_zero()));
        }
        if head.is(Terrain::PERIL | Terrain::LEDGE) && body.speed() > 150.0 && safety::is_headed_off(course, &motion) {
            return Motion::brake(body);
        }
        motion
    }

    /// Runs up to the edge, and jumps if the speed is right; if not, backs off for another run.
    fn take_off(&mut self, course: &Course, head: &Node) -> Motion {
        let body = course.body;
        let (way, distance) = body.way_to(head.at).normalize_and_length();
        if body.now() < self.run_up_until {
            return safety::guard(course, Motion::run(body, -way, RUN_SPEED));
        }
        let rise = (head.at.z - body.at.z).min(40.0);
        let seconds = time_to_land(JUMP_SPEED, rise, body.state.gravity as f32).unwrap_or(0.4);
        let mut motion = Motion::run(body, way, (1.1 * distance / seconds).clamp(190.0, RUN_SPEED));
        let needed = ((distance - 40.0) / seconds - 20.0).min(295.0);
        let velocity = body.velocity.truncate();
        let ready = velocity.dot(way) >= needed && velocity.perp_dot(way).abs() < 70.0;
        // Stopping takes more room than jumping does.
        let reach = if ready { 0.06 } else { 0.09 };
        let steps = [velocity, (velocity * 0.7 + motion.wish.truncate() * 160.0).clamp_length_max(RUN_SPEED + 40.0)];
        let floored = |step: Vec2| {
            matches!(
                course.probe.footing(body.at + (step * reach).extend(STEP_HEIGHT), 2.0 * STEP_HEIGHT),
                Footing::Floor(_)
            )
        };
        if steps.into_iter().all(floored) {
            return motion;
        } else if !ready {
            self.run_up_until = body.now() + 300;
            return Motion::along(-velocity.normalize_or(way));
        }
        motion.jump = true;
        motion
    }

    /// Judges a leap that has ended.
    fn land(&mut self, course: &mut Course, head: &Node) -> Progress {
        let body = course.body;
        let left = body.way_to(head.at).length();
        let rise = head.at.z - body.at.z;
        let splashed = body.floating && head.is(Terrain::WATER);
        if left < 160.0 && (splashed || rise.abs() < 48.0 && course.probe.reaches(body.at, head.at)) {
            course.lessons.extend(self.via.map(|link| (link, true)));
            self.begin_leg(course, self.head, None);
            self.cut_corners(course);
        } else if body.at.distance(self.from) > 80.0 && !(rise < -48.0 && left < self.from.distance(head.at)) {
            return self.fail(course);
        }
        // Otherwise it was only a bump on the way.
        self.flew = false;
        self.steer(course)
    }

    fn ride(&self, course: &Course, head: &Node) -> Motion {
        let body = course.body;
        let lift = head.is(Terrain::RAISED).then(|| course.nav.layout.mover(head.detail));
        if let Some(lift) = lift.filter(|lift| is_out_of_reach(body, lift)) {
            return keep_clear_of(course, lift);
        }
        let stand_at = match lift.map(|lift| (lift.opener, displacement(body, lift).z)) {
            Some((Opener::Touch(button), ..1.0)) if body.now() - self.since > 300 => button.centre(),
            _ => head.at,
        };
        let way = body.way_to(stand_at);
        if way.length() < 12.0 { Motion::brake(body) } else { Motion::run(body, way, 200.0) }
    }
}

/// Walks off an edge at the speed that ends on the node below.
fn step_off(body: &Body, from: Vec3, head: &Node) -> Motion {
    let way = body.way_to(head.at);
    let line = (head.at - from).truncate();
    let seconds = time_to_land(0.0, head.at.z - body.at.z, body.state.gravity as f32).unwrap_or(0.1);
    let way = if way.dot(line.normalize_or_zero()) < 12.0 { line } else { way };
    Motion::run(body, way, (way.length() / seconds).clamp(110.0, RUN_SPEED))
}

/// Steers in the air so as to come down on a place.
pub(super) fn glide(body: &Body, to: Vec3, launched: bool) -> Motion {
    let way = body.way_to(to);
    let rise = to.z - body.at.z;
    let upward = body.velocity.z;
    if launched && rise > 0.0 && upward > 150.0 {
        return Motion::default();
    }
    let Some(seconds) = time_to_land(upward, rise, body.state.gravity as f32) else {
        return Motion::along(way.normalize_or_zero());
    };
    let mut change = way / seconds.max(0.05) - body.velocity.truncate();
    if launched && upward > 0.0 {
        // A ceiling may yet cut the flight short, so it is too early to slow down.
        let along = way.normalize_or_zero();
        change -= along * change.dot(along).min(0.0);
    }
    Motion::along((change / 16.0).clamp_length_max(1.0))
}

fn swim(body: &Body, head: &Node, gait: Gait, millis_spent: i32) -> Motion {
    let way = head.at - body.at;
    let climbs_out = gait == Gait::Hop || (!head.is(Terrain::WATER) && way.z > 0.0);
    if climbs_out {
        // The leap out of water goes the way that the player looks. It needs a wall 30 units that way, so a thin
        // one has to be faced at a slant.
        let flat = way.truncate().normalize_or_zero();
        let is_held_up = millis_spent > 800 && body.velocity.truncate().dot(flat) < 40.0;
        let face = if is_held_up { Vec2::from_angle(SLANT).rotate(flat) } else { flat };
        return Motion { wish: flat.extend(1.0).normalize(), face: Some(face.extend(0.0)), ..Motion::default() };
    }
    Motion { wish: (way.normalize_or_zero() * 200.0 - body.velocity * 0.4).normalize_or_zero(), ..Motion::default() }
}
