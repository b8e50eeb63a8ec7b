//! What a bot knows of its enemies: only what it has seen, heard or felt.

use baseq3_rules::prelude::*;
use baseq3_rules::{EntityFlags, Persistent, Powerup, math};
use fragbox_abi::{EntityNum, PlayerState};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Skill;
use crate::body::Body;

const SCAN_INTERVAL: i32 = 100;
/// The most lines of sight that one scan tests, which keeps a full server's cost in step with its size.
const SCAN_RAYS: usize = 5;
const GUNFIRE_RANGE: f32 = 1250.0;
const FOOTSTEP_RANGE: f32 = 250.0;
const MEMORY: i32 = 6000;

/// The enemy that a bot has its mind on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Foe {
    #[serde(alias = "client")]
    pub entity: EntityNum,
    /// Where it was last seen.
    pub at: Vec3,
    /// How the bot takes it to be moving, which lags behind the truth.
    pub velocity: Vec3,
    pub seen_at: i32,
    /// When the bot has reacted to it.
    pub ready_at: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Senses {
    /// Version 0.1.0 would refuse a `foe` that is a monster, so it is saved under a name that that version skips.
    #[serde(rename = "enemy", alias = "foe")]
    pub foe: Option<Foe>,
    /// Where and when an enemy last gave itself away unseen.
    noise: Option<(Vec3, i32)>,
    pub hurt_at: i32,
    health: i32,
    scan_at: i32,
}

impl Senses {
    pub fn update(&mut self, body: &Body, skill: Skill, seconds: f32) {
        // Health above the maximum wears off by one at a time.
        if body.state.health() < self.health - 1 {
            self.hurt_at = body.now();
        }
        self.health = body.state.health();
        self.foe = self.foe.and_then(|foe| follow(foe, body, skill, seconds));
        self.noise = self.noise.filter(|&(at, time)| body.now() - time < MEMORY && at.distance(body.at) > 100.0);
        if body.now() >= self.scan_at {
            self.scan_at = body.now() + SCAN_INTERVAL;
            self.scan(body, skill);
        }
    }

    /// The foe, if it is in sight and the bot has had time to react.
    pub fn target(&self, now: i32) -> Option<&Foe> {
        self.foe.as_ref().filter(|foe| foe.seen_at == now && now >= foe.ready_at)
    }

    /// Where there is most likely an enemy to be found.
    pub fn lead(&self) -> Option<Vec3> {
        self.foe.map(|foe| foe.at).or(self.noise.map(|(at, _)| at))
    }

    fn scan(&mut self, body: &Body, skill: Skill) {
        let now = body.now();
        let attacker =
            if now - self.hurt_at < 500 { EntityNum::new(body.state.persistent(Persistent::Attacker)) } else { None };
        let engaged = self.foe.filter(|foe| foe.seen_at == now).map(|foe| foe.entity);
        let gaze = math::forward(body.state.view_angles);
        let mut noticed = Vec::new();
        for &(entity, other) in body.scene.players {
            if !body.is_enemy(entity, other) {
                continue;
            }
            let (way, distance) = (other.origin - body.at).normalize_and_length();
            let loud = other.entity_flags().contains(EntityFlags::FIRING) && distance < GUNFIRE_RANGE;
            let felt = loud || distance < FOOTSTEP_RANGE || Some(entity) == attacker || Some(entity) == engaged;
            if felt && self.noise.is_none_or(|(at, time)| now - time > 1000 || distance < at.distance(body.at)) {
                self.noise = Some((other.origin, now));
            }
            if felt || (way.dot(gaze) > skill.sight_cosine() && !other.has_powerup(Powerup::Invisibility)) {
                let halve = |matters: bool| if matters { 0.5 } else { 1.0 };
                let urgency =
                    halve(Some(entity) == engaged) * halve(Some(entity) == attacker) * halve(is_carrier(other));
                noticed.push((distance * urgency, entity, other));
            }
        }
        noticed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let seen =
            |&&(_, entity, other): &&(f32, EntityNum, &PlayerState)| Some(entity) == engaged || can_see(body, other);
        if let Some(&(_, entity, other)) = noticed.iter().take(SCAN_RAYS).find(seen)
            && Some(entity) != engaged
        {
            // One who was in sight a moment ago is expected.
            let expected = self.foe.is_some_and(|foe| now - foe.seen_at < 1500);
            let ready_at = now + skill.reaction_millis() / if expected { 2 } else { 1 };
            self.foe = Some(Foe { entity, at: other.origin, velocity: other.velocity / 2.0, seen_at: now, ready_at });
        }
    }
}

/// Keeps an eye on a foe. One that goes out of sight is left for a scan to find again.
fn follow(mut foe: Foe, body: &Body, skill: Skill, seconds: f32) -> Option<Foe> {
    let other = body.scene.player(foe.entity).filter(|other| body.is_enemy(foe.entity, other))?;
    let unseen_for = body.now() - foe.seen_at;
    if unseen_for <= 300 && other.origin.distance(foe.at) < 400.0 && can_see(body, other) {
        foe.velocity = foe.velocity.lerp(other.velocity, seconds / (seconds + skill.tracking_lag()));
        foe.at = other.origin;
        foe.seen_at = body.now();
    }
    let searched = foe.seen_at < body.now() && foe.at.distance(body.at) < 64.0;
    (unseen_for < MEMORY && !searched).then_some(foe)
}

fn can_see(body: &Body, other: &PlayerState) -> bool {
    body.has_sight_of(other.eye())
}

/// Whether a player has a flag, or skulls.
pub(crate) fn is_carrier(player: &PlayerState) -> bool {
    player.carried_flag().is_some() || player.generic1 > 0
}
