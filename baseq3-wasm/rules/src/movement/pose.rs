//! Animations and footsteps.

use fragbox_abi::SurfaceFlags;

use super::step::Stepper;
use super::{Collision, WaterLevel};
use crate::prelude::*;
use crate::{Animation, Buttons, DmFlags, Event, MoveFlags, Weapon, WeaponState};

const TAUNT_TIME: i32 = 2294;
const SIGNAL_TIME: i32 = 600;

/// Team Arena's gestures, of which the first that is asked for wins.
const SIGNALS: [(Buttons, Animation); 6] = [
    (Buttons::GET_FLAG, Animation::TorsoGetFlag),
    (Buttons::GUARD_BASE, Animation::TorsoGuardBase),
    (Buttons::PATROL, Animation::TorsoPatrol),
    (Buttons::FOLLOW_ME, Animation::TorsoFollowMe),
    (Buttons::AFFIRMATIVE, Animation::TorsoAffirmative),
    (Buttons::NEGATIVE, Animation::TorsoNegative),
];

#[derive(Clone, Copy, PartialEq)]
enum Gait {
    Crouch,
    Walk,
    Run,
}

impl Gait {
    fn animation(self, backwards: bool) -> Animation {
        match (self, backwards) {
            (Self::Crouch, false) => Animation::LegsWalkCrouched,
            (Self::Crouch, true) => Animation::LegsBackCrouched,
            (Self::Walk, false) => Animation::LegsWalk,
            (Self::Walk, true) => Animation::LegsBackWalk,
            (Self::Run, false) => Animation::LegsRun,
            (Self::Run, true) => Animation::LegsBack,
        }
    }

    /// What `bob_cycle` gains in a millisecond.
    fn cadence(self) -> f32 {
        match self {
            Self::Crouch => 0.5,
            Self::Walk => 0.3,
            Self::Run => 0.4,
        }
    }
}

impl<W: Collision> Stepper<'_, W> {
    #[doc(alias = "PM_StartTorsoAnim")]
    pub(super) fn start_torso(&mut self, animation: Animation) {
        if !self.is_corpse() {
            self.player.restart_torso(animation);
        }
    }

    #[doc(alias = "PM_ForceLegsAnim")]
    pub(super) fn force_legs(&mut self, animation: Animation) {
        self.player.legs_timer = 0;
        if !self.is_corpse() {
            self.player.restart_legs(animation);
        }
    }

    #[doc(alias = "PM_ContinueLegsAnim")]
    fn keep_legs(&mut self, animation: Animation) {
        if self.player.legs_timer <= 0 && Animation::from_field(self.player.legs_anim) != Some(animation) {
            self.force_legs(animation);
        }
    }

    pub(super) fn pose_for_jump(&mut self) {
        let backwards = self.command.forward < 0;
        self.player.set_move_flag(MoveFlags::BACKWARDS_JUMP, backwards);
        self.force_legs(if backwards { Animation::LegsJumpBack } else { Animation::LegsJump });
    }

    pub(super) fn stance(&self) -> Animation {
        if self.player.weapon() == Weapon::Gauntlet { Animation::TorsoStandGauntlet } else { Animation::TorsoStand }
    }

    #[doc(alias = "PM_TorsoAnimation")]
    pub(super) fn rest_torso(&mut self) {
        let idle = self.player.weapon_state() == WeaponState::Ready && self.player.torso_timer <= 0;
        if idle && Animation::from_field(self.player.torso_anim) != Some(self.stance()) {
            self.start_torso(self.stance());
        }
    }

    #[doc(alias = "PM_Animate")]
    pub(super) fn gesture(&mut self) {
        if self.player.torso_timer != 0 {
            return;
        }
        if self.holds(Buttons::GESTURE) {
            self.start_torso(Animation::TorsoGesture);
            self.player.torso_timer = TAUNT_TIME;
            self.raise(Event::Taunt);
        } else if self.settings.dialect.has_team_arena()
            && let Some(&(_, signal)) = SIGNALS.iter().find(|(button, _)| self.holds(*button))
        {
            self.start_torso(signal);
            self.player.torso_timer = SIGNAL_TIME;
        }
    }

    /// Points the legs where the player steers, in eighths of a turn to the left.
    #[doc(alias = "PM_SetMovementDir")]
    pub(super) fn turn_legs(&mut self) {
        self.player.movement_dir = match (self.command.forward, self.command.right, self.player.movement_dir) {
            (1.., 0, _) => 0,
            // A player who stops while strafing is turned back an eighth, or the legs would look twisted.
            (1.., ..0, _) | (0, 0, 2) => 1,
            (0, ..0, _) => 2,
            (..0, ..0, _) => 3,
            (..0, 0, _) => 4,
            (..0, 1.., _) => 5,
            (0, 1.., _) => 6,
            (1.., 1.., _) | (0, 0, 6) => 7,
            (0, 0, unchanged) => unchanged,
        };
    }

    /// Animates the legs, and raises an event for each footstep.
    #[doc(alias = "PM_Footsteps")]
    pub(super) fn animate_legs(&mut self) {
        let ducked = self.has(MoveFlags::DUCKED);
        if self.player.ground().is_none() {
            if self.is_invulnerable() {
                self.keep_legs(Animation::LegsIdleCrouched);
            }
            if self.is_swimming() {
                self.keep_legs(Animation::LegsSwim);
            }
        } else if self.is_steering() {
            let upright = if self.holds(Buttons::WALKING) { Gait::Walk } else { Gait::Run };
            self.advance_footsteps(if ducked { Gait::Crouch } else { upright });
        } else if self.player.velocity.truncate().length() < 5.0 {
            self.player.bob_cycle = 0;
            self.keep_legs(if ducked { Animation::LegsIdleCrouched } else { Animation::LegsIdle });
        }
    }

    fn advance_footsteps(&mut self, gait: Gait) {
        self.keep_legs(gait.animation(self.has(MoveFlags::BACKWARDS_RUN)));
        let before = self.player.bob_cycle & 255;
        self.player.bob_cycle = (before as f32 + gait.cadence() * self.millis as f32) as i32 & 255;
        let foot = |cycle: i32| (cycle + 64) & 128;
        if foot(before) == foot(self.player.bob_cycle) {
            return;
        }
        let audible = gait == Gait::Run && !self.settings.dm_flags.contains(DmFlags::NO_FOOTSTEPS);
        match self.outcome.water_level {
            WaterLevel::Dry if audible => self.footstep(),
            WaterLevel::Feet => self.raise(Event::FootSplash),
            WaterLevel::Waist => self.raise(Event::Swim),
            WaterLevel::Dry | WaterLevel::Submerged => {}
        }
    }

    #[doc(alias = "PM_FootstepForSurface")]
    pub(super) fn footstep(&mut self) {
        let surface = self.ground.map(|ground| ground.surface).unwrap_or_default();
        self.raise(if surface.contains(SurfaceFlags::METAL_STEPS) { Event::FootstepMetal } else { Event::Footstep });
        if surface.contains(SurfaceFlags::NO_STEPS) {
            // Clients count a silent step too, as an event without a number.
            self.player.events[(self.player.event_sequence.wrapping_sub(1) & 1) as usize] = 0;
        }
    }
}
