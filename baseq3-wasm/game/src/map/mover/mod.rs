//! Solid parts of the map that move. Clients evaluate the same trajectories, so only a change of course is sent.

mod door;
mod endless;
mod push;
mod shuttle;
mod train;

pub(super) use door::{button, door, hold_open, let_spectator_through, lift};
pub(super) use endless::{bobber, fixture, pendulum, rotator};
use shuttle::Shuttle;
pub(super) use shuttle::{activate, set_off_if_at_rest};
use train::Train;
pub(super) use train::train;

use super::{Flaw, MapEntity, get, take_shape};
use crate::prelude::*;

/// A door, lift, button, train or other solid entity.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mover {
    drive: Drive,
    /// The first mover of its group, which moves them all; itself if it is alone.
    leader: EntityNum,
    /// For a leader, the whole group, with itself first. Empty for the others.
    parts: Vec<EntityNum>,
}

impl Mover {
    /// Where a door, lift or button rests, and where it goes when set off.
    pub fn ends(&self) -> Option<[Vec3; 2]> {
        match self.drive {
            Drive::Shuttle(shuttle) => Some([shuttle.home, shuttle.far_end]),
            _ => None,
        }
    }
}

/// What decides where a mover goes next.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Drive {
    /// Nothing: its trajectory never changes.
    Endless,
    Shuttle(Shuttle),
    Train(Train),
}

/// Makes an entity a solid mover that rests at its origin.
fn shape(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<(), Flaw> {
    take_shape(game, number, args)?;
    let model = game.model_index(&args.text("model2"));
    let sound = game.sound_index(&args.text("noise"));
    let state = &mut game.tables[number].state;
    state.set_kind(EntityKind::Mover);
    state.model_index2 = model;
    state.loop_sound = sound;
    if args.get("light").or(args.get("color")).is_some() {
        let colour = args.vector("color").unwrap_or(Vec3::ONE) * 255.0;
        let light = colour.extend(args.number("light").unwrap_or(100.0) / 4.0);
        state.constant_light = i32::from_le_bytes(light.to_array().map(|channel| channel as u8));
    }
    Ok(())
}

fn driven_by(drive: Drive, number: EntityNum) -> MapEntity {
    MapEntity::Mover(Mover { drive, leader: number, parts: Vec::new() })
}

fn mover(game: &mut Game, number: EntityNum) -> Option<&mut Mover> {
    match get(game, number)? {
        MapEntity::Mover(mover) => Some(mover),
        _ => None,
    }
}

fn drive(game: &mut Game, number: EntityNum) -> Option<Drive> {
    Some(mover(game, number)?.drive)
}

fn parts(game: &mut Game, leader: EntityNum) -> Vec<EntityNum> {
    let mut parts = mover(game, leader).map(|mover| mover.parts.clone()).unwrap_or_default();
    // A mod may have removed some.
    parts.retain(|&part| mover(game, part).is_some());
    parts
}

/// Finds a mover's group and its way, and adds the trigger that it needs.
pub(super) fn connect(game: &mut Game, number: EntityNum) {
    let mut parts = game.entities.group_of(number);
    parts.retain(|&part| mover(game, part).is_some());
    let (Some(&leader), Some(mover)) = (parts.first(), mover(game, number)) else { return };
    mover.leader = leader;
    if leader == number {
        mover.parts = parts;
    }
    match mover.drive {
        Drive::Shuttle(shuttle) => door::add_trigger(game, number, shuttle.role),
        Drive::Train(train) => train.start(game, number),
        Drive::Endless => {}
    }
}

pub(super) fn run(game: &mut Game, number: EntityNum) {
    let Kind::Map(MapEntity::Mover(mover)) = &game.entities[number].kind else { return };
    if !mover.parts.iter().any(|&part| is_moving(game, part)) {
        return;
    }
    let parts = parts(game, number);
    if let Err(obstacle) = push::advance(game, &parts) {
        return shuttle::blocked(game, number, obstacle);
    }
    for part in parts {
        let pos = game.tables[part].state.pos;
        if pos.kind() == TrajectoryKind::LinearStop && game.time.saturating_sub(pos.time) >= pos.duration {
            match drive(game, part) {
                Some(Drive::Shuttle(shuttle)) => shuttle.arrive(game, part),
                Some(Drive::Train(train)) => train.arrive(game, part),
                _ => {}
            }
        }
    }
}

fn is_moving(game: &Game, number: EntityNum) -> bool {
    let state = &game.tables[number].state;
    state.pos.kind() != TrajectoryKind::Stationary || state.apos.kind() != TrajectoryKind::Stationary
}

/// A mover has waited long enough.
pub(super) fn think(game: &mut Game, number: EntityNum) {
    match drive(game, number) {
        Some(Drive::Shuttle(_)) => shuttle::go_home(game, number),
        Some(Drive::Train(_)) => train::depart(game, number),
        _ => {}
    }
}

/// A living player or monster has run into a mover, or stands on it.
pub(super) fn touch(game: &mut Game, number: EntityNum, toucher: EntityNum) {
    if let Some(Drive::Shuttle(shuttle)) = drive(game, number) {
        door::touch(game, number, shuttle, toucher);
    }
}

/// Milliseconds for a journey; at least one.
fn travel_time(from: Vec3, to: Vec3, speed: f32) -> i32 {
    ((from.distance(to) * 1000.0 / speed) as i32).max(1)
}

/// Sends a mover along a straight line, as from `start_time`.
fn travel(game: &mut Game, number: EntityNum, [from, to]: [Vec3; 2], start_time: i32, duration: i32) {
    let entity = &mut game.tables[number];
    entity.state.pos = TrajectoryKind::LinearStop.starting(start_time, from, (to - from) * (1000.0 / duration as f32));
    entity.state.pos.duration = duration;
    place(game, number);
}

/// Puts a mover where its trajectories now have it, whatever is in the way.
fn place(game: &mut Game, number: EntityNum) {
    let entity = &mut game.tables[number];
    entity.shared.current_origin = entity.state.pos.position_at(game.time);
    entity.shared.current_angles = entity.state.apos.position_at(game.time);
    game.tables.link(number);
}
