//! The queries that take in entities.

use fragbox_abi::{Contents, EntityMarks, EntityNum, Hitbox, Impact, Move, MoveFlags, Vec3};

use super::Medium;
use crate::{Tables, sys};

pub(super) fn sweep(movement: &Move) -> Impact {
    let mut impact = Impact::default();
    // SAFETY: the pointers are to live values.
    unsafe { sys::sweep_move(&mut impact, movement) };
    impact
}

/// Asks a trap that fills a list as far as there is room, and gives the whole length.
fn list<T: Clone + Default>(mut ask: impl FnMut(*mut T, i32) -> i32) -> Vec<T> {
    const USUAL_LENGTH: usize = 16;

    let mut items = vec![T::default(); USUAL_LENGTH];
    let length = ask(items.as_mut_ptr(), USUAL_LENGTH as i32);
    items.resize(length as usize, T::default());
    if items.len() > USUAL_LENGTH {
        ask(items.as_mut_ptr(), length);
    }
    items
}

fn entities(ask: impl FnMut(*mut i32, i32) -> i32) -> Vec<EntityNum> {
    list(ask).into_iter().filter_map(EntityNum::new).collect()
}

/// The queries of [`world`](crate::world).
impl Tables {
    /// The low and high corners that linking would give an entity now, from its origin, box and angles. Until it is
    /// linked again, its `abs_min` and `abs_max` stay as they were.
    pub fn bounds(&self, entity: EntityNum) -> (Vec3, Vec3) {
        let (mut mins, mut maxs) = (Vec3::ZERO, Vec3::ZERO);
        self.reveal(entity);
        // SAFETY: the pointers are to live values.
        unsafe { sys::entity_bounds(entity.raw(), &mut mins, &mut maxs) };
        (mins, maxs)
    }

    /// The open leaves of the map that an entity touched when it was last linked, by their numbers in the map's file.
    /// Unlinking keeps them. At most 128 are listed.
    pub fn leaves(&self, entity: EntityNum) -> Vec<u32> {
        // SAFETY: the buffer and its capacity belong together.
        list(|out: *mut u32, capacity| unsafe { sys::entity_leaves(entity.raw(), out.cast(), capacity) })
    }

    /// The entities that are linked where a box lies, in the order that they were linked.
    pub fn near(&self, mins: Vec3, maxs: Vec3) -> Vec<EntityNum> {
        // SAFETY: the pointers are to live values, and the buffer and its capacity belong together.
        entities(|out, capacity| unsafe { sys::entities_near(&mins, &maxs, out, capacity) })
    }

    /// The linked triggers whose bounds overlap those of an entity's last link, the last linked first. A trigger is an
    /// entity whose contents have `TRIGGER` and not `SOLID`.
    pub fn triggers_touched(&self, entity: EntityNum) -> Vec<EntityNum> {
        // SAFETY: the buffer and its capacity belong together.
        entities(|out, capacity| unsafe { sys::triggers_touched(entity.raw(), out, capacity) })
    }

    /// Moves a box until the first thing in its way. Of two that are met at once, the map counts before an entity, and
    /// an entity before one that was linked later.
    pub fn sweep(&self, movement: &Move) -> Impact {
        self.reveal_for(movement);
        sweep(movement)
    }

    /// Moves a box through the entities in its way. Gives where the map stops it, and the chain of entities that it
    /// has met or started in by then, nearest first.
    pub fn sweep_through(&self, movement: &Move) -> (Impact, Vec<Impact>) {
        self.reveal_for(movement);
        let mut end = Impact::default();
        // SAFETY: the pointers are to live values, and the buffer and its capacity belong together.
        let chain = list(|out, capacity| unsafe { sys::move_chain(&mut end, movement, out, capacity) });
        (end, chain)
    }

    /// The host looks no further into the tables than it has been told to.
    fn reveal_for(&self, movement: &Move) {
        let is_findable = |&entity: &EntityNum| self[entity].traits.marks.contains(EntityMarks::FINDABLE);
        let last = movement.flags.contains(MoveFlags::EVERYTHING).then(|| EntityNum::all().rfind(is_findable));
        self.reveal(last.flatten().unwrap_or(FIRST));
    }

    /// Gives an entity up to [`MAX_HITBOXES`](super::MAX_HITBOXES) parts for [`Move::hitboxes`] to hit, in place of
    /// those that it had; more is a fault. They follow its origin and its angles, and may stick out of its box.
    pub fn set_hitboxes(&mut self, entity: EntityNum, hitboxes: &[Hitbox]) {
        let count = hitboxes.len().try_into().unwrap_or(i32::MAX);
        // SAFETY: the address is in the tables, which are borrowed uniquely, and the slice has that many.
        unsafe { sys::set_hitboxes(self.introduce(entity), count, hitboxes.as_ptr()) }
    }

    /// The contents at a point of the map and of the linked inline models, triggers apart. A model with
    /// [forced contents](super::EntityTraits::forced_contents) gives those wherever it has any.
    pub fn contents_all(&self, point: Vec3) -> Contents {
        // SAFETY: the pointer is to a live value.
        Contents::from_bits_retain(unsafe { sys::all_contents(&point) } as u32)
    }

    /// What a point is in, by [`Tables::contents_all`].
    pub fn medium(&self, point: Vec3) -> Medium {
        self.contents_all(point).into()
    }

    /// What a box from `mins` to `maxs` at `origin` is in: the map's contents at `origin`, and for each linked inline
    /// model that the box overlaps, apart from triggers and `pass`, its forced contents or else `SOLID`.
    pub fn box_contents(&self, origin: Vec3, mins: Vec3, maxs: Vec3, pass: EntityNum) -> Contents {
        // SAFETY: the pointers are to live values.
        Contents::from_bits_retain(unsafe { sys::box_contents(&origin, &mins, &maxs, pass.raw()) } as u32)
    }

    /// What an entity's box, where it stands, is inside of: [`EntityNum::WORLD`] or another entity. A trigger or an
    /// entity with no contents can be stuck only in the map and in inline models.
    pub fn stuck(&self, entity: EntityNum) -> Option<EntityNum> {
        self.reveal(entity);
        // SAFETY: it takes no pointer.
        EntityNum::new(unsafe { sys::entity_stuck(entity.raw()) }).filter(|&inside| inside != EntityNum::NONE)
    }
}

const FIRST: EntityNum = EntityNum::new(0).unwrap();
