//! The indexes of configstrings, which are the same in both dialects.

/// The serverinfo. The host writes it.
pub const SERVERINFO: usize = 0;
/// The systeminfo. The host writes it.
pub const SYSTEMINFO: usize = 1;
/// The map's music.
pub const MUSIC: usize = 2;
/// The map's title.
pub const MESSAGE: usize = 3;
/// The message of the day.
pub const MOTD: usize = 4;
/// Empty for none, -1 while waiting for players, or the time at which play starts.
pub const WARMUP: usize = 5;
/// Red's score, or that of the first place.
pub const SCORES1: usize = 6;
/// Blue's score, or that of the second place.
pub const SCORES2: usize = 7;
/// When the vote began; empty for none.
pub const VOTE_TIME: usize = 8;
/// What is voted on.
pub const VOTE_STRING: usize = 9;
/// The votes for.
pub const VOTE_YES: usize = 10;
/// The votes against.
pub const VOTE_NO: usize = 11;
/// When red's vote began. In each of these four, blue's follows red's.
pub const TEAM_VOTE_TIME: usize = 12;
/// What red votes on.
pub const TEAM_VOTE_STRING: usize = 14;
/// Red's votes for.
pub const TEAM_VOTE_YES: usize = 16;
/// Red's votes against.
pub const TEAM_VOTE_NO: usize = 18;
/// [`Dialect::game_version`](crate::Dialect::game_version).
pub const GAME_VERSION: usize = 20;
/// When the level began.
pub const LEVEL_START_TIME: usize = 21;
/// `1` once the game is decided.
pub const INTERMISSION: usize = 22;
/// A digit for each flag.
pub const FLAG_STATUS: usize = 23;
/// Replaced shaders, each as `old=new:seconds@`.
pub const SHADER_STATE: usize = 24;
/// `0` or `1` for each item: whether to load it.
pub const ITEMS: usize = 27;
/// The first of [`MAX_MODELS`], of which 0 is unused.
pub const MODELS: usize = 32;
/// The first of [`MAX_SOUNDS`], of which 0 is unused.
pub const SOUNDS: usize = 288;
/// The first of one for each client.
pub const PLAYERS: usize = 544;
/// The first of [`MAX_LOCATIONS`].
pub const LOCATIONS: usize = 608;
/// The names of the commands that the mods offer to players, between spaces. Stock clients read nothing from here on.
pub const COMMANDS: usize = 735;
/// How the [`Physics`](crate::Physics) differ from Quake III's.
pub const PHYSICS: usize = 736;
/// The same for the [`Weapons`](crate::Weapons).
pub const WEAPONS: usize = 737;
/// The first of one for each of the mods' [new things](crate::things), which reach up to [`FIRST_FREE`].
pub const THINGS: usize = 738;
/// From here to the last, 1023, they are free for a mod's game to tell its cgame things.
pub const FIRST_FREE: usize = 768;
/// Slots for models.
pub const MAX_MODELS: usize = 256;
/// Slots for sounds.
pub const MAX_SOUNDS: usize = 256;
/// Slots for the names of places.
pub const MAX_LOCATIONS: usize = 64;

/// A player's configstring that has this key is a breed of monsters', in a slot that no player has.
pub const MONSTER_KEY: &str = "monster";

/// The score of a place that nobody holds.
pub const NO_SCORE: i32 = -9999;
