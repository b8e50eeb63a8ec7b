//! A session on a simulated server, with cgames written in WAT and with the real one.

mod baseq3;
mod hooks;
mod legacy;
mod play;
mod recorder;
mod reloading;
mod sandbox;
mod strangers;

use std::collections::VecDeque;
use std::fs;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fragbox_abi::cgame::{IMPORT_MODULE, TRAPS};
use fragbox_client::{Choice, Client, Clock, Config, Devices, Event, Setup, Show};
use fragbox_tests::{RUNTIME, Sim, address, tail};
use recorder::Recorder;
use tempfile::TempDir;

use crate::modules::assemble_for;

const SECOND: Duration = Duration::from_secs(1);
const INIT: i32 = 0;
const CONSOLE_COMMAND: i32 = 2;
const FRAME: i32 = 3;

/// A cgame that runs some WAT for each of some commands. In it `'text'` is the address of that text, and `$show`
/// adds a number to [`Seat::shown`]. The memory from 32768 up is free.
fn cgame(handlers: &[(i32, &str)]) -> Vec<u8> {
    let handler = |(command, body): &(i32, &str)| {
        format!("(if (i32.eq (local.get $command) (i32.const {command})) (then {body}))")
    };
    let mut declarations =
        format!("(func $show (param i32) (call $trap_R_DrawStretchPic {} (local.get 0)))", "(f32.const -1) ".repeat(8));
    let mut body = String::new();
    for (index, piece) in handlers.iter().map(handler).collect::<String>().split('\'').enumerate() {
        let address = index * 128;
        if index % 2 == 1 {
            declarations += &format!(r#"(data (i32.const {address}) "{piece}")"#);
        }
        body += &if index % 2 == 1 { format!("(i32.const {address})") } else { piece.to_owned() };
    }
    assemble_for(IMPORT_MODULE, TRAPS, &declarations, &format!("{body} (i32.const 0)"))
}

/// Gains a millisecond at each reading, so that a cgame can be slow at no cost.
#[derive(Default)]
struct HastyClock(i32);

impl Clock for HastyClock {
    fn milliseconds(&mut self) -> i32 {
        self.0 += 1;
        self.0
    }

    fn calendar(&mut self) -> (i32, fragbox_abi::CalendarTime) {
        Default::default()
    }
}

/// A player at a simulated server.
struct Seat {
    session: Client,
    sim: Sim,
    home: Rc<TempDir>,
    screen: Recorder,
    log: String,
    failure: Option<String>,
    /// The time between pictures.
    frame: Duration,
    /// One in so many of the server's datagrams is lost.
    loss: usize,
    datagrams: usize,
    /// How long the client's datagrams take to arrive.
    delay: Duration,
    in_flight: VecDeque<(Duration, Vec<u8>)>,
}

/// A server that serves a pk3 with the map `first` and this cgame.
fn server(cgame: &[u8], map: &[u8]) -> Sim {
    let mut sim = Sim::new("set sv_allowDownload 1; set sv_dlRate 0; set sv_floodProtect 0");
    let files = [("maps/first.bsp", map), ("vm/cgame.wasm", cgame)];
    sim.add_file("first.pk3", &fragbox_assets::write_pk3(files).unwrap());
    sim.console("map first");
    sim
}

fn room() -> fragbox_mapgen::MapBuilder {
    let mut map = fragbox_mapgen::MapBuilder::new();
    map.room([-4096, -4096, 0], [4096, 4096, 256]).entity("info_player_deathmatch").at([0, 0, 25]);
    map
}

impl Seat {
    /// Joins a server that has this cgame, with some files in the player's game folder.
    fn playing(cgame: &[u8], files: &[(&str, &str)]) -> Self {
        let home = Rc::new(TempDir::new().unwrap());
        for (name, text) in files {
            let path = home.path().join("baseq3").join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let mut seat = Self::new(server(cgame, &room().build()), home);
        seat.join();
        seat
    }

    fn new(sim: Sim, home: Rc<TempDir>) -> Self {
        Self::with_cgame(sim, home, Choice::Search)
    }

    fn with_cgame(sim: Sim, home: Rc<TempDir>, cgame: Choice) -> Self {
        let commands = [format!("set fs_homepath \"{}\"", home.path().display()), "set sv_callBudget 50".to_owned()];
        let compiler = Arc::new(RUNTIME.for_cgames());
        let config = Config {
            commands: commands.map(Into::into).to_vec(),
            cgame,
            compiler: Some(compiler),
            clock: Box::new(HastyClock::default()),
            ..Config::default()
        };
        let screen = Recorder::default();
        let session = Setup::new(config).unwrap().start(Devices { screen: Box::new(screen.clone()), speakers: None });
        Self {
            session,
            sim,
            home,
            screen,
            log: String::new(),
            failure: None,
            frame: SECOND / 50,
            loss: usize::MAX,
            datagrams: 0,
            delay: Duration::ZERO,
            in_flight: VecDeque::new(),
        }
    }

    /// Quits, and starts again in the same home.
    fn restarted(mut self) -> Self {
        self.console("quit");
        self.sim.run(4 * SECOND);
        Self::new(self.sim, self.home)
    }

    fn join(&mut self) {
        self.session.handle_console(b"connect server");
        self.run_until("join or fail", |seat| seat.session.is_in_game() || seat.failure.is_some());
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join("baseq3").join(name)
    }

    /// Types a line, and gives what is printed in the next moment.
    fn console(&mut self, line: &str) -> String {
        let start = self.log.len();
        self.session.handle_console(line.as_bytes());
        self.run(SECOND / 5);
        self.log[start..].to_owned()
    }

    /// The numbers that the cgame has shown since this was last asked.
    fn shown(&self) -> Vec<i32> {
        std::mem::take(&mut self.screen.0.borrow_mut().numbers)
    }

    fn run(&mut self, time: Duration) {
        let end = self.sim.now + time;
        self.run_until("let time pass", |seat| seat.sim.now >= end);
    }

    #[track_caller]
    fn run_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let end = self.sim.now + 120 * SECOND;
        while !done(self) {
            assert!(self.sim.now < end, "the client did not {what}:\n{}", tail(&self.log));
            self.step();
        }
    }

    fn step(&mut self) {
        self.sim.run(self.frame);
        let now = self.sim.now;
        for (_, datagram) in self.sim.strays.drain(..) {
            self.datagrams += 1;
            if !self.datagrams.is_multiple_of(self.loss) {
                self.session.handle_datagram(now, &datagram);
            }
        }
        if self.session.tick(now) {
            self.session.draw(Show::Present).unwrap();
        }
        self.in_flight.extend(std::iter::from_fn(|| Some((now + self.delay, self.session.poll_datagram()?))));
        while let Some((_, datagram)) = self.in_flight.pop_front_if(|(due, _)| *due <= now) {
            let replies = self.sim.exchange(address(1), &datagram);
            self.sim.strays.extend(replies.into_iter().map(|reply| (address(1), reply)));
        }
        while let Some(event) = self.session.poll_event() {
            match event {
                Event::Output(printed) => self.log += &printed.text.to_string(),
                Event::Dial(_) => self.session.connect(now),
                Event::Compile(job) => self.session.handle_compiled(job.run()),
                Event::Failed(reason) => self.failure = Some(reason),
                _ => {}
            }
        }
    }
}
