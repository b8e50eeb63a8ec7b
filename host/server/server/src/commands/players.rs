//! The commands that act on players.

use bstr::ByteSlice;
use fragbox_abi::ClientNum;
use fragbox_protocol::info;

use super::Invocation;
use crate::Server;
use crate::text::{quotable, without_colours};

const MAX_CHAT_BYTES: usize = 900;

impl Server {
    pub(super) fn client_by_number(&mut self, word: &[u8]) -> Option<ClientNum> {
        let Some(number) = word.to_str().ok().and_then(|word| word.parse().ok()) else {
            self.say(format_args!("Bad slot number: {}", word.escape_bytes()));
            return None;
        };
        let client = ClientNum::new(number).filter(|&client| self.game.state.slots[client].is_taken());
        if client.is_none() {
            self.say(format_args!("Client {} is not active", word.escape_bytes()));
        }
        client
    }

    /// By slot number, or by name with or without its colours.
    fn client_by_handle(&mut self, word: &[u8]) -> Option<ClientNum> {
        let slots = || self.game.state.slots.taken();
        let is_named =
            |name: &[u8]| name.eq_ignore_ascii_case(word) || without_colours(name).eq_ignore_ascii_case(word);
        let found = slots().find(|(client, _)| client.to_string().as_bytes() == word);
        let client = found.or_else(|| slots().find(|(_, slot)| is_named(slot.name()))).map(|(client, _)| client);
        if client.is_none() {
            self.say(format_args!("Player {} is not on the server", word.escape_bytes()));
        }
        client
    }

    pub(super) fn kick_by_name(&mut self, it: &Invocation) {
        match it.words.get(1).map(|word| word.to_ascii_lowercase()).as_deref() {
            None => self.say("usage: kick NAME | NUMBER | all | allbots"),
            Some(b"all") => self.kick_all(false),
            Some(b"allbots") => self.kick_all(true),
            Some(word) => {
                self.client_by_handle(word).into_iter().for_each(|client| self.drop_client(client, b"was kicked"))
            }
        }
    }

    pub(super) fn kick_by_number(&mut self, it: &Invocation) {
        if let Some(client) = self.client_by_number(it.words.word(1)) {
            self.drop_client(client, b"was kicked");
        }
    }

    pub(super) fn kick_all(&mut self, only_bots: bool) {
        for client in ClientNum::all() {
            let slot = &self.game.state.slots[client];
            if slot.is_taken() && (slot.is_bot || !only_bots) {
                self.drop_client(client, b"was kicked");
            }
        }
    }

    fn chat(&mut self, to: Option<ClientNum>, speaker: &[u8], text: &[u8]) {
        let line = [speaker, &quotable(text, MAX_CHAT_BYTES)].concat();
        self.game.outside.output.parts(&[&line]);
        self.send_command(to, &[b"chat \"", &*line, b"\""].concat());
    }

    pub(super) fn say_to_all(&mut self, it: &Invocation) {
        self.chat(None, b"console: ", &it.words.join(1));
    }

    pub(super) fn tell(&mut self, it: &Invocation) {
        if let Some(client) = self.client_by_number(it.words.word(1)) {
            self.chat(Some(client), b"console_tell: ", &it.words.join(2));
        }
    }

    pub(super) fn say_to(&mut self, it: &Invocation) {
        if let Some(client) = self.client_by_handle(it.words.word(1)) {
            self.chat(Some(client), b"console_sayto: ", &it.words.join(2));
        }
    }

    pub(super) fn start_demos(&mut self, it: &Invocation) {
        match it.words.get(1) {
            None => self.say("usage: startserverdemo NAME | NUMBER | all [FILE]"),
            Some(word) => {
                let is_all = word.eq_ignore_ascii_case(b"all");
                let clients: Vec<_> =
                    if is_all { self.clients().collect() } else { self.client_by_handle(word).into_iter().collect() };
                clients.into_iter().for_each(|client| self.start_demo(client, it.words.get(2).map(|it| it.as_bytes())));
            }
        }
    }

    pub(super) fn stop_demos(&mut self, it: &Invocation) {
        match it.words.get(1).filter(|word| !word.eq_ignore_ascii_case(b"all")) {
            None => ClientNum::all().for_each(|client| _ = self.stop_demo(client)),
            Some(word) => {
                if let Some(client) = self.client_by_handle(word).filter(|&client| !self.stop_demo(client)) {
                    self.say(format_args!("Client {client} is not being recorded"));
                }
            }
        }
    }

    pub(super) fn dump_user(&mut self, it: &Invocation) {
        let Some(client) = self.client_by_handle(it.words.word(1)) else { return };
        self.say("userinfo\n--------");
        let userinfo = self.game.state.slots[client].userinfo.clone();
        self.show_pairs(info::pairs(&userinfo));
    }
}
