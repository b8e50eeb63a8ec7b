//! OpenArena's modes with rounds, and `g_elimination`.

use baseq3::rules::MoveFlags;

use crate::stage::*;

const OA: Dialect = Dialect::Baseoa;
const RED_BASE: [i32; 2] = [-800, 500];
const BLUE_BASE: [i32; 2] = [800, 500];

fn mode(game_type: GameType) -> Setup<baseq3::Module<mod_baseq3::Stock>> {
    let mut map = flag_room();
    map.entity("item_armor_body").at([0, 300, 24]);
    map.entity("team_CTF_redspawn").at([-600, 0, 24]);
    map.entity("team_CTF_bluespawn").at([600, 0, 24]);
    setup(OA, game_type).map(&map).cvar("elimination_roundtime", 20)
}

fn join(play: &mut Play, name: &str, team: &str) -> ClientNum {
    let client = play.join(name);
    play.command(client, &format!("team {team}"));
    play.tic();
    client
}

/// Ann and Al are red, and Bob and Bea blue. The first round is being counted down.
fn four(play: &mut Play) -> [ClientNum; 4] {
    [("Ann", "red"), ("Al", "red"), ("Bob", "blue"), ("Bea", "blue")].map(|(name, team)| join(play, name, team))
}

fn three(play: &mut Play) -> [ClientNum; 3] {
    ["Ann", "Bob", "Cy"].map(|name| join(play, name, "free"))
}

fn is_live(play: &mut Play) -> bool {
    play.game(|game| game.round.is_live())
}

fn await_round(play: &mut Play) {
    play.run_until(8000, is_live);
}

fn await_end(play: &mut Play) {
    play.run_until(21_000, |play| !is_live(play));
}

fn slay(play: &mut Play, killer: ClientNum, victim: ClientNum) {
    play.game(|game| {
        game.kill(victim, Hit { attacker: Some(killer), ..Hit::fatal(victim.entity(), MeansOfDeath::Railgun) })
    });
    play.tic();
}

fn hurt(play: &mut Play, attacker: ClientNum, victim: ClientNum) -> bool {
    let before = play.health(victim);
    play.game(|game| {
        game.damage(Hit { attacker: Some(attacker), ..Hit::new(victim.entity(), 60, MeansOfDeath::Rocket) })
    });
    play.health(victim) < before
}

fn has_flag(play: &mut Play, client: ClientNum, flag: MoveFlags) -> bool {
    play.player(client).move_flags().contains(flag)
}

fn is_out(play: &mut Play, client: ClientNum) -> bool {
    play.game(|game| game.is_out(client))
}

fn team_scores(play: &mut Play) -> [i32; 2] {
    play.game(|game| [game.standings.red, game.standings.blue])
}

fn lines(play: &Play, start: &str) -> Vec<String> {
    play.log().into_iter().filter(|line| line.starts_with(start)).collect()
}

fn commands(play: &mut Play, client: ClientNum, start: &str) -> Vec<String> {
    play.heard(client).into_iter().filter(|command| command.starts_with(start)).collect()
}

#[test]
fn elimination_is_won_by_two_rounds() {
    let mut play = mode(GameType::Elimination).cvar("capturelimit", 1).start();
    let [ann, _, bob, bea] = four(&mut play);
    assert!(has_flag(&mut play, ann, MoveFlags::WEAPONS_OFF) && play.visible_items().is_empty());
    let told = commands(&mut play, bea, "elimination").pop();
    await_round(&mut play);
    assert_eq!(told, Some(format!("elimination 0 0 {}", play.game(|game| game.time))));
    let player = play.player(ann);
    assert_eq!((player.health(), player.armor(OA), player.stat(OA, Stat::Weapons)), (200, 150, 0x1fe));
    assert_eq!((player.weapon(), player.ammo(Weapon::Railgun)), (Weapon::Plasmagun, 20));
    assert!(!has_flag(&mut play, ann, MoveFlags::WEAPONS_OFF));

    let mut ends = Vec::new();
    for round in 1..=2 {
        assert!(!play.logged("Exit: Capturelimit hit."));
        await_round(&mut play);
        ends.push(play.player(ann).origin.x.signum());
        slay(&mut play, ann, bob);
        slay(&mut play, ann, bea);
        let next = play.game(|game| game.time) + 7000;
        assert_eq!(commands(&mut play, ann, "elimination").pop(), Some(format!("elimination {round} 0 {next}")));
        assert!(has_flag(&mut play, ann, MoveFlags::WEAPONS_OFF));
    }
    assert_eq!(ends[0], -ends[1], "the teams change ends");
    assert!(play.logged("Exit: Capturelimit hit.") && play.logged("red:2  blue:0"));
    assert_eq!(
        lines(&play, "ELIMINATION"),
        [
            "ELIMINATION: 1 -1 0: Round 1 has started!",
            "ELIMINATION: 1 1 1: RED wins round 1 by eleminating the enemy team!",
            "ELIMINATION: 2 -1 0: Round 2 has started!",
            "ELIMINATION: 2 1 1: RED wins round 2 by eleminating the enemy team!",
        ]
    );
}

#[test]
fn a_round_that_runs_out_goes_by_the_share_of_survivors_and_then_by_health() {
    let mut play = mode(GameType::Elimination).start();
    let [ann, al, bob, bea] = four(&mut play);
    await_round(&mut play);
    await_end(&mut play);
    await_round(&mut play);
    play.run(600);
    assert!(hurt(&mut play, ann, bob));
    await_end(&mut play);
    let art = join(&mut play, "Art", "red");
    await_round(&mut play);
    slay(&mut play, bea, art);
    await_end(&mut play);
    assert!(play.hears(al, "Blue team has most survivers!"), "two of two are more than two of three");
    let results: Vec<_> = lines(&play, "ELIMINATION").into_iter().filter(|line| !line.contains("started")).collect();
    assert_eq!(
        results,
        [
            "ELIMINATION: 1 -1 4: Round 1 ended in a draw!",
            "ELIMINATION: 2 1 3: RED wins round 2 due to more health left!",
            "ELIMINATION: 3 2 2: BLUE wins round 3 due to more survivors!",
        ]
    );
}

#[test]
fn the_eliminated_fly_and_follow_as_far_as_they_are_allowed() {
    let mut play = mode(GameType::Elimination).start();
    let [ann, _, bob, bea] = four(&mut play);
    await_round(&mut play);
    slay(&mut play, ann, bob);
    play.run(1800);
    let view = |play: &mut Play| play.player(bob).client_num;
    assert_eq!((view(&mut play), play.health(bob), play.player(bob).move_type()), (bob.raw(), 0, MoveType::Spectator));
    play.press(bob, Buttons::ATTACK);
    assert_eq!(view(&mut play), ann.raw());
    play.press(bob, Buttons::USE_HOLDABLE);
    assert_eq!(view(&mut play), bob.raw());
    play.console("elimination_lockspectator 2");
    play.tic();
    play.press(bob, Buttons::USE_HOLDABLE);
    assert_eq!((view(&mut play), play.cvar("elimflags")), (bea.raw(), "2".to_owned()));

    let late = join(&mut play, "Late", "red");
    assert!(is_out(&mut play, late) && play.hears(late, "elimination 0 0 "));
    slay(&mut play, ann, bea);
    await_round(&mut play);
    assert_eq!([play.health(bob), play.health(late)], [200, 200]);
}

#[test]
fn a_death_before_the_round_is_free_and_short() {
    let mut play = mode(GameType::Elimination).start();
    let ann = join(&mut play, "Ann", "red");
    play.heard(ann);
    play.run(14_000);
    assert!((3..=5).contains(&commands(&mut play, ann, "elimination").len()), "the start is put off, now and then");
    assert!(!has_flag(&mut play, ann, MoveFlags::WEAPONS_OFF));
    let bob = join(&mut play, "Bob", "blue");
    play.command(ann, "kill");
    assert!(!play.shows(Event::Obituary));
    play.run(900);
    assert_eq!((play.health(ann), play.score(ann)), (200, 0));
    play.console(&format!("clientkick {bob}"));
    play.run(100);
    assert!(
        play.hears(ann, "Not enough players to start the round") && !has_flag(&mut play, ann, MoveFlags::WEAPONS_OFF)
    );
    join(&mut play, "Bea", "blue");
    await_round(&mut play);
    assert_eq!(lines(&play, "ELIMINATION"), ["ELIMINATION: 1 -1 0: Round 1 has started!"]);
}

#[test]
fn selfdamage_says_who_can_be_hurt() {
    let mut play = mode(GameType::Elimination).cvar("g_friendlyFire", 1).start();
    let [ann, al, ..] = four(&mut play);
    await_round(&mut play);
    play.run(600);
    for (level, expected) in [(0, [false, false]), (1, [true, false]), (2, [true, true])] {
        play.console(&format!("elimination_selfdamage {level}"));
        play.tic();
        assert_eq!([ann, al].map(|victim| hurt(&mut play, ann, victim)), expected);
    }
    assert!(play.hears(ann, "Server: elimination_selfdamage changed to 2"));
}

#[test]
fn a_capture_wins_a_round_of_ctf_elimination() {
    let mut play = mode(GameType::CtfElimination).cvar("capturelimit", 1).start();
    let [ann, ..] = four(&mut play);
    play.place(ann, BLUE_BASE);
    assert_eq!(play.configstring(cs::FLAG_STATUS), "00", "flags wait for the round");
    await_round(&mut play);
    play.place(ann, BLUE_BASE);
    play.place(ann, RED_BASE);
    assert!(!is_live(&mut play) && play.logged("red:1  blue:0"));
    assert_eq!(
        lines(&play, "CTF"),
        [
            "CTF: -1 1 2: The RED flag was returned!",
            "CTF: -1 2 2: The BLUE flag was returned!",
            "CTF_ELIMINATION: 1 -1 -1 4: Round 1 has started!",
            "CTF_ELIMINATION: 1 0 2 0: Ann got the BLUE flag!",
            "CTF_ELIMINATION: 1 0 2 1: Ann captured the BLUE flag!",
        ]
    );
}

#[test]
fn one_way_the_teams_take_turns_and_defenders_win_on_time() {
    let mut play = mode(GameType::CtfElimination).cvar("elimination_ctf_oneway", 1).start();
    let [ann, _, bob, _] = four(&mut play);
    assert_eq!(play.cvar("elimflags"), "1");
    for round in 1..=2 {
        await_round(&mut play);
        assert_eq!(play.configstring(cs::FLAG_STATUS), "00");
        let red_attacks = commands(&mut play, ann, "attackingteam").pop().unwrap() == "attackingteam 1";
        play.place(ann, BLUE_BASE);
        play.place(bob, RED_BASE);
        assert_eq!(play.configstring(cs::FLAG_STATUS), if red_attacks { "01" } else { "10" });
        await_end(&mut play);
        let defenders = if red_attacks { "2 5: BLUE" } else { "1 5: RED" };
        assert!(
            play.logged(&format!("CTF_ELIMINATION: {round} -1 {defenders} wins round {round} by defending the flag!"))
        );
    }
    assert_eq!(team_scores(&mut play), [1, 1]);
}

#[test]
fn the_last_man_outlasts_the_lives_of_the_others() {
    let mut play = mode(GameType::LastManStanding).cvar("g_lms_lives", 2).cvar("fraglimit", 1).start();
    let [ann, bob, cy] = three(&mut play);
    await_round(&mut play);
    let late = join(&mut play, "Late", "free");
    assert!(is_out(&mut play, late));
    slay(&mut play, ann, bob);
    slay(&mut play, ann, cy);
    play.run(1800);
    assert_eq!((play.health(bob), play.score(ann)), (200, 0));
    play.command(ann, "score");
    let scores = commands(&mut play, ann, "scores").pop().unwrap();
    let lives: Vec<_> = scores.split(' ').skip(5 + 14).step_by(15).collect();
    assert_eq!(lives, ["2", "1", "1", "0"]);

    slay(&mut play, ann, bob);
    slay(&mut play, ann, cy);
    assert!(is_live(&mut play), "the dead are in until they would respawn");
    play.run(1900);
    assert!(play.hears(ann, "We have a winner!") && play.logged("Exit: Fraglimit hit."));
    assert_eq!(
        lines(&play, "LMS"),
        [
            "LMS: 1 -1 0: Round 1 has started!",
            "LMS: 1 3 1: Player \"Late^7\" eliminated!",
            "LMS: 1 1 1: Player \"Bob^7\" eliminated!",
            "LMS: 1 2 1: Player \"Cy^7\" eliminated!",
        ]
    );
}

#[test]
fn each_way_of_scoring_last_man_standing() {
    for (scoring, has_overtime, expected) in
        [(0, true, [1, 0, 0]), (1, false, [1, 1, 0]), (2, true, [2, 1, 0]), (3, false, [1, 1, 0])]
    {
        let mut play = mode(GameType::LastManStanding).cvar("g_lms_mode", scoring).cvar("g_regen", 5).start();
        let players @ [ann, bob, cy] = three(&mut play);
        await_round(&mut play);
        slay(&mut play, ann, cy);
        assert!(hurt(&mut play, ann, bob));
        play.run_until(70_000, |play| !is_live(play));
        assert_eq!(play.hears(ann, "Time up - Overtime disabled"), !has_overtime);
        assert_eq!(play.log().iter().any(|line| line.ends_with("killed Bob by MOD_UNKNOWN")), has_overtime);
        assert_eq!(players.map(|player| play.score(player)), expected, "g_lms_mode {scoring}");
    }
}

#[test]
fn g_elimination_arms_any_mode_in_either_dialect() {
    for dialect in Dialect::ALL {
        let rules = mode(GameType::CaptureTheFlag).cvar("g_dialect", dialect.name()).cvar("g_elimination", 1);
        let mut play = rules.cvar("elimination_plasmagun", 0).cvar("elimination_startArmor", 30).start();
        let (ann, bob) = (join(&mut play, "Ann", "red"), join(&mut play, "Bob", "blue"));
        play.run(600);
        assert_eq!((play.player(ann).weapon(), play.player(ann).armor(dialect)), (Weapon::Railgun, 30));
        assert!(!hurt(&mut play, ann, ann));
        slay(&mut play, ann, bob);
        assert_eq!(play.visible_items(), [Item::RedFlag, Item::BlueFlag]);
        assert_eq!(play.configstring(cs::ITEMS).as_bytes()[Item::HeavyArmor.index()], b'1', "ready for a restart");
    }
}

#[test]
fn from_three_players_on_openarena_takes_no_point_that_a_player_lacks() {
    let mut play = mode(GameType::FreeForAll).start();
    let [ann, bob, cy] = three(&mut play);
    slay(&mut play, ann, bob);
    play.command(ann, "kill");
    play.command(cy, "kill");
    assert_eq!([play.score(ann), play.score(cy)], [0, 0]);
}

#[test]
fn instagib_replaces_the_weapons_of_a_round() {
    let mut play = mode(GameType::Elimination).cvar("g_instantgib", 1).start();
    let [ann, ..] = four(&mut play);
    await_round(&mut play);
    assert_eq!(play.player(ann).stat(OA, Stat::Weapons), Weapon::Railgun.bit());
}

#[test]
fn the_eliminated_use_teleporters_and_no_other_trigger() {
    let mut map = room();
    map.entity("trigger_hurt").block([-64, -64, 0], [64, 64, 64]);
    map.entity("trigger_teleport").block([-64, -64, 0], [64, 64, 64]).set("target", "exit");
    map.entity("misc_teleporter_dest").at([500, 0, 24]).set("targetname", "exit");
    let mut play = setup(OA, GameType::Elimination).map(&map).start();
    let [ann, _, bob, _] = four(&mut play);
    await_round(&mut play);
    slay(&mut play, ann, bob);
    play.run(1800);
    play.put(bob, [0, 0, 32]);
    play.tic();
    assert!(play.player(bob).origin.x >= 500.0 && is_out(&mut play, bob) && play.health(bob) == 0);
}
