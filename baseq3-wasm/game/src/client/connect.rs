//! Joining and leaving.

use fragbox_guest::{PlayerState, client, configstring};

use super::{Client, Presence};
use crate::bots;
use crate::prelude::*;

impl Game {
    /// Takes a client in, or with `first_time` false keeps one from the last level. The error is for the player.
    #[doc(alias = "ClientConnect")]
    pub(crate) fn connect(&mut self, client: ClientNum, first_time: bool, is_bot: bool) -> Result<(), String> {
        let userinfo = client::userinfo(client);
        if !is_bot {
            self.admit(&userinfo)?;
            if let Some(reason) = self.ask_mods(|running, game| running.admit(game, &userinfo).err()) {
                return Err(reason);
            }
        }
        // The host gives a client that reconnects its old slot, without telling the game that it had left.
        self.disconnect(client);
        self.clients[client] = Client { presence: Presence::Connecting, is_bot, ..Client::default() };
        self.tables[client] = PlayerState { client_num: client.raw(), ..PlayerState::default() };
        self.tables[client.entity()].shared.sv_flags.set(SvFlags::BOT, is_bot);

        match self.stored_session(client) {
            Some(session) if !first_time => self.clients[client].session = session,
            _ => self.start_session(client, &userinfo),
        }
        if self.is_openarena() {
            self.read_userinfo(client);
            self.log(format_args!("ClientConnect: {client}"));
        } else {
            self.log(format_args!("ClientConnect: {client}"));
            self.read_userinfo(client);
        }
        if first_time {
            self.print_all(&format!("{}^7 connected", self.name(client)));
        }
        if self.is_openarena() {
            let state = if self.options.compensates_lag.get() { "ON" } else { "OFF" };
            self.print(client, &format!("Full lag compensation is {state}!"));
        }
        if self.game_type.has_teams() && !self.is_spectator(client) {
            self.announce_team(client);
        }
        self.update_standings();
        if is_bot {
            bots::connected(self, client);
        }
        Ok(())
    }

    fn admit(&self, userinfo: &Info) -> Result<(), String> {
        let address = userinfo.value("ip");
        if self.is_banned(address) {
            return Err("You are banned from this server.".to_owned());
        }
        if address != "localhost" && self.password().is_some_and(|password| password != userinfo.value("password")) {
            return Err("Invalid password".to_owned());
        }
        Ok(())
    }

    /// Puts a client into the game with no score: when it has loaded the map, and again on each change of team.
    #[doc(alias = "ClientBegin")]
    pub(crate) fn begin(&mut self, client: ClientNum) {
        if !self.clients[client].is_present() {
            return;
        }
        self.occupy(client.entity(), Kind::Player);
        if !self.clients[client].is_bot {
            self.clients[client].input = self.restamped(client::latest_input(client));
        } else if !std::mem::replace(&mut self.had_bots, true) {
            self.log_openarena("Info: There has been at least 1 bot now");
        }
        let record = &mut self.clients[client];
        record.presence = Presence::InGame;
        record.entered_at = self.time;
        record.has_spawned = false;
        record.input_at = self.time;
        self.tables[client] = PlayerState { flags: self.tables[client].flags, ..PlayerState::default() };
        self.restore_departed(client);
        self.enter_world(client);

        if !self.is_spectator(client) && self.game_type != GameType::Tournament {
            self.print_all(&format!("{}^7 entered the game", self.name(client)));
        }
        self.log(format_args!("ClientBegin: {client}"));
        self.update_standings();
        crate::team_arena::greet(self, client);
        self.tell_mods(move |running, game| running.entered(game, client));
    }

    #[doc(alias = "ClientUserinfoChanged")]
    pub(crate) fn userinfo_changed(&mut self, client: ClientNum) {
        self.limit_renaming(client);
        self.read_userinfo(client);
        if self.clients[client].presence == Presence::InGame {
            self.tell_mods(move |running, game| running.userinfo_changed(game, client));
        }
    }

    #[doc(alias = "ClientDisconnect")]
    pub(crate) fn disconnect(&mut self, client: ClientNum) {
        if !self.clients[client].is_present() {
            return;
        }
        for follower in self.followers_of(client) {
            self.stop_following(follower);
        }
        if self.clients[client].is_playing() {
            self.leave_the_field(client);
        }
        self.remember_departed(client);
        self.log(format_args!("ClientDisconnect: {client}"));
        self.forfeit_duel(client);
        self.withdraw_ballots(client);
        self.drop_votes_about(client);
        if self.clients[client].is_bot {
            bots::disconnected(self, client);
        }

        self.vacate(client.entity());
        self.tables[client] = PlayerState::default();
        self.clients.vacate(client);
        for other in self.clients.present() {
            let life = &mut self.clients[other].life;
            life.pushed_by.take_if(|(enemy, _)| *enemy == client);
            life.last_hurt_by.take_if(|(enemy, _)| *enemy == client);
        }
        configstring::set(cs::PLAYERS + client.index(), "");
        self.update_standings();
        self.timers.remove_those_for(client);
        self.roster.note_leaver(client);
        self.tell_mods(move |running, game| running.left(game, client));
    }

    fn leave_the_field(&mut self, client: ClientNum) {
        if self.is_out(client) {
            return;
        }
        self.teleport_flash(client, Event::TeleportOut);
        self.release_hook(client);
        if !self.is_alive(client) {
            return;
        }
        if self.is_openarena() && !self.phase.is_over() {
            // In OpenArena leaving is a suicide, so that a player cannot dodge a death by disconnecting.
            self.kill(client, self.blame_push(Hit::fatal(client.entity(), MeansOfDeath::Suicide)));
        } else {
            self.drop_belongings(client);
        }
    }
}
