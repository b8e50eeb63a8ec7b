//! Moving a player in an instant.

use baseq3_rules::MoveFlags;

use crate::prelude::*;

const EXIT_SPEED: f32 = 400.0;
/// A destination with a pitch beyond this leaves the player's view and speed as they were.
const KEEP_HEADING: f32 = 999_999.0;

impl Game {
    /// Sends a player or a spectator out of `origin` along `angles`, killing whoever is there.
    #[doc(alias = "TeleportPlayer")]
    pub fn teleport(&mut self, client: ClientNum, origin: Vec3, angles: Vec3) {
        let plays = self.is_on_field(client);
        if plays {
            self.teleport_flash(client, Event::TeleportOut);
        }
        self.release_hook(client);
        self.tables.unlink(client.entity());

        let player = &mut self.tables[client];
        player.origin = origin + Vec3::Z;
        player.mark_teleported();
        if angles.x <= KEEP_HEADING {
            player.velocity = math::forward(angles) * EXIT_SPEED;
            player.start_move_timer(MoveFlags::TIME_KNOCKBACK, 160);
            player.set_view_angles(angles, &self.clients[client].input);
        }
        self.tables[client.entity()].shared.current_origin = origin + Vec3::Z;
        if plays {
            self.teleport_flash(client, Event::TeleportIn);
            self.telefrag_at(client);
            self.place_entity(client);
        }
    }

    pub(super) fn teleport_flash(&mut self, client: ClientNum, event: Event) {
        self.event_at(self.tables[client].origin, event, |entity| entity.state.client_num = client.raw());
    }

    /// Kills those who stand where an unlinked player is about to be.
    #[doc(alias = "G_KillBox")]
    pub(super) fn telefrag_at(&mut self, client: ClientNum) {
        let origin = self.tables[client].origin;
        let shared = self.tables[client.entity()].shared;
        for other in self.tables.entities_in_box(origin + shared.mins, origin + shared.maxs) {
            if other.client().is_some() && self.rules.solid_players {
                self.damage(Hit { attacker: Some(client), ..Hit::fatal(other, MeansOfDeath::Telefrag) });
            }
        }
    }

    /// Brings a player's entity to where the player state is, and links it there. One who only watches has none.
    pub fn place_entity(&mut self, client: ClientNum) {
        if !self.is_on_field(client) {
            return;
        }
        let (entity, player) = self.tables.client_mut(client);
        entity.state.show_player(player, true);
        entity.shared.current_origin = player.origin;
        self.tables.link(client.entity());
    }
}
