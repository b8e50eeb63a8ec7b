//! What the viewer feels and hears when their own state changes.

use baseq3_rules::{PlayerEvents, RANK_TIED};

use crate::media::AWARDS;
use crate::prelude::*;

/// A powerup ticks away for this many seconds.
const LAST_SECONDS: i32 = 5;

impl Cgame {
    #[doc(alias = "CG_TransitionPlayerState")]
    pub(crate) fn react_to_changes(&mut self, before: &PlayerState) {
        let player = self.player;
        if player.client_num != before.client_num {
            return self.respawned();
        }
        let changed = |slot| player.persistent(slot) != before.persistent(slot);
        if player.damage_event != before.damage_event && player.damage_count != 0 {
            self.feel_damage();
        }
        if changed(Persistent::SpawnCount) {
            self.respawned();
        } else if player.view_height != before.view_height {
            self.sway.duck.start(before.view_height as f32 - player.view_height as f32, self.time);
        }
        if !changed(Persistent::Team) && !self.is_intermission() && player.team() != Team::Spectator {
            self.play_feedback(before);
        }
        self.raise_own_events(before);
    }

    #[doc(alias = "CG_Respawn")]
    pub(crate) fn respawned(&mut self) {
        self.choose_weapon(self.player.weapon());
    }

    /// The viewer as others see them.
    pub(crate) fn own_state(&self) -> EntityState {
        let mut state = EntityState::default();
        let mut player = self.player;
        state.show_player(&mut player, false);
        EntityState { number: self.viewer().raw(), ..state }
    }

    #[doc(alias = "CG_CheckPlayerstateEvents")]
    fn raise_own_events(&mut self, before: &PlayerState) {
        let player = self.player;
        let state = self.own_state();
        let mut raise = |field, parm| self.happenings.push(Happening::new(&state, field, parm, player.origin));
        if player.external_event != 0 && player.external_event != before.external_event {
            raise(player.external_event, player.external_event_parm);
        }
        for sequence in player.event_sequence.saturating_sub(2).max(0)..player.event_sequence {
            let slot = (sequence & 1) as usize;
            let was_mispredicted =
                sequence >= before.event_sequence.saturating_sub(2) && player.events[slot] != before.events[slot];
            if sequence >= before.event_sequence || was_mispredicted {
                raise(player.events[slot], player.event_parms[slot]);
            }
        }
    }

    #[doc(alias = "CG_CheckLocalSounds")]
    fn play_feedback(&mut self, before: &PlayerState) {
        let player = self.player;
        let sounds = &self.media.sounds;
        let gain = |slot| player.persistent(slot).saturating_sub(before.persistent(slot));
        match gain(Persistent::Hits) {
            1.. => sounds.hit.play_local(Channel::LocalSound),
            ..0 => sounds.hit_teammate.play_local(Channel::LocalSound),
            0 => {}
        }
        let is_replaced = |count| count == Persistent::Excellent && self.level.switches.multikills;
        let is_won = |count| gain(count) > 0 && !is_replaced(count);
        for (index, award) in AWARDS.iter().enumerate().filter(|(_, award)| is_won(award.count)) {
            self.announcer.say(self.media.awards[index].1);
            self.hud.reward(index, player.persistent(award.count));
        }
        let flipped = player.persistent(Persistent::PlayerEvents) ^ before.persistent(Persistent::PlayerEvents);
        let taunts = [
            (PlayerEvents::DENIED, sounds.denied),
            (PlayerEvents::GAUNTLET, sounds.humiliation),
            (PlayerEvents::NEAR_CAPTURE, sounds.near_capture),
        ];
        for (_, sound) in taunts.into_iter().filter(|(event, _)| flipped & event.bits() != 0) {
            self.announcer.say(sound);
        }
        if gain(Persistent::Rank) != 0 && self.level.warmup == 0 && !self.level.game_type.has_teams() {
            match player.persistent(Persistent::Rank) {
                0 => self.announcer.say(sounds.took_lead),
                RANK_TIED => self.announcer.say(sounds.tied_lead),
                _ if before.persistent(Persistent::Rank) & !RANK_TIED == 0 => self.announcer.say(sounds.lost_lead),
                _ => {}
            }
        }
        if self.hud.is_new_ammo_warning(self.ammo_warning()) {
            sounds.no_ammo.play_local(Channel::LocalSound);
        }
        for left in player.powerups.map(|end| end.saturating_sub(self.time)) {
            if (1..LAST_SECONDS * 1000).contains(&left) && left / 1000 != (left + self.frame_time) / 1000 {
                sounds.wear_off.play(None, self.viewer(), Channel::Item);
            }
        }
        // A single point is health above the maximum running down.
        if player.health() > 0 && player.health() < before.health().saturating_sub(1) {
            self.cry_in_pain(&self.own_state(), player.health());
        }
    }
}
