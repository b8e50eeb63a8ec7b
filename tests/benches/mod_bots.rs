//! An old mod's bots on Debian's maps, here and on ioq3ded: how they play, and what they cost.
//!
//! The arguments are the mod's folder, the minutes for each map, the game type, and the maps. `--alone` leaves ioq3ded
//! out, and `--set=NAME=VALUE` sets a cvar.

#[allow(dead_code, reason = "the conformance tests use the rest")]
#[path = "../conformance/debian.rs"]
mod debian;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use fragbox_abi::{EntityNum, Vec3};
use fragbox_tests::{Process, Sim, private_address, words};
use rustix::time::{ClockId, clock_gettime};

const SQUAD: [&str; 6] = ["Sarge", "Major", "Grunt", "Penguin", "Gargoyle", "Ayumi"];
const TIC: Duration = Duration::from_millis(50);
/// A living bot that stays this near to one place for so many tics is stuck.
const STUCK: (f32, u32) = (200.0, 400);
const DEAD_FLAG: i32 = 1;

struct Trial {
    folder: PathBuf,
    tics: u32,
    settings: String,
}

#[derive(Clone, Copy, Default)]
struct Score {
    frags: usize,
    accidents: usize,
    captures: usize,
}

impl Score {
    fn add(&mut self, output: &str) {
        for line in output.lines() {
            if let Some([killer, victim, ..]) = line.strip_prefix("Kill: ").map(words).as_deref() {
                let is_accident = killer == victim || *killer == EntityNum::WORLD.raw().to_string();
                *if is_accident { &mut self.accidents } else { &mut self.frags } += 1;
            }
            self.captures += usize::from(line.starts_with("broadcast:") && line.contains(" captured the "));
        }
    }

    fn of(output: &str) -> Self {
        let mut score = Self::default();
        score.add(output);
        score
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = 100.0 * self.accidents as f64 / (self.frags + self.accidents).max(1) as f64;
        write!(f, "{:5} frags, {share:4.1} % accidents, {:3} captures", self.frags, self.captures)
    }
}

fn add_squad() -> String {
    SQUAD
        .into_iter()
        .zip(["red", "blue"].into_iter().cycle())
        .map(|(name, team)| format!("addbot {name} 3 {team};"))
        .collect()
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap()
}

impl Trial {
    fn install(&self, home: &Path) {
        assert!(Command::new("cp").arg("-rL").arg(&self.folder).arg(home.join("old")).status().unwrap().success());
    }

    /// Gives the console's output, and prints what only our side can measure.
    fn ours(&self, map: &str) -> String {
        let settings = format!("set com_basegame baseoa; set fs_game old; {}", self.settings);
        let mut sim = Sim::prepared(&settings, |home, config| {
            config.base_path = debian::base_path("openarena-server");
            self.install(home);
        });
        sim.console(&format!("map {map}"));
        sim.run(Duration::from_secs(1));
        sim.console(&add_squad());
        let (mut total, mut longest, mut stuck) = (Duration::ZERO, Duration::ZERO, 0);
        let mut stays = [(Vec3::ZERO, 0); SQUAD.len()];
        for _ in 0..self.tics {
            let start = cpu_time();
            sim.pass_empty(TIC);
            let took = cpu_time() - start;
            total += took;
            longest = longest.max(took);
            for (number, (place, tics)) in EntityNum::all().zip(&mut stays) {
                let bot = sim.server.entity(number).unwrap_or_default();
                *tics += 1;
                if *tics == STUCK.1 {
                    stuck += 1;
                    let (bot, place) = (number.raw(), bot.shared.current_origin.round());
                    println!("{map:16} bot {bot} is stuck at {place}, at {} s", sim.server.level_time() / 1000);
                }
                if *tics == STUCK.1
                    || bot.state.flags & DEAD_FLAG != 0
                    || bot.shared.current_origin.distance(*place) > STUCK.0
                {
                    *place = bot.shared.current_origin;
                    *tics = 0;
                }
            }
        }
        let cost = total.as_secs_f64() * 1000.0 / (TIC * self.tics).as_secs_f64();
        let (score, faults) = (Score::of(&sim.log), sim.server.fault_count());
        println!(
            "{map:16} ours    {score}, {stuck} stuck, {faults} faults, {cost:.1} ms a second, longest tic {longest:.1?}"
        );
        if faults > 0 || score.frags == 0 {
            println!("{}", fragbox_tests::tail(&sim.log));
        }
        sim.log
    }

    fn stock(&self, map: &str) -> String {
        let home = tempfile::tempdir().unwrap();
        self.install(home.path());
        // Each frame then stands for a tic, and follows the last at once.
        let hurry = format!("set fixedtime 50; set timedemo 1; wait {}", self.tics);
        let script = format!("{}; devmap {map}; wait 10; {} {hurry}; quit\n", self.settings, add_squad());
        std::fs::write(home.path().join("old/hurry.cfg"), script).unwrap();
        let mut server = debian::ioq3ded();
        debian::on_openarena(&mut server, private_address(), &debian::base_path("openarena-server"), home.path());
        server
            .args(words("+set fs_game old +set vm_game 2 +set com_zoneMegs 128 +set com_hunkMegs 256 +exec hurry.cfg"));
        let output = Process::spawn(&mut server).finish().1;
        println!("{map:16} ioq3ded {}", Score::of(&output));
        output
    }
}

fn main() {
    let (options, arguments): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with("--"));
    let [folder, minutes, game_type, maps @ ..] = &arguments[..] else {
        return eprintln!("give the mod's folder, the minutes for each map, the game type, and the maps");
    };
    let mut settings =
        format!("set sv_pure 0; set fraglimit 0; set capturelimit 0; set timelimit 0; set g_gametype {game_type}");
    for setting in options.iter().filter_map(|option| option.strip_prefix("--set=")) {
        settings += &format!("; set {}", setting.replacen('=', " ", 1));
    }
    let trial = Trial { folder: folder.into(), tics: minutes.parse::<u32>().unwrap() * 1200, settings };
    let is_alone = options.iter().any(|option| option == "--alone");
    let (mut ours, mut stock) = (Score::default(), Score::default());
    for map in maps {
        ours.add(&trial.ours(map));
        if !is_alone {
            stock.add(&trial.stock(map));
        }
    }
    println!("{:16} ours    {ours}", "in all");
    if !is_alone {
        println!("{:16} ioq3ded {stock}", "in all");
    }
}
