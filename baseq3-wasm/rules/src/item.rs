//! The table of items, whose indexes the cgame has compiled in.

use crate::{Dialect, Holdable, Powerup, Team, Weapon};

/// What picking an item up does.
#[doc(alias = "itemType_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// Gives the weapon, and ammunition for it.
    Weapon(Weapon),
    /// Gives ammunition.
    Ammo(Weapon),
    /// Gives armor.
    Armor,
    /// Gives health.
    Health,
    /// Gives a powerup for a time.
    Powerup(Powerup),
    /// Is kept until used.
    Holdable(Holdable),
    /// Gives a powerup until death.
    Rune(Powerup),
    /// A team's flag; the neutral one is [`Team::Free`]'s.
    Flag(Team),
    /// The skull of a member of this team, in harvester.
    Cube(Team),
}

#[doc(alias = "gitem_t")]
struct Row {
    classname: &'static str,
    name: &'static str,
    kind: ItemKind,
    quantity: i32,
}

macro_rules! items {
    ($($item:ident = $index:literal, $classname:literal, $name:literal, $kind:ident$(($of:path))?, $quantity:literal;)*) => {
        numbered! {
            /// Something to pick up. Its number is the `model_index` of its entity.
            Item { $($item = $index,)* }
        }

        const ROWS: &[Row] = &[
            $(Row { classname: $classname, name: $name, kind: ItemKind::$kind$(($of))?, quantity: $quantity },)*
        ];
    };
}

items! {
    ArmorShard = 1, "item_armor_shard", "Armor Shard", Armor, 5;
    Armor = 2, "item_armor_combat", "Armor", Armor, 50;
    HeavyArmor = 3, "item_armor_body", "Heavy Armor", Armor, 100;
    SmallHealth = 4, "item_health_small", "5 Health", Health, 5;
    Health = 5, "item_health", "25 Health", Health, 25;
    LargeHealth = 6, "item_health_large", "50 Health", Health, 50;
    MegaHealth = 7, "item_health_mega", "Mega Health", Health, 100;
    Gauntlet = 8, "weapon_gauntlet", "Gauntlet", Weapon(Weapon::Gauntlet), 0;
    Shotgun = 9, "weapon_shotgun", "Shotgun", Weapon(Weapon::Shotgun), 10;
    Machinegun = 10, "weapon_machinegun", "Machinegun", Weapon(Weapon::Machinegun), 40;
    GrenadeLauncher = 11, "weapon_grenadelauncher", "Grenade Launcher", Weapon(Weapon::GrenadeLauncher), 10;
    RocketLauncher = 12, "weapon_rocketlauncher", "Rocket Launcher", Weapon(Weapon::RocketLauncher), 10;
    Lightning = 13, "weapon_lightning", "Lightning Gun", Weapon(Weapon::Lightning), 100;
    Railgun = 14, "weapon_railgun", "Railgun", Weapon(Weapon::Railgun), 10;
    Plasmagun = 15, "weapon_plasmagun", "Plasma Gun", Weapon(Weapon::Plasmagun), 50;
    Bfg = 16, "weapon_bfg", "BFG10K", Weapon(Weapon::Bfg), 20;
    GrapplingHook = 17, "weapon_grapplinghook", "Grappling Hook", Weapon(Weapon::GrapplingHook), 0;
    Shells = 18, "ammo_shells", "Shells", Ammo(Weapon::Shotgun), 10;
    Bullets = 19, "ammo_bullets", "Bullets", Ammo(Weapon::Machinegun), 50;
    Grenades = 20, "ammo_grenades", "Grenades", Ammo(Weapon::GrenadeLauncher), 5;
    Cells = 21, "ammo_cells", "Cells", Ammo(Weapon::Plasmagun), 30;
    LightningAmmo = 22, "ammo_lightning", "Lightning", Ammo(Weapon::Lightning), 60;
    Rockets = 23, "ammo_rockets", "Rockets", Ammo(Weapon::RocketLauncher), 5;
    Slugs = 24, "ammo_slugs", "Slugs", Ammo(Weapon::Railgun), 10;
    BfgAmmo = 25, "ammo_bfg", "Bfg Ammo", Ammo(Weapon::Bfg), 15;
    Teleporter = 26, "holdable_teleporter", "Personal Teleporter", Holdable(Holdable::Teleporter), 60;
    Medkit = 27, "holdable_medkit", "Medkit", Holdable(Holdable::Medkit), 60;
    Quad = 28, "item_quad", "Quad Damage", Powerup(Powerup::Quad), 30;
    BattleSuit = 29, "item_enviro", "Battle Suit", Powerup(Powerup::BattleSuit), 30;
    Haste = 30, "item_haste", "Speed", Powerup(Powerup::Haste), 30;
    Invisibility = 31, "item_invis", "Invisibility", Powerup(Powerup::Invisibility), 30;
    Regeneration = 32, "item_regen", "Regeneration", Powerup(Powerup::Regeneration), 30;
    Flight = 33, "item_flight", "Flight", Powerup(Powerup::Flight), 60;
    RedFlag = 34, "team_CTF_redflag", "Red Flag", Flag(Team::Red), 0;
    BlueFlag = 35, "team_CTF_blueflag", "Blue Flag", Flag(Team::Blue), 0;
    Kamikaze = 36, "holdable_kamikaze", "Kamikaze", Holdable(Holdable::Kamikaze), 60;
    Portal = 37, "holdable_portal", "Portal", Holdable(Holdable::Portal), 60;
    Invulnerability = 38, "holdable_invulnerability", "Invulnerability", Holdable(Holdable::Invulnerability), 60;
    Nails = 39, "ammo_nails", "Nails", Ammo(Weapon::Nailgun), 20;
    Mines = 40, "ammo_mines", "Proximity Mines", Ammo(Weapon::ProxLauncher), 10;
    Belt = 41, "ammo_belt", "Chaingun Belt", Ammo(Weapon::Chaingun), 100;
    Scout = 42, "item_scout", "Scout", Rune(Powerup::Scout), 30;
    Guard = 43, "item_guard", "Guard", Rune(Powerup::Guard), 30;
    Doubler = 44, "item_doubler", "Doubler", Rune(Powerup::Doubler), 30;
    AmmoRegen = 45, "item_ammoregen", "Ammo Regen", Rune(Powerup::AmmoRegen), 30;
    NeutralFlag = 46, "team_CTF_neutralflag", "Neutral Flag", Flag(Team::Free), 0;
    RedCube = 47, "item_redcube", "Red Cube", Cube(Team::Red), 0;
    BlueCube = 48, "item_bluecube", "Blue Cube", Cube(Team::Blue), 0;
    Nailgun = 49, "weapon_nailgun", "Nailgun", Weapon(Weapon::Nailgun), 10;
    ProxLauncher = 50, "weapon_prox_launcher", "Prox Launcher", Weapon(Weapon::ProxLauncher), 5;
    Chaingun = 51, "weapon_chaingun", "Chaingun", Weapon(Weapon::Chaingun), 80;
}

impl Item {
    /// The items that a dialect's cgame knows.
    pub fn all(dialect: Dialect) -> impl Iterator<Item = Self> + Clone {
        Self::ALL.iter().copied().filter(move |item| item.exists_in(dialect))
    }

    /// The length of [`cs::ITEMS`](crate::cs::ITEMS). It counts slot 0, and in baseoa the markers of other modes.
    pub const fn table_len(dialect: Dialect) -> usize {
        match dialect {
            Dialect::Baseq3 => 36,
            Dialect::Baseoa => 61,
        }
    }

    /// Whether the dialect's cgame knows it. One that does not disconnects with an error on seeing it.
    pub const fn exists_in(self, dialect: Dialect) -> bool {
        self.index() < Self::table_len(dialect)
    }

    /// The item of this class in a map.
    pub fn from_classname(classname: &str, dialect: Dialect) -> Option<Self> {
        Self::all(dialect).find(|item| item.classname() == classname)
    }

    /// The item with this [`name`](Self::name), in any case.
    #[doc(alias = "BG_FindItem")]
    pub fn from_name(name: &str, dialect: Dialect) -> Option<Self> {
        Self::all(dialect).find(|item| item.name().eq_ignore_ascii_case(name))
    }

    /// The first item of a kind.
    pub fn of_kind(kind: ItemKind) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.kind() == kind)
    }

    /// The item that gives a weapon.
    #[doc(alias = "BG_FindItemForWeapon")]
    pub fn for_weapon(weapon: Weapon) -> Option<Self> {
        Self::of_kind(ItemKind::Weapon(weapon))
    }

    /// The powerup, rune or flag that fills a slot of `powerups`.
    #[doc(alias = "BG_FindItemForPowerup")]
    pub fn for_powerup(powerup: Powerup) -> Option<Self> {
        Self::ALL.iter().copied().find(|item| item.powerup() == Some(powerup))
    }

    const fn row(self) -> &'static Row {
        &ROWS[self.index() - 1]
    }

    /// Its class in a map, and its name in the log.
    pub const fn classname(self) -> &'static str {
        self.row().classname
    }

    /// Its name on the screen, and for `give`.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// What picking it up does.
    pub const fn kind(self) -> ItemKind {
        self.row().kind
    }

    /// How much it gives; for a powerup, in seconds.
    pub const fn quantity(self) -> i32 {
        self.row().quantity
    }

    /// The slot of `powerups` that it fills.
    pub const fn powerup(self) -> Option<Powerup> {
        match self.kind() {
            ItemKind::Powerup(powerup) | ItemKind::Rune(powerup) => Some(powerup),
            ItemKind::Flag(team) => team.flag(),
            _ => None,
        }
    }
}
