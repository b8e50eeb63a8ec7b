//! Volumes that act on the players in them.

use baseq3_rules::jump_pad;

use super::pace::{Interval, Respites};
use super::{Flaw, MapEntity, TeamFilter, get, mover, take_shape};
use crate::prelude::*;

pub(super) const JUMP_PAD_SOUND: &str = "sound/world/jumppad.wav";
const HAZARD_SOUND: &str = "sound/world/electro.wav";
/// Through how many relays and delays a switch is followed, to see whether it works a door.
const RELAYS_FOLLOWED: u32 = 2;

/// What a volume does.
#[derive(Debug, Serialize, Deserialize)]
pub enum Trigger {
    /// `trigger_multiple` sets its targets off, and then rests; without a wait, for good.
    Switch {
        /// Who can work it.
        teams: TeamFilter,
        /// How long it rests.
        rest: Interval,
    },
    /// `trigger_push` throws players with the velocity in its `origin2`.
    JumpPad,
    /// `trigger_teleport` sends players to its target.
    Teleporter {
        /// Whether players pass through it unmoved.
        spectators_only: bool,
    },
    /// `trigger_hurt`.
    Hazard(Hazard),
    /// Opens a door for those who come near.
    Doorway {
        /// The door, or the leader of the doors.
        door: Handle,
        /// The axis along which one goes through.
        axis: usize,
    },
    /// Raises this lift once somebody is well on it.
    LiftShaft(Handle),
}

/// A volume that hurts.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hazard {
    /// Of each hit.
    pub damage: i32,
    /// Milliseconds between hits.
    pub(crate) period: i32,
    silent: bool,
    unstoppable: bool,
    respites: Respites,
}

/// Makes an entity a volume. Clients are sent those whose effect they predict, as the kind `shown_as`.
fn volume(game: &mut Game, number: EntityNum, args: &SpawnArgs, shown_as: Option<EntityKind>) -> Result<(), Flaw> {
    take_shape(game, number, args)?;
    let entity = &mut game.tables[number];
    entity.shared.contents = Contents::TRIGGER;
    entity.shared.sv_flags.set(SvFlags::NO_CLIENT, shown_as.is_none());
    entity.state.set_kind(shown_as.unwrap_or_default());
    game.tables.link(number);
    Ok(())
}

/// Adds a volume that the map does not list.
pub(super) fn add_box(game: &mut Game, trigger: Trigger, mins: Vec3, maxs: Vec3) {
    if let Some(number) = game.spawn_entity(Kind::Map(MapEntity::Trigger(trigger)), Vec3::ZERO) {
        let shared = &mut game.tables[number].shared;
        shared.mins = mins;
        shared.maxs = maxs;
        shared.contents = Contents::TRIGGER;
        shared.sv_flags = SvFlags::NO_CLIENT;
        game.tables.link(number);
    }
}

pub(super) fn switch(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    volume(game, number, args, None)?;
    let rest = Interval::new(args.number("wait").unwrap_or(0.5), 0.0, args);
    Ok(MapEntity::Trigger(Trigger::Switch { teams: TeamFilter::from_map(args), rest }))
}

pub(super) fn jump_pad(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    volume(game, number, args, Some(EntityKind::PushTrigger))?;
    game.sound_index(JUMP_PAD_SOUND);
    Ok(MapEntity::Trigger(Trigger::JumpPad))
}

/// Sets a pad's `origin2` to the velocity whose arc peaks at its target.
pub(super) fn aim_pad(game: &mut Game, number: EntityNum, from: Vec3) -> Result<(), Flaw> {
    let apex = game.pick_target(number).ok_or("has no target")?;
    let velocity = jump_pad::launch_velocity(from, game.origin(apex), game.gravity());
    game.tables[number].state.origin2 = velocity.ok_or("cannot throw a player up to its target")?;
    Ok(())
}

pub(super) fn teleporter(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let spectators_only = args.has_flag(1);
    volume(game, number, args, (!spectators_only).then_some(EntityKind::TeleportTrigger))?;
    Ok(MapEntity::Trigger(Trigger::Teleporter { spectators_only }))
}

pub(super) fn hazard(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    volume(game, number, args, None)?;
    game.sound_index(HAZARD_SOUND);
    let starts_off = args.has_flag(1);
    if starts_off {
        game.tables.unlink(number);
    }
    Ok(MapEntity::Trigger(Trigger::Hazard(Hazard {
        damage: args.integer("dmg").filter(|&damage| damage != 0).unwrap_or(5),
        period: if args.has_flag(16) { 1000 } else { 100 },
        silent: args.has_flag(4),
        unstoppable: args.has_flag(8),
        respites: Respites::default(),
    })))
}

pub(super) fn touch(game: &mut Game, number: EntityNum, client: ClientNum) {
    let now = game.time;
    let is_spectator = !game.is_on_field(client);
    let Some(MapEntity::Trigger(trigger)) = get(game, number) else { return };
    match *trigger {
        Trigger::Teleporter { spectators_only } if is_spectator || !spectators_only => teleport(game, number, client),
        Trigger::Doorway { door, axis } => match game.entities.resolve(door) {
            Some(door) if is_spectator => mover::let_spectator_through(game, door, number, axis, client),
            Some(door) => mover::hold_open(game, door, client.entity()),
            None => {}
        },
        _ if is_spectator => {}
        Trigger::Teleporter { .. } => {}
        Trigger::Switch { .. } => activate(game, number, client.entity()),
        Trigger::JumpPad => {
            let pad = game.tables[number].state;
            jump_pad::touch(&mut game.tables[client], &pad);
        }
        Trigger::LiftShaft(lift) => {
            if let Some(lift) = game.entities.resolve(lift) {
                mover::set_off_if_at_rest(game, lift, client.entity());
            }
        }
        Trigger::Hazard(Hazard { damage, period, silent, unstoppable, ref mut respites }) => {
            if !respites.renew(client, now, period) {
                return;
            }
            if !silent {
                game.sound_at(game.origin(client.entity()), HAZARD_SOUND);
            }
            let flags = if unstoppable { DamageFlags::IGNORES_PROTECTION } else { DamageFlags::empty() };
            game.damage(Hit {
                inflictor: Some(number),
                flags,
                ..Hit::new(client.entity(), damage, MeansOfDeath::TriggerHurt)
            });
        }
    }
}

/// What a monster's touch does to doors and lifts.
pub(super) fn work(game: &mut Game, number: EntityNum, monster: EntityNum) {
    match get(game, number) {
        Some(&mut MapEntity::Trigger(Trigger::Doorway { door, .. })) => {
            if let Some(door) = game.entities.resolve(door) {
                mover::hold_open(game, door, monster);
            }
        }
        Some(&mut MapEntity::Trigger(Trigger::LiftShaft(lift))) => {
            if let Some(lift) = game.entities.resolve(lift) {
                mover::set_off_if_at_rest(game, lift, monster);
            }
        }
        Some(MapEntity::Trigger(Trigger::Switch { .. })) => activate_if_it_opens_a_way(game, number, monster),
        _ => {}
    }
}

fn activate_if_it_opens_a_way(game: &mut Game, number: EntityNum, monster: EntityNum) {
    if leads_to_mover(game, number, RELAYS_FOLLOWED) {
        activate(game, number, monster);
    }
}

fn leads_to_mover(game: &Game, number: EntityNum, relays: u32) -> bool {
    game.entities.targets_of(number).into_iter().any(|target| match game.entities[target].kind {
        Kind::Map(MapEntity::Mover(_)) => true,
        Kind::Map(MapEntity::Target(_)) => relays > 0 && leads_to_mover(game, target, relays - 1),
        _ => false,
    })
}

pub(super) fn activate(game: &mut Game, number: EntityNum, activator: EntityNum) {
    match get(game, number) {
        Some(&mut MapEntity::Trigger(Trigger::Switch { teams, rest })) => {
            if game.entities[number].think_at.is_some() || !teams.admits(game, activator) {
                return;
            }
            game.entities[number].think_at = Some(if rest.wait > 0.0 { rest.end(game) } else { i32::MAX });
            game.activate_targets(number, activator);
        }
        Some(MapEntity::Trigger(Trigger::Hazard(_))) => {
            if game.tables.is_linked(number) {
                game.tables.unlink(number)
            } else {
                game.tables.link(number)
            }
        }
        _ => {}
    }
}

/// Sends a player to one of the entity's targets.
pub(super) fn teleport(game: &mut Game, number: EntityNum, client: ClientNum) {
    if game.tables[client].move_type() != MoveType::Dead
        && let Some(destination) = game.pick_target(number)
    {
        game.teleport(client, game.origin(destination), game.tables[destination].state.angles);
    }
}
