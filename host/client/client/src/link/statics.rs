//! Fetching the game's static entities, page by page.

use std::collections::BTreeMap;
use std::time::Duration;

use fragbox_abi::StaticEntity;
use fragbox_protocol::statics::{Offer, PAGE, Page};

use crate::feed::Feed;

/// How many pages may be under way. They must fit in a socket's buffer beside the snapshots.
const WINDOW: usize = 48;
const PATIENCE: Duration = Duration::from_millis(500);

enum Wanted {
    AskedAt(Duration),
    /// It came before one that is ahead of it.
    Early(Vec<StaticEntity>),
}

#[derive(Default)]
pub(super) struct Fetcher {
    offer: Offer,
    /// By their first entities.
    pages: BTreeMap<usize, Wanted>,
}

impl Fetcher {
    /// It takes no more than would fit in `room` bytes.
    pub fn take_offer(&mut self, offer: Offer, room: usize, feed: &mut Feed) {
        if offer.token != self.offer.token {
            self.pages.clear();
            feed.statics.clear();
            feed.static_series = feed.static_series.wrapping_add(1);
        }
        self.offer = Offer { count: offer.count.min((room / size_of::<StaticEntity>()) as u32), ..offer };
    }

    pub fn take_page(&mut self, page: Page, entities: Vec<StaticEntity>, list: &mut Vec<StaticEntity>) {
        if page.token == self.offer.token
            && let Some(wanted) = self.pages.get_mut(&(page.first as usize))
        {
            *wanted = Wanted::Early(entities);
        }
        while let Some(next) = self.pages.first_entry().filter(|it| matches!(it.get(), Wanted::Early(_))) {
            // After a short page the others do not follow on, and are asked for afresh.
            match (*next.key() == list.len(), next.remove()) {
                (true, Wanted::Early(entities)) => list.extend(entities),
                _ => self.pages.clear(),
            }
        }
    }

    /// The datagrams that are due, when `have` entities have arrived.
    pub fn requests(&mut self, now: Duration, have: usize) -> Vec<Vec<u8>> {
        self.pages.retain(|first, wanted| {
            first.wrapping_sub(have) % PAGE == 0 && !matches!(wanted, Wanted::AskedAt(then) if now > *then + PATIENCE)
        });
        let firsts = (have..self.offer.count as usize).step_by(PAGE).take(WINDOW);
        let unasked: Vec<_> = firsts.filter(|first| !self.pages.contains_key(first)).collect();
        self.pages.extend(unasked.iter().map(|&first| (first, Wanted::AskedAt(now))));
        unasked.into_iter().map(|first| Page { token: self.offer.token, first: first as u32 }.request()).collect()
    }
}

#[cfg(test)]
mod tests {
    use fragbox_protocol::oob;

    use super::*;

    #[test]
    fn a_growing_list_arrives_whole_though_pages_are_lost_and_overtaken() {
        let all: Vec<_> = (0..5000).map(|frame| StaticEntity { frame, ..StaticEntity::default() }).collect();
        let mut fetcher = Fetcher::default();
        let mut feed = Feed::default();
        let mut sent = 0;
        for round in 0..100 {
            let spawned = &all[..all.len().min(round * 333)];
            fetcher.take_offer(Offer { token: 7, count: spawned.len() as u32 }, usize::MAX >> 32, &mut feed);
            for request in fetcher.requests(PATIENCE * round as u32, feed.statics.len()).iter().rev() {
                sent += 1;
                let reply = Page::parse(&oob::words(request).unwrap()).reply(spawned);
                let (page, entities) = Page::parse_reply(&oob::datagram(reply)).unwrap();
                if sent % 5 != 0 {
                    fetcher.take_page(page, entities, &mut feed.statics);
                }
            }
        }
        assert!(feed.statics == all, "{} arrived", feed.statics.len());
    }
}
