//! One step of a player's input: the move, and all that follows from it.

use baseq3_rules::movement::{Collision, Outcome, Settings};
use baseq3_rules::{DmFlags, MoveFlags, jump_pad, touches_item};
use fragbox_guest::Tables;

use super::Presence;
use super::spawn::EXTRA_HEALTH;
use crate::prelude::*;
use crate::team_arena;

/// How far round a player to look for triggers: enough to find any item in reach.
const REACH: Vec3 = Vec3::new(40.0, 40.0, 52.0);

/// The world as a move sees it.
pub struct World<'a>(pub &'a Tables);

impl Collision for World<'_> {
    fn trace(&mut self, start: Vec3, mins: Vec3, maxs: Vec3, end: Vec3, ignore: EntityNum, mask: Contents) -> Trace {
        self.0.trace(start, mins, maxs, end, ignore, mask)
    }

    fn point_contents(&mut self, point: Vec3, ignore: EntityNum) -> Contents {
        self.0.point_contents(point, ignore)
    }
}

impl Game {
    /// Takes one step of input from a person or a bot.
    #[doc(alias = "ClientThink")]
    pub(crate) fn receive_input(&mut self, client: ClientNum, mut input: UserCmd) {
        if self.clients[client].presence != Presence::InGame || (self.is_paused() && self.is_on_field(client)) {
            return;
        }
        self.consult_mods(|running, game| running.before_input(game, client, &mut input));
        let record = &mut self.clients[client];
        record.input = input;
        record.input_at = self.time;
        if !self.settings.synchronous.get() {
            self.run_input(client);
        }
    }

    /// With `g_synchronousClients`, each player's latest input is run once a frame, and not as it arrives.
    #[doc(alias = "G_RunClient")]
    pub(crate) fn run_synchronous_input(&mut self, number: EntityNum) {
        if let Some(client) = number.client()
            && self.settings.synchronous.get()
        {
            self.clients[client].input.server_time = self.time;
            self.run_input(client);
        }
    }

    #[doc(alias = "ClientThink_real")]
    pub(super) fn run_input(&mut self, client: ClientNum) {
        // A move covers the time up to the command's stamp. Holding that near the server's own time keeps a client from
        // going faster by lying about it.
        let mut stamp = self.clients[client].input.server_time.clamp(self.time - 1000, self.time + 200);
        let elapsed = (stamp - self.tables[client].command_time).min(200);
        if let Some(step) = self.fixed_step() {
            // It is rounded on the clock on which the client rounds it.
            stamp = self.to_game_time((self.to_server_time(stamp) + step - 1) / step * step);
        }
        self.clients[client].input.server_time = stamp;
        if elapsed < 1 && !self.is_following(client) && !self.is_out(client) {
            return;
        }

        if self.phase.is_intermission() {
            self.run_intermission_input(client);
        } else if self.is_spectator(client) {
            self.run_spectator_input(client);
        } else if self.is_out(client) {
            self.run_input_while_out(client);
        } else if self.check_activity(client) {
            self.run_player_input(client, elapsed);
        }
    }

    fn run_player_input(&mut self, client: ClientNum, elapsed: i32) {
        self.prepare_move(client);
        if self.is_alive(client) {
            self.consult_mods(|running, game| running.before_move(game, client));
        }
        let first_event = self.tables[client].event_sequence;
        let gauntlet_hit = !self.are_weapons_off() && self.swing_gauntlet(client);
        let outcome = self.run_move(client, gauntlet_hit);
        let life = &mut self.clients[client].life;
        life.water_level = outcome.water_level;
        life.water_type = outcome.water_type;
        self.show_player(client);

        // The entity is linked at the whole numbers that clients are sent, since they predict collisions with it.
        let entity = &mut self.tables[client.entity()];
        entity.shared.mins = outcome.mins;
        entity.shared.maxs = outcome.maxs;
        entity.shared.current_origin = entity.state.pos.base;
        for (event, _) in self.tables[client].events_since(first_event) {
            self.act_on_event(client, event);
        }
        // A mod may have made the player sit out, or made it a spectator, and it must then stay out of the world.
        if !self.is_on_field(client) {
            return;
        }
        self.tables.link(client.entity());
        if !self.clients[client].life.noclip {
            self.touch_triggers(client);
        }
        self.tables[client.entity()].shared.current_origin = self.tables[client].origin;
        for other in outcome.touched {
            self.touch(other, client);
        }
        if self.tables[client].event_sequence != first_event {
            self.keep_event(client.entity());
        }

        let is_alive = self.is_alive(client);
        if is_alive {
            self.forget_push_on_landing(client);
            self.count_seconds(client, elapsed);
            if self.clients[client].life.endless_weapons != 0 {
                self.refill_endless_weapons(client);
            }
            self.consult_mods(|running, game| running.after_move(game, client));
        }
        self.clients[client].newly_pressed();
        if !is_alive && self.wants_respawn(client) && self.may_respawn(client) {
            self.respawn(client);
        }
    }

    fn prepare_move(&mut self, client: ClientNum) {
        self.hold_hook(client);
        let (life, gravity) = (&self.clients[client].life, self.gravity());
        let player = &mut self.tables[client];
        if self.time > life.medal_until {
            player.set_entity_flag(EntityFlags::AWARDS, false);
        }
        let on_foot = if player.health() > 0 { MoveType::Normal } else { MoveType::Dead };
        player.set_move_type(if life.noclip { MoveType::Noclip } else { on_foot });
        player.gravity = gravity as i32;
        let pace = match player.rune(self.dialect) {
            Some(Powerup::Scout) => 1.5,
            _ if player.has_powerup(Powerup::Haste) => 1.3,
            _ => 1.0,
        };
        player.speed = (f64::from(self.settings.speed.get()) * pace) as i32;
    }

    fn fixed_step(&self) -> Option<i32> {
        self.settings.fixed_moves.get().then(|| self.settings.move_msec.get().clamp(8, 33))
    }

    /// What a client's moves depend on.
    pub fn move_settings(&self, client: ClientNum) -> Settings {
        let mut settings = Settings {
            dialect: self.dialect,
            mask: self.clip_mask(client.entity()),
            dm_flags: self.dm_flags(),
            fixed_step: self.fixed_step(),
            float_velocity: self.openarena.float_moves.get(),
            gauntlet_hit: false,
            physics: self.rules.physics,
            weapons: self.rules.weapons,
            hooks: movement::Hooks::default(),
        };
        self.show_mods(|running| running.movement(self, client, &mut settings));
        settings
    }

    pub(super) fn run_move(&mut self, client: ClientNum, gauntlet_hit: bool) -> Outcome {
        let mut settings = self.move_settings(client);
        settings.gauntlet_hit = gauntlet_hit;
        let mut player = self.tables[client];
        let outcome = movement::run(&mut player, &self.clients[client].input, &settings, &mut World(&self.tables));
        self.tables[client] = player;
        outcome
    }

    #[doc(alias = "ClientEvents")]
    fn act_on_event(&mut self, client: ClientNum, event: Event) {
        match (event, event.holdable()) {
            (Event::FallMedium, _) => self.land_hard(client, 5),
            (Event::FallFar, _) => self.land_hard(client, 10),
            (Event::FireWeapon, _) => self.fire(client),
            (_, Some(holdable)) if self.is_alive(client) => self.use_holdable(client, holdable),
            _ => {}
        }
    }

    fn land_hard(&mut self, client: ClientNum, damage: i32) {
        if !self.dm_flags().contains(DmFlags::NO_FALLING) {
            // The landing has a cry of its own.
            self.clients[client].life.quiet_until = self.time + 200;
            self.damage(Hit::new(client.entity(), damage, MeansOfDeath::Falling));
        }
    }

    fn use_holdable(&mut self, client: ClientNum, holdable: Holdable) {
        match holdable {
            Holdable::Teleporter => {
                self.drop_flag(client);
                let place = self.far_spawn_point(client);
                self.teleport(client, place.origin, place.angles);
            }
            Holdable::Medkit => {
                let player = &mut self.tables[client];
                player.set_health(player.max_health(self.dialect) + EXTRA_HEALTH);
            }
            _ => team_arena::use_holdable(self, client, holdable),
        }
        self.tell_mods(move |running, game| running.holdable_used(game, client, holdable));
    }

    #[doc(alias = "G_TouchTriggers")]
    pub(super) fn touch_triggers(&mut self, client: ClientNum) {
        if self.tables[client].health() <= 0 && !self.is_out(client) {
            return;
        }
        let origin = self.tables[client].origin;
        let shared = &self.tables[client.entity()].shared;
        let (mins, maxs) = (origin + shared.mins, origin + shared.maxs);
        for other in self.tables.entities_in_box(origin - REACH, origin + REACH) {
            let entity = &self.tables[other];
            let touches = entity.shared.contents.contains(Contents::TRIGGER)
                && match self.entities[other].kind {
                    Kind::Item(_) => touches_item(self.tables[client].origin, entity.state.pos.position_at(self.time)),
                    _ => self.tables.touches(mins, maxs, other),
                };
            if touches {
                self.touch(other, client);
            }
        }
        jump_pad::forget_if_left(&mut self.tables[client]);
    }

    fn wants_respawn(&self, client: ClientNum) -> bool {
        let record = &self.clients[client];
        let waited = self.time - record.life.respawn_at;
        let forced_after = self.settings.force_respawn.get().saturating_mul(1000);
        let asks = record.input.buttons().intersects(Buttons::ATTACK | Buttons::USE_HOLDABLE);
        waited > 0 && (asks || (forced_after > 0 && waited > forced_after))
    }

    /// Whoever has got back on their feet has survived the push.
    fn forget_push_on_landing(&mut self, client: ClientNum) {
        let player = &self.tables[client];
        let life = &mut self.clients[client].life;
        let is_steady = player.ground().is_some() && !player.move_flags().contains(MoveFlags::TIME_KNOCKBACK);
        if is_steady && life.water_level <= movement::WaterLevel::Feet {
            life.pushed_by = None;
        }
    }
}
