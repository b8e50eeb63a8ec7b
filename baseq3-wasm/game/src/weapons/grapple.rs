//! The grappling hook. The pull itself is part of the predicted move.

use baseq3_rules::{MoveFlags, direction, math};
use fragbox_guest::{SurfaceFlags, Trace};

use crate::entity::struck;
use crate::prelude::*;

const SPEED: f32 = 800.0;
const FLIGHT_TIME: i32 = 10_000;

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
        let owner = shot.shooter;
        if std::mem::replace(&mut self.clients[owner].life.hook_fired, true) {
            return;
        }
        let (kind, velocity) = (Kind::Hook(Hook { owner, grip: Grip::Flying }), shot.aim.forward * SPEED);
        if let Some(number) = self.spawn_projectile(kind, shot.weapon, owner.entity(), shot.muzzle, velocity) {
            self.tables[number].state.other_entity = owner.raw();
            self.entities[number].think_at = Some(self.time + FLIGHT_TIME);
            self.clients[owner].life.hook = Some(self.entities.handle(number));
        }
    }

    /// A hook holds for as long as its trigger does.
    pub(crate) fn hold_hook(&mut self, owner: ClientNum) {
        let record = &mut self.clients[owner];
        if !record.input.buttons().contains(Buttons::ATTACK) || self.tables[owner].weapon() != Weapon::GrapplingHook {
            record.life.hook_fired = false;
            self.release_hook(owner);
        }
    }

    /// Takes in a player's grapple, if it is out.
    pub fn release_hook(&mut self, owner: ClientNum) {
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
                Some(trace) => self.bite(number, hook.owner, &trace),
                None => {}
            },
            Grip::Wall => {}
            Grip::Player(caught) if self.is_alive(caught) => {
                self.anchor(number, hook.owner, self.centre(caught.entity()))
            }
            Grip::Player(_) => self.release_hook(hook.owner),
        }
    }

    fn bite(&mut self, number: EntityNum, owner: ClientNum, trace: &Trace) {
        let point = math::snap_towards(trace.end_pos, self.tables[number].state.pos.base);
        self.event_at(point, self.impact_event(trace), |entity| {
            (entity.state.other_entity, entity.state.event_parm) =
                (trace.entity, direction::encode(trace.plane.normal));
        });
        let grip = struck(trace).client().map_or(Grip::Wall, Grip::Player);
        (self.entities[number].kind, self.entities[number].think_at) = (Kind::Hook(Hook { owner, grip }), None);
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
