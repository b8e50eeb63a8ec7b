//! Steering: turning "go there" into a bot's actions, one think at a time.
//!
//! It does not turn the view, but for weapon jumps. It asks the game to, in its [`Outcome`].

mod direction;
mod grapple;
mod jumps;
mod look;
mod navigate;
mod platforms;
mod probes;
mod walking;

use bytemuck::{Pod, Zeroable};
pub use direction::MoveKind;
use fragbox_abi::Vec3;
pub use look::first_sighting;

use crate::actions::Input;
use crate::areas::{AreaNum, LinkNum, Presence};
use crate::geometry::angles_of;
use crate::level::World;
use crate::random::Random;
use crate::routes::Routes;
use crate::travel::TravelType;
use crate::variables::Variables;

const MAX_AVOID_SPOTS: usize = 32;

flag_word! {
    #[doc(alias = "MFL_ONGROUND")]
    BodyFlags {
        ON_GROUND = 0x2;
        IN_WATER_JUMP = 0x10;
        TELEPORTED = 0x20;
        PULLED_BY_GRAPPLE = 0x40;
        WALKS_SLOWLY = 0x200;
    }
}

/// What the game says of a bot before each move.
#[doc(alias = "bot_initmove_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Body {
    origin: Vec3,
    velocity: Vec3,
    view_offset: Vec3,
    entity: i32,
    pub client: i32,
    think_time: f32,
    presence: Presence,
    view_angles: Vec3,
    flags: BodyFlags,
}

flag_word! {
    #[doc(alias = "MOVERESULT_MOVEMENTVIEW")]
    OutcomeFlags {
        LOOK = 0x1;
        LOOK_TO_SWIM = 0x2;
        WAITING = 0x4;
        VIEW_IS_SET = 0x8;
        USE_WEAPON = 0x10;
        ON_OBSTACLE = 0x20;
        ON_BOBBING = 0x40;
        ON_ELEVATOR = 0x80;
        MET_AVOID_SPOT = 0x100;
    }
}

flag_word! {
    #[doc(alias = "RESULTTYPE_ELEVATORUP")]
    Reason {
        ELEVATOR_IS_UP = 0x1;
        BOBBING_IS_AWAY = 0x2;
        IN_SOLID = 0x8;
    }
}

/// How a move went. The game deals with doors, buttons and other players by this.
#[doc(alias = "bot_moveresult_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Outcome {
    failed: i32,
    reason: Reason,
    blocked: i32,
    blocking_entity: i32,
    travel: TravelType,
    flags: OutcomeFlags,
    weapon: i32,
    direction: Vec3,
    ideal_view: Vec3,
}

const _: () = assert!(size_of::<Body>() == 68 && size_of::<Outcome>() == 52);

impl Outcome {
    pub fn failure() -> Self {
        Self { failed: 1, ..Self::default() }
    }

    fn block(&mut self, entity: i32, flags: OutcomeFlags) {
        self.blocked = 1;
        self.blocking_entity = entity;
        self.flags |= flags;
    }

    fn look(&mut self, direction: Vec3, why: OutcomeFlags) {
        self.ideal_view = angles_of(direction);
        self.flags |= why;
    }
}

/// A link that a bot keeps choosing, and so is probably failing at.
#[derive(Clone, Copy)]
struct Retries {
    link: LinkNum,
    count: u32,
    until: f32,
}

/// A place to keep away from, such as a grenade's.
struct AvoidSpot {
    centre: Vec3,
    radius: f32,
}

#[doc(alias = "bot_movestate_t")]
#[derive(Default)]
pub struct MoveState {
    pub body: Body,
    /// The link that is being travelled.
    link: Option<LinkNum>,
    deadline: f32,
    /// Where it was, and where it was bound, when it last had a footing.
    last_area: AreaNum,
    last_goal_area: AreaNum,
    retries: Option<Retries>,
    avoid_spots: Vec<AvoidSpot>,
    /// Whether it has taken off on its link, as opposed to falling on the way there.
    has_jumped: bool,
    is_in_barrier_jump: bool,
    hook: Option<grapple::Hook>,
}

impl MoveState {
    #[doc(alias = "BotResetAvoidReach")]
    pub fn forget_retries(&mut self) {
        self.retries = None;
    }

    pub fn add_avoid_spot(&mut self, centre: Vec3, radius: f32) {
        if self.avoid_spots.len() < MAX_AVOID_SPOTS {
            self.avoid_spots.push(AvoidSpot { centre, radius });
        }
    }

    pub fn clear_avoid_spots(&mut self) {
        self.avoid_spots.clear();
    }
}

/// The settings that every move needs, as numbers.
#[derive(Clone, Copy)]
pub struct Tuning {
    step: f32,
    barrier: f32,
    gravity: f32,
}

impl Tuning {
    pub fn new(variables: &Variables) -> Self {
        Self {
            step: variables.number("sv_step"),
            barrier: variables.number("sv_maxbarrier"),
            gravity: variables.number("sv_gravity"),
        }
    }
}

/// One bot, for the length of one move.
pub struct Pilot<'a> {
    pub world: World<'a>,
    pub routes: &'a mut Routes,
    pub random: &'a mut Random,
    pub variables: &'a Variables,
    pub tuning: Tuning,
    pub state: &'a mut MoveState,
    pub input: &'a mut Input,
    pub outcome: Outcome,
}

impl Pilot<'_> {
    fn origin(&self) -> Vec3 {
        self.state.body.origin
    }

    fn go(&mut self, direction: Vec3, speed: f32) {
        self.input.go(direction, speed);
        self.outcome.direction = direction;
    }

    fn is_on_ground(&self) -> bool {
        let Body { origin, presence, entity, flags, .. } = self.state.body;
        flags.contains(BodyFlags::ON_GROUND) || self.world.is_on_ground(origin, presence, entity)
    }

    fn is_swimming(&self) -> bool {
        self.world.is_swimming(self.origin())
    }

    /// Has the next move choose a link afresh.
    fn give_up_link(&mut self) {
        self.state.deadline = f32::MIN;
    }
}
