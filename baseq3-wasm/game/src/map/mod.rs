//! A map's machinery: movers, triggers and targets.
//!
//! A trigger is a volume that acts on players in it. A target acts when something sets it off by name.

mod mover;
mod pace;
mod portal;
mod shooter;
mod speaker;
mod target;
mod trigger;

pub use mover::Mover;
pub use pace::{Interval, Respites};
pub use shooter::{Laser, Shooter};
pub use speaker::Speaker;
pub use target::Target;
pub use trigger::{Hazard, Trigger};

use crate::entity::Spawned;
use crate::prelude::*;

/// What a piece of the machinery is, and what it remembers.
#[derive(Debug, Serialize, Deserialize)]
pub enum MapEntity {
    /// A solid part of the map that is an entity of its own.
    Mover(Mover),
    /// A volume that acts on those in it.
    Trigger(Trigger),
    /// Acts when it is set off.
    Target(Target),
    /// Plays a sound.
    Speaker(Speaker),
    /// Fires missiles.
    Shooter(Shooter),
    /// A harmful beam.
    Laser(Laser),
    /// A mirror, or a window on a camera's view.
    Portal,
    /// The viewpoint of a portal.
    Camera,
}

/// Why an entity of a known class cannot work as the map has it.
type Flaw = &'static str;

pub(crate) fn spawn(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Spawned {
    let made = match args.classname() {
        "func_door" => mover::door(game, number, args),
        "func_plat" => mover::lift(game, number, args),
        "func_button" => mover::button(game, number, args),
        "func_train" => mover::train(game, number, args),
        "func_static" => mover::fixture(game, number, args),
        "func_rotating" => mover::rotator(game, number, args),
        "func_bobbing" => mover::bobber(game, number, args),
        "func_pendulum" => mover::pendulum(game, number, args),
        "trigger_multiple" => trigger::switch(game, number, args),
        "trigger_push" => trigger::jump_pad(game, number, args),
        "trigger_teleport" => trigger::teleporter(game, number, args),
        "trigger_hurt" => trigger::hazard(game, number, args),
        "target_speaker" => speaker::spawn(game, number, args),
        "target_laser" => Ok(shooter::laser(game, number, args)),
        "shooter_rocket" => Ok(shooter::shooter(game, Ballistics::ROCKET, args)),
        "shooter_grenade" => Ok(shooter::shooter(game, Ballistics::GRENADE, args)),
        "shooter_plasma" => Ok(shooter::shooter(game, Ballistics::PLASMA, args)),
        "misc_portal_surface" => Ok(MapEntity::Portal),
        "misc_portal_camera" => Ok(portal::camera(game, number, args)),
        _ => match target::spawn(game, number, args) {
            Some(target) => Ok(MapEntity::Target(target)),
            None => return Spawned::Unknown,
        },
    };
    match made {
        Ok(entity) => {
            game.entities[number].kind = Kind::Map(entity);
            Spawned::Kept
        }
        Err(flaw) => {
            report(game, number, flaw);
            Spawned::Removed
        }
    }
}

/// Every entity of the map has been spawned, so those that refer to others can find them.
pub(crate) fn level_started(game: &mut Game) {
    // Entities that cannot work are removed only at the end, since others may still aim at them.
    let mut flawed = Vec::new();
    for number in game.entities.matching(|entity| matches!(entity.kind, Kind::Map(_))) {
        let connected = match game.entities[number].kind {
            Kind::Map(MapEntity::Mover(_)) => {
                mover::connect(game, number);
                Ok(())
            }
            Kind::Map(MapEntity::Trigger(Trigger::JumpPad)) => trigger::aim_pad(game, number, game.centre(number)),
            Kind::Map(MapEntity::Target(Target::Push { .. })) if !game.entities[number].target.is_empty() => {
                trigger::aim_pad(game, number, game.origin(number))
            }
            Kind::Map(MapEntity::Portal) => portal::connect(game, number),
            _ => Ok(()),
        };
        if let Err(flaw) = connected {
            report(game, number, flaw);
            flawed.push(number);
        }
    }
    for number in flawed {
        game.free_entity(number);
    }
}

pub(crate) fn run(game: &mut Game, number: EntityNum) {
    if let Some(MapEntity::Mover(_)) = get(game, number) {
        mover::run(game, number);
    }
}

pub(crate) fn think(game: &mut Game, number: EntityNum) {
    match get(game, number) {
        Some(MapEntity::Mover(_)) => mover::think(game, number),
        Some(MapEntity::Target(_)) => target::think(game, number),
        Some(&mut MapEntity::Laser(laser)) => laser.burn(game, number),
        _ => {}
    }
}

pub(crate) fn touch(game: &mut Game, number: EntityNum, client: ClientNum) {
    let is_alive = game.is_alive(client);
    match get(game, number) {
        Some(MapEntity::Mover(_)) if is_alive => mover::touch(game, number, client.entity()),
        Some(MapEntity::Trigger(_)) => trigger::touch(game, number, client),
        _ => {}
    }
}

/// A monster is in a trigger, or against a mover. It works only what may open its way.
pub(crate) fn work(game: &mut Game, number: EntityNum, monster: EntityNum) {
    match get(game, number) {
        Some(MapEntity::Mover(_)) => mover::touch(game, number, monster),
        Some(MapEntity::Trigger(_)) => trigger::work(game, number, monster),
        _ => {}
    }
}

pub(crate) fn activate(game: &mut Game, number: EntityNum, activator: EntityNum) {
    match get(game, number) {
        Some(MapEntity::Mover(_)) => mover::activate(game, number, activator),
        Some(MapEntity::Trigger(_)) => trigger::activate(game, number, activator),
        Some(MapEntity::Target(_)) => target::activate(game, number, activator),
        Some(&mut MapEntity::Speaker(speaker)) => speaker.play(game, number, activator),
        Some(&mut MapEntity::Shooter(shooter)) => shooter.fire(game, number),
        Some(&mut MapEntity::Laser(laser)) => laser.toggle(game, number, activator),
        Some(MapEntity::Portal | MapEntity::Camera) | None => {}
    }
}

pub(crate) fn damaged(game: &mut Game, hit: &Hit) {
    mover::set_off_if_at_rest(game, hit.target, hit.attacker.map_or(EntityNum::WORLD, ClientNum::entity));
}

fn get(game: &mut Game, number: EntityNum) -> Option<&mut MapEntity> {
    match &mut game.entities[number].kind {
        Kind::Map(entity) => Some(entity),
        _ => None,
    }
}

fn report(game: &Game, number: EntityNum, flaw: Flaw) {
    log!("WARNING: {} at {} {flaw}", game.entities[number].classname, game.origin(number).as_ivec3());
}

/// Gives an entity the shape of its inline model.
fn take_shape(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<(), Flaw> {
    game.tables.set_brush_model(number, args.inline_model().ok_or("has no brushes")?);
    Ok(())
}

/// The direction that an entity's angles stand for. The editor writes a yaw of -1 for up, and -2 for down.
fn heading(angles: Vec3) -> Vec3 {
    match angles.to_array() {
        [0.0, -1.0, 0.0] => Vec3::Z,
        [0.0, -2.0, 0.0] => Vec3::NEG_Z,
        _ => math::forward(angles),
    }
}

/// The direction from an entity to one of its targets, or else that of its angles.
fn aim(game: &mut Game, number: EntityNum) -> Vec3 {
    let Some(target) = game.pick_target(number) else { return heading(game.tables[number].state.angles) };
    let place = if game.tables.is_linked(target) { game.centre(target) } else { game.origin(target) };
    math::normalize(place - game.origin(number))
}

/// The team that an entity's spawnflags keep it for: 1 is red, and 2 blue.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TeamFilter {
    red_only: bool,
    blue_only: bool,
}

impl TeamFilter {
    fn from_map(args: &SpawnArgs) -> Self {
        Self { red_only: args.has_flag(1), blue_only: args.has_flag(2) }
    }

    /// What is not a player always passes.
    fn admits(self, game: &Game, activator: EntityNum) -> bool {
        let team = activator.client().map(|client| game.team(client));
        team.is_none_or(|team| (!self.red_only || team == Team::Red) && (!self.blue_only || team == Team::Blue))
    }
}
