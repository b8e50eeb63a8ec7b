//! What OpenArena's game tells of its own modes and rules, in commands and in the serverinfo.

mod points;
mod rounds;

use baseq3_rules::ElimFlags;
use fragbox_guest::Info;
pub(crate) use points::Points;
pub(crate) use rounds::{RoundClock, Rounds};

use crate::level::integer;
use crate::prelude::*;

/// The switches in the serverinfo.
#[derive(Default)]
pub(crate) struct Switches {
    /// Players spawn with all that they will get, and only the teams' items can be taken.
    pub fixed_loadout: bool,
    /// In seconds; 0 for no limit.
    pub round_time: i32,
    /// In CTF elimination, only one team attacks in each round.
    pub one_way: bool,
    /// The eliminated may not stop following.
    pub must_follow: bool,
    /// The game announces multikills, in place of the excellent medal.
    pub multikills: bool,
    lms_mode: i32,
}

impl Switches {
    pub fn read(info: &Info) -> Self {
        let rule = |key| integer(info.value(key));
        let flags = ElimFlags::from_bits_retain(rule("elimflags"));
        Self {
            fixed_loadout: ["g_instantgib", "g_rockets", "g_elimination"].into_iter().any(|key| rule(key) != 0),
            round_time: rule("elimination_roundtime"),
            one_way: flags.contains(ElimFlags::ONE_WAY),
            must_follow: flags.contains(ElimFlags::NO_FREE_SPECTATING),
            multikills: rule("g_altExcellent") != 0,
            lms_mode: rule("g_lms_mode"),
        }
    }

    /// How last man standing is scored.
    pub fn lms_scoring(&self) -> &'static str {
        match self.lms_mode {
            1 => "A point a round, no overtime",
            2 => "A point a kill, with overtime",
            3 => "A point a kill, no overtime",
            _ => "A point a round, with overtime",
        }
    }
}

/// What the commands have said. The game does not say it again, so a swap carries it over.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Modes {
    pub rounds: Rounds,
    pub points: Points,
    /// The earliest time at which the dead viewer can come back.
    pub respawn_at: Option<i32>,
    custom_votes: String,
}

impl Cgame {
    /// Follows one of OpenArena's own commands, and ignores any other. `team` is for voice chat, which we lack.
    pub(crate) fn mode_command(&mut self, words: &Words) {
        let number = |index| integer(words.word(index));
        let modes = &mut self.modes;
        match words.word(0) {
            "elimination" => modes.rounds.update([number(1), number(2)], number(3)),
            "attackingteam" => modes.rounds.set_attackers(number(1)),
            "ddtaken" => {
                modes.points.both_taken = Moment::at(number(1));
                self.media.points().both_taken.play_local(Channel::LocalSound);
            }
            "dompointnames" => modes.points.set_names(number(1), words.word(2)),
            "domStatus" => modes.points.set_owners(words),
            "respawn" => modes.respawn_at = Some(number(1)).filter(|&time| time != 0),
            // It comes again with each change of team.
            "customvotes" if modes.custom_votes != words.rest(1) => {
                modes.custom_votes = words.rest(1);
                log!("Votes for `callvote custom`: {}", modes.custom_votes);
            }
            "mappage" if number(1) < 0 => log!("The server lists no maps."),
            "mappage" => log!("Maps, page {}: {}", number(1), words.rest(2)),
            _ => {}
        }
    }

    /// Whether the viewer is out of the round, and flies about until the next. They keep their team.
    pub fn is_eliminated(&self) -> bool {
        self.player.move_type() == MoveType::Spectator
            && self.player.team() != Team::Spectator
            && self.level.game_type.has_rounds()
    }

    /// Whether the game is sure to let the viewer have an item that they touch and have a use for.
    pub(crate) fn is_sure_to_get(&self, item: Item) -> bool {
        let (level, team) = (&self.level, self.player.team());
        match (item.kind(), level.game_type) {
            // Touching any other flag returns or captures one, which only the game can judge.
            (ItemKind::Flag(owner), GameType::OneFlag) => owner == Team::Free,
            (ItemKind::Flag(owner), GameType::CaptureTheFlag) => owner != team,
            (ItemKind::Flag(owner), GameType::CtfElimination) => {
                let rounds = &self.modes.rounds;
                let attacks = !level.switches.one_way || rounds.attackers == Some(team);
                owner != team && attacks && rounds.has_started(self.time)
            }
            (ItemKind::Flag(_) | ItemKind::Cube(_), _) => false,
            (_, game_type) => !game_type.has_rounds() && !level.switches.fixed_loadout,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn red_player(game_type: GameType, info: &str) -> Cgame {
        let mut cgame = Cgame { time: 10_000, ..Cgame::default() };
        cgame.level.game_type = game_type;
        cgame.level.switches = Switches::read(&Info::parse(info));
        *cgame.player.persistent_mut(Persistent::Team) = Team::Red.raw();
        cgame
    }

    fn tell(cgame: &mut Cgame, command: &str) {
        cgame.mode_command(&command.split(' ').collect());
    }

    #[test]
    fn no_pickup_is_predicted_in_rounds_or_with_a_fixed_loadout() {
        let gets_health = |game_type, info| red_player(game_type, info).is_sure_to_get(Item::Health);
        assert!(gets_health(GameType::Domination, "") && gets_health(GameType::DoubleDomination, ""));
        for game_type in [GameType::Elimination, GameType::CtfElimination, GameType::LastManStanding] {
            assert!(!gets_health(game_type, ""));
        }
        for info in [r"\g_instantgib\2", r"\g_rockets\1", r"\g_elimination\1"] {
            assert!(!gets_health(GameType::CaptureTheFlag, info));
            assert!(red_player(GameType::CaptureTheFlag, info).is_sure_to_get(Item::BlueFlag));
        }
        assert!(!red_player(GameType::Domination, "").is_sure_to_get(Item::BlueFlag));
    }

    #[test]
    fn in_one_way_play_only_attackers_take_the_flag_and_only_during_a_round() {
        let mut cgame = red_player(GameType::CtfElimination, r"\elimflags\1");
        let commands = ["elimination 0 0 9000", "attackingteam 2", "attackingteam 1", "elimination 1 0 17000"];
        let takes = commands.map(|command| {
            tell(&mut cgame, command);
            assert!(!cgame.is_sure_to_get(Item::RedFlag));
            cgame.is_sure_to_get(Item::BlueFlag)
        });
        assert_eq!(takes, [false, false, true, false]);
    }

    #[test]
    fn a_respawn_time_of_zero_clears_it() {
        let mut cgame = Cgame::default();
        let times = ["respawn 11700", "respawn 0", "respawn"].map(|command| {
            tell(&mut cgame, command);
            cgame.modes.respawn_at
        });
        assert_eq!(times, [Some(11_700), None, None]);
    }

    #[test]
    fn a_swap_keeps_the_round_and_the_points() {
        let mut cgame = red_player(GameType::Elimination, "");
        for command in ["elimination 1 0 14500", "dompointnames 1 Hill", "domStatus 1 2"] {
            tell(&mut cgame, command);
        }
        let modes = fragbox_guest::state::restore::<Cgame>(&fragbox_guest::state::save(&cgame)).unwrap().modes;
        assert_eq!(modes.rounds.clock(10_000, 120), Some(RoundClock::StartsIn(5)));
        assert_eq!(modes.points.list().collect::<Vec<_>>(), [("Hill".to_owned(), Team::Blue)]);
    }
}
