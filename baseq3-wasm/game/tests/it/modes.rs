//! Matches from start to end, in the modes without flags.

mod domination;
mod elimination;

use baseq3::rules::{MoveType, RANK_TIED};

use crate::stage::*;

fn starts(play: &Play) -> usize {
    play.log().iter().filter(|line| line.starts_with("InitGame")).count()
}

/// Waits out the shortest intermission, with these players ready, until the next level has started.
fn go_on(play: &mut Play, ready: &[ClientNum]) {
    let before = starts(play);
    play.run(1200);
    for &client in ready.iter() {
        play.press(client, Buttons::ATTACK);
    }
    play.run_until(6000, |play| starts(play) > before);
}

#[test]
fn places_are_shared_and_published() {
    let mut play = deathmatch().start();
    let [ann, bob, cy] = [0, 100, 200].map(|x| play.enter("P", [x, 0]));
    play.frag(bob, cy);
    assert_eq!(
        [ann, bob, cy].map(|client| play.player(client).persistent(Persistent::Rank)),
        [1 | RANK_TIED, 0, 1 | RANK_TIED]
    );
    assert_eq!([cs::SCORES1, cs::SCORES2].map(|index| play.configstring(index)), ["1", "0"]);
}

#[test]
fn the_scoreboard_has_each_dialects_shape_and_always_fits() {
    for (dialect, header, each) in [(Dialect::Baseq3, 3, 14), (Dialect::Baseoa, 4, 15)] {
        let mut play = setup(dialect, GameType::FreeForAll).cvar("sv_maxclients", 64).start();
        let clients: Vec<_> = (0..64).map(|_| play.join("P")).collect();
        play.heard(clients[0]);
        play.command(clients[0], "score");
        let numbers: Vec<i32> =
            play.heard(clients[0])[0].split(' ').skip(1).map(|word| word.parse().unwrap()).collect();
        assert!(numbers[0] >= 25);
        assert_eq!(numbers.len() as i32, header + numbers[0] * each);
    }
}

#[test]
fn the_frag_limit_leads_to_the_intermission_and_the_next_map() {
    let mut map = room();
    map.entity("info_player_intermission").at([10, 20, 300]);
    let mut play = deathmatch().map(&map).file("maps/next.bsp", room().build()).cvar("fraglimit", 1).start();
    play.console("set nextmap \"map next\"");
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.frag(ann, bob);
    assert!(play.hears(bob, "Ann^7 hit the fraglimit.") && play.configstring(cs::INTERMISSION) == "1");
    play.run(1100);
    assert_eq!(
        (play.player(bob).move_type(), play.player(bob).origin),
        (MoveType::Intermission, Vec3::new(10.0, 20.0, 300.0))
    );
    play.run(30_000);
    assert_eq!(play.cvar("mapname"), "test", "nobody is ready");

    play.press(ann, Buttons::ATTACK);
    assert_eq!(play.player(bob).stat(Dialect::Baseq3, Stat::ClientsReady), 1);
    assert!((10_000..10_200).contains(&play.run_until(11_000, |play| play.cvar("mapname") == "next")));
    play.run(200);
    assert_eq!((play.score(ann), play.health(bob), play.configstring(cs::INTERMISSION)), (0, 125, String::new()));
}

#[test]
fn a_tie_at_the_time_limit_plays_on() {
    let mut play = deathmatch().cvar("timelimit", 1).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.run(65_000);
    assert!(!play.logged("Exit: Timelimit hit."));
    play.frag(ann, bob);
    assert!(play.logged("Exit: Timelimit hit."));
}

#[test]
fn a_next_map_that_fails_does_not_strand_the_players() {
    let mut play = deathmatch().cvar("timelimit", 1).start();
    play.console("set nextmap \"map missing\"");
    play.run_until(80_000, |play| starts(play) == 2);
}

#[test]
fn a_warm_up_waits_for_two_counts_nothing_and_restarts() {
    let mut play = deathmatch().cvar("g_doWarmup", 1).cvar("g_warmup", 4).start();
    let ann = play.enter("Ann", [0, 0]);
    assert_eq!(play.configstring(cs::WARMUP), "-1");
    let bob = play.enter("Bob", [100, 0]);
    play.frag(ann, bob);
    assert_eq!(play.score(ann), 0);
    let until: i32 = play.configstring(cs::WARMUP).parse().unwrap();
    play.run_until(4000, |play| starts(play) == 2);
    assert!(play.time() > until && play.configstring(cs::WARMUP).is_empty());
    play.frag(ann, bob);
    assert_eq!(play.score(ann), 1);
}

fn record(play: &Play, client: ClientNum) -> String {
    let info = baseq3::guest::Info::parse(&play.configstring(cs::PLAYERS + client.index()));
    format!("{}-{}", info.value("w"), info.value("l"))
}

/// A tournament whose first duel, of the first two of four, has begun.
fn tournament() -> (Play, [ClientNum; 4]) {
    let mut play = setup(Dialect::Baseq3, GameType::Tournament).cvar("fraglimit", 1).cvar("g_warmup", 2).start();
    let first = play.join("Ann");
    play.tic();
    let [second, third, fourth] = ["Bob", "Cy", "Di"].map(|name| play.join(name));
    play.run_until(3000, |play| starts(play) == 2);
    (play, [first, second, third, fourth])
}

#[test]
fn in_a_tournament_the_winner_stays_and_the_loser_queues() {
    let (mut play, all @ [ann, bob, cy, di]) = tournament();
    for (winner, loser, next) in [(ann, bob, cy), (cy, ann, di), (cy, di, bob)] {
        play.frag(winner, loser);
        go_on(&mut play, &all);
        let before = starts(&play);
        play.run_until(3000, |play| starts(play) > before);
        assert_eq!([winner, next, loser].map(|client| play.team(client)), [Team::Free, Team::Free, Team::Spectator]);
    }
    assert_eq!(all.map(|client| record(&play, client)), ["1-1", "0-1", "2-0", "0-1"]);
}

#[test]
fn leaving_a_duel_loses_it() {
    let (mut play, [ann, bob, cy, _]) = tournament();
    play.command(cy, "team free");
    assert_eq!(play.team(cy), Team::Spectator, "there is no room");
    play.command(bob, "disconnect");
    play.tic();
    assert_eq!((record(&play, ann), play.team(cy)), ("1-0".to_owned(), Team::Free));
    play.command(ann, "team spectator");
    assert_eq!(record(&play, ann), "1-1");
}

#[test]
fn spectators_cannot_talk_to_duellists() {
    let (mut play, [ann, _, cy, di]) = tournament();
    play.command(cy, "say behind you");
    assert_eq!([ann, di].map(|client| play.hears(client, "behind you")), [false, true]);
}

#[test]
fn single_player_ends_with_the_best_three_on_a_podium() {
    let mut play = setup(Dialect::Baseq3, GameType::SinglePlayer).cvar("fraglimit", 1).start();
    let [ann, bob, _, _] = [0, 100, 200, 300].map(|x| play.enter("P", [x, 0]));
    play.frag(bob, ann);
    play.run(1100);
    let mut figures = play.linked_entities();
    figures.retain(|entity| entity.state.kind() == EntityKind::Player && entity.shared.contents.is_empty());
    assert_eq!((figures.len(), figures[0].state.client_num), (3, bob.raw()));
    assert!(figures[0].state.pos.base.z > figures[1].state.pos.base.z);
    assert_eq!(play.configstring(cs::MODELS + 1), "models/mapobjects/podium/podium4.md3");

    play.run_until(2500, |play| play.shows(Event::Taunt));
    let winner = EntityNum::new(figures[0].state.number).unwrap();
    let celebrating = play.entity(winner).state.torso_anim;
    play.console("abort_podium");
    play.tic();
    assert_ne!(play.entity(winner).state.torso_anim, celebrating);
}

#[test]
fn in_team_deathmatch_frags_count_for_the_team() {
    let mut play = setup(Dialect::Baseq3, GameType::TeamDeathmatch).cvar("fraglimit", 2).start();
    let [ann, bob] = [0, 100].map(|x| play.enter_team("P", Team::Blue, [x, 0]));
    let [cy, di] = [200, 300].map(|x| play.enter_team("P", Team::Red, [x, 0]));
    assert_eq!(play.player(bob).ammo(Weapon::Machinegun), 50);
    play.fire_at(bob, cy);
    assert_eq!(play.health(cy), 95);
    play.frag(ann, cy);
    play.frag(bob, di);
    assert!(play.hears(cy, "Blue hit the fraglimit.") && play.logged("red:0  blue:2"));
    go_on(&mut play, &[ann, bob, cy, di]);
    assert_eq!([ann, cy].map(|client| play.team(client)), [Team::Blue, Team::Red], "the sides outlast the level");
}

#[test]
fn newcomers_watch_unless_they_are_joined_automatically() {
    for (auto_join, teams) in [(0, [Team::Spectator; 3]), (1, [Team::Blue, Team::Red, Team::Blue])] {
        for dialect in Dialect::ALL {
            let mut play = setup(dialect, GameType::TeamDeathmatch).cvar("g_teamAutoJoin", auto_join).start();
            assert_eq!(["Ann", "Bob", "Cy"].map(|name| play.join(name)).map(|client| play.team(client)), teams);
        }
    }
}

#[test]
fn forced_balance_and_a_limit_on_players_keep_people_out() {
    let rules =
        setup(Dialect::Baseq3, GameType::TeamDeathmatch).cvar("g_teamForceBalance", 1).cvar("g_maxGameClients", 3);
    let mut play = rules.start();
    let all = ["Ann", "Bob", "Cy", "Di"].map(|name| play.join(name));
    for (client, side) in [(0, "red"), (1, "red"), (2, "red"), (2, "blue"), (3, "blue")] {
        play.command(all[client], &format!("team {side}"));
    }
    assert!(play.hears(all[2], "Red team has too many players."));
    assert_eq!(all.map(|client| play.team(client)), [Team::Red, Team::Red, Team::Blue, Team::Spectator]);
}

#[test]
fn a_team_keeps_a_leader() {
    let mut play = setup(Dialect::Baseq3, GameType::TeamDeathmatch).start();
    let [ann, bob] = [0, 100].map(|x| play.enter_team("P", Team::Red, [x, 0]));
    let leads = |play: &Play, client: ClientNum| play.configstring(cs::PLAYERS + client.index()).ends_with("tl\\1");
    assert_eq!([ann, bob].map(|client| leads(&play, client)), [true, false]);
    play.command(ann, "team spectator");
    assert_eq!([ann, bob].map(|client| leads(&play, client)), [false, true]);
}

#[test]
fn team_mates_are_told_where_each_other_are() {
    let mut map = room();
    map.entity("target_location").at([-500, 0, 50]).set("message", "West");
    map.entity("target_location").at([500, 0, 50]).set("message", "East").set("count", 1);
    let mut play = setup(Dialect::Baseq3, GameType::TeamDeathmatch).map(&map).start();
    let [ann, bob] = [-400, 400].map(|x| play.enter_team("P", Team::Red, [x, 0]));
    let cy = play.enter_team("Cy", Team::Blue, [-100, 0]);
    assert_eq!(play.configstring(cs::LOCATIONS + 2), "East");
    play.run(1000);
    assert!(play.hears(ann, "tinfo 2  0 1 100 0 2 0 1 2 100 0 2 0"));
    play.command(bob, "say_team help");
    assert!(play.hears(ann, "tchat \"\x19(P^7\x19) (^1East^7)\x19: ^5help\"") && !play.hears(cy, "help"));
}

#[test]
fn in_baseoa_a_suicide_in_a_game_for_two_is_the_others_point() {
    let mut play = setup(Dialect::Baseoa, GameType::FreeForAll).start();
    let ann = play.enter("Ann", [0, 0]);
    let bob = play.enter("Bob", [100, 0]);
    play.command(ann, "kill");
    assert_eq!([ann, bob].map(|client| play.score(client)), [0, 1]);
}
