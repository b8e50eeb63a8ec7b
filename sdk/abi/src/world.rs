//! The questions and answers of the world queries that fragbox adds to Quake III's.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Contents, EntityNum, Trace};

/// The most hitboxes that one entity can have.
pub const MAX_HITBOXES: usize = 64;

flag_word! {
    /// What a [`Move`] is tested against. The numbers are those of FTE's `MOVE_` bits.
    MoveFlags {
        /// Of the entities, only those with an inline model.
        NO_MONSTERS = 0x1;
        /// Monsters are met by a box 30 units a side, in place of the move's own.
        MISSILE = 0x2;
        /// Both of the above together mean no entity at all.
        WORLD_ONLY = 0x3;
        /// An entity that has hitboxes is hit on those, and not on its own shape.
        HITBOXES = 0x4;
        /// Linked triggers that are findable too.
        TRIGGERS = 0x10;
        /// Every findable entity too, linked or not, whatever it is made of.
        EVERYTHING = 0x20;
        /// The entity `other` alone, linked or not, whatever it is made of.
        OTHER_ONLY = 0x100;
        /// The hull is chosen by the box's size, even if the mover names one.
        IGNORE_HULL = 0x8000_0000;
    }
}

flag_word! {
    /// How a [`Move`] treats an entity.
    EntityMarks {
        /// A missile meets it with a larger box, and its own moves stop at monster clips.
        MONSTER = 0x1;
        /// Moves that ask for it hit this entity although it is a trigger, is not solid or is not linked.
        FINDABLE = 0x2;
    }
}

numbered! {
    /// One of the copies of a Quake map's shape, each made for a box of one size.
    Hull {
        /// For a point. It alone has liquids.
        Point = 0,
        /// For a box 32 wide and 56 high; in a Half-Life map, 72 high.
        Player = 1,
        /// For a box 64 wide and 88 high; in a Half-Life map, 64 high.
        Large = 2,
        /// For a box 32 wide and 36 high. Only Half-Life maps have it.
        Crouching = 3,
    }
}

/// What only fragbox's own queries read of an entity. All zero is an ordinary entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct EntityTraits {
    /// Whether it is a monster, and whether it is findable.
    pub marks: EntityMarks,
    /// Unless empty, what all of its inline model is made of: water, say, for a door that floods a room.
    pub forced_contents: Contents,
    /// Unless empty, what stops those of its moves that give no mask.
    pub hit_mask: Contents,
    /// Unless 0, one more than the [`Hull`] that its moves go through.
    pub hull: i32,
    /// How many hitboxes it has. The host writes it; setting it to 0 takes them away.
    pub hitbox_count: i32,
    /// The module's own: it tells this entity from the next in the same slot while triggers are being touched.
    #[serde(skip)]
    pub serial: u32,
}

impl EntityTraits {
    /// The hull that its moves go through on a Quake map, if it names one.
    pub const fn forced_hull(&self) -> Option<Hull> {
        Hull::new(self.hull.wrapping_sub(1))
    }

    /// Makes its moves go through one hull whatever their size, or with `None` by their size again.
    pub fn force_hull(&mut self, hull: Option<Hull>) {
        self.hull = hull.map_or(0, |hull| hull as i32 + 1);
    }
}

/// One part of an entity that can be hit: a box that moves and turns with the entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Hitbox {
    /// The low corner, from its joint.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Its joint, from the entity's origin.
    pub origin: Vec3,
    /// How it is turned about its joint: pitch, yaw and roll, in degrees.
    pub angles: Vec3,
}

impl Hitbox {
    /// A box between two corners that are measured from the entity's origin.
    pub const fn new(mins: Vec3, maxs: Vec3) -> Self {
        Self { mins, maxs, origin: Vec3::ZERO, angles: Vec3::ZERO }
    }
}

/// A box that moves in a straight line, and what may stop it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct Move {
    /// Where the box's origin starts.
    pub start: Vec3,
    /// The low corner of the box, from its origin.
    pub mins: Vec3,
    /// The high corner.
    pub maxs: Vec3,
    /// Where its origin would end.
    pub end: Vec3,
    /// The entity that moves; 1023 for none.
    pub mover: i32,
    /// The entity for [`MoveFlags::OTHER_ONLY`].
    pub other: i32,
    /// What stops it. If empty, that follows from the mover.
    pub mask: Contents,
    /// What it is tested against.
    pub flags: MoveFlags,
}

impl Move {
    /// A point's move, against the map and every solid entity.
    pub const fn line(start: Vec3, end: Vec3) -> Self {
        Self::of_box(start, Vec3::ZERO, Vec3::ZERO, end)
    }

    /// The same for a box from `mins` to `maxs`.
    pub const fn of_box(start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3) -> Self {
        let nobody = EntityNum::NONE.raw();
        Self {
            start,
            mins,
            maxs,
            end,
            mover: nobody,
            other: nobody,
            mask: Contents::empty(),
            flags: MoveFlags::empty(),
        }
    }

    /// Names the mover. The move passes through it, what it owns and what has the same owner, and takes its mask and
    /// its hull from it.
    pub const fn by(self, mover: EntityNum) -> Self {
        Self { mover: mover.raw(), ..self }
    }

    /// Says what stops it.
    ///
    /// Without this, the mover's [`hit_mask`](EntityTraits::hit_mask) does. Without that too, `SOLID` and `BODY` do,
    /// and also `MONSTER_CLIP` for a monster, or `PLAYER_CLIP` for any other box that is not a trigger's or a corpse's.
    pub const fn stopped_by(self, mask: Contents) -> Self {
        Self { mask, ..self }
    }

    const fn with(self, flags: MoveFlags) -> Self {
        Self { flags: self.flags.union(flags), ..self }
    }

    const fn of_kind(self, kind: MoveFlags) -> Self {
        Self { flags: self.flags.difference(MoveFlags::WORLD_ONLY).union(kind), ..self }
    }

    /// Only the map and inline models, such as doors, stop it. Replaces `missile` and `world_only`.
    pub const fn no_monsters(self) -> Self {
        self.of_kind(MoveFlags::NO_MONSTERS)
    }

    /// It meets [monsters](EntityMarks::MONSTER) as a box 30 units a side, and all else as it is. Replaces
    /// `no_monsters` and `world_only`.
    pub const fn missile(self) -> Self {
        self.of_kind(MoveFlags::MISSILE)
    }

    /// No entity stops it. Replaces `no_monsters` and `missile`.
    pub const fn world_only(self) -> Self {
        self.of_kind(MoveFlags::WORLD_ONLY)
    }

    /// It hits an entity that has [`Hitbox`]es on those, and not on its own shape.
    pub const fn hitboxes(self) -> Self {
        self.with(MoveFlags::HITBOXES)
    }

    /// Linked triggers that are [findable](EntityMarks::FINDABLE) stop it too.
    pub const fn triggers(self) -> Self {
        self.with(MoveFlags::TRIGGERS)
    }

    /// Every [findable](EntityMarks::FINDABLE) entity stops it too, linked or not, whatever it is made of.
    pub const fn everything(self) -> Self {
        self.with(MoveFlags::EVERYTHING)
    }

    /// Only one entity stops it, linked or not, whatever it is made of. The map does not.
    pub const fn only(self, other: EntityNum) -> Self {
        Self { other: other.raw(), ..self.with(MoveFlags::OTHER_ONLY) }
    }

    /// On a Quake map its hull is chosen by its size, even if the mover [forces one](EntityTraits::force_hull).
    pub const fn ignoring_hull(self) -> Self {
        self.with(MoveFlags::IGNORE_HULL)
    }
}

/// What a [`Move`] ran into.
///
/// What it starts inside does not stop it, even if it never gets out: that sets `start_solid` or `all_solid`, and
/// whatever it meets later still does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Impact {
    /// Where it stopped, and on what.
    pub trace: Trace,
    /// Which of the entity's hitboxes stopped it; -1 for none.
    pub hitbox_index: i32,
    /// The first thing that it was found to start inside: 1022 for the map, 1023 for nothing.
    pub start_entity: i32,
}

impl Impact {
    /// What stopped it, which is [`EntityNum::WORLD`] for the map.
    pub fn entity(&self) -> Option<EntityNum> {
        EntityNum::new(self.trace.entity).filter(|&entity| entity != EntityNum::NONE)
    }

    /// The place, in that entity's list, of the hitbox that stopped it.
    pub fn hitbox(&self) -> Option<usize> {
        self.hitbox_index.try_into().ok()
    }

    /// What it started inside, which is [`EntityNum::WORLD`] for the map.
    pub fn started_in(&self) -> Option<EntityNum> {
        EntityNum::new(self.start_entity).filter(|&entity| entity != EntityNum::NONE)
    }
}
