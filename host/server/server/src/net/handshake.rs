//! From a challenge to a slot.

use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::time::Duration;

use bstr::BString;
use fragbox_abi::ClientNum;
use fragbox_console::Author;
use fragbox_protocol::{Framing, Info, Words};

use super::bans::Kind;
use super::challenges::Challenges;
use super::connection::{Connection, Stage};
use super::limiter::{Request, owner};
use super::{Peer, game_filter};
use crate::Server;
use crate::game::step::{Input, Reply};

impl Server {
    pub(super) fn send_challenge(&mut self, to: SocketAddr, request: &Words) {
        let cvars = &self.game.state.cvars;
        let game = cvars.text("com_gamename");
        if request.get(2).map_or(cvars.integer("com_legacyprotocol") == 0, |named| named != game) {
            return self.net.outbox.print(to, format!("Game mismatch: This is a {game} server\n").as_bytes());
        }
        let reply = format!(
            "challengeResponse {} {} {}",
            Challenges::issue(&self.random, to, self.now),
            request.number(1),
            cvars.integer("com_protocol")
        );
        self.net.outbox.reply(to, reply.as_bytes());
        self.time_challenge(to);
    }

    pub(super) fn accept_connect(&mut self, from: SocketAddr, request: &Words) {
        let userinfo = Info::parse(request.word(1));
        let challenge = userinfo.number("challenge").unwrap_or(0);
        match self.connect(from, userinfo, challenge) {
            Ok(true) => self.net.outbox.reply(from, format!("connectResponse {challenge}").as_bytes()),
            Ok(false) => {}
            Err(reason) => self.net.outbox.print(from, &[&reason, &b"\n"[..]].concat()),
        }
    }

    /// False if the request is to be ignored.
    fn connect(&mut self, from: SocketAddr, mut userinfo: Info, challenge: i32) -> Result<bool, BString> {
        // First, so that the challenge is kept through every kind of refusal.
        let is_proven = self.net.challenges.present(&self.random, from, challenge, self.now);
        if self.round.is_none() {
            return Ok(false);
        }
        self.check_bans(from.ip().to_canonical())?;
        let cvars = &self.game.state.cvars;
        let framing = match userinfo.number("protocol").unwrap_or(0) {
            given if given > 0 && given == cvars.integer("com_legacyprotocol") => Framing::Old,
            given if given == cvars.integer("com_protocol") => Framing::New,
            given => {
                return Err(
                    format!("Server uses protocol version {} (yours is {given}).", cvars.text("com_protocol")).into()
                );
            }
        };
        if !is_proven {
            return Err("No or bad challenge for your address.".into());
        }
        let qport = userinfo.number("qport").unwrap_or(0) as u16;
        let patience = Duration::from_secs(cvars.integer("sv_reconnectlimit").max(0) as u64);
        self.check_ping(from)?;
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
        self.offer_demo(client);
        Ok(true)
    }

    fn check_bans(&mut self, address: IpAddr) -> Result<(), &'static str> {
        self.follow_ban_file();
        if self.bans.keeps_out(address) {
            return Err("You are banned from this server.");
        }
        let is_excepted = self.bans.rules.covers(Kind::Exception, address);
        if address.is_ipv6() && !is_excepted && game_filter::needs_ipv4(&self.game.state.cvars) {
            let note = "IPv6 is closed while g_banIPs lists IPv4 addresses, or the banned could join over it; \
                        exceptaddr lets a range in";
            self.note_once(note.to_owned());
            return Err("IPv6 is banned from this server. Use IPv4: connect -4 ADDRESS");
        }
        Ok(())
    }

    /// Sees that a newcomer can have a slot, if need be that of a client who took one and fell silent.
    fn make_room(&mut self, address: IpAddr, userinfo: &Info) -> Result<(), &'static str> {
        let slots = self.slots_for(userinfo);
        let most = self.game.state.cvars.integer("sv_maxclientsPerIP");
        let is_neighbour = |it: &Connection| it.stage != Stage::Zombie && owner(it.address.ip()) == owner(address);
        let neighbours: Vec<ClientNum> =
            ClientNum::all().filter(|&client| self.net.connection(client).is_some_and(is_neighbour)).collect();
        if most > 0 && neighbours.len() >= most as usize && !self.evict_one_of(neighbours) {
            return Err("Too many connections.");
        }
        let is_full = self.game.state.slots.first_free(slots.clone()).is_none();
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
        let state = &self.game.state;
        let is_private = userinfo.get("password").is_some_and(|given| given == state.cvars.text("sv_privatePassword"));
        let first = if is_private { 0 } else { self.private_slots() };
        first..state.max_clients
    }

    pub(super) fn private_slots(&self) -> usize {
        (self.game.state.cvars.integer("sv_privateClients").max(0) as usize).min(self.game.state.max_clients)
    }

    /// Finds a person a slot, and asks the game.
    pub(crate) fn admit(&mut self, mut userinfo: Info, peer: Peer) -> Result<ClientNum, BString> {
        if !self.is_playing() {
            return Err("The game is not running.".into());
        }
        let client = self.game.state.slots.first_free(self.slots_for(&userinfo)).ok_or("Server is full.")?;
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
        let cvars = &self.game.state.cvars;
        let Some(given) = userinfo.get("password") else { return };
        let is_games =
            cvars.get("g_password").is_some_and(|it| it.value.author == Author::Operator && it.text() == given);
        if !is_games && ["sv_privatePassword", "rconPassword"].iter().any(|secret| cvars.text(secret) == given) {
            userinfo.remove("password");
        }
    }
}
