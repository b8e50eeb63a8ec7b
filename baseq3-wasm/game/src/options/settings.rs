//! The options' cvars.

use fragbox_guest::cvars;

cvars! {
    /// Those of both dialects.
    pub(crate) struct Options {
        /// 1 for a railgun that always kills, and nothing else; 2 adds the gauntlet.
        instant_gib: i32 = ("g_instantgib", "0", LATCH),
        /// Whether there are only rocket launchers.
        rockets: bool = ("g_rockets", "0", LATCH),
        /// The share of the health taken from an enemy that the attacker gains.
        vampire: f32 = ("g_vampire", "0.0"),
        /// The most health that this leads to.
        vampire_limit: i32 = ("g_vampire_max_health", "500"),
        /// The health that comes back in each second, up to the maximum.
        regeneration: i32 = ("g_regen", "0"),
        /// The percent less damage that an attacker does for each point of a lead over 5.
        catch_up: i32 = ("g_catchup", "0", ARCHIVE),
        /// What all damage is multiplied by; 0 for 1.
        damage_factor: f32 = ("g_damageModifier", "0"),
        /// What a map's gravity is multiplied by.
        gravity_factor: f32 = ("g_gravityModifier", "1"),
        /// The seconds between the waves in which the dead may respawn; 0 for no waves.
        wave_seconds: i32 = ("g_respawntime", "0", ARCHIVE),
        /// Whether shots that hit at once find the players where their shooter saw them.
        compensates_lag: bool = ("g_delagHitscan", "0", ARCHIVE),
        /// Whether lightning is then compensated by 50 ms less.
        lightning_lags: bool = ("g_lagLightning", "1", ARCHIVE),
        /// Whether the scoreboard's ping is how far behind a player's view is.
        true_ping: bool = ("g_truePing", "0", ARCHIVE),
    }
}

cvars! {
    /// Those that only baseoa has. In baseq3 they all read as zero, or as empty.
    pub(crate) struct Policies {
        /// Replaces each map's music, unless it is empty or `none`.
        music: String = ("g_music", ""),
        /// The greeting.
        greeting_file: String = ("g_motdfile", "motd.cfg"),
        /// The maps that may be voted for. With no such file, all may.
        vote_maps_file: String = ("g_votemapsfile", "votemaps.cfg"),
        /// The operator's own votes.
        custom_votes_file: String = ("g_votecustomfile", "votecustom.cfg"),
        /// What is said of sprees and multikills.
        sprees_file: String = ("g_sprees", "sprees.dat"),
        /// The kills or deaths from one level of a spree to the next.
        spree_step: i32 = ("g_spreeDiv", "5"),
        /// Whether multikills are announced, in the place of the excellent medal.
        multikills: bool = ("g_altExcellent", "0", SERVERINFO),
        /// Whether the next map is drawn from a pool.
        draws_next_map: bool = ("g_autonextmap", "0", ARCHIVE),
        /// The file of each game type's pool.
        map_pools: String = (
            "g_mappools",
            "0\\maps_dm.cfg\\1\\maps_tourney.cfg\\3\\maps_tdm.cfg\\4\\maps_ctf.cfg\\5\\maps_oneflag.cfg\\\
             6\\maps_obelisk.cfg\\7\\maps_harvester.cfg\\8\\maps_elimination.cfg\\9\\maps_ctf.cfg\\\
             10\\maps_lms.cfg\\11\\maps_dd.cfg\\12\\maps_dom.cfg\\",
            ARCHIVE
        ),
        /// The seconds from one change of name to the next.
        rename_seconds: i32 = ("g_minNameChangePeriod", "10"),
        /// The changes of name on one level; 0 for any number.
        max_renames: i32 = ("g_maxNameChanges", "50"),
        /// Talking sooner than this many milliseconds after the last time is a demerit of the difference; 0 for none.
        flood_interval: i32 = ("g_floodMinTime", "2000", ARCHIVE),
        /// With more demerits than this a player is not heard.
        max_demerits: i32 = ("g_floodMaxDemerits", "5000", ARCHIVE),
    }
}
