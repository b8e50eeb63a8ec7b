//! The game's flag words.

/// Declares flags over the ABI's `i32`. Unknown bits are kept, since mods define their own.
macro_rules! flags {
    ($(#[$doc:meta])* $name:ident { $($(#[doc = $about:literal])* $flag:ident = $bit:expr;)* }) => {
        bitflags::bitflags! {
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
            #[serde(transparent)]
            pub struct $name: i32 {
                $($(#[doc = $about])* const $flag = $bit;)*
                const _ = !0;
            }
        }
    };
}

flags! {
    /// A player state's `pm_flags`.
    MoveFlags {
        /// Crouching.
        DUCKED = 0x1;
        /// Must let go of jump before jumping again.
        JUMP_HELD = 0x2;
        /// Will land with the backward animation.
        BACKWARDS_JUMP = 0x8;
        /// Runs with the backward animation.
        BACKWARDS_RUN = 0x10;
        /// `pm_time` counts down a hard landing.
        TIME_LAND = 0x20;
        /// `pm_time` counts down a spell without friction.
        TIME_KNOCKBACK = 0x40;
        /// `pm_time` counts down a jump out of water.
        TIME_WATER_JUMP = 0x100;
        /// Must let go of attack before firing or jumping.
        RESPAWNED = 0x200;
        /// Must let go of the button before using a holdable.
        USE_ITEM_HELD = 0x400;
        /// Is pulled towards `grapple_point`.
        GRAPPLE_PULL = 0x800;
        /// A spectator's view of another player.
        FOLLOW = 0x1000;
        /// A spectator who sees only the scores.
        SCOREBOARD = 0x2000;
        /// The box has grown to the sphere's size.
        INVULNERABILITY_EXPANDED = 0x4000;
        /// Cannot fire. Only baseoa predicts this.
        WEAPONS_OFF = 0x8000;
        /// All that end with `pm_time`.
        TIMERS = 0x20 | 0x40 | 0x100;
    }
}

flags! {
    /// The `flags` of an entity or a player state.
    EntityFlags {
        /// A dead player or a corpse.
        DEAD = 0x1;
        /// A mine is stuck to the player.
        TICKING = 0x2;
        /// Flips with every jump in position, so that clients do not interpolate.
        TELEPORT_BIT = 0x4;
        /// Shows the medal.
        AWARD_EXCELLENT = 0x8;
        /// A temporary entity that carries an event of the player `other_entity`.
        PLAYER_EVENT = 0x10;
        /// A missile that bounces.
        BOUNCE = 0x10;
        /// A missile that bounces and loses speed.
        BOUNCE_HALF = 0x20;
        /// Shows the medal.
        AWARD_GAUNTLET = 0x40;
        /// Is sent but not drawn.
        NO_DRAW = 0x80;
        /// Holds the trigger.
        FIRING = 0x100;
        /// Carries a kamikaze.
        KAMIKAZE = 0x200;
        /// A mover that stops at an obstacle and does not push it.
        MOVER_STOP = 0x400;
        /// Shows the medal.
        AWARD_CAPTURE = 0x800;
        /// Is typing.
        TALK = 0x1000;
        /// Has stopped sending commands.
        CONNECTION = 0x2000;
        /// Has voted.
        VOTED = 0x4000;
        /// Shows the medal.
        AWARD_IMPRESSIVE = 0x8000;
        /// Shows the medal.
        AWARD_DEFEND = 0x1_0000;
        /// Shows the medal.
        AWARD_ASSIST = 0x2_0000;
        /// Was beaten to a powerup.
        AWARD_DENIED = 0x4_0000;
        /// Has voted in the team's vote.
        TEAM_VOTED = 0x8_0000;
        /// Every medal.
        AWARDS = 0x8 | 0x40 | 0x800 | 0x8000 | 0x1_0000 | 0x2_0000;
    }
}

flags! {
    /// A command's `buttons`.
    Buttons {
        /// Fire.
        ATTACK = 0x1;
        /// Typing, which cancels all other input.
        TALK = 0x2;
        /// Use the holdable.
        USE_HOLDABLE = 0x4;
        /// Taunt.
        GESTURE = 0x8;
        /// Move without footsteps.
        WALKING = 0x10;
        /// A gesture to the team.
        AFFIRMATIVE = 0x20;
        /// A gesture to the team.
        NEGATIVE = 0x40;
        /// A gesture to the team.
        GET_FLAG = 0x80;
        /// A gesture to the team.
        GUARD_BASE = 0x100;
        /// A gesture to the team.
        PATROL = 0x200;
        /// A gesture to the team.
        FOLLOW_ME = 0x400;
        /// Some key is down.
        ANY = 0x800;
    }
}

flags! {
    /// The cvar `dmflags`. Only baseoa knows those from 64 up.
    DmFlags {
        /// Falls do no damage.
        NO_FALLING = 8;
        /// Clients keep a field of view of 90 degrees.
        FIXED_FOV = 16;
        /// Running is silent.
        NO_FOOTSTEPS = 32;
        /// Weapons need no lowering or raising.
        INSTANT_WEAPON_CHANGE = 64;
        /// Turning in the air gains no speed.
        NO_STRAFE_JUMPING = 128;
        /// The invisible are not drawn at all.
        FULL_INVISIBILITY = 256;
        /// A vote can pass with most of those who voted.
        LIGHT_VOTING = 512;
        /// One's own shots push but do not hurt.
        NO_SELF_DAMAGE = 1024;
        /// Clients mark the state of other players.
        PLAYER_OVERLAYS = 2048;
    }
}

flags! {
    /// The cvar `elimflags`, in which the game tells baseoa's cgame how its rounds are played.
    ElimFlags {
        /// In CTF elimination, only one team attacks.
        ONE_WAY = 1;
        /// Those who are out of the round cannot fly about.
        NO_FREE_SPECTATING = 2;
    }
}

flags! {
    /// The bits of [`Persistent::PlayerEvents`](crate::Persistent::PlayerEvents). Flipping one plays its sound.
    PlayerEvents {
        /// An enemy took the powerup first.
        DENIED = 1;
        /// Was killed by a gauntlet.
        GAUNTLET = 2;
        /// A carrier died just short of scoring.
        NEAR_CAPTURE = 4;
    }
}
