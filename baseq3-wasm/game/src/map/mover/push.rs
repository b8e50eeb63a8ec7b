//! Movers carry what stands on them and shove what is in their way. If something cannot give way, nothing moves.

use baseq3_rules::math::{self, Axes};

use super::place;
use crate::prelude::*;

/// What a mover does in one frame.
struct Motion {
    mover: EntityNum,
    /// Its origin before.
    pivot: Vec3,
    shift: Vec3,
    /// The change in its angles.
    turn: Vec3,
}

/// What has been done to one entity, so that it can be undone.
struct Shove {
    number: EntityNum,
    from: Vec3,
    /// In 65536ths of a turn.
    yaw: i32,
}

/// Moves a group by one frame. If something blocks it, the group loses the frame, and the error is that thing.
#[doc(alias = "G_MoverTeam")]
pub(super) fn advance(game: &mut Game, parts: &[EntityNum]) -> Result<(), EntityNum> {
    let mut shoves = Vec::new();
    let outcome = parts.iter().try_for_each(|&part| push(game, part, &mut shoves));
    if outcome.is_err() {
        for Shove { number, from, yaw } in shoves.into_iter().rev() {
            displace(game, number, from, -yaw);
        }
        let lost = game.time - game.previous_time;
        for &part in parts {
            let state = &mut game.tables[part].state;
            state.pos.time = state.pos.time.saturating_add(lost);
            state.apos.time = state.apos.time.saturating_add(lost);
            place(game, part);
        }
    }
    outcome
}

#[doc(alias = "G_MoverPush")]
fn push(game: &mut Game, mover: EntityNum, shoves: &mut Vec<Shove>) -> Result<(), EntityNum> {
    let before = game.tables[mover].shared;
    place(game, mover);
    let after = game.tables[mover].shared;
    let shift = after.current_origin - before.current_origin;
    let turn = after.current_angles - before.current_angles;
    let motion = Motion { mover, pivot: before.current_origin, shift, turn };
    let state = &game.tables[mover].state;
    let is_relentless = state.pos.kind() == TrajectoryKind::Sine || state.apos.kind() == TrajectoryKind::Sine;

    for number in game.tables.entities_in_box(before.abs_min.min(after.abs_min), before.abs_max.max(after.abs_max)) {
        if !is_affected(game, number, mover) || motion.shove(game, number, shoves) {
            continue;
        }
        if !is_relentless {
            return Err(number);
        }
        game.damage(Hit { inflictor: Some(mover), ..Hit::new(number, 99_999, MeansOfDeath::Crush) });
    }
    Ok(())
}

/// Whether an entity rides a mover, or is inside it now that it has moved.
fn is_affected(game: &Game, number: EntityNum, mover: EntityNum) -> bool {
    let has_body = number.client().is_some() || game.is_monster(number);
    let is_whole = has_body && game.tables[number].state.kind() == EntityKind::Player;
    if !is_whole && !game.entities[number].is_loose() {
        return false;
    }
    let (own, movers) = (&game.tables[number].shared, &game.tables[mover].shared);
    let overlaps = own.abs_min.cmplt(movers.abs_max).all() && own.abs_max.cmpgt(movers.abs_min).all();
    rides(game, number, mover) || (overlaps && is_stuck(game, number, position(game, number)))
}

fn rides(game: &Game, number: EntityNum, mover: EntityNum) -> bool {
    game.tables[number].state.ground_entity == mover.raw()
}

/// Exact, unlike the origin that a player's entity shows.
fn position(game: &Game, number: EntityNum) -> Vec3 {
    number.client().map_or(game.origin(number), |client| game.tables[client].origin)
}

fn is_stuck(game: &Game, number: EntityNum, at: Vec3) -> bool {
    // Maps put items inside player clip, which must not count as being crushed.
    let is_item = matches!(game.entities[number].kind, Kind::Item(_));
    let mask = if is_item { mask::SOLID } else { game.clip_mask(number) };
    let shared = &game.tables[number].shared;
    let place = |mask| game.tables.trace(at, shared.mins, shared.maxs, at, number, mask);
    let mut trace = place(mask);
    // Monsters squeeze into each other, and must not stop a lift for that.
    if game.is_monster(number) && game.is_monster(struck(&trace)) {
        trace = place(mask::DEAD);
    }
    trace.start_solid != 0
}

fn displace(game: &mut Game, number: EntityNum, to: Vec3, yaw: i32) {
    let shift = to - position(game, number);
    if let Some(client) = number.client() {
        let player = &mut game.tables[client];
        player.origin = to;
        player.delta_angles[1] = player.delta_angles[1].wrapping_add(yaw);
    }
    let entity = &mut game.tables[number];
    entity.state.pos.base += shift;
    entity.shared.current_origin = to;
    game.tables.link(number);
}

impl Motion {
    /// Takes an entity along, or leaves it where the mover has slid out from under it. False if neither place is free.
    #[doc(alias = "G_TryPushingEntity")]
    fn shove(&self, game: &mut Game, number: EntityNum, shoves: &mut Vec<Shove>) -> bool {
        let from = position(game, number);
        let arm = from - self.pivot;
        let to = from + self.shift + (Axes::from_angles(self.turn).rotate(arm) - arm);
        let is_taken_along = !is_stuck(game, number, to);
        if !is_taken_along && is_stuck(game, number, from) {
            return false;
        }
        if !is_taken_along || !rides(game, number, self.mover) {
            game.tables[number].state.ground_entity = EntityNum::NONE.raw();
        }
        if is_taken_along {
            let yaw = math::angle_to_short(self.turn.y);
            shoves.push(Shove { number, from, yaw });
            displace(game, number, to, yaw);
        }
        true
    }
}
