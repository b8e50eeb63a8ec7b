//! Sending static entities to the clients that take them.

use std::net::SocketAddr;

use fragbox_abi::ClientNum;
use fragbox_machine::State;
use fragbox_protocol::statics::{Offer, PAGE, Page, USERINFO_KEY, VERSION};
use fragbox_protocol::{Words, info, text};

use super::connection::Stage;
use super::{Network, remote};
use crate::random::Random;

/// How often each page may be asked for at full speed, to allow for loss. After that a client gets one a snapshot.
const TRIES: usize = 4;

#[derive(Default)]
pub struct Delivery {
    offer: Offer,
    /// The server id under which it was made.
    server_id: i32,
    /// How many more pages will be sent.
    credit: usize,
}

impl Network {
    /// Tells a client if the list has changed since it was last told.
    pub(super) fn offer_statics(&mut self, client: ClientNum, state: &State, server_id: i32, random: &Random) {
        let Some(connection) = remote(&mut self.peers[client.index()]) else { return };
        let told = &mut connection.statics;
        told.credit = told.credit.max(1);
        let count = state.statics.len() as u32;
        let is_news = count != told.offer.count || (count > 0 && server_id != told.server_id);
        let takes_them =
            || info::get(&state.slots[client].userinfo, USERINFO_KEY).is_some_and(|it| text::number(it) == VERSION);
        if !is_news || connection.stage != Stage::Active || !takes_them() {
            return;
        }
        let token = random.sign(format!("statics {} {server_id}", connection.challenge).as_bytes());
        let known = if token == told.offer.token { told.offer.count } else { 0 };
        let offer = Offer { token, count };
        if connection.reliable.push(offer.command().as_bytes()) {
            let credit = told.credit + TRIES * (count.saturating_sub(known) as usize).div_ceil(PAGE);
            *told = Delivery { offer, server_id, credit };
        }
    }

    pub(super) fn send_statics(&mut self, to: SocketAddr, request: &Words, state: &State, server_id: i32) {
        let page = Page::parse(request);
        let asker = self.peers.iter_mut().filter_map(remote).find(|it| it.address == to).map(|it| &mut it.statics);
        if let Some(told) =
            asker.filter(|it| it.offer.token == page.token && it.server_id == server_id && it.credit > 0)
        {
            told.credit -= 1;
            self.outbox.reply(to, &page.reply(&state.statics));
        }
    }
}
