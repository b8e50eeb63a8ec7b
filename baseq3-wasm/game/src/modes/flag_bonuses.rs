//! The points for helping one's team, short of capturing.

use baseq3_rules::PlayerEvents;
use fragbox_guest::map;

use super::flags::{FlagEvent, FlagStatus};
use crate::prelude::*;
use crate::team_arena;

/// A frag defends a base or a carrier if either player is this near it, and may see it.
const DEFENCE_RANGE: f32 = 1000.0;
/// For how long somebody who has hurt a carrier is a danger to them.
const DANGER_TIME: i32 = 8000;
/// For how long a deed can have led to a capture.
const ASSIST_TIME: i32 = 10_000;
const NEAR_CAPTURE_RANGE: f32 = 200.0;

sparse! {
    /// When a player last did each thing that can earn somebody a bonus.
    #[derive(Clone, Copy)]
    pub struct FlagDeeds {
        pub(super) returned_flag_at: Option<i32>,
        fragged_carrier_at: Option<i32>,
        hurt_carrier_at: Option<i32>,
    }
}

impl Game {
    fn carrier_of(&self, team: Team) -> Option<ClientNum> {
        self.living().find(|&member| self.team(member) == team && self.tables[member].carried_flag().is_some())
    }

    #[doc(alias = "Team_CheckHurtCarrier")]
    pub(crate) fn note_carrier_hurt(&mut self, victim: ClientNum, hit: &Hit) {
        let enemy = hit.attacker.filter(|&attacker| !self.same_team(attacker, victim));
        if let Some(enemy) = enemy
            && self.tables[victim].carried_flag().is_some()
        {
            self.clients[enemy].deeds.hurt_carrier_at = Some(self.time);
        }
    }

    /// Gives the best bonus that the frag of an enemy has earned, if any.
    #[doc(alias = "Team_FragBonuses")]
    pub(crate) fn add_frag_bonuses(&mut self, killer: ClientNum, victim: ClientNum) {
        if self.game_type == GameType::DoubleDomination {
            return self.reward_point_defence(killer, victim);
        }
        if !self.game_type.has_bases() || team_arena::reward_carrier_frag(self, killer, victim) {
            return;
        }
        if self.tables[victim].carried_flag().is_some() {
            return self.reward_carrier_frag(killer, victim);
        }
        let team = self.team(killer);
        let carrier = self.carrier_of(team);
        let escorted = carrier.filter(|&carrier| carrier != killer).map(ClientNum::entity);
        let is_defended = |charge: EntityNum| {
            [victim, killer].into_iter().any(|client| self.is_within_defence(self.origin(charge), client))
        };
        let base = self.base_of(team).filter(|_| self.attacking_team() != Some(team));
        let was_a_danger = self.within(DANGER_TIME, self.clients[victim].deeds.hurt_carrier_at);
        let points = if was_a_danger && carrier != Some(killer) {
            2
        } else if base.into_iter().chain(escorted).any(is_defended) {
            1
        } else {
            return;
        };
        self.clients[victim].deeds.hurt_carrier_at = None;
        self.add_score(killer, self.origin(victim.entity()), points);
        self.award(killer, Award::Defence);
    }

    pub(super) fn is_within_defence(&self, charge: Vec3, client: ClientNum) -> bool {
        let player = self.tables[client].origin;
        charge.distance(player) < DEFENCE_RANGE && map::in_pvs(charge, player)
    }

    /// What a team defends.
    pub fn base_of(&self, team: Team) -> Option<EntityNum> {
        self.flag_base(team).or_else(|| Some(self.obelisk(team)?.0))
    }

    fn reward_carrier_frag(&mut self, killer: ClientNum, carrier: ClientNum) {
        self.clients[killer].deeds.fragged_carrier_at = Some(self.time);
        self.add_score(killer, self.origin(carrier.entity()), 2);
        let news = format!("fragged {}'s flag carrier!", self.team(carrier).name());
        self.print_all(&format!("{}^7 {news}", self.name(killer)));
        self.log_flag_event(Some(killer), self.team(carrier), FlagEvent::CarrierFragged, &news);
        self.end_danger_from(self.team(killer));
    }

    /// With the carrier gone, nobody on this team is a danger to them any more.
    fn end_danger_from(&mut self, team: Team) {
        for member in self.clients.on_team(team) {
            self.clients[member].deeds.hurt_carrier_at = None;
        }
    }

    pub(super) fn add_capture_bonuses(&mut self, capturer: ClientNum) {
        let team = self.team(capturer);
        let origin = self.tables[capturer].origin;
        if let Some(enemy) = team.opponent() {
            self.end_danger_from(enemy);
        }
        for member in self.clients.on_team(team).filter(|&member| member != capturer) {
            self.log_unchanged_score(member);
            let deeds = self.clients[member].deeds;
            for (done_at, points) in [(deeds.returned_flag_at, 1), (deeds.fragged_carrier_at, 2)] {
                if self.within(ASSIST_TIME, done_at) {
                    self.add_score(member, origin, points);
                    self.award(member, Award::Assist);
                }
            }
        }
    }

    /// Has the announcer remark on it when a flag's carrier dies just short of scoring.
    pub(crate) fn announce_near_capture(&mut self, victim: ClientNum, killer: Option<ClientNum>) {
        let player = &self.tables[victim];
        let team = self.team(victim);
        let goal = if self.game_type == GameType::OneFlag { team.opponent() } else { Some(team) };
        let open_goal =
            goal.filter(|&goal| player.carried_flag().is_some() && self.flags.status(goal) == FlagStatus::Home);
        let base = open_goal.and_then(|goal| self.flag_base(goal));
        if base.is_some_and(|base| self.origin(base).distance(player.origin) < NEAR_CAPTURE_RANGE) {
            for witness in std::iter::once(victim).chain(killer.filter(|&killer| killer != victim)) {
                self.signal(witness, PlayerEvents::NEAR_CAPTURE);
            }
        }
    }
}
