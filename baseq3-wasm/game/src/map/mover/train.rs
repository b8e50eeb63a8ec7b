//! `func_train`, which follows a chain of `path_corner`s.

use super::{Drive, driven_by, mover, shape, travel, travel_time};
use crate::map::{Flaw, MapEntity, Target, report};
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Train {
    speed: f32,
    /// The corner that it is going to.
    next: Option<Handle>,
}

#[doc(alias = "SP_func_train")]
pub fn train(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> Result<MapEntity, Flaw> {
    args.get("target").ok_or("has no target")?;
    shape(game, number, args)?;
    Ok(driven_by(Drive::Train(Train { speed: args.number_or("speed", 100.0), next: None }), number))
}

/// A corner may target other things as well, which the train sets off in passing.
fn corner_after(game: &Game, number: EntityNum) -> Option<EntityNum> {
    let is_corner =
        |&target: &EntityNum| matches!(game.entities[target].kind, Kind::Map(MapEntity::Target(Target::Corner { .. })));
    game.entities.targets_of(number).into_iter().find(is_corner)
}

impl Train {
    pub fn start(mut self, game: &mut Game, number: EntityNum) {
        self.next = corner_after(game, number).map(|corner| game.entities.handle(corner));
        if self.next.is_none() {
            report(game, number, "has no path");
        }
        self.arrive(game, number);
    }

    /// Sets out for the corner after the one reached, or stops for good at the end of the line.
    pub fn arrive(mut self, game: &mut Game, number: EntityNum) {
        let corner = self.next.and_then(|handle| game.entities.resolve(handle));
        let here = game.origin(corner.unwrap_or(number));
        let next = corner.and_then(|corner| corner_after(game, corner));
        let (speed, wait) = match corner.map(|corner| &game.entities[corner].kind) {
            Some(&Kind::Map(MapEntity::Target(Target::Corner { speed, wait }))) => (speed, wait),
            _ => (0.0, 0.0),
        };
        let there = next.map_or(here, |next| game.origin(next));
        let duration = travel_time(here, there, if speed == 0.0 { self.speed } else { speed }.max(1.0));
        travel(game, number, [here, there], game.time, duration);
        // A leg that takes no time is how maps send a train back to its start unseen.
        game.tables[number].shared.sv_flags.set(SvFlags::NO_CLIENT, duration == 1 && here != there);
        if wait != 0.0 || next.is_none() {
            game.tables[number].state.pos.set_kind(TrajectoryKind::Stationary);
            game.entities[number].think_at = next.map(|_| game.after(wait));
        }

        self.next = next.map(|next| game.entities.handle(next));
        if let Some(mover) = mover(game, number) {
            mover.drive = Drive::Train(self);
        }
        if let Some(corner) = corner {
            game.activate_targets(corner, number);
        }
    }
}

pub(super) fn depart(game: &mut Game, number: EntityNum) {
    let pos = &mut game.tables[number].state.pos;
    pos.set_kind(TrajectoryKind::LinearStop);
    pos.time = game.time;
}
