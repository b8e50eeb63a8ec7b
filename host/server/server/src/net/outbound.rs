//! What connected clients are sent, and the end of their connections.

use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::{ClientNum, MAX_CLIENTS, SvFlags};
use fragbox_console::{Author, ModuleName};
use fragbox_hosting::text::quotable;
use fragbox_machine::Input;
use fragbox_machine::Presence;
use fragbox_machine::configstrings::SERVERINFO;
use fragbox_protocol::ServerWriter;
use fragbox_sandbox::Refusal;

use super::allowance::Work;
use super::connection::Stage;
use super::download::{Download, DownloadPolicy};
use super::patience::Overdue;
use super::reliable::MAX_BACKLOG;
use super::{Network, Peer, remote};
use crate::Server;
use crate::settings::Settings;

impl Network {
    pub fn next_fragment_due(&self) -> Option<Duration> {
        self.fragment_due
    }

    pub fn send_due_fragments(&mut self, settings: &Settings, now: Duration) {
        if self.fragment_due.is_some_and(|due| due <= now) {
            let connections = self.peers.iter_mut().filter_map(remote);
            self.fragment_due = connections.filter_map(|it| it.flush(&mut self.outbox, Some(settings), now)).min();
        }
    }

    pub(super) fn flush(&mut self, client: ClientNum, settings: Option<&Settings>, now: Duration) {
        let due = remote(&mut self.peers[client.index()]).and_then(|it| it.flush(&mut self.outbox, settings, now));
        self.fragment_due = self.fragment_due.into_iter().chain(due).min();
    }
}

const MAX_BACKLOG_FOR_PLUGINS: usize = 64;

impl Server {
    /// Sends a reliable command to one person, or to all.
    pub(crate) fn send_command(&mut self, to: Option<ClientNum>, text: &[u8]) {
        self.send_modules_command(to, text, ModuleName::GAME);
    }

    /// A plugin's command is discarded far sooner than the game's, so that its flood neither delays those nor crowds them out.
    pub(crate) fn send_modules_command(&mut self, to: Option<ClientNum>, text: &[u8], from: ModuleName) {
        let most = if from == ModuleName::GAME { MAX_BACKLOG } else { MAX_BACKLOG_FOR_PLUGINS };
        let peers = to.map_or(0..self.net.peers.len(), |client| client.index()..client.index() + 1);
        let mut all_taken = true;
        self.demos.push_command(to, text);
        for peer in self.net.peers[peers].iter_mut().flatten() {
            match peer {
                Peer::Local(commands) => commands.push(text.into()),
                Peer::Remote(it) if matches!(it.stage, Stage::Primed | Stage::Active) => {
                    all_taken &= it.reliable.backlog() < most && it.reliable.push(text)
                }
                Peer::Remote(_) => {}
            }
        }
        if !all_taken {
            let refusal = Refusal(format!("have over {most} commands waiting for one client, which is fixed"));
            self.machine.context(Author::Module(from)).refuse(&refusal);
        }
    }

    pub(crate) fn send_configstring(&mut self, index: u16) {
        self.demos.push_configstring(index);
        for client in ClientNum::all() {
            let is_in_level =
                self.net.connection(client).is_some_and(|it| matches!(it.stage, Stage::Primed | Stage::Active));
            let mut opted_out = || {
                self.machine
                    .entity(client.entity())
                    .is_some_and(|it| it.shared.sv_flags.contains(SvFlags::NO_SERVERINFO))
            };
            if is_in_level && !(index == SERVERINFO && opted_out()) {
                self.net.update(client, |it| it.reliable.push_configstring(index));
            }
        }
    }

    #[doc(alias = "SV_SendClientGameState")]
    pub(super) fn send_gamestate(&mut self, client: ClientNum) {
        let (Some(level), Some(connection)) = (&self.level, remote(&mut self.net.peers[client.index()])) else {
            return;
        };
        // One is still on its way. Another behind it would only let a client fill the server's memory.
        // Either way it stays due, and the client's next message asks again.
        if connection.channel.has_waiting() || !connection.allowances.take(Work::Gamestate, self.now) {
            return;
        }
        connection.offered = level.paks.referenced.clone();
        connection.stage = Stage::Primed;
        connection.is_pure = false;
        connection.download = None;
        connection.last_server_time = 0;
        connection.statics = Default::default();
        connection.forget_snapshots();
        // Baselines only save bytes, so they are what gives way.
        for baselines in [level.baselines.clone(), Arc::default()] {
            let mut message = ServerWriter::new(&mut self.net.message, connection.last_command.0);
            for (number, text) in connection.reliable.unacknowledged() {
                message.command(number, text);
            }
            let configstrings = self.machine.state().configstrings.all();
            message.gamestate(connection.reliable.newest(), configstrings, &baselines, client, level.paks.feed);
            if let Ok(payload) = message.finish() {
                let sequence = connection.send(payload, None, self.now);
                connection.gamestate.note_sent(sequence, self.now);
                connection.baselines = baselines;
                return self.net.flush(client, Some(&self.settings), self.now);
            }
        }
        self.drop_client(client, b"the gamestate is too large to send");
    }

    /// Sends each client what is due at the end of a tic.
    #[doc(alias = "SV_SendClientMessages")]
    pub(crate) fn send_snapshots(&mut self, tic: Duration) {
        let Some(level) = &self.level else { return };
        self.net.deltas.clear();
        let mut scene = None;
        // Downloads share one allowance, so they take turns at being first.
        let first = (tic.as_millis() / self.settings.frame_ms as u128) as usize % MAX_CLIENTS;
        for client in ClientNum::all().skip(first).chain(ClientNum::all().take(first)) {
            let Some(connection) = self.net.connection_mut(client) else { continue };
            let awaits_answer = connection.stage == Stage::Primed && connection.gamestate.is_unconfirmed();
            if matches!(connection.download, Some(Download::Sending(_))) {
                self.net.send_blocks(client, self.settings.download_rate, self.now);
            } else if awaits_answer || tic < connection.last_snapshot_tic + connection.snapshot_interval {
                continue;
            } else if connection.channel.has_waiting() || connection.clear_at > self.now {
                connection.was_rate_delayed = true;
            } else {
                connection.last_snapshot_tic = tic;
                let scene = scene.get_or_insert_with(|| Arc::new(self.machine.scene()));
                self.net.offer_statics(client, self.machine.state(), level.server_id, &self.random);
                self.net.send_message(client, scene, &mut self.machine, level, self.now);
                self.net.flush(client, Some(&self.settings), self.now);
            }
        }
    }

    #[doc(alias = "SV_CalcPings")]
    pub(crate) fn update_pings(&mut self) {
        for client in ClientNum::all() {
            let ping = self.net.connection(client).filter(|it| it.stage != Stage::Zombie).map(|it| it.ping());
            if let Some(ping) = ping.filter(|&ping| ping != self.machine.state().slots[client].ping) {
                self.step(Input::Ping(client, ping));
            }
        }
    }

    /// Tells a client that the game has seen it off.
    pub(crate) fn close_connection(&mut self, client: ClientNum, reason: &[u8]) {
        let command = [b"disconnect \"", reason, b"\""].concat();
        match &mut self.net.peers[client.index()] {
            Some(Peer::Remote(connection)) => connection.dismiss(
                &[&command],
                reason,
                &self.machine.state().configstrings,
                &mut self.net.outbox,
                self.now,
            ),
            Some(Peer::Local(commands)) => commands.push(command.into()),
            None => {}
        }
    }

    /// Frees the slot of a person who has been dropped.
    pub(super) fn release(&mut self, client: ClientNum) {
        self.net.remove(client);
        if self.machine.state().slots[client].presence == Presence::Gone {
            self.step(Input::Release(client));
        }
    }

    /// What is due at each tic for each client: a userinfo that was held back, and the end of its time.
    #[doc(alias = "SV_CheckTimeouts")]
    pub(crate) fn tend_connections(&mut self) {
        for client in ClientNum::all() {
            match &self.net.peers[client.index()] {
                Some(Peer::Remote(it)) if it.stage != Stage::Zombie => {
                    self.pass_userinfo_on(client);
                    self.drop_if_overdue(client);
                }
                Some(Peer::Remote(zombie)) if self.now > zombie.dropped_at + self.settings.zombie_time => {
                    self.release(client)
                }
                Some(Peer::Local(commands))
                    if commands.is_empty() && !self.machine.state().slots[client].is_taken() =>
                {
                    self.release(client)
                }
                _ => {}
            }
        }
    }

    fn drop_if_overdue(&mut self, client: ClientNum) {
        let may_download_unseen =
            self.net.is_loading(client) && DownloadPolicy::read(self.machine.cvars()).allows_unseen_downloads();
        let can_enter = self.takes_input();
        let Some(connection) = self.net.connection_mut(client).filter(|it| it.stage != Stage::Zombie) else { return };
        if connection.stage == Stage::Active || !can_enter {
            connection.patience.note_progress(self.now);
        }
        match connection.patience.overdue(self.now, self.settings.timeout, may_download_unseen) {
            // There is nobody to tell.
            Some(Overdue::Silent) => {
                self.drop_client(client, b"timed out");
                self.release(client);
            }
            Some(Overdue::Loitering) => self.drop_client(client, b"took too long to enter the game"),
            None => {}
        }
    }

    /// Tells everyone that the server is going, twice and whatever their rate, and forgets them.
    #[doc(alias = "SV_FinalMessage")]
    pub(crate) fn dismiss_everyone(&mut self, reason: &str) {
        let reason = quotable(reason.as_bytes(), 256);
        let print = [b"print \"", &*reason, b"\n\""].concat();
        let disconnect = [b"disconnect \"", &*reason, b"\""].concat();
        let Some(level) = &self.level else { return };
        self.net.deltas.clear();
        let scene = Arc::new(self.machine.scene());
        for client in ClientNum::all() {
            if let Some(connection) = remote(&mut self.net.peers[client.index()]).filter(|it| it.stage != Stage::Zombie)
            {
                let configstrings = &self.machine.state().configstrings;
                connection.dismiss(&[&print, &disconnect], &reason, configstrings, &mut self.net.outbox, self.now);
            }
            for _ in 0..2 {
                self.net.send_message(client, &scene, &mut self.machine, level, self.now);
                self.net.flush(client, None, self.now);
            }
            self.net.remove(client);
        }
    }
}
