//! The operator's switches and files.

use baseq3::Module;
use mod_baseq3::Stock;

use crate::stage::*;

fn openarena() -> Setup<Module<Stock>> {
    setup(Dialect::Baseoa, GameType::FreeForAll).cvar("g_spawnprotect", 0)
}

fn pair(setup: Setup<Module<Stock>>) -> (Play, ClientNum, ClientNum) {
    let mut play = setup.start();
    let (ann, bob) = (play.enter("Ann", [0, 0]), play.enter("Bob", [300, 0]));
    (play, ann, bob)
}

fn weapons_of(play: &mut Play, dialect: Dialect, client: ClientNum) -> Vec<Weapon> {
    let player = play.player(client);
    Weapon::all(dialect).filter(|&weapon| player.has_weapon(dialect, weapon)).collect()
}

/// The health that a blow of `damage` from `attacker` takes.
fn harm(play: &mut Play, attacker: ClientNum, victim: ClientNum, damage: i32) -> i32 {
    let before = play.health(victim);
    let hit = Hit { attacker: Some(attacker), ..Hit::new(victim.entity(), damage, MeansOfDeath::Shotgun) };
    play.game(|game| game.damage(hit));
    before - play.health(victim)
}

#[test]
fn a_weapon_switch_leaves_one_weapon_and_no_items_in_either_dialect() {
    let cases = [
        (0, 0, vec![Weapon::Gauntlet, Weapon::Machinegun]),
        (1, 0, vec![Weapon::Railgun]),
        (2, 0, vec![Weapon::Gauntlet, Weapon::Railgun]),
        (2, 1, vec![Weapon::RocketLauncher]),
    ];
    for dialect in Dialect::ALL {
        for (gib, rockets, weapons) in cases.clone() {
            let rules = setup(dialect, GameType::FreeForAll).cvar("g_instantgib", gib).cvar("g_rockets", rockets);
            let mut play = rules.arena().start();
            let ann = play.join("Ann");
            play.run(500);
            assert_eq!(weapons_of(&mut play, dialect, ann), weapons);
            assert_eq!(play.visible_items().is_empty(), gib + rockets > 0);
        }
    }
}

#[test]
fn an_instagib_slug_kills_through_armor_and_shows_its_side() {
    let mut play = setup(Dialect::Baseoa, GameType::TeamDeathmatch).cvar("g_instantgib", 1).start();
    let (ann, bob) = (play.enter_team("Ann", Team::Red, [0, 0]), play.enter_team("Bob", Team::Blue, [300, 0]));
    play.game(|game| game.player_mut(bob).unwrap().set_armor(200));
    play.run(1000);
    play.fire_at(ann, bob);
    assert!(!play.is_alive(bob));
    assert!(play.configstring(cs::PLAYERS + ann.index()).contains(r"\c1\4\c2\4\"));
    assert!(play.configstring(cs::PLAYERS + bob.index()).contains(r"\c1\1\c2\1\"));
    assert!(play.configstring(0).contains(r"\g_instantgib\1"));
}

#[test]
fn a_vampire_gains_a_share_of_an_enemys_health_up_to_a_limit() {
    let (mut play, ann, bob) = pair(openarena().cvar("g_vampire", 0.5).cvar("g_vampire_max_health", 130));
    let before = play.health(ann);
    harm(&mut play, ann, bob, 41);
    assert_eq!(play.health(ann), before + 20);
    assert_eq!(harm(&mut play, ann, ann, 20), 10);
    harm(&mut play, ann, bob, 1000);
    assert_eq!(play.health(ann), 130);
}

#[test]
fn health_comes_back_up_to_the_maximum() {
    let (mut play, ann, _) = pair(deathmatch().cvar("g_regen", 7));
    play.game(|game| game.player_mut(ann).unwrap().set_health(80));
    play.run(2000);
    assert_eq!(play.health(ann), 94);
    play.run(3000);
    assert_eq!(play.health(ann), 100);
}

#[test]
fn damage_is_scaled_by_the_modifier_and_by_a_lead() {
    let (mut play, ann, bob) = pair(openarena().cvar("g_damageModifier", 1.5));
    assert_eq!(harm(&mut play, ann, bob, 10), 15);
    play.console("g_damageModifier 0; g_catchup 10");
    play.tic();
    assert!(play.hears(ann, "Server: g_catchup changed to 10"));
    for (gain, harm_done) in [(5, 20), (2, 16), (10, 10)] {
        play.game(|game| game.add_score(ann, Vec3::ZERO, gain));
        assert_eq!(harm(&mut play, ann, bob, 20), harm_done);
    }
    assert_eq!(harm(&mut play, bob, ann, 20), 20);
}

#[test]
fn gravity_is_the_maps_times_the_modifier() {
    let (mut play, ann, _) = pair(openarena().cvar("g_gravityModifier", 0.25));
    play.run(200);
    assert_eq!(play.player(ann).gravity, 200);
}

#[test]
fn the_dead_come_back_in_waves() {
    let (mut play, ann, bob) = pair(openarena().cvar("g_respawntime", 10));
    let wave = (play.time() + 1700 + 9999) / 10_000 * 10_000;
    play.frag(ann, bob);
    assert!(play.hears(bob, &format!("respawn {wave}")));
    play.input(bob).buttons = Buttons::ATTACK.bits();
    play.run_until(15_000, |play| play.is_alive(bob));
    assert!((wave..wave + 200).contains(&play.time()), "{} and {wave}", play.time());
}

/// Whether Ann, whose view is 200 ms old, hits a strafing Bob where she sees him.
fn hits_what_she_sees(compensates: i32, userinfo: &str) -> bool {
    let mut play = openarena().cvar("g_delagHitscan", compensates).cvar("g_instantgib", 1).start();
    let (ann, bob) = (play.try_join(&format!(r"\name\Ann{userinfo}")).unwrap(), play.enter("Bob", [300, -200]));
    play.place(ann, [0, 0]);
    play.set_lag(ann, 200);
    play.look(bob, 0.0, 90.0);
    play.run(1000);
    play.input(bob).forward = 127;
    play.run(400);
    let seen = play.player(bob).origin;
    play.run(200 - play.tic_length());
    play.look_at(ann, seen);
    play.press(ann, Buttons::ATTACK);
    !play.is_alive(bob)
}

#[test]
fn lag_is_compensated_for_the_weapons_that_a_client_asks_for() {
    assert!(!hits_what_she_sees(0, r"\cg_delag\1"));
    for (wish, hits) in [("", true), (r"\cg_delag\1", true), (r"\cg_delag\16", true), (r"\cg_delag\14", false)] {
        assert_eq!(hits_what_she_sees(1, wish), hits, "{wish}");
    }
    assert!(!hits_what_she_sees(1, r"\cg_delag\1\cg_cmdTimeNudge\200"));
    assert!(hits_what_she_sees(1, r"\cg_delag\1\cg_cmdTimeNudge\-2000000000"));
}

#[test]
fn a_true_ping_is_how_old_the_view_is() {
    let (mut play, ann, _) = pair(openarena().cvar("g_truePing", 1));
    play.set_lag(ann, 300);
    play.run(20_000);
    play.heard(ann);
    play.command(ann, "score");
    let scores = play.heard(ann).into_iter().find(|line| line.starts_with("scores")).unwrap();
    let numbers: Vec<i32> = scores.split(' ').skip(5).map(|word| word.parse().unwrap()).collect();
    let ping = numbers.chunks(15).find(|entry| entry[0] == ann.raw()).unwrap()[2];
    assert!((200..=300).contains(&ping), "{scores}");
}

#[test]
fn a_match_with_every_switch_is_the_same_through_swaps() {
    assert_swaps_change_nothing(6000, || {
        let switches = ["g_instantgib", "g_vampire", "g_regen", "g_catchup", "g_respawntime", "g_delagHitscan"];
        let rules = switches.iter().fold(openarena(), |rules, name| rules.cvar(name, 2));
        let (mut play, ann, bob) = pair(rules.file("sprees.dat", SPREES));
        play.set_lag(ann, 150);
        play.look_at(ann, Vec3::new(300.0, 0.0, 24.0));
        play.input(ann).buttons = Buttons::ATTACK.bits();
        *play.input(bob) = UserCmd { buttons: Buttons::ATTACK.bits(), right: 20, ..*play.input(bob) };
        play
    });
}

fn with_maps(setup: Setup<Module<Stock>>) -> Setup<Module<Stock>> {
    ["one", "two", "three"].iter().fold(setup, |setup, map| setup.file(&format!("maps/{map}.bsp"), room().build()))
}

#[test]
fn only_listed_maps_can_be_voted_for() {
    let list = "\u{feff}TWO // the best\r\n\"one\" missing\r\n";
    let (mut play, ann, _) = pair(with_maps(openarena()).file("votemaps.cfg", list));
    play.command(ann, "getmappage 0");
    assert!(play.hears(ann, "mappage 0 TWO one missing ---"));
    for map in ["three", "missing"] {
        play.command(ann, &format!("callvote map {map}"));
        assert!(play.hears(ann, "Map is not available."), "{map}");
    }
    play.command(ann, "callvote map two");
    assert_eq!(play.configstring(cs::VOTE_STRING), "map two");
}

#[test]
fn a_custom_vote_runs_the_operators_command() {
    let votes = "{\nvotecommand \"ig\"\ndisplayname \"Instagib?\"\ncommand \"g_instantgib 1; map_restart 0\"\n}\n{\nvotecommand x\n}";
    let mut play = openarena().file("votecustom.cfg", votes).start();
    let ann = play.join("Ann");
    assert!(play.hears(ann, "customvotes ig "));
    assert!(play.output().contains("votecustom.cfg: a vote needs"));
    for (names, line, answer) in [
        ("/map/", "callvote custom ig", "Not allowed here."),
        ("/custom/", "callvote custom", "Custom vote commands are: ig"),
        ("/custom/", "callvote custom x", "Command could not be found"),
        ("/custom/", "callvote custom ig", "called a vote"),
    ] {
        play.console(&format!("g_voteNames {names}"));
        play.tic();
        play.command(ann, line);
        assert!(play.hears(ann, answer), "{line}");
    }
    assert_eq!(play.configstring(cs::VOTE_STRING), "Instagib?");
    play.run(4000);
    assert_eq!(weapons_of(&mut play, Dialect::Baseoa, ann), [Weapon::Railgun]);
}

#[test]
fn the_next_map_is_another_of_the_pool() {
    let rules = with_maps(openarena()).cvar("g_autonextmap", 1).file("maps_dm.cfg.org", "room one missing two a;quit");
    let mut play = rules.start();
    let mut played = vec![play.cvar("mapname")];
    for _ in 0..8 {
        play.console("endgamenow");
        play.run_until(20_000, |play| Some(&play.cvar("mapname")) != played.last());
        played.push(play.cvar("mapname"));
    }
    played.sort();
    played.dedup();
    assert_eq!(played, ["one", "room", "two"]);
}

#[test]
fn a_newcomer_is_greeted_only_if_there_is_a_greeting() {
    let mut play = openarena().file("motd.cfg", "Welcome \"home\"\r\nBe nice").cvar("g_music", "music/a.ogg").start();
    let ann = play.join("Ann");
    assert!(play.heard(ann).contains(&"cp \"Welcome 'home'\nBe nice\"".to_owned()));
    assert_eq!((play.configstring(cs::MUSIC), play.cvar("g_humanplayers")), ("music/a.ogg".into(), "1".into()));
    let mut play = openarena().start();
    let ann = play.join("Ann");
    assert!(!play.heard(ann).iter().any(|line| line.starts_with("cp")));
}

const SPREES: &str = "[kspree]\nlevel = 1\nmessage = [n] has [k] kills\nsound = sound/a.wav\n\n\
                      [DSPREE]\nLevel = 2\nmessage = [n] has died [k] times\nprintpos = 1\n\
                      [mkill]\nkills = 2\nmessage = [k] at once for [n]\nnonsense";

#[test]
fn sprees_and_multikills_are_announced() {
    let rules = openarena().file("sprees.dat", SPREES).cvar("g_spreeDiv", 2).cvar("g_altExcellent", 1);
    let mut play = rules.start();
    assert!(play.output().contains("sprees.dat: line 13 is no section"));
    let (ann, bob) = (play.enter("[k]Ann", [0, 0]), play.enter("Bob", [300, 0]));
    let mut said = Vec::new();
    for pause in [0, 4000, 4000, 4000] {
        play.frag(ann, bob);
        play.game(|game| game.respawn(bob));
        play.run(pause);
        said.extend(play.heard(ann).into_iter().filter(|line| line.starts_with("chat") || line.starts_with("cp")));
    }
    let expected = [
        "cp \"Bob has died 2 times\"",
        "chat \"2 at once for [k]Ann\"",
        "chat \"[k]Ann has 2 kills\"",
        "cp \"Bob has died 4 times\"",
        "chat \"[k]Ann has 4 kills\"",
    ];
    assert_eq!(said, expected);
}

#[test]
fn the_fourth_line_of_a_burst_is_not_heard() {
    let (mut play, ann, bob) = pair(openarena());
    for (line, is_heard) in [("one", true), ("two", true), ("three", true), ("four", false)] {
        play.command(ann, &format!("say {line}"));
        assert_eq!(play.hears(bob, line), is_heard, "{line}");
    }
    assert!(play.hears(ann, "You are flooding"));
    play.run(2000);
    play.command(ann, "say five");
    assert!(play.hears(bob, "five"));
}

#[test]
fn renaming_is_limited() {
    let (mut play, ann, _) = pair(openarena().cvar("g_maxNameChanges", 2));
    for (wait, wanted, name) in [(0, "A", "A"), (5000, "B", "A"), (6000, "C", "C"), (11_000, "D", "C")] {
        play.run(wait);
        play.command(ann, &format!(r#"userinfo "\name\{wanted}""#));
        assert_eq!(play.game(|game| game.name(ann).to_owned()), name);
        assert_eq!(play.userinfo(ann).value("name"), name);
    }
}

#[test]
fn the_console_talks_to_a_team_and_ejects() {
    let mut play = setup(Dialect::Baseoa, GameType::TeamDeathmatch).start();
    let (ann, bob) = (play.enter_team("Ann", Team::Red, [0, 0]), play.enter_team("Bob", Team::Blue, [300, 0]));
    assert!(play.hears(bob, "team \"1\""));
    play.console("say_team r hold on");
    assert!(play.hears(ann, "(console): ^5hold on") && !play.hears(bob, "hold on"));
    play.console("eject bob too loud");
    assert!(play.hears(ann, "too loud"));
    assert_eq!(play.clients(), [ann]);
    play.console("eject -1");
    assert_eq!(play.clients(), []);
}
