//! Words and medals that come and go.

use super::MARGIN;
use super::colour::{GOLD, WHITE, shade};
use crate::media;
use crate::prelude::*;

const NOTICE_TIME: i32 = 3000;
const VOTE_TIME: i32 = 30_000;
const CHAT_TIME: i32 = 6000;

impl Cgame {
    /// Shows some lines in the middle of the screen for a while.
    pub fn centre_print(&mut self, text: &str) {
        self.hud.centre_text = text.to_owned();
        self.hud.centre_printed = self.now();
    }

    pub(super) fn draw_notices(&self, canvas: &Canvas) {
        let middle = canvas.middle();
        let big = Pen::BIG.centred().within(canvas.width);
        if let Some(opacity) = self.hud.centre_printed.fade(self.time, NOTICE_TIME) {
            for (index, line) in self.hud.centre_text.lines().take(12).enumerate() {
                canvas.text(middle, 124.0 + 22.0 * index as f32, big.faded(opacity), line);
            }
        }
        if let Some((heading, detail)) = self.headline() {
            canvas.text(middle, 60.0, big, &heading);
            canvas.text(middle, 84.0, Pen::SMALL.centred().tinted(GOLD), &detail);
        }
        if self.player.team() == Team::Spectator {
            let hint = if self.level.game_type == GameType::Tournament {
                "Waiting to play"
            } else {
                "To play, type: team auto"
            };
            canvas.text(middle, canvas.height - 48.0, big, "Spectator");
            canvas.text(middle, canvas.height - 24.0, Pen::SMALL.centred(), hint);
        }

        let bottom = canvas.height - 80.0;
        if let Some(opacity) = self.hud.picked_up.fade(self.time, NOTICE_TIME) {
            let (icon, name) = self.label(self.hud.pickup, self.hud.new_pickup);
            canvas.picture([MARGIN, bottom, 24.0, 24.0], icon, WHITE.with_w(opacity));
            canvas.text(MARGIN + 30.0, bottom + 6.0, Pen::SMALL.faded(opacity), name);
        }
        for (index, (said, line)) in self.hud.team_chat.iter().enumerate() {
            if let Some(opacity) = said.fade(self.time, CHAT_TIME) {
                canvas.text(MARGIN, bottom - 44.0 - 14.0 * index as f32, Pen::SMALL.faded(opacity), line);
            }
        }
    }

    fn headline(&self) -> Option<(String, String)> {
        if self.is_following() {
            return Some((self.profile(self.player.client_num)?.name.clone(), "Following".to_owned()));
        }
        if self.is_eliminated() {
            return Some(("Eliminated".to_owned(), "Fire to follow a player".to_owned()));
        }
        let detail = match self.seconds_of_warmup() {
            Some(seconds) => format!("Starts in {seconds}"),
            None if self.level.warmup < 0 => "Waiting for players".to_owned(),
            None => return None,
        };
        let mut rivals = self.players.all().filter(|profile| profile.team == Team::Free && !profile.is_monster());
        match (self.level.game_type, rivals.next(), rivals.next()) {
            (GameType::Tournament, Some(first), Some(second)) => {
                Some((format!("{}^7 vs {}", first.name, second.name), detail))
            }
            (game_type, ..) => Some((media::mode_name(game_type).to_owned(), detail)),
        }
    }

    pub(super) fn draw_reward(&mut self, canvas: &Canvas) {
        let Some(&(award, count)) = self.hud.rewards.front() else { return };
        let Some(opacity) = self.hud.reward_shown.get_or_insert(Moment::at(self.time)).fade(self.time, NOTICE_TIME)
        else {
            self.hud.rewards.pop_front();
            self.hud.reward_shown = None;
            return;
        };
        if let Some(&(medal, _)) = self.media.awards.get(award)
            && self.settings.rewards.get()
        {
            canvas.picture([canvas.middle() - 22.0, 56.0, 44.0, 44.0], medal, WHITE.with_w(opacity));
            canvas.text(canvas.middle(), 102.0, Pen::SMALL.centred().faded(opacity), &format!("x{count}"));
        }
    }

    pub(super) fn draw_votes(&self, canvas: &Canvas) {
        let team = self.player.team();
        let own_team = team.opponent().map(|_| ("Team vote", &self.level.votes[team.index()]));
        let mut top = 180.0;
        for (title, vote) in [("Vote", &self.level.votes[0])].into_iter().chain(own_team) {
            let Some(age) = vote.called.age(self.time).filter(|&age| age < VOTE_TIME) else { continue };
            let pen = Pen::SMALL.within(240.0);
            canvas.fill([MARGIN, top, 248.0, 34.0], shade(0.4));
            let tally = format!("{title} ({}s)  ^2yes {}  ^1no {}", (VOTE_TIME - age) / 1000, vote.yes, vote.no);
            canvas.text(MARGIN + 4.0, top + 4.0, pen.tinted(GOLD), &tally);
            canvas.text(MARGIN + 4.0, top + 18.0, pen, &vote.text);
            top += 38.0;
        }
    }
}
