//! What the map's entities mean for getting about: triggers, doors and lifts.

use bytemuck::{Pod, Zeroable};
use fragbox_abi::EntityNum;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The middle of the box.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// The same box, moved.
    pub fn moved(&self, by: Vec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn between(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    /// The room that this shape, given about the origin, takes up between two places.
    pub(crate) fn swept(&self, from: Vec3, to: Vec3) -> Self {
        let path = Self::between(from, to);
        Self { min: path.min + self.min, max: path.max + self.max }
    }

    pub(crate) fn nearest_to(&self, point: Vec3) -> Vec3 {
        point.max(self.min).min(self.max)
    }
}

/// What touching a trigger does to a player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// Wounds or kills.
    Hurt,
    /// Sets the player's velocity.
    Launch(Vec3),
    /// Moves the player to a place, with a velocity.
    Teleport(Vec3, Vec3),
}

/// A volume that acts on players.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trigger {
    /// Its entity, for testing its exact shape.
    pub entity: EntityNum,
    /// Encloses it.
    pub bounds: Bounds,
    /// What it does.
    pub effect: Effect,
}

/// What sets a mover going.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Opener {
    /// Coming near it, or standing on it.
    Approach,
    /// Touching a button or a trigger.
    Touch(Bounds),
    /// Shooting a button, or the mover itself.
    Shoot(EntityNum, Bounds),
    /// Nothing that a bot can do.
    Unknown,
}

/// A door or a lift.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mover {
    /// Its entity.
    pub entity: EntityNum,
    /// Where it is when left alone.
    pub rest: Bounds,
    /// How far it goes from there.
    pub travel: Vec3,
    /// What sets it going.
    pub opener: Opener,
}

impl Mover {
    /// Whether it carries a player upward, as a plat does and as some doors are made to.
    pub(crate) fn is_lift(&self) -> bool {
        let size = self.rest.max - self.rest.min;
        self.travel.z > 40.0 && self.travel.truncate().length() < 1.0 && size.x.min(size.y) >= 40.0
    }

    /// All the room that it passes through.
    pub(crate) fn shaft(&self) -> Bounds {
        self.rest.union(&self.rest.moved(self.travel))
    }
}

/// How a mover, given by its number, can be in a player's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gate {
    /// While it is at rest.
    Door(u8),
    /// While it is not.
    Lift(u8),
}

/// The parts of a map that traces do not tell of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Jump pads, teleporters and whatever hurts.
    pub triggers: Vec<Trigger>,
    /// Doors and lifts.
    pub movers: Vec<Mover>,
    /// Spawn points and items, from which the graph grows and between which idle bots roam.
    pub landmarks: Vec<Vec3>,
    /// In units a second squared.
    pub gravity: f32,
}

impl Layout {
    /// The movers with their numbers. Any past the first 256 are left out.
    pub(crate) fn numbered_movers(&self) -> impl Iterator<Item = (u8, &Mover)> {
        (0..=u8::MAX).zip(&self.movers)
    }

    pub(crate) fn mover(&self, number: u8) -> &Mover {
        &self.movers[usize::from(number)]
    }

    pub(crate) fn effect(&self, trigger: u8) -> Effect {
        self.triggers[usize::from(trigger)].effect
    }

    /// The door or lift that can be in the way of a player who needs this room.
    pub(crate) fn gate_in(&self, room: &Bounds) -> Option<Gate> {
        let door = self.numbered_movers().find(|(_, mover)| mover.rest.overlaps(room));
        let lift = || self.numbered_movers().find(|(_, mover)| mover.is_lift() && mover.shaft().overlaps(room));
        door.map(|(number, _)| Gate::Door(number)).or_else(|| lift().map(|(number, _)| Gate::Lift(number)))
    }
}
