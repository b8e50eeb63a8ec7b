//! Every event against every state of a connection.

use std::time::Duration;

use fragbox_assets::write_pk3;
use fragbox_connection::{Config, Dialect, Event as Said, Stage};
use fragbox_protocol::Download;
use fragbox_tests::{ARENA, Conditions, Player, Sim, address, seeded, tail};
use proptest::prelude::Rng;

const SECOND: Duration = Duration::from_secs(1);
const NEVER: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// It has a slot, and the server has heard nothing from it since.
    Mute,
    GamestateLost,
    Loading,
    /// Its `download` has not arrived yet.
    Asking,
    Downloading,
    /// It has the file, and has not said `donedl`.
    Downloaded,
    /// It has, and the gamestate that answered was lost.
    SecondGamestateLost,
    Playing,
    /// It has not heard of a `map_restart`.
    BeforeRestart,
    /// It has not heard of a `map`.
    OnOldMap,
    Kicked,
}

const STATES: [State; 11] = [
    State::Mute,
    State::GamestateLost,
    State::Loading,
    State::Asking,
    State::Downloading,
    State::Downloaded,
    State::SecondGamestateLost,
    State::Playing,
    State::BeforeRestart,
    State::OnOldMap,
    State::Kicked,
];

/// A pure server with one slot, whose maps are each in a pk3, and the player in that slot.
struct Case {
    sim: Sim,
    state: State,
    dialect: Dialect,
    first_pk3: Vec<u8>,
}

fn blocks(player: &Player) -> impl DoubleEndedIterator<Item = &[u8]> {
    player.events.iter().filter_map(|event| match event {
        Said::Download(Download::Block { data, .. }) => Some(&data[..]),
        _ => None,
    })
}

fn has_whole_file(player: &Player) -> bool {
    blocks(player).next_back().is_some_and(<[u8]>::is_empty)
}

impl Case {
    fn new(state: State, dialect: Dialect) -> Self {
        let mut sim = Sim::new("set sv_maxclients 1; set sv_timeout 12; set sv_allowDownload 1; set sv_dlRate 200");
        let mut noise = vec![0; 150_000];
        seeded(1).fill_bytes(&mut noise);
        static MAP_PK3S: std::sync::OnceLock<[Vec<u8>; 2]> = std::sync::OnceLock::new();
        let [first_pk3, second_pk3] = MAP_PK3S.get_or_init(|| {
            ["maps/first.bsp", "maps/second.bsp"].map(|map| write_pk3([(map, &ARENA[..]), ("noise", &noise)]).unwrap())
        });
        sim.add_file("first.pk3", first_pk3);
        sim.add_file("second.pk3", second_pk3);
        sim.add_file("code.pk3", &write_pk3([("vm/cgame.qvm", &b"cgame"[..]), ("vm/ui.qvm", b"ui")]).unwrap());
        sim.console("map first");
        sim.add(Config::new(dialect, "Subject", 1).unwrap());
        // Both maps' pk3s have one checksum, and a client names each checksum once.
        let code: Vec<_> = sim.content().paks().filter(|pak| pak.name() == "code").map(|pak| pak.checksum()).collect();
        sim.players[0].content = sim.content().restricted_to(&code);
        let mut case = Self { sim, state, dialect, first_pk3: first_pk3.clone() };
        case.reach_state();
        case.sim.routes[0].is_deaf = false;
        case.sim.routes[0].conditions = Conditions::PERFECT;
        case
    }

    fn reach_stage(&mut self, stage: Stage) {
        self.sim.run_until("reach the stage", |sim| sim.players[0].client.stage() == stage);
    }

    fn reach_state(&mut self) {
        match self.state {
            State::Mute | State::GamestateLost => {
                self.reach_stage(Stage::Connected);
                self.sim.routes[0].is_deaf = true;
                if self.state == State::Mute {
                    self.sim.routes[0].conditions = Conditions::CUT;
                }
                self.sim.run(SECOND / 2);
            }
            State::Loading => {
                self.sim.players[0].load_time = 3 * SECOND;
                self.reach_stage(Stage::Loading);
            }
            State::Asking | State::Downloading | State::Downloaded | State::SecondGamestateLost => {
                self.reach_download()
            }
            State::Playing | State::BeforeRestart | State::OnOldMap | State::Kicked => {
                self.reach_stage(Stage::Active);
                self.sim.routes[0].is_deaf = true;
                self.sim.console(match self.state {
                    State::BeforeRestart => "map_restart 0",
                    State::OnOldMap => "map first",
                    State::Kicked => "kick Subject",
                    _ => "",
                });
                self.sim.run(SECOND / 5);
            }
        }
    }

    fn reach_download(&mut self) {
        self.sim.players[0].load_time = NEVER;
        self.reach_stage(Stage::Loading);
        self.sim.players[0].load_time = Duration::ZERO;
        self.sim.players[0].client.download("baseq3/first.pk3");
        match self.state {
            State::Asking => {}
            State::Downloading => self.sim.run_until("send blocks", |sim| blocks(&sim.players[0]).count() > 60),
            _ => {
                self.sim.run_until("send the file", |sim| has_whole_file(&sim.players[0]));
                self.sim.run(SECOND / 5);
            }
        }
        if self.state == State::SecondGamestateLost {
            self.sim.routes[0].is_deaf = true;
            self.sim.players[0].client.finish_downloads();
            self.sim.run(SECOND / 2);
        }
    }

    #[track_caller]
    fn within(&mut self, seconds: u32, what: &str, holds: impl Fn(&Sim) -> bool) {
        let end = self.sim.now + seconds * SECOND;
        while !holds(&self.sim) {
            let (state, dialect, player) = (self.state, self.dialect, &self.sim.players[0]);
            let stage = player.client.stage();
            assert!(self.sim.now < end, "{state:?}, {dialect:?}: not {what}, but {stage:?}\n{}", tail(&self.sim.log));
            self.sim.run(SECOND / 20);
        }
    }

    /// The player goes on as a stock client would: it finishes its download, unless a gamestate has ended that.
    fn assert_plays_on(&mut self) {
        if self.state == State::Kicked {
            return self.assert_told("was kicked");
        }
        if self.state == State::Asking {
            self.within(5, "answered", |sim| blocks(&sim.players[0]).count() > 0 || sim.players[0].gamestates() > 1);
        }
        if self.state != State::SecondGamestateLost && blocks(&self.sim.players[0]).count() > 0 {
            self.within(10, "given the whole file", |sim| has_whole_file(&sim.players[0]));
            assert!(blocks(&self.sim.players[0]).collect::<Vec<_>>().concat() == self.first_pk3);
            assert_eq!(self.sim.players[0].gamestates(), 1, "{:?}", self.state);
            self.sim.players[0].client.finish_downloads();
        }
        self.assert_playing(0);
    }

    fn assert_playing(&mut self, player: usize) {
        self.within(15, "playing", |sim| {
            let (player, server) = (&sim.players[player], &sim.server);
            player.is_on(server.map_name().unwrap())
                && server.cvar("sv_serverid") == player.level().server_id().to_string().as_str()
                && player.state().command_time > server.level_time() - 200
        });
    }

    fn assert_told(&mut self, reason: &str) {
        let reason = if self.state == State::Kicked { "was kicked" } else { reason };
        self.within(5, "told why", |sim| sim.players[0].failure().contains(reason));
    }

    fn assert_slot_is_freed(&mut self, seconds: u32) {
        self.within(seconds, "gone", |sim| sim.server.clients().count() == 0);
        let next = self.add_player(2);
        self.assert_playing(next);
    }

    fn add_player(&mut self, qport: u16) -> usize {
        let player = self.sim.add(Config::new(self.dialect, "Next", qport).unwrap());
        self.sim.players[player].content = self.sim.players[0].content.clone();
        player
    }
}

fn in_every_state(event: impl Fn(&mut Case)) {
    for state in STATES {
        for dialect in [Dialect::Quake3, Dialect::Ioquake3] {
            let mut case = Case::new(state, dialect);
            event(&mut case);
            assert_eq!(case.sim.server.fault_count(), 0);
        }
    }
}

fn plays_on_after(command: &str) {
    in_every_state(|case| {
        case.sim.console(command);
        case.assert_plays_on();
    });
}

#[test]
fn a_map_that_fails() {
    plays_on_after("map absent");
}

#[test]
fn another_map() {
    plays_on_after("map second");
}

#[test]
fn two_maps_and_a_restart_at_once() {
    plays_on_after("map second; map first; map_restart 0");
}

#[test]
fn a_restart() {
    plays_on_after("map_restart 0");
}

#[test]
fn a_live_swap() {
    plays_on_after("swap instagib");
}

#[test]
fn a_swap_by_restart() {
    plays_on_after("swap instagib restart");
}

#[test]
fn a_kick() {
    in_every_state(|case| {
        case.sim.console("kick Subject");
        case.assert_told("was kicked");
        case.assert_slot_is_freed(0);
    });
}

#[test]
fn killserver() {
    in_every_state(|case| {
        case.sim.console("killserver");
        case.within(1, "closed", |sim| sim.players[0].client.stage() == Stage::Closed);
        case.sim.console("map second");
        case.assert_slot_is_freed(0);
    });
}

#[test]
fn its_own_disconnect() {
    in_every_state(|case| {
        case.sim.players[0].client.disconnect();
        case.assert_slot_is_freed(1);
    });
}

#[test]
fn a_time_out() {
    in_every_state(|case| {
        case.sim.routes[0].conditions = Conditions::CUT;
        case.assert_slot_is_freed(13);
    });
}

#[test]
fn a_reconnect() {
    in_every_state(|case| {
        case.sim.routes[0].conditions = Conditions::CUT;
        let again = case.add_player(1);
        case.sim.routes[again].address = std::mem::replace(&mut case.sim.routes[0].address, address(200));
        case.within(7, "given its slot back", |sim| sim.players[again].is_active());
        case.assert_playing(again);
    });
}

#[test]
fn a_client_gets_all_that_its_gamestate_named_although_the_map_has_changed() {
    let mut case = Case::new(State::Downloaded, Dialect::Ioquake3);
    case.sim.console("map second");
    case.sim.players[0].events.clear();
    case.sim.players[0].client.download("baseq3/first.pk3");
    case.within(10, "given the file", |sim| has_whole_file(&sim.players[0]));
}

#[test]
fn what_is_said_just_before_a_map_change_or_a_goodbye_arrives() {
    for ending in ["map second", "map second; map first", "map_restart 0", "kick Subject", "killserver"] {
        let mut case = Case::new(State::Playing, Dialect::Ioquake3);
        case.sim.console(&format!("say one-line; say two-lines; {ending}"));
        case.sim.run(3 * SECOND);
        let player = &case.sim.players[0];
        assert_eq!([player.times_heard("one-line"), player.times_heard("two-lines")], [1, 1], "{ending}");
    }
}

#[test]
fn what_the_game_says_as_it_shuts_down_arrives() {
    use crate::rogue::puppet::{On, Puppet};
    let game = Puppet::default().on(On::Shutdown, "(call $trap_SendServerCommand (i32.const -1) `print parting`)");
    let mut sim = Sim::configured("", |config| config.game = fragbox_server::Choice::Named("game.wasm".into()));
    sim.add_file("game.wasm", &game.build());
    sim.load_arena();
    sim.join("Ann");
    sim.console("map first");
    sim.run(2 * SECOND);
    assert_eq!(sim.players[0].times_heard("parting"), 1);
}
