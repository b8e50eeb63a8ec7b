//! Explosions.

use crate::prelude::*;

/// A blast pushes as if it came from this much lower, so that it throws players into the air.
const LIFT: f32 = 24.0;

impl Game {
    /// Hurts all that an explosion reaches. Returns whether that included an enemy of the attacker.
    #[doc(alias = "G_RadiusDamage")]
    pub fn blast(&mut self, blast: Blast) -> bool {
        self.blast_from(None, blast)
    }

    /// The same, with an entity as the [`inflictor`](Hit::inflictor) of each hit. A monster gets the credit for them.
    pub fn blast_from(&mut self, inflictor: impl Into<Option<EntityNum>>, blast: Blast) -> bool {
        let inflictor = inflictor.into();
        let radius = blast.radius.max(1.0);
        let mut hit_enemy = false;
        for target in self.tables.entities_in_box(blast.origin - radius, blast.origin + radius) {
            if Some(target) == blast.spared || !self.entities[target].takes_damage {
                continue;
            }
            let distance = self.distance_to_bounds(target, blast.origin);
            if distance >= radius || !self.is_exposed(target, blast.origin) {
                continue;
            }
            hit_enemy |= blast.attacker.is_some_and(|attacker| self.is_living_enemy(target, attacker));
            self.damage(Hit {
                attacker: blast.attacker,
                inflictor,
                direction: Some(self.origin(target) - blast.origin + Vec3::Z * LIFT),
                flags: DamageFlags::SPLASH,
                ..Hit::new(target, (blast.damage as f32 * (1.0 - distance / radius)) as i32, blast.means)
            });
        }
        hit_enemy
    }

    /// How far a point is from the nearest part of a linked entity's box.
    pub fn distance_to_bounds(&self, target: EntityNum, point: Vec3) -> f32 {
        let shared = &self.tables[target].shared;
        point.distance(point.max(shared.abs_min).min(shared.abs_max))
    }

    /// Whether a line from `origin` reaches the middle of the target, or a corner of a box about that.
    #[doc(alias = "CanDamage")]
    pub fn is_exposed(&self, target: EntityNum, origin: Vec3) -> bool {
        let centre = self.centre(target);
        let reaches = |point| {
            let trace = self.tables.trace_line(origin, point, EntityNum::NONE, mask::SOLID);
            trace.fraction == 1.0 || struck(&trace) == target
        };
        let corner = |bits: usize| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 15.0 } else { -15.0 }));
        reaches(centre) || (0..8).any(|bits| reaches(centre + corner(bits)))
    }

    /// Whether `target` is a monster, or a player who is neither the attacker nor an ally.
    pub fn is_enemy(&self, target: EntityNum, attacker: ClientNum) -> bool {
        match target.client() {
            Some(other) => other != attacker && !self.are_allies(other, attacker),
            None => self.is_monster(target),
        }
    }

    /// Whether a hit on `target` counts towards the attacker's accuracy.
    pub fn is_living_enemy(&self, target: EntityNum, attacker: ClientNum) -> bool {
        let is_alive = target.client().map_or_else(|| self.is_living_monster(target), |other| self.is_alive(other));
        is_alive && self.is_enemy(target, attacker)
    }
}
