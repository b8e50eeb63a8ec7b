//! A coarse copy of player movement, run on the areas, to see where a move would end.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::{Contents, Vec3};

use crate::areas::{AreaContents, AreaNum, BodyTrace, Presence};
use crate::body::NO_ENTITIES;
use crate::geometry::{Bounds, up};
use crate::level::World;
use crate::variables::Variables;

const MAX_STEPS: i32 = 1000;
const MAX_TRACES_A_STEP: usize = 20;
const MAX_AREAS_A_TRACE: usize = 20;
/// How much a hit must take off one step's fall to hurt.
const HARD_LANDING: f32 = 63.245_55;

#[doc(alias = "aas_settings_t")]
#[derive(Default)]
pub struct Physics {
    pub gravity: f32,
    water_gravity: f32,
    friction: f32,
    water_friction: f32,
    stop_speed: f32,
    pub top_speed: f32,
    walk_speed: f32,
    crouch_speed: f32,
    swim_speed: f32,
    walk_acceleration: f32,
    air_acceleration: f32,
    swim_acceleration: f32,
    highest_step: f32,
    highest_barrier: f32,
    /// The least z of a floor's normal.
    pub steepest_floor: f32,
    jump_speed: f32,
}

impl Physics {
    pub fn new(variables: &Variables) -> Self {
        Self {
            gravity: variables.number("phys_gravity"),
            water_gravity: variables.number("phys_watergravity"),
            friction: variables.number("phys_friction"),
            water_friction: variables.number("phys_waterfriction"),
            stop_speed: variables.number("phys_stopspeed"),
            top_speed: variables.number("phys_maxvelocity"),
            walk_speed: variables.number("phys_maxwalkvelocity"),
            crouch_speed: variables.number("phys_maxcrouchvelocity"),
            swim_speed: variables.number("phys_maxswimvelocity"),
            walk_acceleration: variables.number("phys_walkaccelerate"),
            air_acceleration: variables.number("phys_airaccelerate"),
            swim_acceleration: variables.number("phys_swimaccelerate"),
            highest_step: variables.number("phys_maxstep"),
            highest_barrier: variables.number("phys_maxbarrier"),
            steepest_floor: variables.number("phys_maxsteepness"),
            jump_speed: variables.number("phys_jumpvel"),
        }
    }
}

flag_word! {
    /// What can end a prediction.
    #[doc(alias = "SE_NONE")]
    Events {
        ON_GROUND = 0x1;
        OFF_GROUND = 0x2;
        WATER = 0x4;
        SLIME = 0x8;
        LAVA = 0x10;
        HARD_LANDING = 0x20;
        GAP = 0x40;
        JUMP_PAD = 0x80;
        TELEPORTER = 0x100;
        ENTERS_AREA = 0x200;
        LANDS_IN_AREA = 0x400;
        HITS_BOX = 0x800;
        CLUSTER_PORTAL = 0x1000;
    }
}

impl Events {
    pub const HARMFUL: Self = Self::SLIME.union(Self::LAVA).union(Self::HARD_LANDING);
}

/// A move to predict.
#[derive(Clone, Copy)]
pub struct Move {
    pub pass: i32,
    pub origin: Vec3,
    pub presence: Presence,
    pub is_on_ground: bool,
    pub velocity: Vec3,
    /// The velocity wished for. Upwards it is a jump, and downwards a crouch.
    pub command: Vec3,
    /// For how many steps the command holds.
    pub command_steps: i32,
    pub steps: i32,
    pub step_seconds: f32,
    pub stop_at: Events,
    pub stop_area: AreaNum,
    pub stop_box: Option<Bounds>,
}

impl Move {
    /// A body that stands still on the ground.
    pub fn standing_at(origin: Vec3) -> Self {
        Self {
            pass: NO_ENTITIES,
            origin,
            presence: Presence::STANDING,
            is_on_ground: true,
            velocity: Vec3::ZERO,
            command: Vec3::ZERO,
            command_steps: 0,
            steps: 0,
            step_seconds: 0.1,
            stop_at: Events::empty(),
            stop_area: AreaNum::NONE,
            stop_box: None,
        }
    }
}

#[doc(alias = "aas_trace_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct LastTrace {
    starts_solid: i32,
    fraction: f32,
    end: Vec3,
    entity: i32,
    last_area: AreaNum,
    blocking_area: AreaNum,
    plane: u32,
}

#[doc(alias = "aas_clientmove_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Prediction {
    pub end: Vec3,
    end_area: AreaNum,
    pub velocity: Vec3,
    trace: LastTrace,
    presence: Presence,
    pub event: Events,
    end_contents: Contents,
    seconds: f32,
    /// The step that ended it, from 0, or the limit if none did.
    pub steps: i32,
}

const _: () = assert!(size_of::<Prediction>() == 84);

/// Why a prediction ends early.
enum Stop {
    Event(Prediction),
    /// The body slides to and fro without end.
    Wedged,
}

struct Body<'a> {
    world: World<'a>,
    physics: &'a Physics,
    plan: &'a Move,
    step: i32,
    origin: Vec3,
    /// Its velocity, times the length of a step.
    stride: Vec3,
    presence: Presence,
    is_on_ground: bool,
    is_swimming: bool,
    jumped_at: Option<i32>,
    trace: BodyTrace,
}

impl World<'_> {
    /// `None` if the body is wedged.
    #[doc(alias = "AAS_PredictClientMovement")]
    pub fn predict(self, plan: &Move) -> Option<Prediction> {
        let plan = &Move { step_seconds: if plan.step_seconds > 0.0 { plan.step_seconds } else { 0.1 }, ..*plan };
        let mut body = Body {
            world: self,
            physics: &self.level.physics,
            plan,
            step: 0,
            origin: plan.origin + up(0.25),
            stride: plan.velocity * plan.step_seconds,
            presence: plan.presence,
            is_on_ground: plan.is_on_ground,
            is_swimming: false,
            jumped_at: None,
            trace: BodyTrace::default(),
        };
        while body.step < plan.steps.min(MAX_STEPS) {
            match body.take_step() {
                Ok(()) => body.step += 1,
                Err(Stop::Event(prediction)) => return Some(prediction),
                Err(Stop::Wedged) => return None,
            }
        }
        Some(Prediction { trace: LastTrace::default(), ..body.prediction(Events::empty(), body.origin) })
    }
}

impl Body<'_> {
    fn prediction(&self, event: Events, end: Vec3) -> Prediction {
        let BodyTrace { starts_solid, fraction, entity, last_area, blocking_area, plane, .. } = self.trace;
        let starts_solid = starts_solid.into();
        Prediction {
            end,
            end_area: self.world.areas.at(end),
            velocity: self.stride / self.plan.step_seconds,
            trace: LastTrace { starts_solid, fraction, end: self.trace.end, entity, last_area, blocking_area, plane },
            presence: self.presence,
            event,
            end_contents: Contents::empty(),
            seconds: self.step as f32 * self.plan.step_seconds,
            steps: self.step,
        }
    }

    fn watches(&self, events: Events) -> bool {
        self.plan.stop_at.intersects(events)
    }

    fn stop_if_watched(&self, event: Events, end: Vec3) -> Result<(), Stop> {
        if self.watches(event) { Err(Stop::Event(self.prediction(event, end))) } else { Ok(()) }
    }

    fn take_step(&mut self) -> Result<(), Stop> {
        let start = self.origin;
        self.is_swimming = self.world.is_swimming(start);
        self.accelerate();
        self.slide()?;
        self.check_liquids()?;
        self.is_on_ground = self.world.is_on_ground(self.origin, self.presence, self.plan.pass);
        if self.is_on_ground {
            return self.stop_if_watched(Events::ON_GROUND, self.origin);
        }
        self.stop_if_watched(Events::OFF_GROUND, self.origin)?;
        if self.watches(Events::GAP) && self.is_over_gap() { self.stop_if_watched(Events::GAP, start) } else { Ok(()) }
    }

    fn accelerate(&mut self) {
        let (physics, seconds) = (self.physics, self.plan.step_seconds);
        // A tenth of a second's worth, however long the step is: games lead their shots by this.
        let fall = 0.1 * if self.is_swimming { physics.water_gravity } else { physics.gravity };
        let mut velocity = self.stride / seconds - up(fall);
        let speed = velocity.truncate().length();
        if (self.is_on_ground || self.is_swimming) && speed > 0.0 {
            let friction = if self.is_swimming { physics.water_friction } else { physics.friction };
            let slower = (speed - seconds * speed.max(physics.stop_speed) * friction).max(0.0);
            velocity = (velocity * (slower / speed)).with_z(velocity.z);
        }
        let command = if self.step < self.plan.command_steps { self.plan.command } else { Vec3::ZERO };
        let crouches = self.is_on_ground && command.z < -300.0;
        let jumps = self.is_on_ground && !self.is_swimming && command.z > 1.0;
        if jumps {
            velocity.z = physics.jump_speed - fall + 5.0 / seconds;
            self.jumped_at = Some(self.step);
        }
        let (wish, top_speed, acceleration) = if self.is_swimming {
            (command, physics.swim_speed, physics.swim_acceleration)
        } else {
            let top_speed = if crouches { physics.crouch_speed } else { physics.walk_speed };
            let has_grip = self.is_on_ground && !jumps;
            (
                command.with_z(0.0),
                top_speed,
                if has_grip { physics.walk_acceleration } else { physics.air_acceleration },
            )
        };
        let (direction, wished_speed) = (wish.normalize_or_zero(), wish.length().min(top_speed));
        let shortfall = (wished_speed - velocity.dot(direction)).max(0.0);
        self.stride = (velocity + direction * shortfall.min(acceleration * seconds * wished_speed)) * seconds;

        let areas = self.world.areas;
        if crouches {
            self.presence = Presence::CROUCHING;
        } else if self.presence == Presence::CROUCHING
            && areas[areas.at(self.origin)].info.presence.contains(Presence::STANDING)
        {
            self.presence = Presence::STANDING;
        }
    }

    fn slide(&mut self) -> Result<(), Stop> {
        let mut remaining = self.stride;
        for _ in 0..MAX_TRACES_A_STEP {
            let target = self.origin + remaining;
            self.trace = self.world.trace_body(self.origin, target, self.presence, self.plan.pass);
            self.check_path()?;
            self.origin = self.trace.end;
            if !self.trace.is_hit() {
                return Ok(());
            }
            let normal = self.trace.normal;
            let is_floor = normal.z > self.physics.steepest_floor;
            let above = self.origin + up(0.5);
            if is_floor && self.watches(Events::LANDS_IN_AREA) && self.world.areas.at(above) == self.plan.stop_area {
                self.stop_if_watched(Events::LANDS_IN_AREA, above)?;
            }
            if let Some(tread) = self.stair(normal) {
                remaining = (target - tread).with_z(0.0);
                self.stride.z = 0.0;
                self.origin.z = tread.z;
                continue;
            }
            let before = self.stride.z;
            remaining -= normal * remaining.dot(normal);
            self.stride -= normal * self.stride.dot(normal);
            self.is_on_ground |= is_floor;
            let impact = match self.is_on_ground {
                true => (self.stride.z - before).abs(),
                false if self.stride.z > before => -before,
                false => 0.0,
            };
            if impact > HARD_LANDING && !self.is_swimming && self.watches(Events::HARD_LANDING) {
                let prediction = self.prediction(Events::HARD_LANDING, self.origin);
                return Err(Stop::Event(Prediction { velocity: self.stride, ..prediction }));
            }
        }
        Err(Stop::Wedged)
    }

    /// The top of the wall that has been hit, if it is low enough to step on.
    fn stair(&self, normal: Vec3) -> Option<Vec3> {
        if normal.z != 0.0 || self.jumped_at.is_some_and(|step| self.step - step <= 2) {
            return None;
        }
        let inside = self.origin - normal * 0.25;
        let down = self.world.trace_body(inside + up(self.physics.highest_step), inside, self.presence, self.plan.pass);
        (!down.starts_solid && down.normal.z > self.physics.steepest_floor).then_some(down.end)
    }

    /// The events that lie on the way of the last trace.
    fn check_path(&self) -> Result<(), Stop> {
        if self.watches(Events::ENTERS_AREA | Events::JUMP_PAD | Events::TELEPORTER | Events::CLUSTER_PORTAL) {
            for (number, entry) in self.world.areas.along(self.origin, self.trace.end).take(MAX_AREAS_A_TRACE) {
                let area = &self.world.areas[number];
                let events = [
                    (Events::ENTERS_AREA, number == self.plan.stop_area),
                    (Events::JUMP_PAD, area.has(AreaContents::JUMP_PAD) && self.step > 0),
                    (Events::TELEPORTER, area.has(AreaContents::TELEPORTER)),
                    (Events::CLUSTER_PORTAL, area.has(AreaContents::CLUSTER_PORTAL)),
                ];
                if let Some((event, _)) = events.into_iter().find(|&(event, happens)| happens && self.watches(event)) {
                    return Err(Stop::Event(Prediction { end_area: number, ..self.prediction(event, entry) }));
                }
            }
        }
        let reach = self.plan.stop_box.map(|bounds| bounds.grown_by(self.presence.bounds()));
        match reach.and_then(|reach| reach.entry(self.origin, self.trace.end)) {
            Some(hit) => self.stop_if_watched(Events::HITS_BOX, hit),
            None => Ok(()),
        }
    }

    fn check_liquids(&self) -> Result<(), Stop> {
        if self.stride.z > 10.0 || !self.watches(Events::WATER | Events::SLIME | Events::LAVA) {
            return Ok(());
        }
        let at_feet = self.world.host.point_contents(self.origin - up(22.0));
        let area = &self.world.areas[self.world.areas.at(self.origin)];
        let mut events = Events::empty();
        events.set(Events::WATER, at_feet.contains(Contents::WATER) || area.has(AreaContents::WATER));
        events.set(Events::SLIME, at_feet.contains(Contents::SLIME) || area.has(AreaContents::SLIME));
        events.set(Events::LAVA, at_feet.contains(Contents::LAVA) || area.has(AreaContents::LAVA));
        if !self.watches(events) {
            return Ok(());
        }
        let prediction = self.prediction(events & self.plan.stop_at, self.origin);
        Err(Stop::Event(Prediction { end_contents: at_feet, trace: LastTrace::default(), ..prediction }))
    }

    fn is_over_gap(&self) -> bool {
        let below = self.origin - up(48.0 + self.physics.highest_barrier);
        let fall = self.world.areas.trace_body(self.origin, below, Presence::CROUCHING);
        !fall.starts_solid
            && fall.end.z < self.origin.z - self.physics.highest_step - 1.0
            && !self.world.host.point_contents(below).contains(Contents::WATER)
    }
}
