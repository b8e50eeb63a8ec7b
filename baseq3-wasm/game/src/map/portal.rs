//! Mirrors, and surfaces that show another place. Clients draw them from fields that mean other things elsewhere.

use baseq3_rules::direction;

use super::{Flaw, MapEntity, aim};
use crate::prelude::*;

/// A camera is never sent, and holds its settings in the fields where its portal needs them.
pub(super) fn camera(game: &mut Game, number: EntityNum, args: &SpawnArgs) -> MapEntity {
    let spins_slowly = args.has_flag(1);
    let spins_fast = args.has_flag(2);
    let holds_still = args.has_flag(4);
    let state = &mut game.tables[number].state;
    state.client_num = (args.number_or("roll", 0.0) / 360.0 * 256.0) as i32;
    state.frame = if spins_slowly { 25 } else { 75 * i32::from(spins_fast) };
    state.powerups = i32::from(!holds_still);
    MapEntity::Camera
}

pub(super) fn connect(game: &mut Game, number: EntityNum) -> Result<(), Flaw> {
    let is_mirror = game.entities[number].target.is_empty();
    let camera = if is_mirror { number } else { game.pick_target(number).ok_or("has no camera")? };
    let settings = game.tables[camera].state;
    let view = if is_mirror { Vec3::ZERO } else { aim(game, camera) };
    let portal = &mut game.tables[number];
    portal.state.set_kind(EntityKind::Portal);
    portal.shared.sv_flags = SvFlags::PORTAL;
    portal.state.origin2 = settings.origin;
    portal.state.event_parm = direction::encode(view);
    portal.state.client_num = settings.client_num;
    portal.state.frame = settings.frame;
    portal.state.powerups = settings.powerups;
    game.tables.link(number);
    Ok(())
}
