//! Things to pick up: placing them, and their coming back.

mod dropping;
mod pickup;

pub(crate) use dropping::DROP_LIFETIME;
use fragbox_guest::cvar;
pub use pickup::ItemPickup;

use crate::entity::Spawned;
use crate::prelude::*;

/// Half the side of an item's box.
pub(crate) const ITEM_RADIUS: f32 = 15.0;
/// Items drop to the floor this long after the level starts, when the movers that they may lie on are in place.
const SETTLING_TIME: i32 = 200;

/// Where an item is in its round of being taken and coming back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Stage {
    /// Not yet on the floor.
    #[default]
    Settling,
    Present,
    /// Its entity's `think_at` says when it is back, if ever.
    Away,
}

sparse! {
    /// An item in the world.
    #[derive(Clone, Copy)]
    pub struct LooseItem {
        /// What the map or a player put here.
        pub placed: Item,
        /// What the mod makes of that. The item's timers run whatever this is, so that another mod finds them right.
        pub offered: Option<Item>,
        /// Whether a player dropped it.
        pub dropped: bool,
        stage: Stage,
        tuning: Tuning,
    }
}

/// What the map, or whoever dropped it, has changed about an item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Tuning {
    /// Replaces the quantity.
    count: Option<i32>,
    /// Replaces the seconds until it is back; below zero, it never is.
    wait: Option<f32>,
    /// That time is up to this much more or less.
    random: f32,
    hangs_in_air: bool,
    /// A powerup that is heard only nearby.
    quiet: bool,
}

impl LooseItem {
    /// What a player who touched it now would find.
    pub fn available(&self) -> Option<Item> {
        if self.stage == Stage::Present { self.offered } else { None }
    }
}

impl Game {
    #[doc(alias = "G_SpawnItem")]
    pub(crate) fn spawn_item(&mut self, number: EntityNum, args: &SpawnArgs) -> Spawned {
        let Some(item) = Item::from_classname(args.classname(), self.dialect) else { return Spawned::Unknown };
        if cvar::integer(&format!("disable_{}", item.classname())) != 0 || !self.has_use_for(item) {
            return Spawned::Removed;
        }
        if self.has_full_load_out() && !matches!(item.kind(), ItemKind::Flag(_)) {
            // `g_elimination` can be switched off with a restart, at which clients load nothing.
            if !self.game_type.has_rounds() {
                self.preload_item(item);
            }
            return Spawned::Removed;
        }
        let tuning = Tuning {
            count: args.integer("count").filter(|&count| count != 0).map(|count| count.min(1_000_000)),
            wait: args.number("wait").filter(|&wait| wait != 0.0),
            random: args.number("random").unwrap_or_default(),
            hangs_in_air: args.has_flag(1),
            quiet: args.is_set("noglobalsound"),
        };
        if let ItemKind::Rune(_) = item.kind() {
            self.tables[number].state.generic1 = args.integer("spawnflags").unwrap_or_default();
        }
        self.make_item(number, LooseItem { placed: item, tuning, ..LooseItem::default() });
        self.entities[number].think_at = Some(self.time + SETTLING_TIME);
        Spawned::Kept
    }

    /// baseq3 shows flags in any mode, and baseoa only where they count.
    fn has_use_for(&self, item: Item) -> bool {
        match item.kind() {
            ItemKind::Flag(Team::Free) => self.game_type == GameType::OneFlag,
            ItemKind::Flag(_) => !self.is_openarena() || self.plays_for_flags(),
            ItemKind::Rune(_) if self.game_type == GameType::DoubleDomination => false,
            kind => self.team_arena.allows(kind),
        }
    }

    fn make_item(&mut self, number: EntityNum, item: LooseItem) {
        let entity = &mut self.tables[number];
        entity.state.set_kind(EntityKind::Item);
        entity.state.model_index2 = item.dropped.into();
        entity.shared.mins = Vec3::splat(-ITEM_RADIUS);
        entity.shared.maxs = Vec3::splat(ITEM_RADIUS);
        self.preload_item(item.placed);
        self.show_item(number, LooseItem { offered: self.offer_for(item.placed), ..item });
        if self.hooks.is_in_hook() {
            self.review_items();
        }
    }

    /// What the mods put in an item's place. They are not asked about flags and skulls, which the game modes need.
    fn offer_for(&self, placed: Item) -> Option<Item> {
        let mut offered = Some(placed);
        if !matches!(placed.kind(), ItemKind::Flag(_) | ItemKind::Cube(_)) {
            self.show_mods(|running| offered = offered.and_then(|item| running.item(self, item)));
        }
        offered.filter(|item| item.exists_in(self.dialect))
    }

    /// Stores an item, and makes its entity look and feel the way that it should.
    fn show_item(&mut self, number: EntityNum, item: LooseItem) {
        self.entities[number].kind = Kind::Item(item);
        let shown = item.offered.unwrap_or(item.placed);
        let is_there = item.available().is_some();
        self.preload_item(shown);
        let entity = &mut self.tables[number];
        entity.state.model_index = shown.raw();
        entity.state.set_flag(EntityFlags::NO_DRAW, !is_there);
        entity.shared.sv_flags.set(SvFlags::NO_CLIENT, !is_there);
        entity.shared.contents = if is_there { Contents::TRIGGER } else { Contents::empty() };
        if item.stage != Stage::Settling {
            self.tables.link(number);
        }
    }

    /// The item that an entity is, if it is one.
    pub fn item_at(&self, number: EntityNum) -> Option<LooseItem> {
        match self.entities[number].kind {
            Kind::Item(item) => Some(item),
            _ => None,
        }
    }

    /// Asks the mod again what lies in each item's place. A swap does; a mod may, when its answers have changed.
    pub fn review_items(&mut self) {
        self.outside_hooks(Self::offer_items_afresh);
    }

    fn offer_items_afresh(&mut self) {
        for number in self.entities.matching(|entity| matches!(entity.kind, Kind::Item(_))) {
            let Some(item) = self.item_at(number) else { continue };
            let offered = self.offer_for(item.placed);
            if offered != item.offered {
                self.show_item(number, LooseItem { offered, ..item });
            }
        }
    }

    pub(crate) fn item_think(&mut self, number: EntityNum, item: LooseItem) {
        match item.stage {
            _ if item.dropped => self.discard_item(number, item),
            Stage::Settling => self.settle_item(number, item),
            Stage::Present | Stage::Away => self.respawn_item(number),
        }
    }

    #[doc(alias = "FinishSpawningItem")]
    fn settle_item(&mut self, number: EntityNum, item: LooseItem) {
        let origin = self.origin(number);
        let half = Vec3::splat(ITEM_RADIUS);
        self.tables[number].state.ground_entity = EntityNum::WORLD.raw();
        if !item.tuning.hangs_in_air {
            let trace = self.tables.trace(origin, -half, half, origin - Vec3::Z * 4096.0, number, mask::SOLID);
            if trace.start_solid != 0 {
                log!("{} at {} starts inside a wall, and is removed", item.placed.classname(), origin.as_ivec3());
                return self.free_entity(number);
            }
            self.tables[number].state.ground_entity = trace.entity;
            self.set_origin(number, trace.end_pos);
        }

        let waits_for_a_cue = !self.entities[number].name.is_empty() || self.entities.group_of(number)[0] != number;
        let comes_later = !waits_for_a_cue && matches!(item.placed.kind(), ItemKind::Powerup(_));
        if comes_later {
            let delay = 45.0 + self.rng.signed() * 15.0;
            self.entities[number].think_at = Some(self.after(delay));
        }
        let stage = if waits_for_a_cue || comes_later { Stage::Away } else { Stage::Present };
        self.show_item(number, LooseItem { stage, ..item });
    }

    /// Brings an item back now; of a group, any one of its members.
    #[doc(alias = "RespawnItem")]
    pub fn respawn_item(&mut self, number: EntityNum) {
        let mut group = self.entities.group_of(number);
        group.retain(|&member| self.item_at(member).is_some_and(|item| item.stage != Stage::Settling && !item.dropped));
        let Some(&chosen) = self.rng.pick(&group) else { return };
        let Some(item) = self.item_at(chosen) else { return };
        self.entities[number].think_at = None;
        self.entities[chosen].think_at = None;
        self.show_item(chosen, LooseItem { stage: Stage::Present, ..item });
        self.add_event(chosen, Event::ItemRespawn, 0);
        self.announce_respawn(chosen, item);
        if let Some(offered) = item.offered {
            self.tell_mods(move |running, game| running.item_respawned(game, chosen, offered));
        }
    }

    /// The milliseconds until an item that has been taken is back; `None` if it is there, or waits to be brought back.
    pub fn item_due_in(&self, number: EntityNum) -> Option<i32> {
        self.item_at(number).filter(|item| item.stage == Stage::Away)?;
        Some(self.entities[number].think_at? - self.time)
    }

    fn announce_respawn(&mut self, number: EntityNum, item: LooseItem) {
        let sound = match item.offered.map(Item::kind) {
            Some(ItemKind::Powerup(_)) => "sound/items/poweruprespawn.wav",
            Some(ItemKind::Holdable(Holdable::Kamikaze)) => "sound/items/kamikazerespawn.wav",
            _ => return,
        };
        let event = if item.tuning.quiet { Event::GeneralSound } else { Event::GlobalSound };
        let sound = self.sound_index(sound);
        self.global_event(self.origin(number), event, sound);
    }

    /// Takes an item away until it is respawned.
    pub fn hide_item(&mut self, number: EntityNum) {
        if let Some(item) = self.item_at(number).filter(|item| item.stage != Stage::Settling) {
            self.entities[number].think_at = None;
            self.show_item(number, LooseItem { stage: Stage::Away, ..item });
        }
    }

    pub(crate) fn discard_item(&mut self, number: EntityNum, item: LooseItem) {
        match item.placed.kind() {
            ItemKind::Flag(owner) if item.dropped => self.return_lost_flag(owner),
            // The game cannot go on without a flag, so one at its base stays wherever it has got to.
            ItemKind::Flag(_) => self.tables[number].state.ground_entity = EntityNum::WORLD.raw(),
            _ => self.free_entity(number),
        }
    }
}
