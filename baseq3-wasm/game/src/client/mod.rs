//! The people and bots on the server.
//!
//! A client has three parts: its [`Client`], which only the game sees; its player state, `game.tables[client]`, which
//! it is sent; and its entity, which the others are.

mod connect;
mod departed;
mod end_frame;
mod environment;
mod per_client;
mod player;
mod profile;
mod session;
mod sitting_out;
mod slots;
mod spawn;
mod spawn_point;
mod spectator;
mod teleport;
mod think;
mod timers;

use baseq3_rules::movement::WaterLevel;
pub(crate) use departed::Departed;
pub use per_client::PerClient;
pub use player::PlayerMut;
pub use profile::Profile;
pub use session::{Session, View};
pub use slots::{ClientSet, Clients};
pub use spawn_point::{Placement, SpawnPoint, SpawnRole};
pub use think::World;

use crate::banner::Banner;
use crate::hooks::ModId;
use crate::modes::FlagDeeds;
use crate::options::Conduct;
use crate::prelude::*;
use crate::weapons::Accuracy;

/// How far a client has come in joining.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// The slot is empty.
    #[default]
    Absent,
    /// It is loading the map.
    Connecting,
    /// It plays or watches.
    InGame,
}

sparse! {
    /// What the game knows of a client.
    #[doc(alias = "gclient_t")]
    pub struct Client {
        /// How far it has come in joining.
        pub presence: Presence,
        /// Whether the game plays it.
        pub is_bot: bool,
        /// What it says of itself.
        pub profile: Profile,
        /// What it keeps from level to level.
        pub session: Session,
        /// What it loses on respawning.
        pub life: Life,
        /// Its latest input.
        pub input: UserCmd,
        /// When it entered the game or its present team.
        pub entered_at: i32,
        /// Its shots and hits.
        pub accuracy: Accuracy,
        /// What it has lately done about the flags.
        #[doc(hidden)]
        #[deprecated = "internal to baseq3: use `Mod::after_flag`"]
        pub deeds: FlagDeeds,
        /// Whether it wants to leave the intermission.
        pub ready: bool,
        pub(crate) banner: Banner,
        pub(crate) conduct: Conduct,
        /// By how many milliseconds its view has lately trailed the server. It is kept only under `g_truePing`.
        pub(crate) view_lag: f32,
        pub(crate) input_at: i32,
        /// The buttons of the last input that was run.
        pub(crate) held: i32,
        pub(crate) active_at: i32,
        pub(crate) warned_of_inactivity: bool,
        /// Whether it has spawned since it entered.
        pub(crate) has_spawned: bool,
        pub(crate) changed_team_at: Option<i32>,
        pub(crate) votes_called: i32,
        pub(crate) team_votes_called: i32,
    }
}

sparse! {
    /// What a player has from spawning to respawning, besides the player state.
    pub struct Life {
        /// Takes no damage.
        pub god: bool,
        /// Flies through walls.
        pub noclip: bool,
        /// Is left alone by bots.
        pub no_target: bool,
        /// Until when weapons do no harm, unless the player first fires or takes something.
        pub protected_until: Option<i32>,
        /// When the player, being dead, may respawn.
        pub respawn_at: i32,
        /// Who did the last damage, and when.
        pub last_hurt_by: Option<(ClientNum, i32)>,
        /// How deep the player is in a liquid.
        pub water_level: WaterLevel,
        /// Which liquid.
        pub water_type: Contents,
        /// The grapple that is out.
        pub hook: Option<Handle>,
        /// When the player starts to drown, or next chokes.
        pub air_until: i32,
        /// A bit for each weapon that is refilled after every move.
        pub(crate) endless_weapons: i32,
        pub(crate) is_out: bool,
        /// Whom a player who is out looks through.
        pub(crate) watches: Option<ClientNum>,
        /// The mod that has thrown the grapple, which then holds whatever the trigger does.
        pub(crate) hook_thrower: Option<ModId>,
        pub(crate) choking: i32,
        /// Set from the shot of a grapple until the trigger is let go.
        pub(crate) hook_fired: bool,
        /// The enemy whose knockback the player is flying from, and when that was.
        pub(crate) pushed_by: Option<(ClientNum, i32)>,
        pub(crate) wounds: Option<Wounds>,
        /// No cry of pain, and no burn from a liquid, comes before this.
        pub(crate) quiet_until: i32,
        pub(crate) medal_until: i32,
        pub(crate) last_kill_at: Option<i32>,
        pub(crate) rail_streak: i32,
        /// Milliseconds of play towards the next once-a-second change.
        pub(crate) part_second: i32,
    }
}

/// The damage of one frame, which the player is shown as one hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Wounds {
    pub points: i32,
    /// Where the last blow was going; `None` for lava and its like.
    pub direction: Option<Vec3>,
}

impl Game {
    /// A client's name, with its colour codes.
    pub fn name(&self, client: ClientNum) -> &str {
        &self.clients[client].profile.name
    }

    /// A client's team. That in the player state is the followed player's while it watches.
    pub fn team(&self, client: ClientNum) -> Team {
        self.clients[client].session.team
    }

    /// Whether a client only watches.
    pub fn is_spectator(&self, client: ClientNum) -> bool {
        self.team(client) == Team::Spectator
    }

    /// Whether a client plays, has health and is not [out](Game::is_out).
    pub fn is_alive(&self, client: ClientNum) -> bool {
        self.is_on_field(client) && self.tables[client].health() > 0
    }

    /// The players who are alive.
    pub fn living(&self) -> ClientSet {
        self.clients.playing().filter(|&client| self.is_alive(client)).collect()
    }

    /// Whether a player's latest input holds a button that the one before did not. Ask in [`Mod::after_move`].
    pub fn just_pressed(&self, client: ClientNum, buttons: Buttons) -> bool {
        let record = &self.clients[client];
        record.input.buttons & !record.held & buttons.bits() != 0
    }

    /// The same for letting go.
    pub fn just_released(&self, client: ClientNum, buttons: Buttons) -> bool {
        let record = &self.clients[client];
        !record.input.buttons & record.held & buttons.bits() != 0
    }

    /// Whether two players are on one side of a team game. A player is their own team-mate.
    #[doc(alias = "OnSameTeam")]
    pub fn same_team(&self, a: ClientNum, b: ClientNum) -> bool {
        self.game_type.has_teams() && self.team(a) == self.team(b)
    }

    /// The client that `word` names, by its number or by its name in any case and colours.
    /// The error is for whoever typed it.
    #[doc(alias = "ClientNumberFromString")]
    pub fn find_client(&self, word: &str) -> Result<ClientNum, String> {
        let plain = |name| crate::text::uncoloured(name).to_lowercase();
        let by_number = word.parse().ok().and_then(ClientNum::new).filter(|&client| self.clients[client].is_present());
        let by_name = || self.clients.present().find(|&client| plain(self.name(client)) == plain(word));
        by_number.or_else(by_name).ok_or_else(|| format!("User {word} is not on the server"))
    }
}

impl Client {
    /// Whether the slot is taken.
    pub fn is_present(&self) -> bool {
        self.presence != Presence::Absent
    }

    /// Whether it is in the game and not a spectator.
    pub fn is_playing(&self) -> bool {
        self.presence == Presence::InGame && self.session.team != Team::Spectator
    }

    /// Takes note of the buttons in the latest input, and gives those that have just gone down.
    pub(crate) fn newly_pressed(&mut self) -> Buttons {
        let before = std::mem::replace(&mut self.held, self.input.buttons);
        Buttons::from_bits_retain(self.held & !before)
    }
}
