//! The answers to a server browser's queries. Each repeats the browser's `token`, by which it knows its own.

use fragbox_abi::CvarFlags;
use fragbox_hosting::setup::MOD_FOLDER;
use fragbox_hosting::text::quotable;
use fragbox_machine::{Machine, State};
use fragbox_protocol::{Info, MAX_STRING, oob};

use super::Network;
use super::connection::MAX_PING as UNKNOWN_PING;
use crate::published::info_string;
use crate::settings::{
    ADVERTISED_PROTOCOL, GAME_NAME, GAME_TYPE, HOSTNAME, MAP_NAME, MAX_PING, MIN_PING, NEEDS_PASSWORD, PRIVATE_CLIENTS,
};

pub const MAX_TOKEN_BYTES: usize = 128;

/// Whether it only asks what is being played, and by whom.
pub fn is_query(datagram: &[u8]) -> bool {
    oob::body(datagram).is_some_and(|body| body.starts_with(b"getinfo") || body.starts_with(b"getstatus"))
}

/// How many of the first slots are kept for those with `sv_privatePassword`.
pub fn private_slots(state: &State) -> usize {
    (PRIVATE_CLIENTS.get(&state.cvars) as usize).min(state.max_clients)
}

/// A line in a browser's list. It leaves the private slots out, so that the server looks full when it is for strangers.
#[doc(alias = "SVC_Info")]
pub fn info(state: &State, is_pure: bool, token: &[u8]) -> Vec<u8> {
    let cvars = &state.cvars;
    let private = private_slots(state);
    let public = || state.slots.taken().filter(|(client, _)| client.index() >= private);
    let mut info = Info::new();
    _ = info.set("challenge", token);
    let numbers = [
        ("protocol", ADVERTISED_PROTOCOL.get(cvars)),
        ("clients", public().count() as i32),
        ("g_humanplayers", public().filter(|(_, slot)| !slot.is_bot).count() as i32),
        ("sv_maxclients", (state.max_clients - private) as i32),
        ("gametype", GAME_TYPE.get(cvars)),
        ("pure", is_pure.into()),
        ("g_needpass", NEEDS_PASSWORD.get(cvars)),
    ];
    let pings = [("minPing", MIN_PING.get(cvars)), ("maxPing", MAX_PING.get(cvars))];
    for (key, number) in numbers.into_iter().chain(pings.into_iter().filter(|&(_, limit)| limit != 0)) {
        _ = info.set_display(key, number);
    }
    for (key, setting) in [("gamename", GAME_NAME), ("mapname", MAP_NAME), ("game", MOD_FOLDER), ("hostname", HOSTNAME)]
    {
        _ = info.set(key, setting.get(cvars));
    }
    [b"infoResponse\n", info.as_ref()].concat()
}

/// The serverinfo, and a line for each player.
#[doc(alias = "SVC_Status")]
pub fn status(machine: &mut Machine, net: &Network, token: &[u8]) -> Vec<u8> {
    let room = MAX_STRING - "\\challenge\\".len() - token.len();
    let mut info = info_string(machine.cvars(), CvarFlags::SERVERINFO, room);
    _ = info.set("challenge", token);
    let mut reply = [b"statusResponse\n", &*quotable(info.as_ref(), MAX_STRING), b"\n"].concat();
    let clients: Vec<_> = machine.state().slots.taken().map(|(client, _)| client).collect();
    for client in clients {
        let score = machine.score(client);
        let slot = &machine.state().slots[client];
        let ping = if net.is_loading(client) { UNKNOWN_PING } else { slot.ping };
        reply.extend([format!("{score} {ping} \"").as_bytes(), &quotable(slot.name(), 31), b"\"\n"].concat());
    }
    reply
}
