//! Requests from outside any connection: a browser's query, rcon, and the way from a challenge to a slot.

use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::ClientNum;
use fragbox_console::Source;
use fragbox_machine::{Input, Reply};
use fragbox_protocol::{Framing, Info, Words, oob};

use super::Peer;
use super::challenges::Challenges;
use super::connection::{Connection, Stage};
use super::limiter::{Request, owner};
use super::query::{self, MAX_TOKEN_BYTES, private_slots};
use crate::bans::game_filter;
use crate::settings::{
    GAME_NAME, GAME_PASSWORD, GAME_TYPE, LEGACY_PROTOCOL, MAX_CLIENTS_PER_ADDRESS, PRIVATE_PASSWORD, PROTOCOL,
    RCON_PASSWORD, RECONNECT_SECONDS, SINGLE_PLAYER,
};
use crate::swap::Asker;
use crate::{Level, Server};

impl Server {
    #[doc(alias = "SV_ConnectionlessPacket")]
    pub(super) fn answer_request(&mut self, from: SocketAddr, datagram: &[u8]) {
        // Expanding a connect is the costly part, so it is counted first.
        let is_connect = oob::body(datagram)
            .and_then(|body| body.get(..7))
            .is_some_and(|verb| verb.eq_ignore_ascii_case(b"connect"));
        if is_connect && !self.net.limits.admit(Request::Handshake, from.ip(), self.now) {
            return;
        }
        let Some(words) = oob::words(datagram) else { return };
        let is_public = self.level.is_some() && GAME_TYPE.get(self.machine.cvars()) != SINGLE_PLAYER;
        let mut admit = |request| self.net.limits.admit(request, from.ip(), self.now);
        match words.word(0).to_ascii_lowercase().as_slice() {
            b"rcon" => self.rcon(from, &words),
            b"getstatics" => {
                if let Some(level) = &self.level {
                    self.net.send_statics(from, &words, self.machine.state(), level.server_id);
                }
            }
            b"connect" if is_connect => self.accept_connect(from, &words),
            b"getchallenge" if (is_public || from.ip().is_loopback()) && admit(Request::Handshake) => {
                self.send_challenge(from, &words)
            }
            _ if !is_public || words.word(1).len() > MAX_TOKEN_BYTES => {}
            b"getinfo" if admit(Request::Query) => {
                let is_pure = self.level.as_ref().is_some_and(|level| level.paks.is_pure());
                self.net.outbox.reply(from, &query::info(self.machine.state(), is_pure, words.word(1)));
            }
            b"getstatus" if admit(Request::Query) => {
                let reply = query::status(&mut self.machine, &self.net, words.word(1));
                self.net.outbox.reply(from, &reply);
            }
            _ => {}
        }
    }

    #[doc(alias = "SVC_RemoteCommand")]
    fn rcon(&mut self, from: SocketAddr, words: &Words) {
        // Were the right password let through here, guessing would have no limit.
        if self.net.limits.is_spent(Request::WrongPassword, from.ip(), self.now) {
            return;
        }
        let password = RCON_PASSWORD.get(self.machine.cvars());
        // Hashes are compared in constant time.
        if password.is_empty() || blake3::hash(password) != blake3::hash(words.word(1)) {
            let refusal: &[u8] =
                if password.is_empty() { b"No rconpassword set on the server.\n" } else { b"Bad rconpassword.\n" };
            if self.net.limits.admit(Request::WrongPassword, from.ip(), self.now) {
                self.report(Level::Warning, Source::Network, format_args!("Bad rcon from {}", from.ip()));
                self.net.outbox.print(from, refusal);
            }
            return;
        }
        self.pass.reply_later = false;
        self.start_order(&format!("Rcon from {}", from.ip()), words.rest(2), Asker::Rcon(from));
        let reply = self.machine.output().finish_capture();
        if !self.pass.reply_later {
            self.net.outbox.print(from, &reply);
        }
        // What `exec` and `vstr` have queued should be done before the next request is.
        self.run_commands();
    }

    /// Only who can be reached at an address learns its challenge, so nobody connects under a forged one.
    #[doc(alias = "SV_GetChallenge")]
    fn send_challenge(&mut self, to: SocketAddr, request: &Words) {
        let cvars = self.machine.cvars();
        let game = GAME_NAME.get(cvars);
        if request.get(2).map_or(LEGACY_PROTOCOL.get(cvars) == 0, |named| named != game) {
            return self.net.outbox.print(to, format!("Game mismatch: This is a {game} server\n").as_bytes());
        }
        let reply = format!(
            "challengeResponse {} {} {}",
            Challenges::issue(&self.random, to, self.now),
            request.number(1),
            PROTOCOL.get(cvars)
        );
        self.net.outbox.reply(to, reply.as_bytes());
        self.net.challenge_times.note_sent(cvars, to, self.now);
    }

    #[doc(alias = "SV_DirectConnect")]
    fn accept_connect(&mut self, from: SocketAddr, request: &Words) {
        let userinfo = Info::parse(request.word(1));
        let challenge = userinfo.number("challenge").unwrap_or(0);
        match self.connect(from, userinfo, challenge) {
            Ok(true) => self.net.outbox.reply(from, format!("connectResponse {challenge}").as_bytes()),
            Ok(false) => {}
            Err(reason) => self.net.outbox.print(from, &[&reason, &b"\n"[..]].concat()),
        }
    }

    /// False if the request is to be ignored. The error is what the client is shown.
    fn connect(&mut self, from: SocketAddr, mut userinfo: Info, challenge: i32) -> Result<bool, BString> {
        // First, so that the challenge is kept through every kind of refusal.
        let is_proven = self.net.challenges.present(&self.random, from, challenge, self.now);
        if self.level.is_none() {
            return Ok(false);
        }
        self.check_bans(from.ip().to_canonical())?;
        let cvars = self.machine.cvars();
        let framing = match userinfo.number("protocol").unwrap_or(0) {
            given if given > 0 && given == LEGACY_PROTOCOL.get(cvars) => Framing::Old,
            given if given == PROTOCOL.get(cvars) => Framing::New,
            given => {
                return Err(format!("Server uses protocol version {} (yours is {given}).", PROTOCOL.get(cvars)).into());
            }
        };
        if !is_proven {
            return Err("No or bad challenge for your address.".into());
        }
        let qport = userinfo.number("qport").unwrap_or(0) as u16;
        let patience = Duration::from_secs(RECONNECT_SECONDS.get(cvars));
        self.net.challenge_times.check_ping(cvars, from, self.now)?;
        let same_client = |it: &Connection| it.address.ip() == from.ip() && (it.qport == qport || it.address == from);
        for client in ClientNum::all() {
            let Some(old) = self.net.connection(client).filter(|old| same_client(old)) else { continue };
            let is_repeat = (old.challenge, old.qport, old.stage) == (challenge, qport, Stage::Connected);
            if is_repeat && old.channel.last_received() == 0 {
                // The first answer was lost, or the request was duplicated.
                let now = self.now;
                self.net.update(client, |it| it.patience.note_repeated_handshake(now));
                return Ok(true);
            } else if self.now < old.connected_at + patience {
                return Ok(false);
            }
            self.drop_client(client, b"reconnected");
            self.release(client);
        }
        userinfo
            .set_display("ip", from.ip().to_canonical())
            .map_err(|_| "Userinfo string length exceeded.  Try removing setu cvars from your config.")?;
        self.make_room(from.ip(), &userinfo)?;
        if !self.net.limits.admit(Request::Admission, from.ip(), self.now) {
            return Err("Too many have connected just now. Waiting...".into());
        }
        let mut connection = Connection::new(from, qport, framing, challenge, self.now);
        connection.read_userinfo(&userinfo);
        let client = self.admit(userinfo, Peer::Remote(Box::new(connection)))?;
        self.net.routes.insert((from.ip(), qport), client);
        self.demos.offer(client, self.machine.cvars());
        Ok(true)
    }

    fn check_bans(&mut self, address: IpAddr) -> Result<(), &'static str> {
        self.follow_ban_file();
        if self.bans.keeps_out(address) {
            return Err("You are banned from this server.");
        }
        if address.is_ipv6() && !self.bans.excepts(address) && game_filter::needs_ipv4(self.machine.cvars()) {
            let note = "IPv6 is closed while g_banIPs lists IPv4 addresses, or the banned could join over it; \
                        exceptaddr lets a range in";
            self.machine.output().note_once(Source::Network, note);
            return Err("IPv6 is banned from this server. Use IPv4: connect -4 ADDRESS");
        }
        Ok(())
    }

    /// Sees that a newcomer can have a slot, if need be that of a client who took one and fell silent.
    fn make_room(&mut self, address: IpAddr, userinfo: &Info) -> Result<(), &'static str> {
        let slots = self.slots_for(userinfo);
        let most = MAX_CLIENTS_PER_ADDRESS.get(self.machine.cvars());
        let is_neighbour = |it: &Connection| it.stage != Stage::Zombie && owner(it.address.ip()) == owner(address);
        let neighbours: Vec<ClientNum> =
            ClientNum::all().filter(|&client| self.net.connection(client).is_some_and(is_neighbour)).collect();
        if most > 0 && neighbours.len() >= most as usize && !self.evict_one_of(neighbours) {
            return Err("Too many connections.");
        }
        let is_full = self.machine.state().slots.first_free(slots.clone()).is_none();
        if is_full && !self.evict_one_of(ClientNum::all().filter(|client| slots.contains(&client.index()))) {
            return Err("Server is full.");
        }
        Ok(())
    }

    /// False if none of them has been silent for long enough.
    fn evict_one_of(&mut self, clients: impl IntoIterator<Item = ClientNum>) -> bool {
        let silent_since = |client| Some((self.net.connection(client)?.patience.yields_since(self.now)?, client));
        let longest = clients.into_iter().filter_map(silent_since).min_by_key(|&(since, _)| since);
        let Some((_, client)) = longest else { return false };
        self.drop_client(client, b"timed out");
        self.release(client);
        true
    }

    /// The slots that a person may take.
    fn slots_for(&self, userinfo: &Info) -> Range<usize> {
        let state = self.machine.state();
        let is_private = userinfo.get("password").is_some_and(|given| given == PRIVATE_PASSWORD.get(&state.cvars));
        let first = if is_private { 0 } else { private_slots(state) };
        first..state.max_clients
    }

    /// Finds a person a slot, and asks the game.
    pub(crate) fn admit(&mut self, mut userinfo: Info, peer: Peer) -> Result<ClientNum, BString> {
        if !self.is_playing() {
            return Err("The game is not running.".into());
        }
        let client = self.machine.state().slots.first_free(self.slots_for(&userinfo)).ok_or("Server is full.")?;
        self.hide_passwords(&mut userinfo);
        self.ladder.forget_client(client);
        self.net.peers[client.index()] = Some(peer);
        let reply = self.step(Input::Connect { client, userinfo: userinfo.into() });
        if reply != Some(Reply::Done) {
            self.net.remove(client);
        }
        match reply {
            Some(Reply::Done) => Ok(client),
            Some(Reply::Refused(reason)) => Err(reason),
            None => Err("The game faulted on your connect.".into()),
        }
    }

    /// Keeps the password of a private slot from the game, unless it is the game's own password too.
    pub(super) fn hide_passwords(&self, userinfo: &mut Info) {
        let cvars = self.machine.cvars();
        let Some(given) = userinfo.get("password") else { return };
        let is_games = GAME_PASSWORD.cvar(cvars).is_some_and(|it| it.value.author.is_operator() && it.text() == given);
        if !is_games && [PRIVATE_PASSWORD, RCON_PASSWORD].iter().any(|secret| secret.get(cvars) == given) {
            userinfo.remove("password");
        }
    }
}
