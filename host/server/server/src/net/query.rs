//! Requests from outside any connection: browsers' queries, and rcon.

use std::net::SocketAddr;

use fragbox_abi::CvarFlags;
use fragbox_protocol::{Info, MAX_STRING, Words, oob};

use super::limiter::Request;
use crate::Server;
use crate::level::SINGLE_PLAYER;
use crate::published::info_string;
use crate::swap::Asker;
use crate::text::quotable;

const MAX_TOKEN_BYTES: usize = 128;

/// Whether it only asks what is being played, and by whom.
pub fn is_query(datagram: &[u8]) -> bool {
    oob::body(datagram).is_some_and(|body| body.starts_with(b"getinfo") || body.starts_with(b"getstatus"))
}

impl Server {
    pub(super) fn answer_request(&mut self, from: SocketAddr, datagram: &[u8]) {
        // Expanding a connect is the costly part, so it is counted first.
        let is_connect = oob::body(datagram)
            .and_then(|body| body.get(..7))
            .is_some_and(|verb| verb.eq_ignore_ascii_case(b"connect"));
        if is_connect && !self.net.limits.admit(Request::Handshake, from.ip(), self.now) {
            return;
        }
        let Some(words) = oob::words(datagram) else { return };
        let is_public = self.round.is_some() && self.game.state.cvars.integer("g_gametype") != SINGLE_PLAYER;
        let mut admit = |request| self.net.limits.admit(request, from.ip(), self.now);
        match words.word(0).to_ascii_lowercase().as_slice() {
            b"rcon" => self.rcon(from, &words),
            b"getstatics" => self.send_statics(from, &words),
            b"connect" if is_connect => self.accept_connect(from, &words),
            b"getchallenge" if (is_public || from.ip().is_loopback()) && admit(Request::Handshake) => {
                self.send_challenge(from, &words)
            }
            _ if !is_public || words.word(1).len() > MAX_TOKEN_BYTES => {}
            b"getinfo" if admit(Request::Query) => self.send_info(from, words.word(1)),
            b"getstatus" if admit(Request::Query) => self.send_status(from, words.word(1)),
            _ => {}
        }
    }

    fn send_info(&mut self, to: SocketAddr, token: &[u8]) {
        let (state, cvars) = (&self.game.state, &self.game.state.cvars);
        let private = self.private_slots();
        let public = || state.slots.taken().filter(|(client, _)| client.index() >= private);
        let mut info = Info::new();
        _ = info.set("challenge", token);
        let numbers = [
            ("protocol", cvars.integer("protocol")),
            ("clients", public().count() as i32),
            ("g_humanplayers", public().filter(|(_, slot)| !slot.is_bot).count() as i32),
            ("sv_maxclients", (state.max_clients - private) as i32),
            ("gametype", cvars.integer("g_gametype")),
            ("pure", self.round.as_ref().is_some_and(|round| round.paks.is_pure()).into()),
            ("g_needpass", cvars.integer("g_needpass")),
        ];
        let pings = [("minPing", cvars.integer("sv_minPing")), ("maxPing", cvars.integer("sv_maxPing"))];
        let numbers = numbers.into_iter().chain(pings.into_iter().filter(|&(_, limit)| limit != 0));
        numbers.for_each(|(key, number)| _ = info.set_display(key, number));
        for (key, cvar) in
            [("gamename", "com_gamename"), ("mapname", "mapname"), ("game", "fs_game"), ("hostname", "sv_hostname")]
        {
            _ = info.set(key, cvars.text(cvar));
        }
        self.net.outbox.reply(to, &[b"infoResponse\n", info.as_ref()].concat());
    }

    fn send_status(&mut self, to: SocketAddr, token: &[u8]) {
        let room = MAX_STRING - "\\challenge\\".len() - token.len();
        let mut info = info_string(&self.game.state.cvars, CvarFlags::SERVERINFO, room);
        _ = info.set("challenge", token);
        let mut reply = [b"statusResponse\n", &*quotable(info.as_ref(), MAX_STRING), b"\n"].concat();
        for client in self.clients().collect::<Vec<_>>() {
            let score = self.game.player(client).persistent[0];
            let slot = &self.game.state.slots[client];
            let ping = if self.net.is_loading(client) { 999 } else { slot.ping };
            reply.extend([format!("{score} {ping} \"").as_bytes(), &quotable(slot.name(), 31), b"\"\n"].concat());
        }
        self.net.outbox.reply(to, &reply);
    }

    fn rcon(&mut self, from: SocketAddr, words: &Words) {
        // Were the right password let through here, guessing would have no limit.
        if self.net.limits.is_spent(Request::WrongPassword, from.ip(), self.now) {
            return;
        }
        let password = self.game.state.cvars.text("rconPassword");
        // Hashes are compared in constant time.
        if password.is_empty() || blake3::hash(password) != blake3::hash(words.word(1)) {
            let refusal: &[u8] =
                if password.is_empty() { b"No rconpassword set on the server.\n" } else { b"Bad rconpassword.\n" };
            if self.net.limits.admit(Request::WrongPassword, from.ip(), self.now) {
                self.say(format_args!("Bad rcon from {}", from.ip()));
                self.net.outbox.print(from, refusal);
            }
            return;
        }
        self.pass.reply_later = false;
        self.start_order(&format!("Rcon from {}", from.ip()), words.rest(2), Asker::Rcon(from));
        let reply = self.game.outside.output.finish_capture();
        if !self.pass.reply_later {
            self.net.outbox.print(from, &reply);
        }
        // What `exec` and `vstr` have queued should be done before the next request is.
        self.run_commands();
    }
}
