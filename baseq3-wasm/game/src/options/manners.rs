//! The limits on how often a player may talk, and change its name.

use fragbox_guest::client;

use crate::prelude::*;
use crate::text;

sparse! {
    /// How a client has behaved on this level. Its times are on the server's clock.
    #[derive(Clone, Copy)]
    pub struct Conduct {
        spoke_at: Option<i32>,
        demerits: i32,
        renamed_at: Option<i32>,
        renames: i32,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manners;

impl Mod for Manners {
    fn name() -> String {
        "(manners)".to_owned()
    }

    fn before_chat(&mut self, game: &mut Game, chat: &mut Chat) -> Verdict {
        let (interval, now) = (game.policies.flood_interval.get(), game.server_time());
        let conduct = &mut game.clients[chat.speaker].conduct;
        if interval <= 0 {
            return Verdict::Allow;
        }
        let haste = conduct.spoke_at.map_or(0, |then| interval.saturating_sub(now - then));
        let demerits = conduct.demerits.saturating_add(haste).max(0);
        let excess = demerits.saturating_sub(game.policies.max_demerits.get());
        if excess > 0 {
            game.print(chat.speaker, &format!("You are flooding: please wait {} s.", (excess - 1) / 1000 + 1));
            return Verdict::Deny;
        }
        conduct.demerits = demerits;
        conduct.spoke_at = Some(now);
        Verdict::Allow
    }
}

impl Game {
    /// Puts a client's old name back into its userinfo, if it may not have a new one yet.
    pub(crate) fn limit_renaming(&mut self, client: ClientNum) {
        let record = &self.clients[client];
        if !self.is_openarena() || record.is_bot || record.presence != crate::client::Presence::InGame {
            return;
        }
        let mut userinfo = client::userinfo(client);
        if text::player_name(userinfo.value("name")) == record.profile.name {
            return;
        }
        let (seconds, most) = (self.policies.rename_seconds.get(), self.policies.max_renames.get());
        let reason = if self.within_server_time(seconds.saturating_mul(1000), record.conduct.renamed_at) {
            format!("You may change your name only once in {seconds} seconds.")
        } else if most > 0 && record.conduct.renames >= most {
            format!("You have changed your name {most} times, which is the limit for one level.")
        } else {
            let now = self.server_time();
            let conduct = &mut self.clients[client].conduct;
            conduct.renamed_at = Some(now);
            conduct.renames += 1;
            return;
        };
        userinfo.set("name", &record.profile.name);
        client::set_userinfo(client, &userinfo);
        self.print(client, &reason);
    }
}
