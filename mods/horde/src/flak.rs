//! The flak cannon, and its ammunition.

use baseq3::prelude::*;

const SHRAPNEL: NewMeans =
    NewMeans::new("MOD_FLAK", MeansOfDeath::Grenade).obituary("was shredded by", "walked into their own flak");

/// A handful of shards that bounce round corners. It fires at its stand-in's rate, so stock clients predict it.
pub const CANNON: NewWeapon = NewWeapon::new("weapon_flak", "Flak Cannon", Weapon::GrenadeLauncher)
    .stats(|stats| {
        stats.pellets = 6;
        stats.spread = 900.0;
        stats.speed = 1000.0;
        stats.fuse = 900;
        stats.damage = 25;
        stats.splash_damage = 15;
        stats.splash_radius = 70.0;
    })
    .kills_by(&SHRAPNEL)
    .model("models/horde/flak.md3")
    .missile("models/horde/shard.md3")
    .icon("icons/horde/flak")
    .sound("sound/horde/flak.wav");

pub const SHELLS: NewItem = NewItem::new("ammo_flak", "Flak Shells", Item::Grenades)
    .model("models/horde/shells.md3")
    .icon("icons/horde/shells")
    .sound("sound/horde/shells.wav");

/// What a player spawns with.
const FIRST_ROUNDS: i32 = 12;
const ROUNDS_IN_A_BOX: i32 = 4;

pub fn preload(game: &mut Game) {
    game.preload(&CANNON);
    game.preload(&SHELLS);
}

pub fn issue(game: &mut Game, client: ClientNum) {
    game.give_new_weapon(client, &CANNON, FIRST_ROUNDS);
}

pub fn drop_shells(game: &mut Game, origin: Vec3) {
    game.spawn(SHELLS.at(origin).thrown(Vec3::Z * 250.0, 0.3).lifetime(30_000));
}

/// A player who has no use for the box leaves it for the others.
pub fn take_shells(game: &mut Game, shells: EntityNum, client: ClientNum) {
    if game.add_rounds(client, &CANNON, ROUNDS_IN_A_BOX) {
        game.pick_up(shells, client);
    }
}
