//! The bots on Debian's maps, and beside the stock ones. `./x bots` plays the full lengths, and prints the figures.

use std::time::Duration;

use fragbox_abi::{EntityNum, Vec3};
use fragbox_tests::Sim;

use crate::debian::{self, Server};

const SQUAD: [&str; 6] = ["Sarge", "Major", "Grunt", "Penguin", "Gargoyle", "Ayumi"];
const NO_LIMITS: &str = "set fraglimit 0; set capturelimit 0; set timelimit 0";
/// A living bot that stays this near to one place for so long is stuck.
const STUCK: (f32, u64) = (200.0, 20);
const DEAD_FLAG: i32 = 1;
const CAPTURE_THE_FLAG: i32 = 4;

/// The minutes to play.
fn minutes(short: u64, full: u64) -> u64 {
    if std::env::var_os("FRAGBOX_BOTS_IN_FULL").is_some() { full } else { short }
}

fn add_squad() -> impl Iterator<Item = String> {
    SQUAD.into_iter().zip(["red", "blue"].into_iter().cycle()).map(|(name, team)| format!("addbot {name} 3 {team}"))
}

fn start(map: &str, game_type: i32, bots: impl IntoIterator<Item = String>) -> Sim {
    let mut sim = debian::sim(&format!("{NO_LIMITS}; set g_dialect baseq3; set g_gametype {game_type}; map {map}"));
    for command in bots {
        sim.console(&command);
    }
    sim
}

/// The killer and the victim of each death in a console's output.
fn deaths(output: &str) -> impl Iterator<Item = (i32, i32)> {
    output.lines().filter_map(|line| {
        let mut numbers = line.strip_prefix("Kill: ")?.split(' ').map(|number| number.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    })
}

fn is_accident(&(killer, victim): &(i32, i32)) -> bool {
    killer == victim || killer == EntityNum::WORLD.raw()
}

/// The most seconds for which any bot was stuck.
fn longest_stay(sim: &mut Sim, minutes: u64) -> u64 {
    let mut stays = [(Vec3::ZERO, 0); SQUAD.len()];
    let mut longest = 0;
    for _ in 0..minutes * 60 * 4 {
        sim.run(Duration::from_millis(250));
        for (number, (place, quarters)) in EntityNum::all().zip(&mut stays) {
            let bot = sim.server.entity(number).unwrap();
            let stayed = bot.state.flags & DEAD_FLAG == 0 && bot.shared.current_origin.distance(*place) < STUCK.0;
            (*place, *quarters) = if stayed { (*place, *quarters + 1) } else { (bot.shared.current_origin, 0) };
            longest = longest.max(*quarters / 4);
        }
    }
    longest
}

#[test]
fn six_bots_play_every_map_and_seldom_get_stuck() {
    let (mut stuck_on, minutes) = (Vec::new(), minutes(1, 5));
    for file in debian::content().list("maps", ".bsp") {
        let map = file.trim_end_matches(".bsp");
        let mut sim = start(map, 0, add_squad());
        let stay = longest_stay(&mut sim, minutes);
        assert_eq!(sim.server.fault_count(), 0, "{map}:\n{}", sim.log);
        let (deaths, accidents) = (deaths(&sim.log).count(), deaths(&sim.log).filter(is_accident).count());
        println!("{map:16} {deaths:3} deaths, {accidents:3} by accident; longest in one place {stay} s");
        stuck_on.extend((stay >= STUCK.1).then(|| map.to_owned()));
    }
    println!("in {minutes} minutes, bots were stuck on {stuck_on:?}");
    assert!(stuck_on.len() <= 5);
}

#[derive(Debug)]
struct Figures {
    frags_a_minute_each: f64,
    percent_accidents: f64,
    captures: usize,
}

impl Figures {
    fn of(output: &str, minutes: u64) -> Self {
        let (deaths, accidents) = (deaths(output).count(), deaths(output).filter(is_accident).count());
        Self {
            frags_a_minute_each: (deaths - accidents) as f64 / (minutes as usize * SQUAD.len()) as f64,
            percent_accidents: 100.0 * accidents as f64 / deaths as f64,
            captures: output
                .lines()
                .filter(|line| line.starts_with("broadcast:") && line.contains(" captured the "))
                .count(),
        }
    }
}

/// Plays the same match with our bots and with the stock ones.
fn compare(map: &str, game_type: i32, minutes: u64) -> (Figures, Figures) {
    let mut sim = start(map, game_type, add_squad());
    sim.run(Duration::from_secs(minutes * 60));

    let mut stock = Server::stock(&format!("+set g_gametype {game_type} +devmap {map}"));
    let bots = add_squad().collect::<Vec<_>>().join("; ");
    // Each frame then stands for 50 ms, and follows the last at once.
    let hurry = format!("set fixedtime 50; set timedemo 1; wait {}", minutes * 60 * 20);
    stock.process.type_line(&format!("{NO_LIMITS}; set bot_nochat 1; {bots}; {hurry}; quit"));
    let figures = (Figures::of(&sim.log, minutes), Figures::of(&stock.process.finish().1, minutes));
    println!("{map}, {minutes} minutes\n  ours:  {:.2?}\n  stock: {:.2?}", figures.0, figures.1);
    figures
}

#[test]
fn ours_frag_as_much_as_the_stock_bots_with_no_more_accidents() {
    for map in ["oa_dm1", "aggressor", "q3dm6ish"] {
        let (ours, stock) = compare(map, 0, minutes(12, 20));
        assert!(stock.frags_a_minute_each > 2.0, "the stock bots did not play");
        assert!(ours.frags_a_minute_each >= stock.frags_a_minute_each);
        assert!(ours.percent_accidents <= stock.percent_accidents);
    }
}

#[test]
fn ours_capture_as_many_flags_as_the_stock_bots() {
    let (ours, stock) = compare("oasago2", CAPTURE_THE_FLAG, 30);
    assert!(ours.captures >= stock.captures && stock.captures > 0);
}

#[test]
fn skill_5_beats_skill_1_in_nine_duels_of_ten() {
    let maps = ["oa_dm1", "aggressor", "q3dm6ish", "oa_dm4", "pul1duel-oa"];
    let scores = maps.into_iter().flat_map(|map| [(map, [5, 1]), (map, [1, 5])]).map(|(map, skills)| {
        let mut sim = start(map, 0, skills.map(|skill| format!("addbot sarge {skill}")));
        sim.run(Duration::from_secs(minutes(3, 5) * 60));
        let strong = i32::from(skills[1] == 5);
        let points = |death @ (killer, victim), bot| {
            if is_accident(&death) { -i32::from(victim == bot) } else { (killer == bot).into() }
        };
        [strong, 1 - strong].map(|bot| deaths(&sim.log).map(|death| points(death, bot)).sum::<i32>())
    });
    let scores: Vec<_> = scores.collect();
    println!("skill 5 against skill 1: {scores:?}");
    assert!(scores.iter().filter(|[strong, weak]| strong > weak).count() >= 9);
}
