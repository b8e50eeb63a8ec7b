//! Entities as they lie in a module's memory: unaligned, and holding any bits at all.

use std::mem::offset_of;

use bytemuck::Pod;
use fragbox_abi::{Contents, EntityNum, EntityTraits, SharedEntity};
use glam::Vec3;

use super::WorldError;
use crate::{Bounds, Map, ModelId, Placement};

type Record = [u8; size_of::<SharedEntity>()];

macro_rules! offset {
    ($($field:ident).+) => { offset_of!(SharedEntity, $($field).+) };
}

/// The table that a module gave to `trap_LocateGameData`.
#[derive(Clone, Copy)]
pub struct EntityTable<'a> {
    memory: &'a [u8],
    base: u32,
    stride: u32,
}

impl<'a> EntityTable<'a> {
    /// Nothing is checked until an entity is read.
    #[inline]
    pub fn new(memory: &'a [u8], base: u32, stride: u32) -> Self {
        Self { memory, base, stride }
    }

    /// One slot.
    #[inline]
    pub fn get(self, number: EntityNum) -> Result<EntityRef<'a>, WorldError> {
        EntityRef::at_wide(self.memory, u64::from(self.base) + number.index() as u64 * u64::from(self.stride))
    }
}

/// An entity's record, to be read.
#[derive(Clone, Copy)]
pub struct EntityRef<'a>(&'a Record);

impl<'a> EntityRef<'a> {
    /// The record at an address.
    #[inline]
    pub fn at(memory: &'a [u8], address: u32) -> Result<Self, WorldError> {
        Self::at_wide(memory, address.into())
    }

    #[inline]
    fn at_wide(memory: &'a [u8], address: u64) -> Result<Self, WorldError> {
        let record = start_of(address).and_then(|start| memory.get(start..)?.first_chunk());
        record.map(Self).ok_or_else(|| outside(address))
    }

    #[inline]
    fn read<T: Pod>(self, offset: usize) -> T {
        bytemuck::pod_read_unaligned(&self.0[offset..offset + size_of::<T>()])
    }

    /// The slot that its state claims.
    #[inline]
    pub fn number(self) -> Result<EntityNum, WorldError> {
        let number = self.read(offset!(state.number));
        EntityNum::new(number).ok_or(WorldError::BadNumber(number))
    }

    #[inline]
    pub(super) fn has_inline_model(self) -> bool {
        self.read::<i32>(offset!(shared.brush_model)) != 0
    }

    /// `None` if its shape is a box.
    #[inline]
    pub(super) fn inline_model(self, map: &Map) -> Result<Option<ModelId>, WorldError> {
        if !self.has_inline_model() {
            return Ok(None);
        }
        let index = self.read(offset!(state.model_index));
        map.model(index).map(Some).ok_or_else(|| WorldError::NoSuchModel(format!("*{index}")))
    }

    /// What it is made of, to a trace.
    #[inline]
    pub fn contents(self) -> Contents {
        self.read(offset!(shared.contents))
    }

    /// A door has every contents bit set, so the `TRIGGER` bit alone does not make a trigger: `SOLID` must be clear.
    pub(super) fn is_trigger(self) -> bool {
        self.contents() & (Contents::TRIGGER | Contents::SOLID) == Contents::TRIGGER
    }

    pub(super) fn traits(self) -> EntityTraits {
        self.read(offset!(traits))
    }

    /// Only an inline model has any.
    pub(super) fn forced_contents(self) -> Option<Contents> {
        Some(self.traits().forced_contents).filter(|forced| !forced.is_empty() && self.has_inline_model())
    }

    /// The absolute bounds that linking would give it.
    #[inline]
    pub fn bounds_to_link(self) -> Bounds {
        let (mut bounds, placement) = (self.local_bounds(), self.placement());
        if self.has_inline_model() && placement.angles != Vec3::ZERO {
            bounds = Bounds::default().grown(bounds.mins.abs().max(bounds.maxs.abs()).length());
        }
        // Moves stop short of what they hit, so entities that are that close must still find each other.
        Bounds::new(placement.origin + bounds.mins, placement.origin + bounds.maxs).grown(1.0)
    }

    #[inline]
    pub(super) fn owner(self) -> i32 {
        self.read(offset!(shared.owner))
    }

    #[inline]
    pub(super) fn local_bounds(self) -> Bounds {
        Bounds::new(self.read(offset!(shared.mins)), self.read(offset!(shared.maxs)))
    }

    #[inline]
    pub(super) fn absolute_bounds(self) -> Bounds {
        Bounds::new(self.read(offset!(shared.abs_min)), self.read(offset!(shared.abs_max)))
    }

    #[inline]
    pub(super) fn placement(self) -> Placement {
        Placement {
            origin: self.read(offset!(shared.current_origin)),
            angles: self.read(offset!(shared.current_angles)),
        }
    }
}

impl<'a> From<&'a SharedEntity> for EntityRef<'a> {
    #[inline]
    fn from(entity: &'a SharedEntity) -> Self {
        Self(bytemuck::cast_ref(entity))
    }
}

/// An entity's record, to be written.
pub struct EntityMut<'a>(&'a mut Record);

impl<'a> EntityMut<'a> {
    /// The record at an address.
    #[inline]
    pub fn at(memory: &'a mut [u8], address: u32) -> Result<Self, WorldError> {
        let record = start_of(address.into()).and_then(|start| memory.get_mut(start..)?.first_chunk_mut());
        record.map(Self).ok_or_else(|| outside(address.into()))
    }

    #[inline]
    pub(super) fn as_ref(&self) -> EntityRef<'_> {
        EntityRef(self.0)
    }

    #[inline]
    fn write<T: Pod>(&mut self, offset: usize, value: T) {
        self.0[offset..offset + size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    }

    #[inline]
    pub(super) fn mark_linked(&mut self, solid: i32, bounds: Bounds) {
        let link_count: i32 = self.as_ref().read(offset!(shared.link_count));
        self.write(offset!(state.solid), solid);
        self.write(offset!(shared.linked), 1);
        self.write(offset!(shared.link_count), link_count.wrapping_add(1));
        self.write(offset!(shared.abs_min), bounds.mins);
        self.write(offset!(shared.abs_max), bounds.maxs);
    }

    #[inline]
    pub(super) fn mark_unlinked(&mut self) {
        self.write(offset!(shared.linked), 0);
    }

    pub(super) fn count_hitboxes(&mut self, count: usize) {
        self.write(offset!(traits.hitbox_count), count as i32);
    }

    pub(super) fn set_model(&mut self, model: ModelId, bounds: Bounds) {
        self.write(offset!(state.model_index), model.index() as i32);
        self.write(offset!(shared.brush_model), 1);
        self.write(offset!(shared.mins), bounds.mins);
        self.write(offset!(shared.maxs), bounds.maxs);
        self.write(offset!(shared.contents), Contents::all());
    }
}

impl<'a> From<&'a mut SharedEntity> for EntityMut<'a> {
    #[inline]
    fn from(entity: &'a mut SharedEntity) -> Self {
        Self(bytemuck::cast_mut(entity))
    }
}

#[inline]
fn start_of(address: u64) -> Option<usize> {
    usize::try_from(address).ok().filter(|&start| start != 0)
}

#[cold]
fn outside(address: u64) -> WorldError {
    WorldError::OutsideMemory(address)
}
