//! Movers that leave home when set off, wait at their far end, and come back.

use super::door::Role;
use super::{Drive, drive, mover, parts, place, travel, travel_time};
use crate::prelude::*;

/// A mover that is set off starts this much later. Players' moves run between frames, after the level's time has been
/// set, so a mover that started at that time would jump ahead in its first frame.
const START_DELAY: i32 = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Stage {
    Home,
    Leaving,
    Away,
    Returning,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Shuttle {
    pub role: Role,
    pub stage: Stage,
    pub home: Vec3,
    pub far_end: Vec3,
    /// Milliseconds from one end to the other.
    pub duration: i32,
    /// Seconds at the far end.
    pub wait: f32,
    /// To whatever blocks it, in each frame.
    pub damage: i32,
    /// Whether it keeps pressing when blocked, and does not turn back.
    pub crushes: bool,
    pub activator: Option<Handle>,
}

impl Shuttle {
    /// Also puts the entity at home.
    pub fn new(game: &mut Game, number: EntityNum, role: Role, [home, far_end]: [Vec3; 2], speed: f32) -> Self {
        for sound in role.sounds() {
            game.sound_index(sound);
        }
        game.set_origin(number, home);
        game.tables.link(number);
        let duration = travel_time(home, far_end, speed);
        Self {
            role,
            stage: Stage::Home,
            home,
            far_end,
            duration,
            wait: 1.0,
            damage: 0,
            crushes: false,
            activator: None,
        }
    }

    pub fn arrive(self, game: &mut Game, number: EntityNum) {
        let is_leader = leader(game, number) == number;
        let [_, _, arriving] = self.role.sounds();
        play(game, number, arriving);
        if self.stage == Stage::Leaving {
            enter(game, number, Stage::Away, game.time);
            game.entities[number].think_at = is_leader.then(|| game.after(self.wait));
            let activator = self.activator.and_then(|handle| game.entities.resolve(handle));
            game.activate_targets(number, activator.unwrap_or(number));
        } else {
            enter(game, number, Stage::Home, game.time);
            if is_leader {
                game.tables.adjust_area_portal(number, false);
            }
        }
    }
}

pub(super) fn shuttle(game: &mut Game, number: EntityNum) -> Option<&mut Shuttle> {
    match &mut mover(game, number)?.drive {
        Drive::Shuttle(shuttle) => Some(shuttle),
        _ => None,
    }
}

pub(super) fn stage(game: &mut Game, number: EntityNum) -> Option<Stage> {
    Some(shuttle(game, number)?.stage)
}

fn leader(game: &mut Game, number: EntityNum) -> EntityNum {
    mover(game, number).map_or(number, |mover| mover.leader)
}

fn play(game: &mut Game, number: EntityNum, path: &str) {
    if !path.is_empty() {
        let sound = game.sound_index(path);
        game.add_event(number, Event::GeneralSound, sound);
    }
}

fn enter(game: &mut Game, number: EntityNum, stage: Stage, since: i32) {
    let Some(shuttle) = shuttle(game, number) else { return };
    shuttle.stage = stage;
    let Shuttle { home, far_end, duration, .. } = *shuttle;
    match stage {
        Stage::Leaving => travel(game, number, [home, far_end], since, duration),
        Stage::Returning => travel(game, number, [far_end, home], since, duration),
        Stage::Home | Stage::Away => {
            game.set_origin(number, if stage == Stage::Home { home } else { far_end });
            place(game, number);
        }
    }
}

/// Starts a whole group on its way out or back.
fn send(game: &mut Game, leader: EntityNum, stage: Stage, since: i32) {
    let Some([leaving, returning, _]) = shuttle(game, leader).map(|shuttle| shuttle.role.sounds()) else { return };
    play(game, leader, if stage == Stage::Leaving { leaving } else { returning });
    for part in parts(game, leader) {
        enter(game, part, stage, since);
    }
}

pub(super) fn go_home(game: &mut Game, leader: EntityNum) {
    send(game, leader, Stage::Returning, game.time);
}

/// Starts a group that is at home, turns one that is on its way, and keeps one that is away for longer.
#[doc(alias = "Use_BinaryMover")]
pub fn activate(game: &mut Game, number: EntityNum, activator: EntityNum) {
    let leader = leader(game, number);
    let activator = game.entities.handle(activator);
    let Some(shuttle) = shuttle(game, leader) else { return };
    shuttle.activator = Some(activator);
    let Shuttle { stage, duration, wait, .. } = *shuttle;
    let travelled = game.time.saturating_sub(game.tables[leader].state.pos.time).clamp(0, duration);
    let as_if_since = game.time.saturating_sub(duration - travelled);
    match stage {
        Stage::Home => {
            send(game, leader, Stage::Leaving, game.time + START_DELAY);
            game.tables.adjust_area_portal(leader, true);
        }
        Stage::Leaving => send(game, leader, Stage::Returning, as_if_since),
        Stage::Returning => send(game, leader, Stage::Leaving, as_if_since),
        Stage::Away => game.entities[leader].think_at = Some(game.after(wait)),
    }
}

pub fn set_off_if_at_rest(game: &mut Game, number: EntityNum, activator: EntityNum) {
    let leader = leader(game, number);
    if stage(game, leader) == Some(Stage::Home) {
        activate(game, leader, activator);
    }
}

/// A door or a lift hurts a player or a monster in its way and turns back, and destroys anything else. Other movers just wait.
pub(super) fn blocked(game: &mut Game, leader: EntityNum, obstacle: EntityNum) {
    let Some(Drive::Shuttle(Shuttle { role: Role::Door | Role::Lift, damage, crushes, .. })) = drive(game, leader)
    else {
        return;
    };
    if obstacle.client().is_none() && !game.is_monster(obstacle) {
        game.event_at(game.origin(obstacle), Event::ItemPop, |_| {});
        return game.discard(obstacle);
    }
    if damage > 0 {
        game.damage(Hit { inflictor: Some(leader), ..Hit::new(obstacle, damage, MeansOfDeath::Crush) });
    }
    if !crushes {
        activate(game, leader, obstacle);
    }
}
