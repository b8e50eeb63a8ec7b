//! The whole state of a level.

use baseq3_rules::{DmFlags, Rng};
use fragbox_guest::Tables;
use fragbox_guest::service::Subscriptions;

use crate::bots::Bots;
use crate::client::{Clients, Departed};
use crate::clock::Clock;
use crate::combat::Corpses;
use crate::commands::Votes;
use crate::entity::{Entities, Spares};
use crate::hooks::{Hooks, Roster, Timers};
use crate::log::Log;
use crate::modes::{Domination, Elimination, Flags, Notices, Pause, Phase, Round, Standings};
use crate::options::{Options, Policies};
use crate::prelude::*;
use crate::resources::Resources;
use crate::settings::{OpenArenaSettings, Settings};
use crate::team_arena::TeamArena;

/// One level of baseq3. Saving this struct saves the match, so nothing that matters may live outside it.
///
/// Times are milliseconds on the level's clock.
///
/// Read its fields freely, but change the match through its methods, which also tell the clients and the other mods.
/// Setting `phase` or `standings` tells nobody. Only `rng`, `tables` and a client's `life` are meant to be written.
///
/// | To | Start at |
/// |---|---|
/// | find players | [`living`](Self::living), [`ranking`](Self::ranking), [`Clients::playing`], [`player`](Self::player) |
/// | change one | [`player_mut`](Self::player_mut), [`give_item`](Self::give_item), [`teleport`](Self::teleport), [`set_team`](Self::set_team) |
/// | end or begin a life | [`damage`](Self::damage), [`kill`](Self::kill), [`sit_out`](Self::sit_out), [`respawn`](Self::respawn) |
/// | fire | [`aim`](Self::aim), [`shoot`](Self::shoot), [`fire_bullet`](Self::fire_bullet), [`launch`](Self::launch) |
/// | make things | [`spawn`](Self::spawn), [`launch_item`](Self::launch_item), [`show_explosion`](Self::show_explosion), [`sound_at`](Self::sound_at) |
/// | run the match | [`add_score`](Self::add_score), [`pause`](Self::pause), [`end_round`](Self::end_round), [`end_match`](Self::end_match) |
/// | wait | [`set_timer`](Self::set_timer), [`think_in`](Self::think_in) |
/// | tell | [`print`](Self::print), [`centre_print`](Self::centre_print), [`log`](Self::log) |
#[doc(alias = "level_locals_t")]
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Game {
    /// Which stock cgame the clients run.
    pub dialect: Dialect,
    /// The mode, which is fixed for the level.
    pub game_type: GameType,
    /// The end of the present frame. It stands still during a [pause](Game::pause).
    pub time: i32,
    /// The end of the frame before.
    pub previous_time: i32,
    /// When the level began.
    pub start_time: i32,
    /// The only source of randomness.
    pub rng: Rng,
    /// The cvars of both dialects.
    pub settings: Settings,
    /// The cvars that only baseoa has. In baseq3 they all read as zero.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: read the cvar with a `Setting`"]
    pub openarena: OpenArenaSettings,
    /// What the host sees: the shape and look of each entity, and the state of each player.
    pub tables: Tables,
    /// What each entity is and does next.
    pub entities: Entities,
    /// Who is connected.
    pub clients: Clients,
    /// How far the match has come.
    pub phase: Phase,
    /// How far the round has come, if the [rules](Rules::rounds) have rounds.
    pub round: Round,
    /// Who leads.
    pub standings: Standings,
    /// Where the flags are.
    pub flags: Flags,
    /// What Team Arena's modes and items keep.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3"]
    pub team_arena: TeamArena,
    /// The minds of the bots, and their knowledge of the map.
    #[doc(hidden)]
    #[deprecated = "internal to baseq3: steer bots with `Mod::bot_goal`"]
    pub bots: Bots,
    pub(crate) clock: Clock,
    pub(crate) corpses: Corpses,
    pub(crate) departed: Departed,
    pub(crate) domination: Domination,
    pub(crate) elimination: Elimination,
    /// What overtime has added to the time limit.
    pub(crate) extra_time: i32,
    pub(crate) had_bots: bool,
    pub(crate) log: Log,
    pub(crate) options: Options,
    pub(crate) overlay_sent_at: i32,
    pub(crate) pause: Option<Pause>,
    pub(crate) policies: Policies,
    pub(crate) resources: Resources,
    pub(crate) roster: Roster,
    pub(crate) rules: Rules,
    pub(crate) spares: Spares,
    pub(crate) timers: Timers,
    pub(crate) votes: Votes,
    #[serde(skip)]
    pub(crate) hooks: Hooks,
    #[serde(skip)]
    pub(crate) notices: Notices,
    #[serde(skip)]
    pub(crate) subscriptions: Subscriptions,
}

/// For the queries that lend the game to a callback.
impl AsMut<Tables> for Game {
    fn as_mut(&mut self) -> &mut Tables {
        &mut self.tables
    }
}

impl Game {
    /// The time at which `seconds` will have passed.
    pub fn after(&self, seconds: f32) -> i32 {
        self.time.saturating_add((seconds * 1000.0) as i32)
    }

    /// Whether `then` was less than `millis` ago.
    pub fn within(&self, millis: i32, then: Option<i32>) -> bool {
        then.is_some_and(|then| self.time - then < millis)
    }

    /// Whether the clients run OpenArena's cgame.
    pub fn is_openarena(&self) -> bool {
        self.dialect == Dialect::Baseoa
    }

    /// The cvar `dmflags`, less those that the dialect lacks.
    pub fn dm_flags(&self) -> DmFlags {
        let flags = DmFlags::from_bits_retain(self.settings.dm_flags.get());
        if self.is_openarena() {
            flags
        } else {
            flags & (DmFlags::NO_FALLING | DmFlags::FIXED_FOV | DmFlags::NO_FOOTSTEPS)
        }
    }
}
