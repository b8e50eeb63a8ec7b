//! A level's start, its frames and its end.

use baseq3_rules::{Rng, cs};
use fragbox_guest::{LevelStart, configstring, console};

use crate::prelude::*;
use crate::saved::SavedMod;
use crate::{bots, settings, team_arena};

impl Game {
    pub(crate) fn start(start: LevelStart, running: Box<dyn SavedMod>) -> Self {
        let (dialect, game_type) = settings::chosen_mode().unwrap_or_else(|reason| console::error(&reason));
        let mut game = Self {
            dialect,
            game_type,
            time: start.time,
            previous_time: start.time,
            start_time: start.time,
            rng: Rng::new(start.seed as u64),
            ..Self::default()
        };
        game.hooks.running = Some(running);
        game.register_settings();
        game.open_log();
        configstring::set(cs::GAME_VERSION, dialect.game_version());
        configstring::set(cs::LEVEL_START_TIME, &start.time.to_string());
        configstring::set(cs::MOTD, &crate::text::plain(game.settings.motd.get()));
        configstring::set(cs::INTERMISSION, "");
        game.clear_votes();
        game.start_warmup_if_wanted();

        game.resources.frying_sound = game.sound_index("sound/player/fry.wav");
        game.reserve_corpses();
        game.preload_item(Item::Gauntlet);
        game.preload_item(Item::Machinegun);
        game.spawn_map().unwrap_or_else(|reason| console::error(&reason));
        game.start_flags();
        team_arena::level_started(&mut game);
        bots::level_started(&mut game);
        game.tell_mod(|running, game| running.level_started(game));
        game
    }

    pub(crate) fn run_frame(&mut self, time: i32) {
        self.previous_time = std::mem::replace(&mut self.time, time);
        self.update_settings();
        self.run_entities();
        team_arena::frame(self);
        self.tell_mod(|running, game| running.frame(game));
        for client in self.clients.in_game() {
            self.end_frame(client);
        }
        self.update_followers();
        self.run_phase();
        self.send_team_overlays();
        self.run_votes();
        if self.settings.list_entities.get() {
            self.list_entities();
            self.settings.list_entities.set(0);
        }
    }

    pub(crate) fn swapped_in(&mut self, previous: Previous) {
        self.review_items();
        self.tell_mod(move |running, game| running.swapped_in(game, previous));
    }

    pub(crate) fn shut_down(&mut self) {
        self.tell_mod(|running, game| running.level_ending(game));
        self.close_log();
        self.store_sessions();
    }
}
