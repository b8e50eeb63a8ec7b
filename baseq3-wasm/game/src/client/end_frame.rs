//! The last touches to a player before the frame's snapshots.

use crate::prelude::*;

/// The least time between two cries of pain.
const PAIN_INTERVAL: i32 = 700;
/// In both of a hit's angles, this says that it came from no direction.
const NO_DIRECTION: i32 = 255;

impl Game {
    #[doc(alias = "ClientEndFrame")]
    pub(crate) fn end_frame(&mut self, client: ClientNum) {
        if self.is_spectator(client) || self.is_out(client) {
            return;
        }
        for end in self.tables[client].powerups.iter_mut().filter(|end| **end < self.time) {
            *end = 0;
        }
        if self.phase.is_intermission() {
            return;
        }
        self.suffer_environment(client);
        self.show_wounds(client);
        let is_lagging = self.time - self.clients[client].input_at > 1000;
        self.tables[client].set_entity_flag(EntityFlags::CONNECTION, is_lagging);
        self.tables[client].loop_sound = self.loop_sound(client);
        self.show_player(client);
    }

    /// Sums the frame's damage into one flash, kick and cry.
    #[doc(alias = "P_DamageFeedback")]
    fn show_wounds(&mut self, client: ClientNum) {
        let is_alive = self.is_alive(client);
        let life = &mut self.clients[client].life;
        let Some(wounds) = life.wounds.take() else { return };
        if !is_alive {
            return;
        }
        let player = &mut self.tables[client];
        player.damage_count = wounds.points.min(255);
        if let Some(direction) = wounds.direction {
            let angles = (math::angles_of(direction) * (256.0 / 360.0)).as_ivec3();
            player.damage_pitch = angles.x;
            player.damage_yaw = angles.y;
        } else {
            player.damage_pitch = NO_DIRECTION;
            player.damage_yaw = NO_DIRECTION;
        }
        if self.time > life.quiet_until && !life.god {
            life.quiet_until = self.time + PAIN_INTERVAL;
            player.damage_event += 1;
            let health = player.health();
            self.add_event(client.entity(), Event::Pain, health);
        }
    }

    /// Copies a player to the entity that the others see. That has room for one event, so a second goes separately.
    pub(super) fn show_player(&mut self, client: ClientNum) {
        let (entity, player) = self.tables.client_mut(client);
        entity.state.show_player(player, true);
        if self.settings.smooth_clients.get() {
            entity.state.extrapolate_from(player.command_time);
        }
        let Some((field, parm)) = player.take_unshown_event() else { return };
        let look = entity.state;
        let origin = player.origin;
        let Some(event) = Event::from_field(field) else { return };
        self.event_at(origin, event, |carrier| {
            let (number, kind) = (carrier.state.number, carrier.state.kind);
            carrier.state = fragbox_guest::EntityState { number, kind, event: field, event_parm: parm, ..look };
            carrier.state.set_flag(EntityFlags::PLAYER_EVENT, true);
            carrier.state.other_entity = client.raw();
            // The player's own client has predicted it.
            carrier.shared.sv_flags |= SvFlags::NOT_SINGLE_CLIENT;
            carrier.shared.single_client = client.raw();
        });
    }
}
