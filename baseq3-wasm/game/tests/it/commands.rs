//! What players and the operator can type.

use baseq3::rules::MoveType;

use crate::stage::*;

/// Ann, Bob and Cy, who have heard all there was to hear.
fn three(dialect: Dialect) -> (Play, [ClientNum; 3]) {
    let mut play = setup(dialect, GameType::FreeForAll).start();
    let clients = [("Ann", 0), ("Bob", 100), ("Cy", 200)].map(|(name, x)| play.enter(name, [x, 0]));
    for &client in clients.iter() {
        drop(play.heard(client));
    }
    (play, clients)
}

/// Ann types `line`. Those marked `true` of Ann, Bob and Cy are sent `expected` and nothing else.
#[track_caller]
fn check(dialect: Dialect, line: &str, expected: &str, receivers: [bool; 3]) {
    let (mut play, clients) = three(dialect);
    play.command(clients[0], line);
    let wanted = receivers.map(|receives| Vec::from_iter(receives.then(|| expected.to_owned())));
    assert_eq!(clients.map(|client| play.heard(client)), wanted, "{line}");
}

const ALL: [bool; 3] = [true; 3];
const ANN_AND_BOB: [bool; 3] = [true, true, false];
const ANN: [bool; 3] = [true, false, false];

#[test]
fn chat_reaches_its_audience() {
    check(Dialect::Baseq3, "say hello there", "chat \"Ann^7\x19: ^2hello there\"", ALL);
    check(Dialect::Baseq3, "say_team hi", "chat \"Ann^7\x19: ^2hi\"", ALL);
    check(Dialect::Baseq3, "tell bob psst", "chat \"\x19[Ann^7\x19]\x19: ^6psst\"", ANN_AND_BOB);
    check(Dialect::Baseq3, "gc 1 3", "chat \"\x19[Ann^7\x19]\x19: ^6cover me\"", ANN_AND_BOB);
    check(Dialect::Baseoa, "vsay yes", "vchat 0 0 50 yes", ALL);
    check(Dialect::Baseoa, "vsay_team yes", "vchat 0 0 50 yes", ALL);
    check(Dialect::Baseoa, "vosay no", "vchat 1 0 50 no", ALL);
    check(Dialect::Baseoa, "vosay_team no", "vchat 1 0 50 no", ALL);
    check(Dialect::Baseoa, "vtell 1 praise", "vtell 0 0 54 praise", ANN_AND_BOB);
    check(Dialect::Baseoa, "votell 1 praise", "vtell 1 0 54 praise", ANN_AND_BOB);
    check(Dialect::Baseoa, "vtaunt", "vchat 0 0 50 taunt", ALL);
}

#[test]
fn questions_and_mistakes_are_answered() {
    for (line, answer) in [
        ("where", "(0 0 24)"),
        ("team", "Free team"),
        ("dance", "unknown cmd dance"),
        ("vsay yes", "unknown cmd vsay"),
        ("tell 1", "Usage: tell <player id> <message>"),
        ("tell 63 hi", "User 63 is not on the server"),
        ("gc 1 -1", "Bad order: -1"),
        ("follow nobody", "User nobody is not on the server"),
        ("give all", "Cheats are not enabled on this server."),
        ("vote yes", "No vote in progress."),
    ] {
        check(Dialect::Baseq3, line, &format!("print \"{answer}\n\""), ANN);
    }
    check(Dialect::Baseoa, "getmappage 7", &format!("mappage 0 room{}", " ---".repeat(9)), ANN);
}

#[test]
fn cheats_work_after_devmap() {
    let mut play = deathmatch().start();
    play.console("devmap room");
    let ann = play.enter("Ann", [0, 0]);
    let q3 = Dialect::Baseq3;
    for line in ["give all", "give Quad Damage", "give excellent", "god", "notarget", "setviewpos 10 20 300 90"] {
        play.command(ann, line);
    }
    let player = play.player(ann);
    assert!(player.has_weapon(q3, Weapon::Bfg) && !player.has_weapon(q3, Weapon::GrapplingHook));
    assert_eq!((player.ammo(Weapon::Bfg), player.armor(q3), player.persistent(Persistent::Excellent)), (999, 200, 1));
    assert_eq!((player.origin, player.view_angles.y), (Vec3::new(10.0, 20.0, 301.0), 90.0));
    assert!(player.has_powerup(Powerup::Quad) && play.game(|game| game.clients[ann].life.no_target));
    play.game(|game| game.damage(Hit::new(ann.entity(), 500, MeansOfDeath::Lava)));
    assert_eq!(play.health(ann), 100);

    play.command(ann, "noclip");
    play.tic();
    assert_eq!(play.player(ann).move_type(), MoveType::Noclip);
    let guest = play.try_join(r"\name\Bob\ip\10.0.0.1").unwrap();
    play.command(guest, "levelshot");
    assert!(play.hears(guest, "must be executed by a local client"));
}

#[test]
fn teams_cannot_be_changed_in_quick_succession() {
    let (mut play, [ann, ..]) = three(Dialect::Baseq3);
    play.command(ann, "team spectator");
    play.command(ann, "team free");
    assert!(play.hears(ann, "May not switch teams more than once per 5 seconds."));
    play.run(5000);
    play.command(ann, "team free");
    assert_eq!((play.team(ann), play.health(ann)), (Team::Free, 125));
}

#[test]
fn a_task_is_published() {
    let (mut play, [ann, ..]) = three(Dialect::Baseq3);
    play.command(ann, "teamtask 2");
    assert!(play.configstring(cs::PLAYERS).contains(r"\tt\2\"));
}

#[test]
fn in_the_intermission_a_command_is_chat() {
    let (mut play, [ann, bob, _]) = three(Dialect::Baseoa);
    play.console("endgamenow");
    play.run(1100);
    play.command(ann, "kill them all");
    assert!(play.hears(bob, "^2kill them all"));
}

#[test]
fn a_players_text_stays_text() {
    let mut play = setup(Dialect::Baseoa, GameType::FreeForAll).start();
    let (ann, bob) = (play.join("Ann"), play.join("Bob"));
    let lines_before = play.log().len();
    play.game(|game| {
        let userinfo =
            [("name", "x\r\x1b[2J"), ("model", &"m".repeat(500)), ("cl_guid", "a\x0b b")].into_iter().collect();
        baseq3::guest::client::set_userinfo(ann, &userinfo);
        game.say(ann, baseq3::commands::Audience::Everybody, "a\"; quit\n  0:00 Exit: no");
    });
    play.command(ann, "teamtask 1");
    assert_eq!(play.heard(bob).iter().rfind(|command| command.starts_with("chat")).unwrap().matches('"').count(), 2);
    let log = play.log();
    assert_eq!(log.len(), lines_before + 2);
    assert!(log.iter().all(|line| !line.contains(|char: char| char.is_control())));
    assert!(play.configstring(cs::PLAYERS).len() < 200);
}

#[test]
fn the_operator_has_the_stock_commands() {
    let (mut play, [ann, bob, _]) = three(Dialect::Baseq3);
    assert!(play.console("entitylist").contains("info_player_deathmatch"));
    assert!(play.console("game_memory").starts_with("Game memory status"));
    assert_eq!(play.console("forceteam"), "Usage: forceteam <player> <team>\n");
    play.console("forceteam bob spectator");
    assert_eq!(play.team(bob), Team::Spectator);
    play.console("back in five");
    assert!(play.hears(ann, "print \"server: back in five\n\""));
    play.console("set fraglimit 7");
    play.tic();
    assert!(play.hears(ann, "Server: fraglimit changed to 7"));

    let (mut play, [ann, ..]) = three(Dialect::Baseoa);
    for line in ["back in five", "cp look here", "chat hello"].iter() {
        drop(play.console(line));
    }
    assert_eq!(play.heard(ann), ["cp \"look here\"", "chat \"hello\""]);
}
