//! Who may take an item. Clients predict pickups, so these rules are not a mod's to change.

use fragbox_abi::{EntityState, PlayerState, Vec3};

use crate::prelude::*;
use crate::{Dialect, GameType, Item, ItemKind, Powerup, Stat, Team};

/// The most ammunition that a player carries for one weapon.
pub const MAX_AMMO: i32 = 200;

/// An item as it lies in the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pickup {
    /// What it is.
    pub item: Item,
    /// Whether a player dropped it.
    pub dropped: bool,
    /// For a rune, its spawnflags: 2 keeps it for red, and 4 for blue.
    pub team_bits: i32,
}

/// Whether a player at `player` is near enough to take an item at `item`.
///
/// The range along x is lopsided. Stock clients predict pickups with these same numbers, so it has to stay.
#[doc(alias = "BG_PlayerTouchesItem")]
pub fn touches_item(player: Vec3, item: Vec3) -> bool {
    let offset = player - item;
    (-50.0..=44.0).contains(&offset.x) && offset.y.abs() <= 36.0 && offset.z.abs() <= 36.0
}

impl Pickup {
    /// The item that an entity shows, if its index is that of one, and it is no stand-in for a mod's own.
    pub fn of(entity: &EntityState) -> Option<Self> {
        let item = Item::from_raw(entity.model_index).filter(|_| entity.things().is_empty())?;
        Some(Self { item, dropped: entity.model_index2 != 0, team_bits: entity.generic1 })
    }

    /// Whether the player has a use for it.
    #[doc(alias = "BG_CanItemBeGrabbed")]
    pub fn can_be_taken_by(self, player: &PlayerState, dialect: Dialect, game_type: GameType) -> bool {
        match self.item.kind() {
            ItemKind::Weapon(_) | ItemKind::Powerup(_) => true,
            ItemKind::Ammo(weapon) => player.ammo(weapon) < MAX_AMMO,
            ItemKind::Armor => {
                player.rune(dialect) != Some(Powerup::Scout) && player.armor(dialect) < self.item.limit(player, dialect)
            }
            ItemKind::Health => player.health() < self.item.limit(player, dialect),
            ItemKind::Holdable(_) => player.holdable().is_none(),
            ItemKind::Rune(_) => player.stat(dialect, Stat::Rune) == 0 && self.is_for(player.team()),
            ItemKind::Flag(owner) => self.flag_reacts_to(player, owner, game_type),
            ItemKind::Cube(_) => game_type == GameType::Harvester,
        }
    }

    fn is_for(self, team: Team) -> bool {
        (self.team_bits & 2 == 0 || team == Team::Red) && (self.team_bits & 4 == 0 || team == Team::Blue)
    }

    fn flag_reacts_to(self, player: &PlayerState, owner: Team, game_type: GameType) -> bool {
        let enemy = player.team().opponent();
        let carries = |team: Option<Team>| team.and_then(Team::flag).is_some_and(|flag| player.has_powerup(flag));
        match game_type {
            GameType::CaptureTheFlag | GameType::CtfElimination if owner == player.team() => {
                enemy.is_some() && (self.dropped || carries(enemy))
            }
            GameType::CaptureTheFlag | GameType::CtfElimination => Some(owner) == enemy,
            GameType::OneFlag => owner == Team::Free || (Some(owner) == enemy && carries(Some(Team::Free))),
            _ => false,
        }
    }
}

impl Item {
    /// How high this health or armor can take the player.
    pub fn limit(self, player: &PlayerState, dialect: Dialect) -> i32 {
        let exceeds_maximum = !matches!(self, Self::Health | Self::LargeHealth);
        let doubled = exceeds_maximum && player.rune(dialect) != Some(Powerup::Guard);
        player.max_health(dialect).saturating_mul(if doubled { 2 } else { 1 })
    }
}
