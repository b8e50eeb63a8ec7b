//! Sending static entities to the clients that take them.

use std::net::SocketAddr;

use fragbox_abi::ClientNum;
use fragbox_protocol::statics::{Offer, PAGE, Page, USERINFO_KEY, VERSION};
use fragbox_protocol::{Words, info, text};

use super::connection::Stage;
use super::remote;
use crate::Server;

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

impl Server {
    /// Tells a client if the list has changed since it was last told.
    pub(super) fn offer_statics(&mut self, client: ClientNum) {
        let (Some(round), Some(connection)) = (&self.round, remote(&mut self.net.peers[client.index()])) else {
            return;
        };
        let (state, told) = (&self.game.state, &mut connection.statics);
        told.credit = told.credit.max(1);
        let count = state.statics.len() as u32;
        let is_news = count != told.offer.count || (count > 0 && round.server_id != told.server_id);
        let takes_them =
            || info::get(&state.slots[client].userinfo, USERINFO_KEY).is_some_and(|it| text::number(it) == VERSION);
        if !is_news || connection.stage != Stage::Active || !takes_them() {
            return;
        }
        let token = self.random.sign(format!("statics {} {}", connection.challenge, round.server_id).as_bytes());
        let known = if token == told.offer.token { told.offer.count } else { 0 };
        let offer = Offer { token, count };
        if connection.reliable.push(offer.command().as_bytes()) {
            let credit = told.credit + TRIES * (count.saturating_sub(known) as usize).div_ceil(PAGE);
            *told = Delivery { offer, server_id: round.server_id, credit };
        }
    }

    pub(super) fn send_statics(&mut self, to: SocketAddr, request: &Words) {
        let (page, server_id) = (Page::parse(request), self.round.as_ref().map(|round| round.server_id));
        let asker = self.net.peers.iter_mut().filter_map(remote).find(|it| it.address == to).map(|it| &mut it.statics);
        if let Some(told) =
            asker.filter(|it| it.offer.token == page.token && Some(it.server_id) == server_id && it.credit > 0)
        {
            told.credit -= 1;
            self.net.outbox.reply(to, &page.reply(&self.game.state.statics));
        }
    }
}
