//! Movers that keep to one trajectory for the whole level.

use std::f32::consts::TAU;

use fragbox_guest::Trajectory;

use super::{Drive, driven_by, shape};
use crate::map::{Flaw, MapEntity};
use crate::prelude::*;

/// `func_static`.
#[doc(alias = "SP_func_static")]
pub fn fixture(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    shape(game, number, args)?;
    Ok(driven_by(Drive::Endless, number))
}

/// `func_rotating`.
#[doc(alias = "SP_func_rotating")]
pub fn rotator(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    // Turning about x is roll, about y pitch, and about z yaw.
    let angle = flagged(args, [(4, Vec3::Z), (8, Vec3::X)]).unwrap_or(Vec3::Y);
    game.tables[number].state.apos =
        TrajectoryKind::Linear.starting(0, Vec3::ZERO, angle * args.number_or("speed", 100.0));
    fixture(game, number, args)
}

/// `func_bobbing`, whose `speed` is its period.
#[doc(alias = "SP_func_bobbing")]
pub fn bobber(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let axis = flagged(args, [(1, Vec3::X), (2, Vec3::Y)]).unwrap_or(Vec3::Z);
    let reach = axis * args.number("height").unwrap_or(32.0);
    game.tables[number].state.pos = swing(args.origin(), reach, args.number_or("speed", 4.0), args);
    fixture(game, number, args)
}

/// `func_pendulum`, whose `speed` is its widest angle. Its period follows from its length.
#[doc(alias = "SP_func_pendulum")]
pub fn pendulum(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    let pendulum = fixture(game, number, args)?;
    let length = game.tables[number].shared.mins.z.abs().max(8.0);
    let period = TAU * (3.0 * length / game.settings.gravity.get()).sqrt();
    game.tables[number].state.apos = swing(args.angles(), Vec3::Z * args.number("speed").unwrap_or(30.0), period, args);
    Ok(pendulum)
}

fn flagged(args: &SpawnArgs, choices: [(i32, Vec3); 2]) -> Option<Vec3> {
    choices.into_iter().find(|&(flag, _)| args.has_flag(flag)).map(|(_, choice)| choice)
}

fn swing(middle: Vec3, reach: Vec3, seconds: f32, args: &SpawnArgs) -> Trajectory {
    // Clients divide by the period.
    let duration = ((seconds * 1000.0) as i32).max(1);
    let offset = duration as f32 * args.number_or("phase", 0.0).fract();
    Trajectory { duration, ..TrajectoryKind::Sine.starting(offset as i32, middle, reach) }
}
