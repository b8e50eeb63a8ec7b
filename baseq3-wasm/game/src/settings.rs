//! The cvars.

use fragbox_guest::{Cvar, client, clock, cvar, cvars};

use crate::level::StartError;
use crate::prelude::*;

cvars! {
    /// The cvars of both dialects.
    pub struct Settings {
        /// See [`DmFlags`](baseq3_rules::DmFlags).
        dm_flags: i32 = ("dmflags", "0", SERVERINFO | ARCHIVE),
        /// The score that wins a game without bases; 0 for none.
        frag_limit: i32 = ("fraglimit", "20", SERVERINFO | ARCHIVE | NO_RESTART),
        /// In minutes; 0 for none.
        time_limit: i32 = ("timelimit", "0", SERVERINFO | ARCHIVE | NO_RESTART),
        /// The score that wins a game with bases; 0 for none.
        capture_limit: i32 = ("capturelimit", "8", SERVERINFO | ARCHIVE | NO_RESTART),
        /// How many may play, the rest having to watch; 0 for all.
        max_players: i32 = ("g_maxGameClients", "0", SERVERINFO | LATCH | ARCHIVE),
        /// Whether team-mates hurt each other.
        friendly_fire: bool = ("g_friendlyFire", "0", ARCHIVE),
        /// Whether newcomers to a team game are put on a team.
        auto_join: bool = ("g_teamAutoJoin", "0", ARCHIVE),
        /// Whether a team that is two players ahead takes no more.
        force_balance: bool = ("g_teamForceBalance", "0", ARCHIVE),
        /// Whether a level starts with a warm-up. A tournament always has one.
        do_warmup: bool = ("g_doWarmup", "0", ARCHIVE),
        /// Its length, in seconds.
        warmup: i32 = ("g_warmup", "20", ARCHIVE),
        /// Tells the next level that the warm-up is over.
        restarted: bool = ("g_restarted", "0", ROM),
        /// What a client must give to join; empty or `none` for nothing.
        password: String = ("g_password", "", USERINFO),
        /// Tells server browsers that there is one.
        needs_password: bool = ("g_needpass", "0", SERVERINFO | ROM),
        /// Whether `g_banIPs` lists those kept out, and not the only ones let in.
        filter_bans: bool = ("g_filterBan", "1", ARCHIVE),
        /// Whether players may call votes.
        allow_vote: bool = ("g_allowVote", "1", ARCHIVE),
        /// Shown while a client loads.
        motd: String = ("g_motd", ""),
        /// The log's file; empty for none.
        log_file: String = ("g_log", "games.log", ARCHIVE),
        /// Whether the log's lines go to the console too.
        log_echo: bool = ("g_logEcho", "1"),
        /// The running speed.
        speed: i32 = ("g_speed", "320"),
        /// Each map sets it.
        gravity: f32 = ("g_gravity", "800"),
        /// How hard damage pushes.
        knockback: f32 = ("g_knockback", "1000"),
        /// What the quad multiplies damage by.
        quad_factor: f32 = ("g_quadfactor", "3"),
        /// Seconds until a weapon is back.
        weapon_respawn: i32 = ("g_weaponrespawn", "5"),
        /// The same in team deathmatch.
        team_weapon_respawn: i32 = ("g_weaponTeamRespawn", "30"),
        /// Seconds after which the dead respawn unasked; 0 for never.
        force_respawn: i32 = ("g_forcerespawn", "20"),
        /// Seconds after which an idle player is dropped; 0 for never.
        inactivity: i32 = ("g_inactivity", "0"),
        /// Whether bodies can burst.
        blood: bool = ("com_blood", "1"),
        /// Whether clients may extrapolate other players.
        smooth_clients: bool = ("g_smoothClients", "1"),
        /// Whether players move once a frame, without prediction.
        synchronous: bool = ("g_synchronousClients", "0", SYSTEMINFO),
        /// Whether moves are cut into steps of one length.
        fixed_moves: bool = ("pmove_fixed", "0", SYSTEMINFO),
        /// That length, from 8 to 33 ms.
        move_msec: i32 = ("pmove_msec", "8", SYSTEMINFO),
        /// How far in front of the view the podium stands.
        podium_distance: i32 = ("g_podiumDist", "80"),
        /// How far below it.
        podium_drop: i32 = ("g_podiumDrop", "70"),
        /// Lists the entities once.
        list_entities: bool = ("g_listEntity", "0"),
    }
}

cvars! {
    /// The cvars that only baseoa has.
    pub struct OpenArenaSettings {
        /// Whether velocities keep their fractions.
        float_moves: bool = ("pmove_float", "1", SYSTEMINFO | ARCHIVE),
        /// Milliseconds after spawning in which weapons do no harm.
        spawn_protection: i32 = ("g_spawnprotect", "500", ARCHIVE),
        /// Whether knocking somebody to their death is a frag.
        award_pushing: bool = ("g_awardpushing", "1", ARCHIVE),
        /// How many votes a player may call on one level.
        max_votes: i32 = ("g_maxVotes", "3", ARCHIVE),
        /// The votes that may be called, between slashes; `*` for all.
        vote_names: String = (
            "g_voteNames",
            "/map_restart/nextmap/map/g_gametype/kick/clientkick/g_doWarmup/timelimit/fraglimit/shuffle/",
            ARCHIVE
        ),
        /// The same, as the client's menu reads it.
        vote_flags: i32 = ("voteflags", "767", SERVERINFO),
        /// The game types that may be voted for, between slashes; `*` for all.
        vote_game_types: String = ("g_voteGametypes", "/0/1/3/4/5/6/7/8/9/10/11/12/", SERVERINFO | ARCHIVE),
        /// The least time limit that may be voted for.
        vote_min_time: i32 = ("g_voteMinTimelimit", "0", SERVERINFO | ARCHIVE),
        /// The greatest; 0 for any.
        vote_max_time: i32 = ("g_voteMaxTimelimit", "1000", SERVERINFO | ARCHIVE),
        /// The least frag limit that may be voted for.
        vote_min_frags: i32 = ("g_voteMinFraglimit", "0", SERVERINFO | ARCHIVE),
        /// The greatest; 0 for any.
        vote_max_frags: i32 = ("g_voteMaxFraglimit", "0", SERVERINFO | ARCHIVE),
    }
}

/// The cvars whose changes the players are told of.
const ANNOUNCED: &[&str] = &[
    "dmflags",
    "fraglimit",
    "timelimit",
    "capturelimit",
    "g_friendlyFire",
    "g_doWarmup",
    "g_warmup",
    "g_speed",
    "g_gravity",
    "g_knockback",
    "g_quadfactor",
    "g_weaponrespawn",
    "g_weaponTeamRespawn",
    "g_forcerespawn",
    "g_inactivity",
    "g_vampire",
    "g_vampire_max_health",
    "g_regen",
    "g_catchup",
    "g_damageModifier",
    "g_gravityModifier",
    "g_respawntime",
    "g_delagHitscan",
    "g_truePing",
    "g_lagLightning",
];

/// Registers a cvar of which the game keeps no copy, and gives its value.
pub(crate) fn declare(name: &str, default: &str, flags: CvarFlags) -> String {
    Cvar::<String>::register(name, default, flags).text().to_owned()
}

/// Puts a fact into the serverinfo.
fn publish(name: &str, value: &str) {
    declare(name, value, CvarFlags::SERVERINFO | CvarFlags::ROM);
    cvar::set(name, value);
}

/// The dialect and the game type that the cvars ask for.
pub(crate) fn chosen_mode() -> Result<(Dialect, GameType), StartError> {
    let dialect = match cvar::text("g_dialect").as_str() {
        "" => Dialect::default(),
        name => Dialect::from_name(name).ok_or_else(|| StartError::UnknownDialect(name.to_owned()))?,
    };
    let number = Cvar::<i32>::register("g_gametype", "0", CvarFlags::SERVERINFO | CvarFlags::LATCH).get();
    let game_type = GameType::from_raw(number).filter(|game_type| game_type.exists_in(dialect));
    game_type.map(|game_type| (dialect, game_type)).ok_or(StartError::UnknownGameType { number, dialect })
}

/// What players call a value of `g_gametype`.
pub(crate) fn game_type_name(number: i32) -> &'static str {
    const NAMES: [&str; 13] = [
        "Free For All",
        "Tournament",
        "Single Player",
        "Team Deathmatch",
        "Capture the Flag",
        "One Flag CTF",
        "Overload",
        "Harvester",
        "Elimination",
        "CTF Elimination",
        "Last Man Standing",
        "Double Domination",
        "Domination",
    ];
    NAMES.get(number as usize).unwrap_or(&"unknown")
}

impl Game {
    pub(crate) fn register_settings(&mut self) {
        publish("gamename", self.dialect.name());
        declare("g_banIPs", "", CvarFlags::ARCHIVE);
        declare("pmove_msec", &self.dialect.default_move_msec().to_string(), CvarFlags::SYSTEMINFO);
        if self.is_openarena() {
            publish_for_openarena();
        }
        self.update_settings();
    }

    /// Fetches the cvars, and keeps those that follow from others in step.
    pub(crate) fn update_settings(&mut self) {
        for (name, value) in self.settings.update().into_iter().chain(self.options.update()) {
            if ANNOUNCED.contains(&name) {
                client::broadcast(&crate::messages::print_command(&format!("Server: {name} changed to {value}")));
            }
        }
        self.update_elimination_settings();
        let needs_password = self.password().is_some();
        keep_at(&mut self.settings.needs_password, needs_password.into());
        let move_msec = self.settings.move_msec.get().clamp(8, 33);
        keep_at(&mut self.settings.move_msec, move_msec);
        if self.is_openarena() {
            self.openarena.update();
            self.policies.update();
            self.team_arena.settings.update();
            let vote_flags = self.vote_menu_flags();
            keep_at(&mut self.openarena.vote_flags, vote_flags);
        }
    }

    pub(crate) fn password(&self) -> Option<&str> {
        Some(self.settings.password.get()).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case("none"))
    }
}

fn keep_at<T>(cvar: &mut Cvar<T>, value: i32) {
    if cvar.text().parse() != Ok(value) {
        cvar.set(value);
    }
}

/// OpenArena's client, and the tools that read its logs, look for these in the serverinfo.
fn publish_for_openarena() {
    let keys = [
        ("g_allowVote", "1"),
        ("g_doWarmup", "0"),
        ("g_instantgib", "0"),
        ("g_rockets", "0"),
        ("g_delagHitscan", "0"),
        ("g_enableDust", "0"),
        ("g_enableBreath", "0"),
        ("videoflags", "7"),
    ];
    for (name, default) in keys {
        declare(name, default, CvarFlags::SERVERINFO);
    }
    declare("sv_fps", "20", CvarFlags::SYSTEMINFO);
    let (_, now) = clock::now();
    let date = format!("{}-{:02}-{:02}", now.year + 1900, now.month + 1, now.day);
    publish("g_timestamp", &format!("{date} {:02}:{:02}:{:02}", now.hour, now.minute, now.second));
}
