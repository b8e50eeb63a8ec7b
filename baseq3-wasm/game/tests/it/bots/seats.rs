//! Bots coming and going.

use baseq3::guest::Info;

use super::{add_bot, bots};
use crate::stage::*;

const BOTS_TXT: &str = r#"// Two of them
{
name    Ada
funname "^1Ada ^7L"
model   ada/red // her best
}
/* { name Gone } */ { name Bea }
"#;

fn profile(play: &Play, client: ClientNum) -> Info {
    Info::parse(&play.configstring(cs::PLAYERS + client.index()))
}

fn team_sizes(play: &mut Play) -> [usize; 2] {
    play.game(|game| Team::SIDES.map(|team| game.clients.on_team(team).len()))
}

#[test]
fn addbot_takes_a_skill_a_team_a_delay_and_an_alias() {
    let mut play = deathmatch().file("scripts/bots.txt", BOTS_TXT).cvar("g_gametype", 3).start();
    play.console("addbot ada 2 blue 3000 Other");
    let bot = bots(&mut play)[0];
    let profile = profile(&play, bot);
    assert_eq!(["n", "t", "model", "hc"].map(|key| profile.value(key)), ["Other", "2", "ada/red", "70"]);
    assert_eq!(profile.value("skill").trim(), "2.00");
    let waited = play.run_until(5000, |play| play.game(|game| game.is_alive(bot)));
    assert!((2900..3100).contains(&waited), "{waited}");
}

#[test]
fn skill_is_kept_in_range_and_sets_the_handicap() {
    let mut play = deathmatch().start();
    for (skill, handicap) in [(-4, "50"), (1, "50"), (3, "90"), (4, "100"), (99, "100")] {
        let bot = add_bot(&mut play, skill);
        assert_eq!(profile(&play, bot).value("hc"), handicap);
    }
}

#[test]
fn names_come_from_the_lists_in_the_content() {
    let mut play =
        deathmatch().file("scripts/bots.txt", BOTS_TXT).file("scripts/more.bot", "{\r\nname Cy\r\n}").start();
    let list = play.console("botlist");
    let names: Vec<_> = list.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["Ada", "Bea", "Cy"]);
    assert!(play.console("addbot gone").contains("Bot 'gone' not defined"));
    for _ in 0..3 {
        _ = play.console("addbot random");
    }
    let mut names: Vec<_> = bots(&mut play).into_iter().map(|bot| profile(&play, bot).value("n").to_owned()).collect();
    names.sort();
    assert_eq!(names, ["Bea", "Cy", "^1Ada ^7L"]);
}

#[test]
fn an_alias_cannot_add_a_key() {
    let mut play = deathmatch().start();
    play.console(r#"addbot sarge 1 free 0 "x\hc\100""#);
    let bot = bots(&mut play)[0];
    assert_eq!(profile(&play, bot).value("hc"), "50");
}

#[test]
fn addbot_says_why_it_cannot() {
    let mut play = deathmatch().cvar("sv_maxclients", 1).start();
    assert!(play.console("addbot").contains("Usage"));
    add_bot(&mut play, 3);
    assert!(play.console("addbot sarge").contains("All player slots are in use"));
    let mut play = deathmatch().cvar("bot_enable", 0).cvar("bot_minplayers", 3).start();
    assert!(play.console("addbot sarge").contains("bot_enable is 0"));
    play.run(3000);
    assert_eq!(bots(&mut play), []);
}

#[test]
fn bot_minplayers_fills_the_game_and_makes_way_for_people() {
    let mut play = deathmatch().cvar("bot_minplayers", 4).start();
    play.run(2000);
    assert_eq!(bots(&mut play).len(), 4);
    play.join("Ann");
    play.run(1000);
    assert_eq!(bots(&mut play).len(), 3);
    play.console("bot_minplayers 64");
    play.run(4000);
    assert_eq!(bots(&mut play).len(), 6, "one of the eight slots stays free");
}

#[test]
fn bot_minplayers_counts_each_team_and_does_not_pile_up_spectators() {
    let mut play = deathmatch().cvar("bot_minplayers", 2).cvar("g_gametype", 3).start();
    play.run(3000);
    assert_eq!(team_sizes(&mut play), [2, 2]);
    let mut play = deathmatch().cvar("bot_minplayers", 4).cvar("g_maxGameClients", 2).start();
    play.run(5000);
    assert_eq!(bots(&mut play).len(), 4);
}

#[test]
fn bots_play_on_after_a_restart_and_a_new_map() {
    let mut play = deathmatch().cvar("bot_minplayers", 3).cvar("g_spSkill", 5).start();
    play.run(2000);
    let before = bots(&mut play);
    for command in ["map_restart 0", "map room"] {
        let start = play.output().len();
        play.console(command);
        play.run(1000);
        assert!(play.output()[start..].contains("InitGame: "));
        let start = play.output().len();
        play.run_until(30_000, |play| play.output()[start..].contains("Kill: "));
        assert_eq!(bots(&mut play), before);
        assert_eq!(profile(&play, before[0]).value("skill").trim(), "5.00");
    }
}

#[test]
fn a_single_player_arena_brings_its_opponents_and_its_limit() {
    let arenas = "{\nmap \"other\"\nbots \"ada\"\n}\n{\nmap \"ROOM\"\nbots \"bea ada\"\nfraglimit \"7\"\n}";
    let alone = setup(Dialect::Baseq3, GameType::SinglePlayer);
    let mut play = alone.file("scripts/bots.txt", BOTS_TXT).file("scripts/arenas.txt", arenas).start();
    for _ in 0..2 {
        play.run(4500);
        let names: Vec<_> = play.game(|game| game.clients.playing().map(|bot| game.name(bot).to_owned()).collect());
        assert_eq!((names, play.cvar("fraglimit")), (vec!["Bea".into(), "^1Ada ^7L".into()], "7".into()));
        play.console("map_restart 0");
    }
}
