//! What a test does with a client.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use fragbox_client::{Choice, Config, Devices, Key, Setup};
use fragbox_guest::cgame::CgameModule;
use fragbox_guest::{ClientNum, GameModule, native, text};
use fragbox_testkit::Match;

use crate::devices::{Ear, Picture, Recorder};
use crate::station::Station;

/// What [`Seat::exercise`] types, each line followed by so many milliseconds.
const ROUTINE: [(&str, i32); 12] = [
    ("+forward; +attack", 400),
    ("+moveup", 100),
    ("-moveup; +left", 250),
    ("+moveup; +moveleft", 500),
    ("-moveup; -forward", 100),
    ("+moveup; weapnext", 700),
    ("-moveup; -moveleft; -left; +right; +forward", 100),
    ("+moveup", 600),
    ("-moveup; -forward; +back; -attack", 300),
    ("-back; +moveright; +movedown; +attack", 300),
    ("-movedown; -moveright; -right", 200),
    ("-attack", 200),
];

/// A player with a whole client, which runs whenever the match's time passes.
pub struct Seat {
    /// Its number in the match, by which the test can place it, arm it and look at it.
    pub client: ClientNum,
    station: Rc<RefCell<Station>>,
    picture: Rc<RefCell<Picture>>,
    sounds: Rc<RefCell<Vec<String>>>,
}

impl Seat {
    /// Connects a client that runs this cgame, the `module()` that its `export!` defines, with a ping in milliseconds.
    /// When this returns, the player has been in the game for a second.
    #[track_caller]
    pub fn join<G: GameModule, C: CgameModule>(
        play: &mut Match<G>,
        cgame: native::Cgame<C>,
        name: &str,
        ping: u64,
    ) -> Self {
        // A test types faster than a person, and its files are in no pk3.
        play.console("set sv_floodProtect 0; set sv_pure 0");
        let others = play.clients();
        let content = ["fs_basepath", "com_basegame"].map(|cvar| format!("set {cvar} \"{}\"", play.cvar(cvar)));
        let own =
            ["sv_callBudget 0", "con_notifytime 0", "cg_showmiss 1", "cg_debugEvents 1", &format!("name \"{name}\"")];
        let commands = content.into_iter().chain(own.map(|setting| format!("set {setting}")));
        let config = Config {
            commands: commands
                .chain(["connect server".to_owned()])
                .map(|command| text::encode(&command).into())
                .collect(),
            cgame: Choice::Program(Arc::new(cgame)),
            content: play.files(),
            seed: [others.len() as u8; 32],
            ..Config::default()
        };
        let (screen, ear) = (Box::<Recorder>::default(), Box::<Ear>::default());
        let (picture, sounds) = (screen.picture.clone(), ear.heard.clone());
        let client = Setup::new(config).expect("the client starts").start(Devices { screen, speakers: Some(ear) });
        let station = Rc::new(RefCell::new(Station::new(client, Duration::from_millis(ping))));
        play.add_peer(station.clone());
        play.run_until(20_000, |_| station.borrow().client.is_in_game());
        play.run(1000);
        // A game gives a newcomer no gravity until their first move, so that one is always a miss.
        station.borrow_mut().misses = 0;

        let is_new = |client: &ClientNum| !others.contains(client) && play.userinfo(*client).value("name") == name;
        let client = play.clients().into_iter().find(is_new).expect("the client has a slot");
        Self { client, station, picture, sounds }
    }

    /// Types a line into its console, such as `+forward` or `say hello`. It takes effect as time passes.
    pub fn console(&self, line: &str) {
        self.station.borrow_mut().client.handle_console(&text::encode(line));
    }

    /// Holds a key down, by the name that `bind` has for it.
    pub fn press(&self, key: &str) {
        self.station.borrow_mut().client.handle_key_down(Key::named(key), "");
    }

    /// Runs, turns, jumps, strafes, crouches, fires and changes weapons for at least `milliseconds`, and then stands
    /// until the server has answered it all.
    #[track_caller]
    pub fn exercise<G: GameModule>(&self, play: &mut Match<G>, milliseconds: i32) {
        let round: i32 = ROUTINE.iter().map(|(_, length)| length).sum();
        for _ in (0..milliseconds).step_by(round as usize) {
            for (line, length) in ROUTINE {
                self.console(line);
                play.run(length);
            }
        }
        let ping = self.station.borrow().ping;
        play.run(ping.as_millis() as i32 + 200);
    }

    /// How often, since it joined, the server has put the player somewhere else than the cgame had shown.
    ///
    /// No cgame foresees a blow, a bump into another player, or a test's `place`.
    pub fn misses(&self) -> usize {
        self.station.borrow().misses
    }

    /// How many shots the cgame has shown its own player firing.
    pub fn shots_shown(&self) -> usize {
        self.station.borrow().shots
    }

    /// The latest frame.
    pub fn picture(&self) -> Picture {
        self.picture.borrow().clone()
    }

    /// For each sound that has been played, its file's contents as text. Give the match a file that holds its own name.
    pub fn sounds(&self) -> Vec<String> {
        self.sounds.borrow().clone()
    }

    /// All that its console has printed.
    pub fn output(&self) -> String {
        self.station.borrow().output.clone()
    }
}
