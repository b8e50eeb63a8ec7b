//! Bodies: they lie for a while, can be shot to pieces, and sink into the floor.

use std::collections::VecDeque;

use baseq3_rules::{Animation, GIB_HEALTH};

use super::death::killer_number;
use crate::prelude::*;
use crate::team_arena;

/// There are never more corpses than this: the oldest makes way.
const SLOTS: usize = 8;
const SINKS_AFTER: i32 = 5000;
const GONE_AFTER: i32 = 6500;

/// What is left of a player who has respawned. Its entity is linked only while it lies there.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Corpse {
    health: i32,
    left_at: i32,
}

/// The entities that are kept for corpses, the longest unused first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Corpses(VecDeque<Handle>);

impl Game {
    #[doc(alias = "InitBodyQue")]
    pub(crate) fn reserve_corpses(&mut self) {
        for _ in 0..SLOTS {
            let number = self.spawn_entity(Kind::Corpse(Corpse::default()), Vec3::ZERO);
            self.corpses.0.extend(number.map(|number| self.entities.handle(number)));
        }
    }

    /// Copies a dead player's body, so that it stays behind.
    #[doc(alias = "CopyToBodyQue")]
    pub(crate) fn leave_corpse(&mut self, client: ClientNum) {
        let mut body = self.tables[client.entity()];
        let player = self.tables[client];
        if !(GIB_HEALTH + 1..=0).contains(&player.health()) || self.is_no_drop(player.origin) {
            return;
        }
        let Some(handle) = self.corpses.0.pop_front() else { return };
        let Some(number) = self.entities.resolve(handle) else { return };
        self.corpses.0.push_back(handle);
        self.tables.unlink(number);

        let state = &mut body.state;
        state.flags = EntityFlags::DEAD.bits();
        state.powerups = 0;
        state.loop_sound = 0;
        state.event = 0;
        // The last frame of the death, so that it is not played again.
        let pose = match Animation::from_field(state.legs_anim) {
            Some(Animation::Death1) => Animation::Dead1,
            Some(Animation::Death2) => Animation::Dead2,
            _ => Animation::Dead3,
        };
        state.legs_anim = pose.raw();
        state.torso_anim = pose.raw();
        match state.ground() {
            Some(_) => state.pos.rest_at(state.pos.base),
            None => state.pos = TrajectoryKind::Gravity.starting(self.time, state.pos.base, player.velocity),
        }
        body.shared.sv_flags = SvFlags::empty();
        body.shared.contents = Contents::CORPSE;
        body.shared.linked = 0;
        body.shared.owner = EntityNum::NONE.raw();
        self.tables[number] = body;

        let entity = &mut self.entities[number];
        entity.kind = Kind::Corpse(Corpse { health: player.health(), left_at: self.time });
        entity.takes_damage = true;
        entity.think_at = Some(self.time + SINKS_AFTER);
        team_arena::body_moved(self, client, number);
        self.tables.link(number);
    }

    #[doc(alias = "BodySink")]
    pub(crate) fn sink_corpse(&mut self, number: EntityNum) {
        let Kind::Corpse(corpse) = self.entities[number].kind else { return };
        if self.time - corpse.left_at > GONE_AFTER {
            return self.tables.unlink(number);
        }
        self.tables[number].state.pos.base.z -= 1.0;
        self.entities[number].think_at = Some(self.time + 100);
    }

    pub(super) fn damage_corpse(&mut self, hit: &Hit) {
        if let Kind::Corpse(corpse) = &mut self.entities[hit.target].kind {
            corpse.health = corpse.health.saturating_sub(hit.damage.max(1));
            let health = corpse.health;
            self.burst_if_broken(hit.target, health, hit);
        }
    }

    /// Bursts a corpse or a dead player whose health has fallen far enough.
    pub(super) fn burst_if_broken(&mut self, body: EntityNum, health: i32, hit: &Hit) {
        if health > GIB_HEALTH {
            return;
        }
        if self.settings.blood.get() {
            self.burst(body, hit);
        } else if let Some(client) = body.client() {
            self.tables[client].set_health(GIB_HEALTH + 1);
        }
    }

    #[doc(alias = "GibEntity")]
    pub(crate) fn burst(&mut self, body: EntityNum, hit: &Hit) {
        self.add_event(body, Event::GibPlayer, killer_number(hit));
        self.entities[body].takes_damage = false;
        self.tables[body].state.set_kind(EntityKind::Invisible);
        self.tables[body].shared.contents = Contents::empty();
    }
}
