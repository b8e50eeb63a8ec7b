//! The ways of travelling a link, and the flags that permit them.

flag_word! {
    /// What a route may use.
    #[doc(alias = "TFL_DEFAULT")]
    TravelFlags {
        INVALID = 0x1;
        WALK = 0x2;
        CROUCH = 0x4;
        BARRIER_JUMP = 0x8;
        JUMP = 0x10;
        LADDER = 0x20;
        LEDGE = 0x80;
        SWIM = 0x100;
        WATER_JUMP = 0x200;
        TELEPORT = 0x400;
        ELEVATOR = 0x800;
        ROCKET_JUMP = 0x1000;
        BFG_JUMP = 0x2000;
        GRAPPLE = 0x4000;
        DOUBLE_JUMP = 0x8000;
        RAMP_JUMP = 0x1_0000;
        STRAFE_JUMP = 0x2_0000;
        JUMP_PAD = 0x4_0000;
        AIR = 0x8_0000;
        WATER = 0x10_0000;
        SLIME = 0x20_0000;
        LAVA = 0x40_0000;
        DO_NOT_ENTER = 0x80_0000;
        BOBBING = 0x100_0000;
        BRIDGE = 0x400_0000;
        NOT_TEAM_1 = 0x800_0000;
        NOT_TEAM_2 = 0x1000_0000;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Travel {
    Walk,
    Crouch,
    BarrierJump,
    Jump,
    Ladder,
    Ledge,
    Swim,
    WaterJump,
    Teleport,
    Elevator,
    RocketJump,
    BfgJump,
    Grapple,
    JumpPad,
    Bobbing,
    /// One for which there is no steering.
    Unknown,
}

/// A link's type as the file and the game have it: a number, and two bits that bar a team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct TravelType(pub u32);

impl TravelType {
    pub const WALK: Self = Self(2);
    pub const SWIM: Self = Self(8);

    fn meaning(self) -> (Travel, TravelFlags) {
        match self.0 & 0xFF_FFFF {
            2 => (Travel::Walk, TravelFlags::WALK),
            3 => (Travel::Crouch, TravelFlags::CROUCH),
            4 => (Travel::BarrierJump, TravelFlags::BARRIER_JUMP),
            5 => (Travel::Jump, TravelFlags::JUMP),
            6 => (Travel::Ladder, TravelFlags::LADDER),
            7 => (Travel::Ledge, TravelFlags::LEDGE),
            8 => (Travel::Swim, TravelFlags::SWIM),
            9 => (Travel::WaterJump, TravelFlags::WATER_JUMP),
            10 => (Travel::Teleport, TravelFlags::TELEPORT),
            11 => (Travel::Elevator, TravelFlags::ELEVATOR),
            12 => (Travel::RocketJump, TravelFlags::ROCKET_JUMP),
            13 => (Travel::BfgJump, TravelFlags::BFG_JUMP),
            14 => (Travel::Grapple, TravelFlags::GRAPPLE),
            15 => (Travel::Unknown, TravelFlags::DOUBLE_JUMP),
            16 => (Travel::Unknown, TravelFlags::RAMP_JUMP),
            17 => (Travel::Unknown, TravelFlags::STRAFE_JUMP),
            18 => (Travel::JumpPad, TravelFlags::JUMP_PAD),
            19 => (Travel::Bobbing, TravelFlags::BOBBING),
            _ => (Travel::Unknown, TravelFlags::INVALID),
        }
    }

    pub fn travel(self) -> Travel {
        self.meaning().0
    }

    /// The flags that a route needs to use it.
    pub fn demands(self) -> TravelFlags {
        let mut flags = self.meaning().1;
        flags.set(TravelFlags::NOT_TEAM_1, self.0 & 1 << 24 != 0);
        flags.set(TravelFlags::NOT_TEAM_2, self.0 & 1 << 25 != 0);
        flags
    }
}

impl Travel {
    /// How long a bot may try before it chooses again.
    pub fn seconds_allowed(self) -> f32 {
        match self {
            Self::Ladder | Self::RocketJump | Self::BfgJump => 6.0,
            Self::Grapple | Self::Unknown => 8.0,
            Self::Elevator | Self::Bobbing | Self::JumpPad => 10.0,
            _ => 5.0,
        }
    }
}
