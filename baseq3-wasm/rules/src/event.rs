//! Things that happen once: sounds, impacts, deaths.

use crate::{Dialect, Holdable};

/// Milliseconds for which an event stays on its entity.
pub const EVENT_LIFETIME: i32 = 300;

/// Two bits above the event's number, which count an entity's events. Clients notice an event by a change in the field,
/// so without them the same event twice would show once.
const COUNTER: i32 = 0x300;

numbered! {
    /// An event that at least one stock cgame handles.
    #[doc(alias = "entity_event_t")]
    Event {
        Footstep = 1, FootstepMetal, FootSplash, FootWade, Swim, Step4, Step8, Step12, Step16,
        FallShort, FallMedium, FallFar, JumpPad, Jump, WaterTouch, WaterLeave, WaterUnder, WaterClear,
        ItemPickup, GlobalItemPickup, NoAmmo, ChangeWeapon, FireWeapon,
        UseNothing, UseTeleporter, UseMedkit, UseKamikaze, UsePortal, UseInvulnerability,
        ItemRespawn = 40, ItemPop, TeleportIn, TeleportOut, GrenadeBounce, GeneralSound, GlobalSound, GlobalTeamSound,
        BulletHitFlesh, BulletHitWall, MissileHit, MissileMiss, MissileMissMetal, RailTrail, Shotgun,
        Pain = 56, Death1, Death2, Death3, Obituary, PowerupQuad, PowerupBattleSuit, PowerupRegen, GibPlayer, ScorePlum,
        MineStick, MineTrigger, Kamikaze, ObeliskExplode, ObeliskPain, InvulnerabilityImpact, Juiced, LightningBolt,
        DebugLine, StopLoopingSound, Taunt,
    }
}

numbered! {
    /// The parameter of [`Event::GlobalTeamSound`].
    TeamSound {
        RedCapture, BlueCapture, RedReturn, BlueReturn, RedTaken, BlueTaken, RedObeliskAttacked, BlueObeliskAttacked,
        RedScored, BlueScored, RedTookLead, BlueTookLead, TeamsAreTied, Kamikaze,
    }
}

impl Event {
    /// Whether the dialect's cgame handles it. One that does not disconnects with an error on seeing it.
    pub const fn exists_in(self, dialect: Dialect) -> bool {
        dialect.has_team_arena() || self.raw() < Self::MineStick.raw() || self.raw() > Self::LightningBolt.raw()
    }

    /// The event of using a holdable, or of trying to without one.
    pub const fn using(holdable: Option<Holdable>) -> Self {
        match holdable {
            None => Self::UseNothing,
            Some(Holdable::Teleporter) => Self::UseTeleporter,
            Some(Holdable::Medkit) => Self::UseMedkit,
            Some(Holdable::Kamikaze) => Self::UseKamikaze,
            Some(Holdable::Portal) => Self::UsePortal,
            Some(Holdable::Invulnerability) => Self::UseInvulnerability,
        }
    }

    /// The holdable that this event uses up.
    pub const fn holdable(self) -> Option<Holdable> {
        Holdable::from_raw(self.raw() - Self::UseNothing.raw())
    }

    /// The event in an `event` or `external_event` field.
    pub const fn from_field(field: i32) -> Option<Self> {
        Self::from_raw(field & !COUNTER)
    }

    /// The value that replaces `field` to raise this event.
    pub const fn after(self, field: i32) -> i32 {
        self.numbered((field >> 8).wrapping_add(1))
    }

    /// The value of an `event` field for an entity's `sequence`-th event.
    pub const fn numbered(self, sequence: i32) -> i32 {
        self.raw() | (sequence << 8 & COUNTER)
    }
}
