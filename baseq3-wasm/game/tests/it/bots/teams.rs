//! Bots in the games with bases.

use super::bots;
use crate::stage::*;

const FLAG_GAMES: [GameType; 4] =
    [GameType::CaptureTheFlag, GameType::OneFlag, GameType::Overload, GameType::Harvester];

/// Two bases out of each other's sight, with all that each game needs.
pub fn bases() -> MapBuilder {
    let mut map = MapBuilder::new();
    map.room([-1200, -512, 0], [1200, 512, 256]);
    for (team, x) in [("red", -1000), ("blue", 1000)] {
        map.block([x / 2 - 16, -300, 0], [x / 2 + 16, 300, 256]);
        map.entity(&format!("team_CTF_{team}flag")).at([x, 0, 24]);
        map.entity(&format!("team_{team}obelisk")).at([x, 0, 24]);
        map.entity("weapon_plasmagun").at([x, 200, 24]);
        map.entity("ammo_cells").at([x * 7 / 10, 0, 24]);
        for y in [-400, -200, 400] {
            map.entity(&format!("team_CTF_{team}spawn")).at([x, y, 24]);
            map.entity(&format!("team_CTF_{team}player")).at([x + 64, y, 24]);
            map.entity("info_player_deathmatch").at([x - 64, y, 24]);
        }
    }
    for spot in [[-700, 400, 24], [0, -400, 24], [700, 400, 24]] {
        map.entity("domination_point").at(spot);
    }
    map.entity("team_CTF_neutralflag").at([0, 0, 24]);
    map.entity("team_neutralobelisk").at([0, 0, 24]);
    map
}

fn start(game_type: GameType) -> Play {
    deathmatch().map(&bases()).cvar("g_dialect", "baseoa").cvar("g_gametype", game_type.raw()).start()
}

#[test]
fn the_stronger_side_scores_in_each_game() {
    for game_type in FLAG_GAMES {
        let mut play = start(game_type);
        play.console("addbot a 5 red; addbot b 5 red; addbot c 1 blue");
        play.run_until(180_000, |play| play.game(|game| game.standings.of(Team::Red)) >= 2);
    }
}

#[test]
fn bots_play_each_of_openarenas_modes_to_its_limit() {
    for (game_type, one_way, limit, deed) in [
        (GameType::Elimination, 0, 2, "by eleminating the enemy team!"),
        (GameType::CtfElimination, 0, 3, "flag!"),
        (GameType::CtfElimination, 1, 3, "got the"),
        (GameType::LastManStanding, 0, 2, "eliminated!"),
        (GameType::DoubleDomination, 0, 2, "RED scores!"),
        (GameType::Domination, 0, 40, "RED takes point Point 2!"),
    ] {
        let mut play = start(game_type);
        play.console(&format!("capturelimit {limit}; fraglimit {limit}; elimination_ctf_oneway {one_way}"));
        play.console("addbot a 5 red; addbot b 5 red; addbot c 1 blue");
        play.run_until(900_000, |play| play.game(|game| game.phase.is_over()));
        let log = play.log().join("\n");
        assert!(log.contains("limit hit.") && log.contains(deed), "{game_type:?}: {log}");
    }
}

#[test]
fn one_in_three_stays_to_defend() {
    let mut play = start(GameType::CaptureTheFlag);
    play.console("addbot a 3 red; addbot b 3 red; addbot c 3 red");
    let team = bots(&mut play);
    let mut furthest = [f32::MIN; 3];
    for _ in 0..60 {
        play.run(500);
        for (furthest, &bot) in furthest.iter_mut().zip(&team) {
            *furthest = furthest.max(play.player(bot).origin.x);
        }
    }
    assert!(furthest[0].max(furthest[1]) > 800.0 && furthest[2] < 0.0, "{furthest:?}");
}

#[test]
fn a_dropped_flag_is_taken_home() {
    let mut play = start(GameType::CaptureTheFlag);
    let thief = play.enter_team("Thief", Team::Blue, [-1000, 0]);
    play.place(thief, [-200, 0]);
    play.game(|game| game.kill(thief, Hit::fatal(thief.entity(), MeansOfDeath::Falling)));
    play.run(200);
    assert!(play.game(|game| game.dropped_flag(Team::Red).is_some()));
    play.console("addbot a 3 red");
    play.run_until(15_000, |play| play.game(|game| game.dropped_flag(Team::Red).is_none()));
}
