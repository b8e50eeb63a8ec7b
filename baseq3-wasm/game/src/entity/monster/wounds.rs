//! What harms a monster, and its death.

use baseq3_rules::movement::{DEAD_TOP, MINS};
use baseq3_rules::{Animation, GIB_HEALTH};

use crate::combat::{DEATHS, knock_back};
use crate::map::{MapEntity, Trigger};
use crate::prelude::*;

/// The least time between two cries of pain, and between two burns.
const PAIN_INTERVAL: i32 = 700;
/// For how long a body lies there. A missile that lands later is blamed on the world.
const BODY_TIME: i32 = 4000;
/// No map reaches down to here.
const ABYSS: f32 = -70_000.0;

impl Game {
    /// What a hit does to a monster or its body, besides the loss of health. Returns whether that follows.
    pub(in crate::entity) fn wound_monster(&mut self, hit: &Hit) -> bool {
        let (number, now, force) = (hit.target, self.time, self.settings.knockback.get());
        let is_by_monster = self.monster_behind(hit).is_some();
        let health = self.custom(number).map_or(0, |custom| custom.health);
        let Some(monster) = self.monster_mut(number).filter(|_| !is_by_monster) else { return false };
        if !monster.is_alive() {
            let health = monster.body.health() - hit.damage;
            self.break_body(number, health);
            return false;
        }
        knock_back(&mut monster.body, &Hit { direction: hit.direction.map(math::normalize), ..*hit }, force);
        if hit.flags.contains(DamageFlags::ONLY_PUSHES) || health <= 0 {
            return false;
        }
        monster.body.set_health((health - hit.damage).max(1));
        *monster.body.persistent_mut(Persistent::Attacker) =
            hit.attacker.map_or(EntityNum::WORLD, ClientNum::entity).raw();
        if now > monster.quiet_until && health > hit.damage {
            monster.quiet_until = now + PAIN_INTERVAL;
            monster.body.add_predictable_event(Event::Pain, (health - hit.damage).min(100));
        }
        if let Some(attacker) = hit.attacker {
            *self.tables[attacker].persistent_mut(Persistent::Hits) += 1;
        }
        true
    }

    /// Turns a monster into a body, which belongs to no class and gives no hook. `health` is 0 or less.
    pub(in crate::entity) fn kill_monster(&mut self, number: EntityNum, health: i32) {
        let (animation, event): (Animation, Event) = DEATHS[self.rng.below(DEATHS.len())];
        let expires_at = self.time + BODY_TIME;
        let Some(body) = self.monster_body(number).filter(|body| body.health() > 0) else { return };
        body.set_health(0);
        body.set_move_type(MoveType::Dead);
        body.set_weapon(Weapon::None);
        body.view_angles = Vec3::Y * body.view_angles.y;
        body.restart_legs(animation);
        body.restart_torso(animation);
        body.entity_event_sequence = body.event_sequence;
        body.add_predictable_event(event, 0);
        if let Some(custom) = self.custom_mut(number) {
            custom.expires_at = Some(expires_at);
        }
        let entity = &mut self.entities[number];
        entity.classname.clear();
        entity.name.clear();
        entity.think_at = None;
        let entity = &mut self.tables[number];
        entity.state.loop_sound = 0;
        entity.state.constant_light = 0;
        entity.shared.contents = Contents::CORPSE;
        entity.shared.maxs.z = DEAD_TOP;
        self.show_monster(number);
        self.break_body(number, health);
    }

    /// Sets a body's health, and bursts it if that is low enough.
    fn break_body(&mut self, number: EntityNum, health: i32) {
        if let Some(body) = self.monster_body(number) {
            body.set_health(health.max(GIB_HEALTH + 1));
        }
        if health <= GIB_HEALTH && self.settings.blood.get() {
            self.burst(number, &Hit::new(number, 0, MeansOfDeath::Unknown));
            self.tables.link(number);
        }
    }

    /// Lava and slime, a trap with no way out, and a player who has appeared in its place.
    pub(super) fn suffer_surroundings(&mut self, number: EntityNum) {
        let Some(monster) = self.monster(number).filter(|monster| monster.is_alive()) else { return };
        let origin = self.origin(number);
        if monster.mind.is_trapped() || origin.z < ABYSS {
            return self.damage(Hit::fatal(number, MeansOfDeath::Suicide));
        }
        let maxs = self.tables[number].shared.maxs;
        let inside = self.tables.trace(origin, MINS + 1.0, maxs - 1.0, origin, number, Contents::BODY);
        if let Some(intruder) = struck(&inside).client() {
            return self.damage(Hit { attacker: Some(intruder), ..Hit::fatal(number, MeansOfDeath::Telefrag) });
        }
        let liquid = self.tables.point_contents(origin + Vec3::Z * (MINS.z + 1.0), number);
        if liquid.contains(Contents::LAVA) {
            self.wear_down(Hit::new(number, 60, MeansOfDeath::Lava), PAIN_INTERVAL);
        } else if liquid.contains(Contents::SLIME) {
            self.wear_down(Hit::new(number, 20, MeansOfDeath::Slime), PAIN_INTERVAL);
        }
    }

    /// A trigger that hurts, or that sets off something that kills.
    pub(super) fn suffer_hazard(&mut self, number: EntityNum, trigger: EntityNum) {
        let hit = Hit { inflictor: Some(trigger), ..Hit::fatal(number, MeansOfDeath::TriggerHurt) };
        match &self.entities[trigger].kind {
            Kind::Map(MapEntity::Trigger(Trigger::Hazard(hazard))) => {
                self.wear_down(Hit { damage: hazard.damage, ..hit }, hazard.period);
            }
            _ => self.damage(hit),
        }
    }

    /// Deals a hit at most once in each `period`.
    fn wear_down(&mut self, hit: Hit, period: i32) {
        let now = self.time;
        if let Some(monster) = self.monster_mut(hit.target).filter(|monster| now >= monster.spared_until) {
            monster.spared_until = now + period;
            self.damage(hit);
        }
    }
}
