//! Many players on real sockets, who run, aim and fire at 125 usercmds a second.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use fragbox_assets::SearchPath;
use fragbox_connection::{Config, Dialect, Event};
use proptest::prelude::{Rng, RngExt};

use crate::{PATIENCE, Pilot, Player, private_socket, seeded};

/// The players take turns, so their packets are spread over this time as strangers' would be.
const TURNS: u32 = 8;
const TURN: Duration = Duration::from_millis(1);

/// What the players have been sent.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// Snapshots, summed over the players.
    pub snapshots: usize,
    /// The largest step of the server's clock between two of one player's snapshots on one level, in milliseconds.
    pub longest_step: i32,
    /// Why each player who did not mean to leave is gone.
    pub drops: Vec<String>,
}

struct Member {
    player: Player,
    socket: UdpSocket,
    server_time: Option<i32>,
}

/// The players, and their server's address.
pub struct Crowd {
    /// The chance that a datagram is lost, either way.
    pub loss: f64,
    server: SocketAddr,
    members: Vec<Member>,
    tally: Tally,
    start: Instant,
    turn: u32,
    random: Box<dyn Rng>,
}

impl Crowd {
    /// Connects to a server on loopback that is not pure, and waits until all are in the game.
    #[track_caller]
    pub fn join(server: SocketAddr, count: usize) -> Self {
        let (members, tally, turn) = Default::default();
        let mut crowd =
            Self { loss: 0.0, server, members, tally, start: Instant::now(), turn, random: Box::new(seeded(0)) };
        while crowd.playing() < count {
            assert!(crowd.start.elapsed() < PATIENCE, "only {} of {count} players got in", crowd.playing());
            // One at a time, since stock servers limit the rate of handshakes.
            if crowd.playing() == crowd.members.len() {
                crowd.add();
            }
            assert_eq!(crowd.play(TURN * TURNS).drops, [""; 0]);
        }
        crowd
    }

    /// Has one more start to connect.
    pub fn add(&mut self) {
        let socket = private_socket();
        socket.connect(self.server).and_then(|()| socket.set_nonblocking(true)).unwrap();
        let port = socket.local_addr().unwrap().port();
        let mut config = Config::new(Dialect::Quake3, &format!("player{port}"), port).unwrap();
        config.userinfo.set("rate", "90000").and_then(|()| config.userinfo.set("snaps", "125")).unwrap();
        // Sent at each of its turns, even one that comes early.
        config.packet_interval = TURN;
        let mut player = Player::new(config, SearchPath::default(), self.start.elapsed());
        player.pilot = Pilot::Fighter;
        player.input_interval = TURN;
        self.members.push(Member { player, socket, server_time: None });
    }

    /// Has the one who came first leave.
    pub fn dismiss_oldest(&mut self) {
        let Member { mut player, socket, .. } = self.members.remove(0);
        player.client.disconnect();
        while let Some(datagram) = player.client.poll_datagram(self.start.elapsed()) {
            _ = socket.send(&datagram);
        }
    }

    /// How many are in the game.
    pub fn playing(&self) -> usize {
        self.members.iter().filter(|member| member.player.is_active()).count()
    }

    /// Plays for a while.
    pub fn play(&mut self, time: Duration) -> Tally {
        let (mut next, end) = (Instant::now(), Instant::now() + time);
        while next < end {
            std::thread::sleep(next.saturating_duration_since(Instant::now()));
            // Turns that a busy machine has missed are not all made up at once.
            next = (next + TURN).max(Instant::now() - TURN * TURNS);
            self.turn = (self.turn + 1) % TURNS;
            for index in (self.turn as usize..self.members.len()).step_by(TURNS as usize) {
                self.take_turn(index);
            }
            let gone = self.members.extract_if(.., |member| member.player.client.error().is_some());
            self.tally.drops.extend(gone.map(|member| member.player.failure()));
        }
        std::mem::take(&mut self.tally)
    }

    fn take_turn(&mut self, index: usize) {
        let (Member { player, socket, server_time }, now) = (&mut self.members[index], self.start.elapsed());
        let mut buffer = [0; 2048];
        while let Ok(length) = socket.recv(&mut buffer) {
            if !self.random.random_bool(self.loss) {
                player.client.handle_datagram(now, &buffer[..length]);
            }
        }
        player.update(now);
        for event in player.events.drain(..) {
            match event {
                Event::Snapshot(header) => {
                    let step = server_time.replace(header.server_time).map_or(0, |last| header.server_time - last);
                    self.tally.snapshots += 1;
                    self.tally.longest_step = self.tally.longest_step.max(step);
                }
                Event::Gamestate | Event::MapRestart => *server_time = None,
                _ => {}
            }
        }
        while let Some(datagram) = player.client.poll_datagram(now) {
            if !self.random.random_bool(self.loss) {
                _ = socket.send(&datagram);
            }
        }
    }
}
