//! What the configstrings say.

use baseq3_rules::things::ThingNum;
use baseq3_rules::{DmFlags, Physics, Weapons};
use fragbox_guest::cgame::sound;
use fragbox_guest::{Info, MAX_CLIENTS, MAX_CONFIGSTRINGS};

use crate::media;
use crate::modes::Switches;
use crate::prelude::*;

/// The server's rules and the state of its match.
#[doc(alias = "cgs_t")]
#[derive(Default)]
pub struct Level {
    /// Which game the server runs.
    pub dialect: Dialect,
    /// The mode. One that is unknown reads as a free-for-all.
    pub game_type: GameType,
    /// The whole serverinfo.
    pub info: Info,
    /// The cvar `dmflags`.
    pub dm_flags: DmFlags,
    /// How players move, as the game's rules have it.
    pub physics: Physics,
    /// What each weapon does, likewise.
    pub weapons: Weapons,
    /// The frags or captures that end the match; 0 for no limit.
    pub score_limit: i32,
    /// In minutes; 0 for no limit.
    pub time_limit: i32,
    /// The level time at which the match began.
    pub started_at: i32,
    /// 0 in play, -1 while waiting for players, or the time at which play starts.
    pub warmup: i32,
    /// Those of red and blue, or of the first two places.
    pub scores: [i32; 2],
    /// Whether the match is decided.
    pub decided: bool,
    pub(crate) flag_status: String,
    pub(crate) moves: MoveRules,
    pub(crate) switches: Switches,
    /// Milliseconds by which missiles are drawn ahead.
    pub(crate) missile_lead: i32,
    /// Everybody's vote, then red's and blue's.
    pub(crate) votes: [Vote; 3],
    models: Vec<Option<Model>>,
    sounds: Vec<LevelSound>,
}

#[derive(Default)]
pub(crate) struct MoveRules {
    pub fixed_step: Option<i32>,
    pub float_velocity: bool,
    pub synchronous: bool,
}

#[derive(Default)]
pub(crate) struct Vote {
    pub called: Moment,
    pub text: String,
    pub yes: i32,
    pub no: i32,
}

#[derive(Clone)]
pub(crate) enum LevelSound {
    Fixed(Sound),
    /// Each player's model has its own.
    Voice(String),
}

/// The number that `text` is; 0 if it is none.
pub(crate) fn integer(text: &str) -> i32 {
    text.trim().parse::<f64>().map_or(0, |number| number as i32)
}

fn number_in(index: usize) -> i32 {
    integer(&server::configstring(index))
}

/// OpenArena's game lets missiles hit players where they were a frame ago.
fn missile_lead(dialect: Dialect, frame_rate: i32) -> i32 {
    if dialect == Dialect::Baseoa && frame_rate > 0 { 1000 / frame_rate } else { 0 }
}

impl Level {
    /// Reads all but the models and sounds.
    pub(crate) fn read_rules(&mut self) {
        let version = server::configstring(cs::GAME_VERSION);
        self.dialect = Dialect::ALL.into_iter().find(|dialect| dialect.game_version() == version).unwrap_or_default();
        self.info = Info::parse(&server::configstring(cs::SERVERINFO));
        let rule = |key| integer(self.info.value(key));
        self.game_type = GameType::from_raw(rule("g_gametype")).unwrap_or_default();
        self.dm_flags = DmFlags::from_bits_retain(rule("dmflags"));
        self.score_limit = rule(if self.game_type.has_bases() { "capturelimit" } else { "fraglimit" });
        self.time_limit = rule("timelimit");
        self.physics = Physics::from_text(&server::configstring(cs::PHYSICS));
        self.weapons = Weapons::from_text(&server::configstring(cs::WEAPONS), self.game_type);

        let system = Info::parse(&server::configstring(cs::SYSTEMINFO));
        let is_on = |key| integer(system.value(key)) != 0;
        self.moves = MoveRules {
            fixed_step: is_on("pmove_fixed").then(|| integer(system.value("pmove_msec")).clamp(8, 33)),
            float_velocity: system.get("pmove_float").is_none() || is_on("pmove_float"),
            synchronous: is_on("g_synchronousClients"),
        };
        self.switches = Switches::read(&self.info);
        self.missile_lead = missile_lead(self.dialect, integer(system.value("sv_fps")));
        self.read_match();
    }

    fn read_match(&mut self) {
        self.started_at = number_in(cs::LEVEL_START_TIME);
        self.warmup = number_in(cs::WARMUP);
        self.scores = [cs::SCORES1, cs::SCORES2].map(number_in);
        self.decided = number_in(cs::INTERMISSION) != 0;
        self.flag_status = server::configstring(cs::FLAG_STATUS);
        let team_vote = [cs::TEAM_VOTE_TIME, cs::TEAM_VOTE_STRING, cs::TEAM_VOTE_YES, cs::TEAM_VOTE_NO];
        let slots =
            [[cs::VOTE_TIME, cs::VOTE_STRING, cs::VOTE_YES, cs::VOTE_NO], team_vote, team_vote.map(|red| red + 1)];
        self.votes = slots.map(|[time, text, yes, no]| Vote {
            called: Some(number_in(time)).filter(|&time| time != 0).map(Moment::at).unwrap_or_default(),
            text: server::configstring(text),
            yes: number_in(yes),
            no: number_in(no),
        });
    }

    pub(crate) fn load_resources(&mut self) {
        self.models = (cs::MODELS..cs::MODELS + cs::MAX_MODELS).map(load_model).collect();
        self.sounds = (cs::SOUNDS..cs::SOUNDS + cs::MAX_SOUNDS).map(load_sound).collect();
    }

    /// The model that an entity's `model_index` stands for; `None` if the server has not named one.
    pub fn model(&self, index: i32) -> Option<Model> {
        *self.models.get(index as usize)?
    }

    pub(crate) fn sound(&self, index: i32) -> Option<&LevelSound> {
        self.sounds.get(index as usize)
    }
}

fn load_model(index: usize) -> Option<Model> {
    Some(server::configstring(index)).filter(|path| !path.is_empty()).map(|path| Model::load(&path))
}

fn load_sound(index: usize) -> LevelSound {
    let path = server::configstring(index);
    match path.strip_prefix('*') {
        Some(name) => LevelSound::Voice(name.trim_end_matches(".wav").to_owned()),
        None => LevelSound::Fixed(media::sound_file(&path)),
    }
}

pub(crate) fn start_music() {
    let music = server::configstring(cs::MUSIC);
    let mut tracks = music.split_whitespace().map(|track| track.trim_matches('"'));
    sound::play_music(tracks.next().unwrap_or_default(), tracks.next().unwrap_or_default());
}

pub(crate) fn remap_shaders() {
    for remap in server::configstring(cs::SHADER_STATE).split('@') {
        if let Some((old, (new, offset))) =
            remap.split_once('=').and_then(|(old, rest)| Some((old, rest.split_once(':')?)))
        {
            Shader::remap(old, new, offset.trim().parse().unwrap_or_default());
        }
    }
}

impl Cgame {
    /// Tells a mod all that it has missed.
    pub(crate) fn brief_mod(&mut self, hooks: &mut dyn Mod) {
        hooks.update_cvars();
        hooks.loaded(self);
        for index in 0..MAX_CONFIGSTRINGS {
            let text = server::configstring(index);
            if !text.is_empty() {
                hooks.configstring(self, index, &text);
            }
        }
    }

    #[doc(alias = "CG_ConfigStringModified")]
    pub(crate) fn configstring_changed(&mut self, index: usize, hooks: &mut dyn Mod) {
        if index >= MAX_CONFIGSTRINGS {
            return;
        }
        let slot = |first: usize, count: usize| index.checked_sub(first).filter(|&slot| slot < count);
        if let Some(slot) = slot(cs::MODELS, cs::MAX_MODELS) {
            self.level.models[slot] = load_model(index);
            self.scenery.place_waiting(&self.level);
        } else if let Some(slot) = slot(cs::SOUNDS, cs::MAX_SOUNDS) {
            self.level.sounds[slot] = load_sound(index);
        } else if let Some(client) = slot(cs::PLAYERS, MAX_CLIENTS).and_then(|slot| ClientNum::new(slot as i32)) {
            self.read_profile(client, self.settings.defer_players.get());
        } else if let Some(thing) = ThingNum::all().find(|thing| thing.configstring() == index) {
            self.things.read(thing);
        }
        match index {
            cs::SERVERINFO | cs::SYSTEMINFO | cs::GAME_VERSION | cs::PHYSICS | cs::WEAPONS => self.level.read_rules(),
            cs::COMMANDS => crate::commands::offer_games_commands(),
            cs::MUSIC => start_music(),
            cs::SHADER_STATE => remap_shaders(),
            cs::WARMUP..=cs::FLAG_STATUS => self.match_changed(index),
            _ => {}
        }
        hooks.configstring(self, index, &server::configstring(index));
    }

    fn match_changed(&mut self, index: usize) {
        let was_counting = self.level.warmup > 0;
        self.level.read_match();
        if matches!(index, cs::SCORES1 | cs::SCORES2) {
            self.modes.rounds.scores = None;
        }
        if self.level.warmup > 0 && !was_counting {
            self.announcer.say(self.media.sounds.prepare);
        }
        if index == cs::VOTE_TIME && number_in(index) != 0 {
            self.media.sounds.talk.play_local(Channel::LocalSound);
        }
    }
}
