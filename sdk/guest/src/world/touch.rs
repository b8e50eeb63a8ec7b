//! Running triggers, which may do anything to the world meanwhile.

use fragbox_abi::{Contents, EntityNum, EntityShared};

use crate::Tables;

/// Links an entity, and then does [`touch_triggers`].
pub fn link_and_touch<G: AsMut<Tables>>(game: &mut G, entity: EntityNum, touch: impl FnMut(&mut G, EntityNum)) {
    game.as_mut().link(entity);
    touch_triggers(game, entity, touch);
}

/// Calls `touch` with each of [`Tables::triggers_touched`], the last linked first.
///
/// `touch` may spawn, move and free anything. A trigger that has gone, or that no longer overlaps when its turn comes,
/// is left out, and so is one that appears meanwhile. It all stops once `entity` is freed, even if another has taken
/// its slot. An entity counts as freed when its record is reset to the default, or when it is left unlinked.
pub fn touch_triggers<G: AsMut<Tables>>(game: &mut G, entity: EntityNum, mut touch: impl FnMut(&mut G, EntityNum)) {
    let tables = game.as_mut();
    let triggers = tables.triggers_touched(entity);
    let triggers: Vec<_> = triggers.into_iter().map(|trigger| Watched::new(tables, trigger)).collect();
    let toucher = Watched::new(tables, entity);
    for trigger in triggers {
        let tables = game.as_mut();
        let Some(own) = toucher.still_there(tables) else { return };
        let is_touched = |other: &EntityShared| {
            other.contents & (Contents::TRIGGER | Contents::SOLID) == Contents::TRIGGER
                && (own.abs_min.cmple(other.abs_max) & other.abs_min.cmple(own.abs_max)).all()
        };
        if trigger.still_there(tables).is_some_and(is_touched) {
            touch(game, trigger.number);
        }
    }
}

/// An entity, as distinct from its slot.
struct Watched {
    number: EntityNum,
    serial: u32,
    was_linked: bool,
}

impl Watched {
    fn new(tables: &mut Tables, number: EntityNum) -> Self {
        Self { number, serial: tables.serial(number), was_linked: tables.is_linked(number) }
    }

    fn still_there<'a>(&self, tables: &'a Tables) -> Option<&'a EntityShared> {
        let record = &tables[self.number];
        let is_there = record.traits.serial == self.serial && (tables.is_linked(self.number) || !self.was_linked);
        is_there.then_some(&record.shared)
    }
}
