//! How a plugin changes the rules of any game that is built on baseq3. It needs the right `service:baseq3`.
//!
//! Each hook shows the plugin a [`Moment`]: a value, which it may change, a verdict, and a list of [`Action`]s to add to. The
//! game's own mods come first, and then the plugins in their order.
//!
//! ```ignore
//! impl Plugin for Vampire {
//!     fn register(&self, registry: &mut Registry<Self>) {
//!         registry.on(&AFTER_DAMAGE, |_, _, hit| {
//!             if let Some(attacker) = hit.attacker {
//!                 hit.act(attacker, Action::Heal(hit.damage / 2));
//!             }
//!         });
//!     }
//! }
//! ```
//!
//! A plugin is not asked about what its own actions lead to while they are being done (`BEFORE_*`, `SCORE`), and hears of it
//! afterwards (`AFTER_*`, `LOAD_OUT`, `SPAWNED`). The game brings every number within its limits, and passes over what it lacks.
#![warn(missing_docs)]

use std::cell::RefCell;
use std::ops::{Deref, DerefMut};

pub use baseq3_rules::{Holdable, Item, MeansOfDeath, Powerup, Weapon};
use fragbox_plugin::guest::Vec3;
use fragbox_plugin::{Hook, Method, Player, Service, Team};
use serde::{Deserialize, Serialize};

/// The service.
pub const SERVICE: Service = Service { name: "baseq3", version: 1 };
/// The game does no more than this many actions for one hook or one call.
pub const MAX_ACTIONS: usize = 256;

/// A player is about to be hit. The damage can be changed, and the hit denied. Handicap and armor are yet to be applied.
pub const BEFORE_DAMAGE: Hook<Moment<Hit>> = SERVICE.hook(0);
/// A player has lost this much health.
pub const AFTER_DAMAGE: Hook<Moment<Hit>> = SERVICE.hook(1);
/// A hit is about to kill. If that is denied, the player is left with 1 health.
pub const BEFORE_DEATH: Hook<Moment<Hit>> = SERVICE.hook(2);
/// A player has died, and the frag has been counted.
pub const AFTER_DEATH: Hook<Moment<Hit>> = SERVICE.hook(3);
/// A weapon is about to fire. Its strength can be changed, and the shot denied.
pub const BEFORE_FIRE: Hook<Moment<Shot>> = SERVICE.hook(4);
/// A spawning player is being equipped. All but the player can be changed.
pub const LOAD_OUT: Hook<Moment<LoadOut>> = SERVICE.hook(5);
/// A player has spawned, and stands in the world.
pub const SPAWNED: Hook<Moment<Player>> = SERVICE.hook(6);
/// What lies where the map or a dying player puts an item; `None` for nothing. Every item is asked about again when a plugin comes
/// or goes.
pub const ITEM: Hook<Option<Item>> = SERVICE.hook(7);
/// A player is about to take an item. It can be denied, though the client has predicted it.
pub const BEFORE_PICKUP: Hook<Moment<Pickup>> = SERVICE.hook(8);
/// A player's score is about to change. The points can be changed, and denying makes them 0.
pub const SCORE: Hook<Moment<Score>> = SERVICE.hook(9);
/// A person or a bot has asked for a team. It can be denied.
pub const BEFORE_TEAM_CHANGE: Hook<Moment<TeamChange>> = SERVICE.hook(10);
/// A player has used a holdable, such as the kamikaze.
pub const HOLDABLE_USED: Hook<Moment<HoldableUse>> = SERVICE.hook(11);
/// A kamikaze goes off, as it is used or after its bearer's death.
pub const KAMIKAZE_EXPLODED: Hook<Moment<Explosion>> = SERVICE.hook(12);
/// In a game with rounds, the countdown to one has begun.
pub const ROUND_COUNTDOWN: Hook<Moment<Round>> = SERVICE.hook(13);
/// The countdown is over.
pub const ROUND_STARTED: Hook<Moment<Round>> = SERVICE.hook(14);
/// The round is decided.
pub const ROUND_ENDED: Hook<Moment<Round>> = SERVICE.hook(15);
/// A limit has been hit. While the end is denied the match goes on, and this is asked in each frame.
pub const BEFORE_MATCH_END: Hook<Moment<()>> = SERVICE.hook(16);

/// For actions outside any of these hooks. [`act`] calls it.
pub const ACT: Method<Vec<(Player, Action)>, ()> = SERVICE.method(0);
/// Has clients load a weapon that the map lacks, ahead of its first use.
pub const PRELOAD: Method<Weapon, ()> = SERVICE.method(1);

/// Does something to players just after the present step, as from a command or a timer. False if the game has no such service.
pub fn act(actions: impl IntoIterator<Item = (Player, Action)>) -> bool {
    ACT.tell(&actions.into_iter().collect())
}

/// Something that is done to a player. Only `Score` and `Respawn` do anything to one who is not alive.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Action {
    /// Adds health, up to twice the maximum.
    Heal(i32),
    /// Sets the health, from 1 up.
    SetHealth(i32),
    /// Sets the armor.
    SetArmor(i32),
    /// Deals a hit by the world, which armor helps against and which may kill.
    Hurt(i32),
    /// Gives an item as if it were picked up; never a flag or a skull.
    Give(Item),
    /// Gives a weapon, and sets its ammunition; -1 never runs out.
    GiveWeapon(Weapon, i32),
    /// Takes a weapon and its ammunition away.
    TakeWeapon(Weapon),
    /// Gives a timed powerup for some milliseconds; 0 takes it away.
    GivePowerup(Powerup, i32),
    /// Equips the player as at a spawn, by way of [`LOAD_OUT`].
    Rearm,
    /// Spawns the player afresh.
    Respawn,
    /// Puts the player somewhere, with a pitch, yaw and roll in degrees.
    Teleport(Vec3, Vec3),
    /// Adds to the velocity, as a blast does.
    Push(Vec3),
    /// Adds to the score.
    Score(i32),
}

/// What a hook is about, which is the `V` that this dereferences to, and what the plugin makes of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moment<V> {
    value: V,
    is_denied: bool,
    /// In a cell, so that an action's arguments can read the value.
    actions: RefCell<Vec<(Player, Action)>>,
}

impl<V> Moment<V> {
    /// One that no plugin has seen.
    pub fn new(value: V) -> Self {
        Self { value, is_denied: false, actions: RefCell::default() }
    }

    /// Stops it, if the hook says that it can be. Later plugins are then not asked.
    pub fn deny(&mut self) {
        self.is_denied = true;
    }

    /// Does something to a player, once the plugins have been asked.
    pub fn act(&self, player: Player, action: Action) {
        self.actions.borrow_mut().push((player, action));
    }

    /// For the game: the value, whether it is denied, and the actions.
    pub fn into_parts(self) -> (V, bool, Vec<(Player, Action)>) {
        (self.value, self.is_denied, self.actions.into_inner())
    }
}

impl<V> Deref for Moment<V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.value
    }
}

impl<V> DerefMut for Moment<V> {
    fn deref_mut(&mut self) -> &mut V {
        &mut self.value
    }
}

/// One blow to a player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// Who is hit.
    pub victim: Player,
    /// `None` for the world.
    pub attacker: Option<Player>,
    /// Whether the attacker is neither the victim nor a team-mate.
    pub is_by_enemy: bool,
    /// In points of health.
    pub damage: i32,
    /// What the obituary blames.
    pub means: MeansOfDeath,
}

/// One pull of a trigger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// Who fires.
    pub shooter: Player,
    /// What comes out.
    pub weapon: Weapon,
    /// What its damage is multiplied by, up to 10,000.
    pub strength: f32,
}

/// What a player starts a life with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadOut {
    /// Whose it is.
    pub player: Player,
    /// From 1 up.
    pub health: i32,
    /// From 0 up.
    pub armor: i32,
    /// Each with its ammunition; -1 never runs out. The best is raised.
    pub weapons: Vec<(Weapon, i32)>,
}

/// A player and an item.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Pickup {
    pub player: Player,
    pub item: Item,
}

/// A change of a player's score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Score {
    pub player: Player,
    pub points: i32,
}

/// A player, and the team that they ask for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct TeamChange {
    pub player: Player,
    pub team: Team,
}

/// A player and a holdable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct HoldableUse {
    pub player: Player,
    pub holdable: Holdable,
}

/// A kamikaze's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explosion {
    /// `None` if they have left.
    pub bearer: Option<Player>,
    /// Its centre.
    pub origin: Vec3,
}

/// A round. Until it has ended, and in a draw, nobody has won it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    /// The first is 1.
    pub number: u32,
    /// In a game with teams.
    pub winning_team: Option<Team>,
    /// In one without.
    pub winning_player: Option<Player>,
}
