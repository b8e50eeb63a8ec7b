//! A level's start, its frames and its end.

use std::fmt::{self, Display};

use baseq3_rules::Rng;
use baseq3_service::SERVICE;
use fragbox_guest::endpoint::Answer;
use fragbox_guest::{LevelStart, configstring, console};

use crate::prelude::*;
use crate::saved::{Entry, ModStates};
use crate::{bots, settings, team_arena};

/// Why a level cannot be played.
pub(crate) enum StartError {
    UnknownDialect(String),
    UnknownGameType {
        number: i32,
        dialect: Dialect,
    },
    /// Holds the SDK's account of what is wrong with the map's entity text.
    BadEntityText(String),
    NoWorldspawn,
}

impl Display for StartError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownDialect(name) => write!(out, "g_dialect is \"{name}\", but must be baseq3 or baseoa"),
            &Self::UnknownGameType { number, dialect } => {
                let last = GameType::ALL.iter().filter(|game_type| game_type.exists_in(dialect)).count() - 1;
                let name = settings::game_type_name(number);
                let dialect = dialect.name();
                write!(out, "g_gametype {number} ({name}) is not built: the {dialect} dialect plays 0 to {last}")
            }
            Self::BadEntityText(why) => out.write_str(why),
            Self::NoWorldspawn => out.write_str("the map's first entity is not worldspawn"),
        }
    }
}

impl Game {
    #[doc(alias = "G_InitGame")]
    pub(crate) fn start(start: LevelStart, mods: Vec<Entry>) -> Self {
        let (dialect, game_type) =
            settings::chosen_mode().unwrap_or_else(|error| console::decline_level(&error.to_string()));
        let mut game = Self {
            dialect,
            game_type,
            time: start.time,
            previous_time: start.time,
            start_time: start.time,
            rng: Rng::new(start.seed as u64),
            ..Self::default()
        };
        game.add_mods(mods, &mut ModStates::new()).unwrap_or_else(|error| console::error(&error.to_string()));
        SERVICE.offer();
        game.subscriptions = SERVICE.subscriptions();
        let arrivals = game.update_roster();
        for setting in game.hooks.free().flat_map(|(_, running)| running.settings()) {
            setting.register();
        }
        game.update_rules();
        game.adopt_game_type();
        game.register_settings();
        // The rules start from the game type and the cvars, which have only now been settled.
        game.update_rules();
        game.publish_tables();
        game.announce_commands();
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
        game.spawn_map().unwrap_or_else(|error| console::error(&error.to_string()));
        game.start_flags();
        game.start_elimination();
        game.start_domination();
        team_arena::level_started(&mut game);
        bots::level_started(&mut game);
        game.tell_mods(|running, game| running.level_started(game));
        for id in arrivals {
            game.start_mod(id);
        }
        game
    }

    #[doc(alias = "G_RunFrame")]
    pub(crate) fn run_frame(&mut self, server_time: i32) {
        let elapsed = server_time - self.server_time();
        self.update_settings();
        self.follow_plugins();
        self.update_rules();
        if self.is_paused() {
            return self.run_paused_frame(elapsed);
        }
        self.previous_time = self.time;
        self.time += elapsed;
        self.run_entities();
        team_arena::frame(self);
        self.run_timers();
        self.tell_mods(|running, game| running.frame(game));
        self.run_domination();
        self.run_round();
        self.update_sitting_out();
        self.publish_round();
        for client in self.clients.in_game() {
            self.end_frame(client);
        }
        self.update_followers();
        self.run_phase();
        self.send_team_overlays();
        self.update_banners(elapsed);
        self.run_votes();
        if self.settings.list_entities.get() {
            self.list_entities();
            self.settings.list_entities.set(0);
        }
    }

    pub(crate) fn run_bot_frame(&mut self, server_time: i32) {
        if !self.is_paused() {
            bots::frame(self, self.to_game_time(server_time));
        }
    }

    pub(crate) fn take_answer(&mut self, answer: Answer) {
        self.tell_mods(move |running, game| running.answered(game, &answer));
    }

    pub(crate) fn swapped_in(&mut self) {
        // No plugin is called during a swap, so the next frame is the one to find their subscriptions.
        SERVICE.offer();
        let arrivals = self.update_roster();
        for setting in self.hooks.free().flat_map(|(_, running)| running.settings()) {
            setting.register_late();
        }
        self.update_rules();
        self.publish_tables();
        if self.rules.game_type != self.game_type {
            log!("The mod plays {:?} from the next map on.", self.rules.game_type);
        }
        self.announce_commands();
        self.review_items();
        self.offer_spares();
        for &id in arrivals.iter() {
            self.start_mod(id);
        }
        self.tell_mods(move |running, game| {
            let is_new = arrivals.contains(&game.hooks.acting());
            running.swapped_in(game, if is_new { Previous::OtherMod } else { Previous::SameMod });
        });
    }

    #[doc(alias = "G_ShutdownGame")]
    pub(crate) fn shut_down(&mut self) {
        self.tell_mods(|running, game| running.level_ending(game));
        self.close_log();
        self.store_sessions();
    }
}
