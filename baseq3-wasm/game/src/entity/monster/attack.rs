//! A monster's attacks, and the credit for them.

use baseq3_rules::{Animation, direction};
use fragbox_guest::SurfaceFlags;

use super::breed::{Attack, Nature};
use crate::prelude::*;
use crate::things::Cause;
use crate::weapons::lobbed;

/// For how long its arms show an attack.
const SWING_TIME: i32 = 400;
const BULLET_RANGE: f32 = 8192.0;

/// A monster that has killed a player, as the obituary and the log name it.
pub(crate) struct Culprit {
    pub name: String,
    /// The slot that its breed has borrowed.
    pub slot: Option<ClientNum>,
}

impl Game {
    pub(super) fn attack_if_due(&mut self, number: EntityNum) {
        let now = self.time;
        let Some(monster) = self.monster_mut(number).filter(|monster| monster.is_alive()) else { return };
        let Nature { attack, interval, reach, weapon, .. } = monster.nature;
        if !monster.mind.intent().attacks || now < monster.ready_at || matches!(attack, Attack::None) {
            return;
        }
        monster.ready_at = now.saturating_add(interval);
        let body = &mut monster.body;
        let is_melee = matches!(attack, Attack::Melee { .. });
        body.restart_torso(if is_melee { Animation::TorsoAttackGauntlet } else { Animation::TorsoAttack });
        body.torso_timer = SWING_TIME;
        if weapon != Weapon::None {
            body.add_predictable_event(Event::FireWeapon, 0);
        }
        let (eye, aim) = (body.eye(), math::forward(body.view_angles));
        let cause = Cause { weapon: None, means: monster.means };
        self.with_cause(cause, |game| match attack {
            Attack::None => {}
            Attack::Melee { damage } => game.strike_at_once(number, eye, aim * reach, damage, MeansOfDeath::Gauntlet),
            Attack::Bullet { damage } => {
                game.strike_at_once(number, eye, aim * BULLET_RANGE, damage, MeansOfDeath::Machinegun);
            }
            Attack::Missile(ballistics) => {
                let heading = if ballistics.is_thrown { lobbed(aim) } else { aim };
                game.launch(&ballistics, number, math::snap(eye), heading, 1.0);
            }
        });
    }

    /// A blow or a bullet, which goes `way` from the eye.
    fn strike_at_once(&mut self, number: EntityNum, eye: Vec3, way: Vec3, damage: i32, means: MeansOfDeath) {
        let trace = self.tables.trace_line(eye, eye + way, number, mask::SHOT);
        if trace.fraction == 1.0 || trace.surface_flags.contains(SurfaceFlags::NO_IMPACT) {
            return;
        }
        let target = struck(&trace);
        let is_player = target.client().is_some();
        let sight = match (means, is_player) {
            (MeansOfDeath::Machinegun, true) => Some((Event::BulletHitFlesh, target.raw(), number)),
            (MeansOfDeath::Machinegun, false) => {
                Some((Event::BulletHitWall, direction::encode(trace.plane.normal), number))
            }
            (_, true) => Some((Event::MissileHit, direction::encode(trace.plane.normal), target)),
            (_, false) => None,
        };
        if let Some((event, parm, other)) = sight {
            self.event_at(math::snap_towards(trace.end_pos, eye), event, |entity| {
                entity.state.event_parm = parm;
                entity.state.other_entity = other.raw();
            });
        }
        self.damage(Hit { inflictor: Some(number), direction: Some(way), ..Hit::new(target, damage, means) });
    }

    /// Counts a player's death towards the monster that is to blame for it, if one is.
    pub(crate) fn credit_monster(&mut self, hit: &Hit) -> Option<Culprit> {
        let monster = self.monster_mut(self.monster_behind(hit)?)?;
        monster.frags += 1;
        let name = monster.name.clone();
        Some(Culprit { slot: self.entities.monsters.cast.slot_of(&name), name: crate::text::player_name(&name) })
    }
}
