//! What a bot means to do in this think. The game and the steering both write to it, and the game makes a usercmd of it.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::Vec3;

/// Full stick.
pub const FULL_SPEED: f32 = 400.0;

flag_word! {
    Actions {
        ATTACK = 0x1;
        USE = 0x2;
        RESPAWN = 0x8;
        JUMP = 0x10;
        UP = 0x20;
        CROUCH = 0x80;
        DOWN = 0x100;
        FORWARD = 0x200;
        BACK = 0x800;
        LEFT = 0x1000;
        RIGHT = 0x2000;
        DELAYED_JUMP = 0x8000;
        TALK = 0x1_0000;
        GESTURE = 0x2_0000;
        WALK = 0x8_0000;
        JUMPED_LAST_THINK = 0x1000_0000;
    }
}

#[doc(alias = "bot_input_t")]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Input {
    pub think_time: f32,
    /// A unit vector or zero: id's game multiplies it by the speed and stores the product in a byte.
    direction: Vec3,
    speed: f32,
    pub view_angles: Vec3,
    pub actions: Actions,
    pub weapon: i32,
}

const _: () = assert!(size_of::<Input>() == 40);

impl Input {
    #[doc(alias = "EA_Move")]
    pub fn go(&mut self, direction: Vec3, speed: f32) {
        self.direction = direction;
        self.speed = speed.clamp(-FULL_SPEED, FULL_SPEED);
    }

    /// Presses either kind of jump, unless the key has yet to be released from the last.
    pub fn jump(&mut self, kind: Actions) {
        self.actions.set(kind, !self.actions.contains(Actions::JUMPED_LAST_THINK));
    }

    /// The view and the weapon stay.
    #[doc(alias = "EA_ResetInput")]
    pub fn begin_think(&mut self) {
        let actions = if self.actions.contains(Actions::JUMP) { Actions::JUMPED_LAST_THINK } else { Actions::empty() };
        *self = Self { view_angles: self.view_angles, weapon: self.weapon, actions, ..Self::default() };
    }
}
