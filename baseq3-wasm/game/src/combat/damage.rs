//! What a hit does, in the order in which it is worked out.

use baseq3_rules::{DmFlags, MoveFlags};
use fragbox_guest::PlayerState;

use crate::prelude::*;
use crate::{map, team_arena};

const MASS: f32 = 200.0;
/// More damage than this pushes no harder.
const MAX_KNOCKBACK: i32 = 200;
/// The share of damage that armor takes.
const ARMOR_SHARE: f64 = 0.66;
/// For how long a push can be to blame for a death.
const PUSH_MEMORY: i32 = 5000;
/// More than anything survives, and far from overflowing.
const MAX_DAMAGE: i32 = 1_000_000;

/// Pushes a player's or a monster's body with the force of `g_knockback`. Returns whether the hit is one that pushes.
pub(crate) fn knock_back(body: &mut PlayerState, hit: &Hit, force: f32) -> bool {
    let points = hit.damage.min(MAX_KNOCKBACK);
    let Some(direction) = hit.direction.filter(|_| points > 0) else { return false };
    let push = direction * (force * points as f32 / MASS);
    if (body.velocity + push).length_squared().is_finite() {
        body.velocity += push;
    }
    // While this timer runs there is no ground friction, which would cancel most of the push at once.
    if body.pm_time == 0 {
        body.start_move_timer(MoveFlags::TIME_KNOCKBACK, (points * 2).clamp(50, 200));
    }
    true
}

impl Game {
    /// Deals a blow to a player, a corpse or anything else that takes damage.
    #[doc(alias = "G_Damage")]
    pub fn damage(&mut self, hit: Hit) {
        self.land(hit, Self::deal);
    }

    fn deal(&mut self, hit: Hit) {
        let mut hit = self.blame_push(hit);
        let can_hurt = |game: &Game, hit: &Hit| game.entities[hit.target].takes_damage && !game.phase.is_over();
        if !can_hurt(self, &hit) || !self.mods_allow(|running, game| running.before_damage(game, &mut hit)) {
            return;
        }
        hit.damage = hit.damage.clamp(0, MAX_DAMAGE);
        if let Some(attacker) = hit.attacker.filter(|attacker| attacker.entity() != hit.target) {
            hit.damage = hit.damage * self.clients[attacker].profile.handicap / 100;
        }
        match (&self.entities[hit.target].kind, hit.target.client()) {
            _ if !can_hurt(self, &hit) => {}
            (_, Some(victim)) => self.damage_player(victim, hit),
            (Kind::Corpse(_), _) => self.damage_corpse(&hit),
            (Kind::Map(_), _) => map::damaged(self, &hit),
            (Kind::TeamArena(_), _) => team_arena::damaged(self, &hit),
            (Kind::Custom(_), _) => self.damage_custom(hit),
            _ => {}
        }
    }

    /// In OpenArena, the enemy who knocked a player into harm is to blame for it.
    pub(crate) fn blame_push(&self, hit: Hit) -> Hit {
        use MeansOfDeath::{Falling, Lava, Slime, Suicide, TriggerHurt};
        let is_accident = hit.attacker.is_none() && matches!(hit.means, Falling | Lava | Slime | TriggerHurt | Suicide);
        match hit.target.client().and_then(|victim| self.clients[victim].life.pushed_by) {
            Some((enemy, time)) if is_accident && self.within(PUSH_MEMORY, Some(time)) => {
                Hit { attacker: Some(enemy), means: if hit.means == Suicide { Falling } else { hit.means }, ..hit }
            }
            _ => hit,
        }
    }

    fn damage_player(&mut self, victim: ClientNum, mut hit: Hit) {
        if self.clients[victim].life.noclip || team_arena::repels(self, victim, &hit) {
            return;
        }
        hit.direction = hit.direction.map(math::normalize);
        let was_alive = self.is_alive(victim);
        self.knock_back(victim, &hit);
        let Some(damage) = self.after_protection(victim, &hit) else { return };
        if let Some(attacker) = hit.attacker.filter(|&attacker| attacker != victim && was_alive) {
            self.confirm_hit(attacker, victim);
        }

        let absorbed = self.absorbed_by_armor(victim, &Hit { damage, ..hit });
        let player = &mut self.tables[victim];
        *player.stat_mut(self.dialect, Stat::Armor) -= absorbed;
        hit.damage = damage - absorbed;
        let health = player.health();
        let remaining = (health - hit.damage).max(-999);
        // Until the mods have agreed to a death, the player lives.
        player.set_health(if was_alive { remaining.max(1) } else { remaining });
        let source = hit.attacker.map(ClientNum::entity).or(hit.inflictor).unwrap_or(EntityNum::WORLD);
        *player.persistent_mut(Persistent::Attacker) = source.raw();

        let life = &mut self.clients[victim].life;
        let wounds = life.wounds.get_or_insert_default();
        wounds.points = wounds.points.saturating_add(damage);
        wounds.direction = hit.direction;
        life.last_hurt_by = hit.attacker.map(|attacker| (attacker, self.time)).or(life.last_hurt_by);
        if !was_alive {
            return self.burst_if_broken(victim.entity(), self.tables[victim].health(), &hit);
        }
        self.note_carrier_hurt(victim, &hit);
        let dies = remaining <= 0 && self.mods_allow(|running, game| running.before_death(game, victim, &hit));
        if dies && self.is_alive(victim) {
            self.tables[victim].set_health(remaining);
            self.die(victim, &hit);
        }
        hit.damage = hit.damage.min(if dies { health } else { health - 1 });
        self.tell_mods(move |running, game| running.after_damage(game, &hit));
    }

    fn absorbed_by_armor(&mut self, victim: ClientNum, hit: &Hit) -> i32 {
        let most = hit.damage.min(self.tables[victim].armor(self.dialect));
        if most <= 0 || hit.flags.contains(DamageFlags::IGNORES_ARMOR) {
            return 0;
        }
        let mut points = ((f64::from(hit.damage) * ARMOR_SHARE).ceil() as i32).min(most);
        self.consult_mods(|running, game| points = running.absorb(game, victim, hit, points).clamp(0, most));
        points
    }

    /// Pushes the victim along the hit, by 5 units a second for each point of damage at the default `g_knockback`.
    ///
    /// This comes before protection, armor and the halving of damage to oneself. So a rocket jump pushes with the full
    /// damage, and even those whom a hit does not hurt are pushed.
    ///
    /// The hit's direction and damage come from `blast` in `splash.rs` for splash, and from the impact in
    /// `weapons/missile.rs` for a direct hit.
    fn knock_back(&mut self, victim: ClientNum, hit: &Hit) {
        if !self.is_alive(victim) || !knock_back(&mut self.tables[victim], hit, self.settings.knockback.get()) {
            return;
        }
        let enemy = hit.attacker.filter(|&attacker| attacker != victim && !self.are_allies(attacker, victim));
        let to_blame = if self.openarena.award_pushing.get() { enemy } else { None };
        self.clients[victim].life.pushed_by = to_blame.map(|enemy| (enemy, self.time));
    }

    /// The damage that gets through to the armor; `None` if the victim is immune.
    fn after_protection(&mut self, victim: ClientNum, hit: &Hit) -> Option<i32> {
        let is_protected = !hit.flags.contains(DamageFlags::IGNORES_PROTECTION) && self.is_protected(victim, hit);
        if is_protected || hit.flags.contains(DamageFlags::ONLY_PUSHES) {
            return None;
        }
        let mut damage = hit.damage;
        if self.tables[victim].has_powerup(Powerup::BattleSuit) {
            self.add_event(victim.entity(), Event::PowerupBattleSuit, 0);
            if hit.flags.contains(DamageFlags::SPLASH) || hit.means == MeansOfDeath::Falling {
                return None;
            }
            damage /= 2;
        }
        // One's own shots do half damage, which makes rocket jumps affordable.
        if hit.attacker == Some(victim) {
            if self.dm_flags().contains(DmFlags::NO_SELF_DAMAGE) && !hit.flags.contains(DamageFlags::IGNORES_PROTECTION)
            {
                return None;
            }
            damage /= 2;
        }
        Some(self.scaled_damage(damage, hit.attacker, victim).max(1))
    }

    fn is_protected(&self, victim: ClientNum, hit: &Hit) -> bool {
        use MeansOfDeath::{Crush, Falling, Lava, Slime, Suicide, TargetLaser, TriggerHurt, Unknown, Water};
        let life = &self.clients[victim].life;
        let by_team_mate = hit.attacker.is_some_and(|attacker| attacker != victim && self.are_allies(attacker, victim));
        let team_mates_harmless = !self.has_friendly_fire() && !hit.flags.contains(DamageFlags::IGNORES_TEAM);
        let by_weapon = !matches!(
            hit.means,
            Unknown | Water | Slime | Lava | Crush | Falling | Suicide | TargetLaser | TriggerHurt
        );
        let newly_spawned = life.protected_until.is_some_and(|until| self.time <= until);
        life.god
            || self.forgives_self_damage(victim, hit)
            || (by_team_mate && team_mates_harmless)
            || (by_weapon && (newly_spawned || self.round.is_truce()))
    }

    /// Plays the attacker the sound of a hit.
    fn confirm_hit(&mut self, attacker: ClientNum, victim: ClientNum) {
        let step = if self.are_allies(attacker, victim) { -1 } else { 1 };
        let condition = self.tables[victim].health() << 8 | self.tables[victim].armor(self.dialect);
        let player = &mut self.tables[attacker];
        *player.persistent_mut(Persistent::Hits) += step;
        *player.persistent_mut(Persistent::VictimArmor) = condition;
    }
}
