//! A player's new life.

use baseq3_rules::movement::{MAXS, MINS};
use baseq3_rules::{Animation, MoveFlags};
use fragbox_guest::PlayerState;

use super::Life;
use super::environment::BREATH;
use super::spawn_point::Placement;
use crate::prelude::*;

/// A player spawns with this much over the maximum, which then wears off. A medkit gives the same.
pub(super) const EXTRA_HEALTH: i32 = 25;

impl Game {
    /// Leaves a corpse, if the player is dead and in one piece, and spawns the player again.
    pub fn respawn(&mut self, client: ClientNum) {
        if self.clients[client].is_playing() {
            self.leave_corpse(client);
            self.spawn(client);
        }
    }

    pub(crate) fn spawn(&mut self, client: ClientNum) {
        self.release_hook(client);
        self.tables.unlink(client.entity());
        let plays = !self.is_spectator(client);
        let place = if plays { self.choose_spawn_point(client) } else { self.viewpoint() };
        self.start_life(client, place);
        self.give_load_out(client);

        if self.phase.is_intermission() {
            self.move_to_intermission(client);
        } else if plays {
            self.telefrag_at(client);
            if let Some(point) = place.point {
                self.activate_targets(point, client.entity());
            }
            if let Some(mut player) = self.player_mut(client) {
                player.raise_best_weapon();
            }
            self.teleport_flash(client, Event::TeleportIn);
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
        if plays && !self.phase.is_intermission() {
            self.tell_mod(move |running, game| running.spawned(game, client));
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
        (record.has_spawned, record.active_at) = (true, self.time);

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

        (entity.shared.mins, entity.shared.maxs, entity.shared.contents) = (MINS, MAXS, Contents::BODY);
        entity.shared.current_origin = place.origin;
        self.entities[client.entity()].takes_damage = record.is_playing();
    }

    fn give_load_out(&mut self, client: ClientNum) {
        let bullets = if self.game_type == GameType::TeamDeathmatch { 50 } else { 100 };
        let Some(mut player) = self.player_mut(client) else { return };
        player.give_weapon(Weapon::Gauntlet, -1);
        player.give_weapon(Weapon::Machinegun, bullets);
        *player.state.ammo_mut(Weapon::GrapplingHook) = -1;
        self.ask_mod(|running, game| running.load_out(game, client));
    }
}
