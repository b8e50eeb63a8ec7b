//! A player's death.

use baseq3_rules::movement::DEAD_TOP;
use baseq3_rules::{Animation, GIB_HEALTH, PlayerEvents};

use crate::prelude::*;
use crate::team_arena;

/// Two frags this close together are excellent.
const EXCELLENT_WITHIN: i32 = 3000;

pub(crate) const DEATHS: [(Animation, Event); 3] =
    [(Animation::Death1, Event::Death1), (Animation::Death2, Event::Death2), (Animation::Death3, Event::Death3)];

impl Game {
    /// Kills a living player outright, whatever protects them.
    pub fn kill(&mut self, victim: ClientNum, hit: Hit) {
        if self.is_alive(victim) && !self.phase.is_intermission() {
            self.tables[victim].set_health(-999);
            self.land(Hit { target: victim.entity(), ..hit }, |game, hit| game.die(victim, &hit));
        }
    }

    /// The end of a player whose health has just run out.
    #[doc(alias = "player_die")]
    pub(super) fn die(&mut self, victim: ClientNum, hit: &Hit) {
        self.tables[victim].set_move_type(MoveType::Dead);
        self.release_hook(victim);
        self.report_death(victim, hit);
        self.lose_life(victim);
        self.score_death(victim, hit);

        let in_pit = self.is_no_drop(self.origin(victim.entity()));
        if in_pit || hit.means == MeansOfDeath::Suicide {
            self.return_carried_flag(victim);
        }
        if !in_pit {
            self.drop_belongings(victim);
        }
        for watcher in std::iter::once(victim).chain(self.followers_of(victim)) {
            self.send_scores(watcher);
        }
        let respawn_at = self.time.saturating_add(self.draw_respawn_delay());
        self.clients[victim].life.respawn_at = respawn_at;
        if self.is_openarena() {
            self.send(victim, &format!("respawn {}", self.to_server_time(respawn_at)));
        }
        // A mod that was asked about the score may have respawned the victim, or taken it off the field.
        if self.is_on_field(victim) && !self.is_alive(victim) {
            self.collapse(victim, hit, in_pit);
            team_arena::died(self, victim);
        }
        let hit = *hit;
        self.tell_mods(move |running, game| running.after_death(game, victim, &hit));
    }

    fn report_death(&mut self, victim: ClientNum, hit: &Hit) {
        let monster = self.credit_monster(hit);
        let killer = killer_number(hit);
        let means = hit.means.raw(self.dialect);
        let killer_name = match (hit.attacker, &monster) {
            (Some(killer), _) => self.name(killer),
            (None, Some(monster)) => &monster.name,
            (None, None) => "<world>",
        };
        let victim_name = self.name(victim);
        let cause = self.log_name_of(hit);
        let things = self.entities[victim.entity()].cause.things();
        self.log(format_args!("Kill: {killer} {victim} {means}: {killer_name} killed {victim_name} by {cause}"));
        if self.is_free_death() {
            return;
        }
        let by_team_mate = self.is_openarena() && hit.attacker.is_some_and(|killer| self.same_team(killer, victim));
        self.event_at(self.origin(victim.entity()), Event::Obituary, |entity| {
            entity.state.other_entity = victim.raw();
            entity.state.other_entity2 = monster.and_then(|monster| monster.slot).map_or(killer, ClientNum::raw);
            entity.state.event_parm = means;
            entity.state.generic1 = by_team_mate.into();
            entity.state.set_things(things);
            entity.shared.sv_flags |= SvFlags::BROADCAST;
        });
    }

    fn score_death(&mut self, victim: ClientNum, hit: &Hit) {
        *self.tables[victim].persistent_mut(Persistent::Deaths) += 1;
        let origin = self.origin(victim.entity());
        self.announce_near_capture(victim, hit.attacker);
        if self.monster_behind(hit).is_some() {
            return;
        }
        let killer = hit.attacker.unwrap_or(victim);
        if killer == victim || self.are_allies(killer, victim) {
            if self.is_penalised(killer, hit) {
                self.score_frag(killer, origin, -1);
            }
            return;
        }

        self.score_frag(killer, origin, 1);
        if hit.means == MeansOfDeath::Gauntlet {
            self.award(killer, Award::Gauntlet);
            self.signal(victim, PlayerEvents::GAUNTLET);
        }
        self.credit_frag_challenges(killer, victim, hit.means);
        let kill_before = self.clients[killer].life.last_kill_at.replace(self.time);
        if self.within(EXCELLENT_WITHIN, kill_before) {
            self.award(killer, Award::Excellent);
        }
        self.add_frag_bonuses(killer, victim);
    }

    /// Between two rounds of a team game, a death is neither shown nor counted.
    fn is_free_death(&self) -> bool {
        self.has_team_rounds() && self.is_between_rounds()
    }

    /// Whether a suicide, an accident or a team kill costs a point. From three players on, OpenArena is lenient.
    fn is_penalised(&self, culprit: ClientNum, hit: &Hit) -> bool {
        let is_lenient = self.is_openarena() && self.clients.playing().len() >= 3;
        let is_excused = self.score(culprit) <= 0 || (self.game_type.has_teams() && hit.attacker.is_some());
        !(self.is_free_death() || (is_lenient && is_excused))
    }

    fn score_frag(&mut self, killer: ClientNum, origin: Vec3, points: i32) {
        if self.rules.frags_score {
            self.add_score(killer, origin, points);
        }
    }

    /// Turns the player into a body that faces its killer, or into pieces.
    fn collapse(&mut self, victim: ClientNum, hit: &Hit, in_pit: bool) {
        let number = victim.entity();
        let culprit = hit.attacker.map(ClientNum::entity).filter(|&killer| killer != number).or(hit.inflictor);
        let facing = culprit.map(|culprit| math::angles_of(self.origin(culprit) - self.origin(number)));
        let (entity, player) = self.tables.client_mut(victim);
        *player.stat_mut(self.dialect, Stat::DeadYaw) = facing.unwrap_or(player.view_angles).y as i32;
        player.view_angles = Vec3::Y * player.view_angles.y;
        player.powerups.fill(0);
        entity.state.weapon = Weapon::None.raw();
        entity.state.powerups = 0;
        entity.state.loop_sound = 0;
        entity.shared.contents = Contents::CORPSE;
        entity.shared.maxs.z = DEAD_TOP;

        let is_broken = player.health() <= GIB_HEALTH && !in_pit && self.settings.blood.get();
        if is_broken || hit.means == MeansOfDeath::Suicide {
            self.burst(number, hit);
        } else {
            let (animation, event) = DEATHS[self.rng.below(DEATHS.len())];
            player.set_health(player.health().max(GIB_HEALTH + 1));
            player.restart_legs(animation);
            player.restart_torso(animation);
            self.add_event(number, event, killer_number(hit));
        }
        self.tables.link(number);
    }
}

pub(super) fn killer_number(hit: &Hit) -> i32 {
    hit.attacker.map_or(EntityNum::WORLD, ClientNum::entity).raw()
}
