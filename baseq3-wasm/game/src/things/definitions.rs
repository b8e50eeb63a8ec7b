//! Describing a weapon, an item or a means of death of a mod's own.

use baseq3_rules::things::{ThingNum, key};

use super::Role;
use crate::prelude::*;

/// A [`NewWeapon`], a [`NewItem`] or a [`NewMeans`], for [`Game::preload`].
pub trait NewThing {
    #[doc(hidden)]
    fn register(&self, game: &mut Game) -> Option<ThingNum>;
}

/// A weapon of a mod's own. At first it is a copy of its stand-in under another name.
///
/// It fires as its stand-in does, with its own numbers. To fire something else, do that in [`Mod::before_fire`] if
/// [`Game::holds`] it, and deny the shot. A client that lacks one of its files uses the stand-in's.
///
/// ```ignore
/// const FLAK: NewWeapon = NewWeapon::new("weapon_flak", "Flak Cannon", Weapon::Plasmagun)
///     .stats(|stats| (stats.refire, stats.pellets, stats.spread) = (900, 8, 700.0))
///     .model("models/flak/flak.md3");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewWeapon {
    /// The class of its pickups, and its name in the log. No other new thing may have it.
    pub class: &'static str,
    name: &'static str,
    stand_in: Weapon,
    stats: fn(&mut WeaponStats),
    means: Option<&'static NewMeans>,
    model: &'static str,
    missile: &'static str,
    icon: &'static str,
    sound: &'static str,
}

impl NewWeapon {
    /// A stock client sees `stand_in`, which is one from the gauntlet to the BFG.
    pub const fn new(class: &'static str, name: &'static str, stand_in: Weapon) -> Self {
        let is_in_every_dialect = Weapon::Gauntlet.raw() <= stand_in.raw() && stand_in.raw() <= Weapon::Bfg.raw();
        assert!(is_in_every_dialect, "a weapon's stand-in is one from the gauntlet to the BFG");
        Self { class, name, stand_in, stats: |_| {}, means: None, model: "", missile: "", icon: "", sound: "" }
    }

    /// Changes its numbers, which start as Quake III's for the stand-in. It is raised and lowered in the stand-in's
    /// times, whatever these say. A stock client predicts the stand-in's `refire`.
    pub const fn stats(self, stats: fn(&mut WeaponStats)) -> Self {
        Self { stats, ..self }
    }

    /// With a means of death of its own. Without one, our client's obituaries give the weapon's name.
    pub const fn kills_by(self, means: &'static NewMeans) -> Self {
        Self { means: Some(means), ..self }
    }

    /// Its model file, in the hand and on the floor. Beside `NAME.md3` may be `NAME_flash.md3`, `NAME_barrel.md3` and
    /// `NAME_hand.md3`, as for a stock weapon.
    pub const fn model(self, model: &'static str) -> Self {
        Self { model, ..self }
    }

    /// The model file of its missile.
    pub const fn missile(self, missile: &'static str) -> Self {
        Self { missile, ..self }
    }

    /// Its picture on the HUD and in obituaries, without an extension.
    pub const fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    /// The sound file of a shot.
    pub const fn sound(self, sound: &'static str) -> Self {
        Self { sound, ..self }
    }

    /// A pickup that gives it with some rounds, to whoever touches it.
    pub fn at(&self, origin: Vec3, rounds: i32) -> Blueprint {
        Blueprint::weapon_pickup(self, origin, rounds)
    }
}

impl NewThing for NewWeapon {
    fn register(&self, game: &mut Game) -> Option<ThingNum> {
        let mut table = Box::<Weapons>::default();
        (self.stats)(&mut table[self.stand_in]);
        let faults = table.limit();
        let keys = [
            (key::NAME, self.name),
            (key::SLOT, &self.stand_in.raw().to_string()),
            (key::STATS, &table.to_text(GameType::FreeForAll)),
            (key::MODEL, self.model),
            (key::MISSILE, self.missile),
            (key::ICON, self.icon),
            (key::SOUND, self.sound),
        ];
        for fault in faults {
            game.warn_once(format!("in {}, {fault}", self.class));
        }
        let means = self.means.and_then(|means| means.register(game));
        game.preload_weapon(self.stand_in);
        game.add_thing(self.class, Role::Weapon { slot: self.stand_in, table, means }, &keys)
    }
}

/// Something to pick up, of a mod's own. What that does is for the mod to say, in [`Mod::entity_touched`].
///
/// ```ignore
/// const SOUL: NewItem = NewItem::new("item_soul", "Soul", Item::SmallHealth).model("models/soul.md3");
/// game.spawn(SOUL.at(origin).lifetime(20_000));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewItem {
    /// The class of its entities, and its name in the log. No other new thing may have it.
    pub class: &'static str,
    name: &'static str,
    stand_in: Item,
    model: &'static str,
    icon: &'static str,
    sound: &'static str,
}

impl NewItem {
    /// A stock client sees `stand_in`, and bots want it as much as they want that. It is one of Quake III's items
    /// other than a weapon or a flag.
    pub const fn new(class: &'static str, name: &'static str, stand_in: Item) -> Self {
        let is_plain = !matches!(stand_in.kind(), ItemKind::Weapon(_) | ItemKind::Flag(_));
        assert!(
            is_plain && stand_in.exists_in(Dialect::Baseq3),
            "an item's stand-in is Quake III's, and no weapon or flag"
        );
        Self { class, name, stand_in, model: "", icon: "", sound: "" }
    }

    /// Its model file.
    pub const fn model(self, model: &'static str) -> Self {
        Self { model, ..self }
    }

    /// Its picture on the HUD, without an extension.
    pub const fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    /// The sound file of picking it up.
    pub const fn sound(self, sound: &'static str) -> Self {
        Self { sound, ..self }
    }

    /// One that lies at a place until [`Game::pick_up`] takes it.
    pub fn at(&self, origin: Vec3) -> Blueprint {
        Blueprint::item_pickup(self, origin)
    }
}

impl NewThing for NewItem {
    fn register(&self, game: &mut Game) -> Option<ThingNum> {
        let keys = [(key::NAME, self.name), (key::MODEL, self.model), (key::ICON, self.icon), (key::SOUND, self.sound)];
        game.preload_item(self.stand_in);
        game.add_thing(self.class, Role::Item(self.stand_in), &keys)
    }
}

/// A means of death of a mod's own, for [`Game::by_means`], [`NewWeapon::kills_by`] and [`Breed::kills_by`].
///
/// ```ignore
/// const FROST: NewMeans = NewMeans::new("MOD_FROST", MeansOfDeath::Plasma).obituary("was frozen by", "froze");
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewMeans {
    /// Its name in the log's `Kill:` lines. No other new thing may have it.
    pub class: &'static str,
    stand_in: MeansOfDeath,
    deed: &'static str,
    accident: &'static str,
    icon: &'static str,
    sound: &'static str,
}

impl NewMeans {
    /// A stock client's obituary tells of `stand_in`, and that is the [`Hit::means`] that hooks see.
    pub const fn new(class: &'static str, stand_in: MeansOfDeath) -> Self {
        Self { class, stand_in, deed: "", accident: "", icon: "", sound: "" }
    }

    /// The words in "Ann `deed` Bob", and in "Ann `accident`" when nobody else is to blame.
    pub const fn obituary(self, deed: &'static str, accident: &'static str) -> Self {
        Self { deed, accident, ..self }
    }

    /// Its picture in obituaries, without an extension.
    pub const fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    /// A sound file that is played where a player dies of it.
    pub const fn sound(self, sound: &'static str) -> Self {
        Self { sound, ..self }
    }
}

impl NewThing for NewMeans {
    fn register(&self, game: &mut Game) -> Option<ThingNum> {
        let keys = [
            (key::NAME, self.class),
            (key::DEED, self.deed),
            (key::ACCIDENT, self.accident),
            (key::ICON, self.icon),
            (key::SOUND, self.sound),
        ];
        game.add_thing(self.class, Role::Means(self.stand_in), &keys)
    }
}
