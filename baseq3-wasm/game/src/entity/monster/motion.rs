//! A monster's move, and the doors, pads and teleporters that it meets.

use baseq3_bots::Effect;
use baseq3_rules::movement::{self, MAXS, MINS, Settings};
use baseq3_rules::{MoveFlags, jump_pad};

use crate::client::World;
use crate::prelude::*;
use crate::{bots, map};

/// What stops a living monster.
const OBSTACLES: Contents = mask::PLAYER.union(Contents::BOT_CLIP);
/// The speed for which the graph's leaps were found.
const PLAYERS_SPEED: i32 = 320;
/// The gap between monsters that are put at one place.
const ELBOW_ROOM: f32 = 36.0;
/// More than a monster moves in a frame.
const STRIDE: f32 = 64.0;
/// How hard two monsters in one place push each other apart, in units a second for each millisecond. It is a little
/// more than friction takes.
const JOSTLE: f32 = 0.9;

impl Game {
    /// Runs a monster's keys up to the present, through the players' own movement.
    pub(super) fn move_monster(&mut self, number: EntityNum) {
        let (now, gravity) = (self.time, self.gravity() as i32);
        // A mover may have carried it.
        let origin = self.origin(number);
        let Some(monster) = self.monster_mut(number) else { return };
        let intent = monster.mind.intent();
        monster.body.origin = origin;
        monster.body.gravity = gravity;
        monster.body.speed = if intent.keeps_pace { PLAYERS_SPEED } else { monster.nature.speed };
        monster.body.command_time = monster.body.command_time.clamp(now - 200, now);
        let millis = now - monster.body.command_time;

        let overlapped = self.monsters_within(number, 0.0);
        if let Some(&other) = overlapped.first().filter(|_| !intent.keeps_pace && !intent.squeezes_by) {
            self.jostle(number, other, millis);
        }
        let passable = if intent.squeezes_by { self.monsters_within(number, STRIDE) } else { overlapped };
        passable.iter().for_each(|&other| self.tables[other].shared.contents.remove(Contents::BODY));
        while let Some(&mut body) = self.monster_body(number)
            && body.command_time < now
        {
            let server_time = if bots::needs_short_steps(&body) { now.min(body.command_time + 8) } else { now };
            self.step_monster(number, &UserCmd { server_time, ..intent.command });
        }
        for other in passable {
            if self.is_living_monster(other) {
                self.tables[other].shared.contents.insert(Contents::BODY);
            }
        }
    }

    /// The other living monsters that are less than `gap` from one.
    fn monsters_within(&self, number: EntityNum, gap: f32) -> Vec<EntityNum> {
        let (origin, reach) = (self.origin(number), MAXS - MINS + gap);
        let mut near = self.tables.entities_in_box(origin - reach, origin + reach);
        near.retain(|&other| {
            other != number && self.is_living_monster(other) && (self.origin(other) - origin).abs().cmplt(reach).all()
        });
        near
    }

    /// Pushes a monster out of another that it has squeezed into.
    fn jostle(&mut self, number: EntityNum, other: EntityNum, millis: i32) {
        let either_way = if number < other { Vec3::X } else { Vec3::NEG_X };
        let away = (self.origin(number) - self.origin(other)).with_z(0.0).normalize_or(either_way);
        if let Some(body) = self.monster_body(number) {
            body.velocity += away * JOSTLE * millis as f32;
        }
    }

    fn step_monster(&mut self, number: EntityNum, command: &UserCmd) {
        let Some(&mut mut body) = self.monster_body(number) else { return };
        let mut settings = Settings::new(self.dialect);
        settings.mask = self.clip_mask(number);
        let outcome = movement::run(&mut body, command, &settings, &mut World(&self.tables));
        if let Some(stored) = self.monster_body(number) {
            *stored = body;
        }
        let shared = &mut self.tables[number].shared;
        shared.current_origin = body.origin;
        shared.maxs = outcome.maxs;
        if body.health() <= 0 {
            return;
        }
        let (mins, maxs) = (body.origin + outcome.mins, body.origin + outcome.maxs);
        let mut triggers = self.tables.entities_in_box(mins, maxs);
        triggers.retain(|&other| {
            self.tables[other].shared.contents.contains(Contents::TRIGGER) && self.tables.touches(mins, maxs, other)
        });
        for other in triggers.into_iter().chain(outcome.touched) {
            self.meet(number, other);
        }
        if let Some(body) = self.monster_body(number) {
            jump_pad::forget_if_left(body);
        }
    }

    fn meet(&mut self, number: EntityNum, other: EntityNum) {
        if !self.is_living_monster(number) {
            return;
        }
        match bots::trigger_effect(self, other) {
            Some(Effect::Hurt) => self.suffer_hazard(number, other),
            Some(Effect::Teleport(exit, velocity)) => self.teleport_monster(number, exit, velocity),
            Some(Effect::Launch(velocity)) => {
                let pad = fragbox_guest::EntityState { origin2: velocity, ..self.tables[other].state };
                if let Some(body) = self.monster_body(number) {
                    jump_pad::touch(body, &pad);
                }
            }
            None => map::work(self, other, number),
        }
    }

    /// A monster telefrags nobody: while the exit is blocked, it waits.
    fn teleport_monster(&mut self, number: EntityNum, exit: Vec3, velocity: Vec3) {
        let entrance = self.origin(number);
        if !self.move_monster_to(number, exit) {
            return;
        }
        self.event_at(entrance, Event::TeleportOut, |_| {});
        self.show_flash(self.origin(number));
        if let Some(body) = self.monster_body(number) {
            body.velocity = velocity;
            body.start_move_timer(MoveFlags::TIME_KNOCKBACK, 160);
        }
    }

    /// Puts a monster at rest at or beside a place. Returns whether there was room.
    pub(in crate::entity) fn move_monster_to(&mut self, number: EntityNum, place: Vec3) -> bool {
        let (Some(origin), Some(body)) = (self.room_near(place, number), self.monster_body(number)) else {
            return false;
        };
        body.origin = origin;
        body.velocity = Vec3::ZERO;
        body.mark_teleported();
        self.tables[number].shared.current_origin = origin;
        self.show_monster(number);
        true
    }

    /// A place for a monster to stand: `place` itself, or one beside it that has a floor and is not behind a wall.
    pub(super) fn room_near(&self, place: Vec3, monster: EntityNum) -> Option<Vec3> {
        if !place.is_finite() {
            return None;
        }
        let sweep = |from, to, mask| self.tables.trace(from, MINS, MAXS, to, monster, mask);
        let is_free = |&spot: &Vec3| sweep(spot, spot, OBSTACLES).start_solid == 0;
        // Whoever gives a place on the floor itself should not have to think of the gap that a body keeps from it.
        let place = place + Vec3::Z;
        let is_beside = |&spot: &Vec3| {
            let way = sweep(place, spot, mask::DEAD);
            way.fraction == 1.0 && way.start_solid == 0 && sweep(spot, spot - Vec3::Z * 64.0, mask::DEAD).fraction < 1.0
        };
        let ring = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        let ring = ring.into_iter().map(|(x, y)| place + Vec3::new(x as f32, y as f32, 0.0) * ELBOW_ROOM);
        std::iter::once(place).chain(ring.filter(is_beside)).find(is_free)
    }

    pub(in crate::entity) fn monster_clip_mask(&self, number: EntityNum) -> Contents {
        if self.is_living_monster(number) { OBSTACLES } else { mask::DEAD }
    }
}
