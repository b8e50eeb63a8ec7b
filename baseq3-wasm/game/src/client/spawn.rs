//! A player's new life.

use baseq3_rules::movement::{MAXS, MINS};
use baseq3_rules::{Animation, MoveFlags};
use fragbox_guest::PlayerState;

use super::Life;
use super::environment::BREATH;
use crate::prelude::*;

/// A player spawns with this much over the maximum, which then wears off. A medkit gives the same.
pub(super) const EXTRA_HEALTH: i32 = 25;

impl Game {
    /// Spawns a player afresh, whether dead, out or alive, and whatever [`Mod::may_respawn`] says.
    ///
    /// From within a hook the player spawns at once, and `choose_spawn` and `load_out` are applied when that returns.
    #[doc(alias = "ClientRespawn")]
    pub fn respawn(&mut self, client: ClientNum) {
        self.end_life_and_spawn(client, None);
    }

    /// As [`Game::respawn`], at a place about which no mod is asked.
    pub fn respawn_at(&mut self, client: ClientNum, place: Placement) {
        self.end_life_and_spawn(client, Some(place));
    }

    fn end_life_and_spawn(&mut self, client: ClientNum, place: Option<Placement>) {
        if self.is_alive(client) {
            self.return_carried_flag(client);
        }
        if self.clients[client].is_playing() {
            if !self.is_out(client) {
                self.leave_corpse(client);
            }
            self.spawn_client(client, place);
        }
    }

    pub(super) fn enter_world(&mut self, client: ClientNum) {
        self.tell_of_round(client);
        self.tell_of_points(client);
        if self.is_spectator(client) || self.phase.is_intermission() || self.may_respawn(client) {
            return self.spawn_client(client, None);
        }
        self.start_life(client, self.viewpoint());
        self.tables[client].command_time = self.time - 100;
        self.sit_out(client);
        self.log_elimination(client);
        if self.round_keeps_out() {
            self.print(client, "You will play from the next round on.");
        }
    }

    fn choose_place(&mut self, client: ClientNum) -> Placement {
        let mut place = self.choose_spawn_point(client);
        if self.hooks.is_in_hook() {
            self.outside_hooks(move |game| game.reconsider_place(client, place));
        } else {
            self.consult_mods(|running, game| running.choose_spawn(game, client, &mut place));
        }
        place
    }

    /// Moves a player who has been spawned from within a hook, if the mods want it elsewhere.
    fn reconsider_place(&mut self, client: ClientNum, taken: Placement) {
        let mut place = taken;
        self.consult_mods(|running, game| running.choose_spawn(game, client, &mut place));
        if place != taken && self.is_alive(client) {
            self.teleport(client, place.origin - Vec3::Z, place.angles);
            self.tables[client].velocity = Vec3::ZERO;
        }
    }

    #[doc(alias = "ClientSpawn")]
    fn spawn_client(&mut self, client: ClientNum, place: Option<Placement>) {
        self.release_hook(client);
        self.tables.unlink(client.entity());
        let plays = !self.is_spectator(client);
        let place = place.unwrap_or_else(|| if plays { self.choose_place(client) } else { self.viewpoint() });
        let flashes = !self.game_type.has_rounds() || !self.clients[client].has_spawned;
        self.start_life(client, place);
        if self.has_full_load_out() {
            self.give_full_health(client);
        }
        if plays && self.are_weapons_off() {
            self.tables[client].set_move_flag(MoveFlags::WEAPONS_OFF, true);
        }
        self.give_load_out(client);

        if self.phase.is_intermission() {
            self.move_to_intermission(client);
        } else if self.is_on_field(client) {
            self.telefrag_at(client);
            if let Some(point) = place.point {
                self.activate_targets(point, client.entity());
            }
            self.raise_best_weapon(client);
            if flashes {
                self.teleport_flash(client, Event::TeleportIn);
            }
            self.place_entity(client);
        }
        if self.is_openarena() {
            self.send(client, "respawn 0");
        }

        // A first move settles the player on the floor and starts the animations.
        self.tables[client].command_time = self.time - 100;
        if !self.clients[client].is_bot && !self.settings.synchronous.get() {
            self.run_input(client);
        }
        self.end_frame(client);
        if self.is_on_field(client) && !self.phase.is_intermission() {
            self.tell_mods(move |running, game| running.spawned(game, client));
        }
    }

    fn start_life(&mut self, client: ClientNum, place: Placement) {
        let protection = Some(self.openarena.spawn_protection.get()).filter(|&millis| millis > 0);
        let record = &mut self.clients[client];
        record.life = Life {
            air_until: self.time + BREATH,
            protected_until: protection.map(|millis| self.time.saturating_add(millis)),
            ..Life::default()
        };
        record.has_spawned = true;
        record.active_at = self.time;

        let (entity, player) = self.tables.client_mut(client);
        *player = PlayerState {
            client_num: client.raw(),
            origin: place.origin,
            flags: player.flags & EntityFlags::TELEPORT_BIT.bits(),
            persistent: player.persistent,
            event_sequence: player.event_sequence,
            entity_event_sequence: player.event_sequence,
            ping: player.ping,
            legs_anim: Animation::LegsIdle.raw(),
            torso_anim: Animation::TorsoStand.raw(),
            ..PlayerState::default()
        };
        player.mark_teleported();
        player.set_view_angles(place.angles, &record.input);
        player.set_move_flag(MoveFlags::RESPAWNED, true);
        player.start_move_timer(MoveFlags::TIME_KNOCKBACK, 100);
        *player.persistent_mut(Persistent::SpawnCount) += 1;
        *player.persistent_mut(Persistent::Team) = record.session.team.raw();
        *player.stat_mut(self.dialect, Stat::MaxHealth) = record.profile.handicap;
        player.set_health(record.profile.handicap + EXTRA_HEALTH);

        entity.shared.mins = MINS;
        entity.shared.maxs = MAXS;
        entity.shared.contents = self.rules.body_contents();
        entity.shared.current_origin = place.origin;
        self.entities[client.entity()].takes_damage = record.is_playing();
    }

    /// Swaps a living player's weapons for those that it would spawn with, as a mod that is swapped in may want.
    pub fn rearm(&mut self, client: ClientNum) {
        if let Some(mut player) = self.player_mut(client) {
            player.disarm();
            self.give_load_out(client);
            self.raise_best_weapon(client);
        }
    }

    /// Raises the best weapon once the mods have given their load-outs, which they do only when no hook is in progress.
    fn raise_best_weapon(&mut self, client: ClientNum) {
        self.outside_hooks(move |game| {
            if let Some(mut player) = game.player_mut(client) {
                player.raise_best_weapon();
            }
        });
    }

    fn give_load_out(&mut self, client: ClientNum) {
        let bullets = if self.game_type == GameType::TeamDeathmatch { 50 } else { 100 };
        let is_fully_armed = self.has_full_load_out();
        let Some(mut player) = self.player_mut(client) else { return };
        player.give_weapon(Weapon::Gauntlet, -1);
        *player.state.ammo_mut(Weapon::GrapplingHook) = -1;
        if is_fully_armed {
            self.give_full_arsenal(client);
        } else {
            player.give_weapon(Weapon::Machinegun, bullets);
        }
        self.tell_mods(move |running, game| running.load_out(game, client));
    }
}
