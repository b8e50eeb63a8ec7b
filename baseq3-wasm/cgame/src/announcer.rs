//! The announcer, who says one thing at a time.

use std::collections::VecDeque;

use baseq3_rules::TeamSound;

use crate::modes::RoundClock;
use crate::prelude::*;

/// Milliseconds from one announcement to the next.
const PAUSE: i32 = 750;
const LONGEST_QUEUE: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Announcer {
    queue: VecDeque<Sound>,
    spoke: Moment,
    /// The warnings that applied in the last frame.
    warnings: [Sound; 3],
}

impl Announcer {
    pub fn say(&mut self, sound: Sound) {
        if sound != Sound::NONE && self.queue.len() < LONGEST_QUEUE {
            self.queue.push_back(sound);
        }
    }
}

impl Cgame {
    /// Has the announcer play a sound once it has said what it is saying.
    pub fn have_announced(&mut self, sound: Sound) {
        self.announcer.say(sound);
    }

    pub(crate) fn announce(&mut self) {
        let warnings = [self.countdown(), self.time_warning(), self.frag_warning()].map(Option::unwrap_or_default);
        for (now, before) in warnings.into_iter().zip(std::mem::replace(&mut self.announcer.warnings, warnings)) {
            if now != before {
                self.announcer.say(now);
            }
        }
        if !self.announcer.spoke.within(self.time, PAUSE)
            && let Some(sound) = self.announcer.queue.pop_front()
        {
            sound.play_local(Channel::Announcer);
            self.announcer.spoke = self.now();
        }
    }

    /// The whole seconds until play starts, rounded up.
    pub(crate) fn seconds_of_warmup(&self) -> Option<i32> {
        (self.level.warmup > 0).then(|| self.level.warmup.saturating_sub(self.time).max(0) / 1000 + 1)
    }

    fn countdown(&self) -> Option<Sound> {
        let seconds = match (self.seconds_of_warmup(), self.round_clock(), self.dominating()) {
            (Some(seconds), ..) | (_, _, Some((_, seconds))) => seconds.into(),
            (_, Some(RoundClock::StartsIn(seconds)), _) => seconds,
            _ => return None,
        };
        self.media.sounds.count.get(usize::try_from(seconds - 1).ok()?).copied()
    }

    fn time_warning(&self) -> Option<Sound> {
        let level = &self.level;
        let sounds = &self.media.sounds;
        if level.time_limit <= 0 || level.warmup != 0 || level.decided {
            return None;
        }
        match i64::from(level.time_limit) * 60 - (i64::from(self.time) - i64::from(level.started_at)) / 1000 {
            -4..=-2 => Some(sounds.sudden_death),
            58..=60 if level.time_limit > 1 => Some(sounds.one_minute),
            298..=300 if level.time_limit > 5 => Some(sounds.five_minutes),
            _ => None,
        }
    }

    fn frag_warning(&self) -> Option<Sound> {
        let level = &self.level;
        let best = level.scores[0].max(level.scores[1]);
        let applies = level.score_limit > 0 && best > 0 && !level.game_type.has_bases() && level.warmup == 0;
        if !applies {
            return None;
        }
        self.media.sounds.frags_left.get((level.score_limit - best - 1) as usize).copied()
    }

    pub(crate) fn announce_team_news(&mut self, news: TeamSound) {
        let sounds = &self.media.sounds;
        let own = self.player.team();
        let for_team = |team, [ours, theirs]: [Sound; 2]| if own == team { ours } else { theirs };
        let taken_by = |team| match self.player.carried_flag() {
            Some(_) => [for_team(team, sounds.flag_taken), sounds.you_have_flag],
            None if self.level.game_type == GameType::OneFlag => {
                [sounds.flag_taken, sounds.has_one_flag].map(|pair| for_team(team, pair))
            }
            None => [sounds.flag_taken, sounds.has_flag].map(|pair| for_team(team, pair)),
        };
        let [signal, words] = match news {
            TeamSound::RedCapture => [for_team(Team::Red, sounds.flag_captured), Sound::NONE],
            TeamSound::BlueCapture => [for_team(Team::Blue, sounds.flag_captured), Sound::NONE],
            TeamSound::RedReturn => [for_team(Team::Blue, sounds.flag_returned), sounds.blue_flag_returned],
            TeamSound::BlueReturn => [for_team(Team::Red, sounds.flag_returned), sounds.red_flag_returned],
            TeamSound::RedTaken => taken_by(Team::Blue),
            TeamSound::BlueTaken => taken_by(Team::Red),
            TeamSound::RedObeliskAttacked => [Sound::NONE, for_team(Team::Red, [sounds.base_attacked, Sound::NONE])],
            TeamSound::BlueObeliskAttacked => [Sound::NONE, for_team(Team::Blue, [sounds.base_attacked, Sound::NONE])],
            TeamSound::RedScored => [Sound::NONE, sounds.red_scores],
            TeamSound::BlueScored => [Sound::NONE, sounds.blue_scores],
            TeamSound::RedTookLead => [Sound::NONE, sounds.red_leads],
            TeamSound::BlueTookLead => [Sound::NONE, sounds.blue_leads],
            TeamSound::TeamsAreTied => [Sound::NONE, sounds.teams_tied],
            TeamSound::Kamikaze => [self.media.arena().distant_kamikaze, Sound::NONE],
        };
        signal.play_local(Channel::LocalSound);
        self.announcer.say(words);
    }
}
