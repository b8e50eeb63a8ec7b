//! OpenArena's modes with rounds: elimination, CTF elimination and last man standing.
//!
//! They run on the rounds that mods have, in `rounds.rs`. This is what they add to those.

mod last_man;
mod load_out;
mod round_clock;
mod team_rounds;

use baseq3_rules::{ElimFlags, MoveFlags};
use fragbox_guest::cvars;

use self::load_out::LoadOutSettings;
use self::round_clock::RoundClock;
use super::RoundStage;
use crate::prelude::*;
use crate::team_arena::ArenaEntity;

/// No cvar of seconds counts for more than a day.
const MAX_SECONDS: i32 = 86_400;
/// A player who dies in the countdown is back within this time.
const QUICK_RESPAWN: usize = 800;

cvars! {
    /// The cvars about rounds, which only baseoa has.
    struct RoundSettings {
        /// Seconds from the end of one round to the start of the next.
        warmup: i32 = ("elimination_warmup", "7", ARCHIVE),
        /// How many of those are the countdown.
        countdown: i32 = ("elimination_activewarmup", "5", ARCHIVE),
        /// Seconds in a round; 0 for no limit.
        round_time: i32 = ("elimination_roundtime", "120", SERVERINFO | ARCHIVE),
        /// At 1 the eliminated follow only team-mates, and at 2 they cannot fly about either.
        lock_spectators: i32 = ("elimination_lockspectator", "0"),
        /// Whether the teams take turns to attack in CTF elimination.
        one_way: bool = ("elimination_ctf_oneway", "0", ARCHIVE),
        /// Each player's lives in a round of last man standing.
        lives: i32 = ("g_lms_lives", "1"),
        /// How last man standing is scored, from 0 to 3.
        scoring: i32 = ("g_lms_mode", "0", SERVERINFO | ARCHIVE),
        /// See [`ElimFlags`].
        flags: i32 = (ELIM_FLAGS, "0", SERVERINFO),
    }
}

const ELIM_FLAGS: &str = "elimflags";

/// What these modes keep for the level.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Elimination {
    settings: RoundSettings,
    load_out: LoadOutSettings,
    clock: RoundClock,
    /// Drawn for each level. It decides the ends of the first round, and who attacks in it.
    toss: bool,
    /// How many of red and of blue were alive when the round went live.
    starters: [usize; 2],
    /// In last man standing, the lives that each player has yet to lose.
    lives: PerClient<i32>,
}

impl Game {
    pub(crate) fn update_elimination_settings(&mut self) {
        let mut changes = self.elimination.load_out.update();
        if self.is_openarena() {
            changes.extend(self.elimination.settings.update());
            let mut flags = ElimFlags::empty();
            flags.set(ElimFlags::ONE_WAY, self.elimination.settings.one_way.get());
            flags.set(ElimFlags::NO_FREE_SPECTATING, self.spectator_lock() >= 2);
            if self.elimination.settings.flags.get() != flags.bits() {
                self.elimination.settings.flags.set(flags.bits());
            }
        }
        for (name, value) in changes.into_iter().filter(|&(name, _)| name != ELIM_FLAGS) {
            self.print_all(&format!("Server: {name} changed to {value}"));
        }
    }

    /// Sets the rules that these modes and `g_elimination` start from, before the mods have their say.
    pub(super) fn apply_elimination_rules(&self, rules: &mut Rules) {
        rules.drops &= !self.has_full_load_out();
        if !self.game_type.has_rounds() {
            return;
        }
        let settings = &self.elimination.settings;
        let is_last_man = self.game_type == GameType::LastManStanding;
        let countdown = settings.countdown.get().clamp(if is_last_man { 2 } else { 1 }, MAX_SECONDS);
        let pause = settings.warmup.get().clamp(countdown + 1, MAX_SECONDS + 1) - countdown;
        let round_time = settings.round_time.get().min(MAX_SECONDS);
        rules.rounds = Some(Rounds {
            countdown: countdown * 1000,
            pause: pause * 1000,
            time_limit: (round_time > 0).then(|| round_time * 1000),
            elimination: true,
        });
        rules.frags_score = !is_last_man;
        rules.decay = !self.round.is_truce();
    }

    pub(crate) fn start_elimination(&mut self) {
        self.preload_load_out();
        if self.game_type.has_rounds() {
            self.elimination.toss = self.rng.below(2) == 1;
        }
    }

    /// Whether a player's weapons are off, as they are from the end of one round to the start of the next.
    pub(crate) fn are_weapons_off(&self) -> bool {
        self.game_type.has_rounds() && self.round.is_truce()
    }

    /// Tells the movement code, and with it the clients' prediction, whether weapons are off.
    pub(super) fn switch_weapons(&mut self) {
        let are_off = self.are_weapons_off();
        for client in self.clients.playing() {
            self.tables[client].set_move_flag(MoveFlags::WEAPONS_OFF, are_off);
        }
    }

    /// Whether it is one of these modes, and no round is being fought.
    pub(crate) fn is_between_rounds(&self) -> bool {
        self.game_type.has_rounds() && self.rules.rounds.is_some() && !self.round.is_live()
    }

    /// The value of `elimination_lockspectator`, in the modes where it binds.
    pub(crate) fn spectator_lock(&self) -> i32 {
        if self.has_team_rounds() { self.elimination.settings.lock_spectators.get() } else { 0 }
    }

    /// How long one who dies now stays dead.
    pub(crate) fn draw_respawn_delay(&mut self) -> i32 {
        match self.round.stage {
            RoundStage::Countdown { .. } if self.game_type.has_rounds() => self.rng.below(QUICK_RESPAWN) as i32,
            _ => self.rules.respawn_delay,
        }
    }

    pub(super) fn open_elimination_round(&mut self) {
        self.switch_weapons();
        if self.has_team_rounds() { self.open_team_round() } else { self.open_last_man_round() }
    }

    /// Ends the round if it is decided. `is_late` says that its time is up.
    pub(super) fn judge_elimination_round(&mut self, is_late: bool) {
        if self.has_team_rounds() { self.judge_team_round(is_late) } else { self.judge_last_man_round(is_late) }
    }

    pub(super) fn close_elimination_round(&mut self, winner: Winner) {
        self.switch_weapons();
        for mine in self.entities.matching(|entity| matches!(entity.kind, Kind::TeamArena(ArenaEntity::Mine(_)))) {
            self.entities[mine].think_at = Some(self.time + 1);
        }
        self.celebrate(winner);
        match winner {
            Winner::Team(team) => self.add_team_score(team, Vec3::ZERO, 1),
            Winner::Player(_) | Winner::Nobody if self.has_team_rounds() => {}
            Winner::Player(_) | Winner::Nobody => self.score_last_man_round(winner),
        }
    }
}
