//! A whole match inside `cargo test`: the real server, with the mod running natively, so that a panic fails the test
//! and a debugger works.
//!
//! ```ignore
//! let mut play = Setup::new(my_mod::module()).cvar("fraglimit", 5).start();
//! let ann = play.join("Ann");
//! play.input(ann).forward = 127;
//! play.run(1000);
//! assert!(play.player(ann).velocity.length() > 300.0);
//! play.with(|game| game.give_railgun(ann));
//! play.assert_survives_swap();
//! ```
//!
//! For a mod of baseq3, the crate `baseq3-testkit` adds players who can be placed, armed and fragged.
//!
//! Time passes only in [`Match::run`] and its like, and the same test always plays out the same way. A fault of the
//! module fails the test. The console's output is printed, so `cargo test` shows it with a failure.
#![warn(missing_docs)]

mod clock;
mod peers;
mod players;
mod plugins;
mod setup;
mod swap;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fragbox_assets::SearchPath;
use fragbox_guest::{ClientNum, EntityNum, GameModule, MAX_CONFIGSTRINGS, SharedEntity, native, text};
pub use fragbox_mapgen as mapgen;
use fragbox_module::Program;
pub use fragbox_server::Outgoing;
use fragbox_server::{Event, Server, StoresInMemory};
pub use peers::Peer;
pub use setup::{Setup, room};
pub use swap::assert_swaps_change_nothing;
use tempfile::TempDir;

/// A running match of the module `G`. [`Setup`] starts one.
pub struct Match<G> {
    host: Host,
    game: PhantomData<G>,
}

/// All that stays when the module is swapped.
struct Host {
    server: Server,
    program: Arc<dyn Program>,
    now: Duration,
    home: TempDir,
    files: SearchPath,
    peers: Vec<Rc<RefCell<dyn Peer>>>,
    output: String,
    stores: Arc<StoresInMemory>,
    unix_time: Rc<Cell<i32>>,
    requests: Vec<Outgoing>,
    seats: BTreeMap<ClientNum, players::Seat>,
    /// What those who have left were sent, and the test has not asked for.
    last_words: BTreeMap<ClientNum, Vec<String>>,
}

impl Host {
    /// Takes what the server has to say after anything has been done to it.
    #[track_caller]
    fn settle(&mut self) {
        while let Some(event) = self.server.poll_event() {
            match event {
                Event::Output(printed) => {
                    let text = text::readable(&text::decode(&printed.text));
                    print!("{text}");
                    self.output.push_str(&text);
                }
                Event::Compile(job) => self.server.handle_compiled(self.now, job.run()),
                Event::Request(request) => self.requests.push(request),
                Event::Exit(Err(cause)) => panic!("the server has stopped: {cause}"),
                _ => {}
            }
        }
        if self.server.fault_count() > 0 {
            let report = self.output.find("fault: ").map_or("", |start| &self.output[start..]);
            panic!("the module has faulted:\n{report}");
        }
    }

    #[track_caller]
    fn run_pass(&mut self) {
        self.now = self.server.poll_timeout();
        self.server.handle_timeout(self.now);
        self.settle();
    }
}

impl<G: GameModule> Match<G> {
    /// The level's time, in milliseconds. It starts again with each map.
    pub fn time(&self) -> i32 {
        self.host.server.level_time()
    }

    /// The length of a tic: 50 ms, unless `sv_fps` is set.
    pub fn tic_length(&self) -> i32 {
        1000 / self.cvar("sv_fps").parse().unwrap_or(20).clamp(1, 1000)
    }

    /// Runs one tic: each player's [input](Match::input), queued console commands, the bots, and the frame.
    #[track_caller]
    pub fn tic(&mut self) {
        self.send_inputs();
        if self.host.peers.is_empty() { self.host.run_pass() } else { self.host.run_tic_with_peers() }
    }

    /// Runs as many tics as cover `milliseconds`.
    #[track_caller]
    pub fn run(&mut self, milliseconds: i32) {
        self.run_while(milliseconds, |_| true);
    }

    /// Runs until `done`, and gives the milliseconds that it took. Panics if `limit` of them are not enough.
    #[track_caller]
    pub fn run_until(&mut self, limit: i32, mut done: impl FnMut(&mut Self) -> bool) -> i32 {
        let taken = self.run_while(limit, |play| !done(play));
        assert!(taken < limit || done(self), "it did not happen within {limit} ms");
        taken
    }

    #[track_caller]
    fn run_while(&mut self, limit: i32, mut go_on: impl FnMut(&mut Self) -> bool) -> i32 {
        let mut taken = 0;
        while taken < limit && go_on(self) {
            taken += self.tic_length();
            self.tic();
        }
        taken
    }

    /// Lends the module itself, to arrange things or to look at them. This is a call into it like any other, so
    /// `visitor` may link, trace and use the rest of the SDK.
    #[track_caller]
    pub fn with<R>(&mut self, visitor: impl FnOnce(&mut G) -> R) -> R {
        let mut visitor = Some(visitor);
        let mut result = None;
        native::visit(
            &mut |game| result = visitor.take().zip(game.downcast_mut()).map(|(visitor, game)| visitor(game)),
            || self.host.server.handle_console(self.host.now, b"testkit_visit"),
        );
        self.host.settle();
        result.expect("the module is out of reach: it is not running, or the console is in a `wait`")
    }

    /// Runs a line as the operator, and gives what it printed.
    #[track_caller]
    pub fn console(&mut self, line: &str) -> String {
        let start = self.host.output.len();
        self.host.server.handle_console(self.host.now, &text::encode(line));
        self.host.settle();
        self.host.output[start..].to_owned()
    }

    /// All that the console has printed.
    pub fn output(&self) -> &str {
        &self.host.output
    }

    /// A cvar's value; empty if there is no such cvar.
    pub fn cvar(&self, name: &str) -> String {
        text::decode(self.host.server.cvar(name))
    }

    /// A configstring.
    #[track_caller]
    pub fn configstring(&self, index: usize) -> String {
        assert!(index < MAX_CONFIGSTRINGS, "there is no configstring {index}");
        text::decode(self.host.server.configstring(index as u16))
    }

    /// An entity, as the host sees it.
    pub fn entity(&mut self, number: EntityNum) -> SharedEntity {
        self.host.server.entity(number).unwrap_or_default()
    }

    /// The entities that are in the world.
    pub fn linked_entities(&mut self) -> Vec<SharedEntity> {
        let entities = EntityNum::all().map_while(|number| self.host.server.entity(number));
        entities.filter(|entity| entity.shared.linked != 0).collect()
    }

    /// A file that the module has written, such as `games.log`; empty if there is none.
    pub fn file(&self, path: &str) -> String {
        let folder = Some(self.cvar("fs_game")).filter(|it| !it.is_empty()).unwrap_or(self.cvar("com_basegame"));
        text::decode(&std::fs::read(self.host.home.path().join(folder).join(path)).unwrap_or_default())
    }
}
