//! A player's movement: one function, [`run`], for the server and for prediction.

mod body;
mod ground;
mod gun;
mod hooks;
mod pose;
mod slide;
mod steer;
mod step;
mod travel;

use fragbox_abi::{Contents, EntityNum, PlayerState, Trace, UserCmd, Vec3};

use crate::prelude::*;
use crate::{Dialect, DmFlags, MoveFlags, Physics, Weapons, mask};
pub use hooks::{Hooks, Medium, MoveHooks, Push, Step};
use step::Stepper;

/// The low corner of a player's box.
pub const MINS: Vec3 = Vec3::new(-15.0, -15.0, -24.0);
/// The high corner of a standing player's box.
pub const MAXS: Vec3 = Vec3::new(15.0, 15.0, 32.0);
/// The top of a crouching player's box.
pub const CROUCHED_TOP: f32 = 16.0;
/// The top of a dead player's box.
pub const DEAD_TOP: f32 = -8.0;
/// Half the side of an invulnerable player's box.
pub const INVULNERABILITY_RADIUS: f32 = 42.0;
/// The eye's height over the origin when standing.
pub const VIEW_HEIGHT: i32 = 26;
/// The highest ledge that a player walks up, with Quake III's [`Physics`].
pub const STEP_HEIGHT: f32 = 18.0;
/// The upward speed of a jump, likewise.
pub const JUMP_SPEED: f32 = 270.0;
/// The least `z` in the normal of a slope that a player can stand on.
pub const MIN_WALK_NORMAL: f32 = 0.7;

/// The most time that one command can cover, in milliseconds.
const LONGEST_MOVE: i32 = 1000;
/// Longer moves are cut into steps, so that the result depends less on the frame rate.
const LONGEST_STEP: i32 = 66;

/// The world as a move sees it.
pub trait Collision {
    /// Sweeps the box from `start` to `end`, through the entity `ignore` and what it owns.
    fn trace(&mut self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, ignore: EntityNum, mask: Contents) -> Trace;

    /// What is at a point, leaving out the entity `ignore`.
    fn point_contents(&mut self, point: Vec3, ignore: EntityNum) -> Contents;
}

/// All that a move depends on besides the player, the command and the world.
#[doc(alias = "pmove_t")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Whose prediction to match.
    pub dialect: Dialect,
    /// What stops the player.
    pub mask: Contents,
    /// The cvar `dmflags`.
    pub dm_flags: DmFlags,
    /// `pmove_msec`, if `pmove_fixed` is set.
    pub fixed_step: Option<i32>,
    /// The cvar `pmove_float`. Only baseoa heeds it.
    pub float_velocity: bool,
    /// Whether the gauntlet has somebody in reach, without which it does not fire.
    pub gauntlet_hit: bool,
    /// How the player moves.
    pub physics: Physics,
    /// A move reads only their timing. What a shot does follows the game's rules, whoever fires it.
    pub weapons: Weapons,
    /// What mods add to each step.
    pub hooks: Hooks,
}

impl Settings {
    /// Those of a living player on a server with the dialect's defaults.
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            mask: mask::PLAYER,
            dm_flags: DmFlags::empty(),
            fixed_step: None,
            float_velocity: dialect == Dialect::Baseoa,
            gauntlet_hit: false,
            physics: Physics::default(),
            weapons: Weapons::default(),
            hooks: Hooks::default(),
        }
    }
}

/// How deep a player is in a liquid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum WaterLevel {
    /// Not at all.
    #[default]
    Dry,
    /// Wading.
    Feet,
    /// Swimming.
    Waist,
    /// Unable to breathe.
    Submerged,
}

/// What a move found out, besides the new player state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The low corner of the player's box.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// How deep the player is in a liquid.
    pub water_level: WaterLevel,
    /// The contents at the feet, if they are in one.
    pub water_type: Contents,
    /// The entities that the player ran into or stood on, each once. The world is not among them.
    pub touched: Vec<EntityNum>,
}

/// Moves the player up to the command's time. Events go into the player state.
#[doc(alias = "Pmove")]
pub fn run(player: &mut PlayerState, command: &UserCmd, settings: &Settings, world: &mut impl Collision) -> Outcome {
    let mut outcome = Outcome { mins: MINS, maxs: MAXS, ..Outcome::default() };
    let mut command = *command;
    let end = command.server_time;
    if end < player.command_time {
        return outcome;
    }
    player.command_time = player.command_time.max(end.saturating_sub(LONGEST_MOVE));
    // Jump pads use this count to tell whether the player touched them in the last move too.
    player.pmove_frame_count = player.pmove_frame_count.wrapping_add(1) & 63;

    let longest = settings.fixed_step.unwrap_or(LONGEST_STEP).clamp(1, LONGEST_STEP);
    while player.command_time < end {
        let millis = (end - player.command_time).min(longest);
        player.command_time += millis;
        Stepper::new(player, &mut command, settings, world, &mut outcome, millis).run();
        // `try_jump` clears `up` while the key is held. The next step would take that for letting go, and allow another jump, so it is put back.
        if player.move_flags().contains(MoveFlags::JUMP_HELD) {
            command.up = 20;
        }
    }
    outcome
}
