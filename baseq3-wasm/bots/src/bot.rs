//! One bot's turn: sense, plan, move, aim, fire.

use baseq3_rules::prelude::*;
use baseq3_rules::{Buttons, EntityFlags, GameType, Holdable, MoveType, Persistent, Rng, Weapon};
use fragbox_abi::{ClientNum, UserCmd};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Skill;
use crate::body::{Body, Motion};
use crate::fight::aim::{self, Hand};
use crate::fight::arsenal;
use crate::fight::footwork::Footwork;
use crate::fight::senses::{Foe, Senses, is_carrier};
use crate::nav::Nav;
use crate::pilot::rover::Rover;
use crate::pilot::{Course, Progress, safety};
use crate::plan::goals::{Purpose, Urges};
use crate::plan::needs::health_share;
use crate::plan::{Effort, Plan};

/// Once the bots together have searched this many nodes in a turn, the rest plan in the next.
const SEARCH_BUDGET: usize = 4000;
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

/// All that a bot forgets when it dies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Life {
    number: i32,
    teleport_bit: bool,
    plan: Plan,
    senses: Senses,
    hand: Hand,
    footwork: Footwork,
    rover: Rover,
    /// The last place where it stood.
    foothold: Vec3,
    millis_submerged: i32,
    rearm_at: i32,
}

/// What the parts of one turn share.
pub(crate) struct Turn<'a> {
    pub course: Course<'a>,
    pub effort: &'a mut Effort,
    pub rng: &'a mut Rng,
    pub millis: i32,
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
        if let Some(route) = self.life.plan.route.as_ref()
            && (body.state.health() <= 0 || body.burning)
        {
            route.note_disaster(&mut turn.course, self.life.senses.hurt_at);
        }
        if body.state.health() <= 0 || body.state.move_type() != MoveType::Normal {
            // Fire respawns the dead, and at an intermission says that they are ready.
            self.command.set_buttons(if turn.rng.chance(0.3) { Buttons::ATTACK } else { Buttons::empty() });
            self.life = Life::default();
            return;
        }
        self.update_life(turn);
        let target = self.life.senses.target(body.now()).copied();
        let motion = self.move_about(turn, target.as_ref());
        let view = self.look_and_fire(turn, target.as_ref(), &motion, held);
        self.command.aim(view, body.state);
        motion.press_keys(body, view, &mut self.command);
        if self.needs_holdable(body) && turn.rng.chance(0.5) {
            self.command.buttons |= Buttons::USE_HOLDABLE.bits();
        }
    }

    fn update_life(&mut self, turn: &mut Turn) {
        let body = turn.course.body;
        let life = &mut self.life;
        let number = body.state.persistent(Persistent::SpawnCount);
        if number != life.number {
            *life = Life { number, ..Life::default() };
        }
        let teleport_bit = body.state.entity_flags().contains(EntityFlags::TELEPORT_BIT);
        if std::mem::replace(&mut life.teleport_bit, teleport_bit) != teleport_bit {
            life.plan.drop_route();
            life.foothold = body.at + body.velocity * 0.2;
        }
        if body.grounded {
            life.foothold = body.at;
        }
        life.millis_submerged = if body.submerged { life.millis_submerged.saturating_add(turn.millis) } else { 0 };
        life.senses.update(body, self.skill, turn.millis as f32 / 1000.0);
    }

    fn move_about(&mut self, turn: &mut Turn, target: Option<&Foe>) -> Motion {
        let course = &mut turn.course;
        let life = &mut self.life;
        let (body, nav) = (course.body, course.nav);
        let committed = life.plan.route.as_ref().is_some_and(|route| route.is_committed(&nav.graph));
        life.rover.watch(body, turn.millis, life.plan.stranded);
        if life.rover.is_restless() && !committed || body.burning {
            life.plan.give_up(course);
            return life.rover.wander(course, turn.rng);
        }
        life.review_plan(turn);
        let course = &mut turn.course;
        if let Some(foe) = life.senses.foe.filter(|foe| body.now() - foe.seen_at < 300 && body.now() >= foe.ready_at)
            && !committed
            && !body.floating
        {
            if let Some(dodge) = life.footwork.dodge(course, self.skill) {
                return dodge;
            }
            if life.stands_to_fight(body, &foe) {
                life.plan.set_aside();
                return if body.grounded {
                    life.footwork.circle(course, foe.at, self.skill, turn.rng)
                } else {
                    safety::fall(course, life.foothold)
                };
            }
        }
        self.travel(turn, target)
    }

    fn travel(&mut self, turn: &mut Turn, target: Option<&Foe>) -> Motion {
        let body = turn.course.body;
        let life = &mut self.life;
        if life.plan.route.is_none() && life.plan.goal.is_some() {
            life.plan.drop_route();
        }
        let learnt = turn.course.lessons.len();
        let progress = life.plan.pursue(&mut turn.course).or_else(|| {
            life.review_plan(turn);
            life.plan.pursue(&mut turn.course)
        });
        if body.now() - life.senses.hurt_at < 1500 {
            // Being shot off course says nothing about the link.
            turn.course.lessons.truncate(learnt);
        }
        let course = &turn.course;
        let in_the_open = || life.plan.route.as_ref().is_some_and(|route| route.is_in_the_open(&course.nav.graph));
        match (progress, target) {
            (Some(Progress::Moving(motion)), Some(foe))
                if body.grounded && !is_carrier(body.state) && in_the_open() =>
            {
                life.footwork.weave(course, motion, foe.at, self.skill, turn.rng)
            }
            (Some(Progress::Moving(motion)), _) => motion,
            (Some(Progress::Waiting(motion)), _) => {
                life.rover.discount_waiting(turn.millis);
                motion
            }
            _ if body.is_airborne() => safety::coast(course, life.foothold),
            _ => life.rover.wander(course, turn.rng),
        }
    }

    fn look_and_fire(&mut self, turn: &mut Turn, target: Option<&Foe>, motion: &Motion, held: Weapon) -> Vec3 {
        let course = &turn.course;
        let life = &mut self.life;
        let seconds = turn.millis as f32 / 1000.0;
        let body = course.body;
        let foe_mark = target.map(|foe| (aim::mark(body, foe, self.skill), foe.at));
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

impl Life {
    fn review_plan(&mut self, turn: &mut Turn) {
        if turn.effort.nodes_searched < SEARCH_BUDGET && self.plan.is_due(turn.course.body, turn.course.nav) {
            let urges = Urges { lead: self.senses.lead(), short_of_air: self.millis_submerged > BREATH_MILLIS };
            self.plan.review(&turn.course, &urges, turn.effort, turn.rng);
        }
    }

    /// Whether to leave the route and deal with a foe, rather than shoot at it in passing.
    fn stands_to_fight(&self, body: &Body, foe: &Foe) -> bool {
        let weapon = arsenal::traits(body.state.weapon());
        let in_range = foe.at.distance(body.at) < weapon.comfort + 250.0;
        let is_thief = body.scene.player(foe.client).is_some_and(is_carrier);
        let free = match self.plan.goal.map(|goal| goal.purpose) {
            Some(Purpose::Duty) => is_thief && !is_carrier(body.state),
            Some(Purpose::Hunt | Purpose::Roam) | None => true,
            Some(_) => self.plan.score < PRESSING,
        };
        in_range && free
    }

    /// With nothing to shoot at: where a foe was, or else the way ahead.
    fn idle_gaze(&self, course: &Course, motion: &Motion) -> Vec3 {
        let body = course.body;
        let watched = self.senses.foe.filter(|foe| body.now() >= foe.ready_at && body.now() - foe.seen_at < 1200);
        let ahead = self.plan.route.as_ref().map_or(motion.wish, |route| route.outlook(&course.nav.graph) - body.at);
        match watched {
            Some(foe) => foe.at - body.at,
            None if ahead.truncate().length_squared() > 0.1 => ahead.with_z(0.0),
            None => baseq3_rules::math::forward(body.state.view_angles),
        }
    }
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
