//! Doors, lifts and buttons: where each goes, and what sets it off.

use super::shuttle::{self, Shuttle, Stage};
use super::{Drive, driven_by, parts, shape};
use crate::map::trigger::{Trigger, add_box};
use crate::map::{Flaw, MapEntity, heading};
use crate::prelude::*;

/// How near a player must come for a door to open.
const DOORWAY_DEPTH: f32 = 120.0;
/// How near a spectator must come to be put on the other side.
const SPECTATOR_DEPTH: f32 = 20.0;
/// How far in from a lift's edge a player must reach for it to rise.
const LIFT_MARGIN: f32 = 33.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    Door,
    Lift,
    Button,
}

impl Role {
    /// The sounds of leaving, of returning and of arriving at either end; empty for none.
    pub fn sounds(self) -> [&'static str; 3] {
        const DOOR: &str = "sound/movers/doors/dr1_strt.wav";
        const LIFT: &str = "sound/movers/plats/pt1_strt.wav";
        match self {
            Self::Door => [DOOR, DOOR, "sound/movers/doors/dr1_end.wav"],
            Self::Lift => [LIFT, LIFT, "sound/movers/plats/pt1_end.wav"],
            Self::Button => ["sound/movers/switches/butn2.wav", "", ""],
        }
    }
}

/// `func_door`.
#[doc(alias = "SP_func_door")]
pub fn door(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let mut ends = slide(game, number, args, 8.0)?;
    let starts_open = args.has_flag(1);
    if starts_open {
        ends.reverse();
    }
    let door = Shuttle::new(game, number, Role::Door, ends, args.number_or("speed", 400.0));
    Ok(harmful(Shuttle { wait: args.number_or("wait", 2.0), ..door }, number, args))
}

/// `func_plat`, which the map has at its top.
#[doc(alias = "SP_func_plat")]
pub fn lift(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    shape(game, number, args)?;
    let height = args.number("height").unwrap_or(size(game, number).z - args.number("lip").unwrap_or(8.0));
    let ends = [args.origin() - Vec3::Z * height, args.origin()];
    Ok(harmful(Shuttle::new(game, number, Role::Lift, ends, args.number_or("speed", 200.0)), number, args))
}

/// `func_button`.
#[doc(alias = "SP_func_button")]
pub fn button(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let ends = slide(game, number, args, 4.0)?;
    let button = Shuttle::new(game, number, Role::Button, ends, args.number_or("speed", 40.0));
    Ok(driven_by(Drive::Shuttle(Shuttle { wait: args.number_or("wait", 1.0), ..button }), number))
}

fn harmful(shuttle: Shuttle, number: EntityNum, args: &SpawnArgs) -> MapEntity {
    let damage = args.integer("dmg").unwrap_or(2);
    let crushes = args.has_flag(4);
    driven_by(Drive::Shuttle(Shuttle { damage, crushes, ..shuttle }), number)
}

/// Shapes a mover that slides by its own length, less a lip, and that is shot if it has health. Gives its two ends.
fn slide(game: &mut Game, number: EntityNum, args: &SpawnArgs, default_lip: f32) -> Result<[Vec3; 2], Flaw> {
    shape(game, number, args)?;
    game.entities[number].takes_damage = args.is_set("health");
    let direction = heading(args.angles());
    let distance = direction.abs().dot(size(game, number)) - args.number("lip").unwrap_or(default_lip);
    Ok([args.origin(), args.origin() + direction * distance])
}

fn size(game: &Game, number: EntityNum) -> Vec3 {
    game.tables[number].shared.maxs - game.tables[number].shared.mins
}

/// A door or a lift that nothing else sets off gets a trigger of its own.
pub(super) fn add_trigger(game: &mut Game, number: EntityNum, role: Role) {
    if !game.entities[number].name.is_empty() || game.entities[number].takes_damage {
        return;
    }
    match role {
        Role::Door => add_doorway(game, number),
        Role::Lift => add_shaft(game, number),
        Role::Button => {}
    }
}

fn add_doorway(game: &mut Game, door: EntityNum) {
    let parts = parts(game, door);
    let bounds = parts.iter().map(|&part| (game.tables[part].shared.abs_min, game.tables[part].shared.abs_max));
    let Some((mins, maxs)) = bounds.reduce(|all, part| (all.0.min(part.0), all.1.max(part.1))) else { return };
    for part in parts {
        game.entities[part].takes_damage = true;
    }
    let axis = (maxs - mins).min_position();
    let depth = Vec3::AXES[axis] * DOORWAY_DEPTH;
    add_box(game, Trigger::Doorway { door: game.entities.handle(door), axis }, mins - depth, maxs + depth);
}

fn add_shaft(game: &mut Game, lift: EntityNum) {
    let shared = game.tables[lift].shared;
    let mins = shared.current_origin + shared.mins;
    let maxs = shared.current_origin + shared.maxs;
    // Of a narrow lift, a strip down the middle remains.
    let middle = mins.midpoint(maxs);
    let inner_mins = (mins + LIFT_MARGIN).min(middle).with_z(mins.z);
    let inner_maxs = (maxs - LIFT_MARGIN).max(inner_mins + 1.0).with_z(maxs.z + 8.0);
    add_box(game, Trigger::LiftShaft(game.entities.handle(lift)), inner_mins, inner_maxs);
}

pub(super) fn touch(game: &mut Game, number: EntityNum, shuttle: Shuttle, toucher: EntityNum) {
    let is_shot = game.entities[number].takes_damage;
    match (shuttle.role, shuttle.stage) {
        (Role::Button, Stage::Home) if !is_shot => shuttle::activate(game, number, toucher),
        (Role::Lift, Stage::Away) => shuttle::activate(game, number, toucher),
        _ => {}
    }
}

/// A player or a monster is in a doorway.
pub fn hold_open(game: &mut Game, door: EntityNum, passer: EntityNum) {
    if shuttle::stage(game, door) != Some(Stage::Leaving) {
        shuttle::activate(game, door, passer);
    }
}

/// Spectators must not give themselves away by opening doors, so they are moved past those that are shut.
pub fn let_spectator_through(game: &mut Game, door: EntityNum, doorway: EntityNum, axis: usize, client: ClientNum) {
    if matches!(shuttle::stage(game, door), Some(Stage::Leaving | Stage::Away)) {
        return;
    }
    let middle = game.centre(doorway)[axis];
    let bounds = &game.tables[doorway].shared;
    let reach = bounds.abs_max[axis] - middle - (DOORWAY_DEPTH - SPECTATOR_DEPTH);
    let spectator = &mut game.tables[client];
    let offset = spectator.origin[axis] - middle;
    if offset.abs() <= reach {
        spectator.origin[axis] = middle - (reach + 10.0).copysign(offset);
        spectator.mark_teleported();
    }
}
