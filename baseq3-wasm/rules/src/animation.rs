//! The animations of a player's model.

/// Flips each time that an animation starts, so that the same one can start again.
const RESTART: i32 = 128;

numbered! {
    /// A line of a model's `animation.cfg`, or an animation that the cgame derives from one.
    Animation {
        Death1, Dead1, Death2, Dead2, Death3, Dead3,
        TorsoGesture, TorsoAttack, TorsoAttackGauntlet, TorsoDrop, TorsoRaise, TorsoStand, TorsoStandGauntlet,
        LegsWalkCrouched, LegsWalk, LegsRun, LegsBack, LegsSwim, LegsJump, LegsLand, LegsJumpBack, LegsLandBack,
        LegsIdle, LegsIdleCrouched, LegsTurn,
        TorsoGetFlag, TorsoGuardBase, TorsoPatrol, TorsoFollowMe, TorsoAffirmative, TorsoNegative,
        LegsBackCrouched = 32, LegsBackWalk, FlagRun, FlagStand, FlagStandToRun,
    }
}

impl Animation {
    /// The animation in a `legs_anim` or `torso_anim` field.
    pub const fn from_field(field: i32) -> Option<Self> {
        Self::from_raw(field & !RESTART)
    }

    /// The value that replaces `field` to start this animation from its first frame.
    pub const fn after(self, field: i32) -> i32 {
        (!field & RESTART) | self.raw()
    }
}
