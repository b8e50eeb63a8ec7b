//! The grappling hook. The pull itself is part of the predicted move.

use baseq3_rules::{MoveFlags, direction};
use fragbox_guest::SurfaceFlags;

use crate::hooks::ModId;
use crate::prelude::*;

/// The end of a player's grapple.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Hook {
    /// Who holds the other end.
    pub owner: ClientNum,
    grip: Grip,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Grip {
    Flying,
    Wall,
    Player(ClientNum),
}

impl Game {
    pub(super) fn fire_hook(&mut self, shot: &Shot) {
        if !std::mem::replace(&mut self.clients[shot.shooter].life.hook_fired, true) {
            self.cast_hook(shot);
        }
    }

    /// Throws a living player's grapple, whatever weapon is in hand. It holds until [`Game::release_hook`].
    ///
    /// Clients draw it only if they have [loaded](Game::preload_weapon) [`Weapon::GrapplingHook`].
    pub fn throw_hook(&mut self, owner: ClientNum) {
        if self.is_alive(owner) {
            self.cast_hook(&Shot { weapon: Weapon::GrapplingHook, ..self.aim(owner) });
            self.clients[owner].life.hook_thrower = Some(self.hooks.acting());
        }
    }

    pub(crate) fn release_hooks_of(&mut self, thrower: ModId) {
        for owner in self.clients.matching(|client| client.life.hook_thrower == Some(thrower)) {
            self.release_hook(owner);
        }
    }

    fn cast_hook(&mut self, shot: &Shot) {
        let owner = shot.shooter;
        self.release_hook(owner);
        let kind = Kind::Hook(Hook { owner, grip: Grip::Flying });
        let gun = self.rules.weapons[Weapon::GrapplingHook];
        let velocity = shot.aim.forward * gun.speed;
        if let Some(number) = self.spawn_projectile(kind, shot.weapon, owner.entity(), shot.muzzle, velocity) {
            self.tables[number].state.other_entity = owner.raw();
            self.entities[number].think_at = Some(self.time + gun.fuse);
            self.clients[owner].life.hook = Some(self.entities.handle(number));
        }
    }

    /// A hook holds for as long as its trigger does.
    pub(crate) fn hold_hook(&mut self, owner: ClientNum) {
        let record = &mut self.clients[owner];
        if !record.input.buttons().contains(Buttons::ATTACK) || self.tables[owner].weapon() != Weapon::GrapplingHook {
            record.life.hook_fired = false;
            if record.life.hook_thrower.is_none() {
                self.release_hook(owner);
            }
        }
    }

    /// Takes in a player's grapple, if it is out.
    pub fn release_hook(&mut self, owner: ClientNum) {
        self.clients[owner].life.hook_thrower = None;
        let Some(hook) = self.clients[owner].life.hook.take() else { return };
        self.tables[owner].set_move_flag(MoveFlags::GRAPPLE_PULL, false);
        if let Some(number) = self.entities.resolve(hook) {
            self.free_entity(number);
        }
    }

    pub(crate) fn run_hook(&mut self, number: EntityNum, hook: Hook) {
        match hook.grip {
            Grip::Flying => match self.fly(number) {
                Some(trace) if trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) => self.release_hook(hook.owner),
                Some(trace) => self.attach_hook(number, hook.owner, &trace),
                None => {}
            },
            Grip::Wall => {}
            Grip::Player(caught) if self.is_alive(caught) => {
                self.anchor(number, hook.owner, self.centre(caught.entity()))
            }
            Grip::Player(_) => self.release_hook(hook.owner),
        }
    }

    fn attach_hook(&mut self, number: EntityNum, owner: ClientNum, trace: &Trace) {
        let point = math::snap_towards(trace.end_pos, self.tables[number].state.pos.base);
        self.event_at(point, self.impact_event(trace), |entity| {
            entity.state.other_entity = trace.entity;
            entity.state.event_parm = direction::encode(trace.plane.normal);
        });
        let grip = struck(trace).client().map_or(Grip::Wall, Grip::Player);
        self.entities[number].kind = Kind::Hook(Hook { owner, grip });
        self.entities[number].think_at = None;
        self.tables[number].state.set_kind(EntityKind::Grapple);
        self.tables[owner].set_move_flag(MoveFlags::GRAPPLE_PULL, true);
        self.anchor(number, owner, point);
    }

    fn anchor(&mut self, number: EntityNum, owner: ClientNum, point: Vec3) {
        self.set_origin(number, math::snap(point));
        self.tables[owner].grapple_point = math::snap(point);
        self.tables.link(number);
    }
}
