//! One bot's turn: sense, plan, move, aim, fire.

use baseq3_rules::prelude::*;
use baseq3_rules::{Buttons, GameType, Holdable, MoveType, Weapon};
use fragbox_abi::{ClientNum, UserCmd};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Skill;
use crate::body::{Body, Motion};
use crate::fight::senses::{Foe, is_carrier};
use crate::fight::{aim, arsenal};
use crate::life::{Life, Turn};
use crate::nav::Nav;
use crate::pilot::safety;
use crate::plan::Plan;
use crate::plan::goals::{Purpose, Urges};
use crate::plan::needs::health_share;

/// A goal that scores more than this is not put off for a fight.
const PRESSING: f32 = 22.0;
/// Drowning begins after twelve seconds.
const BREATH_MILLIS: i32 = 6000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bot {
    pub client: ClientNum,
    pub skill: Skill,
    /// What it asked for last.
    pub command: UserCmd,
    #[serde(default)]
    life: Life,
}

impl Bot {
    pub fn new(client: ClientNum, skill: Skill) -> Self {
        Self { client, skill, command: UserCmd::default(), life: Life::default() }
    }

    pub fn is_trapped(&self) -> bool {
        self.life.rover.is_hopeless()
    }

    pub fn forget_what_is_not_in(&mut self, nav: &Nav) {
        self.life.plan.forget_what_is_not_in(nav);
    }

    pub fn think(&mut self, turn: &mut Turn) {
        let body = turn.course.body;
        let held = self.command.weapon().unwrap_or_default();
        self.command = UserCmd { angles: self.command.angles, weapon: body.state.weapon as u8, ..UserCmd::default() };
        if body.state.health() <= 0 || body.burning {
            self.life.note_disaster(&mut turn.course);
        }
        if body.state.health() <= 0 || body.state.move_type() != MoveType::Normal {
            // Fire respawns the dead, and at an intermission says that they are ready.
            self.command.set_buttons(if turn.rng.chance(0.3) { Buttons::ATTACK } else { Buttons::empty() });
            self.life = Life::default();
            return;
        }
        self.life.update(turn, self.skill);
        let target = self.life.senses.target(body.now()).copied();
        let motion = self.move_about(turn, target.as_ref());
        let view = self.look_and_fire(turn, target.as_ref(), &motion, held);
        self.command.aim(view, body.state);
        motion.press_keys(body, view, &mut self.command);
        if self.needs_holdable(body) && turn.rng.chance(0.5) {
            self.command.buttons |= Buttons::USE_HOLDABLE.bits();
        }
    }

    fn move_about(&mut self, turn: &mut Turn, target: Option<&Foe>) -> Motion {
        let life = &mut self.life;
        let body = turn.course.body;
        let committed = life.is_committed(turn.course.nav);
        if let Some(motion) = life.struggle(turn) {
            return motion;
        }
        let urges = Urges::Bot { lead: life.senses.lead(), short_of_air: life.millis_submerged > BREATH_MILLIS };
        life.review_plan(turn, urges);
        let course = &mut turn.course;
        if let Some(foe) = life.senses.foe.filter(|foe| body.now() - foe.seen_at < 300 && body.now() >= foe.ready_at)
            && !committed
            && !body.floating
        {
            if let Some(dodge) = life.footwork.dodge(course, self.skill) {
                return dodge;
            }
            if stands_to_fight(&life.plan, body, &foe) {
                life.plan.set_aside();
                return if body.grounded {
                    life.footwork.circle(course, foe.at, self.skill, turn.rng)
                } else {
                    safety::fall(course, life.foothold)
                };
            }
        }
        let weaves_from = target.filter(|_| !is_carrier(body.state)).map(|foe| (foe.at, self.skill));
        life.travel(turn, urges, weaves_from)
    }

    fn look_and_fire(&mut self, turn: &mut Turn, target: Option<&Foe>, motion: &Motion, held: Weapon) -> Vec3 {
        let course = &turn.course;
        let life = &mut self.life;
        let seconds = turn.millis as f32 / 1000.0;
        let body = course.body;
        let foe_mark = target.map(|foe| (aim::mark(body, foe, &arsenal::in_hand(body), self.skill), foe.at));
        let fixed_mark = || life.plan.shooting_mark(course).or_else(|| obelisk_mark(body)).map(|at| (at, at));
        let mark = foe_mark.or_else(fixed_mark).map(|(mark, at)| (mark, at.distance(body.at)));

        let range = mark.map(|(_, range)| range).or(life.senses.foe.map(|foe| foe.at.distance(body.at).max(300.0)));
        let keeps = body.now() < life.rearm_at && body.state.ammo(held) != 0;
        let weapon = if keeps { held } else { arsenal::choose(body, range.unwrap_or(400.0), body.state.weapon()) };
        if weapon != held {
            life.rearm_at = body.now() + 1200;
        }
        self.command.set_weapon(weapon);

        let wanted = match (motion.face, mark) {
            (Some(face), _) => face,
            (None, Some((mark, _))) => life.hand.direction(body, mark, self.skill, seconds, turn.rng),
            (None, None) => life.idle_gaze(course, motion),
        };
        let view = aim::turn(body.state.view_angles, wanted, self.skill.turn_rate() * seconds);
        if mark.is_some_and(|(_, range)| motion.face.is_none() && aim::should_fire(body, view, wanted, range)) {
            self.command.set_buttons(Buttons::ATTACK);
        }
        view
    }

    fn needs_holdable(&self, body: &Body) -> bool {
        let under_fire = body.now() - self.life.senses.hurt_at < 500;
        match body.state.holdable() {
            Some(Holdable::Medkit) => health_share(body) < 0.4,
            Some(Holdable::Teleporter) => health_share(body) < 0.3 && under_fire && !is_carrier(body.state),
            Some(Holdable::Invulnerability) => health_share(body) < 0.5 && under_fire && !is_carrier(body.state),
            Some(Holdable::Kamikaze | Holdable::Portal) | None => false,
        }
    }
}

/// Whether to leave the route and deal with a foe, rather than shoot at it in passing.
fn stands_to_fight(plan: &Plan, body: &Body, foe: &Foe) -> bool {
    let weapon = arsenal::traits(body.state.weapon());
    let in_range = foe.at.distance(body.at) < weapon.comfort + 250.0;
    let is_thief = body.scene.player(foe.entity).is_some_and(is_carrier);
    let free = match plan.goal.map(|goal| goal.purpose) {
        Some(Purpose::Duty) => is_thief && !is_carrier(body.state),
        Some(Purpose::Hunt | Purpose::Roam) | None => true,
        Some(_) => plan.score < PRESSING,
    };
    in_range && free
}

/// The enemy's obelisk, if it is there to be shot and in sight.
fn obelisk_mark(body: &Body) -> Option<Vec3> {
    let enemy = body.state.team().opponent()?;
    if body.scene.game_type != GameType::Overload {
        return None;
    }
    let mark = body.scene.arena.obelisk(enemy)?.1 + Vec3::Z * 40.0;
    (mark.distance(body.at) < 900.0 && body.has_sight_of(mark)).then_some(mark)
}
