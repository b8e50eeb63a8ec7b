//! Double domination and domination.

use baseq3::rules::PointMarker::{self, *};

use crate::stage::*;

const A: [i32; 2] = [-800, 500];
const B: [i32; 2] = [800, 500];
const AWAY: [i32; 2] = [0, -700];

fn start(game_type: GameType, map: &MapBuilder, limit: i32) -> (Play, ClientNum, ClientNum) {
    let mut play = setup(Dialect::Baseoa, game_type).map(map).cvar("capturelimit", limit).start();
    let ann = play.enter_team("Ann", Team::Red, [-100, -700]);
    let bob = play.enter_team("Bob", Team::Blue, [100, -700]);
    (play, ann, bob)
}

fn markers(play: &mut Play) -> Vec<PointMarker> {
    let items = play.linked_entities().into_iter().filter(|entity| entity.state.kind == EntityKind::Item.raw());
    let mut markers: Vec<_> = items.filter_map(|entity| PointMarker::from_raw(entity.state.model_index)).collect();
    markers.sort();
    markers
}

fn lines(play: &Play, start: &str) -> Vec<String> {
    play.log().into_iter().filter(|line| line.starts_with(start)).collect()
}

#[test]
fn holding_both_points_for_ten_seconds_scores() {
    let (mut play, ann, bob) = start(GameType::DoubleDomination, &flag_room(), 2);
    assert_eq!((play.configstring(cs::FLAG_STATUS), markers(&mut play)), ("00".to_owned(), vec![NeutralA, NeutralB]));
    assert!(play.configstring(cs::ITEMS).ends_with("111111000"));
    play.place(ann, A);
    play.place(ann, B);
    let taken = format!("ddtaken {}", play.game(|game| game.time));
    assert!(play.hears(bob, &taken));
    play.place(ann, AWAY);
    play.run(8000);
    play.place(bob, B);
    assert_eq!((play.score(bob), markers(&mut play)), (3, vec![BlueB, RedA]));
    play.place(bob, [100, -700]);
    play.run(3000);
    assert_eq!([cs::FLAG_STATUS, cs::SCORES1].map(|index| play.configstring(index)), ["12", "0"]);

    play.place(ann, B);
    let late = play.join("Late");
    assert!(play.hears(late, "ddtaken "));
    play.frag(ann, bob);
    play.run_until(10_000, |play| play.configstring(cs::SCORES1) == "1");
    assert_eq!(play.score(ann), 3 + 2 + 1, "three takes, a frag in defence, and being at a point");
    assert_eq!((play.configstring(cs::FLAG_STATUS), markers(&mut play)), ("33".to_owned(), vec![]));
    let back = format!("elimination 1 0 {}", play.game(|game| game.time) + 10_000);
    assert!(play.hears(bob, &back));
    assert_eq!(
        lines(&play, "DD"),
        [
            "DD: 0 1 0: Ann took point A for RED!",
            "DD: 0 1 1: Ann took point B for RED!",
            "DD: 1 2 1: Bob took point B for BLUE!",
            "DD: 0 1 1: Ann took point B for RED!",
            "DD: -1 1 2: RED scores!",
        ]
    );
    assert!(play.run_until(10_100, |play| play.configstring(cs::FLAG_STATUS) == "01") >= 10_000);
    play.place(ann, A);
    play.run(10_100);
    assert!(play.logged("Exit: Capturelimit hit.") && play.logged("red:2  blue:0"));
}

#[test]
fn double_domination_has_spawn_points_of_its_own() {
    let mut map = flag_room();
    map.entity("info_player_dd_red").at([-300, 0, 24]);
    map.entity("info_player_dd").at([300, 0, 24]);
    let (mut play, ann, bob) = start(GameType::DoubleDomination, &map, 2);
    play.game(|game| [ann, bob].map(|client| game.respawn(client)));
    assert_eq!([ann, bob].map(|client| play.player(client).origin.x), [-300.0, 300.0]);
}

fn with_points(count: i32) -> MapBuilder {
    let mut map = room();
    map.entity("domination_point").at([0, 500, 100]).set("message", "The hall of the mountain king");
    for index in 1..count {
        map.entity("domination_point").at([index * 130, 500, 24]);
    }
    map
}

#[test]
fn each_held_point_scores_every_two_seconds() {
    let (mut play, ann, bob) = start(GameType::Domination, &with_points(3), 6);
    let names = format!("dompointnames 3 \"{:20}{:20}{:60}\"", "The hall of the mo", "Point 1", "Point 2");
    let late = play.join("Late");
    let heard = play.heard(late);
    assert!(heard.contains(&names) && heard.contains(&"domStatus 3 3 3 3".to_owned()), "{heard:?}");
    play.run_until(2000, |play| play.game(|game| game.time % 2000 == 0));
    play.place(bob, [0, 500]);
    play.place(bob, [260, 500]);
    play.place(ann, [0, 500]);
    assert!(play.hears(late, "domStatus 3 1 3 2"));
    assert_eq!((markers(&mut play), play.score(ann)), (vec![Neutral, Red, Blue], 0));
    play.run(2000);
    assert_eq!(
        lines(&play, "DOM"),
        [
            "DOM: 1 0 0 2: BLUE takes point The hall of the mo!",
            "DOM: 1 2 0 2: BLUE takes point Point 2!",
            "DOM: 0 0 0 1: RED takes point The hall of the mo!",
            "DOM: -1 0 1 1: RED holds point The hall of the mo for 1 point!",
            "DOM: -1 2 1 2: BLUE holds point Point 2 for 1 point!",
        ]
    );
    play.place(ann, [130, 500]);
    play.run(6000);
    assert!(play.logged("Exit: Capturelimit hit.") && play.logged("red:7  blue:4"));
}

#[test]
fn six_points_at_most_count_and_score_half_as_often() {
    let (mut play, ann, _) = start(GameType::Domination, &with_points(7), 0);
    assert_eq!(markers(&mut play), [Neutral; 6]);
    play.place(ann, [0, 500]);
    play.run(12_000);
    assert!((3..=4).contains(&play.game(|game| game.standings.red)));
}

#[test]
fn a_map_without_points_is_played_with_a_warning() {
    for game_type in [GameType::DoubleDomination, GameType::Domination] {
        let (mut play, ..) = start(game_type, &room(), 1);
        play.run(12_000);
        assert!(play.output().contains("WARNING: the map") && !play.game(|game| game.phase.is_over()));
    }
}
