//! How bots see a match. The game provides all of it.

use baseq3_rules::{Dialect, GameType, Pickup, Team, Weapon, WeaponStats};
use fragbox_abi::{ClientNum, Contents, EntityNum, PlayerState, Trace};
use glam::Vec3;

use crate::Bounds;

/// The solid world.
pub trait Space {
    /// Moves a box, given about the origin, until it meets something in `mask` other than `pass`.
    fn trace(&self, from: Vec3, to: Vec3, shape: Bounds, pass: EntityNum, mask: Contents) -> Trace;
    /// What is at a point.
    fn contents(&self, at: Vec3) -> Contents;
    /// Whether a box touches an entity's own shape.
    fn touches(&self, body: Bounds, entity: EntityNum) -> bool;
}

/// What is in the world. Bots ask for each of these only when they need it.
pub trait Arena: Space {
    /// Every item, present or not.
    fn items(&self) -> Vec<ItemSpot>;
    /// The missiles in flight.
    fn missiles(&self) -> &[Missile];
    /// Where a door or lift is now, as the lowest corner of its bounds.
    fn mover_corner(&self, mover: EntityNum) -> Option<Vec3>;
    /// A team's obelisk and its place; for [`Team::Free`], the one that gives out skulls.
    fn obelisk(&self, team: Team) -> Option<(EntityNum, Vec3)>;
    /// The points of the domination modes, each with who holds it.
    fn points(&self) -> Vec<(Vec3, Team)>;
    /// The only team that may touch a flag, if there is one.
    fn attackers(&self) -> Option<Team>;
    /// The numbers of the weapon that a bot has in a slot, which a mod may have changed or replaced.
    fn weapon_stats(&self, bot: ClientNum, slot: Weapon) -> WeaponStats;
    /// Where a mod sends a bot, in place of what the mode would have it do.
    fn errand(&self, bot: ClientNum) -> Option<Vec3>;
}

/// An item, or the place where one will come back.
#[derive(Clone, Copy, Debug)]
pub struct ItemSpot {
    /// Its entity.
    pub entity: EntityNum,
    /// Where it lies.
    pub at: Vec3,
    /// What it is.
    pub pickup: Pickup,
    /// Whether it is there now.
    pub present: bool,
}

/// Something to get out of the way of.
#[derive(Clone, Copy, Debug)]
pub struct Missile {
    /// Who fired it.
    pub owner: Option<EntityNum>,
    /// Where it is.
    pub at: Vec3,
    /// In units a second.
    pub velocity: Vec3,
}

/// The match at one moment.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The level time.
    pub time: i32,
    /// The dialect of the player states.
    pub dialect: Dialect,
    /// What is being played.
    pub game_type: GameType,
    /// Everyone who plays, alive or dead, and then the living monsters, in rising order. Spectators are left out.
    pub players: &'a [(EntityNum, &'a PlayerState)],
    /// Those of them whom nobody is to take for an enemy.
    pub ignored: &'a [EntityNum],
    /// Whether all the players are on one side, whatever their teams.
    pub united: bool,
    /// Everything else.
    pub arena: &'a dyn Arena,
}

impl<'a> Scene<'a> {
    pub(crate) fn player(&self, entity: EntityNum) -> Option<&'a PlayerState> {
        self.players.binary_search_by_key(&entity, |&(entity, _)| entity).ok().map(|index| self.players[index].1)
    }
}
