//! The entities and players that the host reads in place, and the queries that depend on them.

mod saved;

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ops::{Index, IndexMut};

use fragbox_abi::{ClientNum, Contents, EntityNum, MAX_CLIENTS, MAX_ENTITIES, PlayerState, SharedEntity, Trace, Vec3};

use crate::sys::{self, SharedArena};
use crate::text::CText;

/// What module and host share: a [`SharedEntity`] for each [`EntityNum`] and a [`PlayerState`] for each [`ClientNum`].
/// Index it with either. Everything starts as zero.
///
/// Keep one in the module's state. The host reads it for snapshots and queries, and writes to it only between calls
/// and in the methods that take `&mut self`. A vector that is not finite is a fault in any query.
pub struct Tables {
    arena: SharedArena,
    /// One more than the highest entity that the host has had to know of, or than the last client.
    count: Cell<usize>,
    located: Cell<bool>,
    last_serial: u32,
}

impl Default for Tables {
    fn default() -> Self {
        Self { arena: sys::new_arena(), count: MAX_CLIENTS.into(), located: false.into(), last_serial: 0 }
    }
}

impl Tables {
    /// Every entity.
    #[inline]
    pub fn entities(&self) -> &[SharedEntity; MAX_ENTITIES] {
        // SAFETY: only this value hands out references to the arena, and the host writes only while none is live.
        unsafe { &(*self.arena.get()).entities }
    }

    /// Every player.
    #[inline]
    pub fn players(&self) -> &[PlayerState; MAX_CLIENTS] {
        // SAFETY: as in `entities`.
        unsafe { &(*self.arena.get()).players }
    }

    /// Every entity and every player, to change.
    #[inline]
    pub fn split_mut(&mut self) -> (&mut [SharedEntity; MAX_ENTITIES], &mut [PlayerState; MAX_CLIENTS]) {
        let arena = self.arena.get();
        // SAFETY: as in `entities`, and `self` is borrowed uniquely.
        unsafe { (&mut (*arena).entities, &mut (*arena).players) }
    }

    /// A client's entity and its player, to change.
    #[inline]
    pub fn client_mut(&mut self, client: ClientNum) -> (&mut SharedEntity, &mut PlayerState) {
        let (entities, players) = self.split_mut();
        (&mut entities[client.index()], &mut players[client.index()])
    }

    /// Tells the host where the tables are.
    pub(crate) fn locate(&self) {
        sys::pin(&self.arena);
        self.located.set(true);
        let arena = self.arena.get();
        // SAFETY: the arena is pinned, and the count and strides describe it.
        unsafe {
            sys::locate_game_data(
                (&raw mut (*arena).entities).cast(),
                self.count.get() as i32,
                size_of::<SharedEntity>() as i32,
                (&raw mut (*arena).players).cast(),
                size_of::<PlayerState>() as i32,
            );
        }
    }

    #[inline]
    fn address(&self, entity: EntityNum) -> *mut SharedEntity {
        // SAFETY: the index is in range, and no reference is made.
        unsafe { &raw mut (*self.arena.get()).entities[entity.index()] }
    }

    /// Tells the host where the tables are, if it does not know yet or if `entity` is beyond the count that it was
    /// given.
    #[inline]
    pub(crate) fn reveal(&self, entity: EntityNum) {
        if !self.located.get() || entity.index() >= self.count.get() {
            self.count.update(|count| count.max(entity.index() + 1));
            self.locate();
        }
    }

    /// A number that an entity keeps until its record is reset, and that no other has.
    pub(crate) fn serial(&mut self, entity: EntityNum) -> u32 {
        if self[entity].traits.serial == 0 {
            self.last_serial = self.last_serial.checked_add(1).unwrap_or(1);
            self[entity].traits.serial = self.last_serial;
        }
        self[entity].traits.serial
    }

    /// The address of an entity that the host is to file under its own number, and to include in snapshots.
    #[inline]
    pub(crate) fn introduce(&mut self, entity: EntityNum) -> *mut SharedEntity {
        self.reveal(entity);
        self[entity].state.number = entity.raw();
        self.address(entity)
    }

    /// Puts an entity into the world, or moves it there, so that it collides and is sent to clients. Call it after
    /// changing its origin, angles, box or contents.
    pub fn link(&mut self, entity: EntityNum) {
        // SAFETY: the address is in the tables, which are borrowed uniquely.
        unsafe { sys::link_entity(self.introduce(entity)) }
    }

    /// Takes an entity out of the world, if it is in it.
    pub fn unlink(&mut self, entity: EntityNum) {
        // SAFETY: as in `link`.
        unsafe { sys::unlink_entity(self.introduce(entity)) }
    }

    /// Whether an entity is in the world.
    #[inline]
    pub fn is_linked(&self, entity: EntityNum) -> bool {
        self[entity].shared.linked != 0
    }

    /// Gives an entity the shape of the map's inline model `*N`, makes it of all contents, and links it. Any other name
    /// is a fault.
    pub fn set_brush_model(&mut self, entity: EntityNum, model: &str) {
        // SAFETY: as in `link`, and a text.
        unsafe { sys::set_brush_model(self.introduce(entity), CText::new(model).as_ptr()) }
    }

    /// Opens or closes the area portal in which a door was last linked. Closing more often than opening is a fault.
    pub fn adjust_area_portal(&mut self, door: EntityNum, open: bool) {
        // SAFETY: as in `link`.
        unsafe { sys::adjust_area_portal(self.introduce(door), open.into()) }
    }

    /// Sweeps the box from `mins` to `maxs` through the world and the linked entities, until it meets `mask`. It passes
    /// through `pass`, what `pass` owns, and what has the same owner.
    #[inline]
    pub fn trace(&self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, pass: EntityNum, mask: Contents) -> Trace {
        let mut trace = Trace::default();
        // SAFETY: the pointers are to live values.
        unsafe { sys::trace(&mut trace, &start, &mins, &maxs, &end, pass.raw(), mask.bits()) };
        trace
    }

    /// As [`Tables::trace`], with a point.
    #[inline]
    pub fn trace_line(&self, start: Vec3, end: Vec3, pass: EntityNum, mask: Contents) -> Trace {
        self.trace(start, Vec3::ZERO, Vec3::ZERO, end, pass, mask)
    }

    /// The contents of the world, and of every entity but `pass`, at a point.
    #[inline]
    pub fn point_contents(&self, point: Vec3, pass: EntityNum) -> Contents {
        // SAFETY: the pointer is to a live value.
        Contents::from_bits_retain(unsafe { sys::point_contents(&point, pass.raw()) } as u32)
    }

    /// The linked entities whose bounds touch a box, whatever their contents.
    pub fn entities_in_box(&self, mins: Vec3, maxs: Vec3) -> Vec<EntityNum> {
        let mut numbers = [MaybeUninit::<i32>::uninit(); MAX_ENTITIES];
        // SAFETY: the pointers are to live values, the capacity is the array's, and the host fills what it counts.
        let found = unsafe {
            let count = sys::entities_in_box(&mins, &maxs, numbers.as_mut_ptr().cast(), MAX_ENTITIES as i32);
            numbers[..count as usize].assume_init_ref()
        };
        found.iter().copied().filter_map(EntityNum::new).collect()
    }

    /// Whether a box in the world touches an entity's exact shape.
    pub fn touches(&self, mins: Vec3, maxs: Vec3, entity: EntityNum) -> bool {
        // SAFETY: the pointers are to live values, and the host only reads the entity.
        unsafe { sys::entity_contact(&mins, &maxs, self.address(entity)) != 0 }
    }
}

impl AsMut<Self> for Tables {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Index<EntityNum> for Tables {
    type Output = SharedEntity;

    #[inline]
    fn index(&self, entity: EntityNum) -> &SharedEntity {
        &self.entities()[entity.index()]
    }
}

impl IndexMut<EntityNum> for Tables {
    #[inline]
    fn index_mut(&mut self, entity: EntityNum) -> &mut SharedEntity {
        &mut self.split_mut().0[entity.index()]
    }
}

impl Index<ClientNum> for Tables {
    type Output = PlayerState;

    #[inline]
    fn index(&self, client: ClientNum) -> &PlayerState {
        &self.players()[client.index()]
    }
}

impl IndexMut<ClientNum> for Tables {
    #[inline]
    fn index_mut(&mut self, client: ClientNum) -> &mut PlayerState {
        &mut self.split_mut().1[client.index()]
    }
}
