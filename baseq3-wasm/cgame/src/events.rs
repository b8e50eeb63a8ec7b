//! What each event looks and sounds like.

use std::mem;

use baseq3_rules::{TeamSound, direction};
use fragbox_guest::cgame::sound;

use crate::entities::number;
use crate::level::LevelSound;
use crate::prelude::*;

/// An event, with the entity that raised it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Happening {
    /// The entity as it was then. Its `event` and `event_parm` are this event's.
    pub state: EntityState,
    /// Where it was.
    pub origin: Vec3,
}

impl Happening {
    pub(crate) fn new(state: &EntityState, event: i32, event_parm: i32, origin: Vec3) -> Self {
        Self { state: EntityState { event, event_parm, ..*state }, origin }
    }
}

impl Cgame {
    pub(crate) fn show_happenings(&mut self, hooks: &mut dyn Mod) {
        for mut happening in mem::take(&mut self.happenings) {
            self.log_event(&happening.state);
            if hooks.event(self, &mut happening) == Verdict::Allow
                && let Some(event) = happening.state.event()
            {
                let Happening { state, origin } = &happening;
                sound::place(number(state), self.sound_origin(state, *origin));
                if let Some((sound, channel)) = self.sound_of(event, state) {
                    sound.play(None, number(state), channel);
                }
                if number(state) == self.viewer() {
                    self.move_view_for(event);
                }
                self.show_event(event, state, *origin);
            }
        }
    }

    /// For `cg_debugEvents`. Only the viewer's own are named: the rest would tell of players who are out of sight.
    fn log_event(&self, state: &EntityState) {
        if self.settings.debug_events.get()
            && number(state) == self.viewer()
            && let Some(event) = state.event()
        {
            log!("Own event: {event:?}");
        }
    }

    /// The sound that the server has given this index.
    pub(crate) fn level_sound(&self, state: &EntityState, index: i32) -> Sound {
        match self.level.sound(index) {
            Some(LevelSound::Fixed(sound)) => *sound,
            Some(LevelSound::Voice(name)) => self.voice(state, name),
            None => Sound::NONE,
        }
    }

    fn voice(&self, state: &EntityState, name: &str) -> Sound {
        let client = if number(state).client().is_some() { state.number } else { state.client_num };
        self.profile(client).map_or(Sound::NONE, |profile| profile.figure.voice(name))
    }

    #[doc(alias = "CG_PainEvent")]
    pub(crate) fn cry_in_pain(&mut self, state: &EntityState, health: i32) {
        if self.entities.of(state).pose.flinch(self.time) {
            let cry = match health {
                ..25 => "pain25_1",
                25..50 => "pain50_1",
                50..75 => "pain75_1",
                75.. => "pain100_1",
            };
            self.voice(state, cry).play(None, number(state), Channel::Voice);
        }
    }

    fn sound_of(&mut self, event: Event, state: &EntityState) -> Option<(Sound, Channel)> {
        let sounds = &self.media.sounds;
        let voice = |name| (self.voice(state, name), Channel::Voice);
        Some(match event {
            Event::Footstep | Event::FootstepMetal | Event::FootSplash if !self.settings.footsteps.get() => {
                return None;
            }
            Event::Footstep => {
                let steps = self.profile(state.client_num)?.figure.footsteps;
                (steps.pick(&mut self.rng), Channel::Body)
            }
            Event::FootstepMetal => (sounds.clank.pick(&mut self.rng), Channel::Body),
            Event::FootSplash | Event::FootWade | Event::Swim => (sounds.splash.pick(&mut self.rng), Channel::Body),
            Event::FallShort => (sounds.land, Channel::Auto),
            Event::FallMedium => voice("pain100_1"),
            Event::FallFar => voice("fall1"),
            Event::Jump | Event::JumpPad => voice("jump1"),
            Event::Taunt => voice("taunt"),
            Event::WaterTouch => (sounds.water_in, Channel::Auto),
            Event::WaterLeave => (sounds.water_out, Channel::Auto),
            Event::WaterUnder => (sounds.water_under, Channel::Auto),
            Event::WaterClear => voice("gasp"),
            Event::Death1 => voice("death1"),
            Event::Death2 => voice("death2"),
            Event::Death3 => voice("death3"),
            Event::GibPlayer => (sounds.gib, Channel::Body),
            Event::ChangeWeapon => (sounds.change_weapon, Channel::Auto),
            Event::UseNothing => (sounds.use_nothing, Channel::Body),
            Event::UseMedkit => (sounds.use_medkit, Channel::Body),
            Event::ItemRespawn | Event::ItemPop => (sounds.item_respawn, Channel::Auto),
            Event::TeleportIn => (sounds.teleport_in, Channel::Auto),
            Event::TeleportOut => (sounds.teleport_out, Channel::Auto),
            Event::GrenadeBounce => (sounds.grenade_bounce.pick(&mut self.rng), Channel::Auto),
            Event::GeneralSound => (self.level_sound(state, state.event_parm), Channel::Voice),
            Event::PowerupQuad => (sounds.quad, Channel::Item),
            Event::PowerupBattleSuit => (sounds.battle_suit, Channel::Item),
            Event::PowerupRegen => (sounds.regeneration, Channel::Item),
            Event::UseInvulnerability => (self.media.arena().shield_up, Channel::Body),
            Event::MineStick => (self.media.arena().mine_stick, Channel::Auto),
            Event::MineTrigger => (self.media.arena().mine_trigger, Channel::Auto),
            Event::ObeliskPain => (self.media.arena().obelisk_hit.pick(&mut self.rng), Channel::Auto),
            Event::InvulnerabilityImpact => (self.media.arena().shield_hit.pick(&mut self.rng), Channel::Body),
            Event::Juiced => (self.media.arena().juiced_sound, Channel::Body),
            Event::Kamikaze => (self.media.arena().kamikaze_sound, Channel::Auto),
            _ => return None,
        })
    }

    /// What the viewer's own event does to their view.
    fn move_view_for(&mut self, event: Event) {
        let above = |first: Event| (event.raw() - first.raw() + 1) as f32;
        // Interpolation smooths steps by itself.
        let is_predicted =
            !(self.demo || self.is_following() || self.settings.no_prediction.get() || self.level.moves.synchronous);
        match event {
            Event::Step4 | Event::Step8 | Event::Step12 | Event::Step16 if is_predicted => {
                self.sway.step_up(4.0 * above(Event::Step4), self.time);
            }
            Event::FallShort | Event::FallMedium | Event::FallFar => {
                self.sway.landing.start(8.0 * above(Event::FallShort), self.time)
            }
            Event::NoAmmo => self.choose_best_weapon(),
            Event::UseNothing => self.centre_print("No item to use"),
            _ => {}
        }
    }

    #[doc(alias = "CG_EntityEvent")]
    fn show_event(&mut self, event: Event, state: &EntityState, origin: Vec3) {
        let parm = state.event_parm;
        let normal = direction::decode(state.event_parm);
        match event {
            Event::JumpPad => {
                self.media.sounds.jump_pad.play(Some(origin), EntityNum::WORLD, Channel::Auto);
                self.smoke(origin, 32.0, 1000, 0.33);
            }
            Event::ItemPickup | Event::GlobalItemPickup => {
                if let Some(item) = Item::from_raw(parm) {
                    self.show_pickup(state, item, event == Event::GlobalItemPickup);
                }
            }
            Event::ItemRespawn => self.entities.of(state).respawned = Moment::at(self.time),
            Event::TeleportIn | Event::TeleportOut => self.teleport_flash(origin),
            Event::GlobalSound => self.level_sound(state, parm).play(None, self.viewer(), Channel::Auto),
            Event::GlobalTeamSound => {
                if let Some(news) = TeamSound::from_raw(parm) {
                    self.announce_team_news(news);
                }
            }
            Event::StopLoopingSound => sound::stop_loop(number(state)),

            Event::FireWeapon => self.fire_weapon(state, origin),
            Event::BulletHitWall => self.show_bullet(state.other_entity, origin, Some(normal)),
            Event::BulletHitFlesh => {
                self.show_bullet(state.other_entity, origin, None);
                self.bleed(origin, parm);
            }
            Event::MissileHit => self.hit_flesh(state, origin, normal),
            Event::MissileMiss | Event::MissileMissMetal => self.hit_wall(state.weapon(), origin, normal, None),
            Event::RailTrail => self.show_rail(state, origin),
            Event::Shotgun => self.show_pellets(state, origin),
            Event::DebugLine => {
                self.flash_beam(place::Look::RailCore, self.media.shaders.rail_core, origin, state.origin2)
            }

            Event::Pain if number(state) != self.viewer() => self.cry_in_pain(state, parm),
            Event::Obituary => self.show_obituary(state),
            Event::GibPlayer => self.gib(origin),
            Event::ScorePlum if state.other_entity == self.player.client_num => self.score_plum(origin, state.time),
            _ => self.show_arena_event(event, state, origin),
        }
    }
}
