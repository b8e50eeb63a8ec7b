//! The client against a scripted server, which can say what no real one would.

use std::time::Duration;

use fragbox_abi::{ClientNum, PlayerState, UserCmd};
use fragbox_protocol::entity::Baselines;
use fragbox_protocol::usercmd::Key;
use fragbox_protocol::{
    BitWriter, Channel, ClientOp, ClientReader, Framing, Malformed, ServerWriter, SnapshotFlags, SnapshotHeader,
    configstring, info, oob,
};

use crate::*;

const CHALLENGE: i32 = -77;
const FEED: i32 = 1234;

struct Script {
    client: Connection,
    channel: Channel,
    now: Duration,
    commands: i32,
}

fn client() -> Connection {
    Connection::new(Config::new(Dialect::Ioquake3, "one", 5).unwrap(), Duration::ZERO)
}

fn at(server_time: i32) -> SnapshotHeader {
    SnapshotHeader { server_time, ..SnapshotHeader::default() }
}

impl Script {
    fn primed() -> Self {
        let mut client = client();
        let now = Duration::ZERO;
        client.handle_datagram(now, &oob::datagram(format!("challengeResponse {CHALLENGE} 1 71")));
        client.handle_datagram(now, &oob::datagram(format!("connectResponse {CHALLENGE}")));
        let mut script = Self { client, channel: Channel::server(Framing::New, CHALLENGE), now, commands: 0 };
        let slot = ClientNum::new(3).unwrap();
        script.send(|message| message.gamestate(0, ["", r"\sv_serverid\9"], &Baselines::default(), slot, FEED));
        assert_eq!(script.client.stage(), Stage::Loading);
        script.client.finish_loading(None);
        script
    }

    fn active() -> Self {
        let mut script = Self::primed();
        script.snapshot(at(100), [""; 0]);
        assert_eq!(script.events(), [Event::Gamestate, Event::Snapshot(at(100))]);
        script
    }

    fn send(&mut self, write: impl FnOnce(&mut ServerWriter)) {
        let mut buffer = BitWriter::default();
        let mut message = ServerWriter::new(&mut buffer, 0);
        write(&mut message);
        self.channel.send(message.finish().unwrap(), b"");
        let mut datagram = Vec::new();
        while self.channel.poll_datagram(&mut datagram) {
            self.client.handle_datagram(self.now, &std::mem::take(&mut datagram));
        }
    }

    fn snapshot(&mut self, header: SnapshotHeader, commands: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        let mut number = self.commands;
        self.send(|message| {
            for text in commands {
                number += 1;
                message.command(number, text.as_ref());
            }
            message.snapshot(header, &[], None, &PlayerState::default(), |_| {});
        });
        self.commands = number;
    }

    fn events(&mut self) -> Vec<Event> {
        std::iter::from_fn(|| self.client.poll_event()).collect()
    }

    /// Of the client's next message: its server id, whether it allows a delta, and the times of its usercmds.
    fn next_move(&mut self) -> (i32, bool, Vec<i32>) {
        self.now += Duration::from_millis(50);
        let datagram = self.client.poll_datagram(self.now).unwrap();
        let mut reader = ClientReader::new(self.channel.receive(&datagram, |_| b"").unwrap().unwrap().payload).unwrap();
        let server_id = reader.header().server_id;
        loop {
            if let ClientOp::Move { delta, usercmds } = reader.next_op(Key::new(0, 0, b"")).unwrap().unwrap() {
                return (server_id, delta, usercmds.iter().map(|usercmd| usercmd.server_time).collect());
            }
        }
    }
}

#[test]
fn the_handshake_repeats_ignores_a_wrong_nonce_and_falls_back_to_68() {
    let mut client = client();
    let seconds = Duration::from_secs;
    assert_eq!(client.poll_datagram(seconds(0)), Some(oob::datagram("getchallenge 1 Quake3Arena")));
    client.handle_datagram(seconds(1), &oob::datagram("challengeResponse 5 2 71"));
    assert_eq!(client.poll_datagram(seconds(2)), None);
    assert_eq!(client.poll_datagram(seconds(3)), Some(oob::datagram("getchallenge 1 Quake3Arena")));
    client.handle_datagram(seconds(4), &oob::datagram("challengeResponse 5"));
    let connect = oob::words(&client.poll_datagram(seconds(4)).unwrap()).unwrap();
    assert_eq!(info::get(connect.word(1), "protocol").unwrap(), "68");
    assert_eq!(client.poll_datagram(seconds(205)), None);
    assert_eq!(client.error(), Some(&Error::TimedOut));
}

#[test]
fn commands_wait_for_the_first_snapshot_in_the_game() {
    let mut script = Script::primed();
    script.snapshot(SnapshotHeader { flags: SnapshotFlags::NOT_ACTIVE, ..at(50) }, ["disconnect \"go away\""]);
    assert_eq!(script.client.stage(), Stage::Primed);
    script.snapshot(at(100), [""; 0]);
    assert_eq!(script.client.error(), Some(&Error::Dropped("go away".into())));
}

#[test]
fn a_long_systeminfo_is_put_together_and_its_server_id_is_used() {
    let mut script = Script::active();
    let systeminfo = format!(r"\pad\{}\sv_serverid\10", "x ".repeat(1500));
    script.snapshot(at(150), configstring::update_commands(1, systeminfo.as_bytes()));
    assert_eq!(script.events(), [Event::Configstring(1), Event::Snapshot(at(150))]);
    assert_eq!(script.client.level().unwrap().configstring(1), &systeminfo);
    assert_eq!(script.next_move().0, 10);
}

#[test]
fn each_usercmd_is_sent_twice_and_a_missing_reference_asks_for_a_full_snapshot() {
    let mut script = Script::active();
    for (queued, sent) in [(&[1, 2][..], &[1, 2][..]), (&[3], &[1, 2, 3]), (&[4], &[3, 4]), (&[], &[4]), (&[], &[4])] {
        queued
            .iter()
            .for_each(|&server_time| script.client.send_usercmd(UserCmd { server_time, ..UserCmd::default() }));
        assert_eq!(script.next_move(), (9, true, sent.to_vec()));
    }
    script.snapshot(SnapshotHeader { distance: 2, ..at(150) }, [""; 0]);
    assert_eq!(script.events(), []);
    assert!(!script.next_move().1);
}

#[test]
fn what_would_drop_a_stock_client_is_an_error() {
    let check = |act: &dyn Fn(&mut Script), error| {
        let mut script = Script::active();
        act(&mut script);
        assert_eq!((script.client.stage(), script.client.error()), (Stage::Closed, Some(&error)));
    };
    check(&|script| script.snapshot(at(99), [""; 0]), Error::TimeWentBack { from: 100, to: 99 });
    check(&|script| script.send(|message| message.command(2, b"x")), Error::CommandGap { expected: 1, got: 2 });
    check(&|script| (0..64).for_each(|_| script.client.send_command("say x")), Error::CommandOverflow);
    check(&|script| script.snapshot(at(150), ["print"; 65]), Error::CommandCycledOut);
    check(
        &|script| [150, 200].into_iter().for_each(|time| script.snapshot(at(time), ["print"; 33])),
        Error::CommandCycledOut,
    );
    check(
        &|script| script.snapshot(at(150), ["cs 1024 x"]),
        Malformed::OutOfRange { what: "a configstring's index", value: 1024 }.into(),
    );
    check(
        &|script| {
            (2..4).for_each(|index| script.snapshot(at(150), configstring::update_commands(index, &[b'a'; 8000])))
        },
        Error::ConfigstringsTooBig(16018),
    );
}

#[test]
fn of_many_gamestates_in_a_message_only_the_last_is_to_be_loaded() {
    let mut script = Script::active();
    let slot = ClientNum::new(3).unwrap();
    script.send(|message| (1..=200).for_each(|feed| message.gamestate(0, [""], &Baselines::default(), slot, feed)));
    assert_eq!(script.events(), [Event::Gamestate]);
    assert_eq!(script.client.level().unwrap().checksum_feed(), 200);
}
