//! Tells the bots what the map's machinery does.

use baseq3_bots::{Bounds, Effect, Layout, Mover, Opener};

use crate::entity::Entity;
use crate::map::{MapEntity, Target, Trigger};
use crate::prelude::*;

/// How many relays and delays are followed back from a door to its button.
const CHAIN_LENGTH: u32 = 3;

pub(super) fn describe(game: &Game) -> Layout {
    let numbers = || game.entities.iter().map(|(number, _)| number);
    let trigger =
        |entity| Some(baseq3_bots::Trigger { entity, effect: effect(game, entity)?, bounds: bounds(game, entity) });
    let spawn_points = numbers().filter(|&number| matches!(game.entities[number].kind, Kind::SpawnPoint(_)));
    let items = numbers().filter(|&number| game.item_at(number).is_some_and(|item| !item.dropped));
    Layout {
        triggers: numbers().filter_map(trigger).collect(),
        movers: numbers().filter_map(|number| mover(game, number)).collect(),
        // A player's origin is further above the floor than an item's.
        landmarks: spawn_points.chain(items).map(|number| game.origin(number) + Vec3::Z * 10.0).collect(),
        gravity: gravity(game),
    }
}

/// Never zero, since bots divide by it.
pub(super) fn gravity(game: &Game) -> f32 {
    game.gravity().max(1.0)
}

/// The solid entities that do not stay where they are.
pub(super) fn moving_parts(game: &Game) -> Vec<Handle> {
    let moves = |entity: &Entity| {
        matches!(entity.kind, Kind::Map(MapEntity::Mover(_)))
            && !["func_static", "func_button"].contains(&&*entity.classname)
    };
    game.entities.matching(moves).into_iter().map(|number| game.entities.handle(number)).collect()
}

/// An inline model's box is a unit larger all round than its brushes.
pub(super) fn bounds(game: &Game, number: EntityNum) -> Bounds {
    let shared = &game.tables[number].shared;
    Bounds { min: shared.mins + 1.0, max: shared.maxs - 1.0 }.moved(shared.current_origin)
}

fn machine(game: &Game, number: EntityNum) -> Option<&MapEntity> {
    match &game.entities[number].kind {
        Kind::Map(machine) => Some(machine),
        _ => None,
    }
}

/// What touching a trigger does to a body, whether by itself or through a target.
pub(crate) fn effect(game: &Game, number: EntityNum) -> Option<Effect> {
    let launch = |pad: EntityNum| Some(Effect::Launch(game.tables[pad].state.origin2));
    let teleport = |gate: EntityNum| {
        let exit = *game.entities.targets_of(gate).first()?;
        Some(Effect::Teleport(game.origin(exit) + Vec3::Z, math::forward(game.tables[exit].state.angles) * 400.0))
    };
    let MapEntity::Trigger(trigger) = machine(game, number)? else { return None };
    match trigger {
        Trigger::JumpPad => launch(number),
        Trigger::Teleporter { spectators_only: false } => teleport(number),
        Trigger::Hazard(hazard) if hazard.damage > 0 && game.tables.is_linked(number) => Some(Effect::Hurt),
        Trigger::Switch { .. } => {
            game.entities.targets_of(number).into_iter().find_map(|target| match machine(game, target)? {
                MapEntity::Target(Target::Push { .. }) => launch(target),
                MapEntity::Target(Target::Teleport) => teleport(target),
                MapEntity::Target(Target::Kill) => Some(Effect::Hurt),
                _ => None,
            })
        }
        _ => None,
    }
}

fn mover(game: &Game, entity: EntityNum) -> Option<Mover> {
    let MapEntity::Mover(machine) = machine(game, entity)? else { return None };
    let [home, far_end] = machine.ends()?;
    if game.entities[entity].classname == "func_button" {
        return None;
    }
    let rest = bounds(game, entity).moved(home - game.origin(entity));
    Some(Mover { entity, rest, travel: far_end - home, opener: opener(game, entity) })
}

fn opener(game: &Game, mover: EntityNum) -> Opener {
    let group = game.entities.group_of(mover);
    let has_own_trigger = game.entities.iter().any(|(number, _)| match machine(game, number) {
        Some(MapEntity::Trigger(Trigger::Doorway { door: owner, .. } | Trigger::LiftShaft(owner))) => {
            game.entities.resolve(*owner).is_some_and(|owner| group.contains(&owner))
        }
        _ => false,
    });
    let leader = group.first().copied().unwrap_or(mover);
    if has_own_trigger {
        return Opener::Approach;
    } else if game.entities[leader].takes_damage {
        return Opener::Shoot(leader, bounds(game, leader));
    }
    let switches = group.iter().flat_map(|&part| switches_of(game, part, CHAIN_LENGTH));
    let distance = |switch: &EntityNum| game.centre(*switch).distance(game.centre(mover));
    match switches.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
        Some(button) if game.entities[button].takes_damage => Opener::Shoot(button, bounds(game, button)),
        Some(switch) if is_trigger_at_door(game, switch, mover) => Opener::Approach,
        Some(switch) => Opener::Touch(bounds(game, switch)),
        None => Opener::Unknown,
    }
}

/// Whether a switch is a trigger that nobody can come up to the mover without touching.
fn is_trigger_at_door(game: &Game, switch: EntityNum, mover: EntityNum) -> bool {
    let mat = bounds(game, switch);
    let middle = game.centre(mover);
    let covers = middle.truncate().cmpge(mat.min.truncate()).all() && middle.truncate().cmple(mat.max.truncate()).all();
    let door = bounds(game, mover);
    matches!(machine(game, switch), Some(MapEntity::Trigger(_)))
        && covers
        && mat.min.z < door.max.z + 32.0
        && mat.max.z > door.min.z
}

/// The buttons and triggers that set an entity off, through at most `links` others.
fn switches_of(game: &Game, number: EntityNum, links: u32) -> Vec<EntityNum> {
    let name = &game.entities[number].name;
    let mut found = Vec::new();
    for source in game.entities.matching(|entity| !name.is_empty() && entity.target.eq_ignore_ascii_case(name)) {
        match machine(game, source) {
            Some(MapEntity::Trigger(Trigger::Switch { .. })) => found.push(source),
            Some(MapEntity::Mover(_)) if game.entities[source].classname == "func_button" => found.push(source),
            Some(MapEntity::Target(_)) if links > 0 && found.is_empty() => found = switches_of(game, source, links - 1),
            _ => {}
        }
    }
    found
}
