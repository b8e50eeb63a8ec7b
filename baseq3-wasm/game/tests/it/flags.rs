//! Capture the flag, and one-flag.

use crate::stage::*;

const RED_BASE: [i32; 2] = [-800, 500];
const BLUE_BASE: [i32; 2] = [800, 500];
const MIDDLE: [i32; 2] = [0, 500];

/// Ann and Al are red, and Bob and Bea blue. All stand far from both bases.
fn four(dialect: Dialect, game_type: GameType) -> (Play, [ClientNum; 4]) {
    let mut play = setup(dialect, game_type).map(&flag_room()).cvar("capturelimit", 2).start();
    let roster = [("Ann", Team::Red, -150), ("Al", Team::Red, -50), ("Bob", Team::Blue, 50), ("Bea", Team::Blue, 150)];
    let clients = roster.map(|(name, team, x)| play.enter_team(name, team, [x, -700]));
    (play, clients)
}

fn ctf() -> (Play, [ClientNum; 4]) {
    four(Dialect::Baseq3, GameType::CaptureTheFlag)
}

fn walk(play: &mut Play, client: ClientNum, route: &[[i32; 2]]) {
    for &spot in route.iter() {
        play.place(client, spot);
    }
}

/// Has a player pick up the flag that has been dropped.
fn fetch(play: &mut Play, client: ClientNum, owner: Team) {
    play.run(1000);
    let spot = play.game(|game| game.origin(game.dropped_flag(owner).expect("it lies in the field")));
    play.place(client, [spot.x as i32, spot.y as i32]);
}

#[test]
fn captures_score_up_to_the_limit() {
    let (mut play, [ann, ..]) = ctf();
    assert_eq!(play.configstring(cs::FLAG_STATUS), "00");
    play.place(ann, BLUE_BASE);
    assert_eq!((play.configstring(cs::FLAG_STATUS).as_str(), play.visible_items()), ("01", vec![Item::RedFlag]));
    assert_eq!(play.player(ann).carried_flag(), Some(Powerup::BlueFlag));
    play.place(ann, RED_BASE);
    assert_eq!([cs::FLAG_STATUS, cs::SCORES1, cs::SCORES2].map(|index| play.configstring(index)), ["00", "1", "0"]);
    assert_eq!((play.score(ann), play.player(ann).persistent(Persistent::Captures)), (5, 1));
    assert!(play.shows(Event::GlobalTeamSound) && play.hears(ann, "Ann^7 captured the BLUE flag!"));
    walk(&mut play, ann, &[BLUE_BASE, RED_BASE]);
    assert!(play.logged("Exit: Capturelimit hit.") && play.logged("red:2  blue:0"));
}

#[test]
fn a_capture_waits_for_ones_own_flag_and_its_helpers_get_assists() {
    let (mut play, [ann, al, bob, _]) = ctf();
    walk(&mut play, bob, &[RED_BASE, [0, -300]]);
    walk(&mut play, ann, &[BLUE_BASE, RED_BASE]);
    assert_eq!((play.score(ann), play.configstring(cs::FLAG_STATUS).as_str()), (0, "11"));
    play.frag(al, bob);
    assert_eq!((play.score(al), play.configstring(cs::FLAG_STATUS).as_str()), (1 + 2, "21"));
    fetch(&mut play, al, Team::Red);
    play.tic();
    assert_eq!([ann, al].map(|client| play.score(client)), [5, 3 + 1 + 1 + 2]);
    assert_eq!(play.player(al).persistent(Persistent::Assists), 2);
}

#[test]
fn a_dropped_flag_can_be_carried_on_or_goes_home_by_itself() {
    let (mut play, [ann, al, bob, _]) = ctf();
    walk(&mut play, ann, &[BLUE_BASE, [0, 0]]);
    play.frag(bob, ann);
    fetch(&mut play, al, Team::Blue);
    assert_eq!(play.player(al).carried_flag(), Some(Powerup::BlueFlag));
    play.command(al, "disconnect");
    assert_eq!(play.run_until(40_000, |play| play.configstring(cs::FLAG_STATUS) == "00"), 30_000);
    assert_eq!(play.visible_items(), [Item::RedFlag, Item::BlueFlag]);
}

#[test]
fn a_flag_goes_home_with_a_suicide_and_stays_behind_a_teleport() {
    for (command, status) in [("kill", "00"), ("team blue", "00"), ("", "02")] {
        let (mut play, [ann, ..]) = ctf();
        walk(&mut play, ann, &[BLUE_BASE, [0, 0]]);
        if command.is_empty() {
            play.game(|game| game.give_item(ann, Item::Teleporter));
            play.press(ann, Buttons::USE_HOLDABLE);
        } else {
            play.command(ann, command);
        }
        assert_eq!((play.configstring(cs::FLAG_STATUS).as_str(), play.player(ann).carried_flag()), (status, None));
    }
}

#[test]
fn one_who_only_watches_the_carrier_has_no_flag_to_lose() {
    let (mut play, [ann, _, bob, _]) = ctf();
    walk(&mut play, ann, &[BLUE_BASE, [0, 0]]);
    play.command(bob, "follow Ann");
    play.tic();
    assert_eq!(play.player(bob).carried_flag(), Some(Powerup::BlueFlag));
    play.game(|game| (game.drop_flag(bob), game.return_carried_flag(bob)));
    assert_eq!((play.configstring(cs::FLAG_STATUS).as_str(), play.visible_items()), ("01", vec![Item::RedFlag]));
}

#[track_caller]
fn check_defence(points: i32, arrange: impl FnOnce(&mut Play, [ClientNum; 4])) {
    let (mut play, clients @ [_, al, bob, _]) = ctf();
    arrange(&mut play, clients);
    play.frag(al, bob);
    assert_eq!((play.score(al), play.player(al).persistent(Persistent::Defends)), (1 + points, points.min(1)));
}

#[test]
fn frags_that_defend_the_base_or_the_carrier_earn_more() {
    check_defence(0, |_, _| {});
    check_defence(1, |play, [_, _, bob, _]| play.place(bob, [-500, 500]));
    check_defence(1, |play, [ann, ..]| walk(play, ann, &[BLUE_BASE, [0, -500]]));
    check_defence(2, |play, [ann, _, bob, _]| {
        play.place(ann, BLUE_BASE);
        play.game(|game| game.damage(game.aim(bob).hit(ann.entity(), 7, MeansOfDeath::Machinegun)));
    });
}

#[test]
fn teams_enter_and_respawn_at_their_own_points() {
    let mut map = flag_room();
    map.entity("team_CTF_redplayer").at([-900, 0, 24]);
    map.entity("team_CTF_redspawn").at([-600, 0, 24]);
    let mut play = setup(Dialect::Baseq3, GameType::CaptureTheFlag).map(&map).start();
    let [ann, bob] = ["Ann", "Bob"].map(|name| play.join(name));
    play.command(ann, "team red");
    play.command(bob, "team blue");
    assert_eq!((play.player(ann).origin.x, play.player(bob).origin.y), (-900.0, -950.0));
    play.command(ann, "kill");
    play.revive(ann);
    assert_eq!(play.player(ann).origin.x, -600.0);
}

#[test]
fn the_one_flag_is_taken_to_the_enemys_base() {
    let (mut play, [ann, _, bob, _]) = four(Dialect::Baseoa, GameType::OneFlag);
    let status = |play: &Play| play.configstring(cs::FLAG_STATUS);
    walk(&mut play, ann, &[BLUE_BASE, MIDDLE, RED_BASE, [0, 0]]);
    assert_eq!((status(&play).as_str(), play.score(ann)), ("2", 0));
    play.frag(bob, ann);
    assert_eq!(status(&play), "4");
    fetch(&mut play, bob, Team::Free);
    assert_eq!(status(&play), "3");
    play.place(bob, RED_BASE);
    assert_eq!([status(&play), play.configstring(cs::SCORES2)], ["0", "1"]);
    assert!(play.logged("1FCTF: 2 -1 1: Bob captured the flag!"));
    assert_eq!(play.visible_items().len(), 3);
}
