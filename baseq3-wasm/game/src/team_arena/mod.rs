//! Team Arena's weapons, items and modes, which only the baseoa dialect has.

mod harvester;
mod kamikaze;
mod mine;
mod nailgun;
mod obelisk;
mod runes;
mod shield;

use fragbox_guest::cvars;
pub(crate) use harvester::reward_carrier_frag;
pub(crate) use kamikaze::body_moved;
pub use kamikaze::{Detonation, Fuse};
pub use mine::Mine;
pub(crate) use mine::TICKING_SOUND;
pub use obelisk::Obelisk;
pub(crate) use obelisk::{greet, spawn};
pub(crate) use shield::{deflects, repels};

use crate::prelude::*;

cvars! {
    /// Their cvars.
    pub struct ArenaSettings {
        /// Whether the map's runes are spawned.
        runes: bool = ("g_runes", "0", LATCH | ARCHIVE),
        /// Milliseconds for which an armed mine waits.
        mine_timeout: i32 = ("g_proxMineTimeout", "20000"),
        /// What it takes to destroy an obelisk.
        obelisk_health: i32 = ("g_obeliskHealth", "2500"),
        /// Seconds between an obelisk's repairs.
        obelisk_repair_period: f32 = ("g_obeliskRegenPeriod", "1"),
        /// The health that each gives.
        obelisk_repair: i32 = ("g_obeliskRegenAmount", "15"),
        /// Seconds until a destroyed obelisk is back.
        obelisk_respawn: f32 = ("g_obeliskRespawnDelay", "10", SERVERINFO),
        /// Seconds for which a skull lies there.
        skull_timeout: f32 = ("g_cubeTimeout", "30"),
    }
}

/// What these keep for the level.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TeamArena {
    /// Their cvars. In baseq3 they all read as zero.
    pub settings: ArenaSettings,
    runes: Vec<runes::Loan>,
}

/// One of their entities.
#[derive(Debug, Serialize, Deserialize)]
pub enum ArenaEntity {
    /// A proximity mine.
    Mine(Mine),
    /// The kamikaze of a dead player, about to go off.
    Fuse(Fuse),
    /// A kamikaze that is going off.
    Detonation(Detonation),
    /// A team's base, or the source of skulls.
    Obelisk(Obelisk),
}

impl TeamArena {
    /// Whether a map's item of this kind is spawned. OpenArena has no models for the portal.
    pub(crate) fn allows(&self, kind: ItemKind) -> bool {
        match kind {
            ItemKind::Rune(_) => self.settings.runes.get(),
            kind => kind != ItemKind::Holdable(Holdable::Portal),
        }
    }
}

fn store(game: &mut Game, number: EntityNum, entity: ArenaEntity) {
    game.entities[number].kind = Kind::TeamArena(entity);
}

pub(crate) fn level_started(game: &mut Game) {
    obelisk::report_missing(game);
    if game.game_type == GameType::Harvester {
        game.preload_item(Item::RedCube);
        game.preload_item(Item::BlueCube);
    }
}

pub(crate) fn frame(game: &mut Game) {
    if game.dialect.has_team_arena() {
        runes::frame(game);
        shield::expand(game);
    }
}

pub(crate) fn run(game: &mut Game, number: EntityNum) {
    match game.entities[number].kind {
        Kind::TeamArena(ArenaEntity::Mine(mine)) => mine.run(game, number),
        Kind::TeamArena(ArenaEntity::Fuse(fuse)) => fuse.follow_body(game, number),
        _ => {}
    }
}

pub(crate) fn think(game: &mut Game, number: EntityNum) {
    let Kind::TeamArena(entity) = &game.entities[number].kind else { return };
    match *entity {
        ArenaEntity::Mine(mine) => mine.think(game, number),
        ArenaEntity::Fuse(fuse) => fuse.burn_out(game, number),
        ArenaEntity::Detonation(ref detonation) => detonation.clone().spread(game, number),
        ArenaEntity::Obelisk(obelisk) => obelisk.repair(game, number),
    }
}

pub(crate) fn touch(game: &mut Game, number: EntityNum, client: ClientNum) {
    if let Kind::TeamArena(ArenaEntity::Obelisk(obelisk)) = game.entities[number].kind {
        harvester::deliver(game, client, obelisk.team);
    }
}

pub(crate) fn damaged(game: &mut Game, hit: &Hit) {
    match game.entities[hit.target].kind {
        Kind::TeamArena(ArenaEntity::Mine(_)) => game.entities[hit.target].think_at = Some(game.time + 1),
        Kind::TeamArena(ArenaEntity::Obelisk(obelisk)) => obelisk.suffer(game, hit),
        _ => {}
    }
}

pub(crate) fn fire(game: &mut Game, shot: &Shot) {
    match shot.weapon {
        Weapon::Nailgun => nailgun::fire(game, shot),
        _ => mine::throw(game, shot),
    }
}

pub(crate) fn use_holdable(game: &mut Game, client: ClientNum, holdable: Holdable) {
    match holdable {
        Holdable::Kamikaze => kamikaze::set_off(game, client),
        Holdable::Invulnerability => shield::raise(game, client),
        _ => {}
    }
}

/// A player takes a rune or a cube.
pub(crate) fn take_item(game: &mut Game, client: ClientNum, item: Item, from: Option<EntityNum>) {
    match item.kind() {
        ItemKind::Cube(team) => harvester::take_skull(game, client, team),
        _ => runes::take(game, client, item, from),
    }
}

/// A player has just become a body, or pieces.
pub(crate) fn died(game: &mut Game, victim: ClientNum) {
    harvester::yield_skull(game, victim);
    kamikaze::light_fuse(game, victim);
}
