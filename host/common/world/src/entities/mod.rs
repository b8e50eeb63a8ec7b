//! One match's entities: where they were linked, and what that lets them touch and be seen from.

mod filed;
mod grid;
mod hitboxes;
mod moves;
mod order;
mod portals;
mod queries;
mod saved;
mod set;
mod table;
mod visibility;

use std::collections::BTreeMap;

use fragbox_abi::{Contents, EntityNum, MAX_ENTITIES, MAX_HITBOXES};
pub use portals::AreaMask;
pub use set::EntitySet;
pub use table::{EntityMut, EntityRef, EntityTable};
pub use visibility::Viewpoint;

use self::grid::Grid;
use self::hitboxes::Hitboxes;
use self::order::LinkOrder;
use self::portals::Portals;
use self::visibility::Place;
use crate::{Bounds, Map, ModelId};

/// Something that a module asked for and must not. The server takes it as that module's fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WorldError {
    /// An entity's record is at a null address, or not wholly in memory.
    #[error("the entity at {0:#x} is outside the module's memory")]
    OutsideMemory(u64),
    /// An entity's state has a number that is no slot.
    #[error("an entity has the number {0}, and must have one from 0 to 1023")]
    BadNumber(i32),
    /// A name is not `*N`, or the map has no such model.
    #[error("the map has no inline model {0:?}")]
    NoSuchModel(String),
    /// An area's number is too large.
    #[error("the map has no area {0}")]
    NoSuchArea(i32),
    /// A portal's count would go below zero.
    #[error("the portal between areas {0} and {1} was closed more often than it was opened")]
    PortalClosedTwice(u8, u8),
    /// An entity is given too many hitboxes.
    #[error("an entity can have at most {MAX_HITBOXES} hitboxes")]
    TooManyHitboxes,
    /// A hitbox has an infinity or a NaN in it.
    #[error("a hitbox is not finite")]
    HitboxNotFinite,
}

/// Which entities are linked and where, and which area portals are open.
///
/// It is made for one [`Map`], which its methods take as an argument. With another they give wrong answers, but
/// never panic. Its saved form holds only the links, hitboxes and portals, and any value of it is a valid world.
#[derive(Clone, Debug)]
pub struct World {
    linked: EntitySet,
    /// Each entity's bounds when it was last linked, whether or not it still is.
    bounds: Box<[Option<Bounds>; MAX_ENTITIES]>,
    grid: Grid,
    order: LinkOrder,
    /// A player is linked for every command and looked at once a frame, so places are found when they are needed.
    places: Box<[Place; MAX_ENTITIES]>,
    /// The entities whose place does not yet follow from their bounds.
    moved: EntitySet,
    portals: Portals,
    hitboxes: BTreeMap<EntityNum, Hitboxes>,
}

/// An array that is built on the heap, since it may be too large for the stack.
fn boxed<T: Clone, const N: usize>(value: T) -> Box<[T; N]> {
    vec![value; N].try_into().unwrap_or_else(|_| unreachable!("the vector has N items"))
}

impl Default for World {
    /// The world of no map.
    fn default() -> Self {
        Self::spanning(Bounds::point(glam::Vec3::ZERO))
    }
}

impl World {
    /// Nothing linked, and every portal closed.
    pub fn new(map: &Map) -> Self {
        Self::spanning(map.bounds(ModelId::WORLD))
    }

    fn spanning(extent: Bounds) -> Self {
        Self {
            linked: EntitySet::default(),
            bounds: boxed(None),
            grid: Grid::new(extent),
            order: LinkOrder::new(),
            places: boxed(Place::default()),
            moved: EntitySet::default(),
            portals: Portals::default(),
            hitboxes: BTreeMap::new(),
        }
    }

    /// The entities that are linked.
    #[inline]
    pub fn linked(&self) -> &EntitySet {
        &self.linked
    }

    /// Whether an entity is linked.
    #[inline]
    pub fn is_linked(&self, entity: EntityNum) -> bool {
        self.linked.contains(entity)
    }

    /// `trap_LinkEntity`. Writes the entity's `solid`, absolute bounds, `linked` and `link_count`.
    #[doc(alias = "SV_LinkEntity")]
    #[inline]
    pub fn link(&mut self, mut entity: EntityMut) -> Result<(), WorldError> {
        let fields = entity.as_ref();
        let number = fields.number()?;
        let solid = packed_shape(fields);
        let bounds = fields.bounds_to_link();
        entity.mark_linked(solid, bounds);
        self.file(number, bounds);
        Ok(())
    }

    #[inline]
    fn file(&mut self, number: EntityNum, bounds: Bounds) {
        if self.bounds[number.index()].replace(bounds) != Some(bounds) {
            self.grid.file(number, bounds);
            self.moved.insert(number);
        }
        self.order.renew(number);
        self.linked.insert(number);
    }

    /// `trap_UnlinkEntity`. Clears the entity's `linked`.
    #[doc(alias = "SV_UnlinkEntity")]
    #[inline]
    pub fn unlink(&mut self, mut entity: EntityMut) -> Result<(), WorldError> {
        self.unlink_slot(entity.as_ref().number()?);
        entity.mark_unlinked();
        Ok(())
    }

    /// Takes an entity out of the world, and leaves its record alone.
    #[inline]
    pub fn unlink_slot(&mut self, number: EntityNum) {
        self.linked.remove(number);
    }

    /// `trap_SetBrushModel`. Gives the entity the inline model `*N`, its bounds and all contents, and links it.
    #[doc(alias = "SV_SetBrushModel")]
    pub fn set_brush_model(&mut self, map: &Map, mut entity: EntityMut, name: &[u8]) -> Result<(), WorldError> {
        let index = name.strip_prefix(b"*").and_then(|digits| str::from_utf8(digits).ok()?.trim().parse().ok());
        let unknown = || WorldError::NoSuchModel(String::from_utf8_lossy(&name[..name.len().min(64)]).into_owned());
        let model = index.and_then(|index| map.model(index)).ok_or_else(unknown)?;
        entity.set_model(model, map.bounds(model));
        self.link(entity)
    }
}

/// An entity's shape in 24 bits, from which clients predict collisions with it: a byte each for half its width, its
/// depth below its origin and its top plus 32. So to a client every box is square and centred.
#[inline]
fn packed_shape(entity: EntityRef) -> i32 {
    const INLINE_MODEL: i32 = 0xff_ffff;

    if entity.has_inline_model() {
        return INLINE_MODEL;
    }
    if !entity.contents().intersects(Contents::SOLID | Contents::BODY) {
        return 0;
    }
    let Bounds { mins, maxs } = entity.local_bounds();
    let byte = |length: f32| i32::from((length as u8).max(1));
    byte(maxs.x) | byte(-mins.z) << 8 | byte(maxs.z + 32.0) << 16
}
