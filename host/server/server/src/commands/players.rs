//! The commands that act on players.

use bstr::ByteSlice;
use fragbox_abi::ClientNum;
use fragbox_hosting::text::{quotable, without_colours};
use fragbox_protocol::info;

use super::Invocation;
use super::reports::show_pairs;
use crate::Server;

const MAX_CHAT_BYTES: usize = 900;

pub fn client_by_number(server: &mut Server, word: &[u8]) -> Option<ClientNum> {
    let Some(number) = word.to_str().ok().and_then(|word| word.parse().ok()) else {
        server.say(format_args!("Bad slot number: {}", word.escape_bytes()));
        return None;
    };
    let client = ClientNum::new(number).filter(|&client| server.machine.state().slots[client].is_taken());
    if client.is_none() {
        server.say(format_args!("Client {} is not active", word.escape_bytes()));
    }
    client
}

/// By slot number, or by name with or without its colours.
fn client_by_handle(server: &mut Server, word: &[u8]) -> Option<ClientNum> {
    let slots = || server.machine.state().slots.taken();
    let is_named = |name: &[u8]| name.eq_ignore_ascii_case(word) || without_colours(name).eq_ignore_ascii_case(word);
    let found = slots().find(|(client, _)| client.to_string().as_bytes() == word);
    let client = found.or_else(|| slots().find(|(_, slot)| is_named(slot.name()))).map(|(client, _)| client);
    if client.is_none() {
        server.say(format_args!("Player {} is not on the server", word.escape_bytes()));
    }
    client
}

#[doc(alias = "SV_Kick_f")]
pub fn kick_by_name(server: &mut Server, it: &Invocation) {
    match it.words.get(1).map(|word| word.to_ascii_lowercase()).as_deref() {
        None => server.say("usage: kick NAME | NUMBER | all | allbots"),
        Some(b"all") => kick_all(server, false),
        Some(b"allbots") => kick_all(server, true),
        Some(word) => {
            if let Some(client) = client_by_handle(server, word) {
                server.drop_client(client, b"was kicked");
            }
        }
    }
}

pub fn kick_by_number(server: &mut Server, it: &Invocation) {
    if let Some(client) = client_by_number(server, it.words.word(1)) {
        server.drop_client(client, b"was kicked");
    }
}

pub fn kick_all(server: &mut Server, only_bots: bool) {
    for client in ClientNum::all() {
        let slot = &server.machine.state().slots[client];
        if slot.is_taken() && (slot.is_bot || !only_bots) {
            server.drop_client(client, b"was kicked");
        }
    }
}

fn chat(server: &mut Server, to: Option<ClientNum>, speaker: &[u8], text: &[u8]) {
    let line = [speaker, &quotable(text, MAX_CHAT_BYTES)].concat();
    server.machine.output().parts(&[&line]);
    server.send_command(to, &[b"chat \"", &*line, b"\""].concat());
}

#[doc(alias = "SV_ConSay_f")]
pub fn say_to_all(server: &mut Server, it: &Invocation) {
    chat(server, None, b"console: ", &it.words.join(1));
}

pub fn tell(server: &mut Server, it: &Invocation) {
    if let Some(client) = client_by_number(server, it.words.word(1)) {
        chat(server, Some(client), b"console_tell: ", &it.words.join(2));
    }
}

pub fn say_to(server: &mut Server, it: &Invocation) {
    if let Some(client) = client_by_handle(server, it.words.word(1)) {
        chat(server, Some(client), b"console_sayto: ", &it.words.join(2));
    }
}

pub fn start_demos(server: &mut Server, it: &Invocation) {
    let clients: Vec<_> = match it.words.get(1) {
        None => return server.say("usage: startserverdemo NAME | NUMBER | all [FILE]"),
        Some(word) if word.eq_ignore_ascii_case(b"all") => server.clients().collect(),
        Some(word) => client_by_handle(server, word).into_iter().collect(),
    };
    let Some(level) = &server.level else { return };
    for client in clients {
        server.demos.start(client, it.words.get(2).map(|name| name.as_bytes()), &mut server.machine, level);
    }
}

pub fn stop_demos(server: &mut Server, it: &Invocation) {
    if it.words.get(1).is_none_or(|word| word.eq_ignore_ascii_case(b"all")) {
        for client in ClientNum::all() {
            server.demos.stop(client, &mut server.machine);
        }
    } else if let Some(client) = client_by_handle(server, it.words.word(1))
        && !server.demos.stop(client, &mut server.machine)
    {
        server.say(format_args!("Client {client} is not being recorded"));
    }
}

#[doc(alias = "SV_DumpUser_f")]
pub fn dump_user(server: &mut Server, it: &Invocation) {
    let Some(client) = client_by_handle(server, it.words.word(1)) else { return };
    server.say("userinfo\n--------");
    let userinfo = server.machine.state().slots[client].userinfo.clone();
    show_pairs(server.machine.output(), info::pairs(&userinfo));
}
