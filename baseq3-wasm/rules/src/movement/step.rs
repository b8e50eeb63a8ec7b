//! One step of a move: what it works on, and the order of its parts.

use fragbox_abi::{Contents, EntityNum, PlayerState, Trace, UserCmd, Vec3};

use super::ground::Ground;
use super::{Collision, Outcome, Settings, WaterLevel};
use crate::math::{self, Axes};
use crate::prelude::*;
use crate::{Buttons, Dialect, DmFlags, EntityFlags, Event, MoveFlags, MoveType, Powerup};

/// The least upward input that counts as jumping.
pub(super) const JUMP_INPUT: i8 = 10;
/// How far up or down a player can look, in 65536ths of a turn.
const PITCH_LIMIT: i16 = 16000;

/// One step of a move, of at most 66 ms. The other files of this folder add its methods.
#[doc(alias = "pml_t")]
pub(super) struct Stepper<'a, W> {
    pub player: &'a mut PlayerState,
    pub command: &'a mut UserCmd,
    pub settings: &'a Settings,
    pub outcome: &'a mut Outcome,
    pub world: &'a mut W,
    pub number: EntityNum,
    pub millis: i32,
    pub seconds: f32,
    pub view: Axes,
    /// What the player touches from above, even if it is too steep to stand on.
    pub ground: Option<Ground>,
    pub start_origin: Vec3,
    pub start_velocity: Vec3,
}

impl<'a, W: Collision> Stepper<'a, W> {
    pub fn new(
        player: &'a mut PlayerState,
        command: &'a mut UserCmd,
        settings: &'a Settings,
        world: &'a mut W,
        outcome: &'a mut Outcome,
        millis: i32,
    ) -> Self {
        Self {
            number: EntityNum::new(player.client_num).unwrap_or(EntityNum::NONE),
            start_origin: player.origin,
            start_velocity: player.velocity,
            seconds: math::seconds(millis),
            view: Axes::default(),
            ground: None,
            player,
            command,
            settings,
            outcome,
            world,
            millis,
        }
    }

    #[doc(alias = "PmoveSingle")]
    pub fn run(mut self) {
        self.read_buttons();
        self.look();
        self.read_direction();
        match self.player.move_type() {
            MoveType::Normal | MoveType::Dead => self.play(),
            MoveType::Spectator => {
                self.fit_box();
                self.fly();
                self.count_down_timers();
            }
            MoveType::Noclip => {
                self.drift_through_walls();
                self.count_down_timers();
            }
            MoveType::Freeze | MoveType::Intermission | MoveType::SinglePlayerIntermission => {}
        }
    }

    /// The step of a player who walks, swims or lies dead.
    fn play(&mut self) {
        self.measure_water();
        let former_depth = self.outcome.water_level;
        self.fit_box();
        self.find_ground();
        if self.is_corpse() {
            self.brake_corpse();
        }
        self.count_down_timers();
        self.call_hooks(|hooks, step| hooks.before_step(step));
        self.travel();
        self.gesture();
        self.find_ground();
        self.measure_water();
        self.update_weapon();
        self.rest_torso();
        self.animate_legs();
        self.raise_water_events(former_depth);
        self.call_hooks(|hooks, step| hooks.after_step(step));
        // Whole numbers take fewer bits to send. The rounding is also why jump height depends on the frame rate: an 8
        // ms step loses 6.4 of upward speed to gravity, which is rounded to 6.
        if !(self.settings.float_velocity && self.settings.dialect == Dialect::Baseoa) {
            self.player.velocity = math::snap(self.player.velocity.map(f32::round_ties_even));
        }
    }

    fn read_buttons(&mut self) {
        // Walking is silent, so a client may not claim it while it moves at a run.
        if self.command.forward.unsigned_abs().max(self.command.right.unsigned_abs()) > 64 {
            self.command.set_buttons(self.command.buttons() - Buttons::WALKING);
        }
        let may_fire = !self.has(MoveFlags::RESPAWNED)
            && !matches!(self.player.move_type(), MoveType::Intermission | MoveType::Noclip)
            && self.player.ammo(self.player.weapon()) != 0;
        self.player.set_entity_flag(EntityFlags::FIRING, may_fire && self.holds(Buttons::ATTACK));
        self.player.set_entity_flag(EntityFlags::TALK, self.holds(Buttons::TALK));
        if self.player.health() > 0 && !self.holds(Buttons::ATTACK | Buttons::USE_HOLDABLE) {
            self.player.set_move_flag(MoveFlags::RESPAWNED, false);
        }
        if self.holds(Buttons::TALK) {
            self.command.set_buttons(Buttons::TALK);
            self.ignore_direction();
        }
    }

    /// Sets the view from the command's angles plus `delta_angles`. The server cannot move the client's mouse, so it
    /// turns or stops the view by changing that offset.
    #[doc(alias = "PM_UpdateViewAngles")]
    fn look(&mut self) {
        let fixed = match self.player.move_type() {
            MoveType::Intermission | MoveType::SinglePlayerIntermission => true,
            MoveType::Spectator => false,
            _ => self.player.health() <= 0,
        };
        if !fixed {
            let pitch = self.command.angles[0].wrapping_add(self.player.delta_angles[0]) as i16;
            let limited = pitch.clamp(-PITCH_LIMIT, PITCH_LIMIT);
            if limited != pitch {
                self.player.delta_angles[0] = i32::from(limited).wrapping_sub(self.command.angles[0]);
            }
            self.player.view_angles = self.command.view_angles(self.player);
        }
        self.view = Axes::from_angles(self.player.view_angles);
    }

    fn read_direction(&mut self) {
        if self.command.up < JUMP_INPUT {
            self.player.set_move_flag(MoveFlags::JUMP_HELD, false);
        }
        if self.is_steering() {
            self.player.set_move_flag(MoveFlags::BACKWARDS_RUN, self.command.forward < 0);
        }
        if self.is_corpse() {
            self.ignore_direction();
        }
    }

    #[doc(alias = "PM_DropTimers")]
    fn count_down_timers(&mut self) {
        let player = &mut *self.player;
        if player.pm_time != 0 && player.pm_time <= self.millis {
            player.set_move_flag(MoveFlags::TIMERS, false);
        }
        for timer in [&mut player.pm_time, &mut player.legs_timer, &mut player.torso_timer] {
            *timer = timer.saturating_sub(self.millis).max(0);
        }
    }

    pub fn ignore_direction(&mut self) {
        self.command.forward = 0;
        self.command.right = 0;
        self.command.up = 0;
    }

    pub fn is_steering(&self) -> bool {
        self.command.forward != 0 || self.command.right != 0
    }

    pub fn is_corpse(&self) -> bool {
        self.player.move_type() == MoveType::Dead
    }

    pub fn is_invulnerable(&self) -> bool {
        self.player.has_powerup(Powerup::Invulnerability)
    }

    pub fn is_swimming(&self) -> bool {
        self.outcome.water_level >= WaterLevel::Waist
    }

    pub fn has(&self, flag: MoveFlags) -> bool {
        self.player.move_flags().contains(flag)
    }

    pub fn holds(&self, any_of: Buttons) -> bool {
        self.command.buttons().intersects(any_of)
    }

    /// Whether one of the `dmflags` that only OpenArena predicts is in force.
    pub fn has_baseoa_rule(&self, flag: DmFlags) -> bool {
        self.settings.dialect == Dialect::Baseoa && self.settings.dm_flags.contains(flag)
    }

    #[doc(alias = "PM_AddEvent")]
    pub fn raise(&mut self, event: Event) {
        self.player.add_predictable_event(event, 0);
    }

    /// Sweeps the player's box.
    pub fn trace(&mut self, start: Vec3, end: Vec3) -> Trace {
        self.world.trace(start, self.outcome.mins, self.outcome.maxs, end, self.number, self.settings.mask)
    }

    pub fn contents_at(&mut self, point: Vec3) -> Contents {
        self.world.point_contents(point, self.number)
    }

    #[doc(alias = "PM_AddTouchEnt")]
    pub fn note_touch(&mut self, trace: &Trace) {
        if let Some(entity) = EntityNum::new(trace.entity).filter(|&entity| entity < EntityNum::WORLD)
            && !self.outcome.touched.contains(&entity)
        {
            self.outcome.touched.push(entity);
        }
    }
}
