//! A server and its players' sessions, with the game and the cgame both running natively.
#![allow(dead_code, reason = "each cgame's tests use a part")]

use std::cell::{Ref, RefCell};
use std::net::SocketAddr;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use baseq3_cgame::prelude::{RefEntity, Vec3};
use fragbox_assets::SearchPath;
use fragbox_client::{
    Choice, Client, Config, DeviceError, Devices, Event, Key, Mix, Screen, Setup, Show, Speakers, Voice,
};
use fragbox_mapgen::MapBuilder;
use fragbox_module::Program;
use fragbox_server::Server;

const FRAME: Duration = Duration::from_millis(20);

/// What a screen has been given since its last picture began.
#[derive(Default)]
pub struct Picture {
    /// Each with the name of its model.
    pub entities: Vec<(String, RefEntity)>,
    /// The shaders of its 2D pictures.
    pub shaders: Vec<String>,
    /// Without spaces, since they are not drawn.
    letters: String,
}

impl Picture {
    pub fn reads(&self, text: &str) -> bool {
        self.letters.contains(&text.replace(' ', ""))
    }
}

#[derive(Default)]
struct Recorder {
    /// A handle is an index plus one.
    names: Vec<String>,
    is_shadow: bool,
    picture: Rc<RefCell<Picture>>,
}

impl Recorder {
    fn name_of(&self, handle: i32) -> &str {
        self.names.get((handle as usize).wrapping_sub(1)).map_or("", String::as_str)
    }
}

impl Screen for Recorder {
    fn size(&self) -> [u32; 2] {
        [640, 480]
    }

    fn register_model(&mut self, path: &[u8]) -> i32 {
        self.names.push(String::from_utf8_lossy(path).into());
        self.names.len() as i32
    }

    fn register_picture(&mut self, name: &[u8]) -> i32 {
        self.register_model(name)
    }

    /// The ambient light is the point itself.
    fn light_for_point(&self, point: Vec3) -> Option<[Vec3; 3]> {
        Some([point, Vec3::splat(200.0), Vec3::Z])
    }

    fn begin_frame(&mut self, _: i32) {
        self.picture.take();
    }

    fn add_entity(&mut self, entity: &RefEntity) {
        self.picture.borrow_mut().entities.push((self.name_of(entity.model).to_owned(), *entity));
    }

    fn set_colour(&mut self, colour: Option<[f32; 4]>) {
        self.is_shadow = colour.is_some_and(|colour| colour[..3] == [0.0; 3]);
    }

    fn draw_picture(&mut self, _: [f32; 4], [s, t, ..]: [f32; 4], shader: i32) {
        self.picture.borrow_mut().shaders.push(self.name_of(shader).to_owned());
        if !self.is_shadow && self.name_of(shader) == "gfx/2d/bigchars" {
            self.picture.borrow_mut().letters.push(char::from((t * 256.0 + s * 16.0) as u8));
        }
    }
}

/// Speakers that note the text of each sound's file as it starts to play.
#[derive(Default)]
struct Ear {
    files: Vec<String>,
    heard: Rc<RefCell<Vec<String>>>,
}

impl Speakers for Ear {
    fn load(&mut self, file: Vec<u8>) -> Result<usize, DeviceError> {
        self.files.push(String::from_utf8_lossy(&file).into());
        Ok(self.files.len() - 1)
    }

    fn reset(&mut self) {
        self.files.clear();
    }

    fn play(&mut self, clip: usize, _: bool, _: Mix) -> Option<Box<dyn Voice>> {
        self.heard.borrow_mut().push(self.files[clip].clone());
        None
    }

    fn stream(&mut self, _: Vec<u8>, _: bool, _: Mix) -> Result<Box<dyn Voice>, DeviceError> {
        Err("it plays no music".into())
    }
}

struct Seat {
    heard: Rc<RefCell<Vec<String>>>,
    session: Client,
    picture: Rc<RefCell<Picture>>,
}

/// Players are numbered from 0, in the order in which they join.
pub struct Lan {
    server: Server,
    cgame: Arc<dyn Program>,
    content: SearchPath,
    seats: Vec<Seat>,
    now: Duration,
}

impl Lan {
    /// Starts a match with cheats on a map, beside some other files.
    pub fn new(game: Arc<dyn Program>, cgame: Arc<dyn Program>, map: &MapBuilder, files: SearchPath) -> Self {
        let content = files.with_file("maps/test.bsp".parse().unwrap(), map.build());
        let commands = ["set sv_pure 0", "set sv_floodProtect 0", "set sv_callBudget 0", "devmap test"];
        let config = fragbox_server::Config {
            commands: commands.map(Into::into).to_vec(),
            game: Choice::Program(game),
            content: content.clone(),
            ..Default::default()
        };
        Self { server: Server::new(config).unwrap(), cgame, content, seats: Vec::new(), now: Duration::ZERO }
    }

    /// Adds a player, who types a line first.
    pub fn join(&mut self, line: &str) {
        let config = Config {
            commands: ["con_notifytime 0", line, "connect server"].map(Into::into).to_vec(),
            cgame: Choice::Program(self.cgame.clone()),
            content: self.content.clone(),
            seed: [self.seats.len() as u8; 32],
            ..Config::default()
        };
        let screen = Box::<Recorder>::default();
        let picture = screen.picture.clone();
        let ear = Box::<Ear>::default();
        let heard = ear.heard.clone();
        let session = Setup::new(config).unwrap().start(Devices { screen, speakers: Some(ear) });
        self.seats.push(Seat { heard, session, picture });
        self.run(3000);
        assert!(self.seats.iter().all(|seat| seat.session.is_in_game()));
    }

    /// Has a player type a line, and gives it time to take effect.
    pub fn console(&mut self, player: usize, line: &str) {
        self.seats[player].session.handle_console(line.as_bytes());
        self.run(300);
    }

    /// Has a player hold a key down, and gives it time to take effect.
    pub fn press(&mut self, player: usize, key: &str) {
        self.seats[player].session.handle_key_down(Key::named(key), "");
        self.run(300);
    }

    /// The text of each sound's file that has been played to a player.
    pub fn heard(&self, player: usize) -> Vec<String> {
        self.seats[player].heard.borrow().clone()
    }

    pub fn picture(&self, player: usize) -> Ref<'_, Picture> {
        self.seats[player].picture.borrow()
    }

    pub fn run(&mut self, milliseconds: u64) {
        let end = self.now + Duration::from_millis(milliseconds);
        while self.now < end {
            self.now += FRAME;
            self.run_server();
            for player in 0..self.seats.len() {
                self.run_seat(player);
            }
        }
    }

    fn run_server(&mut self) {
        self.server.handle_timeout(self.now);
        while let Some((to, datagram)) = self.server.poll_transmit() {
            self.seats[usize::from(to.port()) - 1].session.handle_datagram(self.now, datagram);
        }
        while let Some(event) = self.server.poll_event() {
            match event {
                fragbox_server::Event::Output(printed) => print!("{}", printed.text),
                fragbox_server::Event::Compile(job) => self.server.handle_compiled(self.now, job.run()),
                _ => {}
            }
        }
    }

    fn run_seat(&mut self, player: usize) {
        let session = &mut self.seats[player].session;
        session.tick(self.now);
        session.draw(Show::Discard).unwrap();
        while let Some(datagram) = session.poll_datagram() {
            self.server.handle_packet(self.now, SocketAddr::from(([127, 0, 0, 1], player as u16 + 1)), &datagram);
        }
        while let Some(event) = session.poll_event() {
            match event {
                Event::Output(printed) => {
                    print!("{}", printed.text);
                    assert!(!printed.text.to_string().contains("has faulted"));
                }
                Event::Dial(_) => session.connect(self.now),
                Event::Failed(reason) => panic!("{reason}"),
                _ => {}
            }
        }
    }
}
