//! The entities of a snapshot: what is remembered of each, and how each kind is shown.

use std::collections::BTreeMap;
use std::rc::Rc;

use baseq3_rules::{EVENT_LIFETIME, direction};
use fragbox_guest::cgame::sound;

use crate::collision::INLINE;
use crate::level::LevelSound;
use crate::place::Look;
use crate::players::Pose;
use crate::prelude::*;
use crate::weapons::Gun;

#[doc(alias = "centity_t")]
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entity {
    /// The time of the last snapshot that held it.
    seen: Moment,
    /// The last value of its `event` that was shown.
    event: i32,
    /// When the viewer was last predicted to have picked it up.
    pub taken: Moment,
    pub respawned: Moment,
    /// The time up to which its trail has been laid.
    pub trail_time: i32,
    /// When a speaker next plays.
    due: i32,
    pub pose: Pose,
    pub gun: Gun,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Entities(BTreeMap<i32, Entity>);

impl Entities {
    pub fn of(&mut self, state: &EntityState) -> &mut Entity {
        self.0.entry(state.number).or_default()
    }
}

pub(crate) fn number(state: &EntityState) -> EntityNum {
    EntityNum::new(state.number).unwrap_or(EntityNum::NONE)
}

impl Cgame {
    /// Takes note of an entity in the snapshot that has just become current.
    pub(crate) fn enter_entity(&mut self, state: &EntityState, is_continuous: bool) {
        let time = self.snapshot().server_time;
        let entity = self.entities.of(state);
        if !is_continuous {
            let event = if entity.seen.within(time, EVENT_LIFETIME + 1) { entity.event } else { 0 };
            *entity = Entity { event, trail_time: time, ..Entity::default() };
        }
        entity.seen = Moment::at(time);

        let is_temporary = state.kind > EntityKind::Events.raw();
        let field = if is_temporary { state.kind - EntityKind::Events.raw() } else { state.event };
        if std::mem::replace(&mut entity.event, field) != field && field != 0 {
            let is_relayed = is_temporary && state.flags().contains(EntityFlags::PLAYER_EVENT);
            let state = EntityState { number: if is_relayed { state.other_entity } else { state.number }, ..*state };
            self.happenings.push(Happening::new(&state, field, state.event_parm, state.pos.position_at(time)));
        }
    }

    #[doc(alias = "CG_AddPacketEntities")]
    pub(crate) fn add_entities(&mut self, hooks: &mut dyn Mod) {
        let own = self.own_state();
        self.add_entity(&own, (self.player.origin, self.player.view_angles), hooks);
        for state in Rc::clone(&self.snapshots.current).entities.iter().filter(|state| state.number != own.number) {
            let waits = state.kind() == EntityKind::Player && !self.settings.smooth_clients.get();
            let time = if waits { self.time.min(self.snapshots.newest_time()) } else { self.time };
            let (origin, angles) = self.snapshots.entity_at(state, time);
            let origin = if state.kind() == EntityKind::Missile { self.lead_missile(state, origin) } else { origin };
            self.add_entity(state, (origin, angles), hooks);
        }
    }

    #[doc(alias = "CG_AddCEntity")]
    fn add_entity(&mut self, state: &EntityState, (origin, angles): (Vec3, Vec3), hooks: &mut dyn Mod) {
        if state.kind() == EntityKind::Events || hooks.entity(self, state, origin) == Verdict::Deny {
            return;
        }
        self.add_sound_and_light(state, origin);
        match state.kind() {
            EntityKind::General => {
                let model =
                    place::model(self.level.model(state.model_index).unwrap_or_default(), place::at(origin, angles));
                place::show(&RefEntity { frame: state.frame, old_frame: state.frame, ..model });
            }
            EntityKind::Player => self.add_player(state, origin, angles),
            EntityKind::Item => self.add_item(state, origin),
            EntityKind::Missile | EntityKind::Grapple => self.add_missile(state, origin),
            EntityKind::Mover => self.add_mover(state, origin, angles),
            EntityKind::Beam => scene::add_entity(&place::beam(Look::Beam, Shader::NONE, origin, state.origin2)),
            EntityKind::Portal => add_portal(state, origin),
            EntityKind::Speaker => self.run_speaker(state),
            EntityKind::Team => self.add_team_base(state, origin),
            EntityKind::PushTrigger | EntityKind::TeleportTrigger | EntityKind::Invisible | EntityKind::Events => {}
        }
    }

    /// An inline model's origin is often the map's, so its sounds come from its middle.
    pub(crate) fn sound_origin(&self, state: &EntityState, origin: Vec3) -> Vec3 {
        let inline = if state.solid == INLINE { self.media.inline_model(state.model_index) } else { None };
        origin + inline.map_or(Vec3::ZERO, |(_, middle)| middle)
    }

    fn add_sound_and_light(&self, state: &EntityState, origin: Vec3) {
        let source = self.sound_origin(state, origin);
        sound::place(number(state), source);
        if state.loop_sound != 0
            && let Some(&LevelSound::Fixed(sound)) = self.level.sound(state.loop_sound)
        {
            let play = if state.kind() == EntityKind::Speaker { Sound::add_lasting_loop } else { Sound::add_loop };
            play(sound, number(state), source, Vec3::ZERO);
        }
        if state.constant_light != 0 {
            let [red, green, blue, strength] = state.constant_light.to_le_bytes().map(f32::from);
            scene::add_light(origin, strength * 4.0, Vec3::new(red, green, blue) / 255.0);
        }
    }

    #[doc(alias = "CG_Mover")]
    fn add_mover(&self, state: &EntityState, origin: Vec3, angles: Vec3) {
        let main = match state.solid {
            INLINE => self.media.inline_model(state.model_index).map(|(model, _)| model),
            _ => self.level.model(state.model_index),
        };
        for model in [main, self.level.model(state.model_index2)].into_iter().flatten() {
            place::show(&RefEntity { flags: RenderFlags::NO_SHADOW, ..place::model(model, place::at(origin, angles)) });
        }
    }

    /// A speaker that repeats by itself has its wait in `frame`, and the spread in `client_num`, in tenths of a second.
    fn run_speaker(&mut self, state: &EntityState) {
        let entity = self.entities.of(state);
        if state.client_num != 0 && self.time >= entity.due {
            let tenths = state.frame as f32 + state.client_num as f32 * self.rng.signed();
            entity.due = self.time.saturating_add((tenths.max(1.0) * 100.0) as i32);
            self.level_sound(state, state.event_parm).play(None, number(state), Channel::Item);
        }
    }
}

fn add_portal(state: &EntityState, origin: Vec3) {
    let forward = direction::decode(state.event_parm).normalize_or(Vec3::X);
    let left = -math::perpendicular(forward);
    scene::add_entity(&RefEntity {
        axis: [forward, left, forward.cross(left)],
        // The camera's swing, speed of rotation and roll.
        old_frame: state.powerups,
        frame: state.frame,
        skin_number: (state.client_num as f32 / 256.0 * 360.0) as i32,
        ..place::beam(Look::PortalSurface, Shader::NONE, origin, state.origin2)
    });
}
