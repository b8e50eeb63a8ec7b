//! One monster's turn. It travels and aims as a bot does, but it always knows where its prey is, and wants nothing else.

use baseq3_rules::prelude::*;
use baseq3_rules::{mask, math};
use fragbox_abi::{EntityNum, UserCmd};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Skill;
use crate::body::{Body, Motion};
use crate::fight::aim;
use crate::fight::arsenal::Traits;
use crate::fight::senses::Foe;
use crate::life::{Life, Turn};
use crate::nav::Nav;
use crate::nav::layout::Opener;
use crate::nav::probe::RUN_SPEED;
use crate::pilot::rover::Rover;
use crate::pilot::{Course, safety};
use crate::plan::goals::Urges;

/// From this near it leaves the graph, and runs straight at its prey.
const CHARGE_RANGE: f32 = 280.0;
/// It closes in to this share of its reach, so that a step back does not take the prey out of it.
const CLOSENESS: f32 = 0.75;
/// How near to its post a guard stands.
const POST_RADIUS: f32 = 48.0;
/// Another body this near is likely to be what holds it up.
const CROWD_RADIUS: f32 = 72.0;
/// After this many milliseconds in one place and in a crowd, it takes the way to be jammed.
const JAMMED_AFTER: i32 = 1500;

/// Where a monster goes. Wherever that is, it attacks the players who come within its reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Quarry {
    /// After the player who is nearest by the way that it would walk.
    #[default]
    Anybody,
    /// After this player, and after anybody while that one is not there to be had.
    Player(EntityNum),
    /// To a place, to stay there.
    Place(Vec3),
}

/// What a monster wants, and what it can do.
#[derive(Clone, Copy, Debug)]
pub struct Instinct {
    /// Where it goes.
    pub quarry: Quarry,
    /// How well it notices and aims.
    pub skill: Skill,
    /// How far from its eye its attack reaches.
    pub reach: f32,
    /// The speed of its missile, if it has one.
    pub missile_speed: Option<f32>,
    /// Whether that missile falls.
    pub lobbed: bool,
    /// The radius of its blast.
    pub splash: f32,
}

/// What a monster has decided to do until its next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Intent {
    /// Its keys and its view.
    pub command: UserCmd,
    /// Whether it has a player in its sights and in reach.
    pub attacks: bool,
    /// Whether it must move at a player's speed, for which leaps were found and doors are timed.
    pub keeps_pace: bool,
    /// Whether it must pass through other monsters, which have jammed its way.
    pub squeezes_by: bool,
}

/// A monster's mind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hunter {
    life: Life,
    intent: Intent,
}

impl Hunter {
    /// What it decided in its last turn.
    pub fn intent(&self) -> Intent {
        self.intent
    }

    /// Whether it has long been in a trap with no way out.
    pub fn is_trapped(&self) -> bool {
        self.life.rover.is_hopeless()
    }

    pub(crate) fn think(&mut self, turn: &mut Turn, instinct: &Instinct) {
        let (body, nav) = (turn.course.body, turn.course.nav);
        // It is saved apart from the graph, which may have been surveyed afresh since.
        self.life.plan.forget_what_is_not_in(nav);
        if body.burning {
            self.life.note_disaster(&mut turn.course);
        }
        self.life.update(turn, instinct.skill);
        let motion = self.move_about(turn, instinct);
        let keeps_pace = self.life.is_committed(nav) || !body.grounded || self.is_racing_a_door(nav);
        self.intent = Intent { keeps_pace, squeezes_by: self.is_jammed(body), ..Intent::default() };
        let view = self.look_and_attack(turn, instinct, &motion);
        self.intent.command.aim(view, body.state);
        motion.press_keys(body, view, &mut self.intent.command);
    }

    fn is_jammed(&self, body: &Body) -> bool {
        self.life.rover.millis_in_rut() > JAMMED_AFTER && is_crowded(body)
    }

    /// Whether its route leads through a door that a button has opened, and that will soon shut.
    fn is_racing_a_door(&self, nav: &Nav) -> bool {
        let mut doors = self.life.plan.route.iter().flat_map(|route| route.doors(nav));
        doors.any(|(door, _)| nav.layout.mover(door).opener != Opener::Approach)
    }

    fn move_about(&mut self, turn: &mut Turn, instinct: &Instinct) -> Motion {
        let body = turn.course.body;
        let places = places_of(instinct.quarry, body);
        let is_free = !self.life.is_committed(turn.course.nav) && !body.burning && !body.is_airborne();
        if is_free && let Some(motion) = self.final_approach(&turn.course, instinct, &places) {
            self.life.plan.drop_route();
            self.life.rover = Rover::default();
            return motion;
        }
        if let Some(motion) = self.life.struggle(turn) {
            return motion;
        }
        let urges = Urges::Monster(&places);
        self.life.review_plan(turn, urges);
        let learnt = turn.course.lessons.len();
        let motion = self.life.travel(turn, urges, None);
        if is_crowded(body) && !self.is_jammed(body) {
            // Being held up by the pack says nothing about the link.
            turn.course.lessons.truncate(learnt);
        }
        motion
    }

    /// What to do once there is no more need of the graph: charge, or stand.
    fn final_approach(&self, course: &Course, instinct: &Instinct, places: &[Vec3]) -> Option<Motion> {
        let body = course.body;
        if let Quarry::Place(post) = instinct.quarry {
            return (post.distance(body.at) < POST_RADIUS).then(|| Motion::brake(body));
        }
        if places.is_empty() {
            return Some(Motion::brake(body));
        }
        let foe = self.life.senses.foe.filter(|foe| foe.seen_at == body.now() && places.contains(&foe.at))?;
        let distance = foe.at.distance(body.at);
        if distance < instinct.reach * CLOSENESS && has_clear_shot(body, &foe) {
            return Some(Motion::brake(body));
        }
        if distance > CHARGE_RANGE {
            return None;
        }
        if body.floating {
            let is_open = course.probe.sweep(body.at, foe.at).fraction > 0.9;
            return is_open.then(|| Motion { wish: (foe.at - body.at).normalize_or_zero(), ..Motion::default() });
        }
        course.probe.reaches(body.at, foe.at).then(|| charge(course, &foe))
    }

    fn look_and_attack(&mut self, turn: &mut Turn, instinct: &Instinct, motion: &Motion) -> Vec3 {
        let body = turn.course.body;
        let seconds = turn.millis as f32 / 1000.0;
        let Instinct { skill, reach, .. } = *instinct;
        let target = self.life.senses.target(body.now()).copied();
        let target = target.filter(|foe| motion.face.is_none() && foe.at.distance(body.at) < reach.max(CHARGE_RANGE));
        let wanted = match &target {
            Some(foe) => {
                let mark = aim::mark(body, foe, &Traits::of_attack(instinct), skill);
                self.life.hand.direction(body, mark, skill, seconds, turn.rng)
            }
            None => motion.face.unwrap_or_else(|| self.life.idle_gaze(&turn.course, motion)),
        };
        let view = aim::turn(body.state.view_angles, wanted, skill.turn_rate() * seconds);
        self.intent.attacks = target.is_some_and(|foe| {
            let distance = foe.at.distance(body.at);
            let is_on_target = math::forward(view).distance(wanted.normalize_or_zero()) * distance < 24.0;
            distance < reach && is_on_target && has_clear_shot(body, &foe)
        });
        view
    }
}

/// The places of which it makes for the nearest.
fn places_of(quarry: Quarry, body: &Body) -> Vec<Vec3> {
    let enemies = body.scene.players.iter().filter(|&&(entity, other)| body.is_enemy(entity, other));
    let chosen = match quarry {
        Quarry::Place(post) => return vec![post],
        Quarry::Player(wanted) => enemies.clone().find(|&&(entity, _)| entity == wanted),
        Quarry::Anybody => None,
    };
    match chosen {
        Some((_, player)) => vec![player.origin],
        None => enemies.map(|(_, player)| player.origin).collect(),
    }
}

fn has_clear_shot(body: &Body, foe: &Foe) -> bool {
    [6.0, 26.0].into_iter().any(|height| body.ray(foe.at + Vec3::Z * height, mask::SHOT).1 == Some(foe.entity))
}

fn is_crowded(body: &Body) -> bool {
    let mut others = body.scene.players.iter().filter(|&&(entity, _)| entity != body.entity);
    others.any(|(_, other)| other.origin.distance(body.at) < CROWD_RADIUS)
}

/// Runs at a foe, and round whichever of the pack is in the way.
fn charge(course: &Course, foe: &Foe) -> Motion {
    let body = course.body;
    let way = body.way_to(foe.at).normalize_or_zero();
    let friends = body.scene.players.iter().filter(|&&(entity, other)| entity != body.entity && body.is_friend(other));
    let blocker = friends.map(|(_, friend)| body.way_to(friend.origin)).find(|offset| {
        let is_ahead = (0.0..56.0).contains(&offset.dot(way));
        is_ahead && offset.perp_dot(way).abs() < 34.0
    });
    let aside = blocker.map_or(0.0, |offset| offset.perp_dot(way).signum());
    safety::guard(course, Motion::run(body, way + way.perp() * aside * 1.5, RUN_SPEED))
}
