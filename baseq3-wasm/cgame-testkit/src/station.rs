//! A client, and the line between it and the server.

use std::collections::VecDeque;
use std::time::Duration;

use fragbox_client::{Client, Event, Show};
use fragbox_guest::text;
use fragbox_testkit::Peer;

/// What the cgame prints under `cg_showmiss`.
const MISS: &str = "Prediction miss";
/// What it prints under `cg_debugEvents` for a shot of the viewer's.
const OWN_SHOT: &str = "Own event: FireWeapon";
const ANY_EVENT: &str = "Own event: ";

/// Datagrams on their way, each with the time at which it arrives.
#[derive(Default)]
struct Line(VecDeque<(Duration, Vec<u8>)>);

impl Line {
    fn arrival(&mut self, now: Duration) -> Option<Vec<u8>> {
        self.0.pop_front_if(|(due, _)| *due <= now).map(|(_, datagram)| datagram)
    }
}

pub(crate) struct Station {
    pub client: Client,
    pub ping: Duration,
    pub output: String,
    pub misses: usize,
    pub shots: usize,
    to_client: Line,
    to_server: Line,
}

impl Station {
    pub fn new(client: Client, ping: Duration) -> Self {
        let (output, to_client, to_server) = Default::default();
        Self { client, ping, output, misses: 0, shots: 0, to_client, to_server }
    }

    fn note(&mut self, printed: &str) {
        for line in printed.split_inclusive('\n') {
            self.misses += usize::from(line.starts_with(MISS));
            self.shots += usize::from(line.starts_with(OWN_SHOT));
            if !line.starts_with(ANY_EVENT) {
                print!("client: {line}");
                self.output.push_str(line);
            }
        }
        assert!(!printed.contains("has faulted"), "the cgame has faulted:\n{}", self.output);
    }
}

impl Peer for Station {
    fn receive(&mut self, now: Duration, datagram: &[u8]) {
        self.to_client.0.push_back((now + self.ping / 2, datagram.to_vec()));
    }

    fn run(&mut self, now: Duration) -> Vec<Vec<u8>> {
        while let Some(datagram) = self.to_client.arrival(now) {
            self.client.handle_datagram(now, &datagram);
        }
        if self.client.tick(now) {
            self.client.draw(Show::Discard).expect("a screen that draws nothing cannot fail");
        }
        while let Some(event) = self.client.poll_event() {
            match event {
                Event::Output(printed) => self.note(&text::readable(&text::decode(&printed.text))),
                Event::Dial(_) => self.client.connect(now),
                Event::Failed(reason) => panic!("the client has failed: {reason}"),
                _ => {}
            }
        }
        while let Some(datagram) = self.client.poll_datagram() {
            self.to_server.0.push_back((now + self.ping / 2, datagram));
        }
        std::iter::from_fn(|| self.to_server.arrival(now)).collect()
    }
}
